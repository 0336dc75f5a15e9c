"""`show`, `outline` and `members`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from gitgraph._facts.model import FILE_NAME, TYPE_KINDS, Flag
from gitgraph._facts.numbers import file_of, module_of
from gitgraph._index.reader import IndexReader, SymbolRow
from gitgraph._questions import unread
from gitgraph._questions.decisions.ties import notes_on
from gitgraph._questions.paging import Page, answer
from gitgraph._questions.paths import files_at
from gitgraph._questions.symbols import candidates_for, definitions, not_found, whole_files
from gitgraph._results.questions import Answer, Result
from gitgraph._wording import first_few

if TYPE_CHECKING:
    from gitgraph._questions.filters import Filter

_NAMED_BASES = 5


def show(reader: IndexReader, text: str, page: Page) -> Answer:
    def describe(symbols: Sequence[SymbolRow]) -> list[Result]:
        shown = [lines.get(symbol, symbol.line) for symbol in symbols]
        texts = reader.quotes([(s.file, line) for s, line in zip(symbols, shown, strict=True)])
        return [
            s._replace(line=line).result(
                text=text,
                start_line=s.start_line,
                source=reader.sources.source(s.file, s.start_line, s.end_line),
            )
            for s, line, text in zip(reader.as_written(symbols), shown, texts, strict=True)
        ]

    symbols = candidates_for(reader, text, page.filter) or inherited_as(reader, text, page.filter)
    symbols = symbols or whole_files(reader, text)
    if len(symbols) > 1:
        return answer(reader, page, symbols, definitions(reader), "ambiguous")
    lines = {} if symbols else _traced(reader, text, page)
    if not (symbols := symbols or list(lines)):
        return not_found(reader, text, page)
    page, notes = page._replace(filter=None), unread.among(reader, {s.file for s in symbols})
    notes += notes_on(reader, symbols)
    return answer(reader, page, symbols, describe, symbol=symbols[0].id, notes=notes)


def inherited_as(reader: IndexReader, text: str, wanted: "Filter | None" = None) -> list[SymbolRow]:
    """Return what `Type.member` means if only a base of the type has that member."""
    if not (dotted := re.fullmatch(r"(\S+?)(?:\.|::|#)([\w$#?!]+)", text.strip()[:500])):
        return []
    found = [m for heir in candidates_for(reader, dotted[1]) for m in _inherited(reader, heir)]
    named = [m for m in found if m.name == dotted[2] and not m.flags & Flag.SECONDARY]
    return [m for m in dict.fromkeys(named) if not wanted or wanted.admits(m)]


def _traced(reader: IndexReader, text: str, page: Page) -> dict[SymbolRow, int]:
    """Return the symbols that a traceback passes through, innermost first, each with its line."""
    from gitgraph._questions.retrieval.frames import frames, symbol_of

    found: dict[SymbolRow, int] = {}
    for frame in frames(reader, text):
        symbol = symbol_of(reader, frame) if frame.line else None
        if symbol and (not page.filter or page.filter.admits(symbol)):
            is_inside = symbol.start_line <= frame.line <= symbol.end_line
            found.setdefault(symbol, frame.line if is_inside else symbol.line)
    return found


def readable_files(reader: IndexReader, text: str) -> tuple[dict[int, str], list[str]]:
    """Return the files at a path that are in the graph, and a note on what of them is not."""
    files = files_at(reader, text)
    readable = {file: path for file, path in files.items() if reader.file(file).is_code}
    return readable, unread.among(reader, files)


def no_file(reader: IndexReader, text: str, page: Page, notes: list[str]) -> Answer:
    import difflib

    paths = sorted([file.path for file in reader.files.values()])
    name = text.replace("\\", "/").rpartition("/")[2]
    close = [path for path in paths if path.rpartition("/")[2] == name]
    close = [] if notes else close[:5] or difflib.get_close_matches(text[:300], paths, 3, 0.8)
    page = page._replace(cursor=None)
    return answer(
        reader, page, [], definitions(reader), "not_found", suggestions=close, notes=notes
    )


def outline(reader: IndexReader, text: str, page: Page) -> Answer:
    files, notes = readable_files(reader, text)
    if not files:
        return no_file(reader, text, page, notes)
    known = {s.number: s for file in files for s in reader.symbols_in(file)}

    def describe(symbols: Sequence[SymbolRow]) -> list[Result]:
        texts = reader.quotes([(symbol.file, symbol.line) for symbol in symbols])
        results = []
        for symbol, text in zip(reader.as_written(symbols), texts, strict=True):
            around = [symbol]
            while parent := known.get(around[-1].parent):
                around.append(parent)
            results.append(
                symbol.result(
                    text=text,
                    depth=len(around),
                    parent=around[1].id if around[1:] else None,
                )
            )
        return results

    listed = _in_order([symbol for symbol in known.values() if symbol.name != FILE_NAME])
    return answer(reader, page, listed, describe, notes=notes)


def _in_order(symbols: list[SymbolRow]) -> list[SymbolRow]:
    return sorted(symbols, key=lambda symbol: (symbol.path, symbol.line, symbol.number))


def _own_members(reader: IndexReader, symbol: SymbolRow) -> list[SymbolRow]:
    def other_blocks() -> list[int]:
        linker, owner = reader.graph.symbol(symbol.number)
        return [block.number for block in linker.extensions(owner) if block.file.number]

    blocks = {symbol.number}
    if symbol.kind in TYPE_KINDS | {"type", "namespace", "module"} and symbol.name != FILE_NAME:
        blocks.update(reader.cached(f"blocks {symbol.number}", other_blocks))
    found = [
        member
        for file in {file_of(block) for block in blocks}
        for member in reader.symbols_in(file)
        if (member.parent or module_of(file)) in blocks and member.name != FILE_NAME
    ]
    return sorted(_in_order(found), key=lambda member: member.file != symbol.file)


def _bases(reader: IndexReader, symbol: SymbolRow) -> list[SymbolRow]:
    def ask_linker() -> list[int]:
        linker, heir = reader.graph.symbol(symbol.number)
        bases = [value.symbol for value in linker.ancestors(heir)]
        return [base.number for base in bases if base and base.file.number and base is not heir]

    bases = reader.cached(f"bases {symbol.number}", ask_linker) if symbol.kind in TYPE_KINDS else []
    return [base for base in map(reader.find_symbol, bases) if base]


def _inherited(reader: IndexReader, symbol: SymbolRow) -> dict[SymbolRow, SymbolRow]:
    """Return the members of a type's bases whose names no nearer type has, each with its base."""
    found: dict[SymbolRow, SymbolRow] = {}
    hidden = {member.key for member in _own_members(reader, symbol)}
    for base in _bases(reader, symbol):
        theirs = [m for m in _own_members(reader, base) if m.name != base.name]
        found |= {member: base for member in theirs if member.key not in hidden}
        hidden.update([member.key for member in theirs])
    return found


def members(
    reader: IndexReader, symbol: SymbolRow, page: Page, *, inherited: bool = False
) -> Answer:
    def describe(symbols: Sequence[SymbolRow]) -> list[Result]:
        results = zip(symbols, definitions(reader)(symbols), strict=True)
        return [replace(it, via=bases[s].id) if s in bases else it for s, it in results]

    bases = _inherited(reader, symbol) if inherited else {}
    notes = unread.around(reader, [symbol], [symbol.key])
    if not inherited and (ids := [base.id for base in _bases(reader, symbol)]):
        shown = first_few(ids, _NAMED_BASES)
        notes = [f"inherited members are not listed; see {shown}", *notes]
    listed = [*_own_members(reader, symbol), *bases]
    return answer(reader, page, listed, describe, symbol=symbol.id, notes=notes)
