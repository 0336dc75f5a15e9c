"""Which code a record names, and so which records apply to a symbol or a change."""

import posixpath
from collections.abc import Iterable, Iterator
from functools import cached_property

from gitgraph._facts.numbers import without_number
from gitgraph._index.reader import IndexReader, SymbolRow
from gitgraph._index.text_search import text_search
from gitgraph._questions.decisions.records import Record, records
from gitgraph._questions.symbols import candidates_for, is_called

#: A name that fits more symbols names none of them.
_MAX_NAMESAKES = 3
_MAX_NOTES = 5


class Ties:
    def __init__(self, reader: IndexReader) -> None:
        self._reader = reader
        self.records = records(reader)
        self._symbols: dict[str, list[SymbolRow]] = {}

    @cached_property
    def _paths(self) -> dict[str, list[str]]:
        """Each file and folder by its path, and each file by its name too."""
        files = text_search(self._reader).files.versions
        found: dict[str, list[str]] = {}
        for path in files:
            found.setdefault(posixpath.basename(path), []).append(path)
        for path in files:
            while path and found.get(path) != [path]:
                found[path] = [path]
                path = posixpath.dirname(path)
        return found

    def path(self, name: str) -> str | None:
        paths = self._paths.get(name, ())
        return paths[0] if len(paths) == 1 else None

    def symbols(self, name: str) -> list[SymbolRow]:
        if name not in self._symbols:
            found = candidates_for(self._reader, name)
            self._symbols[name] = found if len(found) <= _MAX_NAMESAKES else []
        return self._symbols[name]

    def naming(self, record: Record, symbol: SymbolRow) -> str | None:
        """Return the record's name for a symbol, or else for the nearest thing around it."""
        qualified = without_number(symbol.qualified)
        parts = qualified.split(".")
        for end in range(len(parts), 0, -1):
            wanted = (symbol.path, ".".join(parts[:end]))
            for name in [name for name in record.names if name.endswith(parts[end - 1])]:
                if wanted in [(s.path, without_number(s.qualified)) for s in self.symbols(name)]:
                    return name
        around = [name for name in record.names if name in symbol.path]
        around = [n for n in around if f"{symbol.path}/".startswith(f"{self.path(n) or '?'}/")]
        return max(around, key=lambda name: len(self.path(name) or ""), default=None)

    def lost(
        self, removed: Iterable[SymbolRow], paths: Iterable[str]
    ) -> Iterator[tuple[Record, str]]:
        """Yield the names in records that meant one of these symbols or files, and now nothing."""
        symbols, gone = list(removed), set(paths)
        gone |= {posixpath.basename(path) for path in gone} | {
            path[:at] for path in gone for at, letter in enumerate(path) if letter == "/"
        }
        for record in [record for record in self.records if record.is_in_force]:
            for name in record.names:
                was = name in gone or any(is_called(s, name) for s in symbols if s.name in name)
                if was and name not in self._paths and not candidates_for(self._reader, name):
                    yield record, name


def notes_on(reader: IndexReader, symbols: Iterable[SymbolRow]) -> list[str]:
    """Return a note for each record in force that applies to one of the symbols."""
    ties, notes, symbols = Ties(reader), [], list(symbols)
    for record in [record for record in ties.records if record.is_in_force]:
        if name := next(filter(None, (ties.naming(record, symbol) for symbol in symbols)), None):
            place = f"{record.path}:{record.names[name][0]}"
            notes.append(f'the decision "{record.title}" names {name}: {place}')
    more = f"{len(notes) - _MAX_NOTES} more decisions apply; `decisions SYMBOL` lists them"
    return notes if len(notes) <= _MAX_NOTES + 1 else [*notes[:_MAX_NOTES], more]
