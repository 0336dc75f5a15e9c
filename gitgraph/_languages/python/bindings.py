"""What binds a name in Python: assignments, imports and patterns."""

import re

from tree_sitter import Node

from gitgraph._facts.language import Language
from gitgraph._facts.model import FILE, UNKNOWN, Expression, Flag, Op, Use
from gitgraph._languages.python.annotations import PythonAnnotations
from gitgraph._languages.python.special import ITERATE
from gitgraph._syntax.scope import Scope

_SEQUENCES = frozenset(
    {"pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list"}
)
_STARRED = ("list_splat_pattern", "list_splat")
_NONLOCAL = re.compile(rb"\bnonlocal[ \t]([^\n#;]*)")
#: The methods that insert their last argument, or the results of an operation on it.
INSERTING = {
    **dict.fromkeys(("append", "appendleft", "add", "insert", "setdefault"), ""),
    "extend": "iterate",
    "update": "index",
}


class PythonBindings(PythonAnnotations):
    def __init__(self, source: bytes, language: Language) -> None:
        super().__init__(source, language)
        #: The variable or field of each (parent, name): all assignments to it share one.
        self.variables: dict[tuple[int, str], int] = {}
        #: The (parent, name) of functions and classes.
        self.defined: set[tuple[int, str]] = set()
        self.global_names: set[str] = set()
        self.nonlocal_names: set[str] = set()
        #: Each assignment to a local in the function being walked, whichever branch it is in.
        self.assigned: list[tuple[Scope, str, int]] = []
        # Inner functions are walked last, which is too late to learn what they assign.
        listed = _NONLOCAL.findall(source) if b"nonlocal" in source else []
        self._shared = set(b" ".join(listed).replace(b",", b" ").decode(errors="replace").split())

    def open_to_closures(self, name: str, value: int) -> int:
        return self.out.union([value, UNKNOWN]) if name in self._shared else value

    def bind_local(self, name: str, value: int) -> None:
        self.assigned.append((self.scope, name, value))
        self.scope.bind(name, value)

    def bind_global(self, name: str, value: int) -> None:
        names = self.module_scope.names
        names[name] = self.out.union([names.get(name, value), value])

    def note_insertion(self, container: Node | None, held: int, item: int) -> None:
        """Record that an item is put into a container, whose expression is `held`."""
        if container is None:
            return
        name = self.text(container) if container.type == "identifier" else ""
        if not self.is_local(name) or self.out.facts.key(self.out.facts.place((Op.STORE, held))[0]):
            place = self.out.wrap(Op.OPERATE, held, "index")
            self.out.store(place, item, self.line(container), self.owner)
        if self.is_local(name) and name in self.scope.names:
            self.insert_locally(name, item)

    def insert_locally(self, name: str, item: int) -> None:
        """What a local container was made with no longer says all that is in it."""
        expressions, scope = self.out.expressions, self.scope
        node = expressions[scope.names[name]]
        is_display = node[0] == Op.APPLY and expressions[node[1]][0] == Op.BUILTIN
        if is_display and name not in scope.declared:
            self.bind_local(name, self.make(Op.APPLY, node[1], *map(self.opened, node[2:])))
        value = scope.names[name]
        node = expressions[value]
        made, more = (node[1], node[2:]) if node[0] == Op.FLOWING else (value, ())
        maker = expressions[expressions[made][1]] if expressions[made][0] == Op.CALL else (0,)
        is_built_in = expressions[made][0] in (Op.BUILTIN, Op.APPLY, Op.INSTANCE)
        if (is_built_in or maker[0] == Op.NAME) and (items := self.contents(UNKNOWN, [item])):
            # Not journaled: it holds the item after the branch or the loop as well.
            scope.names[name] = self.out.flowing(made, *more[-8:], self.builtin("Bag", items))

    def opened(self, items: int) -> int:
        node = self.out.expressions[items]
        if node[0] == Op.FLOWING:
            return self.make(Op.FLOWING, self.out.union([node[1], UNKNOWN]), *node[2:])
        return self.out.union([items, UNKNOWN])

    @property
    def in_namespace(self) -> bool:
        """Whether a name that is bound here can be seen from outside."""
        return self.scope is self.module_scope or self.scope in self.class_scopes

    def on_global_statement(self, node: Node) -> None:
        self.global_names.update([self.text(name) for name in self.parts(node)])

    def on_nonlocal_statement(self, node: Node) -> None:
        self.nonlocal_names.update([self.text(name) for name in self.parts(node)])

    def assignment(self, node: Node, left: Node | None, right: Node | None) -> int:
        written, declared = node.child_by_field_name("type"), UNKNOWN
        if written is None:
            value = self.visit(right)
        else:
            declared, text = self.declared(written), self.text(written)
            is_alias = text.endswith("TypeAlias")
            value = self.aliased_type(right) if is_alias else self.visit(right)
            if is_alias or text.rpartition(".")[2] in ("Final", "ClassVar"):
                declared = UNKNOWN
        if left is not None and left.type == "identifier":
            name = self.assign_name(left, value, node, declared)
            if right is not None:
                self.last_assigned[name] = right
            if name == "__all__" and self.scope is self.module_scope:
                self.export(right)
        elif left is not None:
            self.assign(left, value, node, declared)
        return value

    def aliased_type(self, node: Node | None) -> int:
        self._in_annotation += 1
        value = self.annotation(node)
        self._in_annotation -= 1
        return value

    def on_augmented_assignment(self, node: Node) -> None:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        target = self.visit(left)
        if left and left.type == "subscript":
            self.special_call(self.subscripted, "<[]=>", left)
        value = self.visit(right)
        if operator := node.child_by_field_name("operator"):
            self.operate(target, operator, value, node)
        is_display = self.out.expressions[value][0] in (Op.APPLY, Op.TUPLE)
        self.note_insertion(left, target, self.make(Op.OPERATE, value, "iterate") * is_display)
        if left and self.scope is self.module_scope and self.text(left) == "__all__":
            self.export(right)

    def export(self, names: Node | None) -> None:
        """Note `__all__`. A "*" in it stands for names that are computed."""
        listed = self.parts(names) if names and names.type in _SEQUENCES else None
        found = ["*"] if listed is None else [self.string_value(item) for item in listed]
        self.out.facts.entries.append(("__all__", *[n if n.isidentifier() else "*" for n in found]))

    def note_call(self, node: Node, call: Expression, method: Expression) -> None:
        """Record what a call of one of the `INSERTING` methods puts into its receiver."""
        function = node.child_by_field_name("function")
        item = call[-1] if len(call) > 2 else UNKNOWN
        if (last := self.out.expressions[item])[0] == Op.KEYWORD:
            item = last[1]
        elif step := INSERTING[method[2]]:
            item = self.out.wrap(Op.OPERATE, item, step)
        self.note_insertion(function and function.child_by_field_name("object"), method[1], item)

    def assign(self, target: Node, value: int, span: Node, declared: int = UNKNOWN) -> None:
        kind = target.type
        if kind == "identifier":
            self.assign_name(target, value, span, declared)
        elif kind == "attribute":
            self.assign_attribute(target, value, span, declared)
        elif kind in _SEQUENCES:
            node = self.out.expressions[value]
            parts = self.parts(target)
            starred = False
            self.special_call(value, ITERATE, target)
            for position, part in enumerate(parts):
                starred = starred or part.type in _STARRED
                if starred:
                    item = self.out.flowing(UNKNOWN, self.out.wrap(Op.OPERATE, value, "iterate"))
                elif node[0] == Op.TUPLE and position + 1 < len(node):
                    item = node[position + 1]
                else:
                    item = self.out.wrap(Op.ITEM, value, position)
                self.assign(part, item, span)
        elif kind in _STARRED or kind in ("as_pattern_target", "parenthesized_expression"):
            for part in self.parts(target):
                self.assign(part, self.builtin("list", value) if kind in _STARRED else value, span)
        elif kind == "subscript":
            self.on_subscript(target, "<[]=>")
            self.note_insertion(target.child_by_field_name("value"), self.subscripted, value)
        else:
            self.visit(target)

    def assign_name(self, target: Node, value: int, span: Node, declared: int) -> str:
        """Assign to an identifier, and return its text."""
        name, scope = self.text(target), self.scope
        if scope is self.module_scope or scope in self.class_scopes:
            if (self.owner, name) in self.defined and self.wraps(value, scope.names.get(name)):
                return name  # `f = decorate(f)` still means `f`
            variable = self.variable(self.owner, target, value, span, declared)
            scope.bind(name, self.make(Op.DEF, variable))
        elif name in self.global_names:
            variable = self.variable(FILE, target, value, span, declared)
            self.bind_global(name, self.make(Op.DEF, variable))
            self.refer(Use.READ, self.make(Op.DEF, variable), target)
        else:
            if declared:
                scope.declared[name] = declared
                declared = (
                    declared if self.is_scalar(declared) else self.out.flowing(declared, value)
                )
            elif name in scope.declared:
                declared = self.out.first(value, scope.declared[name])
            self.bind_local(name, self.open_to_closures(name, declared or value))
        return name

    def wraps(self, value: int, function: int | None) -> bool:
        node = self.out.expressions[value]
        node = self.out.expressions[node[1]] if node[0] == Op.FLOWING else node
        return node[0] == Op.CALL and function in node[2:]

    def variable(self, parent: int, name: Node, value: int, span: Node, declared: int) -> int:
        """The definition for an assignment, which is new unless the name was assigned before."""
        key = (parent, self.text(name))
        index = self.variables.get(key)
        node = self.out.expressions[value]
        if index is None:
            kind = "field" if parent else "variable"
            if node[0] == Op.KEYWORD:
                kind, value = "type_parameter", self.out.wrap(Op.INSTANCE, node[1])
            index = self.variables[key] = self.define(name, kind, span, value=value, parent=parent)
        definition = self.out.definitions[index]
        if declared and not definition.flags & Flag.DECLARED:
            definition.flags |= Flag.DECLARED
            definition.value = declared
        elif not definition.flags & Flag.DECLARED:
            definition.value = self.out.union([definition.value, value])
        if definition.flags & Flag.DECLARED and not self.is_scalar(definition.value):
            self.out.store(self.make(Op.DEF, index), value, self.line(name), self.owner)
        return index

    def assign_attribute(self, target: Node, value: int, span: Node, declared: int) -> None:
        place = self.on_attribute(target)
        member, read = self.out.expressions[place], len(self.out.facts.references) - 1
        name = target.child_by_field_name("attribute")
        if member[0] != Op.MEMBER or name is None:
            return
        receiver = self.out.expressions[member[1]]
        if receiver[0] == Op.TYPE_OF:
            receiver = self.out.expressions[receiver[1]]
        if receiver[0] == Op.THIS and (receiver[1], member[2]) not in self.defined:
            count = len(self.out.definitions)
            index = self.variable(receiver[1], name, value, span, declared)
            if index == count:
                self.out.definitions[index].flags |= Flag.IMPLICIT
                del self.out.facts.references[read]  # a definition is not a use of itself
                return
            value = UNKNOWN  # the field has it now
        values = [value] if value and not self.is_scalar(value) else []
        self.out.flow(self.make(Op.STORE, place, *values), self.line(name), self.owner)

    def on_import_statement(self, node: Node) -> None:
        for imported in node.children_by_field_name("name"):
            alias = imported.child_by_field_name("alias")
            dotted = imported.child_by_field_name("name") if alias else imported
            parts = self.parts(dotted)
            if dotted and parts:
                module = self.module(self.dotted(dotted))
                self.refer(Use.IMPORT, module, dotted)
                top = module if alias else self.module(self.text(parts[0]))
                self.bind_import(alias or parts[0], top)

    def on_import_from_statement(self, node: Node) -> None:
        source = node.child_by_field_name("module_name")
        if source is None:
            return
        module = self.module(self.dotted(source))
        self.refer(Use.IMPORT, module, source)
        for imported in node.children_by_field_name("name"):
            name = imported.child_by_field_name("name") or imported
            member = self.make(Op.MEMBER, module, self.text(name))
            self.refer(Use.IMPORT, member, name)
            self.bind_import(imported.child_by_field_name("alias") or name, member)
        for star in node.named_children:
            if star.type == "wildcard_import":
                self.define(star, "import", star, value=module, parent=FILE)

    def on_future_import_statement(self, node: Node) -> None:
        pass

    def module(self, path: str) -> int:
        return self.make(Op.MODULE, path)

    def dotted(self, node: Node) -> str:
        return "".join(self.text(node).replace("\\", " ").split())

    def bind_import(self, name: Node, value: int) -> None:
        text = self.text(name)
        scope, parent = self.scope, self.owner
        if text in self.global_names:
            scope, parent = self.module_scope, FILE
        bound = self.out.expressions[scope.names.get(text, UNKNOWN)]
        if bound[0] != Op.DEF or self.out.definitions[bound[1]].value != value:
            index = self.define(name, "import", name, value=value, parent=parent)
            if scope is self.scope:
                self.bind_local(text, self.make(Op.DEF, index))
            else:
                self.bind_global(text, self.make(Op.DEF, index))

    def on_type_alias_statement(self, node: Node) -> None:
        left = node.child_by_field_name("left")
        name = self.parameter_name(left)
        if left and self.source.startswith((b"(", b"["), left.start_byte):
            # The grammar takes `type(x).name = value` for an alias.
            self.visit_children(node)
            return
        if left is None or name is None:
            return
        index = self.define(name, "type", node)
        self.scope.bind(self.text(name), self.make(Op.DEF, index))
        outer, owner = self.scope, self.owner
        self.scope = Scope(outer)
        parameters = name.next_named_sibling
        self.out.definitions[index].generics = self.type_parameters(parameters, index)

        def aliased() -> None:
            self.out.definitions[index].value = self.aliased_type(node.child_by_field_name("right"))

        self.defer(aliased, self.scope, owner)
        self.scope = outer

    def type_parameters(self, node: Node | None, parent: int) -> tuple[int, ...]:
        generics = []
        for parameter in self.parts(node):
            if name := self.parameter_name(parameter):
                bound = self._bound(parameter)
                index = self.define(name, "type_parameter", name, value=bound, parent=parent)
                generics.append(self.make(Op.DEF, index))
                self.scope.bind(self.text(name), generics[-1])
        return tuple(generics)

    def _bound(self, parameter: Node) -> int:
        """Return a type parameter's bound. Its default, which is parsed as one, is only read."""
        bound, mark, pair = UNKNOWN, "", parameter.children[:1]
        while pair:
            is_pair = pair[0].type == "constrained_type"
            parts = self.parts(pair[0]) if is_pair else [parameter]
            value = self.declared(parts[0]) if mark else UNKNOWN
            bound = value if mark == ":" else bound
            if not is_pair:
                break
            mark = self.text(next(token for token in pair[0].children if token.type == ":"))
            parameter = parts[-1]
            pair = parameter.children[:1]
        return bound

    def match_pattern(self, pattern: Node) -> int:
        """Bind a `case` pattern's names, and give the object that it matches."""
        kind, parts = pattern.type, self.parts(pattern)
        if kind == "identifier" or (kind == "dotted_name" and len(parts) == 1):
            self.assign_name(parts[0] if parts else pattern, UNKNOWN, pattern, UNKNOWN)
        elif kind == "dotted_name":
            self.dotted_value(parts)
        elif kind == "class_pattern" and parts:
            matched = self.out.wrap(Op.INSTANCE, self.dotted_value(self.parts(parts[0])))
            for part in parts[1:]:
                keyword = next(iter(self.parts(part)), part)
                if keyword.type == "keyword_pattern" and (name := self.parameter_name(keyword)):
                    self.refer(Use.READ, self.make(Op.MEMBER, matched, self.text(name)), name)
                self.match_pattern(part)
            return matched
        elif kind == "as_pattern" and len(parts) == 2:
            matched = self.match_pattern(parts[0])
            self.assign(parts[1], matched, pattern)
            return matched
        elif kind != "string":
            inner = [self.match_pattern(part) for part in parts[kind == "keyword_pattern" :]]
            if inner and kind in ("case_pattern", "union_pattern"):
                return self.out.union(inner)
        return UNKNOWN

    def dotted_value(self, names: list[Node]) -> int:
        value = self.on_identifier(names[0]) if names else UNKNOWN
        for name in names[1:]:
            value = self.make(Op.MEMBER, value, self.text(name))
            self.refer(Use.READ, value, name)
        return value
