"""Types: their bases, their members and their type parameters."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from typing import ClassVar

from gitgraph._facts.model import (
    ALIAS_KINDS,
    FUNCTION_KINDS,
    TYPE_KINDS,
    Flag,
    ParameterFlag,
    Reference,
)
from gitgraph._link.memo import Memo
from gitgraph._link.overload_index import OverloadIndex, Signature
from gitgraph._link.prelude import compile_prelude
from gitgraph._link.project import File, Symbol
from gitgraph._link.sieve import FEW, Sieve
from gitgraph._link.values import (
    ANYTHING,
    NOTHING,
    Bindings,
    LookupAs,
    Tag,
    Value,
    ValueKind,
    Values,
    either,
    instances,
    outside,
    small,
    substitute,
    trimmed,
)

_MAX_ANCESTORS = 100
_Extensions = dict[Symbol | None, tuple[Symbol, ...]]
_WANTED_KINDS = {
    LookupAs.TYPE: TYPE_KINDS | {"type", "namespace", "module"},
    LookupAs.CALLEE: FUNCTION_KINDS,
}


class Hierarchy(Memo, ABC):
    #: Signatures of the built-in types; see `prelude`.
    PRELUDE: ClassVar[str] = ""
    #: Such signatures for libraries, by the start of the outside names that each describes.
    LIBRARIES: ClassVar[dict[str, str]] = {}
    #: Functions of one name are told apart by their arguments, and inherited ones stay visible.
    OVERLOADS: ClassVar[bool] = False
    #: Members may be defined outside the type, in an "extension".
    EXTENSIONS: ClassVar[bool] = False

    @abstractmethod
    def evaluate(self, file: File, expression: int, want: int = LookupAs.VALUE) -> Values: ...

    @abstractmethod
    def resolve_expression(
        self, file: File, expression: int, want: int = LookupAs.VALUE
    ) -> Values: ...

    @abstractmethod
    def likely(self, namesakes: list[Symbol], place: Hashable) -> list[Symbol]: ...

    @cached_property
    def prelude(self) -> File:
        return compile_prelude(self.PRELUDE)

    def library(self, package: str) -> File:
        """Return the signatures of one of `LIBRARIES`, which are read when first needed."""
        text = self.LIBRARIES[package]
        return self.project.cached(text, lambda: compile_prelude(text, is_library=True))

    def from_library(self, value: Value) -> Value | None:
        """Return an outside type, function or object as its library's signatures describe it.

        That follows from the name that a file imports, so it needs no detection, and no
        invalidation of its own.
        """
        for package in self.LIBRARIES if value.name and not value.symbol else ():
            if value.name.startswith(package):
                name = value.name.replace("::", ".").replace("\\", ".").rpartition(".")[2]
                declared = self.library(package).root.members.get(name, [])
                for found in self.values_of_symbols(declared, LookupAs.VALUE):
                    found = found._replace(arguments=value.arguments)
                    if value.kind == ValueKind.EXTERNAL_NAME:
                        return found
                    if value.kind == ValueKind.EXTERNAL_OBJECT and found.kind == ValueKind.TYPE:
                        return found._replace(kind=ValueKind.OBJECT)
        return None

    def library_member(self, receiver: Value, name: str, want: int) -> Values:
        """Return the member that a library gives to its own type, or to an heir of that."""
        if not self.LIBRARIES:
            return NOTHING
        for outer in self.ancestors(receiver.symbol) if receiver.symbol else (receiver,):
            view = self.from_library(outer)
            if view and view.symbol and (members := self.lookup(view.symbol, name)):
                return self.values_of_symbols(members, want, receiver if receiver.symbol else view)
        return NOTHING

    def framework_of(self, file: File, reference: Reference) -> str | None:
        """Return the `how` of a reference that a framework resolves, which value flow skips."""
        return None

    def builtin(self, name: str, *arguments: Values) -> Values:
        """Return an object of a built-in type."""
        for symbol in self.prelude.root.members.get(name, ()):
            if symbol.kind == "class":
                return (Value(ValueKind.OBJECT, symbol, arguments),)
        return (Value(ValueKind.EXTERNAL_OBJECT, None, arguments, None, name),)

    def value_of(self, symbol: Symbol) -> Values:
        """Return what a symbol holds or returns, in terms of the type parameters around it."""

        def compute() -> Values:
            want = LookupAs.TYPE if symbol.kind == "type" else LookupAs.VALUE
            values = trimmed(self.evaluate(symbol.file, symbol.definition.value, want))
            # A function that copies nested containers by recursion grows at every hop.
            return small(values) if self.ran_dry else values

        return self.memoized(symbol, compute, ANYTHING, reads=symbol)

    def values_of_symbols(
        self, symbols: list[Symbol], want: int, receiver: Value | None = None
    ) -> Values:
        """Return what the namesakes of one scope denote. Aliases are followed."""
        if len(symbols) > 1:
            symbols = [s for s in symbols if not s.flags & Flag.SHADOWED] or symbols
        found: list[Value] = []
        for symbol in symbols:
            kind = symbol.kind
            if kind in ALIAS_KINDS:
                found += self.aliased(symbol, want)
            elif kind in FUNCTION_KINDS and not symbol.flags & Flag.PROPERTY:
                found.append(Value(ValueKind.FUNCTION, symbol, (), receiver))
            elif kind in TYPE_KINDS:
                found.append(Value(ValueKind.TYPE, symbol))
            elif kind == "namespace" or kind == "module":
                found.append(self.namespace(symbol))
            elif kind != "extension":
                found.append(Value(ValueKind.VARIABLE, symbol, (), receiver))
        return self.prefer(tuple(found), want) if len(found) > 1 else tuple(found)

    def namespace(self, symbol: Symbol) -> Value:
        """Return the value of a namespace's definition. Override where several blocks are one."""
        return Value(ValueKind.MODULE, symbol)

    def aliased(self, alias: Symbol, want: int) -> Values:
        def compute() -> Values:
            return trimmed(self.resolve_expression(alias.file, alias.definition.value, want))

        return self.memoized((alias, want), compute, ANYTHING, reads=alias)

    def prefer(self, found: Values, want: int) -> Values:
        """Return those namesakes that fit the place where the name stands, or all if none does."""
        kinds = _WANTED_KINDS.get(want)
        if kinds and self.OVERLOADS:
            found = tuple([v for v in found if v.symbol and v.symbol.kind in kinds]) or found
        elif want == LookupAs.VALUE and self.OVERLOADS:
            found = tuple([v for v in found if v.kind == ValueKind.VARIABLE]) or found
        elif not self.OVERLOADS:
            found = (
                tuple([v for v in found if not (v.symbol and v.symbol.flags & Flag.SECONDARY)])
                or found
            )
        return tuple(dict.fromkeys(found))

    def parameters_of(self, symbol: Symbol) -> tuple[Symbol, ...]:
        """Return the type parameters of a type, alias, extension or function."""
        if not symbol.definition.generics:
            return ()

        def compute() -> tuple[Symbol, ...]:
            found = [
                self.evaluate(symbol.file, e, LookupAs.TYPE) for e in symbol.definition.generics
            ]
            return tuple([v.symbol for values in found for v in values[:1] if v.symbol])

        return self.memoized(("parameters", symbol), compute, (), reads=symbol)

    def this(self, symbol: Symbol) -> Values:
        """Return the receiver inside a type or an extension."""
        if symbol.kind == "extension":
            targets = instances(self.value_of(symbol))
            return tuple([v._replace(tag=Tag.THIS) if self.is_concrete(v) else v for v in targets])
        arguments = tuple([(Value(ValueKind.OBJECT, p),) for p in self.parameters_of(symbol)])
        return (Value(ValueKind.OBJECT, symbol, arguments, tag=Tag.THIS),)

    @staticmethod
    def is_concrete(value: Value) -> bool:
        return (
            value.kind == ValueKind.OBJECT
            and value.symbol is not None
            and value.symbol.kind != "type_parameter"
        )

    def bindings(self, value: Value) -> Bindings:
        """Return what the type parameters of an object's own type stand for."""
        parameters = self.parameters_of(value.symbol) if value.symbol else ()
        given = value.arguments + (ANYTHING,) * (len(parameters) - len(value.arguments))
        return dict(zip(parameters, given, strict=False))

    def extensions(self, symbol: Symbol) -> tuple[Symbol, ...]:
        """Return the blocks elsewhere that add members or bases to a type."""
        if not self.EXTENSIONS or symbol.kind == "type_parameter":
            return ()

        def compute() -> tuple[Symbol, ...]:
            if not symbol.flags & Flag.LOCAL:
                return self.extending(symbol.name, self.project.named).get(symbol, ())
            blocks = [s for s in symbol.file.symbols if s.name == symbol.name]
            return self._by_target(blocks).get(symbol, ())

        return self.memoized(("extensions", symbol), compute, ())

    def extending(self, name: str, named: Callable[[str], Iterable[Symbol]]) -> _Extensions:
        """Return the extensions among `named(name)`, by the type that each extends."""
        return self.memoized(("extending", name), lambda: self._by_target(named(name)), {})

    def _by_target(self, symbols: Iterable[Symbol]) -> _Extensions:
        found: dict[Symbol | None, list[Symbol]] = {}
        for block in symbols:
            if block.kind == "extension":
                for target in {value.symbol for value in self.value_of(block)}:
                    found.setdefault(target, []).append(block)
        return {target: tuple(blocks) for target, blocks in found.items()}

    def extensions_with(self, symbol: Symbol, name: str) -> Sequence[Symbol]:
        """Return a type's extensions; of many, only those with a member called `name`."""
        blocks = self.extensions(symbol)
        if len(blocks) <= FEW:
            return blocks

        def compute() -> Sieve[Symbol] | None:
            every = self.extensions(symbol)
            return Sieve(every, [{m.name for m in self.project.children(b)} for b in every])

        sieve = self.memoized(("extensions by member", symbol), compute, None)
        return sieve.having(name) if sieve else blocks

    def bases(self, symbol: Symbol) -> Values:
        """Return the direct supertypes as objects, in terms of the type's own parameters."""
        self.project.depend_on(symbol.file)
        if symbol.kind == "type_parameter":
            return instances(self.value_of(symbol))
        found: list[Value] = []
        for block in (symbol, *self.extensions(symbol)):
            for base in block.definition.bases:
                written = instances(self.evaluate(block.file, base, LookupAs.TYPE))
                if block is not symbol:
                    written = substitute(written, self.block_bindings(block, self.this(symbol)[0]))
                found += written
        return tuple(found)

    def block_bindings(self, block: Symbol, receiver: Value) -> Bindings:
        """Return what an extension's own type parameters stand for, on this receiver."""
        bindings: Bindings = {}
        if block.definition.generics:
            self.unify(instances(self.value_of(block)), (receiver,), bindings)
        return bindings

    def ancestors(self, symbol: Symbol) -> Values:
        """Return all supertypes in the order of lookup, unknown and outside ones included."""

        def compute() -> Values:
            lines = []
            for base in self.bases(symbol):
                if base.kind == ValueKind.TUPLE:
                    base = self.as_object(base)
                line = [base._replace(tag=Tag.NONE) if base.symbol else base]
                if base.kind == ValueKind.OBJECT and base.symbol:
                    line += self.supertypes(base)
                lines.append([value for value in line if value.symbol is not symbol])
            return trimmed(tuple(self.linearize(lines)[:_MAX_ANCESTORS]))

        return self.memoized(("ancestors", symbol), compute, ANYTHING)

    def supertypes(self, value: Value) -> Values:
        """Return the ancestors of an object's type, with its type arguments passed on to them."""
        ancestors = self.ancestors(value.symbol) if value.symbol else NOTHING
        if not ancestors or not (bindings := self.bindings(value)):
            return ancestors
        return tuple([v for a in ancestors for v in substitute((a,), bindings)])

    def linearize(self, lines: list[list[Value]]) -> list[Value]:
        """Merge the bases' lines so that each type comes before its own bases, and otherwise
        from left to right (C3, which falls back to the leftmost where C3 has no order)."""
        lines = [line for line in lines if line]
        if len(lines) == 1:
            return lines[0]
        merged: list[Value] = []
        while lines and len(merged) < _MAX_ANCESTORS:
            later = {v.symbol or v.name for line in lines for v in line[1:]}
            heads = [line[0] for line in lines]
            head = next((v for v in heads if (v.symbol or v.name) not in later), heads[0])
            merged.append(head)
            taken = head.symbol or head.name
            lines = [[v for v in line if (v.symbol or v.name) != taken] for line in lines]
            lines = [line for line in lines if line]
        return merged

    def viewed_as(self, value: Value, symbol: Symbol) -> Value | None:
        """Return an object as one of the type `symbol`, if it is one."""
        value = self.as_object(value)
        if value.symbol is symbol:
            return value
        if value.kind == ValueKind.OBJECT or value.kind == ValueKind.TYPE:
            for ancestor in self.supertypes(value):
                if ancestor.symbol is symbol:
                    return ancestor
                described = None if symbol.in_project else self.from_library(ancestor)
                if described and (view := self.viewed_as(described, symbol)):
                    return view
        return None

    def as_object(self, value: Value) -> Value:
        """Return a tuple, or a library's object, with its type's symbol; the rest as it is."""
        if value.kind == ValueKind.TUPLE:
            return self.builtin("tuple", either(value.arguments))[0]
        if value.kind == ValueKind.EXTERNAL_OBJECT:
            return self.from_library(value) or value
        return value

    def own_members(self, symbol: Symbol, name: str) -> list[Symbol]:
        found = self.project.declared(symbol, name)
        for block in self.extensions_with(symbol, name):
            found = found + self.project.declared(block, name)
        return found and [member for member in found if member.kind != "type_parameter"]

    def lookup(self, symbol: Symbol, name: str, *, inherited: bool = False) -> list[Symbol]:
        """Return the members called `name` of a type, or only of its bases, nearest first."""

        def compute() -> list[Symbol]:
            found = [] if inherited else self.own_members(symbol, name)
            if found and not self.sees_past(found):
                return found
            for ancestor in self.ancestors(symbol):
                if ancestor.symbol and (more := self.own_members(ancestor.symbol, name)):
                    found = found + self.unhidden(more, found)
                    if not self.sees_past(more):
                        break
            return found

        return self.memoized((symbol, name, inherited), compute, [])

    def sees_past(self, members: list[Symbol]) -> bool:
        """Return whether these members leave the namesakes in base types visible."""
        return self.OVERLOADS or all(member.flags & Flag.IMPLICIT for member in members)

    def unhidden(self, members: list[Symbol], nearer: list[Symbol]) -> list[Symbol]:
        """Return the members of a base type that none of the nearer namesakes hides."""
        if not members or len(nearer) <= FEW or not self.OVERLOADS:
            return [member for member in members if not self.is_hidden(member, nearer)]
        index = self.index_overloads(nearer)
        return [m for m in members if not self.is_hidden(m, index.like(self.signature(m)))]

    def members_like(self, owner: Symbol, method: Symbol) -> list[Symbol]:
        """Return a type's own namesakes of a method; of many, those that may take the same."""
        if not self.OVERLOADS or len(self.project.declared(owner, method.name)) <= FEW:
            return self.own_members(owner, method.name)

        def compute() -> OverloadIndex | None:
            return self.index_overloads(self.own_members(owner, method.name))

        index = self.memoized(("own overloads", owner, method.name), compute, None)
        return index.like(self.signature(method)) if index else self.own_members(owner, method.name)

    def index_overloads(self, symbols: list[Symbol]) -> OverloadIndex:
        return OverloadIndex(symbols, [self.signature(symbol) for symbol in symbols])

    def signature(self, function: Symbol) -> Signature | None:
        """Return what a function takes; None for anything else, and for a variadic one."""
        flags = [parameter[2] for parameter in function.definition.parameters]
        if function.kind not in FUNCTION_KINDS or any(f & ParameterFlag.VARIADIC for f in flags):
            return None
        types: list[Hashable] = []
        for values in self.parameter_types(function):
            is_generic = any(v.symbol and v.symbol.kind == "type_parameter" for v in values)
            is_self = any(v.tag == Tag.THIS for v in values)
            outer = tuple([(value.symbol, value.name) for value in values])
            types.append(None if is_generic or is_self else self.class_of(values) or outer)
        return Signature(bool(flags and flags[0] & ParameterFlag.RECEIVER), tuple(types))

    def class_of(self, values: Values) -> Symbol | None:
        """Return the project's type that these are objects of, if there is just one."""
        if len(values) == 1 and values[0].in_project and self.is_concrete(values[0]):
            return values[0].symbol
        return None

    def is_hidden(self, member: Symbol, nearer: list[Symbol]) -> bool:
        if not self.OVERLOADS:
            return False
        if member.kind not in FUNCTION_KINDS:
            return any(other.kind not in FUNCTION_KINDS for other in nearer)
        return any(self.overrides(other, member) for other in nearer)

    def overrides(self, method: Symbol, inherited: Symbol) -> bool:
        """Return whether a method takes the place of a namesake in one of its base types."""
        if method.kind not in FUNCTION_KINDS or inherited.kind not in FUNCTION_KINDS:
            return False
        if not self.OVERLOADS:
            return True
        ours, theirs = self.parameter_types(method), self.parameter_types(inherited)
        return len(ours) == len(theirs) and all(map(self.same_type, ours, theirs))

    def parameter_types(self, function: Symbol) -> tuple[Values, ...]:
        def compute() -> tuple[Values, ...]:
            written = function.definition.parameters
            return tuple([trimmed(self.evaluate(function.file, p[1])) for p in written])

        return self.memoized(
            ("takes", function),
            compute,
            (ANYTHING,) * len(function.definition.parameters),
            reads=function,
        )

    def same_type(self, ours: Values, theirs: Values) -> bool:
        """Return whether two types are one, whatever their type arguments.

        A type parameter or an unknown type matches any.
        """
        names = []
        for values in (ours, theirs):
            if any(
                v.kind == ValueKind.UNKNOWN or (v.symbol and v.symbol.kind == "type_parameter")
                for v in values
            ):
                return True
            names.append({v.symbol or v.name.rpartition(".")[2] for v in values})
        return names[0] == names[1]

    def member(self, receiver: Value, name: str, want: int = LookupAs.VALUE) -> Values:
        """Return what `receiver.name` denotes."""
        kind = receiver.kind
        if kind == ValueKind.TUPLE:
            receiver = self.as_object(receiver)
            kind = receiver.kind
        if (kind == ValueKind.OBJECT or kind == ValueKind.TYPE) and receiver.symbol:
            inherited = receiver.tag == Tag.SUPER
            members = self.lookup(receiver.symbol, name, inherited=inherited)
            if len(members) > FEW:
                members = self.likely(members, (receiver.symbol, inherited))
            found = self.values_of_symbols(members, want, receiver) if members else NOTHING
            found = found or self.library_member(receiver, name, want)
            return found or self.missing_member(receiver, name, want)
        if kind == ValueKind.MODULE:
            return self.module_member(receiver, name, want)
        if kind == ValueKind.UNKNOWN:
            return ANYTHING
        if found := self.library_member(receiver, name, want):
            return found
        if kind == ValueKind.EXTERNAL_NAME:
            return self.outside_member(receiver, name, want)
        return self.missing_member(receiver, name, want)

    @abstractmethod
    def module_member(self, module: Value, name: str, want: int) -> Values: ...

    def outside_member(self, owner: Value, name: str, want: int) -> Values:
        return outside(f"{owner.name}.{name}"[-200:] if owner.name else "")

    def missing_member(self, receiver: Value, name: str, want: int) -> Values:
        """Return what a member means that the receiver's type does not have.

        On a project type it may be a subtype's, so it is guessed; on any other it is outside the
        project.
        """
        symbol = receiver.symbol
        return (
            ANYTHING
            if symbol and symbol.in_project and receiver.kind != ValueKind.FUNCTION
            else outside()
        )

    def owner_of(self, member: Symbol) -> Symbol | None:
        """Return the type that a member belongs to, also from inside an extension."""
        parent = member.parent
        if parent.kind == "extension":
            return next(
                (v.symbol for v in self.value_of(parent) if self.is_concrete(instances((v,))[0])),
                None,
            )
        return parent if parent.kind in TYPE_KINDS else None

    def receiver_bindings(self, member: Symbol, receiver: Value | None) -> Bindings:
        """Return what the type parameters around a member stand for, on this receiver."""
        parent = member.parent
        if receiver is None:
            return {}
        if parent.kind == "extension":
            return self.block_bindings(parent, instances((receiver,))[0])
        if not self.parameters_of(parent):
            return {}
        if receiver.kind == ValueKind.TYPE and not receiver.arguments:
            return {}  # left to be inferred from the arguments
        view = self.viewed_as(receiver, parent)
        return self.bindings(view) if view else {}

    def unify(self, pattern: Values, actual: Values, bindings: Bindings) -> None:
        """Bind the type parameters in `pattern` to the parts of `actual` in their places."""
        actual = tuple([value for value in actual if value.kind != ValueKind.UNKNOWN])
        variables = [v for v in pattern if v.symbol and v.symbol.kind == "type_parameter"]
        before = len(bindings)
        for expected in pattern:
            if expected.arguments:
                for value in actual:
                    for inner, given in zip(
                        expected.arguments, self.parts_like(expected, value), strict=False
                    ):
                        self.unify(inner, given, bindings)
        if actual and variables and len(bindings) == before:
            variable = variables[0]
            if variable.kind == ValueKind.TYPE:
                actual = instances(
                    tuple(
                        [v for v in actual if v.kind in (ValueKind.TYPE, ValueKind.EXTERNAL_NAME)]
                    )
                )
            if actual and variable.symbol:
                bindings.setdefault(variable.symbol, actual)

    def parts_like(self, expected: Value, value: Value) -> tuple[Values, ...]:
        """Return the parts of `value` that line up with the arguments of `expected`."""
        if (
            expected.kind == ValueKind.CALLABLE
            and value.symbol
            and value.kind == ValueKind.FUNCTION
        ):
            bindings = self.receiver_bindings(value.symbol, value.receiver)
            return (substitute(self.value_of(value.symbol), bindings, value.receiver),)
        if expected.kind == ValueKind.CALLABLE and value.kind == ValueKind.TYPE:
            return (instances((value,)),)
        if expected.symbol:
            view = (
                self.viewed_as(value, expected.symbol) if value.kind != ValueKind.FUNCTION else None
            )
            return view.arguments if view else ()
        return value.arguments if (value.kind, value.name) == (expected.kind, expected.name) else ()
