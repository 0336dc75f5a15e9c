"""Where the files at the end of a change can be seen on the web. Nothing is asked of the host."""

import re

from gitgraph._git.repository import Repository
from gitgraph._questions.changes.revisions import changed_paths

#: The user and the password are left behind, and so is the port of anything but the web.
_REMOTE = re.compile(
    r"(?:(?P<web>https?)://|(?P<other>ssh|git)://)?(?:[^/]*@)?(?P<host>[\w-]+(?:\.[\w-]+)+)"
    r"(?(web)(?P<port>:\d+)?/|(?(other)(?::\d+)?/|:/?))(?P<path>[\w.~/-]+?)(?:\.git)?/?",
    re.ASCII,
)
#: By a word of the host's name, what stands between a repository and a commit.
_PAGES = {"github": "blob", "gitlab": "-/blob", "codeberg": "src/commit", "gitea": "src/commit"}


def _last_commit(repository: Repository, a: str | None, b: str | None) -> str | None:
    """Return the commit that a change ends in; for the work tree HEAD, if they do not differ."""
    if a is None:
        return None
    if b is None and a.endswith("^!"):
        b = a[:-2]
    elif b is None and ".." in a:
        b = a.partition("..." if "..." in a else "..")[2] or "HEAD"
    commit = repository.commit_of(b or "HEAD")
    return None if commit and b is None and changed_paths(repository, commit, None) else commit


def source_url(repository: Repository, a: str | None, b: str | None) -> str | None:
    """Return what goes before a path to give its page, at the end of the change from `a` to `b`."""
    remote = _REMOTE.fullmatch((a and repository.ask("config", "--get", "remote.origin.url")) or "")
    page = remote and next((_PAGES[word] for word in _PAGES if word in remote["host"]), None)
    if not (remote and page and (commit := _last_commit(repository, a, b))):
        return None
    site = f"{remote['web'] or 'https'}://{remote['host']}{remote['port'] or ''}"
    return f"{site}/{remote['path']}/{page}/{commit}/"
