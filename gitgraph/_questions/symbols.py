"""From what a user typed to the symbols that it means."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from gitgraph._errors import UsageError
from gitgraph._facts.model import TYPE_KINDS, Flag
from gitgraph._facts.numbers import module_of, without_number
from gitgraph._git.repository import encode_path
from gitgraph._index.reader import IndexReader, SymbolRow
from gitgraph._languages import conventions_of, language_of
from gitgraph._questions import unread
from gitgraph._questions.paging import Page, answer
from gitgraph._questions.paths import files_named
from gitgraph._results.questions import Answer, Result

if TYPE_CHECKING:
    from gitgraph._questions.filters import Filter

_SUGGESTIONS = 5
#: Between a SCIP symbol's scheme, manager, package, version and descriptors.
_SCIP_SPACES = 4
#: A place as compilers and editors print one, or as it ends a link to a forge.
_PLACE = r"(?s)(.+?)(?::([0-9]{1,9})(?::[0-9]+)?:?|#L([0-9]{1,9})(?:-L?[0-9]+)?)"


def has_tail(dotted: str, tail: str) -> bool:
    dotted = dotted.replace("::", ".")  # as in the name of a Perl package
    return dotted == tail or dotted.endswith("." + tail)


def _at_line(reader: IndexReader, file: int, line: int) -> list[SymbolRow]:
    if named := [s for s in reader.symbols_in(file) if s.line == line and not s.is_file]:
        return named
    around = reader.symbol_at(file, line)
    return [around] if around else []


def _in_file(reader: IndexReader, text: str) -> list[SymbolRow] | None:
    """Return what `path:line` or `path::name` means; None if the text names no file."""
    place = text.removesuffix(":")[-1:].isdigit() and re.fullmatch(_PLACE, text)
    if place and (files := files_named(reader, place[1])):
        # JSON has paths from the root and text has them from here, so either can be meant.
        return [s for file in files for s in _at_line(reader, file, int(place[2] or place[3]))]
    at = -1
    while (at := text.find("::", at + 1)) > 0:
        for file in files_named(reader, text[:at])[:1]:
            symbols, name = reader.symbols_in(file), text[at + 2 :]
            exact = [symbol for symbol in symbols if symbol.qualified == name]
            return exact or [
                s for s in symbols if has_tail(without_number(s.qualified), name.replace("::", "."))
            ]
    return None


def matches(reader: IndexReader, text: str) -> list[SymbolRow]:
    if not isinstance(text, str) or not text.strip():
        raise UsageError("the symbol is empty; give a name, an id or path:line")
    try:
        encode_path(text)
    except UnicodeEncodeError:
        return []
    if re.match(r"outside:[^:\d]", text):
        return []
    # A path may begin with a space, so the text is first taken as it is.
    found = _in_file(reader, text) or _in_file(reader, text := text.strip())
    if not found and text.count(" ") >= _SCIP_SPACES:
        found = _by_scip_symbol(reader, text) or found
    if found is None:
        found = _by_name(reader, text.encode(errors="replace").decode().removesuffix("()"))
    found = [symbol for symbol in found if not language_of(symbol.tag).manifest]
    return sorted(found, key=lambda symbol: (symbol.path, symbol.line, symbol.number))


def whole_files(reader: IndexReader, text: str) -> list[SymbolRow]:
    """Return the top level of each source file that a path may mean."""
    if not text.isprintable():
        return []
    files = dict.fromkeys(files_named(reader, text))
    return [reader.symbol(module_of(file)) for file in files if reader.file(file).is_code]


def _by_scip_symbol(reader: IndexReader, text: str) -> list[SymbolRow]:
    from gitgraph._facts.record import DEFINED

    found = []
    for file in reader.graph.files_with(DEFINED, text):
        if record := reader.graph.precise(file):
            names = {qualified for qualified, alias in record.aliases if alias == text}
            found += [symbol for symbol in reader.symbols_in(file) if symbol.qualified in names]
    return found


def _modules(symbol: SymbolRow) -> list[str]:
    """Return the dotted names of a symbol's file: its path, and its folder if it stands for it."""
    stem = symbol.path.rpartition(".")[0]
    folder, _, name = stem.rpartition("/")
    conventions = conventions_of(symbol.tag)
    is_front = folder and (name in conventions.front_files or conventions.folder_is_scope)
    return [path.replace("/", ".") for path in ([stem, folder] if is_front else [stem])]


def _dotted(text: str) -> str:
    """Return a name of Ruby, PHP or C++ as an id has it. A PHP namespace is no part of that, and
    the `#` of a private name in JavaScript is."""
    if "(*" in text:  # as Go writes a method of a pointer
        text = re.sub(r"\(\*([\w.]+)\)", r"\1", text)
    return re.sub(r"::|->|(?<=[^.:#])#(?=\D)", ".", text.rpartition("\\")[2])


def is_called(symbol: SymbolRow, text: str) -> bool:
    """Return whether an id or a dotted name fits a symbol, which need not be in any index."""
    qualified, dotted = without_number(symbol.qualified), _dotted(text)
    names = [f"{module}.{qualified}" for module in _modules(symbol)]
    return text == symbol.id or any(has_tail(name, dotted) for name in names)


def _by_name(reader: IndexReader, text: str) -> list[SymbolRow]:
    if whole := reader.named(text):
        return whole
    dotted = _dotted(text)
    plain = without_number(dotted)
    name = plain.rpartition(".")[2]
    caseless = [s for s in reader.named(name.lower()) if s.flags & Flag.CASELESS]
    found = [s for s in caseless if has_tail(without_number(s.qualified).lower(), plain.lower())]
    in_module, caseless_numbers = [], {symbol.number for symbol in found}
    for symbol in reader.named(name):
        qualified = symbol.qualified if plain != dotted else without_number(symbol.qualified)
        if has_tail(qualified, dotted):
            found += [symbol] * (symbol.number not in caseless_numbers)
        elif any(has_tail(f"{module}.{qualified}", dotted) for module in _modules(symbol)):
            in_module.append(symbol)
    # Files are often named after their class, and `Reader.Reader` then means the constructor.
    return found or in_module


def _suggestions(reader: IndexReader, text: str) -> list[str]:
    import difflib

    name = (
        without_number(text.encode(errors="replace").decode().strip())
        .replace(":", ".")
        .rpartition(".")[2][:200]
    )
    close = [name]
    if not reader.named(name):
        names = sorted(reader.graph.defined_names())
        lowered = name.lower()
        near = [n for n in names if abs(len(n) - len(name)) <= 2 + len(name) // 3]
        close = [n for n in near if n.lower() == lowered]
        close += difflib.get_close_matches(name, near, _SUGGESTIONS, 0.7)
        close += sorted([n for n in names if len(name) > 2 and lowered in n.lower()], key=len)
    ids: dict[str, None] = {}
    for candidate in list(dict.fromkeys(close))[: 2 * _SUGGESTIONS]:
        symbols = sorted(
            reader.named(candidate), key=lambda s: (not text.startswith(s.path), s.path, s.line)
        )
        ids.update(
            {symbol.id: None for symbol in symbols[: _SUGGESTIONS if candidate == name else 2]}
        )
    return list(ids)[:_SUGGESTIONS]


def definitions(reader: IndexReader) -> Callable[[Sequence[SymbolRow]], list[Result]]:
    def describe(symbols: Sequence[SymbolRow]) -> list[Result]:
        texts = reader.quotes([(symbol.file, symbol.line) for symbol in symbols])
        written = reader.as_written(symbols)
        return [symbol.result(text=text) for symbol, text in zip(written, texts, strict=True)]

    return describe


def not_found(reader: IndexReader, text: str, page: Page) -> Answer:
    notes = [
        f"{file.path} is skipped: {file.note}"
        for file in reader.unread_files()
        if text.startswith(file.path + ":")
    ]
    if is_file := whole_files(reader, text):
        notes.append("that is a file: `outline` lists its symbols, and `deps` what imports it")
    suggestions = [] if is_file else _suggestions(reader, text)
    return answer(
        reader,
        page._replace(cursor=None),
        [],
        definitions(reader),
        "not_found",
        suggestions=suggestions,
        notes=notes,
    )


def find(reader: IndexReader, text: str, page: Page) -> Answer:
    symbols = matches(reader, text)
    if not symbols:
        return not_found(reader, text, page)
    notes = unread.around(reader, symbols, {symbol.key for symbol in symbols})
    found = answer(reader, page, symbols, definitions(reader), notes=notes)
    return found if found.total else replace(found, status="not_found")


def candidates_for(
    reader: IndexReader, text: str, wanted: "Filter | None" = None
) -> list[SymbolRow]:
    """Return the symbols among which a question about one symbol has to choose."""
    symbols = [s for s in matches(reader, text) if not wanted or wanted.admits(s)]
    # A name that this repository defines is not made ambiguous by one that is joined to it.
    mounts = tuple([place + "/" for place in reader.view.repository.mounts])
    symbols = [symbol for symbol in symbols if not symbol.path.startswith(mounts)] or symbols
    # A prototype or an overload signature is not a second candidate beside its definition.
    symbols = [symbol for symbol in symbols if not symbol.flags & Flag.SECONDARY] or symbols
    # Nor is a service of a manifest beside the code that it is named after.
    symbols = [symbol for symbol in symbols if not language_of(symbol.tag).is_data] or symbols
    # Nor is a constructor beside its class, whose answer includes it.
    types = {symbol.name for symbol in symbols if symbol.kind in TYPE_KINDS}
    return [s for s in symbols if s.kind != "constructor" or s.name not in types]


def about(
    reader: IndexReader,
    text: str,
    page: Page,
    question: Callable[[IndexReader, SymbolRow, Page], Answer],
    otherwise: Callable[[IndexReader, str, Page], Answer] = not_found,
) -> Answer:
    """Ask `question` about the one symbol that `text` means, or say why there is not one."""
    symbols = candidates_for(reader, text)
    if not symbols:
        return otherwise(reader, text, page)
    if len(symbols) > 1:
        return answer(reader, page, symbols, definitions(reader), "ambiguous")
    return question(reader, symbols[0], page)
