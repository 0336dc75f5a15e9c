"""From a range to its two trees, and the paths at which they differ."""

from contextlib import closing

from gitgraph._errors import UsageError
from gitgraph._git.listing import SUBMODULE, list_tree
from gitgraph._git.objects import blob_id
from gitgraph._git.repository import Repository, decode_path
from gitgraph._git.worktree import WorkTreeScan, read_source
from gitgraph._snapshot.inventory import FOLDER

_MAX_HASHED_BYTES = 16 << 20


def tree(repository: Repository, revision: str) -> str:
    if not (found := repository.tree_of(revision)):
        raise UsageError(
            f"{revision!r} is not a revision here; a shallow clone may lack it."
            " For what reaches a symbol or a file, ask `callers --depth 0` or `deps`"
        )
    return found


def _empty_tree(repository: Repository) -> str:
    return repository.run("hash-object", "-t", "tree", "--stdin", data=b"").decode().strip()


def ends(repository: Repository, text: str | None) -> tuple[str, str | None]:
    """Return the old tree and the new one, as `git diff` reads a range. None is the work tree."""
    if text is None:
        if repository.root is None:
            raise UsageError("there is no work tree here; give a range such as main..topic")
        return repository.tree_of("HEAD") or _empty_tree(repository), None
    if not isinstance(text, str):
        raise UsageError(f"a range is text such as 'main..topic', not {text!r}")
    if text.endswith("^!"):
        new = tree(repository, text[:-2])
        commit = repository.ask("cat-file", "commit", text[:-2] + "^{commit}") or ""
        # A shallow clone hides the parent, which must not pass for a first commit.
        is_first = commit and "\nparent " not in commit.partition("\n\n")[0]
        return _empty_tree(repository) if is_first else tree(repository, text[:-1]), new
    left, dots, right = text.partition("..." if "..." in text else "..")
    if not dots:
        return tree(repository, text), None
    left, right = left or "HEAD", right or "HEAD"
    old, new = tree(repository, left), tree(repository, right)
    if dots == "...":
        if not (base := repository.ask("merge-base", "--end-of-options", left, right)):
            raise UsageError(
                f"{left!r} and {right!r} have no common ancestor here; a shallow clone may lack it"
            )
        old = tree(repository, base)
    return old, new


def _moved_submodules(repository: Repository, submodules: set[str]) -> set[str]:
    """Return those that have edits or another commit than the index, which a scan leaves out."""
    if not submodules:
        return set()
    command = ("diff-files", "--name-only", "--no-relative", "-z", "--ignore-submodules=untracked")
    listed = repository.run(*command, environment={"GIT_OPTIONAL_LOCKS": "0"})
    return submodules.intersection(decode_path(listed).split("\0"))


def removed_paths(repository: Repository, old: str, new: str | None) -> list[str]:
    """Return the paths that only the old side has, which costs less than all that differ."""
    options = ("--name-only", "--no-relative", "--no-renames", "--diff-filter=D", "-z")
    ends = ("diff-tree", "-r", *options, old, new) if new else ("diff-index", *options, old)
    paths = decode_path(repository.run(*ends, "--")).split("\0")[:-1]
    return [path for path in paths if not path.startswith(f"{FOLDER}/")]


def changed_paths(repository: Repository, old: str, new: str | None) -> set[str]:
    """Return the paths that differ, whatever their language, but not our own snapshot's."""
    before = list_tree(repository, old)
    root = repository.root
    edited: dict[str, bool] = {}
    if new or root is None:
        after = list_tree(repository, new or repository.tree_of("HEAD"))
    else:
        with closing(WorkTreeScan(repository)) as scan:
            edited, after = scan.changes(), scan.index()[0]
    paths = {p for p in before.keys() | after.keys() if before.get(p) != after.get(p)}
    for path, present in edited.items():
        paths.add(path)
        if path in before and root:
            data = read_source(repository, path, _MAX_HASHED_BYTES)
            if data is not None and blob_id(repository, data) == before[path][1]:
                paths.remove(path)
        elif not present:
            paths.remove(path)
    if root and not new:
        paths |= _moved_submodules(repository, {p for p in after if after[p][0] == SUBMODULE})
    return {path for path in paths if not path.startswith(f"{FOLDER}/")}
