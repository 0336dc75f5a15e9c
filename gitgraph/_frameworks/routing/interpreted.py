"""Frameworks whose routes are found by running the interpreter over the files that register."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from gitgraph._frameworks.protocol import Framework
from gitgraph._frameworks.routing import candidates
from gitgraph._frameworks.routing.endpoints import Endpoint, Explored, Routes
from gitgraph._frameworks.routing.route_reader import RouteReader
from gitgraph._frameworks.table import in_use

if TYPE_CHECKING:
    from gitgraph._frameworks.interpreter.machine import Lines, Machine
    from gitgraph._index.reader import IndexReader


class InterpretedFramework(Framework):
    route_reader: type[RouteReader]

    def routes(self, reader: IndexReader, *, tests: bool) -> Routes:
        # One run serves them all, since a file may hold the routers of several.
        rows, unread, notes = reader.cached(f"registered {tests}", lambda: _register(reader, tests))
        readers = route_readers(reader, tests=tests)
        endpoints = map(Endpoint._make, rows)
        own = [e for e in endpoints if readers[e.framework] is self.route_reader]
        return Routes(own, unread, notes)


def route_readers(reader: IndexReader, *, tests: bool = True) -> dict[str, type[RouteReader]]:
    """Return the readers of the frameworks in use, by the name of their framework."""
    return {
        name: framework.route_reader
        for name, framework in in_use(reader, tests=tests).items()
        if isinstance(framework, InterpretedFramework)
    }


def explore(
    reader: IndexReader, lines: Lines, work: Callable[[Machine], Iterable[tuple[Any, ...]]]
) -> Explored:
    """Return what `work` finds with a machine that is set on these lines."""
    if not lines:
        return [], [], []
    from gitgraph._frameworks.interpreter.machine import Machine
    from gitgraph._frameworks.interpreter.programs import Programs, with_programs

    def run(programs: Programs) -> Explored:
        machine = Machine(reader, programs, lines)
        rows = [tuple(row) for row in work(machine)]
        unread = [
            (reader.path(file), why)
            for file, why in programs.troubles.items()
            if file in lines or why != "syntax errors"
        ]
        return rows, unread, sorted(machine.notes)

    return with_programs(reader, run)


def _register(reader: IndexReader, tests: bool) -> Explored:
    readers = route_readers(reader, tests=tests)

    def work(machine: Machine) -> list[Endpoint]:
        from gitgraph._frameworks.routing.handlers import endpoints

        return endpoints(machine, readers)

    return explore(reader, candidates.registering(reader, readers, tests=tests), work)
