"""What expressions evaluate to. A result is a tuple of alternatives; an empty one is "nothing"."""

from collections.abc import Iterable
from typing import Final, NamedTuple

from gitgraph._link.project import Symbol

MAX_ALTERNATIVES = 24
_MAX_ARGUMENT_DEPTH = 4
_MAX_SIZE = 60
_MAX_HELD = 5000


class ValueKind:
    """Kinds of `Value`."""

    #: Could be anything: a member of it is a guess.
    UNKNOWN: Final = 0
    #: A package, type or function from outside the project, with its dotted `name`.
    EXTERNAL_NAME: Final = 1
    #: An object of the outside type `name`: its members are no project symbols.
    EXTERNAL_OBJECT: Final = 2
    #: The file `symbol`, or the package or namespace `name`, or both.
    MODULE: Final = 3
    TYPE: Final = 4
    OBJECT: Final = 5
    FUNCTION: Final = 6
    #: A variable, field, property or type alias, before its value is taken.
    VARIABLE: Final = 7
    TUPLE: Final = 8
    #: A lambda or function type. Its first argument is the result, the rest its parameters.
    CALLABLE: Final = 9
    #: The named argument `name`, whose value is its one argument.
    KEYWORD: Final = 10
    #: Items that value flow has yet to work out: the expression `name` in the file of `symbol`,
    #: or else all that is put into the variable `symbol`.
    DEFERRED: Final = 11


class LookupAs:
    """What a name is looked up as: in some languages a type, a value and a method share one."""

    VALUE: Final = 0
    CALLEE: Final = 1
    TYPE: Final = 2


class Tag:
    """What is known of a `Value` besides what it is. A value has at most one tag."""

    NONE: Final = 0
    #: An OBJECT or TYPE that is the receiver, so that it follows the actual receiver.
    THIS: Final = 1
    #: A receiver whose members are looked up in its bases only.
    SUPER: Final = 2
    #: A target that is only a guess, as `Linker.targets` may give.
    DOUBTED: Final = 3
    #: This number and those above it mean what each language wants.
    CUSTOM: Final = 4


class Value(NamedTuple):
    kind: int
    symbol: Symbol | None = None
    #: Type arguments, as objects.
    arguments: "tuple[Values, ...]" = ()
    #: What a FUNCTION or VARIABLE was taken from.
    receiver: "Value | None" = None
    #: What has no symbol is called this: an outside name, a package, a keyword.
    name: str = ""
    tag: int = Tag.NONE

    @property
    def in_project(self) -> bool:
        """Whether it has a symbol, and that is one of the project's."""
        return self.symbol is not None and self.symbol.in_project

    @property
    def is_type_parameter(self) -> bool:
        return self.symbol is not None and self.symbol.kind == "type_parameter"

    @property
    def short_name(self) -> str:
        """Its symbol's name, or else the last part of its dotted name."""
        return self.symbol.name if self.symbol else self.name.rpartition(".")[2]


Values = tuple[Value, ...]
ANYTHING: Final[Values] = (Value(ValueKind.UNKNOWN),)
NOTHING: Final[Values] = ()


def outside(name: str = "") -> Values:
    return (Value(ValueKind.EXTERNAL_NAME, name=name),)


def either(groups: Iterable[Values]) -> Values:
    """Return the alternatives of all the groups, each once."""
    found: list[Value] = []
    for group in groups:
        found += group
    if len(found) < 2:
        return tuple(found)
    distinct = tuple(dict.fromkeys(found))
    if len(distinct) > MAX_ALTERNATIVES:
        return tuple(dict.fromkeys(distinct[: MAX_ALTERNATIVES - 1] + ANYTHING))
    return distinct


def doubted(values: Iterable[Value]) -> Values:
    """Return the values with each that has a symbol tagged as a guess."""
    return tuple([value._replace(tag=Tag.DOUBTED) if value.symbol else value for value in values])


def known(values: Values) -> Values:
    for value in values:
        if value.kind == ValueKind.UNKNOWN:
            return tuple([value for value in values if value.kind != ValueKind.UNKNOWN])
    return values


def instances(values: Values) -> Values:
    """Return objects of the given types. What is already an object stays."""
    objects = []
    for value in values:
        if value.kind == ValueKind.TYPE:
            value = Value(
                ValueKind.OBJECT, value.symbol, value.arguments, None, value.name, value.tag
            )
        elif value.kind == ValueKind.EXTERNAL_NAME:
            value = Value(
                ValueKind.EXTERNAL_OBJECT, None, value.arguments, None, value.name, value.tag
            )
        elif value.kind == ValueKind.TUPLE or value.kind == ValueKind.CALLABLE:
            value = Value(value.kind, None, tuple([instances(item) for item in value.arguments]))
        elif value.kind == ValueKind.FUNCTION or value.kind == ValueKind.MODULE:
            value = ANYTHING[0]
        objects.append(value)
    return tuple(objects)


def types(values: Values) -> Values:
    """Return the types of the given objects."""
    kinds = {ValueKind.OBJECT: ValueKind.TYPE, ValueKind.EXTERNAL_OBJECT: ValueKind.EXTERNAL_NAME}
    return tuple(
        [v._replace(kind=kinds[v.kind]) if v.kind in kinds else ANYTHING[0] for v in values]
    )


def trimmed(values: Values, depth: int = _MAX_ARGUMENT_DEPTH) -> Values:
    """Return the values without type arguments past a depth, so that generics stay small."""
    for value in values:
        if value.arguments or value.receiver:
            break
    else:
        return values
    short: list[Value] = []
    for value in values:
        width = 2 * depth
        arguments = [
            trimmed(item if len(item) <= width else item[: width - 1] + ANYTHING, depth - 1)
            if depth
            else ANYTHING
            for item in value.arguments
        ]
        receiver = trimmed((value.receiver,), depth - 1)[0] if value.receiver and depth else None
        short.append(
            Value(value.kind, value.symbol, tuple(arguments), receiver, value.name, value.tag)
        )
    return tuple(short)


def small(values: Values) -> Values:
    """Return the values with fewer levels of type arguments, if each level is wide."""
    for depth in range(_MAX_ARGUMENT_DEPTH - 1, 0, -1):
        if _size(values) > _MAX_SIZE:
            values = trimmed(values, depth)
    return values


def _size(values: Values) -> int:
    return len(values) + sum([_size(item) for value in values for item in value.arguments])


def held(arguments: Iterable[Values]) -> tuple[Values, ...]:
    """Return the arguments for a new value, without the nested ones if they are too many in all.
    Expressions share their parts, so each level could multiply the work of hashing a value."""
    arguments = tuple(arguments)
    pending = [value for item in arguments for value in item]
    for value in pending:
        if len(pending) > _MAX_HELD:
            flat = [not any(v.arguments or v.receiver for v in item) for item in arguments]
            return tuple([a if f else ANYTHING for a, f in zip(arguments, flat, strict=True)])
        if value.arguments:
            pending += [inner for item in value.arguments for inner in item]
        if value.receiver:
            pending.append(value.receiver)
    return arguments


#: Type parameters, and what they stand for.
Bindings = dict[Symbol, Values]


def substitute(values: Values, bindings: Bindings, this: Value | None = None) -> Values:
    """Put bound type parameters, and the actual receiver, in their places."""
    if not bindings and this is None:
        return values
    groups: list[Values] = []
    for value in values:
        group: Values
        if value.symbol in bindings:
            assert value.symbol is not None
            group = bindings[value.symbol]
        elif (
            this
            and value.tag == Tag.THIS
            and (value.kind == ValueKind.OBJECT or value.kind == ValueKind.TYPE)
        ):
            group = instances((this._replace(tag=Tag.THIS) if this.tag == Tag.SUPER else this,))
        else:
            if value.arguments:
                arguments = [substitute(item, bindings, this) for item in value.arguments]
                value = value._replace(arguments=tuple(arguments))
            groups.append((value,))
            continue
        groups.append(types(group) if value.kind == ValueKind.TYPE else group)
    return groups[0] if len(groups) == 1 else either(groups)
