"""The linkers for what `FunctionalExtractor` extracts, with each file's own names settled."""

from collections.abc import Iterable
from typing import ClassVar

from gitgraph._facts.dialect import CONTENTS, TYPE_LIKE
from gitgraph._facts.edges import EdgeKind
from gitgraph._facts.model import (
    ALIAS_KINDS,
    FUNCTION_KINDS,
    MODULE_KEY,
    Expression,
    Flag,
    Op,
    Reference,
    Use,
)
from gitgraph._link.project import File, Symbol
from gitgraph._link.values import (
    ANYTHING,
    NOTHING,
    LookupAs,
    Value,
    ValueKind,
    Values,
    either,
    outside,
)
from gitgraph._link.variants.dialect import DialectLinker

_CONTRACTS = ("interface", "trait")


class FunctionalLinker(DialectLinker):
    EXTENSIONS = False
    #: The kinds of type whose name is also a function that makes one.
    CONSTRUCTED: ClassVar[frozenset[str]] = frozenset()

    def resolve_expression(self, file: File, expression: int, want: int = LookupAs.VALUE) -> Values:
        """Return what an expression denotes.

        A member of a tuple is that of the first module in it that has one, or else its end.
        """
        node = file.expressions[expression]
        if node[0] == Op.OPERATE and node[2] == CONTENTS:
            types = self.resolve_expression(file, node[1], LookupAs.TYPE)
            return tuple([Value(ValueKind.MODULE, v.symbol) if v.symbol else v for v in types])
        if node[0] not in (Op.MEMBER, Op.TYPE_MEMBER) or file.expressions[node[1]][0] != Op.TUPLE:
            return super().resolve_expression(file, expression, want)
        key = (file, expression, want)
        if key not in self.frame:
            self.frame[key] = self._among(
                file, node, LookupAs.TYPE if node[0] == Op.TYPE_MEMBER else want
            )
        values: Values = self.frame[key]
        return values

    def _among(self, file: File, node: Expression, want: int) -> Values:
        *modules, otherwise = file.expressions[node[1]][1:]
        found: list[Value] = []
        unsure = False
        for module in modules:
            for owner in self.evaluate(file, module, LookupAs.TYPE):
                values = self.member(owner, node[2], want)
                unsure |= ANYTHING[0] in values
                found += [value for value in values if self.is_visible(value, file)]
            if found and not self.OVERLOADS:
                return either([tuple(found)])
        unsure &= node[2] not in self.builtins
        if found:
            return either([tuple(found)])
        last = self.resolve_expression(file, otherwise, want)
        return ANYTHING if unsure and all(v.kind == ValueKind.EXTERNAL_NAME for v in last) else last

    def is_visible(self, value: Value, file: File) -> bool:
        if value.symbol is None:
            return value.kind == ValueKind.MODULE
        return value.symbol.file is file or not value.symbol.flags & Flag.PRIVATE

    def name(self, file: File, scope: Symbol, name: str, want: int) -> Values:
        return outside(name)

    def fits(self, symbol: Symbol, want: int) -> bool:
        if symbol.kind in ALIAS_KINDS or symbol.kind in self.CONSTRUCTED:
            return True
        return (symbol.kind in TYPE_LIKE) == (want == LookupAs.TYPE)

    def candidates(self, module: Symbol, name: str, want: int) -> list[Symbol]:
        """Return a module's definitions of a name, without those inside its expressions."""
        inner = Flag.LOCAL & ~module.flags
        declared = self.project.declared(module, name)
        return [s for s in declared if not s.flags & inner and self.fits(s, want)]

    def own(self, module: Symbol, name: str, want: int) -> Values:
        symbols = self.candidates(module, name, want)
        found = either([self.values_of_symbols([symbol], want) for symbol in symbols])
        return tuple([v for v in found if not v.symbol or self.fits(v.symbol, want)])

    def module_member(self, module: Value, name: str, want: int) -> Values:
        symbol = module.symbol
        if symbol is None:
            return ANYTHING

        def compute() -> Values:
            found = self.own(symbol, name, want)
            if found and not self.OVERLOADS:
                return found
            for star in reversed(self.stars_bringing(symbol, name, LookupAs.TYPE)):
                passed = self.members(self.aliased(star, LookupAs.TYPE), name, want)
                shown = tuple([v for v in passed if self.is_visible(v, symbol.file)])
                if shown and not self.OVERLOADS:
                    return shown
                found += shown or (ANYTHING if ANYTHING[0] in passed and not found else NOTHING)
            return found or outside(name)

        return self.memoized(("member", symbol, name, want), compute, outside(name))

    def passes_on(self, star: Symbol) -> bool:
        return True

    def star_names(self, module: Symbol) -> Iterable[str] | None:
        """Return a file's names. An inner module may be made by a functor, so it may have any."""
        return None if module.index else super().star_names(module)

    def spellings(self, symbol: Symbol) -> list[str]:
        return [symbol.name, MODULE_KEY] if symbol.kind == "namespace" else [symbol.name]

    def targets(self, values: Values, file: File, reference: Reference) -> Values:
        """Return the targets, so that a call of what a protocol or class declares is virtual."""
        return tuple([
            value._replace(receiver=Value(ValueKind.OBJECT, value.symbol.parent))
            if value.kind == ValueKind.FUNCTION
            and value.symbol
            and value.symbol.parent.kind in _CONTRACTS
            else value
            for value in values
        ])  # fmt: skip

    def relations(self, symbol: Symbol) -> list[tuple[EdgeKind, Symbol, Symbol]]:
        if symbol.kind not in FUNCTION_KINDS or symbol.flags & Flag.ABSTRACT:
            return []
        count = len(symbol.definition.parameters)
        return [
            ("overrides", symbol, declared)
            for base in symbol.parent.definition.bases
            for contract in self.evaluate(symbol.file, base, LookupAs.TYPE)
            if contract.symbol
            for declared in self.project.declared(contract.symbol, symbol.name)
            if declared.flags & Flag.ABSTRACT and len(declared.definition.parameters) == count
        ]


class NameSlashArityLinker(FunctionalLinker):
    """Functions of one name and different numbers of parameters have nothing in common."""

    OVERLOADS = True

    def fits(self, symbol: Symbol, want: int) -> bool:
        # A behaviour's callback is only ever called in the modules that implement it.
        is_callback = symbol.kind == "method" and symbol.parent.kind == "namespace"
        return not is_callback and super().fits(symbol, want)

    def is_tied(self, function: Value, chosen: list[Value]) -> bool:
        """Equals are clauses that stand apart, or branches of a conditional compilation."""
        return False

    def targets(self, values: Values, file: File, reference: Reference) -> Values:
        if reference[0] == Use.INVOKE:
            arguments = [ANYTHING] * (len(file.expressions[reference[1]]) - 2)
            fitting = [
                v
                for v in values
                if v.kind != ValueKind.FUNCTION or self.bind_arguments(v, arguments) is not None
            ]
            values = tuple(fitting) or self.misfit(file.facts.reference_key(reference))
        return super().targets(values, file, reference)

    def misfit(self, name: str) -> Values:
        """Return what is called when no namesake in sight takes so many arguments."""
        return NOTHING
