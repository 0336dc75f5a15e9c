"""From a handler to the symbols that may request it, for `impact`."""

from collections import defaultdict
from functools import cached_property

from gitgraph._query.context import Context, SymbolRow
from gitgraph._query.routes import candidates, table


class Crossing:
    """Requests are looked for only once a handler has been reached."""

    def __init__(self, context: Context) -> None:
        self._context = context

    @cached_property
    def _entries(self) -> list[table.Entry]:
        return table.routes(self._context)[0]

    @cached_property
    def _served(self) -> dict[int, list[table.Entry]]:
        served = defaultdict(list)
        for entry in self._entries:
            if entry.handler != "unknown":
                served[entry.symbol].append(entry)
        return served

    @cached_property
    def _callers(self) -> dict[table.Entry, list[table.Caller]]:
        return table.callers(self._context, self._entries)[0]

    def requesters(self, symbol: SymbolRow) -> list[SymbolRow]:
        context = self._context
        if not candidates.language_of_file(context.graph, symbol.file):
            return []
        served = self._served.get(symbol.number, [])
        # The framework calls any method of a class that is a view as a whole.
        if symbol.parent in self._served and context.symbol(symbol.parent).kind == "class":
            served = served + self._served[symbol.parent]
        return [context.symbol(c.symbol) for entry in served for c in self._callers.get(entry, ())]
