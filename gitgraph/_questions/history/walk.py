"""The walk back through the commits, and the search for a symbol that is gone."""

import heapq
from collections.abc import Callable, Iterator
from typing import NamedTuple

from gitgraph._git.history import Commit
from gitgraph._index.entries import SymbolRow
from gitgraph._questions.history.lineage import (
    UnreadError,
    counterpart,
    difference,
    elsewhere,
    namesakes,
)
from gitgraph._questions.history.versions import Archive, PastFile, Version
from gitgraph._reporter import Reporter

#: A name with no path is sought in so many commits.
MAX_SEARCHED_COMMITS = 10_000
_BATCH = 250


class Step(NamedTuple):
    commit: Commit
    change: str
    old: Version | None
    new: Version | None

    @property
    def version(self) -> Version:
        version = self.new or self.old
        assert version
        return version


class Walk:
    """As git does, it follows only one parent of a merge if that explains the symbol."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self.notes: list[str] = []

    def steps(self, start: Commit, version: Version) -> Iterator[Step | None]:
        """Yield for each commit on the way, newest first, what it changed, if anything."""
        queue, seen = [(0, 0, start, version)], {start.id}
        while queue:
            _, _, commit, version = heapq.heappop(queue)
            self._archive.history.repository.check()
            if commit.parents is None:
                self.notes.append(
                    f"this shallow clone ends at {commit.id[:12]}, which has {version.symbol.id}"
                    " already; `git fetch --unshallow` brings the rest"
                )
                continue
            try:
                parents = self._parents(commit, version)
            except UnreadError as error:
                self.notes.append(f"{error} cannot be read before {commit.id[:12]}")
                continue
            old = parents[0][1] if parents else None
            change = difference(old, version) if old else "added"
            if old and parents[0][0].id not in commit.parents:
                change = change or "added"
            yield Step(commit, change, old, version) if change else None
            for parent, before in parents:
                if parent.id not in seen:
                    seen.add(parent.id)
                    heapq.heappush(queue, (-parent.time, len(seen), parent, before))

    def _parents(self, commit: Commit, version: Version) -> list[tuple[Commit, Version]]:
        found = []
        for parent in map(self._archive.history.commit, commit.parents or ()):
            if before := counterpart(self._archive, version, commit.tree, parent.tree):
                if not difference(before, version):
                    return [(parent, before)]
                found.append((parent, before))
        return found or self._before_a_gap(commit, version)

    def _before_a_gap(self, commit: Commit, version: Version) -> list[tuple[Commit, Version]]:
        """Return the symbol from just before, if one commit took it out and the next put it in."""
        history = self._archive.history
        for parent in map(history.commit, (commit.parents or ())[:1]):
            for earlier in map(history.commit, (parent.parents or ())[:1]):
                before = elsewhere(self._archive, version, parent.tree, earlier.tree)
                if before and before.symbol.name == version.symbol.name:
                    return [(earlier, before)]
        return []


def last_versions(
    archive: Archive,
    start: Commit,
    name: str,
    path: str | None,
    is_meant: Callable[[SymbolRow], bool],
    reporter: Reporter,
) -> list[tuple[Step, Commit]]:
    """Return what became of the symbols in the newest commit that took any that is meant from its
    place, each with the last commit that had it."""
    history = archive.history
    commits = history.ancestors(start.id, None if path else MAX_SEARCHED_COMMITS, path)
    for at in range(0, len(commits), _BATCH):
        reporter.progress("Searching the history", at, len(commits))
        for found, changes in history.touching(commits[at : at + _BATCH], [name], counted=True):
            commit = history.commit(found)
            for parent in map(history.commit, commit.parents or ()):
                lost = [
                    version
                    for change in changes
                    if path in (None, change.path)
                    if (file := archive.file(parent.tree, change.path, change.old))
                    for version in meant_in(file, name, is_meant)
                    if not namesakes(archive.file(commit.tree, file.path), version.symbol.qualified)
                ]
                if lost:
                    reporter.progress("Searching the history", len(commits), len(commits))
                    return [(_fate(archive, old, parent, commit), parent) for old in lost]
    reporter.progress("Searching the history", len(commits), len(commits))
    return []


def whole_file(archive: Archive, commit: Commit, path: str) -> Version | None:
    file = archive.file(commit.tree, path)
    return next(iter(meant_in(file, "", lambda symbol: symbol.is_file)), None) if file else None


def last_whole_file(
    archive: Archive, start: Commit, path: str
) -> tuple[Commit, Version, Step] | None:
    """Return the last commit that had a file, the file as it was then, and what became of it."""
    history = archive.history
    for commit in map(history.commit, history.ancestors(start.id, 1, path)):
        for parent in map(history.commit, commit.parents or ()):
            if old := whole_file(archive, parent, path):
                return parent, old, _fate(archive, old, parent, commit)
    return None


def meant_in(file: PastFile, name: str, is_meant: Callable[[SymbolRow], bool]) -> list[Version]:
    symbols = file.symbols if name.encode(errors="replace") in file.text else None
    return [file.version(symbol) for symbol in symbols or () if is_meant(symbol)]


def _fate(archive: Archive, old: Version, parent: Commit, commit: Commit) -> Step:
    try:
        new = counterpart(archive, old, parent.tree, commit.tree)
    except UnreadError:
        new = None
    return Step(commit, (difference(old, new) if new else None) or "removed", old, new)
