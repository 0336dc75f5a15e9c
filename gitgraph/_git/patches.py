"""Which lines commits changed. Nothing is fetched, and no program of the user's is run."""

import codecs
import re
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from gitgraph._git.repository import GitError, Repository, decode_path

#: The first line and the count of lines, before and after. With a count of 0, the line is the
#: one that follows the gap.
Hunk = tuple[int, int, int, int]
#: The path before and after, either "" if there is none, and the hunks in order.
FilePatch = tuple[str, str, list[Hunk]]

_OFFLINE = {"GIT_ALLOW_PROTOCOL": "none", "GIT_NO_LAZY_FETCH": "1", "GIT_DIFF_OPTS": "-u0"}
_SETTINGS = ("-c", "core.bigFileThreshold=1m", "-c", "diff.renameLimit=200")
_PATCH = ("-p", "-U0", "-M", "--no-ext-diff", "--no-textconv", "--ignore-submodules")
_HUNK = re.compile(rb"@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")
_COMMIT = re.compile(rb"[0-9a-f]{40,64}\n")
_MAX_SUBJECT = 300
#: So many fit on a command line everywhere.
_MAX_PATH_LETTERS = 8000


def _path(text: bytes, prefix: int) -> str:
    text = text.rstrip(b"\t\n")
    if text.startswith(b'"'):
        text = codecs.escape_decode(text[1:-1])[0]
    return "" if text == b"/dev/null" else decode_path(text[prefix:])


def _parse(lines: Iterable[bytes]) -> Iterator[tuple[str, list[FilePatch]]]:
    """Yield each commit's id and patches; first those that come before any id."""
    commit, old, in_header = "", "", False
    files: list[FilePatch] = []
    for line in lines:
        if not in_header and line[0] in b"+-":
            continue
        if hunk := _HUNK.match(line):
            in_header = False
            before, removed, after, added = [int(number or 1) for number in hunk.groups()]
            files[-1][2].append((before + (not removed), removed, after + (not added), added))
        elif line.startswith(b"diff --git "):
            in_header = True
        elif line.startswith(b"rename from "):
            old = _path(line[12:], 0)
        elif line.startswith(b"rename to "):
            files.append((old, _path(line[10:], 0), []))
        elif line.startswith(b"--- "):
            old = _path(line[4:], 2)
        elif line.startswith(b"+++ "):
            if files[-1:] != [patch := (old, _path(line[4:], 2), list[Hunk]())]:
                files.append(patch)
        elif _COMMIT.fullmatch(line):
            yield commit, files
            commit, files = line.decode().strip(), []
    yield commit, files


def _patches(
    repository: Repository, arguments: tuple[str, ...], request: bytes = b""
) -> Iterator[tuple[str, list[FilePatch]]]:
    """Yield each commit's patches.

    If git fails, as for a blob that a partial clone lacks, only those that it had finished.
    """
    process = repository.start(*_SETTINGS, *arguments, feed=True, environment=_OFFLINE)
    stdin, stdout, stderr = process.stdin, process.stdout, process.stderr
    assert stdin and stdout and stderr

    def feed() -> None:
        with suppress(OSError, ValueError), stdin:
            stdin.write(request)

    def discard_errors() -> None:
        with stderr:
            stderr.read()

    for job in (feed, discard_errors):
        threading.Thread(target=job, daemon=True).start()
    try:
        pending = None
        for parsed in _parse(stdout):
            if pending:
                yield pending
            pending = parsed
        if pending and not process.wait():
            yield pending
    finally:
        process.kill()
        stdout.close()
        process.wait()


def commit_patches(
    repository: Repository, parents: Mapping[str, str]
) -> Iterator[tuple[str, list[FilePatch]]]:
    """Return the patches of each commit, against the parent given."""
    request = "".join([f"{commit} {parent}\n" for commit, parent in parents.items()]).encode()
    found = _patches(repository, ("diff-tree", "--stdin", "--always", *_PATCH), request)
    return ((commit, files) for commit, files in found if commit)


def uncommitted_paths(repository: Repository, commit: str, unstaged: Iterable[str]) -> list[str]:
    """Return the paths that may differ from a commit, given those that differ from the index."""
    staged = repository.run("diff-index", "--cached", "--name-only", "-z", commit, "--")
    return sorted({*decode_path(staged).split("\0")[:-1], *unstaged})


def uncommitted_patches(
    repository: Repository, commit: str, unstaged: Iterable[str]
) -> list[FilePatch]:
    if not (paths := uncommitted_paths(repository, commit, unstaged)):
        return []
    # Without paths, git reads every file of a new clone, whose times prove nothing yet.
    named = paths if sum(map(len, paths)) + len(paths) <= _MAX_PATH_LETTERS else []
    found = _patches(repository, ("diff-index", *_PATCH, commit, "--", *named))
    return [patch for _, files in found for patch in files]


def main_line(repository: Repository, tip: str, count: int) -> list[tuple[str, str, str]]:
    """Return the id, first parent and subject of the newest commits along first parents.

    One with no parent here is left out. A merge also has the first line of its body, where hosts
    put the title of a pull request.
    """
    options = ("--first-parent", f"-n{count}", "--encoding=UTF-8", "--format=%x00%H %P%n%s%n%b")
    try:
        output = repository.run("rev-list", *options, tip, "--", environment=_OFFLINE)
    except GitError:
        return []
    found = []
    for entry in output.decode(errors="replace").split("\0")[1:]:
        ids, subject, body = [*entry.split("\n", 3), "", ""][:3]
        commit, *parents = ids.split()
        if parents:
            title = f"{subject} {body}" if len(parents) > 1 else subject
            found.append((commit, parents[0], title[:_MAX_SUBJECT]))
    return found
