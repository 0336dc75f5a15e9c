"""The places that use a changed symbol."""

from collections.abc import Iterator
from typing import NamedTuple

from gitgraph._facts.edges import EdgeKind
from gitgraph._index.reader import IndexReader
from gitgraph._questions.changes.comparison import Comparison
from gitgraph._questions.check.examined import Examined


class WrittenUse(NamedTuple):
    file: Examined
    line: int
    key: str
    #: The symbol that it stands in.
    user: int

    @property
    def text(self) -> str:
        return self.file.reader.sources.text(self.file.number, self.line)


def examined(reader: IndexReader, file: int) -> Examined:
    """Return a file whose syntax is kept for the next rule that wants it."""
    return reader.in_memory(f"examined {file}", lambda: Examined(reader, file))


def written_uses(
    reader: IndexReader, symbol: int, kinds: tuple[EdgeKind, ...] = ("calls", "references")
) -> Iterator[WrittenUse]:
    """Yield the places that surely name a symbol, but for those that are expected to fail."""
    edges = reader.edges_into([symbol], kinds, by_name=False)
    places = {(e.file, e.line, e.key, e.source) for e in edges if e.is_sure and not e.how}
    for number, line, key, user in sorted(places):
        if not (file := examined(reader, number)).is_excused(line, key):
            yield WrittenUse(file, line, key, user)


def old_uses(
    comparison: Comparison, symbol: int, kinds: tuple[EdgeKind, ...] = ("calls", "references")
) -> Iterator[WrittenUse]:
    """Yield those of `written_uses` whose lines the change left as they were."""
    for use in written_uses(comparison.reader, symbol, kinds):
        if is_old(comparison, use.file, range(use.line, use.line + 1)):
            yield use


def is_old(comparison: Comparison, file: Examined, lines: range) -> bool:
    if file.path not in comparison.after:
        return True
    old = comparison.before.get(comparison.origins.get(file.path, file.path))
    return bool(old and {file.reader.sources.text(file.number, n) for n in lines} <= old.lines)
