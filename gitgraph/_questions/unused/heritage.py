"""The bases and the heirs of types, linked as far as they are asked for."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from typing import Final

from gitgraph._facts.edges import EdgeKinds
from gitgraph._facts.model import FUNCTION_KINDS, Use
from gitgraph._facts.numbers import file_of, index_of
from gitgraph._facts.record import DEFINED, USED
from gitgraph._index import dotted_paths, totals
from gitgraph._index.reader import EdgeRow, IndexReader, SymbolRow
from gitgraph._languages import conventions_of

_KINDS: Final[EdgeKinds] = ("inherits", "implements")


def unnamed_heirs(reader: IndexReader, symbol: SymbolRow) -> list[EdgeRow]:
    """Return the edges from the types that fit an interface without naming it."""
    if symbol.kind != "interface" or not conventions_of(symbol.tag).structural_interfaces:
        return []
    family = reader.file(symbol.file).family

    def by_interface() -> dict[int, list[EdgeRow]]:
        files = [file for file in reader.graph.rows if reader.graph.family(file) == family]
        reader.load_files(files)
        found: dict[int, list[EdgeRow]] = {}
        for edge in reader.linked_edges(dict.fromkeys(files)):
            if edge.kind in _KINDS:
                found.setdefault(edge.target, []).append(edge)
        return found

    return reader.in_memory(f"fitting {family}", by_interface).get(symbol.number, [])


def _bases_in(edges: Iterable[EdgeRow]) -> dict[int, list[int]]:
    bases: dict[int, list[int]] = {}
    for edge in edges:
        if edge.kind in _KINDS and not edge.by_name:
            bases.setdefault(edge.source, []).append(edge.target)
    return bases


class Heritage:
    """If `whole`, the graph is linked at once."""

    def __init__(self, reader: IndexReader, *, whole: bool) -> None:
        self._reader = reader
        self._bases: Callable[[int], Iterable[int]] = cache(self._find_bases)
        self._heirs: Callable[[int], Iterable[int]] = cache(self._find_heirs)
        self._is_in_string: Callable[[int], bool] = cache(self._find_string)
        if whole:
            bases: dict[int, set[int]] = {}
            heirs: dict[int, set[int]] = {}
            for _, source, target in totals.related_symbols(reader, _KINDS):
                bases.setdefault(source, set()).add(target)
                heirs.setdefault(target, set()).add(source)
            self._bases, self._heirs = lambda n: bases.get(n, ()), lambda n: heirs.get(n, ())
            loaded = {edge.target for edge in reader.derived_edges() if self._loads(edge)}
            self._is_in_string = loaded.__contains__
        self._extending = cache(self._find_extending)
        self._has_extensions = cache(
            lambda file: any(d.kind == "extension" for d in reader.graph.facts(file).definitions)
        )
        self._written = cache(self._find_written)
        self.kin = cache(lambda number: set(self._each_of_kin(number)))
        self.meets_outside_type = cache(self._meets_outside_type)
        self.is_named_in_string = cache(self._is_named_in_string)
        self._base_count = cache(self._count_bases)

    def _find_heirs(self, number: int) -> set[int]:
        if not (symbol := self._reader.find_symbol(number)):
            return set()
        edges = self._reader.edges_into([number], _KINDS, by_name=False)
        return {edge.source for edge in edges + unnamed_heirs(self._reader, symbol)}

    def _find_bases(self, number: int) -> set[int]:
        """Look where a type is defined, and where a block adds to it."""
        if not self._reader.find_symbol(number):
            return set()
        extending = map(self._extending, self._reader.names(number))
        files = {file_of(number)}.union(*extending)
        found = [self._written(file).get(number, ()) for file in files]
        return set(self._derived.get(number, ())).union(*found)

    def _find_extending(self, name: str) -> list[int]:
        graph = self._reader.graph
        return [
            file
            for file in {*graph.files_with(DEFINED, name), *graph.files_with(USED, name)}
            if self._has_extensions(file)
        ]

    def _find_written(self, file: int) -> dict[int, list[int]]:
        """Return the bases that a file gives to each type."""
        facts = self._reader.graph.facts(file)
        keys = {facts.reference_key(r) for r in facts.references if r[0] == Use.INHERIT}
        if conventions_of(self._reader.file(file).tag).structural_interfaces:
            keys.update([d.name for d in facts.definitions if d.kind not in FUNCTION_KINDS])
        return _bases_in(self._reader.linked_edges({file: keys}))

    @cached_property
    def _derived(self) -> dict[int, list[int]]:
        return _bases_in(self._reader.derived_edges(_KINDS))

    def _loads(self, edge: EdgeRow) -> bool:
        # A test names a class in a string to replace it, not to have it loaded.
        reader = self._reader
        return edge.how == dotted_paths.HOW and not reader.is_test(reader.path(edge.file))

    def _find_string(self, number: int) -> bool:
        symbol = self._reader.find_symbol(number)
        return bool(symbol and any(map(self._loads, dotted_paths.edges_into(self._reader, symbol))))

    def _is_named_in_string(self, number: int) -> bool:
        """Return whether a dotted path names this type, or one that inherits from it."""
        return any(map(self._is_in_string, _closure(number, self._heirs, set())))

    def holders(self, symbol: SymbolRow) -> list[int]:
        """Return a symbol's parent and, if that only adds members to a type, the type."""
        is_shown = not symbol.parent or self._reader.find_symbol(symbol.parent)
        owner = None if is_shown else self._reader.owners(symbol.file).get(symbol.number)
        return [number for number in (symbol.parent, owner) if number]

    def _count_bases(self, number: int) -> int:
        """Count the bases that a type names, but for those that call nothing of it."""
        graph, file = self._reader.graph, file_of(number)
        if file not in graph.rows:
            return 1
        facts, inert = graph.facts(file), conventions_of(graph.rows[file].tag).inert_bases
        bases = facts.definitions[index_of(number)].bases
        return sum([facts.key(next(iter(facts.named(base)), base)) not in inert for base in bases])

    def has_bases(self, number: int) -> bool:
        return bool(self._base_count(number))

    def _meets_outside_type(self, number: int) -> bool:
        """Return whether this type, or one that it is mixed into, has a base outside the graph."""
        return any(map(self._has_outside_base, self._each_of_kin(number)))

    def _each_of_kin(self, number: int) -> Iterator[int]:
        """Yield the types whose code can run on an object of this one, the nearest first."""
        seen: set[int] = set()
        for heir in _closure(number, self._heirs, set()):
            related = _closure(heir, self._bases, seen)
            yield from (n for n in related if n == number or self._reader.find_symbol(n))

    def _has_outside_base(self, number: int) -> bool:
        count = self._base_count(number)
        return bool(count) and count > len([*filter(self._reader.find_symbol, self._bases(number))])


def _closure(start: int, steps: Callable[[int], Iterable[int]], seen: set[int]) -> Iterator[int]:
    """Yield what steps lead to and was not `seen`, each before the steps from it are taken."""
    pending = [start]
    for number in pending:
        if number not in seen:
            seen.add(number)
            yield number
            pending += steps(number)
