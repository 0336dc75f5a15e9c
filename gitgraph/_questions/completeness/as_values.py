"""The places at which a function or a type is a value, so that anything may call it."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from gitgraph._facts.conventions import DATA_KINDS
from gitgraph._facts.model import TYPE_KINDS, Flag
from gitgraph._facts.numbers import module_of
from gitgraph._index.incoming import reached_through, uses
from gitgraph._index.occurrences import FileText
from gitgraph._index.patterns import pattern
from gitgraph._index.reader import EdgeRow, IndexReader, SymbolRow
from gitgraph._index.text_search import text_search
from gitgraph._languages import conventions_of
from gitgraph._wording import places

#: What follows a function that is only looked at, or added to.
_INSPECTED = pattern(rb"\.(?:prototype|__name__|__doc__|__qualname__)\b|\.\w+\s*=(?!=)")
#: Any language hands a type on in one of these ways.
_TYPE_AS_OBJECT = pattern(rb"(?:\.class|::class|::new|\.self)\b")
_ONLY_TESTS = frozenset(
    {"isinstance", "issubclass", "cast", "except", "raises", "super", "instanceof"}
)


def is_constructor(symbol: SymbolRow) -> bool:
    return symbol.kind == "constructor" or bool(symbol.flags & Flag.CONSTRUCTOR)


def escapes(reader: IndexReader, symbol: SymbolRow, *, listing_all: bool) -> list[str]:
    """Return a note on those places, if there are any."""
    if symbol.is_property or (listing_all and symbol.kind in (*DATA_KINDS, "type", "namespace")):
        return []
    edges = [edge for edge, _ in uses(reader, symbol, ("references",))]
    if is_constructor(symbol):
        types = [n for n in reached_through(reader, symbol) if reader.symbol(n).kind in TYPE_KINDS]
        edges += reader.edges_into(types, ("references",))
    found = list(_handing_on(reader, edges, {symbol.number}))
    sure = [edge for edge in found if edge.is_sure]
    if not (lines := sorted({(reader.path(edge.file), edge.line) for edge in sure or found})):
        return []
    subject = "its type is" if is_constructor(symbol) else "it is"
    if listing_all:
        return [f"{subject} a value in {places(lines)}, and may be called under another name"]
    opening = f"{subject} " * is_constructor(symbol) + ("also" if sure else "perhaps")
    return [f"{opening} used without being called in {places(lines)}"]


def _handing_on(reader: IndexReader, edges: Iterable[EdgeRow], seen: set[int]) -> Iterator[EdgeRow]:
    """Yield those references that pass or store their target. One that only gives it another
    name stands for the references to that name, since calls are followed through it."""
    by_name: dict[tuple[int, str], list[EdgeRow]] = {}
    for edge in edges:
        by_name.setdefault((edge.file, edge.key), []).append(edge)
    search = text_search(reader)
    for (file, key), own in sorted(by_name.items()):
        question = f"spelled {file} {key} {search.files.state}"
        spelled = reader.in_memory(question, partial(_Spelled, reader, file, key))
        for edge in own:
            is_type = reader.symbol(edge.target).kind in TYPE_KINDS
            if edge.how or edge.line not in spelled.starts:
                yield from [edge] * bool(edge.how or not is_type)
            elif edge.line in spelled.renaming:
                aliases, is_export = spelled.renaming[edge.line]
                shown = [n for n in aliases if n not in seen and reader.find_symbol(n)]
                seen.update(shown)
                if is_export:
                    yield from _loaded_as_value(reader, file)
                yield from _handing_on(reader, reader.edges_into(shown, ("references",)), seen)
            elif spelled.is_value(edge.line, is_type=is_type):
                yield edge


class _Spelled:
    """How one file writes one name. All the symbols of that name may ask."""

    def __init__(self, reader: IndexReader, file: int, key: str) -> None:
        self._read = partial(text_search(reader).text, reader.path(file))
        self._length = len(key)
        self._is_dynamic = conventions_of(reader.file(file).tag).is_dynamic
        self._values: dict[tuple[int, bool], bool] = {}
        #: The places of the name, by line.
        self.starts: dict[int, list[int]] = {}
        #: For each line that only gives it other names: those, and whether it is the file's export.
        self.renaming: dict[int, tuple[list[int], bool]] = {}
        if not (text := self._read()):
            return
        for at in text.starts(key.encode(errors="replace")):
            self.starts.setdefault(text.line_at(at), []).append(at)
        for line, aliases in _aliases(reader, file, key).items():
            if line in self.starts and _only_renames(text, at := self.starts[line][-1], key):
                is_export = re.match(rb"\s*(?:module\.)?exports\s*=", text.around(at, 0)[0])
                self.renaming[line] = aliases, bool(is_export)

    def is_value(self, line: int, *, is_type: bool) -> bool:
        if (line, is_type) not in self._values:
            text = self._read()
            self._values[line, is_type] = not text or any(
                _is_value(text, at, at + self._length, is_type=is_type, is_dynamic=self._is_dynamic)
                for at in self.starts[line]
            )
        return self._values[line, is_type]


def _loaded_as_value(reader: IndexReader, file: int) -> Iterator[EdgeRow]:
    """Yield the imports of a whole file that do not just give it a name."""
    for edge in reader.edges_into([module_of(file)], ("imports",)):
        line = reader.sources.text(edge.file, edge.line)
        if not re.match(r"import\b|export\b|\}|(?:\w+\s+)?[\w$]+\s*=\s*\w+\(", line):
            yield edge


def _aliases(reader: IndexReader, file: int, key: str) -> dict[int, list[int]]:
    """Return for each line the definitions that are another name for `key`."""
    definitions, found = reader.graph.facts(file).definitions, dict[int, list[int]]()
    for place in reader.graph.aliases(file).get(key, ()):
        if not definitions[place].parent:
            found.setdefault(definitions[place].line, []).append(module_of(file) + place)
    return found


def _only_renames(text: FileText, at: int, key: str) -> bool:
    """Return whether a name is all that is assigned at the top level of a file."""
    before, after = text.around(at, at + len(key))
    return bool(re.match(rb"\w[^=]*=[^=,]*$", before) and re.match(rb"\s*;?\s*(?:$|#|//)", after))


def _is_value(text: FileText, at: int, end: int, *, is_type: bool, is_dynamic: bool) -> bool:
    before, after = text.around(at, end)
    before = (re.sub(rb"(?:[\w$]+\.)*$", b"", before) if before.endswith(b".") else before).rstrip()
    if not is_type:
        return not _INSPECTED.match(after) and not before.endswith(b"instanceof")
    if _TYPE_AS_OBJECT.match(after) or before.endswith(b"typeof("):
        return True
    if not is_dynamic or re.match(rb"\s*[.\[<(]|\s*\|(?!\|)", after) or not text.is_code(at):
        return False
    if re.search(rb"(?:->|[^|]\||<|\b(?:is|not|as|new|except|instanceof|typeof|extends))$", before):
        return False
    bracket = text.bracket(at)
    if bracket is not None and text.data[bracket] == ord("(") and not text.callee(bracket):
        bracket = text.bracket(bracket) or bracket  # one of several, in a tuple
    opening = b"" if bracket is None else text.data[bracket : bracket + 1]
    if before.endswith(b":"):
        return opening == b"{" and not re.match(rb"\s*[;={]", after)
    if bracket is not None and opening == b"[":
        return not text.data[bracket - 1 : bracket].isalnum()
    return bracket is None or text.callee(bracket) not in _ONLY_TESTS
