"""What the places at which a symbol's name stands mean for it, where no edge says so."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from gitgraph._facts.conventions import DATA_KINDS
from gitgraph._facts.model import FUNCTION_KINDS, TYPE_KINDS, Flag
from gitgraph._index.dotted_paths import is_full_path, parts_of
from gitgraph._index.occurrences import Occurrence, is_distinctive
from gitgraph._index.reader import IndexReader, SourceFile, SymbolRow
from gitgraph._index.text_search import Search, text_search, word_search
from gitgraph._languages import conventions_of, language_of, load

#: What an occurrence can be but a mention, whose ranks start at 0.
PROSE, ELSEWHERE = -1, -2
#: A use for certain: a full dotted path, an entry in a list of exports, the label of a field.
PATH, LISTED, LABEL = 100, 101, 102

#: The rank of a mention by its zone and shape: for a plain word, and for a distinctive name.
_RANKS = {
    ("code", "member"): (4, 6),
    ("code", "call"): (3, 6),
    ("code", "word"): (2, 5),
    ("template", "member"): (3, 6),
    ("template", "call"): (2, 6),
    ("template", "word"): (0, 4),
    ("string", "member"): (1, 5),
    ("string", "call"): (PROSE, 3),
    ("string", "whole"): (1, 4),
    ("string", "key"): (ELSEWHERE, 2),
    ("string", "part"): (ELSEWHERE, 0),
    ("string", "word"): (PROSE, 1),
    ("data", "member"): (1, 5),
    ("data", "call"): (1, 5),
    ("data", "whole"): (1, 4),
    ("data", "key"): (ELSEWHERE, 2),
    ("data", "part"): (ELSEWHERE, 0),
    ("data", "word"): (PROSE, 3),
    ("markup", "word"): (ELSEWHERE, 2),
}
#: What it adds that the name before the dot is like that of the symbol's type or module.
_FITS = 3
#: These copy an object with other values in the fields that their labels name.
_COPIERS = ("replace", "_replace", "evolve", "copy", "copyWith")


class Mention(NamedTuple):
    path: str
    line: int
    #: The higher, the likelier a use; or one of the constants above.
    rank: int


def spellings(symbol: SymbolRow) -> list[str]:
    """Return a symbol's name as text has it, and then what templates and compilers make of it."""
    name, conventions = symbol.name, conventions_of(symbol.tag)
    found = [name.lstrip("#$@").rstrip("=") or name]
    if symbol.parent and (bean := re.fullmatch(r"(?:get|set|is)([A-Z])(\w*)", name)):
        is_property = name.startswith("set") or not re.search(
            r"\((?!\)|self\))", symbol.signature or ""
        )
        found += [bean[1].lower() + bean[2]] * is_property
    if conventions.spellings:
        found += conventions.spellings(name, symbol.qualified)
    return list(dict.fromkeys(found))


def searches_for(symbol: SymbolRow, *, documents: bool) -> list[Search]:
    """Return a search for each of the `spellings`."""
    caseless = bool(symbol.flags & Flag.CASELESS) or conventions_of(symbol.tag).ignores_case
    return [word_search(word, caseless=caseless, documents=documents) for word in spellings(symbol)]


def mentions(reader: IndexReader, symbol: SymbolRow, *, documents: bool = False) -> list[Mention]:
    """Return the lines that name a symbol with no edge to explain it, the likeliest uses first.

    Lines that plainly mean something else are left out. Files that can hold only prose are read
    only with `documents`. The symbol may be one that another revision defines.
    """
    if symbol.is_file or not re.match(r"[#$@]?\w", symbol.name):
        return []
    judge, best = _Judge(reader, symbol), dict[tuple[str, int], int]()
    results = text_search(reader).run(searches_for(symbol, documents=documents))
    for word, by_path in zip(spellings(symbol), results, strict=True):
        for path, rows in by_path.items():
            for line, rank in judge.ranks(word, path, list(map(Occurrence._make, rows))):
                best[path, line] = max(rank, best.get((path, line), ELSEWHERE))
    if symbol.kind == "field":
        from gitgraph._frameworks.services.environment import lines_that_fill

        for place in lines_that_fill(reader, symbol):
            best[place] = max(2, best.get(place, ELSEWHERE))
    found = [Mention(*place, rank) for place, rank in best.items() if rank != ELSEWHERE]
    return sorted(found, key=lambda m: (-m.rank, m.path, m.line))


def owner_name(symbol: SymbolRow) -> str:
    """Return the name of what a symbol is defined in; "" at the top level."""
    return symbol.qualified.rpartition(".")[0].rpartition(".")[2]


def _plain(name: str) -> str:
    return name.lower().replace("_", "")


class _Judge:
    def __init__(self, reader: IndexReader, symbol: SymbolRow) -> None:
        self._reader = reader
        self._symbol = symbol
        self._name = spellings(symbol)[0]
        self._family = language_of(symbol.tag).family
        self._is_local = bool(symbol.flags & Flag.LOCAL) and symbol.kind == "function"
        self._is_member = bool(symbol.parent) and not self._is_local
        self._is_data = self._is_member and symbol.kind in DATA_KINDS
        self._owner = owner_name(symbol)
        self._holders = {_plain(self._owner)} if self._owner else _module_names(symbol)

    @cached_property
    def _namesakes(self) -> list[SymbolRow]:
        return [s for s in self._reader.named(self._symbol.key) if s.id != self._symbol.id]

    @cached_property
    def _other_families(self) -> set[str]:
        """The families of languages that have a symbol of this name."""
        return {language_of(namesake.tag).family for namesake in self._namesakes}

    @cached_property
    def _other_holders(self) -> set[str]:
        return {_plain(owner_name(namesake)) for namesake in self._namesakes} - {""}

    @cached_property
    def _can_be_bare(self) -> bool:
        if not self._is_member or self._symbol.kind not in FUNCTION_KINDS | {"field", "property"}:
            return True
        language = language_of(self._symbol.tag)
        return bool(load(language.linker).IMPLICIT_THIS) or "types" not in language.yields

    def ranks(self, word: str, path: str, found: list[Occurrence]) -> Iterator[tuple[int, int]]:
        """Yield the line and the rank of each occurrence of one spelling in a file."""
        file = self._reader.file_at(path)
        language = language_of(file.tag) if file and file.tag else None
        is_code = language is not None and not (language.manifest or language.is_data)
        family = file.family if file and is_code else self._family
        is_read = file is not None and is_code and not file.note
        distinctive, symbol = is_distinctive(word), self._symbol
        if file and is_read and family == self._family and word == self._name:
            yield from [(line, 2) for line in self._loose_keys(file)]
        for o in self._settled(word, file, found) if file else found:
            is_own = o.zone == "data" and (path, o.line) == (symbol.path, symbol.line)
            if is_own or (
                self._is_local and (path != symbol.path or o.zone not in ("code", "prose"))
            ):
                rank = ELSEWHERE
            elif o.zone == "prose":
                rank = PROSE
            elif family != self._family and o.zone != "template":
                rank = self._in_other_language(o, family, distinctive=distinctive)
            elif o.zone in ("linked", "local"):
                rank = ELSEWHERE
            elif o.zone == "listed":
                rank = LISTED if file and self._is_known_in(file.number) else ELSEWHERE
            elif o.zone == "code" and o.shape == "key":
                rank = self._label(o, path, distinctive=distinctive)
            elif (
                o.zone == "code" and is_read and o.shape != "member" and not self._can_be_bare
            ) or (word != self._name and o.zone == "code" and not distinctive):
                rank = ELSEWHERE
            else:
                rank = self._by_shape(o, distinctive=distinctive)
            yield o.line, rank

    @cached_property
    def _is_in_shape(self) -> bool:
        """Whether it is a member of a type that any literal with the right keys is of."""
        if not self._is_data or not conventions_of(self._symbol.tag).is_dynamic:
            return False
        return any(s.kind in ("interface", "type") for s in self._reader.named(self._owner))

    def _loose_keys(self, file: SourceFile) -> list[int]:
        """Return the lines of keys with no known type, in a file that names ours."""
        reader, word = self._reader, self._name.encode(errors="replace")
        text = text_search(reader).text(file.path) if self._is_in_shape else None
        if not text or not text.starts(self._owner.encode(errors="replace")):
            return []
        lines = [text.line_at(at) for at in text.starts(word) if text.is_key(at, at + len(word))]
        if not lines:
            return []
        with reader.linker_only():
            known = {edge.line for edge in reader.edges_from(file.number, keys=[self._name])}
        known.update([s.line for s in reader.symbols_in(file.number) if s.name == self._name])
        return [line for line in lines if line not in known]

    def _settled(self, word: str, file: SourceFile, found: list[Occurrence]) -> list[Occurrence]:
        """Return the occurrences, with each that is only "read" as linked or unexplained."""
        if all(o.zone != "read" for o in found):
            return found
        with self._reader.linker_only():
            lines = {edge.line for edge in self._reader.edges_from(file.number, keys=[word])}
        lines.update([s.line for s in self._reader.named(word) if s.file == file.number])
        return [
            o._replace(zone="linked" if o.line in lines else "template") if o.zone == "read" else o
            for o in found
        ]

    def _in_other_language(self, o: Occurrence, family: str, *, distinctive: bool) -> int:
        """Rank a name in code that can reach ours only through a binding or a command."""
        if o.zone == "string" and o.shape == "member":
            rank = self._by_shape(o, distinctive=distinctive)
            return rank if distinctive or rank > _FITS else ELSEWHERE
        is_theirs = o.zone == "local" or family in self._other_families
        return 1 if distinctive and not is_theirs else ELSEWHERE

    def _by_shape(self, o: Occurrence, *, distinctive: bool) -> int:
        rank = _RANKS[o.zone, o.shape][distinctive]
        if o.shape != "member":
            if o.shape == "key" and self._is_data:
                return max(rank, 0)
            is_method = self._symbol.kind == "method" and not self._symbol.is_property
            if rank == 0 and o.zone == "template" and is_method and not self._can_be_bare:
                return ELSEWHERE
            is_component = o.zone == "markup" and self._symbol.name[:1].isupper()
            return max(rank, 0) if is_component else rank
        written = [*parts_of(o.before), self._symbol.name]
        if o.zone in ("string", "data"):
            if is_full_path(self._reader, self._symbol, o.before + self._symbol.name):
                return PATH
            if any(self._names_other(s, o.before, written) for s in self._namesakes):
                return ELSEWHERE
        last = _plain(written[-2]) if len(written) > 1 else ""
        if last in self._holders or (len(last) > 2 and any(last in h for h in self._holders)):
            return rank + _FITS
        if last in self._other_holders:
            return 0
        # A plain word after a dot is a member of something, or the end of a long path.
        is_possible = self._is_member or distinctive or o.zone == "code" or len(written) > 2
        return rank if is_possible else ELSEWHERE

    def _names_other(self, namesake: SymbolRow, before: str, written: list[str]) -> bool:
        if len(written) < 2 or written[-2] not in f"{namesake.path}.{namesake.qualified}":
            return False
        return is_full_path(self._reader, namesake, before + namesake.name)

    def _is_known_in(self, file: int) -> bool:
        """Return whether a file defines or imports the symbol, as one of its own top level."""
        reader, symbol = self._reader, self._symbol
        if symbol.parent or reader.path(file) == symbol.path:
            return not symbol.parent
        edges = reader.edges_from(file, ("imports",), keys=[symbol.key])
        return any(target.id == symbol.id for edge in edges for target in reader.targets(edge))

    def _label(self, o: Occurrence, path: str, *, distinctive: bool) -> int:
        """Rank the label of an argument or the key of an entry."""
        if not self._is_data:
            return 1 if distinctive and not o.before else ELSEWHERE
        reader, file = self._reader, self._reader.file_at(path)
        edges = []
        if file and file.has_facts and o.before:
            edges = reader.edges_from(file.number, ("calls", "references"), keys=[o.before])
        called = [reader.symbol(e.target) for e in edges if e.line == o.opening and not e.by_name]
        meanings = [self._label_of(callee) for callee in called]
        if meanings and None not in meanings:
            return max([meaning for meaning in meanings if meaning is not None])
        # As in `Order.objects.filter(paid=True)`.
        if file and file.has_facts and self._names_owner(file.number, o.opening):
            return 2 + _FITS
        if o.before in _COPIERS:
            return 2
        is_outside = o.before and not edges
        return 2 if distinctive else ELSEWHERE if is_outside else 0

    def _names_owner(self, file: int, line: int) -> bool:
        edges = self._reader.in_memory(
            f"lines naming {self._owner} {file}",
            lambda: {edge.line for edge in self._reader.edges_from(file, keys=[self._owner])},
        )
        return line in edges

    def _label_of(self, callee: SymbolRow) -> int | None:
        """Return what our name means as a label in a call of `callee`, if that is known."""

        def work() -> int | None:
            reader, name = self._reader, self._symbol.key
            linker, called = reader.graph.symbol(callee.number)
            if callee.kind == "constructor":
                called = linker.owner_of(called) or called
            is_type = called.kind in TYPE_KINDS
            functions = linker.constructors(called) if is_type else [called]
            fields = linker.lookup(called, name) if is_type else []
            ours = any(f.number == self._symbol.number for f in fields)
            for function in [f.definition for f in functions]:
                if any(parameter[0] == name for parameter in function.parameters):
                    # A parameter may declare the field, as in a record.
                    is_inside = function.start_line <= self._symbol.line <= function.end_line
                    declares = ours and is_inside and not self._symbol.flags & Flag.IMPLICIT
                    return LABEL if declares else ELSEWHERE
            return LABEL if ours else ELSEWHERE if fields else None

        return self._reader.in_memory(f"label {self._symbol.id} {callee.number}", work)


def _module_names(symbol: SymbolRow) -> set[str]:
    folder, file = posixpath.split(posixpath.splitext(symbol.path)[0])
    return {_plain(file), _plain(posixpath.basename(folder))} - {""}
