"""From the declaration that a name finds to the definition that the program would run."""

from typing import ClassVar

from gitgraph._facts.edges import EdgeKind
from gitgraph._facts.model import FUNCTION_KINDS, TYPE_KINDS, Flag, Op, Reference, Use
from gitgraph._languages.c.flags import (
    CONDITIONAL,
    CONVERT,
    DESTROY,
    ELSEWHERE,
    GENERATED,
    ITERATOR_METHODS,
    NEGATION,
    OPERATOR,
    POINTER,
    RANGE_METHODS,
    SPECIALIZED,
    TRUTH,
    UNUSUAL,
    VIRTUAL,
)
from gitgraph._languages.c.includes import best, is_header, namespace_path, nearness
from gitgraph._languages.c.names import MAX_CANDIDATES, MAYBE, is_operator
from gitgraph._languages.c.overloads import COverloads, is_class
from gitgraph._languages.c.standard import LIBRARY, OTHER_PLATFORM, PRELUDE
from gitgraph._languages.objc.messages import with_dynamic_targets
from gitgraph._languages.swift import bridge
from gitgraph._languages.swift.flags import INIT
from gitgraph._link.calls import Arguments
from gitgraph._link.project import File, Project, Symbol
from gitgraph._link.values import ANYTHING, NOTHING, LookupAs, Value, ValueKind, Values, either


def _guessed(values: Values) -> Values:
    return tuple([v._replace(tag=MAYBE) if v.kind == ValueKind.FUNCTION else v for v in values])


def _stem(file: File) -> str:
    return file.path.rpartition("/")[2].rpartition(".")[0]


def _is_usual(symbol: Symbol, file: File) -> bool:
    """Whether a symbol is built for the usual platform, or for the one that `file` is for."""
    platforms = {*OTHER_PLATFORM.findall(symbol.file.path)} - {*OTHER_PLATFORM.findall(file.path)}
    return not platforms and not symbol.flags & UNUSUAL


class CLinker(COverloads):
    PRELUDE = PRELUDE
    IMPLICIT_THIS = True
    HOOK_METHODS = "begin end cbegin cend rbegin rend lock unlock try_lock"
    IMPLICIT_CALLS: ClassVar = {
        **{f"<{name}>": (name,) for name in (*RANGE_METHODS, *ITERATOR_METHODS)},
        TRUTH: ("operator bool",),
        NEGATION: ("operator bool",),
        DESTROY: (),
        CONVERT: (),
    }
    GUESSED_IMPLICIT = OPERATOR + ".*"

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        project.view = bridge.seen_from_objc

    def spellings(self, symbol: Symbol) -> list[str]:
        named_by_type = {DESTROY: "~", CONVERT: OPERATOR + " "}.items()
        keys = [key for key, start in named_by_type if symbol.name.startswith(start)]
        if symbol.file.facts.language == "objc":
            declarations = self.namesakes_in(symbol.parent.name, symbol.name)
            for declared in dict.fromkeys([symbol, *declarations]):
                if declared.parent.name == symbol.parent.name:
                    keys += bridge.swift_names(declared.file.facts, declared.definition)
            owner = self.owner_of(symbol) if INIT in keys else None
            keys += self.spellings(owner) if owner else []
        return super().spellings(symbol) + keys

    def implicit_callees(self, receiver: Value, key: str) -> Values:
        names = self.IMPLICIT_CALLS[key]
        if key == CONVERT and [*map(len, receiver.arguments)] == [1, 1]:
            (target,), (receiver,) = receiver.arguments
            while target.short_name == POINTER and target.arguments and target.arguments[0]:
                target = target.arguments[0][0]
            names = (f"{OPERATOR} {target.short_name.rpartition(' ')[2]}",)
        owner = receiver.symbol
        if owner is None or receiver.kind != ValueKind.OBJECT or not is_class(receiver):
            return NOTHING
        if key == NEGATION and self.lookup(owner, "operator!"):
            return NOTHING
        if key == DESTROY:
            line = [base.symbol for base in (receiver, *self.ancestors(owner)) if base.symbol]
            names = tuple([f"~{symbol.name}" for symbol in line])
        methods = [
            Value(ValueKind.FUNCTION, method, (), receiver)
            for name in names
            for method in self.lookup(owner, name)
            # `++` of a loop is the prefix one, and its `*` no product.
            if method.kind == "method" and len(method.definition.parameters) == (name[-1] == "=")
        ]
        return tuple(methods if key == DESTROY else self._by_constness(methods))

    def unseen_callers(self, method: Symbol) -> str:
        if method.name.startswith("~"):
            return "the language itself calls destructors"
        if is_operator(method.name):
            return "the language or a library's templates may call an operator or a conversion"
        return super().unseen_callers(method)

    def primary(self, symbol: Symbol) -> list[Symbol]:
        if not symbol.flags & Flag.SECONDARY:
            return [symbol]
        return self.memoized(("primary", symbol), lambda: self._definitions(symbol), [])

    def _definitions(self, declared: Symbol) -> list[Symbol]:
        self.project.depend_on(declared.file)
        if declared.kind == "type":
            return [
                v.symbol for v in self.value_of(declared) if v.symbol and v.kind == ValueKind.TYPE
            ]
        if declared.kind not in FUNCTION_KINDS or declared.file.facts.language == "c":
            return self._defined_alike(declared)

        def by_shape() -> dict[tuple[object, ...], list[Symbol]]:
            found: dict[tuple[object, ...], list[Symbol]] = {}
            for symbol in self._defined_alike(declared):
                found.setdefault(self.shape(symbol), []).append(symbol)
            return found

        key = ("by shape", declared.parent, declared.name, declared.flags & Flag.PRIVATE)
        shapes: dict[tuple[object, ...], list[Symbol]] = self.memoized(key, by_shape, {})
        return shapes.get(self.shape(declared)) or self._spelled_otherwise(declared)

    def _defined_alike(self, declared: Symbol) -> list[Symbol]:
        """Return the definitions with the name and place of a declaration, whatever they take."""
        owner, is_function = self.owner_of(declared), declared.kind in FUNCTION_KINDS
        found = (
            self.namesakes_in(owner.name, declared.name) if owner else self.namesakes(declared.name)
        )
        found = [
            symbol
            for symbol in found
            if (symbol.kind in FUNCTION_KINDS) == is_function
            and not symbol.flags & Flag.SECONDARY
            and symbol.kind not in TYPE_KINDS | {"macro", "type", "enum_member"}
        ]
        if owner:
            found = [s for s in found if s.parent.name == owner.name and self.owner_of(s) is owner]
        elif declared.flags & Flag.PRIVATE:
            home, file = self.home(declared), declared.file
            found = [s for s in found if s.file is file] or [
                s
                for s in found[:MAX_CANDIDATES]
                if self.sees(file, s.file) or self.sees(s.file, file)
            ]
            found = [symbol for symbol in found if self.home(symbol) == home]
        else:
            found = [s for s in found if not s.flags & Flag.PRIVATE or s.file is declared.file]
            # `extern "C"` gives a function in a namespace the name that C knows it by.
            found = [s for s in found if self.home(s) == self.home(declared)] or [
                s for s in found if s.file.facts.language == "c" and s.kind == "function"
            ]
        return found

    def _spelled_otherwise(self, declared: Symbol) -> list[Symbol]:
        """Return the overloads that may be this one, with a type spelled in another way."""
        if not (found := self._defined_alike(declared)):
            return found
        siblings = self.project.declared(declared.parent, declared.name)
        taken = {self.shape(sibling) for sibling in siblings}
        count = len(declared.definition.parameters)
        return [
            symbol
            for symbol in found
            if symbol.file.facts.language == "c"
            or (len(symbol.definition.parameters) == count and self.shape(symbol) not in taken)
        ]

    def _linked(self, declared: Symbol, file: File) -> tuple[list[Symbol], list[Symbol]]:
        """The definitions that a use in `file` leads to, and those that it only may lead to."""
        found = self.primary(declared)
        if len(found) < 2:
            if found and LIBRARY.fullmatch(declared.name) and not _is_usual(found[0], file):
                return [], found
            return found or [declared], []
        if own := [symbol for symbol in found if symbol.file is file]:
            return own, []
        near = best(found, lambda s: self.sees(file, s.file))
        if is_header(declared.file) and len(near) <= MAX_CANDIDATES:
            near = best(near, lambda s: self.sees(s.file, declared.file))
        near = best(near, lambda s: _is_usual(s, file))
        near = best(near, lambda s: _stem(s.file) == _stem(declared.file))
        near = best(near, lambda s: nearness(s.file.path, file.path))
        near = best(near, lambda s: s.file.folder == file.folder)
        near = best(near, lambda s: nearness(s.file.path, declared.file.path))
        near = best(near, lambda s: "linux" in s.file.path)
        if len({symbol.file for symbol in near}) > 1:
            return [], found
        return near, [symbol for symbol in found if symbol not in near]

    def targets(self, values: Values, file: File, reference: Reference) -> Values:
        if len(values) == 1 and file.facts.language == "c" and values[0].tag != MAYBE:
            symbol = values[0].symbol  # the common case, in which there is nothing to choose
            if not (symbol and symbol.flags & (Flag.SECONDARY | Flag.ABSTRACT)):
                return (bridge.with_original(values[0]),)
        use, expression = reference[:2]
        if use == Use.INVOKE and file.facts.language != "c":
            values = self._invoked(values, file, expression)
        if file.facts.language == "objc":
            values = with_dynamic_targets(self, values, file, reference)
        sure: list[Value] = []
        unsure: list[Value] = []
        for value in values:
            symbol = value.symbol
            into = unsure if value.tag == MAYBE else sure
            if symbol and symbol.flags & Flag.SECONDARY and value.kind != ValueKind.OBJECT:
                linked, others = self._linked(symbol, file)
                into += [value._replace(symbol=s) for s in linked]
                unsure += [value._replace(symbol=s) for s in others]
            else:
                into.append(value)
                if symbol and symbol.flags & Flag.ABSTRACT:
                    unsure += [value._replace(symbol=s) for s in self._bodies(symbol)]
        if len(sure) > 1 and use != Use.IMPORT:
            likely = self._likely(list(dict.fromkeys(sure)), file, reference)
            unsure += [value for value in sure if value not in likely]
            sure = likely
        functions = [v for v in sure if v.kind == ValueKind.FUNCTION and v.symbol]
        if len(functions) > 1 and file.facts.language != "c":
            overloads = [v.symbol for v in functions if v.symbol and v.symbol.kind != "macro"]
            special = [v for v in functions if v.symbol and v.symbol.flags & SPECIALIZED]
            if special:
                unsure += special
                sure = [value for value in sure if value not in special]
            elif use == Use.INVOKE and len({self.shape(symbol) for symbol in overloads}) > 1:
                unsure += functions
                sure = [value for value in sure if value not in functions]
        return tuple(map(bridge.with_original, self._with_guesses(sure, unsure, use)))

    def _bodies(self, pure: Symbol) -> list[Symbol]:
        """Return the definitions of a pure virtual method.

        A pure virtual method may have a definition as well.
        """
        found: list[Symbol] = self.memoized(("bodies", pure), lambda: self._definitions(pure), [])
        return [symbol for symbol in found if symbol is not pure]

    @staticmethod
    def _likely(values: list[Value], file: File, reference: Reference) -> list[Value]:
        """Return those definitions in several preprocessor branches that are built with the
        caller."""
        use, expression = reference[:2]
        named = file.expressions[
            file.expressions[expression][1] if use == Use.INVOKE else expression
        ]
        from_unusual = named[0] == Op.NAME and file.symbols[named[2]].flags & UNUSUAL
        symbols = [value.symbol for value in values if value.symbol]
        if not any(symbol.flags & CONDITIONAL for symbol in symbols):
            return values
        if from_unusual and all(symbol.kind != "macro" for symbol in symbols):
            symbols = best(symbols, lambda s: s.file is file and bool(s.flags & UNUSUAL))
        symbols = best(symbols, lambda s: _is_usual(s, file))
        if all(symbol.kind == "macro" for symbol in symbols):
            symbols = best(symbols, lambda s: nearness(s.file.path, file.path) + (s.file is file))
        return [value for value in values if value.symbol is None or value.symbol in symbols]

    @staticmethod
    def _with_guesses(sure: list[Value], unsure: list[Value], use: int) -> Values:
        if not unsure:
            return tuple(sure)
        if use == Use.INVOKE and all(value.kind == ValueKind.FUNCTION for value in unsure):
            # Only one of several functions can be marked as a guess, so a lone one stands twice.
            return (*sure, *_guessed((*unsure, unsure[0])))
        return (*sure, *ANYTHING)

    def is_tied(self, function: Value, chosen: list[Value]) -> bool:
        return function.tag == MAYBE

    def _invoked(self, values: Values, file: File, expression: int) -> Values:
        call = file.expressions[expression]
        written = [file.expressions[argument] for argument in call[2:]]
        form = next((node[2] for node in written if node[0] == Op.KEYWORD), "")
        callee = file.expressions[call[1]]
        if form == OPERATOR:
            operands = [self.evaluate(file, argument) for argument in (written[0][1], *call[3:])]
            return self._operator(file, callee[1], operands)
        is_unfound = not any(v.symbol and v.tag != MAYBE for v in values)
        if not form and callee[0] == Op.NAME and is_unfound and not is_operator(callee[1]):
            arguments = [self.evaluate(file, argument) for argument in call[2:]]
            return (
                self.select_overloads(self._associated(file, callee[1], arguments), arguments)
                or values
            )
        declares = bool(form) or callee[0] in (Op.TYPE_NAME, Op.TYPE_MEMBER)
        found: list[Value] = []
        for value in values:
            symbol = value.symbol
            if value.kind == ValueKind.TYPE and symbol and symbol.kind != "enum":
                arguments = [self.evaluate(file, argument) for argument in call[2:]]
                made = [v._replace(receiver=None) for v in self.constructor_calls(value, arguments)]
                found += made or [value]
            elif not declares or (symbol.kind == "constructor" if symbol else not form):
                found.append(value)
        if form in (ELSEWHERE, "converted"):
            return self._implied(found, file, form, call[2])
        return tuple(found)

    def _implied(self, found: list[Value], file: File, form: str, argument: int) -> Values:
        """The constructors that a field or `Type name = value` may run."""
        made = [v for v in found if v.symbol and v.symbol.kind == "constructor"]
        if not made or not made[0].symbol:
            return NOTHING
        owner = made[0].symbol.parent
        if form == ELSEWHERE:
            return _guessed(tuple([Value(ValueKind.FUNCTION, s) for s in self.constructors(owner)]))
        given = self.evaluate(file, file.expressions[argument][1])
        made = [v for v in made if self.bind_arguments(v, [given]) is not None]
        converts = all(v.kind != ValueKind.UNKNOWN and v.symbol is not owner for v in given)
        return tuple(made) if converts else _guessed(tuple(made))

    def _associated(self, file: File, name: str, arguments: Arguments) -> Values:
        """The functions in the namespaces of the arguments' types."""
        everywhere = self.globals(name, types=False)
        if not everywhere:
            return NOTHING
        values = [value for argument in arguments for value in argument]
        values += [inner for value in values for group in value.arguments for inner in group]
        values += [base for value in values if is_class(value) for base in self.supertypes(value)]
        paths = {namespace_path(v.symbol) for v in values if v.symbol and is_class(v)}
        unsure = any(value.kind == ValueKind.UNKNOWN for value in values)
        seen = {
            path: [s for s in group if s.kind in FUNCTION_KINDS and self.sees(file, s.file)]
            for path, group in everywhere.items()
        }
        found = [Value(ValueKind.FUNCTION, s) for path in sorted(paths) for s in seen.get(path, ())]
        others = [Value(ValueKind.FUNCTION, s) for group in seen.values() for s in group if unsure]
        return tuple(found) or _guessed(tuple(others))

    def _operator(self, file: File, name: str, operands: Arguments) -> Values:
        if not self.namesakes(name):
            return NOTHING
        if not any(is_class(value) for operand in operands for value in operand):
            is_open = all(v.kind == ValueKind.UNKNOWN or v.in_project for v in operands[0])
            return ANYTHING if is_open else NOTHING
        members = either(
            [self.member(v, name, LookupAs.CALLEE) for v in operands[0] if is_class(v)]
        )
        options = [(v, operands[1:]) for v in members if v.kind == ValueKind.FUNCTION]
        for group in self.globals(name, types=False).values():
            options += [
                (Value(ValueKind.FUNCTION, s), operands) for s in group if self.sees(file, s.file)
            ]
        scores = {}
        for function, given in options:
            score = self.score(function, given)
            if score is not None and score >= 0:
                scores[function] = score + 8 * (function.receiver is not None)
        chosen = tuple(self._by_constness(best(list(scores), scores.__getitem__)))
        if operands[0] == ANYTHING:
            return _guessed(chosen) + ANYTHING
        return chosen

    def overridden(self, method: Symbol, ancestors: Values) -> list[Symbol]:
        """Return nothing: a method overrides only those of its own bases, which `relations`
        gives."""
        return []

    def relations(self, symbol: Symbol) -> list[tuple[EdgeKind, Symbol, Symbol]]:
        if symbol.kind != "method" or symbol.flags & (Flag.STATIC | GENERATED):
            return []
        owner = self.owner_of(symbol)
        if owner is None or not self.ancestors(owner):
            return []
        if symbol.flags & Flag.SECONDARY and self.primary(symbol):
            return []
        return [
            ("overrides", symbol, bridge.original(target))
            for base in self._virtual_bases(symbol, owner)
            for target in self.primary(base) or [base]
        ]

    def _virtual_bases(self, method: Symbol, owner: Symbol) -> list[Symbol]:
        """The nearest methods that this one overrides. One is virtual if any above it is."""
        matches = {
            ancestor.symbol: [
                other
                for other in self.members_like(ancestor.symbol, method)
                if self.overrides(method, other) and self.shape(method)[0] == self.shape(other)[0]
            ]
            for ancestor in self.ancestors(owner)
            if ancestor.symbol and ancestor.symbol.in_project
            if self.project.declared(ancestor.symbol, method.name)
        }
        found: list[Symbol] = []
        covered: set[Symbol | None] = set()
        for base, methods in matches.items():
            if methods and base not in covered:
                above = [value.symbol for value in self.ancestors(base)]
                line = methods + [m for other in above if other for m in matches.get(other, ())]
                if any(other.flags & VIRTUAL for other in (method, *line)):
                    found += best(methods, lambda m: self.shape(m) == self.shape(method))
                covered.update(above)
        return found
