"""One step outwards: the symbols that depend directly on another."""

from collections.abc import Iterator
from typing import NamedTuple

from gitgraph._facts.model import FUNCTION_KINDS, SYMBOL_BITS, TYPE_KINDS, Flag
from gitgraph._facts.record import DEFINED
from gitgraph._query.calls import MAX_CANDIDATES, _uses
from gitgraph._query.changes.selection import fixture_users, is_case
from gitgraph._query.changes.versions import is_module
from gitgraph._query.context import Context, SymbolRow
from gitgraph._query.testing import is_test


class Step(NamedTuple):
    symbol: SymbolRow
    relation: str
    guessed: bool


class Dependents:
    def __init__(self, context: Context) -> None:
        self._context = context
        #: Names with so many definitions that guesses at them were not followed.
        self.vague: set[str] = set()

    def of(self, symbol: SymbolRow, *, changed: bool) -> list[Step]:
        steps = [*self._users(symbol, changed), *self._surroundings(symbol)]
        if changed and symbol.parent and symbol.kind in ("method", "property"):
            steps += self._overriders(symbol)
        steps += [Step(user, "fixture", False) for user in fixture_users(self._context, symbol)]
        return sorted(set(steps), key=lambda step: (step.guessed, step.symbol.place, step.relation))

    def _users(self, symbol: SymbolRow, changed: bool) -> Iterator[Step]:
        context = self._context
        if not changed and is_case(symbol):
            return
        testing = is_test(symbol.path, symbol.qualified)
        for kind, site in _uses(context, symbol):
            if kind == "imports" and not is_module(symbol):
                continue
            user = context.symbol(site.symbol)
            if site.guessed and testing and not is_test(user.path, user.qualified):
                continue
            if site.guessed and not changed and self._is_common(symbol.key):
                self.vague.add(symbol.key)
            else:
                yield Step(user, kind, site.guessed)

    def _is_common(self, key: str) -> bool:
        return len(self._context.graph.files_with(DEFINED, key)) > MAX_CANDIDATES

    def _surroundings(self, symbol: SymbolRow) -> Iterator[Step]:
        """What can run it without naming it: the function that hands out a closure, and whoever
        has an object whose method the language or outside code calls."""
        context = self._context
        if not symbol.parent:
            return
        parent = context.symbol(symbol.parent)
        if parent.kind in FUNCTION_KINDS or symbol.flags & Flag.LOCAL:
            yield Step(parent, "contains", False)
        elif parent.kind in TYPE_KINDS and symbol.kind in ("method", "property"):
            if symbol.flags & Flag.CONSTRUCTOR or is_case(symbol):
                return
            special = symbol.name.startswith("__") and symbol.name.endswith("__")
            linker, method = context.graph.symbol(symbol.number)
            if special or linker.unseen_callers(method):
                yield Step(parent, "contains", True)

    def _overriders(self, symbol: SymbolRow) -> list[Step]:
        context = self._context
        context.graph.link_names([symbol.key], context.graph.family(symbol.file), DEFINED)
        query = "SELECT source FROM edges WHERE key = ? AND target = ? AND kind = 'overrides'"
        rows = context.db.execute(query, (symbol.key, symbol.number)).fetchall()
        return [Step(context.symbol(source), "overrides", False) for (source,) in rows]

    def naming(self, file: int, names: set[str]) -> list[Step]:
        """The symbols of a file that use one of these names."""
        facts = self._context.graph.facts(file)
        symbols = {symbol.number: symbol for symbol in self._context.symbols_of(file)}
        owners = {r[3] for r in facts.references if r[3] and facts.reference_key(r) in names}
        numbers = [file << SYMBOL_BITS | owner for owner in sorted(owners)]
        return [Step(symbols[n], "imports", False) for n in numbers if n in symbols]
