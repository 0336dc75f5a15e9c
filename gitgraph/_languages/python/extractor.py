"""Python's functions and classes."""

import re
from collections.abc import Sequence
from operator import itemgetter

from tree_sitter import Node

from gitgraph._facts.language import Language
from gitgraph._facts.model import (
    BARE,
    FILE,
    RETURNED,
    UNKNOWN,
    Flag,
    Op,
    Parameter,
    ParameterFlag,
    Use,
)
from gitgraph._languages.python.bases import heir_tags
from gitgraph._languages.python.bindings import INSERTING
from gitgraph._languages.python.flow import PythonFlow
from gitgraph._languages.python.readers.reader import Required
from gitgraph._languages.python.readers.table import Readers
from gitgraph._languages.python.recovery import PythonRecovery, without_long_comments
from gitgraph._languages.python.special import DECORATED, DERIVE, METACLASS
from gitgraph._syntax.repairs import BRACKETS, respelled
from gitgraph._syntax.scope import Scope

_DECORATOR_FLAGS = {
    "staticmethod": Flag.STATIC,
    "overload": Flag.SECONDARY,
    "setter": Flag.SECONDARY | Flag.PROPERTY,
    "deleter": Flag.SECONDARY | Flag.PROPERTY,
    "abstractmethod": Flag.ABSTRACT,
}
#: Decorators that leave a function as it is.
_MARKING = frozenset({*_DECORATOR_FLAGS, "classmethod", "property", "override", "final"})
_CLASS_METHODS = frozenset({"__new__", "__init_subclass__", "__class_getitem__"})
_STARS = {
    "list_splat_pattern": ParameterFlag.VARIADIC,
    "dictionary_splat_pattern": ParameterFlag.KEYWORDS,
}


def _defaults_as_bounds(parameters: bytes) -> bytes:
    """Respell `[T = int]` as `[T : int]`. `type_parameters` tells them apart by the source."""
    inner = re.sub(BRACKETS + b"|=", lambda m: b":" if m[0] == b"=" else m[0], parameters[1:])
    return parameters[:1] + inner


class PythonExtractor(PythonFlow):
    REPAIRS = (
        (rb"\b(?:def|class|type) +[\w\x80-\xff]+ *(?=\[)(" + BRACKETS + b")", _defaults_as_bounds),
        # The keyword moves left, since the indent counts.
        (rb"(?m)(?:^|[;:])[ \t]*(lazy +(?:import|from))\b", lambda words: words.split()[1]),
    )
    # `return a, *[b]` and `[*a for a in b]` have the same uses with `~` for the star.
    LOSSY_REPAIRS = (
        (rb"(?:[,=]|\b(?:return|yield|in))\s*(\*)(?=[\[({])", b"~"),
        (rb"[\[({]\s*(\*\*?)(?=(?:[\w.]|" + BRACKETS + rb")++\s+(?:async +)?for\b)", b"~"),
    )

    def __init__(self, source: bytes, language: Language) -> None:
        super().__init__(without_long_comments(source), language)
        self.returned: list[int] = []
        #: The rest of the body of the next class, in a broken file.
        self.detached_members: list[Node] = []
        #: What the locals held when the function being walked first defined one of its own.
        self.captured: tuple[dict[str, int], int] | None = None
        self.readers = Readers(self)

    def walk(self, root: Node) -> None:
        if root.has_error:
            code = respelled(self.source, self.REPAIRS)
            for statement, members in PythonRecovery(root, code).statements():
                self.detached_members = members
                self.visit(statement)
        else:
            self.visit_children(root)
        self.mark_shadowed(FILE, 1)

    def on_call(self, node: Node) -> int:
        if self.scope is self.module_scope and self.source.startswith(b"__all__.", node.start_byte):
            self.export(None)
        value = self.call(node)
        call = self.out.expressions[value]
        if call[0] != Op.CALL:
            return value
        callee = self.out.expressions[call[1]]
        name = callee[2] if callee[0] == Op.MEMBER else self.original_name(call[1])
        if name in INSERTING and callee[0] == Op.MEMBER:
            self.note_call(node, call, callee)
        return self.readers.call(node, value, call[1], name) if name else value

    def on_assignment(self, node: Node) -> int:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        value = self.assignment(node, left, right)
        if left is not None and right is not None:
            self.readers.assignment(left, right, value)
        return value

    def on_dictionary(self, node: Node) -> int:
        value = super().on_dictionary(node)
        self.readers.dictionary(node)
        return value

    def on_subscript(self, node: Node, key: str = "<[]>") -> int:
        value = super().on_subscript(node, key)
        self.readers.subscript(node)
        return value

    def finish(self) -> None:
        self.readers.finish()
        facts = self.out.facts
        facts.tags += {
            tag: None for d in facts.definitions if d.bases for tag in heir_tags(facts, d)
        }
        # With no `import *`, a name that nothing binds is a builtin, and leads to no edge.
        if "*" not in [d.name for d in self.out.definitions]:
            late = self.module_scope.names
            builtins = set()
            for number, node in enumerate(facts.expressions):
                if node[0] == Op.CALL:
                    if node[1] in builtins and facts.expressions[node[1]][0] == Op.NAME:
                        builtins.add(number)
                elif node[0] == Op.NAME and node[1] not in late:
                    builtins.add(number)
            facts.references[:] = [r for r in facts.references if r[1] not in builtins]

    def mark_shadowed(self, parent: int, first: int) -> None:
        """Flag the definitions of the scope that just ended whose name was bound again."""
        for index in range(first, len(self.out.definitions)):
            definition = self.out.definitions[index]
            bound = self.scope.names.get(definition.name)
            if definition.parent == parent and bound is not None:
                node = self.out.expressions[bound]
                live = node[1:] if node[0] == Op.UNION else (bound,)
                if self.make(Op.DEF, index) not in live and UNKNOWN not in live:
                    definition.flags |= Flag.SHADOWED

    def on_decorated_definition(self, node: Node) -> None:
        definition = node.child_by_field_name("definition")
        decorators = [child for child in node.named_children if child.type == "decorator"]
        if definition is not None and definition.type == "function_definition":
            self.on_function_definition(definition, node, decorators)
        elif definition is not None and definition.type == "class_definition":
            self.on_class_definition(definition, node, decorators)
        else:
            self.visit_children(node)

    def decorate(self, decorators: Sequence[Node], index: int) -> list[str]:
        """Apply decorators, and give the last names of those that take no arguments."""
        if not decorators:
            return []
        values = [self.visit_children(decorator) for decorator in decorators]
        names = [self.last_name(value) for value in values]
        definition, decorated = self.out.definitions[index], self.make(Op.DEF, index)
        result = bare = self.make(Op.OPERATE, decorated, BARE)
        for node, value, name in reversed([*zip(decorators, values, names, strict=True)]):
            if name not in _MARKING:
                # What an outside decorator gives is unknown, and most likely calls the function.
                result = self.out.union([self.apply_implicitly(value, [result], node), bare])
        if result != bare and definition.kind != "class":
            definition.flags |= DECORATED
            self.out.store(decorated, result, definition.line, index)
        return names

    def on_class_definition(
        self, node: Node, span: Node | None = None, decorators: Sequence[Node] = ()
    ) -> None:
        name = node.child_by_field_name("name")
        if name is None:
            self.visit_children(node)
            return
        index = self.define(name, "class", span or node, parent=self.home_of(name))
        definition = self.out.definitions[index]
        outer = (self.scope, self.owner, self.enclosing_class, self.global_names)
        self.owner = index
        self.decorate(decorators, index)
        if parameters := node.child_by_field_name("type_parameters"):
            self.scope = Scope(self.scope)
            definition.generics = self.type_parameters(parameters, index)
        bases = []
        for base in self.parts(node.child_by_field_name("superclasses")):
            if base.type == "keyword_argument":
                self.class_keyword(base, index)
            elif base.type == "subscript":
                self._in_annotation += 1
                bases.append(
                    self.apply(self.use(Use.INHERIT, base.child_by_field_name("value")), base)
                )
                self._in_annotation -= 1
            else:
                bases.append(self.use(Use.INHERIT, base))
        definition.bases = tuple(bases)
        for value in bases:
            for named in self.out.facts.named(value):
                self.special_call(named, DERIVE, name)
        self.scope, self.enclosing_class, self.global_names = self.function_scope(), index, set()
        self.class_scopes.add(self.scope)
        detached, self.detached_members = self.detached_members, []
        self.field(node, "body")
        for member in detached:
            self.visit(member)
            definition.end_line = member.end_point[0] + (member.end_point[1] > 0)
        self.mark_shadowed(index, index + 1)
        self.scope, self.owner, self.enclosing_class, self.global_names = outer
        self.readers.type(index, decorators)
        self.bind_definition(index)

    def class_keyword(self, node: Node, index: int) -> None:
        value = self.field(node, "value")
        if value and self.source.startswith(b"metaclass", node.start_byte):
            self.define(node, "export", node, value=value, parent=index, spelled=METACLASS)
            self.special_call(self.make(Op.DEF, index), DERIVE, node)

    def bind_definition(self, index: int) -> None:
        definition = self.out.definitions[index]
        self.defined.add((definition.parent, definition.name))
        is_setter = definition.flags & Flag.PROPERTY and definition.flags & Flag.SECONDARY
        if definition.name in self.global_names:
            self.bind_global(definition.name, self.make(Op.DEF, index))
        elif not (is_setter and definition.name in self.scope.names):
            self.bind_local(definition.name, self.make(Op.DEF, index))

    def home_of(self, name: Node) -> int:
        return FILE if self.global_names and self.text(name) in self.global_names else self.owner

    def on_function_definition(
        self, node: Node, span: Node | None = None, decorators: Sequence[Node] = ()
    ) -> None:
        name = node.child_by_field_name("name")
        if name is None:
            self.visit_children(node)
            return
        is_method = self.scope in self.class_scopes
        kind = "method" if is_method else "function"
        index = self.define(name, kind, span or node, parent=self.home_of(name))
        definition = self.out.definitions[index]
        outer, owner = self.scope, self.owner
        self.owner = index
        decorated = self.decorate(decorators, index)
        for decorator in decorated:
            definition.flags |= _DECORATOR_FLAGS.get(decorator, 0)
            if is_method and decorator.endswith(("property", "reify", "cached_attribute")):
                definition.flags |= Flag.PROPERTY
        receiver = UNKNOWN
        if is_method and not definition.flags & Flag.STATIC:
            receiver = self.make(Op.THIS, self.enclosing_class)
            on_class = "classmethod" in decorated or "classproperty" in decorated
            if on_class or definition.name in _CLASS_METHODS:
                receiver = self.make(Op.TYPE_OF, receiver)
                definition.flags |= Flag.STATIC
        if is_method and definition.name in ("__init__", "__new__", "__post_init__"):
            definition.flags |= Flag.CONSTRUCTOR
        inner = self.function_scope()
        if generics := node.child_by_field_name("type_parameters"):
            self.scope = Scope(outer)
            definition.generics = self.type_parameters(generics, index)
            inner.names.update(self.scope.names)
        definition.parameters, required = self.parameters(node, index, inner, receiver)
        self.readers.function(index, decorators, required, inner)
        if written := node.child_by_field_name("return_type"):
            definition.value = self.declared(written)
            definition.flags |= Flag.DECLARED
        self.scope, self.owner = outer, owner
        self.bind_definition(index)
        enclosing_class = self.enclosing_class
        if self.captured is None and inner.parent:
            self.captured = (dict(inner.parent.names), len(self.assigned))
        self.defer(lambda: self.function_body(node, index, enclosing_class), inner, index)

    def parameters(
        self, function: Node, index: int, inner: Scope, receiver: int
    ) -> tuple[tuple[Parameter, ...], list[Required]]:
        """Bind a function's parameters. Return them, and again those without a default."""
        parameters: list[Parameter] = []
        required: list[Required] = []
        for parameter in self.parts(function.child_by_field_name("parameters")):
            kind = parameter.type
            if kind == "identifier":
                text = self.text(parameter)
                local = receiver or self.make(Op.PARAMETER, index, len(parameters))
                inner.bind(text, self.open_to_closures(text, local))
                parameters.append((text, UNKNOWN, ParameterFlag.RECEIVER if receiver else 0))
                required.append((text, parameter, False))
                receiver = UNKNOWN
                continue
            name = self.parameter_name(parameter)
            if name is None:
                continue
            text, usual, defaults = self.text(name), UNKNOWN, list[int]()
            annotation, first = parameter.child_by_field_name("type"), parameter.named_child(0)
            written = UNKNOWN if annotation is None else self.declared(annotation)
            holder = parameter if first == name else name.parent
            takes = _STARS.get(holder.type, 0) if holder else 0
            if default := parameter.child_by_field_name("value"):
                usual, defaults = self.default_value(default)
                takes |= ParameterFlag.OPTIONAL
            if kind == "typed_parameter" and first == name:
                required.append((text, name, True))
            passed = self.make(Op.PARAMETER, index, len(parameters))
            defaults += [usual] * bool(written and usual)
            local = self.make(Op.FLOWING, written or usual, *defaults, passed)
            if takes & (ParameterFlag.VARIADIC | ParameterFlag.KEYWORDS):
                self.collectors.add(passed)
            elif not (written or usual or defaults):
                local = passed
            elif self.is_scalar(written):
                local = written
            if takes & ParameterFlag.VARIADIC:
                local = self.builtin("tuple", local)
            elif takes & ParameterFlag.KEYWORDS:
                local = self.builtin("dict", self.builtin("str") if written else UNKNOWN, local)
            elif receiver:
                local, takes = receiver, takes | ParameterFlag.RECEIVER
            elif written:
                inner.declared[text] = written
            receiver = UNKNOWN
            inner.bind(text, self.open_to_closures(text, local))
            parameters.append((text, written, takes))
        return tuple(parameters), required

    def default_value(self, node: Node) -> tuple[int, list[int]]:
        """Return what a parameter without a type may hold, and what only value flow follows."""
        value = self.visit(node)
        if node.type in ("identifier", "attribute"):
            return self.out.wrap(Op.OPERATE, value, "default"), []
        return UNKNOWN, [] if self.is_scalar(value) else [value]

    def function_body(self, node: Node, index: int, enclosing_class: int) -> None:
        self.enclosing_class = enclosing_class
        self.returned, self.yielded, self.global_names = [], [], set()
        self.assigned, self.captured, self.nonlocal_names = [], None, set()
        self.outer_reads, self.body_scope, self.last_assigned = {}, self.scope, {}
        first = len(self.out.facts.references)
        self.visit(node.child_by_field_name("body"))
        self.settle_early_reads(first)
        self.settle_captured()
        definition = self.out.definitions[index]
        if self.yielded:
            yielded = self.out.union(self.yielded)
            result = self.builtin("Iterator", self.contents(yielded, [yielded]))
        else:
            result = self.out.union(self.returned) if self.returned else UNKNOWN
        if not definition.flags & Flag.DECLARED:
            definition.value = result
        elif not self.is_scalar(definition.value):
            place = self.make(Op.OPERATE, self.make(Op.DEF, index), RETURNED)
            self.out.store(place, result, definition.end_line, index)

    def settle_early_reads(self, first: int) -> None:
        """A name that a function binds anywhere is local all over it. A loop or a lambda can
        read it above the binding."""
        if self.outer_reads.keys().isdisjoint(map(itemgetter(1), self.assigned)):
            return
        facts, names = self.out.facts, self.scope.names
        bound = {name for scope, name, _ in self.assigned if scope is self.scope}
        early = {
            value: names.get(name, UNKNOWN)
            for name, value in self.outer_reads.items()
            if name in bound and name not in self.nonlocal_names and facts.key(value) == name
        }
        if not early:
            return
        for position in self.doubted(set(early), first):
            facts.references[position] = self.with_any_receiver(position)
        walked = facts.references[first:]
        del facts.references[first:]
        for use, value, line, owner in walked:
            if value not in early:
                facts.references.append((use, value, line, owner))
            elif use != Use.READ or facts.key(early[value]) == facts.key(value):
                self.out.refer(use, early[value], line, owner)

    def settle_captured(self) -> None:
        """Widen the locals that inner functions read.

        An inner function may run at any time after its definition, so it may see any of the values
        that a local has from then on.
        """
        if self.captured:
            held, mark = self.captured
            for name, later in self.assigned_since(mark).items():
                self.scope.names[name] = self.out.union([held.get(name, later), later])

    def on_return_statement(self, node: Node) -> None:
        if node.named_child_count:
            self.returned.append(self.visit_children(node))


extract = PythonExtractor.extract
