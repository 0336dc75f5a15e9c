"""Edges from the strings of code that name a symbol by its full dotted path."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache

from gitgraph._facts.numbers import without_number
from gitgraph._index.line_owners import line_owners
from gitgraph._index.occurrences import FileText, Occurrence, is_distinctive
from gitgraph._index.patterns import pattern
from gitgraph._index.reader import EdgeRow, IndexReader, SymbolRow
from gitgraph._index.text_search import Search, text_search, word_search
from gitgraph._languages import conventions_of

HOW = "string"
_DOTTED = pattern(rb"""(["'])([A-Za-z_]\w*+(?:[.:$#]\w++)++)\1""")
_COMMENTED = pattern(rb"\s*(?:#|//|/?\*|--|>>>)")


def parts_of(dotted: str) -> list[str]:
    return re.findall(r"\w+", dotted)


def is_full_path(reader: IndexReader, symbol: SymbolRow, dotted: str) -> bool:
    """Return whether a dotted name gives a symbol with its whole module or package."""
    written, own = parts_of(dotted), without_number(symbol.qualified).split(".")
    module, conventions = written[: -len(own)], conventions_of(symbol.tag)
    if not module or written[-len(own) :] != own:
        return False
    # "setup.py" and "user.name" are as likely something else.
    if len(written) == 2 and ":" not in dotted and own[0].islower() and not is_distinctive(own[0]):
        return False
    *folders, stem = posixpath.splitext(symbol.path)[0].split("/")
    is_front = stem in conventions.front_files or conventions.folder_is_scope or stem == own[0]
    for place in [[*folders, stem], *[folders] * is_front]:
        if place[-len(module) :] == module:
            root = "/".join(place[: -len(module)])
            if marker := conventions.package_file:
                return not root or not reader.file_at(f"{root}/{marker}")
            return not root or len(module) > 1
    return False


def _strings(text: FileText) -> list[tuple[int, str]]:
    return [
        (text.line_at(found.start()), found[2].decode())
        for found in _DOTTED.finditer(text.data)
        if not _COMMENTED.match(text.around(found.start(), found.end())[0])
    ]


def _beginnings(dotted: str) -> Iterator[tuple[str, str]]:
    """Yield each name of a path but the first, with the path up to it."""
    return ((found[0], dotted[: found.end()]) for found in re.finditer(r"(?<=\W)\w+", dotted))


def _edge(reader: IndexReader, file: int, line: int, target: SymbolRow) -> EdgeRow:
    source = line_owners(reader).at(file, line).number
    return EdgeRow(file, target.key, line, "references", source, target.number, how=HOW)


def _code_file(reader: IndexReader, path: str) -> int | None:
    file = reader.file_at(path)
    return file.number if file and file.is_code else None


def _everywhere(reader: IndexReader, family: str) -> dict[str, list[tuple[int, str]]]:
    search = Search("dotted paths", (), _strings, scope=family, is_pinned=True)
    return text_search(reader).run([search])[0]


def _holding(reader: IndexReader, symbol: SymbolRow) -> list[tuple[str, int, str]]:
    """Return at least the places of the paths that end in a symbol's name, with each path."""
    search, family = text_search(reader), reader.file(symbol.file).family

    def by_name(found: dict[str, list[tuple[int, str]]]) -> dict[str, list[tuple[str, int, str]]]:
        places: dict[str, list[tuple[str, int, str]]] = {}
        for path, strings in found.items():
            for line, dotted in strings:
                for name, beginning in _beginnings(dotted):
                    places.setdefault(name, []).append((path, line, beginning))
        return places

    # A question about one symbol has searched for its name, which is far less work.
    for made in [word_search(symbol.name, documents=documents) for documents in (False, True)]:
        if search.has_run(made):
            paths = [
                path
                for path, rows in search.run([made])[0].items()
                if (file := reader.file_at(path)) and file.family == family
                if any(Occurrence._make(row).zone not in ("linked", "read") for row in rows)
            ]
            found = {path: _strings(text) for path in paths if (text := search.text(path))}
            return by_name(found).get(symbol.name, [])
    question = f"dotted paths {family} {search.files.state}"
    return reader.in_memory(question, lambda: by_name(_everywhere(reader, family))).get(
        symbol.name, []
    )


def edges_into(reader: IndexReader, symbol: SymbolRow) -> list[EdgeRow]:
    return [
        _edge(reader, file, line, symbol)
        for path, line, dotted in _holding(reader, symbol)
        if is_full_path(reader, symbol, dotted) and (file := _code_file(reader, path))
    ]


def _meaning(reader: IndexReader) -> Callable[[str, str], list[SymbolRow]]:
    """Return what gives the symbols that a dotted path, or a beginning of it, names in a family."""
    paths = [posixpath.splitext(source.path)[0] for source in reader.files.values()]
    places, named = {name for path in paths for name in path.split("/")}, cache(reader.named)

    @cache
    def meant(dotted: str, family: str) -> list[SymbolRow]:
        return [
            symbol
            for name, beginning in (_beginnings(dotted) if parts_of(dotted)[0] in places else ())
            for symbol in named(name)
            if symbol.name == name and reader.file(symbol.file).family == family
            if is_full_path(reader, symbol, beginning)
        ]

    return meant


def _edges(reader: IndexReader, file: int, strings: Iterable[tuple[int, str]]) -> Iterator[EdgeRow]:
    family = reader.file(file).family
    for line, dotted in strings:
        for symbol in reader.in_memory("dotted meanings", lambda: _meaning(reader))(dotted, family):
            yield _edge(reader, file, line, symbol)


def edges_from(reader: IndexReader, files: Collection[int]) -> Iterator[EdgeRow]:
    for file in map(reader.file, files):
        if file.is_code and (text := text_search(reader).text(file.path)):
            yield from _edges(reader, file.number, _strings(text))


def all_edges(reader: IndexReader) -> Iterator[EdgeRow]:
    for family in sorted({file.family for file in reader.files.values() if file.is_code}):
        for path, strings in _everywhere(reader, family).items():
            if file := _code_file(reader, path):
                yield from _edges(reader, file, strings)
