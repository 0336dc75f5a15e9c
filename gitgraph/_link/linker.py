"""Evaluating a file's expressions. A language subclasses `Linker` and says how names are found."""

from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import ClassVar

from gitgraph._facts.edges import EdgeKind
from gitgraph._facts.model import TYPE_KINDS, Expression, Flag, Op, Reference
from gitgraph._link.calls import Calls
from gitgraph._link.project import File, Symbol
from gitgraph._link.sieve import FEW
from gitgraph._link.stars import Contents, StarIndex
from gitgraph._link.values import (
    ANYTHING,
    NOTHING,
    LookupAs,
    Tag,
    Value,
    ValueKind,
    Values,
    either,
    held,
    instances,
    known,
    outside,
    types,
)

#: The name of an import that brings in all of a module's names.
STAR = "*"


class Linker(Calls):
    """Finds what a file's expressions denote. docs/adding-a-language.md explains its surface.

    A new language overrides `module` and `global_name`, and sets the switches that apply to it,
    here and in the bases. If its rules differ further, these are the next to override:

    - names: `in_scope`, `module_member`, `star_exports`
    - types: `bases`, `missing_member`
    - calls: `bind_arguments`, `fit`, `operate`
    - edges: `targets`, `relations`, `spellings`

    It calls `evaluate`, `member`, `values_of_symbols`, `builtin` and `memoized`, and reads other
    files through `project`. The other public methods serve the languages with complex types.
    """

    #: Inside a type, its members can be named with no receiver.
    IMPLICIT_THIS: ClassVar[bool] = False
    #: A module can be passed around, so `unknown.name` may be a top-level definition.
    MODULES_ARE_VALUES: ClassVar[bool] = False
    #: The base of the types that a class can fit without naming them, where no edge says so.
    STRUCTURAL_BASE: ClassVar[str] = ""
    #: `Type(x)` only converts, so it mentions the type and calls nothing.
    CONVERSIONS: ClassVar[bool] = False
    #: The kinds of base that are implemented rather than inherited from.
    CONTRACTS: ClassVar[tuple[str, ...]] = ("interface", "trait")
    #: Methods that the language or its library calls on any object, between spaces.
    HOOK_METHODS: ClassVar[str] = ""
    #: The types of "no object", such as null, on which a member is never meant.
    EMPTY_TYPES: ClassVar[frozenset[str]] = frozenset()
    #: The methods that may carry out an implicit call, best first, where its key is not the name.
    IMPLICIT_CALLS: ClassVar[dict[str, tuple[str, ...]]] = {}

    def module(self, file: File, path: str) -> Values:
        """Return what an import path in `file` leads to."""
        return outside(path)

    def global_name(self, file: File, name: str, want: int) -> Values:
        """Return what a name means that no scope of the file defines or imports by name."""
        return self.starred(file.root, name, want) or self.builtin_name(name, want)

    def builtin_name(self, name: str, want: int) -> Values:
        return self.values_of_symbols(self.prelude.root.members.get(name, []), want) or outside(
            name
        )

    def spellings(self, symbol: Symbol) -> list[str]:
        """Return the keys of references that can lead straight to a symbol."""
        implied = self.IMPLICIT_CALLS.items()
        return [symbol.name, *[key for key, methods in implied if symbol.name in methods]]

    def implicit_callees(self, receiver: Value, key: str) -> Values:
        """Return the methods of `receiver` that the language calls for a key of IMPLICIT_CALLS."""
        for name in self.IMPLICIT_CALLS[key]:
            found = self.member(receiver, name, LookupAs.CALLEE)
            if methods := tuple([value for value in found if value.symbol]):
                return methods
        return NOTHING

    def targets(self, values: Values, file: File, reference: Reference) -> Values:
        """Return where a reference finally leads, as from a prototype to its definition."""
        return values

    def kind_of_edge(self, kind: EdgeKind, target: Value) -> EdgeKind:
        """Return the kind of an edge, given the one that its use usually makes."""
        is_type = target.kind == ValueKind.TYPE or (target.symbol and target.symbol.kind == "type")
        return "references" if self.CONVERSIONS and kind == "calls" and is_type else kind

    def looked_into(self, owner: Symbol) -> str:
        """Return a place that calls a member of a class or a module by a computed name, or ""."""
        return ""

    def unseen_callers(self, method: Symbol) -> str:
        """Return who may call a method without naming it, `outside_bases` apart, or ""."""
        if method.name in self.HOOK_METHODS.split():
            return "the language or its library calls methods of this name"
        if method.name.startswith("__") and method.name.endswith("__"):
            is_written = method.flags & Flag.CONSTRUCTOR
            return "" if is_written else "the language itself calls special methods"
        return ""

    def outside_bases(self, symbol: Symbol) -> list[str]:
        """Return the names of a type's ancestors that are not in the project; "" if unknown."""
        outside = [base for base in self.ancestors(symbol) if not base.in_project]
        names = [base.symbol.name if base.symbol else base.name for base in outside]
        return [name for name in names if name.rpartition(".")[2].lower() not in ("object", "any")]

    def primary(self, symbol: Symbol) -> list[Symbol]:
        """Return the definitions that get the edges in place of a SECONDARY one."""
        namesakes = self.project.declared(symbol.parent, symbol.name)
        return [other for other in namesakes if not other.flags & Flag.SECONDARY]

    def relations(self, symbol: Symbol) -> list[tuple[EdgeKind, Symbol, Symbol]]:
        """Return edges that are written nowhere, as (kind, from, to): by default, overrides.

        They are found again by the name of `symbol`, so one end should have that name.
        """
        if symbol.kind not in ("method", "function") or symbol.flags & (
            Flag.CONSTRUCTOR | Flag.SECONDARY
        ):
            return []
        owner = self.owner_of(symbol)
        inherited = self.overridden(symbol, self.ancestors(owner)) if owner else []
        return [("overrides", symbol, base) for base in inherited]

    def overridden(self, method: Symbol, ancestors: Values) -> list[Symbol]:
        """Return what a method overrides among these types, without what those override in turn."""
        found = []
        covered: set[Symbol | None] = {None}
        for ancestor in ancestors:
            if ancestor.symbol not in covered and ancestor.symbol:
                if not (namesakes := self.members_like(ancestor.symbol, method)):
                    continue
                hidden = Flag.SHADOWED | (0 if self.OVERLOADS else Flag.SECONDARY)
                if hits := [
                    m
                    for m in namesakes
                    if m is not method and not m.flags & hidden and self.overrides(method, m)
                ]:
                    found += hits
                    covered.update([value.symbol for value in self.ancestors(ancestor.symbol)])
        return found

    def name(self, file: File, scope: Symbol, name: str, want: int) -> Values:
        """Return what a name denotes, looking outward from a scope."""
        while True:
            if found := self.in_scope(scope, name, want):
                return found
            if not scope.index:
                return self.global_name(file, name, want)
            scope = scope.parent

    def in_scope(self, scope: Symbol, name: str, want: int) -> Values:
        if scope.kind not in TYPE_KINDS and scope.kind != "extension":
            found = self.values_of_symbols(self.project.declared(scope, name), want)
            return found or (self.starred(scope, name, want) if scope.index else NOTHING)
        generics = [s for s in self.project.declared(scope, name) if s.kind == "type_parameter"]
        if generics or not self.IMPLICIT_THIS:
            return self.values_of_symbols(generics, want)
        receivers = [receiver for receiver in self.this(scope) if receiver.symbol]
        return either(
            [
                self.values_of_symbols(self.lookup(r.symbol, name), want, r)
                for r in receivers
                if r.symbol
            ]
        )

    def module_member(self, module: Value, name: str, want: int) -> Values:
        if module.symbol is None:
            return ANYTHING
        found = self.values_of_symbols(self.project.declared(module.symbol, name), want)
        return found or self.starred(module.symbol, name, want) or ANYTHING

    def star_exports(self, module: Symbol, name: str) -> bool:
        """Return whether importing all of `module` brings in `name`, if it has it."""
        return True

    def starred(self, scope: Symbol, name: str, want: int) -> Values:
        """Return what a name means that a scope's stars bring in, however indirectly."""
        if STAR not in scope.members:
            self.project.depend_on(scope.file)
            return NOTHING

        def compute() -> Values:
            seen = {scope}
            pending = self._star_modules(self.stars_bringing(scope, name, want), want)
            while pending:
                module = pending.pop()
                symbol = module.symbol
                if module.kind != ValueKind.MODULE or symbol is None:
                    found = self.member(module, name, want)
                    if found := tuple([v for v in found if v.symbol or v.kind == ValueKind.MODULE]):
                        return found
                elif symbol not in seen and self.star_exports(symbol, name):
                    seen.add(symbol)
                    if found := self.star_member(module, name, want):
                        return found
                    if STAR in symbol.members:
                        stars = self.stars_bringing(symbol, name, want)
                        pending += self._star_modules(filter(self.passes_on, stars), want)
            return NOTHING

        return self.memoized((STAR, scope, name, want), compute, NOTHING)

    def stars_bringing(self, scope: Symbol, name: str, want: int) -> Sequence[Symbol]:
        """Return a scope's stars; where they are many, only those that may bring `name`."""
        stars = self.project.declared(scope, STAR)
        if len(stars) <= FEW:
            return stars

        def contents(module: Value) -> Contents:
            symbol = module.symbol
            if module.kind != ValueKind.MODULE or symbol is None:
                return None, []
            if symbol is scope:
                return (), []
            further = filter(self.passes_on, self.project.declared(symbol, STAR))
            return self.star_names(symbol), self._star_modules(further, want)

        def compute() -> StarIndex | None:
            # Barrels are few and their importers many, so only a barrel looks beyond its modules.
            return StarIndex(
                [(s, self.aliased(s, want), self.passes_on(s)) for s in stars], contents
            )

        index = self.memoized(("stars", scope, want), compute, None)
        return index.bringing(name) if index else stars

    def _star_modules(self, stars: Iterable[Symbol], want: int) -> list[Value]:
        return [module for star in stars for module in self.aliased(star, want)]

    def star_names(self, module: Symbol) -> Iterable[str] | None:
        """Return at least the names that a module itself gives to a star; None for any."""
        return [symbol.name for symbol in self.project.children(module)]

    def star_member(self, module: Value, name: str, want: int) -> Values:
        """Return a module's own `name`, as an import of all its names sees it."""
        assert module.symbol is not None
        return self.values_of_symbols(self.project.declared(module.symbol, name), want)

    def passes_on(self, star: Symbol) -> bool:
        """Return whether those who import all of a module also get what this import of its
        brings."""
        return not star.flags & Flag.PRIVATE

    def evaluate(self, file: File, expression: int, want: int = LookupAs.VALUE) -> Values:
        return self.dereferenced(self.resolve_expression(file, expression, want))

    def resolve_expression(self, file: File, expression: int, want: int = LookupAs.VALUE) -> Values:
        """Return what an expression denotes. Unlike in `evaluate`, a variable stays a variable."""
        if not expression:
            return ANYTHING
        key = (file, expression, want)
        values: Values | None = self.frame.get(key)
        if values is None:
            node = file.expressions[expression]
            operator = node[0]
            if operator == Op.MEMBER:
                values = self.members(self.evaluate(file, node[1]), node[2], want)
            elif operator == Op.DEF:
                values = self.values_of_symbols([file.symbols[node[1]]], want)
            elif operator == Op.CALL:
                callees, arguments = self.call_parts(file, node)
                callees = self.select_overloads(callees, arguments)
                values = either(map(self.result, callees, repeat(arguments)))
            elif operator == Op.NAME:
                values = self.name(file, file.symbols[node[2]], node[1], want)
            elif operator == Op.TYPE_NAME:
                values = self.name(file, file.symbols[node[2]], node[1], LookupAs.TYPE)
            elif operator == Op.TYPE_MEMBER:
                values = self.members(
                    self.evaluate(file, node[1], LookupAs.TYPE), node[2], LookupAs.TYPE
                )
            else:
                values = self._compose(file, node, want)
            self.frame[key] = values
        return values

    def call_parts(self, file: File, call: Expression) -> tuple[Values, list[Values]]:
        """Return the callees and, unless nothing is known of those, the arguments."""
        callees = self.dereferenced(self.resolve_callee(file, call))
        if callees == ANYTHING:
            return callees, []
        return callees, [self.evaluate(file, argument) for argument in call[2:]]

    def members(self, receivers: Values, name: str, want: int) -> Values:
        empty = self.EMPTY_TYPES
        if len(receivers) == 1 and receivers[0].name not in empty:
            return self.member(receivers[0], name, want)
        # What is only ever seen to be null gets its value somewhere that was not seen.
        present = [
            r for r in receivers if r.kind != ValueKind.EXTERNAL_OBJECT or r.name not in empty
        ]
        return either([self.member(receiver, name, want) for receiver in present]) or ANYTHING

    def _compose(self, file: File, node: Expression, want: int) -> Values:
        operator, parts = node[0], node[1:]
        if operator == Op.THIS:
            return self.this(file.symbols[parts[0]])
        if operator == Op.SUPER:
            receivers = self.this(file.symbols[parts[0]])
            return tuple([v._replace(tag=Tag.SUPER) if v.symbol else v for v in receivers])
        if operator == Op.BUILTIN:
            return self.builtin(parts[0])
        if operator == Op.MODULE:
            return self.module(file, parts[0])
        if operator == Op.INSTANCE:
            return self.instantiate(file, parts[0])
        if operator == Op.FLOWING:
            return self.resolve_expression(file, parts[0], want)
        if operator in (Op.PARAMETER, Op.STORE, Op.PREFIXED):
            return ANYTHING
        if operator == Op.UNION:
            return either([self.resolve_expression(file, part, want) for part in parts])
        if operator == Op.FIRST:
            for part in parts:
                values = self.evaluate(file, part, want)
                if values and all(
                    v.kind != ValueKind.UNKNOWN and v.name not in self.EMPTY_TYPES for v in values
                ):
                    return self.resolve_expression(file, part, want)
            return self.resolve_expression(file, parts[-1], want) if parts else ANYTHING
        if operator == Op.APPLY:
            arguments = held([self.instantiate(file, part) for part in parts[1:]])
            return either(
                [
                    self.applied(base, arguments)
                    for base in self.resolve_expression(file, parts[0], want)
                ]
            )
        if operator == Op.TUPLE or operator == Op.FUNCTION:
            kind = ValueKind.TUPLE if operator == Op.TUPLE else ValueKind.CALLABLE
            take = self.instantiate if want == LookupAs.TYPE else self.evaluate
            return (Value(kind, None, held([take(file, part) for part in parts])),)
        if operator == Op.CALLBACK:
            call = file.expressions[parts[0]]
            if call[0] != Op.CALL:
                return ANYTHING
            return self.callback_parameter(*self.call_parts(file, call), parts[1], parts[2])
        values = self.evaluate(file, parts[0]) if parts else ANYTHING
        if operator == Op.KEYWORD:
            return (Value(ValueKind.KEYWORD, None, (values,), None, parts[1]),)
        if operator == Op.TYPE_OF:
            return types(values)
        present = [value for value in known(values) if value.name not in self.EMPTY_TYPES]
        step = self.item if operator == Op.ITEM else self.operate
        results = [step(value, parts[1]) for value in present]
        return either([*results, ANYTHING] if ANYTHING[0] in values else results) or ANYTHING

    def instantiate(self, file: File, expression: int) -> Values:
        """Return objects of the type that an expression names."""
        values = self.evaluate(file, expression, LookupAs.TYPE)
        return values if file.expressions[expression][0] == Op.TYPE_OF else instances(values)

    def applied(self, generic: Value, arguments: tuple[Values, ...]) -> Values:
        return (
            (generic,)
            if generic.kind == ValueKind.UNKNOWN
            else (generic._replace(arguments=arguments),)
        )
