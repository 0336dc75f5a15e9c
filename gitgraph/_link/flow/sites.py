"""Where value flow leads a file's references, beyond where the linker does."""

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from gitgraph._facts.model import FLOW_KEY, Expression, Op, Reference, Use
from gitgraph._link.aliases import through_aliases
from gitgraph._link.flow.evaluation import flow_of, merged
from gitgraph._link.linker import Linker
from gitgraph._link.project import File, Symbol
from gitgraph._link.values import ANYTHING, Value, ValueKind, Values, doubted

#: Flow pools what all callers pass, so of more methods than these, some may never run at a call.
_MAX_SURE = 2


class Reached(NamedTuple):
    key: str
    value: Value
    is_call: bool
    how: str


def unnamed_calls(linker: Linker, symbol: Symbol) -> set[tuple[File, str]]:
    """Return the files and keys of the calls that may reach a symbol without its name.

    A lazy question links just these, so no other call gets such an edge to it.
    """
    flow = flow_of(linker)

    def find() -> set[tuple[File, str]]:
        found = set()
        for file, callee in flow.callees(symbol):
            linker.project.depend_on_body(file)
            if (key := file.facts.key(callee)) != symbol.name:
                found.add((file, FLOW_KEY + key))
        return found

    return flow.kept(("unnamed calls", symbol), find)


class FlowSites:
    """The references of one file. `keys` are those of the edges that are wanted, None for all."""

    def __init__(self, linker: Linker, file: File, keys: Collection[str] | None) -> None:
        self._linker = linker
        self._flow = flow_of(linker)
        self._file = file
        self._keys = keys

    def _wants(self, key: str) -> bool:
        return self._keys is None or key in self._keys

    @cached_property
    def written(self) -> set[tuple[int, int]]:
        """The expression and the line of each read that is in fact a write."""
        expressions = self._file.expressions
        return {
            (expressions[expression][1], line)
            for use, expression, line, _ in self._file.facts.references
            if use == Use.FLOW and expressions[expression][0] == Op.STORE
        }

    def follow(self, reference: Reference) -> tuple[list[Reached], bool]:
        """Return what a reference reaches, and whether it surely reaches nothing else."""
        use, expression = reference[:2]
        file, linker, flow = self._file, self._linker, self._flow
        node = file.expressions[expression]
        if node[0] == Op.CALL and use != Use.READ:
            expression = node[1]
            node = file.expressions[expression]
        elif use == Use.FLOW:
            return [], False
        is_call, is_member = use != Use.READ, node[0] == Op.MEMBER
        if use == Use.IMPORT or use == Use.INHERIT or not (is_call or is_member):
            return [], False
        key, keys = file.facts.key(expression), self._keys
        if use == Use.FLOW and key:
            return [], False
        if keys is not None and key not in keys and FLOW_KEY + key not in keys:
            return [], False
        if use == Use.IMPLICIT and is_member and key in linker.IMPLICIT_CALLS:
            return self._implied(key, node[1]) if self._wants(key) else [], False
        plain = linker.resolve_expression(file, expression) if key else ()
        if len(plain) == 1 and plain[0].kind == ValueKind.FUNCTION and self._is_final(plain[0]):
            return [], is_member
        denoted = flow.denote(file, expression) if key else ()
        found = [] if denoted == plain else self._added(key, denoted, plain, is_call=is_call)
        if is_member and self._wants(FLOW_KEY + key):
            writes = not is_call and reference[1:3] in self.written
            found += self._intercepted(node, plain, denoted, writes=writes)
        if is_call and denoted != ANYTHING and not all(map(self._is_final, denoted or ANYTHING)):
            named = through_aliases(linker, plain, linker.CALLEE_LOOKUP)
            found += self._called(key, flow.evaluate(file, expression), (*denoted, *named))
        if found and keys is not None:
            found = [reached for reached in found if reached.key in keys]
        return found, is_member and ANYTHING[0] not in denoted

    def _implied(self, key: str, receiver: int) -> list[Reached]:
        """Return the special methods of the receivers that only flow knows."""
        linker, flow = self._linker, self._flow
        plain = linker.evaluate(self._file, receiver)
        if not flow.is_vague(plain) or (flowing := flow.evaluate(self._file, receiver)) == plain:
            return []
        return [
            Reached(key, method, True, "implicit")
            for value in flowing
            if value not in plain
            for method in linker.implicit_callees(value, key)
        ]

    def _added(self, key: str, denoted: Values, plain: Values, *, is_call: bool) -> list[Reached]:
        added = [v for v in denoted if v not in plain and not self._implements(v, plain)]
        if is_call and len({v.symbol for v in denoted if v.kind == ValueKind.FUNCTION}) > _MAX_SURE:
            added = list(doubted(tuple(added)))
        return [Reached(key, value, is_call, "flow") for value in added]

    def _implements(self, member: Value, declared: Values) -> bool:
        """Return whether an edge to an interface's member already leads on to this one."""
        promised = [v for v in declared if v.symbol and v.symbol.parent.kind == "interface"]
        return any(member.symbol and self._flow.means(v, member.symbol) for v in promised)

    def _is_final(self, callee: Value) -> bool:
        """Return whether a call of this runs nothing of the project's besides."""
        if callee.symbol is None or not callee.symbol.in_project:
            return callee.kind == ValueKind.EXTERNAL_NAME or callee.kind == ValueKind.FUNCTION
        return callee.kind == ValueKind.FUNCTION and not self._linker.is_wrapped(callee.symbol)

    def _intercepted(
        self, member: Expression, plain: Values, denoted: Values, *, writes: bool
    ) -> list[Reached]:
        for value in denoted:
            if value.kind != ValueKind.FUNCTION:
                break
        else:
            return []
        linker, found = self._linker, []
        _, receiver, name = member
        for value in (self._flow if ANYTHING[0] in plain else linker).evaluate(
            self._file, receiver
        ):
            if value.in_project:
                for method in linker.interceptors(value, name, writes=writes):
                    found.append(Reached(FLOW_KEY + name, method, True, "implicit"))
        return found

    def _called(self, key: str, callees: Values, denoted: Values) -> Iterator[Reached]:
        linker, unnamed = self._linker, FLOW_KEY + key
        types = [value for value in callees if value.kind == ValueKind.TYPE and value.in_project]
        for value in merged([callees, *map(self._flow.constructed, types)]):
            symbol = value.symbol
            if symbol is None or not symbol.in_project or symbol.kind == "type_parameter":
                continue
            if value.kind != ValueKind.FUNCTION and self._wants(unnamed):
                for method in linker.call_methods(value):
                    yield Reached(unnamed, method, True, "implicit")
            if value.kind != ValueKind.FUNCTION and value.kind != ValueKind.TYPE:
                continue
            if value in denoted:
                continue
            if symbol.name == key:
                yield Reached(key, value, True, "flow")
            elif self._wants(unnamed) and (self._file, unnamed) in unnamed_calls(linker, symbol):
                yield Reached(unnamed, value, True, "flow")
