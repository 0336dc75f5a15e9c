"""Finding, from the index of names, where a symbol is named, called and stored into."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Self, TypeVar

from gitgraph._facts.model import (
    STORE_KEY,
    TYPE_KINDS,
    Flag,
    Op,
    prefix_key,
)
from gitgraph._link.flow.bodies import alternatives, body_of
from gitgraph._link.flow.tracing import Call, Place, trace
from gitgraph._link.linker import Linker
from gitgraph._link.project import File, Symbol
from gitgraph._link.values import ANYTHING, Tag, Value, ValueKind, Values

#: For each search in a row, the most files that may use its name. A name that more of them use is
#: looked for only in the file that defines it. There is a row for each size class of project: in a
#: large one, a few wide searches in a row would read most of it.
FAN_IN = ((24, 24, 24, 24, 24, 24), (3,), ())
#: A file with more expressions, which takes some 8,000 lines, is not searched. It is mostly a
#: library in one piece, such as jQuery, which cost as much as 700 ordinary files.
_MAX_EXPRESSIONS = 6000

_T = TypeVar("_T")


class Search(ABC):
    """One level of flow. What a search finds is evaluated by the level `below`, which has one
    search less to spend, so every chain ends and no result depends on who asked first."""

    def __init__(self, linker: Linker, fan_in: tuple[int, ...]) -> None:
        self.linker = linker
        self.project = linker.project
        self.level = len(fan_in)
        self._fan_in = fan_in[0] if fan_in else 0
        self._later = fan_in[1:]

    @cached_property
    def below(self) -> Self:
        """The next level. The lowest finds nothing, and so never asks."""
        return type(self)(self.linker, self._later) if self.level else self

    @abstractmethod
    def evaluate(self, file: File, expression: int) -> Values: ...

    @abstractmethod
    def denote(self, file: File, expression: int) -> Values: ...

    def apart(self, compute: Callable[..., _T], *arguments: object) -> _T:
        """Run `compute` in a frame of its own, so that it records all its looks."""
        outer, self.linker.frame = self.linker.frame, {}
        result = compute(*arguments)
        self.linker.frame = outer
        return result

    def kept(self, key: Hashable, compute: Callable[[], _T]) -> _T:
        """Return `compute()`, once for each key. It may evaluate only by the level below."""
        return self.project.cached((self, key), lambda: self.apart(compute))

    def users(self, key: str) -> list[File] | None:
        """Return the files that use a name; None if they are too many."""
        return self.project.using(key, self._fan_in) if self._fan_in else None

    def _is_searched(self, file: File) -> bool:
        return len(body_of(self.project, file).file.expressions) <= _MAX_EXPRESSIONS

    def _files(self, symbol: Symbol, key: str) -> list[File]:
        if not self.level or not self._is_searched(symbol.file):
            return []
        owner = symbol.parent if symbol.parent.kind in TYPE_KINDS else None
        if symbol.flags & Flag.LOCAL and not owner:
            return [symbol.file]
        others = None if symbol.flags & Flag.CONSTRUCTOR else self.users(key)
        if others is None:
            others = [heir.file for heir in self.heirs(owner)] if owner else []
            if symbol.kind == "method" and self.linker.FLOWS_FROM_OWNER:
                others += self.users(symbol.parent.name) or []
        return list(filter(self._is_searched, dict.fromkeys([symbol.file, *others])))

    def heirs(self, symbol: Symbol) -> list[Symbol]:
        return self.linker.heirs(symbol, self._fan_in) if self._fan_in else []

    def means(self, value: Value, symbol: Symbol) -> bool:
        """Return whether a value is `symbol`, or a member that `symbol` may stand in for."""
        if value.symbol is symbol:
            return value.kind != ValueKind.OBJECT
        receiver = value.receiver
        if receiver is None or value.symbol is None or value.symbol.name != symbol.name:
            return False
        is_virtual = receiver.tag == Tag.THIS or (
            receiver.kind == ValueKind.OBJECT and receiver.tag != Tag.SUPER
        )
        if not is_virtual or symbol.parent.kind not in TYPE_KINDS:
            return False
        return any(base.symbol is receiver.symbol for base in self.linker.ancestors(symbol.parent))

    def mentions(self, symbol: Symbol, name: str = "") -> list[Place]:
        """Return the expressions that denote a symbol by its own name, or by an alias `name`."""
        key = name or symbol.name

        def find() -> list[Place]:
            found = []
            for file in self._files(symbol, key):
                denoted, subjects = self._denoted(file, key), [symbol]
                if symbol.parent.kind in TYPE_KINDS and denoted:
                    subjects += [b.symbol for b in self.linker.ancestors(symbol.parent) if b.symbol]
                pairs = [pair for subject in subjects for pair in denoted.get(subject, ())]
                meant = {expression for expression, value in pairs if self.means(value, symbol)}
                found += [(file, expression) for expression in sorted(meant)]
            return found

        return self.kept(("mentions", symbol, key), find)

    def _denoted(self, file: File, key: str) -> dict[Symbol, list[tuple[int, Value]]]:
        """Return a file's expressions of one name with what each denotes, by that symbol and by
        the type of its receiver. Each of a thousand overrides may ask."""

        def group() -> dict[Symbol, list[tuple[int, Value]]]:
            found: dict[Symbol, list[tuple[int, Value]]] = {}
            for expression in body_of(self.project, file).named(key):
                for value in self.below.denote(file, expression):
                    for subject in (value.symbol, value.receiver and value.receiver.symbol):
                        if subject:
                            found.setdefault(subject, []).append((expression, value))
            return found

        return self.kept(("denoted", file, key), group)

    def stores(self, symbol: Symbol) -> list[tuple[File, str, int]]:
        """Return the file, operation and value of each store into a variable or a field."""

        def find() -> list[tuple[File, str, int]]:
            return [
                (file, operation, value)
                for file in self._files(symbol, STORE_KEY + symbol.name)
                for holder, operation, value in body_of(self.project, file).stores.get(
                    symbol.name, ()
                )
                if symbol in self.stored_into(file, holder)
            ]

        return self.kept(("stores", symbol), find)

    def stored_into(self, file: File, holder: int) -> list[Symbol]:
        values = self.below.denote(file, holder)
        return [value.symbol for value in values if value.symbol and value.symbol.in_project]

    def functions_run(self, file: File, callee: int) -> list[Value]:
        """Return what calling an expression runs, with constructors in the place of types."""
        found: list[Value] = []
        for value in self.below.evaluate(file, callee):
            if value.kind == ValueKind.TYPE and value.symbol:
                for created in self.below.constructed(value):
                    found += self.linker.constructor_calls(created, ())
            else:
                found.append(value)
        return found

    def constructed(self, callee: Value) -> Values:
        """Return a type; for the type of the receiver, also the heirs with other constructors."""
        assert callee.symbol is not None
        heirs = self.heirs(callee.symbol) if callee.tag == Tag.THIS else []
        constructors = self.linker.constructors
        special = [heir for heir in heirs if any(c.parent is heir for c in constructors(heir))]
        return (callee, *[Value(ValueKind.TYPE, heir) for heir in special])

    def callees(self, symbol: Symbol) -> list[Place]:
        """Return the callees that may be a function or a type."""
        return self.kept(("callees", symbol), lambda: trace(self, symbol) if self.level else [])

    def calls(self, function: Symbol) -> list[Call]:
        """Return the known calls of a function that have arguments, or whose result is used."""

        def find() -> list[Call]:
            places = self.callees(function)
            if function.flags & Flag.CONSTRUCTOR or function.kind == "constructor":
                owner = self.linker.owner_of(function)
                for created in (owner, *self.heirs(owner)) if owner else ():
                    if function in self.linker.constructors(created):
                        places = places + self.callees(created)
            found = []
            for file, callee in dict.fromkeys(places):
                calls = [
                    parent
                    for parent in body_of(self.project, file).parents.get(callee, ())
                    if file.expressions[parent][:2] == (Op.CALL, callee)
                ]
                run = self.functions_run(file, callee) if calls else []
                for value in [value for value in run if self.means(value, function)][:1]:
                    found += [Call(file, call, value) for call in dict.fromkeys(calls)]
            return found

        return self.kept(("calls", function), find)

    def results_of(self, function: Symbol) -> list[Place]:
        return [(call.file, call.expression) for call in self.below.calls(function)]

    def returned_expressions(self, function: Symbol) -> list[int]:
        file, values = function.file, [function.definition.value]
        self.project.depend_on(file)
        if function.flags & Flag.DECLARED and self.level:
            values = body_of(self.project, file).stored_in(function)
        return [part for value in values for part in alternatives(file, value)]

    def has_only_known_callers(self, function: Symbol) -> bool:
        """Return whether a function is only ever called by its name, at sites that are sure."""

        def check() -> bool:
            is_plain = function.kind == "function" and function.parent.kind not in TYPE_KINDS
            if not is_plain or self.linker.is_wrapped(function):
                return False
            files = [function.file] if function.flags & Flag.LOCAL else self.users(function.name)
            if files is None or self.users(prefix_key(function.name)) != []:
                return False
            for file in dict.fromkeys([function.file, *files]):
                if not self._is_searched(file):
                    return False
                body = body_of(self.project, file)
                for expression in body.named(function.name):
                    renamed = any(s.name != function.name for s in body.holders.get(expression, ()))
                    values = self.linker.resolve_expression(file, expression)
                    is_meant = any(value.symbol is function for value in values)
                    if ANYTHING[0] in values or (is_meant and (renamed or expression in body.read)):
                        return False
            return True

        return self.kept(("closed", function), check)
