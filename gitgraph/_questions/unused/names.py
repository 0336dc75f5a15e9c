"""Where the name of a symbol that no edge leads to stands all the same.

Nothing is sure to be unused while it stands anywhere, in prose or with an edge to something else.
"""

import posixpath
from collections.abc import Collection, Iterator
from functools import cache, partial
from itertools import accumulate, pairwise
from typing import NamedTuple

from gitgraph._facts.conventions import matches
from gitgraph._facts.model import Flag
from gitgraph._facts.numbers import without_number
from gitgraph._index.census import Census
from gitgraph._index.occurrences import FileText, Occurrence, longest_word
from gitgraph._index.reader import IndexReader, SymbolRow
from gitgraph._index.text_search import Search, text_search
from gitgraph._languages import conventions_of
from gitgraph._questions.completeness.mentions import searches_for

#: The line of each occurrence of a word, by path.
_Found = dict[str, list[int]]
#: Past so many looks for a word in files that may lack it, splitting all into words is quicker.
_MAX_BLIND_LOOKS = 100_000
_SHORT_BYTES = 200_000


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
        self._text = text_search(reader).text
        #: What a thousand namesakes share: the first place of two homes, and the paths in it.
        self._homes: dict[object, tuple[dict[str, str], dict[str, list[str]]]] = {}

    def first(self, suspect: Suspect, search: Search, found: _Found) -> str | None:
        """Return a place that may name a suspect, among those found by a search."""
        symbol, scope = suspect.symbol, _scope(suspect.symbol)
        home_of = posixpath.dirname if scope == "folder" else str
        is_declared = bool(symbol.parent) and self._is_declared(symbol.key)
        alike = (
            search.name,
            symbol.key,
            bool(symbol.parent),
            scope,
            is_declared and symbol.qualified,
        )
        if alike not in self._homes:
            firsts, paths = self._homes[alike] = {}, {}
            for path, lines in found.items():
                paths.setdefault(home := home_of(path), []).append(path)
                places = self._naming(suspect, search, path, lines)
                if len(firsts) < 2 and home not in firsts and (place := next(places, None)):
                    firsts[home] = place
        (firsts, paths), home = self._homes[alike], home_of(symbol.path)
        at_home = (
            place
            for path in paths.get(home, ())
            for place in self._naming(suspect, search, path, found[path], at_home=True)
        )
        return next(at_home, None) or next((p for h, p in firsts.items() if h != home), None)

    def _naming(
        self,
        suspect: Suspect,
        search: Search,
        path: str,
        lines: list[int],
        *,
        at_home: bool = False,
    ) -> Iterator[str]:
        """Yield the places in a file that are not the suspect's own, nor plainly a namesake's."""
        symbol, last = suspect.symbol, 0
        namesakes = self._namesakes(symbol.key).get(path)
        if (
            not at_home
            and not symbol.parent
            and namesakes
            and namesakes.top_level
            and _scope(symbol)
        ):
            # A file that has one of its own cannot mean ours without an import.
            rows = map(Occurrence._make, search.digest(text) if (text := self._text(path)) else ())
            found = [(o.line, o.zone == "string" or o.shape == "member") for o in rows]
        else:
            found = [(line, True) for line in lines]
        for line, is_ours in found:
            again, last = line == last, line
            if at_home and path == symbol.path and line in suspect.listed_at:
                continue
            if at_home and path == symbol.path and suspect.first_line <= line <= symbol.end_line:
                # Other code may share the line of a short definition.
                is_shared = again and symbol.start_line == symbol.end_line
                is_ours = is_shared and not self._uses_itself(symbol)
            elif namesakes and line in namesakes.declared_at and not again:
                is_ours = bool(symbol.parent) and symbol.qualified not in namesakes.qualified
            if is_ours:
                yield f"{path}:{line}"

    def _uses_itself(self, symbol: SymbolRow) -> bool:
        return bool(self._reader.edges_from(symbol.file, source=symbol.number, keys=[symbol.key]))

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


def _lines(search: Search, text: FileText) -> list[int]:
    starts = sorted(text.starts(search.needles[0], caseless=search.caseless))
    if len(text.data) > _SHORT_BYTES:
        return list(map(text.line_at, starts))
    # Noting where each line starts would cost more than the few words of most files do.
    steps = [text.data.count(b"\n", *span) for span in pairwise([0, *starts])]
    return list(accumulate(steps, initial=1))[1:]


def _narrowed(searches: list[Search], census: Census) -> list[Search]:
    """Return the searches, each within the files that may have its word."""
    words = [longest_word(search.needles[0]) for search in searches]
    if not (counted := census.having(words)):
        return searches
    having, unknown = counted
    if len(unknown) * len(searches) > _MAX_BLIND_LOOKS:
        return searches
    return [
        Search(search.name, (), search.digest, within=frozenset([*having.get(word, ()), *unknown]))
        if word
        else search
        for search, word in zip(searches, words, strict=True)
    ]


def first_places(
    reader: IndexReader, suspects: list[Suspect], census: Census | None = None
) -> dict[int, str]:
    """Return one such place for the number of each suspect that has any."""
    sought = [(s, search) for s in suspects for search in searches_for(s.symbol, documents=True)]
    # What a word is used as is dear to tell, and seldom matters here.
    plain = [s._replace(name=f"lines of {s.name}", digest=partial(_lines, s)) for _, s in sought]
    results = text_search(reader).run(_narrowed(plain, census) if census else plain)
    places, named = _Places(reader), dict[int, str]()
    for (suspect, search), found in zip(sought, results, strict=True):
        number = suspect.symbol.number
        if number not in named and (place := places.first(suspect, search, found)):
            named[number] = place
    return named
