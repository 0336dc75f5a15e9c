"""How Python finds names, and where its objects differ from the common case."""

from collections.abc import Iterable
from functools import cached_property

from gitgraph._facts.model import ENTRY, STORE_KEY, Expression, Flag, Op, ParameterFlag, Reference
from gitgraph._languages.python import dispatch, special
from gitgraph._languages.python.bases import tag_of
from gitgraph._languages.python.heirs import heirs, successors
from gitgraph._languages.python.libraries.signatures import LIBRARIES
from gitgraph._languages.python.libraries.table import Frameworks
from gitgraph._languages.python.modules import PythonModules
from gitgraph._languages.python.prelude import DESCRIBED_MODULES, PRELUDE, SYNONYMS
from gitgraph._languages.python.standard import BUILTINS, MEMBERS
from gitgraph._link.calls import Arguments
from gitgraph._link.escapes import exposed_at
from gitgraph._link.linker import STAR, Linker
from gitgraph._link.memo import reused
from gitgraph._link.project import File, Symbol, join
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
    types,
)

#: Types that say nothing of what an object is.
_VAGUE = frozenset({"object", "Any", "Self", "Callable", "Hashable", "Sized", "type", "Type"})
#: Bases that add no members.
_MARKERS = frozenset({"object", "Generic", "Protocol", "ABC"})
_WITH_DEFAULT = frozenset({"get", "pop", "setdefault", "next"})
#: Only so many arguments bind type variables: Python has no overloading.
_BINDING_ARGUMENTS = 3
_MUTABLE = frozenset({"list", "set", "dict", "deque"})


def _last(name: str) -> str:
    return name.rpartition(".")[2]


class PythonLinker(Linker):
    PRELUDE = PRELUDE
    LIBRARIES = LIBRARIES
    MODULES_ARE_VALUES = True
    EMPTY_TYPES = frozenset({"None"})
    STRUCTURAL_BASE = "Protocol"
    CALLEE_LOOKUP = LookupAs.VALUE
    CALL_METHOD = "__call__"
    OPERATIONS = {  # noqa: RUF012
        "iterate": ("__iter__", "__next__"),
        "index": ("__getitem__",),
        ENTRY: ("__getitem__",),
        "enter": ("__enter__",),
    }
    VALUE_FLOW = True
    IMPLICIT_CALLS = special.IMPLICIT_CALLS
    UNNAMED_METHODS = dispatch.UNNAMED_METHODS

    @cached_property
    def modules(self) -> PythonModules:
        return PythonModules(self.project)

    @cached_property
    def frameworks(self) -> Frameworks:
        return Frameworks(self)

    def framework_of(self, file: File, reference: Reference) -> str | None:
        if space := self.frameworks.space_of(file, reference):
            return space[1:].partition(" ")[0]
        return "" if file.facts.language == "jinja" else None

    def library_member(self, receiver: Value, name: str, want: int) -> Values:
        frameworks = self.frameworks
        found = (
            frameworks.django.member(receiver, name) if frameworks.is_of_django(receiver) else ()
        )
        found = found or super().library_member(receiver, name, want)
        return found and (*found, *frameworks.overriding(receiver, name))

    def viewed_as(self, value: Value, symbol: Symbol) -> Value | None:
        if value.in_project and not symbol.in_project and self.frameworks.is_of_django(value):
            value = self.frameworks.django.as_queryset(value) or value
        return super().viewed_as(value, symbol)

    def module(self, file: File, path: str) -> Values:
        if path.startswith("<"):
            return self.frameworks.templates.module(file, path)
        return self._imported(file.folder, path)

    @reused
    def _imported(self, folder: str, path: str) -> Values:
        places, sure = self.modules.find(folder, path)
        if not sure:
            return ANYTHING
        return tuple([self.module_at(place) for place in places]) or outside(path)

    def module_at(self, place: str) -> Value:
        path = self.modules.file_at(place)
        return Value(ValueKind.MODULE, self.project.file(path).root if path else None, name=place)

    @reused
    def module_member(self, module: Value, name: str, want: int) -> Values:
        if module.receiver:
            return self.frameworks.member(module, name)
        place = join(module.name, name)
        is_package = module.symbol is None or "__init__." in module.symbol.file.path
        submodule = (
            (self.module_at(place),) if is_package and self.modules.exists(place) else NOTHING
        )
        if module.symbol is None:
            return submodule or ANYTHING
        declared = self.project.declared(module.symbol, name)
        if submodule:
            declared = [
                symbol for symbol in declared if not self.imports_own_submodule(symbol, module)
            ]
        found = self.values_of_symbols(declared, want) or self.starred(module.symbol, name, want)
        # `from .text import text` hides the submodule from some imports and not from others.
        return either([found, submodule]) or self.stubbed(module, name, want)

    def imports_own_submodule(self, symbol: Symbol, package: Value) -> bool:
        """Whether an import is of the package's own submodule.

        `from . import text` in a package's `__init__` would lead back to itself.
        """
        file = symbol.file
        node = file.expressions[symbol.definition.value]
        if symbol.kind != "import" or node[0] != Op.MEMBER or node[2] != symbol.name:
            return False
        return package in self.resolve_expression(file, node[1])

    def stubbed(self, module: Value, name: str, want: int) -> Values:
        for stem in (module.name, join(module.name, "__init__")):
            if stem + ".pyi" in self.project.paths:
                stub = self.project.file(stem + ".pyi").root
                return self.values_of_symbols(self.project.declared(stub, name), want) or ANYTHING
        return ANYTHING

    def _listed(self, file: File) -> frozenset[str]:
        """Return the names in a file's `__all__`, with a star if that does not list them all."""

        def compute() -> frozenset[str]:
            return frozenset([name for row in file.entries("__all__") or [(STAR,)] for name in row])

        return self.memoized(("__all__", file), compute, frozenset([STAR]), reads=file)

    def star_exports(self, module: Symbol, name: str) -> bool:
        listed = self._listed(module.file)
        return name in listed or (STAR in listed and not name.startswith("_"))

    def star_names(self, module: Symbol) -> Iterable[str]:
        listed = self._listed(module.file)
        return [*listed, *module.members] if STAR in listed else listed

    def star_member(self, module: Value, name: str, want: int) -> Values:
        assert module.symbol is not None
        if name in self._listed(module.symbol.file):
            return tuple(
                [v for v in self.module_member(module, name, want) if v.kind != ValueKind.UNKNOWN]
            )
        return super().star_member(module, name, want)

    def _has_lost_star(self, file: File) -> bool:
        """Return whether a file imports all the names of a module that was not found."""

        def compute() -> bool:
            stars = self.project.declared(file.root, STAR)
            return any(ANYTHING[0] in self.aliased(star, LookupAs.VALUE) for star in stars)

        return self.memoized(("lost star", file), compute, True)

    def global_name(self, file: File, name: str, want: int) -> Values:
        if found := self.starred(file.root, name, want):
            return found
        if STAR in file.root.members and name not in BUILTINS and self._has_lost_star(file):
            return ANYTHING
        return self.builtin_name(SYNONYMS.get(name, name), want)

    def outside_member(self, owner: Value, name: str, want: int) -> Values:
        if owner.name in DESCRIBED_MODULES:
            described = self.prelude.root.members.get(SYNONYMS.get(name, name))
            if described:
                return self.values_of_symbols(described, want)
        # An attribute of an outside object can hold anything, as in `request.user.save()`.
        return super().outside_member(owner, name, want) if owner.name else ANYTHING

    def instantiate(self, file: File, expression: int) -> Values:
        if file.expressions[expression][0] == Op.FLOWING:
            return self.evaluate(file, expression)  # the items of a display, which are no types
        objects = []
        for value in self.evaluate(file, expression, LookupAs.TYPE):
            if value.kind != ValueKind.EXTERNAL_NAME or _last(value.name) not in _VAGUE:
                objects.append(instances((value,)))
            elif _last(value.name) in ("type", "Type") and value.arguments:
                objects.append(types(value.arguments[0]))
            else:
                objects.append(ANYTHING)
        if file.expressions[expression][0] == Op.TYPE_OF:
            return types(either(objects))
        return either(objects)

    def call_parts(self, file: File, call: Expression) -> tuple[Values, list[Values]]:
        if len(call) == 2:
            return super().call_parts(file, call)
        given = [e for e in call[2:] if file.expressions[e][0] != Op.KEYWORD]
        return super().call_parts(file, (*call[:2], *given[:_BINDING_ARGUMENTS]))

    def spellings(self, symbol: Symbol) -> list[str]:
        return super().spellings(symbol) + [special.DERIVE] * dispatch.makes_classes(self, symbol)

    @reused
    def implicit_callees(self, receiver: Value, key: str) -> Values:
        found = dispatch.implicit_callees(self, receiver, key)
        # An edge is found by the spellings of its target.
        return tuple([v for v in found if v.symbol and key in self.spellings(v.symbol)])

    def interceptors(self, receiver: Value, name: str, *, writes: bool = False) -> Values:
        return dispatch.interceptors(self, receiver, name, writes=writes)

    @reused
    def call_methods(self, callee: Value) -> Values:
        return dispatch.special_methods(self, callee, self.CALL_METHOD)

    def heirs(self, symbol: Symbol, most: int) -> list[Symbol]:
        return heirs(self, symbol, most)

    def is_wrapped(self, function: Symbol) -> bool:
        return bool(function.flags & special.DECORATED)

    def looked_into(self, owner: Symbol) -> str:
        return exposed_at(self, owner, dispatch.looked_into)

    def is_structural(self, symbol: Symbol) -> bool:
        return self.STRUCTURAL_BASE in map(symbol.file.facts.key, symbol.definition.bases)

    def bound_parameters(self, function: Value) -> int:
        # A wrapper is a plain function, and is bound like the method that it stands for.
        is_plain = function.symbol is not None and function.symbol.kind == "function"
        return self.is_bound(function) if is_plain else super().bound_parameters(function)

    def result(self, callee: Value, arguments: Arguments) -> Values:
        return self._result(callee, tuple(arguments)) if callee.kind else ANYTHING

    @reused
    def _result(self, callee: Value, arguments: Arguments) -> Values:
        name = _last(callee.name)
        if name == "Paginator":  # its items are those of its argument
            callee = self.from_library(callee) or callee
        if callee.kind == ValueKind.EXTERNAL_NAME and name[:1].isupper() and "Mock" not in name:
            return instances((callee,))
        returned = super().result(callee, arguments)
        symbol = callee.symbol
        if symbol and not symbol.in_project and symbol.name in _WITH_DEFAULT:
            return either([returned, *arguments[1:2]])
        return returned

    def call_bindings(self, function: Value, arguments: Arguments) -> Bindings:
        """Infer a call's type arguments.

        In `def copy(self: T) -> T`, the receiver tells what T is.
        """
        bindings = super().call_bindings(function, arguments)
        symbol, receiver = function.symbol, function.receiver
        if symbol and receiver and self.is_bound(function):
            for _, written, takes in symbol.definition.parameters[:1]:
                if written and takes & ParameterFlag.RECEIVER:
                    actual = instances((receiver._replace(tag=receiver.tag and Tag.THIS),))
                    expected = instances(self.parameter_types(symbol)[0])
                    self.unify(expected, actual, bindings)
        return bindings

    def parts_like(self, expected: Value, value: Value) -> tuple[Values, ...]:
        """Return a value's type arguments, as the expected type sees them.

        A class is iterable by its methods, without naming a base.
        """
        parts = super().parts_like(expected, value)
        wanted, symbol = expected.symbol, value.symbol
        if parts or not wanted or wanted.in_project or wanted.name != "Iterable":
            return parts
        is_ours = value.kind == ValueKind.OBJECT and symbol and symbol.in_project
        return (self.operate(value, "iterate"),) if is_ours else parts

    def targets(self, values: Values, file: File, reference: Reference) -> Values:
        """Return what a reference has edges to.

        `super().name` may also mean a member of another base of some heir.
        """
        node = file.expressions[reference[1]]
        if node[0] != Op.MEMBER:
            return values
        receiver = file.expressions[node[1]]
        if receiver[0] == Op.OPERATE or file.facts.language == "jinja":
            own = self.frameworks.targets(values, file, reference)
            return values if own is None else own
        if receiver[0] != Op.SUPER:
            return values
        found = {value.symbol for value in values}
        if any(
            symbol and symbol.in_project and not symbol.flags & Flag.CONSTRUCTOR for symbol in found
        ):
            return values  # the others override this one, and questions follow overrides
        later = successors(self, file.symbols[receiver[1]], node[2])
        others = self.values_of_symbols(
            [member for member in later if member not in found], LookupAs.VALUE
        )
        return (*values, *[value._replace(tag=Tag.DOUBTED) for value in others])

    @reused
    def value_of_variable(self, holder: Value) -> Values:
        if holder.name:
            return self.frameworks.django.value_of_made(holder)
        values = super().value_of_variable(holder)
        symbol, receiver = holder.symbol, holder.receiver
        if holder.arguments and any(
            v.kind in (ValueKind.OBJECT, ValueKind.EXTERNAL_OBJECT) for v in values
        ):
            return ANYTHING  # `Table[key]` was spelled like a generic type
        if symbol and symbol.kind in ("field", "variable") and not symbol.flags & Flag.DECLARED:
            values = tuple([self.open_ended(value) for value in values])
        if symbol is None or symbol.kind != "field" or receiver is None:
            return values
        if symbol.flags & Flag.DECLARED:
            return values
        if symbol.flags & Flag.IMPLICIT:
            is_open = any(v.in_project for v in values) and self._is_set_elsewhere(symbol)
            return either([values, ANYTHING]) if is_open else values
        if any(
            _last(base.name).endswith(("Enum", "Flag")) for base in self.ancestors(symbol.parent)
        ):
            return (Value(ValueKind.OBJECT, symbol.parent),)
        values = either([self.described(value, receiver) for value in values])
        if receiver.tag == Tag.THIS and any(v.in_project for v in values):
            return either([values, ANYTHING])  # a subclass may set another
        return values

    def _is_set_elsewhere(self, field: Symbol) -> bool:
        """Return whether an heir, or code outside its class, may give a field another value."""
        project, name = self.project, field.name
        if project.using(STORE_KEY + name, 0) is None:
            return True
        heirs = project.paths_defining(tag_of(field.parent.name))
        return bool(heirs) and (
            len(project.paths_defining(name)) > 1
            or any(s.name == name and s is not field for s in field.file.symbols)
        )

    @staticmethod
    def open_ended(value: Value) -> Value:
        """Let a container hold unknown items as well.

        Anybody may add to a container that a variable holds.
        """
        symbol = value.symbol
        if (
            value.kind != ValueKind.OBJECT
            or not symbol
            or symbol.in_project
            or symbol.name not in _MUTABLE
        ):
            return value
        return value._replace(arguments=tuple([either([a, ANYTHING]) for a in value.arguments]))

    def described(self, value: Value, receiver: Value) -> Values:
        """Return what reading a class attribute gives.

        A class attribute may be a descriptor, and then reading it gives something else.
        """
        if value.kind == ValueKind.FUNCTION:
            return (value._replace(receiver=receiver),)
        if value.name.startswith("django.forms."):
            return (value,)  # a template gets a field that is bound to data, and no less outside
        if value.kind == ValueKind.OBJECT and value.symbol and value.symbol.in_project:
            if self.lookup(value.symbol, "__get__"):
                return either([self.operate(value, "__get__"), ANYTHING])
            if receiver.kind == ValueKind.OBJECT and self.frameworks.replaces(value):
                return either([(value,), ANYTHING])
        return (
            ANYTHING if value.kind == ValueKind.EXTERNAL_OBJECT and "." in value.name else (value,)
        )

    def bases(self, symbol: Symbol) -> Values:
        return tuple(
            [v for v in super().bases(symbol) if v.symbol or _last(v.name) not in _MARKERS]
        )

    def parameters_of(self, symbol: Symbol) -> tuple[Symbol, ...]:
        """Return a class's type parameters.

        Without the syntax for them, they are the type variables that the bases mention.
        """
        if symbol.definition.generics:
            return super().parameters_of(symbol)
        for base in symbol.definition.bases:
            if symbol.file.expressions[base][0] == Op.APPLY:
                return self._parameters_in_bases(symbol)
        return ()

    def _parameters_in_bases(self, symbol: Symbol) -> tuple[Symbol, ...]:
        file = symbol.file

        def compute() -> tuple[Symbol, ...]:
            applied = [b for b in symbol.definition.bases if file.expressions[b][0] == Op.APPLY]
            applied.sort(key=lambda base: file.facts.key(base) not in _MARKERS)
            pending = [
                value for base in applied for value in self.evaluate(file, base, LookupAs.TYPE)
            ]
            found = []
            while pending:
                value = pending.pop(0)
                pending[:0] = [inner for argument in value.arguments for inner in argument]
                if value.symbol and value.symbol.kind == "type_parameter":
                    found.append(value.symbol)
            return tuple(dict.fromkeys(found))

        return self.memoized(("parameters", symbol), compute, (), reads=file)

    def missing_member(self, receiver: Value, name: str, want: int) -> Values:
        symbol = receiver.symbol
        if receiver.tag == Tag.SUPER and name.startswith("__") and name.endswith("__"):
            return outside()
        ancestors = self.ancestors(symbol) if symbol and receiver.tag == Tag.SUPER else NOTHING
        if ancestors and all(value.kind == ValueKind.EXTERNAL_OBJECT for value in ancestors):
            return outside()
        if not name.startswith("__") and self.may_be_ours(receiver, name):
            return ANYTHING
        return super().missing_member(receiver, name, want)

    def may_be_ours(self, receiver: Value, name: str) -> bool:
        """Whether what looks like an outside object may be one of the project's after all."""
        symbol = receiver.symbol
        if symbol and symbol.in_project:
            return True  # also a function, which a decorator may have replaced
        if symbol or receiver.name in BUILTINS:
            return name not in MEMBERS
        if receiver.kind != ValueKind.EXTERNAL_OBJECT:
            return False
        base = _last(receiver.name)
        return any(
            ancestor.kind == ValueKind.EXTERNAL_OBJECT and _last(ancestor.name) == base
            for member in self.project.methods_named(name)
            for ancestor in self.ancestors(member.parent)
        )

    def constructors(self, symbol: Symbol) -> list[Symbol]:
        names = ("__init__", "__new__", "__post_init__")
        hidden = Flag.SECONDARY | Flag.SHADOWED
        return [
            m
            for name in names
            for m in self.lookup(symbol, name)
            if m.kind == "method" and not m.flags & hidden
        ]

    @reused
    def operate(self, value: Value, operation: str) -> Values:
        symbol = value.symbol
        if operation.startswith("<") and self.frameworks.gives(operation):
            return self.frameworks.operate(value, operation)
        if operation == "default":
            return (value, *ANYTHING)  # callers may pass anything else
        if operation == "instance":
            if value.kind == ValueKind.TUPLE:
                return either([self.operate(v, operation) for v in either(value.arguments)])
            is_class = (
                value.kind in (ValueKind.TYPE, ValueKind.EXTERNAL_NAME)
                and _last(value.name) not in _VAGUE
            )
            return instances((value,)) if is_class else ANYTHING
        if operation == "await":
            waits = symbol and not symbol.in_project and self.lookup(symbol, "__await__")
            return super().operate(value, "__await__") if waits else (value,)
        if operation == "enter":
            for method in ("__enter__", "__aenter__"):
                if symbol and self.lookup(symbol, method):
                    return super().operate(value, method)
            return (value,) if value.name == "File" or self.as_object(value).symbol else ANYTHING
        if operation == "iterate" and value.kind == ValueKind.TYPE:
            return instances((value,))  # the members of an enum
        return super().operate(value, operation)

    def item(self, value: Value, position: int) -> Values:
        symbol = value.symbol
        if symbol and value.kind == ValueKind.OBJECT:
            if any(_last(base.name) == "NamedTuple" for base in self.ancestors(symbol)):
                fields = [
                    s
                    for s in self.project.children(symbol)
                    if s.flags & Flag.DECLARED and s.kind == "field"
                ]
                return self.value_of(fields[position]) if position < len(fields) else ANYTHING
            if self.lookup(symbol, "__getitem__"):
                return self.operate(value, "index")
        return super().item(value, position)
