"""Walking outwards from the changed symbols."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from gitgraph._facts.model import FILE_NAME
from gitgraph._frameworks.routing.links import request_links
from gitgraph._index.reader import SymbolRow
from gitgraph._questions.changes.comparison import Comparison
from gitgraph._questions.changes.dependents import Dependents, Step
from gitgraph._wording import count, some

#: Following a symbol links the files that name it, so this bounds the work.
MAX_FOLLOWED = 2000

#: A symbol's number, and whether it was reached only as `Step.handed`.
_Node = tuple[int, bool]


class Reached(NamedTuple):
    """Sorts as the answer does."""

    guessed: bool
    distance: int
    place: tuple[str, int]
    relation: str
    via: str
    symbol: SymbolRow
    handed: bool


class Walk:
    """Sure ways are followed before guesses, and short ones before long ones."""

    def __init__(
        self,
        comparison: Comparison,
        depth: int,
        ends_at: Callable[[SymbolRow], bool] = lambda _: False,
    ) -> None:
        self._ends_at = ends_at
        self._comparison = comparison
        self._depth = depth
        self._dependents = Dependents(comparison.reader)
        self.runners = self._dependents.runners
        self._pending: list[Reached] = []
        self.found: dict[int, Reached] = {}
        #: Why the walk stopped early, if it did.
        self.cuts: list[str] = []
        #: What each node depends on, by more than the likeness of a name.
        self._needs: dict[_Node, list[_Node]] = defaultdict(list)
        edited = [c.new for c in comparison.changes if c.new and c.kind != "added"]
        self._edited = {symbol.path for symbol in edited if not symbol.is_file}
        self._start()
        self._start_at_lost_routes()
        self._spread()

    def _add(self, step: Step, distance: int, via: str, *, guessed: bool = False) -> None:
        symbol = step.symbol
        guessed = guessed or step.guessed
        item = Reached(guessed, distance, symbol.place, step.relation, via, symbol, step.handed)
        heapq.heappush(self._pending, item)

    def _start(self) -> None:
        comparison = self._comparison
        for change in comparison.changes:
            if change.new:
                self._add(Step(change.new, "", False), 0, "")
            if change.new and change.new.is_file:
                names = comparison.rebound.get(change.new.path, set())
                steps = self._dependents.naming(change.new.file, names)
                for step in steps + self._dependents.importing(change.new, names):
                    self._add(step, 1, change.new.id)
                    self._needs[step.symbol.number, False].append((change.new.number, False))
        for path in comparison.unknown_files:
            for step in self._dependents.naming_file(path):
                self._add(step, 1, f"{path}::{FILE_NAME}")
        broken = {site.path for site in comparison.dangling}

        @cache
        def symbols_at(path: str) -> dict[str, SymbolRow]:
            source = comparison.sources.get(path)
            symbols = (
                comparison.reader.symbols_in(source.number) if source and source.has_facts else []
            )
            return {symbol.id: symbol for symbol in symbols}

        for use in comparison.former_uses:
            user = symbols_at(use.user.path).get(use.user.id)
            if user and (use.kind != "imports" or user.path in broken):
                self._add(Step(user, use.kind, use.guessed), 1, use.target.id)
        for site in comparison.dangling:
            step = Step(symbols_at(site.path)[site.id], "references", site.confidence == "guess")
            self._add(step, 1, site.target)

    def _start_at_lost_routes(self) -> None:
        links = request_links(self._comparison.reader)
        changes = [
            c for c in self._comparison.changes if c.old and not in_tests(self._comparison, c.old)
        ]
        if changes and (links.handlers or any(change.kind == "removed" for change in changes)):
            for user, handler in links.stranded(self._comparison.old_routes()):
                self._add(Step(user, "requests", True), 1, handler)

    def only_imports_changed(self, symbol: SymbolRow) -> bool:
        """Tell whether a file changed in no way that affects those who merely import it.

        If none of its symbols was edited, only they can show that it still loads.
        """
        if symbol.path not in self._edited:
            return False
        old, new = (s.get(symbol.path) for s in (self._comparison.before, self._comparison.after))
        if not (symbol.is_file and old and new) or old.effects != new.effects:
            return False
        return not self._comparison.rebound[symbol.path] & new.imports.keys()

    def _spread(self) -> None:
        expanded: set[int] = set()
        nearest: dict[_Node, int] = {}
        followed = 0
        unfollowed: set[int] = set()
        too_far: set[int] = set()
        while self._pending:
            item = heapq.heappop(self._pending)
            symbol, number = item.symbol, item.symbol.number
            if self._depth and item.distance > self._depth:
                too_far.add(number)
                continue
            self.found.setdefault(number, item)
            if self._ends_at(symbol) or (not item.distance and self.only_imports_changed(symbol)):
                continue
            # A guess may be a shorter way, which leaves more of the depth to go on with.
            node = number, item.handed
            if node in nearest and (not self._depth or nearest[node] <= item.distance):
                continue
            nearest[node] = item.distance
            if number not in expanded:
                if not self.runners.is_case(symbol) and (followed := followed + 1) > MAX_FOLLOWED:
                    unfollowed.add(number)
                    continue
                expanded.add(number)
            dependents = self._dependents
            steps = (
                dependents.by_flow(symbol) if item.handed else dependents.of(symbol, item.distance)
            )
            for step in steps:
                self._add(step, item.distance + 1, symbol.id, guessed=item.guessed)
                if not (step.guessed and step.relation in ("calls", "references", "names")):
                    self._needs[step.symbol.number, step.handed].append(node)
        if beyond := len(too_far - self.found.keys()):
            self.cuts.append(
                f"stopped at depth {self._depth}, with {count(beyond, 'symbol')} one step further"
            )
        if unfollowed:
            self.cuts.append(
                f"stopped after following {MAX_FOLLOWED:,} symbols, with {len(unfollowed)} to go; "
                "run the whole test suite"
            )

    @property
    def notes(self) -> list[str]:
        vague = sorted(self._dependents.vague)
        return self.cuts + [f"guesses at common names were not followed: {some(vague)}"] * bool(
            vague
        )

    def reached_from(self, symbols: Iterable[int]) -> set[int]:
        """Return those of the found symbols that these depend on, and themselves."""
        pending = [(number, False) for number in symbols]
        seen = set(pending)
        while pending:
            new = set(self._needs.get(pending.pop(), ())) - seen
            seen |= new
            pending += new
        return {number for number, _ in seen}


def in_tests(comparison: Comparison, symbol: SymbolRow) -> bool:
    return comparison.reader.is_test(symbol.path, symbol.qualified)
