"""Python's functions, classes and flow of control."""

from collections.abc import Sequence

from tree_sitter import Node

from gitgraph._facts.model import FILE, UNKNOWN, Flag, Op, Parameter, Takes, Use
from gitgraph._languages import Language
from gitgraph._languages._scope import Changes, Scope
from gitgraph._languages.python.bindings import Bindings

_EXITS = frozenset({"return_statement", "raise_statement"})
_DECORATOR_FLAGS = {
    "staticmethod": Flag.STATIC,
    "overload": Flag.SECONDARY,
    "setter": Flag.SECONDARY | Flag.PROPERTY,
    "deleter": Flag.SECONDARY | Flag.PROPERTY,
    "abstractmethod": Flag.ABSTRACT,
}
_CLASS_METHODS = frozenset({"__new__", "__init_subclass__", "__class_getitem__"})
_STARS = {"list_splat_pattern": Takes.VARIADIC, "dictionary_splat_pattern": Takes.KEYWORDS}


class Statements(Bindings):
    def __init__(self, source: bytes, language: Language) -> None:
        super().__init__(source, language)
        self.returned: list[int] = []

    def walk(self, root: Node) -> None:
        self.visit_children(root)
        self.mark_shadowed(FILE, 1)

    def finish(self) -> None:
        # With no `import *`, a name that nothing binds is a builtin, and leads to no edge.
        if not any(d.name == "*" for d in self.out.definitions):
            facts, late = self.out.facts, self.module_scope.names
            kept = []
            for use, expression, line, owner in facts.references:
                node = facts.expressions[expression]
                if node[0] != Op.NAME or node[1] in late:
                    kept.append((use, expression, line, owner))
            facts.references[:] = kept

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

    def decorate(self, decorators: Sequence[Node]) -> list[str]:
        """Visit decorators, and give the last names of those that take no arguments."""
        return [self.last_name(self.visit_children(decorator)) for decorator in decorators]

    def on_class_definition(
        self, node: Node, span: Node | None = None, decorators: Sequence[Node] = ()
    ) -> None:
        name = node.child_by_field_name("name")
        if name is None:
            self.visit_children(node)
            return
        index = self.define(name, "class", span or node)
        definition = self.out.definitions[index]
        outer = (self.scope, self.owner, self.enclosing_class, self.global_names)
        self.owner = index
        self.decorate(decorators)
        if parameters := node.child_by_field_name("type_parameters"):
            self.scope = Scope(self.scope)
            definition.generics = self.type_parameters(parameters, index)
        bases = []
        for base in self.parts(node.child_by_field_name("superclasses")):
            if base.type == "keyword_argument":
                self.visit(base)
            elif base.type == "subscript":
                self._in_annotation += 1
                bases.append(
                    self.apply(self.use(Use.INHERIT, base.child_by_field_name("value")), base)
                )
                self._in_annotation -= 1
            else:
                bases.append(self.use(Use.INHERIT, base))
        definition.bases = tuple(bases)
        self.scope, self.enclosing_class, self.global_names = self.function_scope(), index, set()
        self.class_scopes.add(self.scope)
        self.field(node, "body")
        self.mark_shadowed(index, index + 1)
        self.scope, self.owner, self.enclosing_class, self.global_names = outer
        self.bind_definition(index)

    def bind_definition(self, index: int) -> None:
        definition = self.out.definitions[index]
        self.defined.add((definition.parent, definition.name))
        is_setter = definition.flags & Flag.PROPERTY and definition.flags & Flag.SECONDARY
        if not (is_setter and definition.name in self.scope.names):
            self.scope.bind(definition.name, self.make(Op.DEF, index))

    def on_function_definition(
        self, node: Node, span: Node | None = None, decorators: Sequence[Node] = ()
    ) -> None:
        name = node.child_by_field_name("name")
        if name is None:
            self.visit_children(node)
            return
        is_method = self.scope in self.class_scopes
        index = self.define(name, "method" if is_method else "function", span or node)
        definition = self.out.definitions[index]
        outer, owner = self.scope, self.owner
        self.owner = index
        decorated = self.decorate(decorators)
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
        definition.parameters = self.parameters(node, inner, receiver)
        if written := node.child_by_field_name("return_type"):
            definition.value = self.declared(written)
            definition.flags |= Flag.DECLARED
        self.scope, self.owner = outer, owner
        self.bind_definition(index)
        enclosing_class = self.enclosing_class
        self.defer(lambda: self.function_body(node, index, enclosing_class), inner, index)

    def parameters(self, function: Node, inner: Scope, receiver: int) -> tuple[Parameter, ...]:
        parameters = []
        for parameter in self.parts(function.child_by_field_name("parameters")):
            name = self.parameter_name(parameter)
            if name is None:
                continue
            text, takes, written = self.text(name), 0, UNKNOWN
            if parameter.type != "identifier":
                written = self.declared(parameter.child_by_field_name("type"))
                takes = _STARS.get(name.parent.type, 0) if name.parent else 0
                if default := parameter.child_by_field_name("value"):
                    self.visit(default)
                    takes |= Takes.OPTIONAL
            local = written
            if takes & Takes.VARIADIC:
                local = self.builtin("tuple", written)
            elif takes & Takes.KEYWORDS:
                local = self.builtin("dict", self.builtin("str") if written else UNKNOWN, written)
            elif receiver:
                local, takes = receiver, takes | Takes.RECEIVER
            elif written:
                inner.declared[text] = written
            receiver = UNKNOWN
            inner.bind(text, local)
            parameters.append((text, written, takes))
        return tuple(parameters)

    def function_body(self, node: Node, index: int, enclosing_class: int) -> None:
        self.enclosing_class = enclosing_class
        self.returned, self.yielded, self.global_names = [], [], set()
        references = self.out.facts.references
        first = len(references)
        self.field(node, "body")
        self.forget_early_locals(first)
        definition = self.out.definitions[index]
        if not definition.flags & Flag.DECLARED:
            if self.yielded:
                definition.value = self.builtin("Iterator", self.out.union(self.yielded))
            else:
                definition.value = self.out.union(self.returned or [UNKNOWN])

    def forget_early_locals(self, first: int) -> None:
        """A name that a function binds anywhere is local all over it, also above the binding."""
        facts, outer = self.out.facts, self.scope.parent
        hidden = {
            found
            for name, value in self.scope.names.items()
            if outer and (found := outer.lookup(name)) and found != value
            if facts.expressions[found][0] == Op.DEF and facts.key(found) == name
        }
        if hidden and b"nonlocal" not in self.source:
            facts.references[first:] = [r for r in facts.references[first:] if r[1] not in hidden]

    def on_return_statement(self, node: Node) -> None:
        if node.named_child_count:
            self.returned.append(self.visit_children(node))

    def branch(self, block: Node | None, fork: int, branches: list[Changes]) -> None:
        """Walk a block that may run, and keep its bindings unless it leaves the function."""
        self.visit(block)
        changes = self.scope.rewind(fork)
        count = block.named_child_count if block else 0
        last = block.named_child(count - 1) if block and count else None
        if last is None or last.type not in _EXITS or self.in_namespace:
            branches.append(changes)
        else:
            # What a closure made in there sees is settled only later.
            for name, value in changes.items():
                if name not in self.scope.names:
                    self.scope.names[name] = value

    def on_if_statement(self, node: Node) -> None:
        scope = self.scope
        self.field(node, "condition")
        start = scope.fork()
        outcomes: list[Changes] = []
        exhaustive = False
        for clause in (node, *node.children_by_field_name("alternative")):
            test = clause.child_by_field_name("condition")
            if clause is not node:
                self.visit(test)
            exhaustive = test is None
            fork = scope.fork()
            self.narrow(test, holds=True)
            body = clause.child_by_field_name("body" if exhaustive else "consequence")
            self.branch(body, fork, outcomes)
            self.narrow(test, holds=False)
            if (
                body
                and body.named_child_count
                and body.named_children[-1].type == "continue_statement"
            ):
                del outcomes[-1:]
        fallen = scope.rewind(start)
        outcomes = [{**fallen, **changes} for changes in outcomes] if fallen else outcomes
        scope.merge(outcomes if exhaustive else [*outcomes, fallen], self.out.union)

    def on_assert_statement(self, node: Node) -> None:
        self.visit_children(node)
        self.narrow(node.named_child(0) if node.named_child_count else None, holds=True)

    def on_for_statement(self, node: Node) -> None:
        scope, first = self.scope, len(self.out.facts.references)
        target = node.child_by_field_name("left")
        if target:
            item = self.out.wrap(Op.OPERATE, self.field(node, "right"), "iterate")
            first = len(self.out.facts.references)
            self.assign(target, item, target)
        else:
            self.field(node, "condition")
        fork = scope.fork()
        self.field(node, "body")
        changes = scope.rewind(fork)
        if not self.in_namespace:
            reassigned = {scope.names.get(name, UNKNOWN) for name in changes} - {UNKNOWN}
            self.doubt_receivers(reassigned - set(changes.values()), first)
        scope.merge([changes, {}], self.out.union)
        self.field(node, "alternative")

    on_while_statement = on_for_statement

    def on_try_statement(self, node: Node) -> None:
        scope, clauses = self.scope, self.parts(node)
        fork = scope.fork()
        for clause in clauses:
            if clause.type in ("block", "else_clause"):
                self.visit(clause)
        tried = scope.rewind(fork)
        outcomes = [tried]
        scope.merge([tried, {}], self.out.union)
        for clause in clauses:
            if clause.type.startswith("except"):
                fork = scope.fork()
                parts = self.parts(clause)
                for caught in parts[:-1]:
                    self.catch(caught)
                self.branch(parts[-1] if parts else None, fork, outcomes)
        scope.merge(outcomes, self.out.union)
        for clause in clauses:
            if clause.type in ("finally_clause", "ERROR"):
                self.visit(clause)

    def catch(self, caught: Node) -> None:
        parts = self.parts(caught)
        if caught.type == "as_pattern" and len(parts) == 2:
            self.visit(parts[0])
            name = self.parameter_name(parts[1])
            if name:
                self.scope.bind(self.text(name), self.instance_of(parts[0]))
        else:
            self.visit(caught)

    def on_with_item(self, node: Node) -> None:
        item = node.child_by_field_name("value")
        while item and item.type == "parenthesized_expression" and item.named_child_count == 1:
            item = item.named_child(0)
        parts = self.parts(item)
        if item and item.type == "as_pattern" and len(parts) == 2:
            self.assign(parts[1], self.out.wrap(Op.OPERATE, self.visit(parts[0]), "enter"), item)
        else:
            self.visit(item)

    def on_match_statement(self, node: Node) -> None:
        subjects = node.children_by_field_name("subject")
        for subject in subjects:
            self.visit(subject)
        subject_name = self.text(subjects[0]) if len(subjects) == 1 else ""
        outcomes: list[Changes] = [{}]
        for case in self.parts(node.child_by_field_name("body")):
            fork = self.scope.fork()
            for part in self.parts(case):
                if part.type == "case_pattern":
                    matched = self.match_pattern(part)
                    if matched and self.is_local(subject_name):
                        self.scope.bind(subject_name, matched)
            self.field(case, "guard")
            self.branch(case.child_by_field_name("consequence"), fork, outcomes)
        self.scope.merge(outcomes, self.out.union)


extract = Statements.extract
