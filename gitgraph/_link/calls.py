"""Calls: which overload is meant, what comes back, and what a callback is given."""

from collections.abc import Callable, Hashable, Sequence
from typing import ClassVar, NamedTuple, TypeVar

from gitgraph._facts.model import Expression, Flag, Op, ParameterFlag
from gitgraph._link.hierarchy import Hierarchy
from gitgraph._link.overload_index import OverloadIndex
from gitgraph._link.project import File, Project, Symbol
from gitgraph._link.sieve import FEW
from gitgraph._link.values import (
    ANYTHING,
    NOTHING,
    Bindings,
    LookupAs,
    Value,
    ValueKind,
    Values,
    either,
    instances,
    known,
    substitute,
    trimmed,
)

Arguments = Sequence[Values]
#: How well an argument fits a parameter.
MISFIT, UNSURE, CONVERTS, EXACT = -100, 0, 2, 4

_T = TypeVar("_T")


class _Call(NamedTuple):
    """The call whose callee is being looked up. The frame holds it under this class."""

    name: str
    receiver: Values
    arguments: tuple[Values, ...]


def unlabelled(argument: Values) -> tuple[str, Values]:
    """Return an argument's label, or "", and its value."""
    if argument and argument[0].kind == ValueKind.KEYWORD:
        return argument[0].name, argument[0].arguments[0]
    return "", argument


def by_receiver(callees: Values) -> dict[Value | None, list[Value]]:
    """Return the functions among callees, by what they were taken from."""
    groups: dict[Value | None, list[Value]] = {}
    for value in callees:
        if value.kind == ValueKind.FUNCTION:
            groups.setdefault(value.receiver, []).append(value)
    return groups


class Calls(Hierarchy):
    #: Where a callee is found like any other value, VALUE here spares a second lookup.
    CALLEE_LOOKUP: ClassVar[int] = LookupAs.CALLEE
    #: The method that makes an object callable.
    CALL_METHOD: ClassVar[str] = ""
    #: Operations of the language, and the methods that carry them out in turn.
    OPERATIONS: ClassVar[dict[str, tuple[str, ...]]] = {}
    #: Calls of a method with a common name are also looked for where its type is named.
    FLOWS_FROM_OWNER: ClassVar[bool] = False
    #: Flow does not tell the objects of a type apart. With this, it only guesses at several
    #: functions that are put into a field's container, as listeners are.
    DOUBTS_REGISTERED: ClassVar[bool] = False
    #: A type with no constructor uses that of its base.
    INHERITS_CONSTRUCTORS: ClassVar[bool] = True
    #: A pattern for the names of the implicit calls that are guesses where the type is unknown.
    GUESSED_IMPLICIT: ClassVar[str] = ""
    #: The extractor records what `flow` needs, so values are followed from function to function.
    VALUE_FLOW: ClassVar[bool] = False
    #: What `interceptors` and `call_methods` can give. No name leads to the calls of these.
    UNNAMED_METHODS: ClassVar[frozenset[str]] = frozenset()

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        #: The names that were seen to have many overloads. It changes the cost, never a result.
        self._crowded: set[str] = set()

    def resolve_callee(self, file: File, call: Expression) -> Values:
        """Return what a call's callee denotes, but for overloads that `likely` rules out."""
        if not self.OVERLOADS:
            return self.resolve_expression(file, call[1], self.CALLEE_LOOKUP)
        return self.within_call(
            file, call, lambda: self.resolve_expression(file, call[1], LookupAs.CALLEE)
        )

    def within_call(self, file: File, call: Expression, look_up: Callable[[], _T]) -> _T:
        """Return `look_up()`, during which `likely` knows the call's arguments if it needs them."""
        name = file.facts.key(call[1]) if self._crowded else ""
        if name not in self._crowded:
            found = look_up()
            if not self._crowded or (name := file.facts.key(call[1])) not in self._crowded:
                return found
        callee = file.expressions[call[1]]
        if callee[0] != Op.NAME and callee[0] != Op.MEMBER:
            return look_up()
        receiver = self.written_receiver(file, callee) if callee[0] == Op.MEMBER else NOTHING
        arguments = tuple([self.evaluate(file, argument) for argument in call[2:]])
        # Other calls share the callee's expression, so its value is kept for none of them.
        key, outer = (file, call[1], LookupAs.CALLEE), self.frame.get(_Call)
        self.frame.pop(key, None)
        self.frame[_Call] = _Call(name, receiver, arguments)
        found = look_up()
        self.frame[_Call] = outer
        self.frame.pop(key, None)
        return found

    def written_receiver(self, file: File, member: Expression) -> Values:
        """Return what stands before the dot of a MEMBER expression."""
        return self.evaluate(file, member[1])

    def likely(self, namesakes: list[Symbol], place: Hashable) -> list[Symbol]:
        """Return namesakes, without most of those that the present call cannot mean.

        `place` tells this list from other lists of the name. A lookup that keeps what it makes
        of the result must use `memoized_lookup`.
        """
        if len(namesakes) <= FEW or not self.OVERLOADS:
            return namesakes
        name = namesakes[0].name
        call: _Call | None = self.frame.get(_Call)
        self._crowded.add(name)
        if call is None or call.name != name:
            return namesakes

        def compute() -> OverloadIndex | None:
            return self.index_overloads(namesakes)

        def argument(is_extension: bool, position: int) -> tuple[str, list[Symbol]]:
            given = (call.receiver, *call.arguments) if is_extension else call.arguments
            label, values = unlabelled(given[position] if position < len(given) else NOTHING)
            symbol = self.class_of(values)
            if symbol is None or ANYTHING[0] in (ancestors := self.ancestors(symbol)):
                return label, []
            return label, [symbol, *[base.symbol for base in ancestors if base.symbol]]

        index = self.memoized(("overloads", place, name, len(namesakes)), compute, None)
        return index.for_call(argument) if index else namesakes

    def memoized_lookup(
        self, key: Hashable, compute: Callable[[], _T], on_exhaustion: _T, reads: File
    ) -> _T:
        """Return what `memoized` does, for a lookup that `likely` may narrow to one call."""
        call = self.frame.get(_Call)
        if call is None:
            return self.memoized(key, compute, on_exhaustion, reads)

        def within() -> _T:
            self.frame[_Call] = call
            return compute()

        return self.memoized((key, call), within, on_exhaustion, reads)

    def value_of_variable(self, holder: Value) -> Values:
        """Return the value of a variable, field, property or type alias."""
        assert holder.symbol is not None
        values = self.value_of(holder.symbol)
        bindings = self.receiver_bindings(holder.symbol, holder.receiver)
        if holder.symbol.definition.generics:
            bindings = {**bindings, **self.bindings(holder)}
        elif holder.arguments:
            return tuple([value._replace(arguments=holder.arguments) for value in values])
        return substitute(values, bindings, holder.receiver)

    def dereferenced(self, values: Values) -> Values:
        """Return the values with each variable replaced by what it holds."""
        for value in values:
            if value.kind == ValueKind.VARIABLE:
                return either(
                    [
                        self.value_of_variable(v) if v.kind == ValueKind.VARIABLE else (v,)
                        for v in values
                    ]
                )
        return values

    def constructors(self, symbol: Symbol) -> list[Symbol]:
        """Return a type's constructors, or else those of the nearest base that has any."""

        def compute() -> list[Symbol]:
            owners = [symbol]
            if self.INHERITS_CONSTRUCTORS:
                owners += [base.symbol for base in self.ancestors(symbol) if base.symbol]
            for owner in owners:
                blocks = (owner, *self.extensions(owner))
                members = [member for block in blocks for member in self.project.children(block)]
                if found := [
                    m for m in members if m.flags & Flag.CONSTRUCTOR or m.kind == "constructor"
                ]:
                    return found
            return []

        return self.memoized(("constructors", symbol), compute, [])

    def bind_arguments(
        self, function: Value, arguments: Arguments
    ) -> list[tuple[Values, Values]] | None:
        """Return each argument's parameter type and value; None if the arguments cannot fill
        them."""
        assert function.symbol is not None
        parameters = list(
            zip(
                function.symbol.definition.parameters,
                self.parameter_types(function.symbol),
                strict=True,
            )
        )
        if parameters and parameters[0][0][2] & ParameterFlag.RECEIVER and self.is_bound(function):
            del parameters[0]
        pairs = []
        unfilled = list(parameters)
        for argument in arguments:
            if argument and argument[0].kind == ValueKind.KEYWORD:
                named = [p for p in unfilled if p[0][0] == argument[0].name]
                candidates = named or [p for p in unfilled if p[0][2] & ParameterFlag.KEYWORDS]
                argument = argument[0].arguments[0]
            else:
                candidates = unfilled
            if not candidates:
                return None
            pairs.append((candidates[0][1], argument))
            if not candidates[0][0][2] & (ParameterFlag.VARIADIC | ParameterFlag.KEYWORDS):
                unfilled.remove(candidates[0])
        optional = ParameterFlag.OPTIONAL | ParameterFlag.VARIADIC | ParameterFlag.KEYWORDS
        if self.OVERLOADS and not all(p[0][2] & optional for p in unfilled):
            return None
        return pairs

    def is_bound(self, function: Value) -> bool:
        """Return whether the receiver parameter is filled already, unlike in
        `Type.method(object)`."""
        assert function.symbol is not None
        receiver = function.receiver
        return receiver is not None and (
            receiver.kind != ValueKind.TYPE or bool(function.symbol.flags & Flag.STATIC)
        )

    def bound_parameters(self, function: Value) -> int:
        """Return how many parameters are filled before a call's first argument."""
        assert function.symbol is not None
        first = function.symbol.definition.parameters[:1]
        return bool(first and first[0][2] & ParameterFlag.RECEIVER and self.is_bound(function))

    def heirs(self, symbol: Symbol, most: int) -> list[Symbol]:
        """Return the types that derive from one, for value flow, from at most `most` files."""
        return []

    def is_wrapped(self, function: Symbol) -> bool:
        """Return whether its file stores something in a function's place, as a decorator does."""
        return False

    def is_literal(self, value: Value) -> bool:
        """Return whether a value is an object literal, whose members are only expressions."""
        return False

    def literal_parts(self, literal: Value, name: str | None) -> list[tuple[File, int]]:
        """Return the expressions that a literal holds under a name, or under any."""
        return []

    def is_structural(self, symbol: Symbol) -> bool:
        """Return whether an object can be of a type without deriving from it."""
        return symbol.kind == "interface"

    def interceptors(self, receiver: Value, name: str, *, writes: bool = False) -> Values:
        """Return the methods that the language calls when a member is read or written."""
        return NOTHING

    def call_methods(self, callee: Value) -> Values:
        """Return the methods, constructors aside, that the language calls for a call of a value."""
        return NOTHING

    def fit(self, parameter: Value, argument: Value) -> int:
        """Return how well an argument fits a parameter. A language adds its conversions here."""
        if ValueKind.UNKNOWN in (parameter.kind, argument.kind):
            return UNSURE
        if parameter.symbol and parameter.symbol.kind == "type_parameter":
            return UNSURE + 1
        if argument.kind in (ValueKind.CALLABLE, ValueKind.FUNCTION):
            return (
                CONVERTS
                if parameter.kind == ValueKind.CALLABLE or self.signature_of(parameter)
                else UNSURE - 1
            )
        if parameter.symbol and (view := self.viewed_as(argument, parameter.symbol)):
            return EXACT if view is argument else CONVERTS
        if parameter.kind == argument.kind and not parameter.symbol:
            same = parameter.name.rpartition(".")[2] == argument.name.rpartition(".")[2]
            return EXACT if same else UNSURE - 1
        if parameter.symbol and parameter.symbol.in_project:
            unsure = argument.symbol and any(
                a.kind == ValueKind.UNKNOWN for a in self.ancestors(argument.symbol)
            )
            return UNSURE if unsure else MISFIT
        return UNSURE - 1

    def score(self, function: Value, arguments: Arguments) -> int | None:
        """Return how well an overload fits, higher being better; None if it lacks room."""
        assert function.symbol is not None
        pairs = self.bind_arguments(function, arguments)
        if pairs is None:
            return None
        fits = [
            max([self.fit(p, a) for p in types for a in given], default=UNSURE)
            for types, given in pairs
        ]
        variadic = any(p[2] & ParameterFlag.VARIADIC for p in function.symbol.definition.parameters)
        return sum(fits) * 2 - variadic

    def accepts(self, function: Value, arguments: Arguments) -> bool:
        """Return False if a function is known not to take these arguments."""
        return self.bind_arguments(function, arguments) is not None

    def select_overloads(self, callees: Values, arguments: Arguments) -> Values:
        """Return the overloads that fit best, for each receiver. Several mean a tie."""
        if len(callees) < 2 or not (
            self.OVERLOADS or any(v.symbol and not v.symbol.in_project for v in callees)
        ):
            return callees
        chosen = [value for value in callees if value.kind != ValueKind.FUNCTION]
        for group in by_receiver(callees).values():
            scores = [self.score(function, arguments) for function in group]
            best = max([score for score in scores if score is not None], default=None)
            chosen += [f for f, score in zip(group, scores, strict=True) if score == best]
        return tuple(chosen)

    def is_tied(self, function: Value, chosen: list[Value]) -> bool:
        """Return whether only one of several chosen overloads can be meant, which makes each a
        guess."""
        return self.OVERLOADS and sum([other.receiver == function.receiver for other in chosen]) > 1

    def call_bindings(self, function: Value, arguments: Arguments) -> Bindings:
        assert function.symbol is not None
        bindings: Bindings = {}
        if arguments and function.symbol.definition.parameters:
            for expected, given in self.bind_arguments(function, arguments) or ():
                self.unify(expected, given, bindings)
        bindings.update(zip(self.parameters_of(function.symbol), function.arguments, strict=False))
        for parameter, value in self.receiver_bindings(function.symbol, function.receiver).items():
            if known(value) or parameter not in bindings:
                bindings[parameter] = value
        return bindings

    def result(self, callee: Value, arguments: Arguments) -> Values:
        callee = self.from_library(callee) or callee
        symbol = callee.symbol
        if callee.kind == ValueKind.FUNCTION and symbol:
            returned = self.value_of(symbol)
            if returned is ANYTHING:
                return returned
            return trimmed(
                substitute(returned, self.call_bindings(callee, arguments), callee.receiver)
            )
        if callee.kind == ValueKind.TYPE and symbol:
            return self.construct(callee, arguments)
        if callee.kind == ValueKind.CALLABLE:
            return callee.arguments[0]
        if callee.kind == ValueKind.OBJECT and self.CALL_METHOD:
            methods = [
                v for v in self.member(callee, self.CALL_METHOD) if v.kind == ValueKind.FUNCTION
            ]
            return either([self.result(v, arguments) for v in methods]) or ANYTHING
        return ANYTHING

    def construct(self, created: Value, arguments: Arguments) -> Values:
        assert created.symbol is not None
        if (
            arguments
            and not created.arguments
            and (parameters := self.parameters_of(created.symbol))
        ):
            for constructor in self.constructor_calls(created, arguments)[:1]:
                bindings = self.call_bindings(constructor, arguments)
                created = created._replace(
                    arguments=tuple([bindings.get(p, ANYTHING) for p in parameters])
                )
        return trimmed(instances((created,)))

    def constructor_calls(self, created: Value, arguments: Arguments) -> Values:
        assert created.symbol is not None
        receiver = instances((created,))[0]
        found = [
            Value(ValueKind.FUNCTION, s, (), receiver) for s in self.constructors(created.symbol)
        ]
        return self.select_overloads(tuple(found), arguments)

    def called(self, callees: Values, arguments: Arguments, otherwise: Values = ()) -> list[Value]:
        """Return the chosen callees, with each type replaced by its constructors or `otherwise`."""
        found: list[Value] = []
        for callee in self.select_overloads(callees, arguments):
            is_type = callee.kind == ValueKind.TYPE and callee.symbol
            found += (
                (self.constructor_calls(callee, arguments) or otherwise) if is_type else [callee]
            )
        return found

    def signature_of(self, value: Value) -> tuple[Values, ...]:
        """Return the result and parameters of what can stand for a lambda; otherwise nothing."""
        return value.arguments if value.kind == ValueKind.CALLABLE else ()

    def callback_parameter(
        self, callees: Values, arguments: Arguments, position: int, index: int
    ) -> Values:
        """Return what the callback at `position` among the arguments is given as its parameter
        `index`."""
        found: list[Values] = []
        for function in self.called(callees, arguments):
            expected: Values = ()
            if function.kind == ValueKind.CALLABLE:
                expected = either(function.arguments[position + 1 : position + 2])
            elif function.kind == ValueKind.FUNCTION:
                pairs = self.bind_arguments(function, arguments) or []
                if position < len(pairs):
                    bindings = self.call_bindings(function, arguments)
                    expected = substitute(pairs[position][0], bindings, function.receiver)
            for value in expected:
                found += self.signature_of(value)[index + 1 : index + 2]
        return trimmed(either(found)) or ANYTHING

    def operate(self, value: Value, operation: str) -> Values:
        """Return the result of iterating, indexing and so on: by default, that of its methods."""
        values: Values = (value,)
        for method in self.OPERATIONS.get(operation, (operation,)):
            callees = either([self.member(receiver, method) for receiver in values])
            values = either([self.result(callee, ()) for callee in self.dereferenced(callees)])
        return values

    def item(self, value: Value, position: int) -> Values:
        """Return the part at a position, as in destructuring."""
        if value.kind == ValueKind.TUPLE:
            return value.arguments[position] if position < len(value.arguments) else ANYTHING
        return self.operate(value, "iterate")
