"""One side of a change: each symbol of a file with the text that is its own."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gitgraph._facts.conventions import Conventions
from gitgraph._facts.model import (
    ALIAS_KINDS,
    TYPE_KINDS,
    Flag,
    Use,
    operands,
)
from gitgraph._index.heads import as_written
from gitgraph._index.reader import IndexReader, SourceFile, SymbolRow
from gitgraph._languages import conventions_of
from gitgraph._link.project import Symbol

_CONTAINERS = TYPE_KINDS | {"module", "namespace"}
_VALUES = ("variable", "constant")
#: These make up their type, and their order can matter.
_PARTS = ("field", "enum_member")
#: Inside such a string, a line that looks blank or like a comment is data.
_LONG_STRING = re.compile(rb"\"\"\"|'''|`|<<[-~<]?['\"]?[A-Z]|[@R]\"|r#+\"|\[\[")
_WORD = re.compile(rb"\w")

Text = tuple[bytes, ...]


class Version(NamedTuple):
    symbol: SymbolRow
    text: Text


class FileVersion(NamedTuple):
    symbols: list[Version]
    #: What each imported name stands for.
    imports: dict[str, list[object]]
    #: The top level without its imports: what runs when the file is loaded.
    effects: Text
    #: Without their margins.
    lines: frozenset[str]

    def text_of(self, symbol: SymbolRow) -> Text:
        """Return the text of one of its symbols; none for a local variable."""
        at = bisect_left(self.symbols, symbol.number, key=lambda version: version.symbol.number)
        found = self.symbols[at : at + 1]
        return found[0].text if found and found[0].symbol.number == symbol.number else ()


def files_by_path(reader: IndexReader) -> dict[str, SourceFile]:
    return {file.path: file for file in reader.files.values()}


def row_of(reader: IndexReader, symbol: Symbol) -> SymbolRow | None:
    """Return the row of a linker's symbol; None for what only it knows, such as a built-in type."""
    return reader.find_symbol(symbol.number) if symbol.in_project else None


def read(reader: IndexReader, files: Iterable[int]) -> dict[str, FileVersion]:
    readable = [file for file in files if file in reader.graph.rows]
    reader.sources.load(readable)
    return {reader.path(file): _file_version(reader, file) for file in readable}


def _code(lines: list[bytes], language: Conventions) -> Iterator[bytes]:
    """Yield the lines, but for blank ones and those that hold only a comment."""
    comment, directives = language.line_comment.encode(), language.directive_comments
    in_comment = False
    for line in lines:
        bare = line.lstrip()
        if comment == b"//" and (in_comment or bare.startswith(b"/*")):
            _, closed, bare = bare.partition(b"*/")
            in_comment = not closed
        elif comment and bare.startswith(comment) and not bare.startswith(directives):
            continue
        if bare:
            yield line


def _text(lines: list[bytes], language: Conventions) -> Text:
    code = list(_code(lines, language))
    if any(map(_LONG_STRING.search, code)):
        code = lines
    margin = code[0].removesuffix(code[0].lstrip()) if code else b""
    return tuple([line.removeprefix(margin) for line in code])


def _file_version(reader: IndexReader, file: int) -> FileVersion:
    facts = reader.graph.facts(file)
    language = conventions_of(facts.language)
    lines = [line.rstrip() for line in reader.sources.source(file).encode().split(b"\n")]
    symbols = [
        as_written(s, reader.sources)
        for s in reader.symbols_in(file)
        if not (s.flags & Flag.LOCAL and s.kind in _VALUES)
    ]

    def text_at(numbers: Iterable[int]) -> list[bytes]:
        return [lines[number - 1] for number in sorted(numbers) if 0 < number <= len(lines)]

    def span(symbol: SymbolRow) -> range:
        return range(symbol.start_line, symbol.end_line + 1)

    top = set(range(1, len(lines) + 1)).difference(*map(span, symbols[1:]))
    versions = [Version(symbols[0], tuple(_code(text_at(top), language)))]
    children: dict[int, list[SymbolRow]] = {}
    for symbol in symbols[1:]:
        children.setdefault(symbol.parent, []).append(symbol)
    for symbol in symbols[1:]:
        if symbol.kind in _CONTAINERS:
            inner = [span(s) for s in children.get(symbol.number, ()) if s.kind not in _PARTS]
            own = set(span(symbol)).difference(*inner) | {symbol.line}
            text = _text(list(_code(text_at(own), language)), language)
        else:
            text = _text(text_at(span(symbol)), language)
        versions.append(Version(symbol, text))

    def spelled(expression: int) -> object:
        node = facts.expressions[expression]
        return node[0], [spelled(x) if k == "e" else x for k, x in operands(node) if k != "d"]

    imports: dict[str, list[object]] = {}
    importing = {line for use, _, line, _ in facts.references if use == Use.IMPORT}
    for definition in facts.definitions:
        if definition.kind in ALIAS_KINDS:
            imports.setdefault(definition.name, []).append(spelled(definition.value))
            importing.add(definition.line)
    effects = filter(_WORD.search, _code(text_at(top - importing), language))
    written = frozenset([reader.sources.text(file, n + 1) for n in range(len(lines))])
    return FileVersion(versions, imports, tuple(effects), written)
