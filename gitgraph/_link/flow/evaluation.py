"""What an expression may hold, given what is passed, stored and returned elsewhere."""

from collections.abc import Callable, Hashable, Iterable

from gitgraph._facts.model import (
    BARE,
    ENTRY,
    FUNCTION_KINDS,
    SPREAD,
    Expression,
    Flag,
    Op,
    ParameterFlag,
)
from gitgraph._link.flow.bodies import body_of, own_parameter
from gitgraph._link.flow.search import FAN_IN, Search
from gitgraph._link.flow.tracing import filled
from gitgraph._link.linker import Linker
from gitgraph._link.memo import Memo
from gitgraph._link.project import File, Symbol
from gitgraph._link.values import (
    ANYTHING,
    NOTHING,
    Tag,
    Value,
    ValueKind,
    Values,
    doubted,
    known,
    trimmed,
    types,
)

#: How many variables, results and containers one level may pass through in a row.
_MAX_HOPS = 7
_MAX_VALUES = 96
_UNKNOWN = ANYTHING[0]
_CODE = (ValueKind.FUNCTION, ValueKind.TYPE)
_NAMED = frozenset({Op.MEMBER, Op.DEF, Op.NAME, Op.PREFIXED})
#: Flow adds nothing to these.
_SETTLED = frozenset({Op.THIS, Op.SUPER, Op.INSTANCE, Op.BUILTIN, Op.MODULE, Op.UNKNOWN})


def merged(groups: Iterable[Values]) -> Values:
    """Return the values of all the groups, each once. A table can have many."""
    every: list[Value] = []
    for group in groups:
        every += group
    if len(every) < 2:
        return tuple(every)
    found = tuple(dict.fromkeys(every))
    return found if len(found) <= _MAX_VALUES else (*known(found)[: _MAX_VALUES - 1], _UNKNOWN)


def _deferred(file: File, expression: int) -> Values:
    if not expression:
        return ANYTHING
    return (Value(ValueKind.DEFERRED, file.root, name=str(expression)),)


def _doubted_if_many(values: Values) -> Values:
    """Return the values with several functions as guesses, also in the containers among them."""

    def marked(items: Values) -> Values:
        return tuple([doubted((v,))[0] if v.kind == ValueKind.DEFERRED else v for v in items])

    code = tuple([value for value in values if value.kind in _CODE])
    others = [
        v._replace(arguments=tuple(map(marked, v.arguments))) for v in values if v not in code
    ]
    return (*(doubted(code) if len(code) > 1 else code), *others)


class Flow(Search):
    """Takes the linker's word where that is exact, and looks further where it is vague.

    The items of a container are DEFERRED values, which the prelude's signatures pass along like
    any type argument. They are worked out when one is taken out.
    """

    def __init__(self, linker: Linker, fan_in: tuple[int, ...]) -> None:
        super().__init__(linker, fan_in)
        self._memo = Memo(linker.project, _MAX_HOPS)

    def _hop(self, key: Hashable, compute: Callable[[], Values]) -> Values:
        return self._memo.memoized(key, lambda: self.apart(compute), ANYTHING)

    def _reused(self, method: Callable[..., Values], *arguments: Hashable) -> Values:
        key = (method.__name__, arguments)
        return self._memo.reused(key, self.apart, method, *arguments)

    def is_vague(self, values: Values) -> bool:
        """Return whether flow may know more of a value than the linker does."""
        is_empty = True
        for value in values:
            kind, symbol = value.kind, value.symbol
            if kind in _CODE or kind == ValueKind.UNKNOWN or kind == ValueKind.CALLABLE:
                return True
            if self.linker.is_literal(value):
                return True
            if kind == ValueKind.OBJECT and symbol and symbol.in_project:
                if symbol.kind == "type_parameter" or self.linker.is_structural(symbol):
                    return True
            elif (kind == ValueKind.TUPLE or (symbol and symbol.definition.generics)) and (
                not value.arguments or any(map(self.is_vague, value.arguments))
            ):
                return True
            is_empty = is_empty and value.name in self.linker.EMPTY_TYPES
        return is_empty

    def evaluate(self, file: File, expression: int) -> Values:
        key = (self, file, expression)
        values: Values | None = self.linker.frame.get(key)
        if values is None:
            if expression >= len(file.expressions):
                self.project.depend_on_body(file)
            values = self._evaluate(file, expression, file.expressions[expression])
            self.linker.frame[key] = values
        return values

    def _evaluate(self, file: File, expression: int, node: Expression) -> Values:
        operator, linker = node[0], self.linker
        if operator in _NAMED:
            denoted = self.denote(file, expression)
            return denoted if denoted == ANYTHING else merged(map(self.held, denoted))
        if operator == Op.PARAMETER:
            return self._parameter(file.symbols[node[1]], node[2])
        if operator == Op.UNION:
            return merged([self.evaluate(file, part) for part in node[1:]])
        if operator == Op.TUPLE:
            return (Value(ValueKind.TUPLE, None, tuple([_deferred(file, e) for e in node[1:]])),)
        if operator == Op.FUNCTION:
            return (Value(ValueKind.CALLABLE, None, (_deferred(file, node[1]),)),)
        if operator == Op.KEYWORD:
            return (Value(ValueKind.KEYWORD, None, (_deferred(file, node[1]),), None, node[2]),)
        if operator == Op.APPLY and (base := file.expressions[node[1]])[0] == Op.BUILTIN:
            return linker.builtin(base[1], *[_deferred(file, part) for part in node[2:]])
        if operator == Op.TYPE_OF:
            return types(self.evaluate(file, node[1]))
        if operator == Op.OPERATE and node[2] == BARE:
            return linker.evaluate(file, node[1])
        plain = linker.evaluate(file, expression)
        if operator == Op.APPLY or operator == Op.INSTANCE:
            plain = trimmed(plain)  # hashing arguments that share their own would take for ever
        if operator in _SETTLED or not self.is_vague(plain):
            return plain
        if operator == Op.FLOWING or operator == Op.FIRST:
            return merged([self.evaluate(file, part) for part in node[1:]])
        if all(map(linker.is_literal, plain)) and operator == Op.OPERATE and plain:
            return plain
        if operator == Op.CALL:
            found = [self._result(c, file, node) for c in known(self.evaluate(file, node[1]))]
        elif operator == Op.OPERATE or operator == Op.ITEM:
            operands = known(self.evaluate(file, node[1]))
            found = [self._reused(self._operate, value, node[2]) for value in operands]
        else:
            return plain
        return merged([*found, plain])

    def denote(self, file: File, expression: int) -> Values:
        """Return what an expression denotes. Unlike in `evaluate`, a variable stays a variable."""
        node = file.expressions[expression]
        if node[0] == Op.PREFIXED:
            receivers = self.evaluate(file, node[1])
            return merged([*[self._prefixed(value, node[2]) for value in receivers], ANYTHING])
        plain = self.linker.resolve_expression(file, expression)
        if node[0] != Op.MEMBER or not any(map(self._is_open, plain)):
            return plain
        key = (self, file, expression, Op.MEMBER)
        values: Values | None = self.linker.frame.get(key)
        if values is None:
            receivers = self.evaluate(file, node[1])
            if receivers == plain == ANYTHING:
                return plain
            found = [self.member(receiver, node[2]) for receiver in receivers]
            values = self.linker.frame[key] = merged([known(plain), *found]) or ANYTHING
        return values

    def _is_open(self, member: Value) -> bool:
        """Return whether a member is unknown, or no symbol and of a vague value."""
        if member.symbol:
            return False
        is_bare = member.kind == ValueKind.VARIABLE
        return member == _UNKNOWN or (is_bare and self.is_vague(member.arguments[0]))

    def _in_literal(self, literal: Value, name: str | None) -> Values:
        parts = self.linker.literal_parts(literal, name)
        return self._opened(merged([_deferred(*part) for part in parts]))

    def member(self, receiver: Value, name: str) -> Values:
        """Return what `receiver.name` denotes, also where only an heir of the receiver has it."""
        linker = self.linker
        if receiver.kind == ValueKind.KEYWORD:
            return self._opened(receiver.arguments[0]) if receiver.name == name else NOTHING
        if receiver.name in linker.EMPTY_TYPES:
            return NOTHING
        found = linker.member(receiver, name)
        if linker.is_literal(receiver) and any(map(self._is_open, found)):
            # The entry is denoted, not what it holds, whose name may be another.
            entry = Value(ValueKind.VARIABLE, None, (self._in_literal(receiver, name),))
            return (*found, entry)
        if _UNKNOWN not in found or not receiver.in_project:
            return found
        made = [self._returned(v.symbol) for v in linker.interceptors(receiver, name) if v.symbol]
        objects = [value for values in made for value in values if value.kind == ValueKind.OBJECT]
        return merged([found, self._in_heirs(receiver, name), tuple(objects)])

    def _heirs_of(self, receiver: Value) -> Values:
        if receiver.tag != Tag.THIS or receiver.symbol is None:
            return NOTHING
        return tuple([Value(receiver.kind, heir) for heir in self.heirs(receiver.symbol)])

    def _in_heirs(self, receiver: Value, name: str) -> Values:
        def find() -> Values:
            found: dict[Symbol | None, Value] = {}
            for heir in self._heirs_of(receiver):
                for value in self.linker.member(heir, name):
                    if value.in_project:
                        found.setdefault(value.symbol, value)
            return tuple(found.values())

        return self.kept((receiver, name), find) if receiver.tag == Tag.THIS else NOTHING

    def _prefixed(self, receiver: Value, prefix: str) -> Values:
        """Return the functions and types among the members that start with a prefix."""
        if not receiver.in_project:
            return NOTHING
        owners = [receiver, *self._heirs_of(receiver)]
        if receiver.kind != ValueKind.MODULE:
            owners += [a for o in owners if o.symbol for a in self.linker.ancestors(o.symbol)]
        names = {
            child.name: None
            for owner in dict.fromkeys([value.symbol for value in owners])
            for child in (self.project.children(owner) if owner else ())
            if child.name.startswith(prefix)
        }
        return tuple([v for name in names for v in self.member(receiver, name) if v.kind in _CODE])

    def held(self, value: Value) -> Values:
        """Return what a variable holds, a function with its wrappers, or any other value."""
        symbol = value.symbol
        if symbol is None and value.kind == ValueKind.VARIABLE and value.arguments:
            return self._opened(value.arguments[0])  # the linker would keep only a few
        if symbol is None or not symbol.in_project:
            return self._opened(self.linker.dereferenced((value,)))
        if value.kind == ValueKind.FUNCTION and self.level and self.linker.is_wrapped(symbol):
            wrappers = self._hop(("wrappers", symbol), lambda: self._wrappers(symbol))
            return (value, *[wrapper._replace(receiver=value.receiver) for wrapper in wrappers])
        if value.kind != ValueKind.VARIABLE:
            return (value,)
        return self._reused(self._in_variable, value, symbol)

    def _in_variable(self, value: Value, symbol: Symbol) -> Values:
        plain = self.linker.value_of_variable(value)
        if not self.is_vague(plain):
            return plain
        holders = [value, *(self._in_heirs(value.receiver, symbol.name) if value.receiver else ())]
        found = [self._assigned(holder.symbol) for holder in holders if holder.symbol]
        return merged([*found, plain])

    def _wrappers(self, function: Symbol) -> Values:
        stored = body_of(self.project, function.file).stored_in(function, "")
        values = merged([self.evaluate(function.file, value) for value in stored])
        return tuple([v for v in values if v.kind == ValueKind.FUNCTION and v.symbol != function])

    def _assigned(self, holder: Symbol) -> Values:
        """Return what a variable, field or property is given, where it is defined or elsewhere."""
        if holder.kind in FUNCTION_KINDS:
            is_read = holder.flags & Flag.PROPERTY
            return self._returned(holder) if is_read else NOTHING

        def compute() -> Values:
            self.project.depend_on(holder.file)
            found = [self.evaluate(holder.file, holder.definition.value)]
            found += [self.below.evaluate(f, e) for f, done, e in self.stores(holder) if not done]
            return tuple([self._with_insertions(value, holder) for value in merged(found)])

        return self._hop(holder, compute)

    def _with_insertions(self, value: Value, holder: Symbol) -> Value:
        """Return a container with one more item, which stands for all that is put into `holder`."""
        symbol = value.symbol
        if self.linker.is_literal(value):
            return value._replace(receiver=Value(ValueKind.DEFERRED, holder))
        if value.kind != ValueKind.OBJECT or not symbol or symbol.in_project:
            return value
        arguments = list(self.linker.bindings(value).values())
        if arguments:
            arguments[-1] = merged([arguments[-1], (Value(ValueKind.DEFERRED, holder),)])
        return value._replace(arguments=tuple(arguments))

    def _opened(self, values: Values) -> Values:
        """Return the values with the deferred ones worked out."""
        for value in values:
            if value.kind == ValueKind.DEFERRED:
                break
        else:
            return values
        found = [self._open(v) if v.kind == ValueKind.DEFERRED else (v,) for v in values]
        return merged([*found, ANYTHING])  # not all that goes into a container is seen

    def _open(self, deferred: Value) -> Values:
        def compute() -> Values:
            holder = deferred.symbol
            assert holder is not None
            if deferred.name:
                found = self.evaluate(holder.file, int(deferred.name))
                return _doubted_if_many(found) if deferred.tag == Tag.DOUBTED else found
            found = merged([self.below.evaluate(f, e) for f, op, e in self.stores(holder) if op])
            is_shared = holder.kind == "field" and self.linker.DOUBTS_REGISTERED
            return _doubted_if_many(found) if is_shared else found

        return self._hop(deferred, compute)

    def _returned(self, function: Symbol, *, own_parameters: bool = True) -> Values:
        def compute() -> Values:
            return merged(
                [
                    self.evaluate(function.file, expression)
                    for expression in self.returned_expressions(function)
                    if own_parameters or own_parameter(function, expression) is None
                ]
            )

        return self._hop((function, own_parameters), compute)

    def _result(self, callee: Value, file: File, call: Expression) -> Values:
        linker, function = self.linker, callee.symbol
        if function is None or not function.in_project:
            takes = call[2:] if function or callee.kind == ValueKind.CALLABLE else ()
            arguments = [self.evaluate(file, e) for e in takes if not _labelled(file, e)[0]]
            return self._opened(linker.result(callee, arguments))
        if callee.kind == ValueKind.OBJECT and linker.CALL_METHOD:
            methods = linker.member(callee, linker.CALL_METHOD)
            return merged([self._result(m, file, call) for m in methods if m.kind in _CODE])
        plain = self._opened(linker.result(callee, ()))
        if callee.kind != ValueKind.FUNCTION or not self.is_vague(plain):
            return plain
        found = [self._returned(function, own_parameters=False), plain]
        returned = self.kept(("passed back", function), lambda: self._passed_back(function))
        given = call[2:] if returned else ()
        for position, argument in enumerate(given, linker.bound_parameters(callee)):
            label, value = _labelled(file, argument)
            places = [] if label in SPREAD else filled(function, None if label else position, label)
            if returned.intersection(places):
                found.append(self.evaluate(file, value))
        return merged(found)

    def _passed_back(self, function: Symbol) -> set[int | None]:
        """Return the positions of the parameters that a function may return."""
        return {own_parameter(function, e) for e in self.returned_expressions(function)} - {None}

    def _operate(self, value: Value, operation: str | int) -> Values:
        """Return the result of an operation, or the item at a position."""
        linker = self.linker
        if value.name in linker.EMPTY_TYPES or value.kind == ValueKind.KEYWORD:
            return NOTHING
        if isinstance(operation, int):
            found, name = self._opened(linker.item(value, operation)), "index"
        else:
            found, name = self._opened(linker.operate(value, operation)), operation
        if linker.is_literal(value) and name.startswith(("index", "[")):
            inserted = self._opened((value.receiver,) if value.receiver else NOTHING)
            found = merged([found, self._in_literal(value, None), inserted])
        if value.kind == ValueKind.OBJECT and value.in_project and self.is_vague(found):
            values: Values = (value,)
            for method in linker.OPERATIONS.get(name, (name,)):
                callees = [m for v in values for m in linker.member(v, method) if m.symbol]
                results = [
                    self._result(m, m.symbol.file, (Op.CALL, 0)) for m in callees if m.symbol
                ]
                values = merged(results)
            found = merged([found, values])
        # The key is not in the facts, so it is not known which of several functions it picks.
        is_picked = operation == ENTRY or (name != operation and value.kind != ValueKind.TUPLE)
        if is_picked and len(code := [v for v in found if v.kind in _CODE]) > 1:
            return (*doubted(code), *[v for v in found if v.kind not in _CODE])
        return found

    def _parameter(self, function: Symbol, place: int) -> Values:
        def compute() -> Values:
            name, _, takes = function.definition.parameters[place]
            earlier = function.definition.parameters[:place]
            is_positional = not any(p[2] & ParameterFlag.VARIADIC for p in earlier)
            if takes & ParameterFlag.VARIADIC:
                found = self.passed(function, range(place, place + _MAX_VALUES), "")
            else:
                found = self.passed(function, range(place, place + is_positional), name)
            found = self._fitting(function, place, found)
            is_closed = known(found) and _UNKNOWN not in found
            if is_closed and self.has_only_known_callers(function):
                return found
            return merged([found, ANYTHING])

        if not self.level or place >= len(function.definition.parameters):
            return ANYTHING
        return self.kept((function, place), compute)

    def _fitting(self, function: Symbol, place: int, passed: Values) -> Values:
        """Return what is passed, without objects that lack members which others have and the
        function uses. Only a function from a table gets such, since tables' calls are merged."""
        objects = [v for v in passed if v.kind == ValueKind.OBJECT and v.in_project]
        calls = self.calls(function) if len({value.symbol for value in objects}) > 1 else []
        if all(c.file.facts.key(c.file.expressions[c.expression][1]) for c in calls):
            return passed
        body, linker = body_of(self.project, function.file), self.linker
        parameter = body.parameters.get((function.index, place), -1)
        uses = [function.file.expressions[parent] for parent in body.parents.get(parameter, ())]
        names = {use[2] for use in uses if use[0] == Op.MEMBER}
        lacking = {v: {n for n in names if _UNKNOWN in linker.member(v, n)} for v in objects}
        misfits = [v for v in objects if any(lacking[v] > others for others in lacking.values())]
        return merged([ANYTHING if value in misfits else (value,) for value in passed])

    def passed(self, function: Symbol, positions: range, name: str) -> Values:
        """Return what the known calls of a function pass at these positions, or under a name."""

        def compute() -> Values:
            found: list[Values] = []
            for file, expression, callee in self.calls(function):
                body_of(self.project, file)
                before, bound = len(found), self.linker.bound_parameters(callee)
                if bound and 0 in positions and callee.receiver:
                    found.append((callee.receiver,))
                for position, argument in enumerate(file.expressions[expression][2:], bound):
                    label, value = _labelled(file, argument)
                    if label in SPREAD:
                        skipped = position if label == SPREAD[0] else None
                        found.append(self._forwarded(file, value, skipped, positions, name))
                    elif label == name if label else position in positions:
                        found.append(self.below.evaluate(file, value))
                if len(found) == before:
                    found.append(ANYTHING)
            return merged(found)

        return self.kept((function, positions, name), compute)

    def _forwarded(
        self, file: File, spread: int, start: int | None, positions: range, name: str
    ) -> Values:
        """Return what a function passes on of its further arguments, from `start` or by name."""
        node = file.expressions[spread]
        if node[0] != Op.PARAMETER:
            return ANYTHING
        function, found = file.symbols[node[1]], NOTHING
        if start is not None and positions and positions.stop > start:
            shift = node[2] - start
            moved = range(max(positions.start, start) + shift, positions.stop + shift)
            found = self.below.passed(function, moved, "")
        elif start is None and name and filled(function, None, name) == [node[2]]:
            found = self.below.passed(function, range(0), name)
        return (*found, _UNKNOWN)


def _labelled(file: File, argument: int) -> tuple[str, int]:
    """Return an argument's label, or "", and its value."""
    node = file.expressions[argument]
    return (node[2], node[1]) if node[0] == Op.KEYWORD else ("", argument)


def flow_of(linker: Linker) -> Flow:
    project = linker.project
    return project.cached((Flow, linker), lambda: Flow(linker, FAN_IN[project.paths.size_class()]))
