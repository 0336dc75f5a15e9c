"""Which symbols no edge leads to, not even a guess."""

import posixpath
from collections import defaultdict
from collections.abc import Collection
from functools import cache, lru_cache

from gitgraph._facts.edges import HERITAGE
from gitgraph._facts.model import FUNCTION_KINDS, Flag
from gitgraph._facts.numbers import file_of, index_of, without_number
from gitgraph._index import dotted_paths, totals
from gitgraph._index.reader import EdgeRow, IndexReader, SymbolRow
from gitgraph._index.traces import traces
from gitgraph._languages import conventions_of

#: Where a twin that only declares a definition counts.
_ANYWHERE = None


class References:
    """The uses in the whole graph. What many symbols share is worked out once."""

    def __init__(self, reader: IndexReader) -> None:
        self._reader = reader
        #: Used from outside itself, or holding something that is.
        self.used: set[int] = set()
        self._reached: set[int] = set()
        self._used_elsewhere: set[int] = set()
        self._bases: dict[int, set[int]] = {}
        self._heirs: dict[int, set[int]] = {}
        self._parents = totals.parents(reader)
        for target, user in totals.used_symbols(reader):
            self.used.update(set(self.around(target)).difference(self.around(user)))
            if user is None:
                self._reached.add(file_of(target))
                self._used_elsewhere.update(self.around(target))
        for kind, source, target in totals.related_symbols(reader, HERITAGE):
            if kind == "overrides":
                self.used.add(source)
            else:
                self._bases.setdefault(source, set()).add(target)
                self._heirs.setdefault(target, set()).add(source)
        self.importers: dict[int, list[int]] = {}
        for file, imported in totals.file_links(reader, ["imports"]):
            self.importers.setdefault(imported, []).append(file)
        strings = [edge for edge in reader.derived_edges() if edge.how == dotted_paths.HOW]
        # A test names a class in a string to replace it, not to have it loaded.
        self._in_strings = {e.target for e in strings if not reader.is_test(reader.path(e.file))}
        #: Seen to run, or holding something that was.
        self.ran = {n for number in traces(reader).ran() for n in self.around(number)}
        self.kin = cache(self._kin)
        self.meets_outside_type = cache(self._meets_outside_type)
        self.namesake_folders = cache(
            lambda key: {name for s in reader.named(key) for name in s.path.split("/")[:-1]}
        )
        self._base_count = cache(self._count_bases)
        self._guessers = cache(self._find_guessers)
        self._used_namesakes = cache(self._find_used_namesakes)
        self._inner_uses = lru_cache(1)(self._find_inner_uses)
        self._whole_imports = cache(self._find_whole_imports)

    def around(self, number: int | None) -> list[int]:
        """Return a symbol and those that hold it, from the inside out."""
        chain = []
        while number:
            chain.append(number)
            number = self._parents.get(number)
        return chain

    def import_lines(self, importer: int, imported: int) -> list[int]:
        """Return the lines at which one file names another as a whole."""
        return self._whole_imports(importer).get(imported, [])

    def _find_whole_imports(self, importer: int) -> dict[int, list[int]]:
        lines: dict[int, list[int]] = {}
        for edge in self._reader.edges_from(importer):
            if not edge.by_name and not index_of(edge.target):
                lines.setdefault(file_of(edge.target), []).append(edge.line)
        return lines

    def is_reached(self, file: int) -> bool:
        """Return whether another file imports a file, or uses anything in it."""
        return file in self._reached or file in self.importers

    def is_only_used_at(self, symbol: SymbolRow, lines: Collection[int]) -> bool:
        """Return whether all uses of a symbol, but for its own, are in these lines of its file."""
        if not lines or symbol.number in self._used_elsewhere:
            return False
        return all(edge.line in lines for edge in self._inner_uses(symbol.file)[symbol.number])

    def _find_inner_uses(self, file: int) -> defaultdict[int, list[EdgeRow]]:
        found = defaultdict[int, list[EdgeRow]](list)
        for edge in self._reader.edges_from(file):
            for number in set(self.around(edge.target)).difference(self.around(edge.source)):
                found[number].append(edge)
        return found

    def is_guessed(self, symbol: SymbolRow) -> bool:
        """Return whether a guess by name, from outside the symbol, may mean it."""
        family = self._reader.file(symbol.file).family
        return any(
            symbol.number not in self.around(source)
            for target in self._reader.guess_targets(symbol)
            for source in self._guessers(symbol.key, target).get(family, ())
        )

    def _find_guessers(self, key: str, target: int) -> dict[str, set[int]]:
        """Return the sources of the guesses of one kind, for each family of languages."""
        found: dict[str, set[int]] = {}
        for source in totals.sources_of_guesses(self._reader, key, target):
            found.setdefault(self._reader.file(file_of(source)).family, set()).add(source)
        return found

    def has_used_twin(self, symbol: SymbolRow) -> bool:
        """Return whether it stands in for a used definition, as a build tag or an `if` chooses."""
        conventions = conventions_of(symbol.tag)
        if symbol.kind in FUNCTION_KINDS and conventions.has_overloads:
            return False
        places = [symbol.path, _ANYWHERE]
        places += [posixpath.dirname(symbol.path)] * (conventions.name_scope == "folder")
        name, used = without_number(symbol.qualified), self._used_namesakes(symbol.key)
        return any((name, place) in used for place in places)

    def _find_used_namesakes(self, key: str) -> set[tuple[str, str | None]]:
        """Return the qualified name of each used symbol of this name, with each place it is in."""
        return {
            (without_number(twin.qualified), place)
            for twin in self._reader.named(key)
            if twin.number in self.used
            for place in (
                (_ANYWHERE,)
                if twin.flags & Flag.SECONDARY
                else (twin.path, posixpath.dirname(twin.path))
            )
        }

    def _count_bases(self, number: int) -> int:
        """Count the bases that a type names, but for those that call nothing of it."""
        graph, file = self._reader.graph, file_of(number)
        if file not in graph.rows:
            return 1
        facts, inert = graph.facts(file), conventions_of(graph.rows[file].tag).inert_bases
        bases = facts.definitions[index_of(number)].bases
        return sum([facts.key(next(iter(facts.named(base)), base)) not in inert for base in bases])

    def holders(self, symbol: SymbolRow) -> list[int]:
        """Return a symbol's parent and, if that only adds members to a type, the type."""
        owner = self._reader.owners(symbol.file).get(symbol.number)
        return [number for number in (symbol.parent, owner) if number]

    def is_named_in_string(self, number: int) -> bool:
        """Return whether a dotted path names this type, or one that inherits from it."""
        return not self._in_strings.isdisjoint(_closure({number}, self._heirs))

    def has_bases(self, number: int) -> bool:
        return bool(self._base_count(number))

    def _meets_outside_type(self, number: int) -> bool:
        """Return whether this type, or one that it is mixed into, has a base outside the graph."""
        return any(map(self._has_outside_base, self.kin(number)))

    def _kin(self, number: int) -> set[int]:
        """Return the types whose code can run on an object of this one."""
        return {number} | {
            n for n in _closure(_closure({number}, self._heirs), self._bases) if n in self._parents
        }

    def _has_outside_base(self, number: int) -> bool:
        known = [base for base in self._bases.get(number, ()) if base in self._parents]
        return self._base_count(number) > len(known)


def _closure(start: set[int], steps: dict[int, set[int]]) -> set[int]:
    found, pending = set(start), list(start)
    while pending:
        pending += (new := steps.get(pending.pop(), set()) - found)
        found |= new
    return found
