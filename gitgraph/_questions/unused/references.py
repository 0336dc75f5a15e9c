"""Which symbols no edge leads to, not even a guess.

One edge shows that a symbol is used, so any that have been read may say so. That none does is
said only after all that could have been linked.
"""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache, lru_cache, partial
from itertools import islice

from gitgraph._facts.edges import EDGE_KINDS, EdgeKinds
from gitgraph._facts.model import FUNCTION_KINDS, MIXED_KEY, Flag
from gitgraph._facts.numbers import file_of, without_number
from gitgraph._facts.record import DEFINED, USED
from gitgraph._index import totals
from gitgraph._index.reader import EdgeRow, IndexReader, SymbolRow
from gitgraph._index.traces import traces
from gitgraph._languages import conventions_of
from gitgraph._questions.unused.heritage import unnamed_heirs

#: Where a twin that only declares a definition counts.
_ANYWHERE = None
#: Each round links so many times more of the files that use a name.
_GROWTH = 3


def _is_special(symbol: SymbolRow) -> bool:
    """Return whether its uses may be anywhere, as those of a constructor or an operator."""
    return bool(symbol.flags & Flag.CONSTRUCTOR) or symbol.name.startswith("__")


class References:
    """The uses of the symbols of `files`. If `whole`, the graph is linked at once."""

    def __init__(self, reader: IndexReader, files: Collection[int], *, whole: bool) -> None:
        self._reader = reader
        self._is_whole = whole
        #: Used from outside itself, or holding something that is.
        self._used: set[int] = set()
        self._used_elsewhere: set[int] = set()
        #: The files of which another one is known to use something.
        self.reached: set[int] = set()
        #: The sources of guesses, by their key, target and family of languages.
        self._guessers = defaultdict[tuple[str, int, str], set[int]](set)
        #: The symbols of which every edge has been read.
        self._exhausted: set[int] = set()
        self._children = cache(self._find_children)
        self._named = cache(reader.named)
        self._read_guesses = cache(partial(self._read_named, EDGE_KINDS))
        self._read_overrides = cache(partial(self._read_named, ("overrides",)))
        self._twins = cache(self._find_twins)
        self._has_used = cache(lambda key, at: any(map(self.is_used, self._twins(key).get(at, ()))))
        self._inner_uses = lru_cache(1)(self._find_inner_uses)
        self.namesake_folders = cache(
            lambda key: {name for s in self._named(key) for name in s.path.split("/")[:-1]}
        )
        if whole:
            reader.load_all()
        self._parents = totals.parents(reader, None if whole else files)
        if whole:
            for target, user in totals.used_symbols(reader):
                self._note_use(target, user)
            self._used.update([row[1] for row in totals.related_symbols(reader, ["overrides"])])
        #: Seen to run, or holding something that was.
        self.ran = {n for number in traces(reader).ran() for n in self.around(number)}

    def around(self, number: int | None) -> list[int]:
        """Return a symbol and those that hold it, from the inside out."""
        chain = []
        while number:
            chain.append(number)
            number = self._parents.get(number)
        return chain

    def inside(self, symbol: SymbolRow) -> list[SymbolRow]:
        """Return a symbol and all that it holds."""
        found = [symbol]
        for holder in found:
            found += self._children(symbol.file).get(holder.number, ())
        return found

    def _find_children(self, file: int) -> dict[int, list[SymbolRow]]:
        children: dict[int, list[SymbolRow]] = {}
        for symbol in self._reader.symbols_in(file):
            self._parents[symbol.number] = symbol.parent
            children.setdefault(symbol.parent, []).append(symbol)
        return children

    # Reading edges

    def _note_use(self, target: int, user: int | None) -> None:
        holders = self.around(target)
        self._used.update(set(holders).difference(self.around(user)))
        if user is None:
            self.reached.add(file_of(target))
            self._used_elsewhere.update(holders)

    def _note(self, edges: Iterable[EdgeRow]) -> None:
        for edge in edges:
            if edge.by_name:
                family = self._reader.file(edge.file).family
                self._guessers[edge.key, edge.target, family].add(edge.source)
                continue
            if edge.kind == "overrides":
                self._used.add(edge.source)
            if edge.target in self._parents:  # else it is read again if its file comes to matter
                self._note_use(
                    edge.target, edge.source if file_of(edge.target) == edge.file else None
                )

    def _read_named(self, kinds: EdgeKinds, key: str, family: str) -> None:
        with self._reader.linker_only():
            self._note(self._reader.edges_named([key], family, kinds))

    def read_files(self, files: Collection[int]) -> None:
        """Link all of these files, in several processes."""
        self._reader.load_files(files)
        self._note(self._reader.linked_edges(dict.fromkeys(files)))

    @contextmanager
    def reading_at_home(self, symbols: Iterable[SymbolRow]) -> Iterator[None]:
        """Link names in their symbols' own files, where most have a use, during the block."""
        wanted = defaultdict[int, set[str]](set)
        for symbol in symbols:
            wanted[symbol.file].add(symbol.key)
        with self._reader.linking(wanted):
            yield
        self._note(self._reader.linked_edges(wanted))

    def preparing(self, symbols: Collection[SymbolRow]) -> AbstractContextManager[None]:
        """Link during the block most of what `is_used` will need for these symbols."""
        graph, wanted = self._reader.graph, defaultdict[int, set[str]](set)
        parts = [part for symbol in symbols for part in self.inside(symbol)]
        keys = {(p.key, graph.family(p.file)) for p in parts if not _is_special(p)}
        keys |= {(MIXED_KEY, graph.family(s.file)) for s in symbols if self._may_be_mixed_in(s)}
        for key, family in keys:
            for file in {*graph.files_with(USED, key), *graph.files_with(DEFINED, key)}:
                if graph.family(file) == family:
                    wanted[file].add(key)
        return self._reader.linking(wanted)

    def read_until_used(self, symbols: list[SymbolRow], first: Collection[int]) -> None:
        """Link each symbol's name in ever more of its users, from the `first`, until one has it."""
        graph, count = self._reader.graph, 1

        @cache
        def users(key: str, family: str) -> Iterator[int]:
            files = [file for file in graph.files_with(USED, key) if graph.family(file) == family]
            return iter(sorted(files, key=lambda file: (file not in first, graph.paths[file])))

        while symbols := [s for s in symbols if not self.seems_alive(s)]:
            wanted = defaultdict[int, set[str]](set)
            for key, family in {(s.key, graph.family(s.file)) for s in symbols}:
                for file in islice(users(key, family), count):
                    wanted[file].add(key)
            if not wanted:
                return
            self._note(self._reader.linked_edges(wanted))
            count *= _GROWTH

    def _may_be_mixed_in(self, symbol: SymbolRow) -> bool:
        return symbol.kind == "method" and len(self._named(symbol.key)) > 1

    def _read_in_steps(self, symbol: SymbolRow) -> Iterator[None]:
        """Yield before each step towards having read every edge that makes a symbol used."""
        yield
        if self._is_whole:
            return
        reader = self._reader
        own, *held = self.inside(symbol)
        for part in [own, *sorted(held, key=_is_special)]:
            if part.number not in self._exhausted:
                self._exhausted.add(part.number)
                self._note(reader.edges_into([part.number], EDGE_KINDS, by_name=False))
                self._note(unnamed_heirs(reader, part))
                yield
        # An override is found by its own name, or at a class that puts it before another.
        family = reader.file(symbol.file).family
        self._read_overrides(symbol.key, family)
        if self._may_be_mixed_in(symbol):
            self._read_overrides(MIXED_KEY, family)
        yield

    # What the edges that have been read show

    def seems_used(self, symbol: SymbolRow, listed_at: Collection[int] = ()) -> bool:
        """Return whether it is known to be used, elsewhere than in these lines of its file."""
        if symbol.number not in self._used:
            return False
        if not listed_at or symbol.number in self._used_elsewhere:
            return True
        return any(e.line not in listed_at for e in self._inner_uses(symbol.file)[symbol.number])

    def _find_inner_uses(self, file: int) -> defaultdict[int, list[EdgeRow]]:
        found = defaultdict[int, list[EdgeRow]](list)
        for edge in self._reader.edges_from(file):
            for number in set(self.around(edge.target)).difference(self.around(edge.source)):
                found[number].append(edge)
        return found

    def seems_guessed(self, symbol: SymbolRow) -> bool:
        family = self._reader.file(symbol.file).family
        return any(
            symbol.number not in self.around(source)
            for target in self._reader.guess_targets(symbol)
            for source in self._guessers.get((symbol.key, target, family), ())
        )

    def seems_alive(self, symbol: SymbolRow) -> bool:
        return symbol.number in self._used or self.seems_guessed(symbol)

    # What holds in the whole graph

    def is_used(self, symbol: SymbolRow, listed_at: Collection[int] = ()) -> bool:
        """Return whether an edge from outside a symbol, and not in these lines, leads into it."""
        return any(self.seems_used(symbol, listed_at) for _ in self._read_in_steps(symbol))

    def is_reached(self, file: int) -> bool:
        """Return whether another file imports a file, or uses anything in it."""
        symbols = [] if self._is_whole or file in self.reached else self._reader.symbols_in(file)
        steps = (step for symbol in symbols for step in self._read_in_steps(symbol))
        return any(file in self.reached for _ in steps) or file in self.reached

    def is_guessed(self, symbol: SymbolRow) -> bool:
        """Return whether a guess by name, from outside the symbol, may mean it."""
        if self._reader.guess_targets(symbol) and not self.seems_guessed(symbol):
            self._read_guesses(symbol.key, self._reader.file(symbol.file).family)
        return self.seems_guessed(symbol)

    def has_used_twin(self, symbol: SymbolRow) -> bool:
        """Return whether it stands in for a used definition, as a build tag or an `if` chooses."""
        conventions = conventions_of(symbol.tag)
        if symbol.kind in FUNCTION_KINDS and conventions.has_overloads:
            return False
        places = [symbol.path, _ANYWHERE]
        places += [posixpath.dirname(symbol.path)] * (conventions.name_scope == "folder")
        name = without_number(symbol.qualified)
        return any(self._has_used(symbol.key, (name, place)) for place in places)

    def _find_twins(self, key: str) -> dict[tuple[str, str | None], list[SymbolRow]]:
        """Return the symbols of one name, by their qualified name and each place they are in."""
        twins: dict[tuple[str, str | None], list[SymbolRow]] = {}
        for twin in self._named(key):
            places = (twin.path, posixpath.dirname(twin.path))
            for place in (_ANYWHERE,) if twin.flags & Flag.SECONDARY else places:
                twins.setdefault((without_number(twin.qualified), place), []).append(twin)
        return twins
