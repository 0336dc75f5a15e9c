"""Where the name of a symbol that no edge leads to stands all the same.

Nothing is sure to be unused while it stands anywhere, in prose or with an edge to something else.
"""

import posixpath
from collections.abc import Collection, Iterator
from functools import cache
from typing import Any, NamedTuple

from gitgraph._facts.conventions import matches
from gitgraph._facts.model import Flag
from gitgraph._facts.numbers import without_number
from gitgraph._index.occurrences import Occurrence
from gitgraph._index.reader import IndexReader, SymbolRow
from gitgraph._index.text_search import text_search
from gitgraph._languages import conventions_of
from gitgraph._questions.completeness.mentions import searches_for

#: The fields of the occurrences of a word, by path.
_Found = dict[str, list[tuple[Any, ...]]]


class Suspect(NamedTuple):
    symbol: SymbolRow
    #: That of the comment above it.
    first_line: int
    #: The lines of its file that only export it.
    listed_at: Collection[int] = ()


class _Namesakes(NamedTuple):
    """The symbols of one name in one file."""

    declared_at: set[int]
    qualified: set[str]
    top_level: list[SymbolRow]


def _scope(symbol: SymbolRow) -> str | None:
    """Return "file" or "folder", if code elsewhere cannot mean a symbol without an import."""
    conventions = conventions_of(symbol.tag)
    is_hidden = symbol.flags & Flag.PRIVATE and matches(conventions.private_name_scope, symbol.path)
    return "file" if is_hidden else conventions.name_scope


class _Places:
    def __init__(self, reader: IndexReader) -> None:
        self._reader = reader
        self._namesakes = cache(self._find_namesakes)
        self._users = cache(lambda file: {(e.source, e.key) for e in reader.edges_from(file)})
        #: What a thousand namesakes share: the first place of each home, and the paths in it.
        self._homes: dict[object, tuple[dict[str, str], dict[str, list[str]]]] = {}

    def first(self, suspect: Suspect, name: str, found: _Found) -> str | None:
        """Return a place that may name a suspect, among those found by the search `name`."""
        symbol, scope = suspect.symbol, _scope(suspect.symbol)
        home_of = posixpath.dirname if scope == "folder" else str
        is_declared = bool(symbol.parent) and self._is_declared(symbol.key)
        alike = name, symbol.key, bool(symbol.parent), scope, is_declared and symbol.qualified
        if alike not in self._homes:
            firsts, paths = self._homes[alike] = {}, {}
            for path, rows in found.items():
                paths.setdefault(home := home_of(path), []).append(path)
                if home not in firsts and (place := next(self._naming(suspect, path, rows), None)):
                    firsts[home] = place
        (firsts, paths), home = self._homes[alike], home_of(symbol.path)
        at_home = (
            place
            for path in paths.get(home, ())
            for place in self._naming(suspect, path, found[path], at_home=True)
        )
        return next(at_home, None) or next((p for h, p in firsts.items() if h != home), None)

    def _naming(
        self, suspect: Suspect, path: str, rows: list[tuple[Any, ...]], *, at_home: bool = False
    ) -> Iterator[str]:
        """Yield the places in a file that are not the suspect's own, nor plainly a namesake's."""
        symbol, last = suspect.symbol, 0
        namesakes = self._namesakes(symbol.key).get(path)
        for o in map(Occurrence._make, rows):
            again, last = o.line == last, o.line
            if at_home and path == symbol.path and o.line in suspect.listed_at:
                continue
            if at_home and path == symbol.path and suspect.first_line <= o.line <= symbol.end_line:
                # Other code may share the line of a short definition.
                is_shared = again and symbol.start_line == symbol.end_line
                is_ours = is_shared and (symbol.number, symbol.key) not in self._users(symbol.file)
            elif namesakes and o.line in namesakes.declared_at and not again:
                is_ours = bool(symbol.parent) and symbol.qualified not in namesakes.qualified
            else:
                # A file that has one of its own cannot mean ours without an import.
                has_own = namesakes and namesakes.top_level and _scope(symbol)
                is_bare = o.zone != "string" and o.shape != "member"
                is_ours = not (has_own and is_bare) or bool(symbol.parent) or at_home
            if is_ours:
                yield f"{path}:{o.line}"

    def _is_declared(self, key: str) -> bool:
        return self._reader.in_memory(
            f"is declared {key}", lambda: any(n.declared_at for n in self._namesakes(key).values())
        )

    def _find_namesakes(self, key: str) -> dict[str, _Namesakes]:
        found: dict[str, _Namesakes] = {}
        for symbol in self._reader.named(key):
            namesakes = found.setdefault(symbol.path, _Namesakes(set(), set(), []))
            namesakes.qualified.update((symbol.qualified, without_number(symbol.qualified)))
            if symbol.flags & Flag.SECONDARY:
                namesakes.declared_at.add(symbol.line)
            if not symbol.parent:
                namesakes.top_level.append(symbol)
        return found


def first_places(reader: IndexReader, suspects: list[Suspect]) -> dict[int, str]:
    """Return one such place for the number of each suspect that has any."""
    sought = [(s, search) for s in suspects for search in searches_for(s.symbol, documents=True)]
    results = text_search(reader).run([search for _, search in sought])
    places, named = _Places(reader), dict[int, str]()
    for (suspect, search), found in zip(sought, results, strict=True):
        number = suspect.symbol.number
        if number not in named and (place := places.first(suspect, search.name, found)):
            named[number] = place
    return named
