"""Frameworks whose routes stand in files of their own, which are run from top to bottom.

Their prefixes follow from the blocks around a route, not from routers that are handed on. So the
interpreter's programs are run in order, with only the plain values that such files use.
"""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections import ChainMap
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from gitgraph._facts.edges import Confidence
from gitgraph._frameworks.protocol import Framework
from gitgraph._frameworks.routing.endpoints import HOLE, Endpoint, Explored, Routes
from gitgraph._index.reader import EdgeRow, IndexReader, SymbolRow
from gitgraph._link.values import LookupAs, Value, ValueKind

if TYPE_CHECKING:
    from gitgraph._frameworks.interpreter.programs import Programs

Code = Any
Names = ChainMap[str, Any]
_MAX_STEPS = 2_000_000
_MAX_DEPTH = 200
_MAX_LENGTH = 2_000


class Word(str):
    """A symbol of Ruby's."""


class Constant(NamedTuple):
    """One that the files do not define."""

    name: str


class Closure(NamedTuple):
    parameters: Code
    body: Code
    names: Names
    file: int


class Call(NamedTuple):
    #: None if it is unknown; for a call with no receiver, the RouteFiles that runs it.
    receiver: Any
    name: str
    arguments: list[Any]
    keywords: dict[Any, Any]
    line: int


def as_text(value: object) -> str:
    """Return a value as a part of a path."""
    return value if isinstance(value, str) else str(value) if type(value) is int else HOLE


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


class RouteFiles(ABC):
    """A value is a string, a list, a dict, a `Closure`, what `called` gave, or None if unknown."""

    def __init__(self, reader: IndexReader, programs: Programs) -> None:
        self.reader = reader
        self._programs = programs
        self.endpoints: list[Endpoint] = []
        self.notes: set[str] = set()
        self.file = 0
        self.names: Names = ChainMap()
        self.loaded: set[int] = set()
        self._loading: list[int] = []
        self._steps = self._depth = 0

    @abstractmethod
    def start(self, files: list[int]) -> None:
        """Run those of the framework's files with which an application starts."""

    @abstractmethod
    def called(self, call: Call) -> Any:
        """Carry out a call of what the files do not define."""

    def load(self, file: int) -> Names:
        """Run a file, and return the names that it defines."""
        names = self.names.new_child()
        if file not in self._loading:
            self.loaded.add(file)
            self._loading.append(file)
            self._run(self._programs.of(file), names, file)
            self._loading.pop()
        return names

    def invoke(self, function: object, *arguments: Any) -> Any:
        if not isinstance(function, Closure):
            return None
        names = function.names.new_child()
        for place, (target, default, _) in enumerate(function.parameters):
            is_given = place < len(arguments)
            _bind(names, target, arguments[place] if is_given else self._value(default))
        return self._run(function.body, names, function.file)

    def _run(self, code: Code, names: Names, file: int) -> Any:
        outer = self.names, self.file
        self.names, self.file = names, file
        value = self._value(code)
        self.names, self.file = outer
        return value

    def _value(self, code: Code) -> Any:
        self._steps += 1
        if code and (self._steps > _MAX_STEPS or self._depth > _MAX_DEPTH):
            self._steps = _MAX_STEPS
            self.notes.add(f"{self.reader.path(self.file)} is too long to follow to its end")
        elif code:
            self._depth += 1
            value = self._operate(*code)
            self._depth -= 1
            return None if isinstance(value, str | list) and len(value) > _MAX_LENGTH else value
        return None

    def _operate(self, kind: str, *parts: Code) -> Any:
        match kind, *parts:
            case "const", value:
                return value
            case "name", name:
                found = self.names.get(name, self.unbound(name))
                is_method = isinstance(found, Closure) and name.isidentifier()
                return self.invoke(found) if is_method and not found.parameters else found
            case "new", _, value:
                return Word(as_text(self._value(value)))
            case "text", pieces:
                return "".join([as_text(self._value(piece)) for piece in pieces])
            case "add", left, right:
                a, b = self._value(left), self._value(right)
                return a + as_list(b) if isinstance(a, list) else as_text(a) + as_text(b)
            case "list", items:
                return self._items(items)
            case "dict", pairs:
                return self._pairs(pairs)
            case "function", *_, parameters, body:
                return Closure(parameters, body, self.names, self.file)
            case (("set" | "declare"), target, value):
                _bind(self.names, target, self._value(value))
            case "loop", target, items, body:
                has_key = bool(target) and target[0] == "list"
                for key, item in entries(self._value(items)):
                    _bind(self.names, target, [key, item] if has_key else item)
                    self._value(body)
            case "call", *_:
                return self._call(*parts)
            case _:
                for step in parts[0] if kind == "do" else parts:
                    self._value(step)
        return None

    def unbound(self, name: str) -> Any:
        """Return the value of a name that no file has defined."""
        return None

    def _items(self, items: Iterable[Code]) -> list[Any]:
        values = []
        for item in items:
            is_spread = item and item[0] == "spread"
            values += as_list(self._value(item[1])) if is_spread else [self._value(item)]
        return values

    def _pairs(self, pairs: Code) -> dict[Any, Any]:
        found: dict[Any, Any] = {}
        for key_code, value_code in pairs:
            key, value = self._value(key_code), self._value(value_code)
            if key_code:
                found[key if isinstance(key, str | int | Constant) else HOLE] = value
            elif isinstance(value, dict):
                found.update(value)
        return found

    def _call(self, callee: Code, arguments: Code, keywords: Code, line: int) -> Any:
        if not callee or callee[0] not in ("name", "attr"):
            return None
        receiver = self._value(callee[1]) if callee[0] == "attr" else self
        call = Call(receiver, callee[-1], self._items(arguments), self._pairs(keywords), line)
        if receiver is self and isinstance(own := self.names.get(call.name), Closure):
            return self.invoke(own, *call.arguments)
        return self.called(call)

    def method(self, owner: SymbolRow, name: str) -> int | None:
        """Return the method that objects of a class have under a name, also by inheritance."""
        linker, symbol = self.reader.graph.symbol(owner.number)
        linker.begin()
        found = linker.member(Value(ValueKind.OBJECT, symbol), name, LookupAs.CALLEE)
        return next((v.symbol.number for v in found if v.symbol and v.in_project), None)


def entries(items: object) -> list[tuple[Any, Any]]:
    """Return the keys and values that a loop sees; for what is unknown, one unknown pair."""
    if isinstance(items, dict):
        return list(items.items())
    return list(enumerate(items)) if isinstance(items, list) else [(None, None)]


def _bind(names: Names, target: Code, value: Any) -> None:
    if target and target[0] == "name":
        names[target[1]] = value
    elif target and target[0] == "list":
        for part, item in zip(target[1], as_list(value), strict=False):
            _bind(names, part, item)


class RouteFileFramework(Framework):
    """A route is also a use of its handler, which is seldom named in a way that links."""

    name: str
    route_files: type[RouteFiles]
    #: A regular expression that is found in the paths of the files with routes.
    paths: str

    def routes(self, reader: IndexReader, *, tests: bool) -> Routes:
        rows, unread, notes = reader.cached(f"route files {self.name}", lambda: self._read(reader))
        endpoints = map(Endpoint._make, rows)
        own = [e for e in endpoints if tests or not reader.is_test(reader.path(e.file))]
        return Routes(own, unread, notes)

    def _read(self, reader: IndexReader) -> Explored:
        from gitgraph._frameworks.interpreter.programs import with_programs

        has_routes = re.compile(self.paths).search
        files = [f.number for f in reader.files.values() if f.has_facts and has_routes(f.path)]

        def run(programs: Programs) -> Explored:
            programs.load(files)
            runner = self.route_files(reader, programs)
            runner.start(files)
            unread = [(reader.path(file), why) for file, why in programs.troubles.items()]
            return list(dict.fromkeys(map(tuple, runner.endpoints))), unread, sorted(runner.notes)

        return with_programs(reader, run)

    def edges(self, reader: IndexReader) -> list[EdgeRow]:
        edges = []
        for endpoint in self.routes(reader, tests=True).endpoints:
            file, line, target = endpoint.file, endpoint.line, reader.symbol(endpoint.symbol)
            if target.file == file:
                continue
            linked = reader.edges_from(file, keys={target.key})
            if not any((edge.line, edge.target) == (line, target.number) for edge in linked):
                source = reader.symbol_at(file, line) or reader.symbols_in(file)[0]
                ends = source.number, target.number, 0, Confidence.RESOLVED
                edges.append(EdgeRow(file, target.key, line, "references", *ends, self.name))
        return list(dict.fromkeys(edges))
