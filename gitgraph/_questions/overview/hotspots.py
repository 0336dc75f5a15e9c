"""Files that many others use and that change often."""

import math
from collections import Counter

from gitgraph._git.patches import main_line
from gitgraph._git.repository import GitError, decode_path
from gitgraph._index.reader import IndexReader
from gitgraph._results.overview import HotspotRow

_MAX_COMMITS = 1000
#: A commit that changes more, as by reformatting, says nothing about any one of them.
_MAX_FILES = 50


def _changes(reader: IndexReader, commits: list[tuple[str, str, str]]) -> dict[str, int]:
    """Count the commits that changed each path. Comparing only trees needs no old blob."""
    request = "".join([f"{commit} {parent}\n" for commit, parent, _ in commits]).encode()
    options = ("--stdin", "-r", "-z", "--raw", "--no-renames")
    output = reader.view.repository.run("diff-tree", *options, data=request)
    changed: list[list[str]] = []
    fields = iter(decode_path(output).split("\0"))
    for field in fields:
        if field.startswith(":"):
            changed[-1].append(next(fields))
        else:
            changed.append([])
    return dict(Counter([path for paths in changed if len(paths) <= _MAX_FILES for path in paths]))


def hotspots(
    reader: IndexReader, users: dict[str, int], rev: str | None
) -> tuple[list[HotspotRow], int]:
    """Return the hotspots and the number of commits read. `users` counts each path's users."""
    repository = reader.view.repository
    tip = repository.commit_of(rev or "HEAD")
    if not tip or not (commits := main_line(repository, tip, _MAX_COMMITS)):
        return [], 0
    try:
        changes = reader.cached(f"changes {tip} {len(commits)}", lambda: _changes(reader, commits))
    except GitError:  # a partial clone may lack old trees
        return [], 0
    rows = [
        HotspotRow(path=path, commits=changes[path], users=count)
        for path, count in sorted(users.items())
        if changes.get(path, 0) > 1
    ]
    return sorted(rows, key=lambda r: -r["commits"] * math.log1p(r["users"])), len(commits)
