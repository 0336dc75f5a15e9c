"""Python's expressions."""

import re
from functools import lru_cache
from keyword import iskeyword

from tree_sitter import Node

from gitgraph._facts.language import Language
from gitgraph._facts.model import ENTRY, FILE, SPREAD, UNKNOWN, Op, Use
from gitgraph._languages.python.special import (
    BUILTIN_CALLS,
    FORMAT,
    ITERATE,
    REPR,
    STR,
    TRUTH,
)
from gitgraph._languages.python.standard import PROTOCOLS
from gitgraph._syntax.scope import Scope
from gitgraph._syntax.walker import Walker

_GENERIC_BUILTINS = frozenset({"list", "dict", "set", "frozenset", "tuple", "type"})
_LITERALS = frozenset({"integer", "float", "true", "false", "none", "string", "ellipsis"})
_MIRRORED = {"==": "==", "!=": "!=", "<": ">", ">": "<", "<=": ">=", ">=": "<="}
#: The builtin, and the helpers that stand in for it.
_ISINSTANCE = re.compile(rb"\w*isinstance\(")
#: The checks of unittest. What they are handed goes nowhere, and they are much of a test suite.
_ASSERTION = re.compile(
    r"assert(?:Not)?(?:Equal|True|False|In|Is\w*|Raises\w*|Contains|Greater\w*|Less\w*|\w+Equal)$"
)
#: So many items of a display are followed.
_MAX_ITEMS = 100
#: A string is followed through so many variables.
_MAX_VARIABLES = 3
_SCALARS = frozenset({"str", "int", "bool", "float", "bytes"})
_GIVING_SCALARS = _SCALARS | {"len", "isinstance", "repr"}
#: Outside functions whose result, when it is called, calls their first argument.
_WRAPPING = frozenset({"partial", "partialmethod", "staticmethod", "classmethod", "update_wrapper"})
#: The start of a name that is put together, as in `"visit_" + kind` and `f"visit_{kind}"`.
_PREFIX = re.compile(rb"""[(\s]*(?:f["'](\w+)\{|["'](\w+)(?:["']\s*\+|%s|\{\w*\}))""")
_DOTTED = re.compile(rb"[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*")
_MAX_DOTTED_BYTES = 80
_QUOTES = b"'\""
_DISPLAYS = (Op.APPLY, Op.TUPLE, Op.FUNCTION)
_TYPING_CALLS = frozenset({"cast", "TypeVar", "NewType"})
_DELEGATING = frozenset({"format", "join", "copy", "deepcopy"})
_UNPLACED = frozenset({"keyword_argument", "list_splat", "dictionary_splat", "comment"})
_TAKING_KEY = ("sorted", "min", "max")
_BINARY_METHODS = {"+": "__add__", "/": "__truediv__", "|": "__or__", "&": "__and__"}
_is_assertion = lru_cache(maxsize=1 << 12)(_ASSERTION.match)


@lru_cache(maxsize=1 << 14)
def _dotted_names(text: bytes) -> list[str]:
    """Return the names in a text such as `self.client.get`, and none for any other text.

    Most expressions are such, and their text is quicker to read than their nodes.
    """
    names = text.decode().split(".") if _DOTTED.fullmatch(text) else []
    return [] if "__class__" in names or any(map(iskeyword, names)) else names


class PythonExpressions(Walker):
    def __init__(self, source: bytes, language: Language) -> None:
        super().__init__(source, language)
        #: Above 0 inside an annotation, where a string is a type's name. Elsewhere it is data.
        self._in_annotation = 0
        #: The right side of the `and` or `or` that was walked last.
        self._last_operand = UNKNOWN
        #: The container of the subscript that was walked last.
        self.subscripted = UNKNOWN
        #: Whether a node is being walked again, only for its value.
        self.is_peeking = False
        self._str = self.make(Op.BUILTIN, "str")
        self.module_scope = self.scope
        #: The class whose method is being walked.
        self.enclosing_class = FILE
        #: The scopes of class bodies, which the functions in them cannot see.
        self.class_scopes: set[Scope] = set()
        self.yielded: list[int] = []
        #: The scope of the function being walked, and the names that it has read from outside.
        self.body_scope = self.scope
        self.outer_reads: dict[str, int] = {}
        #: The PARAMETER expressions of `*args` and `**kwargs`.
        self.collectors: set[int] = set()
        #: What each name was last assigned or went through, in case it is the name of an attribute.
        self.last_assigned: dict[str, Node] = {}

    def assign(self, target: Node, value: int, span: Node, declared: int = UNKNOWN) -> None:
        raise NotImplementedError

    def annotation(self, node: Node | None) -> int:
        raise NotImplementedError

    def function_scope(self) -> Scope:
        scope = self.scope
        while scope in self.class_scopes and scope.parent:
            scope = scope.parent
        return Scope(scope)

    def builtin(self, name: str, *arguments: int) -> int:
        if any(arguments):
            return self.make(Op.APPLY, self.make(Op.BUILTIN, name), *arguments)
        return self.make(Op.BUILTIN, name)

    def is_scalar(self, value: int) -> bool:
        """Return whether a value is surely a number, a string or None."""
        expressions = self.out.expressions
        node = expressions[value]
        operator = node[0]
        if operator == Op.CALL:
            callee = expressions[node[1]]
            return callee[0] == Op.NAME and callee[1] in _GIVING_SCALARS
        if operator == Op.INSTANCE or operator == Op.UNION:
            return all(map(self.is_scalar, node[1:]))
        return operator == Op.BUILTIN or (operator == Op.NAME and node[1] in _SCALARS)

    def special_call(self, value: int, key: str, node: Node) -> int:
        """Record that the language calls a special method of a value, and return the value."""
        is_display = self.out.expressions[value][0] in _DISPLAYS
        if value and not (is_display or self._in_annotation or self.is_scalar(value)):
            method = self.make(Op.MEMBER, value, key)
            self.out.references.append((Use.IMPLICIT, method, node.start_point[0] + 1, self.owner))
        return value

    def test(self, node: Node | None) -> int:
        """Visit an expression whose truth is asked for."""
        if node is None:
            return UNKNOWN
        value = self.visit(node)
        if node.type == "boolean_operator":  # whose left side was asked already
            self.special_call(self._last_operand, TRUTH, node.child_by_field_name("right") or node)
            return value
        return self.special_call(value, TRUTH, node)

    def iterate(self, value: int, node: Node, *, is_async: bool = False) -> int:
        """Record that a value is gone through, and return its items."""
        self.special_call(value, "<async iterate>" if is_async else ITERATE, node)
        return self.out.wrap(Op.OPERATE, value, "iterate")

    def apply_implicitly(self, function: int, arguments: list[int], node: Node) -> int:
        """Record a call that the language makes of something written, and return its result."""
        call = self.out.wrap(Op.CALL, function, *arguments)
        self.refer(Use.IMPLICIT, function, node)
        self.out.flow(call, self.line(node), self.owner)
        return call

    def last_name(self, value: int) -> str:
        """Return an expression's last name, also of one that is imported in one of several ways."""
        node = self.out.expressions[value]
        if node[0] == Op.DEF:
            return self.out.definitions[node[1]].name
        key = self.out.facts.key(value)
        if not key and node[0] == Op.UNION:
            keys = {self.out.facts.key(named) for named in self.out.facts.named(value)}
            return keys.pop() if len(keys) == 1 else ""
        return key

    def name(self, name: str) -> int:
        scope: Scope | None = self.scope
        outside = False
        while scope is not None and name not in scope.names:
            outside = outside or scope is self.body_scope
            scope = scope.parent
        value = self.make(Op.NAME, name, FILE) if scope is None else scope.names[name]
        if outside:
            self.outer_reads[name] = value
        return value

    def use_name(self, use: int, name: str, line: int) -> int:
        out, value = self.out, self.scope.names.get(name)
        if value is None:
            value = self.name(name)
        if use != Use.READ:
            out.refer(use, value, line, self.owner)
            return value
        # Reading a local is no new use of what it was assigned.
        node = out.expressions[value]
        operator = node[0]
        if operator == Op.DEF or operator == Op.NAME:
            if name == (out.definitions[node[1]].name if operator == Op.DEF else node[1]):
                out.references.append((use, value, line, self.owner))
        elif operator == Op.UNION:
            for named in node[1:]:
                if out.expressions[named][0] != Op.MEMBER and out.facts.key(named) == name:
                    out.refer(use, named, line, self.owner)
        return value

    def use_dotted(self, use: int, names: list[str], line: int) -> int:
        """Record a use of the last of some names with dots between them, and reads of the rest."""
        left = len(names) - 1
        if not left:
            return self.use_name(use, names[0], line)
        value = self.use_name(Use.READ, names[0], line)
        out = self.out
        while left:
            value = out.make(Op.MEMBER, value, names[-left])
            left -= 1
            out.references.append((Use.READ if left else use, value, line, self.owner))
        return value

    def on_identifier(self, node: Node) -> int:
        name = self.source[node.start_byte : node.end_byte].decode("utf-8", "replace")
        return self.use_name(Use.READ, name, node.start_point[0] + 1)

    def on_attribute(self, node: Node, use: int = Use.READ) -> int:
        start, end = node.start_byte, node.end_byte
        if end - start < _MAX_DOTTED_BYTES and (names := _dotted_names(self.source[start:end])):
            return self.use_dotted(use, names, node.start_point[0] + 1)
        receiver = self.visit(node.child_by_field_name("object"))
        name = node.child_by_field_name("attribute")
        if name is None:
            return UNKNOWN
        text = self.text(name)
        if text == "__class__":
            value = self.out.wrap(Op.TYPE_OF, receiver)
            if use == Use.READ:
                return value
        else:
            value = self.make(Op.MEMBER, receiver, text)
        self.out.refer(use, value, name.start_point[0] + 1, self.owner)
        return value

    def use(self, use: int, node: Node | None) -> int:
        """Visit `node` as a callee or a base class."""
        if node is None:
            return UNKNOWN
        kind = node.type
        if kind == "attribute":
            return self.on_attribute(node, use)
        if kind == "identifier":
            return self.use_name(use, self.text(node), node.start_point[0] + 1)
        if kind == "parenthesized_expression" and len(inner := self.parts(node)) == 1:
            return self.use(use, inner[0])
        if kind in ("list_splat", "dictionary_splat") and (inner := self.parts(node)):
            # The grammar reads `*f(x)` as a call of `*f` in some places.
            return self.use(use, inner[0])
        if kind == "subscript" and self.is_generic(node):
            return self.apply(self.use(use, node.child_by_field_name("value")), node)
        value = self.visit(node)
        if kind in ("call", "conditional_expression", "boolean_operator"):
            self.out.refer(use, value, node.end_point[0] + 1, self.owner)
        return value

    def call(self, node: Node) -> int:
        """Visit a call. `on_call` adds what else a call may do."""
        arguments = node.child_by_field_name("arguments")
        if arguments is None:
            self.use(Use.CALL, node.child_by_field_name("function"))
            return UNKNOWN
        out, start, opening = self.out, node.start_byte, arguments.start_byte
        line = arguments.start_point[0] + 1
        is_short = opening - start < _MAX_DOTTED_BYTES
        if is_short and (names := _dotted_names(self.source[start:opening])):
            callee = self.use_dotted(Use.CALL, names, line)
        else:
            callee = self.use(Use.CALL, node.child_by_field_name("function"))
        named = out.expressions[callee]
        key = named[2] if named[0] == Op.MEMBER else self.last_name(callee)
        given = arguments.named_children if arguments.type == "argument_list" else [arguments]
        if key in _TYPING_CALLS and self.is_from_typing(callee):
            return self.typing_call(key, given)
        values, labelled, passes = self.arguments(given, key) if given else ([], [], False)
        if named[0] == Op.NAME:
            if (special := self.builtin_call(key, values, given, node)) is not None:
                return special
        elif key in _DELEGATING:
            self.delegating_call(key, values, node)
        while values and not values[-1]:
            values.pop()
        if not callee:
            return UNKNOWN
        call = out.make(Op.CALL, callee, *values, *labelled)
        if passes and _is_assertion(key) and self.source.startswith(b"self.", start):
            passes = False
        if passes or not key or named[0] == Op.UNION:
            out.flow(call, line, self.owner)
        return out.flowing(call, *values[:1]) if key in _WRAPPING else call

    def delegating_call(self, key: str, values: list[int], node: Node) -> None:
        """Record the special methods that `copy` and the methods of a literal string call."""
        if key in ("copy", "deepcopy"):
            if len(values) == 1:
                self.special_call(values[0], f"<{key}>", node)
        elif self.source[node.start_byte] in _QUOTES:
            for value in values:
                self.special_call(value, FORMAT if key == "format" else ITERATE, node)

    def arguments(self, given: list[Node], function: str) -> tuple[list[int], list[int], bool]:
        """Return a call's arguments whose positions are known, its labelled ones, and whether any
        is more than a literal."""
        values: list[int] = []
        labelled: list[int] = []
        is_placed, passes = True, False
        for argument in given:
            kind = argument.type
            if kind in _LITERALS:
                if kind == "string" and self.source[argument.start_byte] not in _QUOTES:
                    self.visit(argument)
                if is_placed:
                    values.append(UNKNOWN)
                continue
            passes = True
            if kind not in _UNPLACED:
                value = (
                    self.on_identifier(argument) if kind == "identifier" else self.visit(argument)
                )
                if is_placed:
                    values.append(value)
            elif kind == "keyword_argument":
                written = argument.child_by_field_name("value")
                if function in _TAKING_KEY and values and written and self.label(argument) == "key":
                    self.call_on_items(written, self.out.wrap(Op.OPERATE, values[0], "iterate"))
                elif (
                    (value := self.visit(written))
                    and value != self._str
                    and not self.is_scalar(value)
                    and (label := self.label(argument))
                ):
                    labelled.append(self.make(Op.KEYWORD, value, label))
            elif kind != "comment":
                spread = self.spread(value := self.visit_children(argument))
                if kind == "list_splat":
                    self.special_call(value, ITERATE, argument)
                if spread and (is_placed or kind != "list_splat"):
                    label = SPREAD[kind != "list_splat"]
                    (labelled if label == "**" else values).append(
                        self.make(Op.KEYWORD, spread, label)
                    )
                is_placed = False
        return values, labelled, passes

    def label(self, argument: Node) -> str:
        name = argument.child_by_field_name("name")
        return "" if name is None else self.text(name)

    def spread(self, value: int) -> int:
        """Return the parameter, if a value is the `*args` or `**kwargs` of a function."""
        expressions = self.out.expressions
        node = expressions[value]
        items = expressions[node[-1]] if node[0] == Op.APPLY else ()
        is_parameter = items[:1] == (Op.FLOWING,) and expressions[items[-1]][0] == Op.PARAMETER
        return items[-1] if is_parameter and items[-1] in self.collectors else UNKNOWN

    def call_on_items(self, function: Node, item: int) -> None:
        """Visit a function that a builtin calls with each item."""
        if function.type == "lambda":
            self.on_lambda(function, item)
        else:
            self.apply_implicitly(self.visit(function), [item], function)

    def builtin_call(self, name: str, values: list[int], given: list[Node], at: Node) -> int | None:
        """Record what a builtin calls. Return its result, unless the prelude is to tell that."""
        if name == "super":
            return self.super_of(values)
        if name == "type" and len(values) == 1:
            return self.out.wrap(Op.TYPE_OF, values[0])
        if name in ("getattr", "hasattr") and len(values) > 1 and len(given) > 1:
            if found := self.named_attribute(values[0], given[1], name):
                return self.out.flowing(found, *values[2:3]) if name == "getattr" else UNKNOWN
        elif name in ("setattr", "delattr") and len(values) > 1 and len(given) > 1:
            self.named_attribute(values[0], given[1], name)
        elif name in ("isinstance", "issubclass"):
            return self.make(Op.BUILTIN, "int")
        elif name in ("map", "filter") and len(values) > 1:
            items = [self.iterate(value, at) for value in values[1:]]
            if (key := BUILTIN_CALLS.get(self.text(given[0]))) is not None:
                self.special_call(items[0], key, at)
            elif given[0].type != "lambda":
                self.apply_implicitly(values[0], items, given[0])
        elif name in BUILTIN_CALLS and (len(values) == 1 or name not in ("min", "max")):
            for value in values if name in ("print", "zip") else values[:1]:
                self.special_call(value, BUILTIN_CALLS[name], at)
        return None

    def is_from_typing(self, value: int) -> bool:
        """Whether a name is imported from `typing`.

        Other libraries have a `cast` too, and its strings are data.
        """
        node = self.out.expressions[value]
        if node[0] == Op.DEF and (named := self.out.definitions[node[1]]).kind == "import":
            return self.is_from_typing(named.value)
        if node[0] == Op.MEMBER or node[0] == Op.UNION:
            return self.is_from_typing(node[1])
        return node[0] == Op.MODULE and "typing" in node[1]

    def named_attribute(self, receiver: int, string: Node, function: str) -> int:
        """Record `getattr(x, "name")` as `x.name`, or the prefix of a name that is computed."""
        names = self.literal_names(string)
        if not names:
            string = self.last_assigned.get(self.text(string).partition(".")[0], string)
            prefix = _PREFIX.match(self.source, string.start_byte, string.end_byte)
            if prefix is None or function != "getattr":
                return UNKNOWN
            members = self.out.wrap(Op.PREFIXED, receiver, (prefix[1] or prefix[2]).decode())
            self.out.flow(members, self.line(string), self.owner)
            return members
        named = [self.make(Op.MEMBER, receiver, name) for name, _ in names]
        for member, (_, node) in zip(named, names, strict=True):
            self.refer(Use.READ, member, node)
        return self.out.union([*named, UNKNOWN])

    def literal_names(self, node: Node) -> list[tuple[str, Node]]:
        """Return the names that a string is, or that a variable holds or goes through in a loop."""
        for _ in range(_MAX_VARIABLES):
            if node.type == "identifier":
                node = self.last_assigned.get(self.text(node), node)
        is_listed = node.type in ("tuple", "list", "set", "expression_list")
        strings = node.named_children if is_listed and node.child_count < 2 * _MAX_ITEMS else [node]
        return [(name, s) for s in strings if (name := self.string_value(s)).isidentifier()]

    def super_of(self, arguments: list[int]) -> int:
        owner = self.enclosing_class
        if arguments:
            named = self.out.expressions[arguments[0]]
            if named[0] == Op.DEF and self.out.definitions[named[1]].kind == "class":
                owner = named[1]
            elif self.last_name(arguments[0]) != self.out.definitions[owner].name:
                return UNKNOWN  # the search starts after a class that only the linker could find
        return self.make(Op.SUPER, owner) if owner else UNKNOWN

    def typing_call(self, function: str, given: list[Node]) -> int:
        arguments = [node for node in given if not node.is_extra]
        if function == "TypeVar":
            bounds = [
                node.child_by_field_name("value") if node.type == "keyword_argument" else node
                for node in arguments[1:]
                if node.type != "keyword_argument" or self.text(node).startswith("bound")
            ]
            types = [self.annotation(bound) for bound in bounds]
            for node in arguments[1:]:
                if node.type == "keyword_argument" and self.text(node).startswith("default"):
                    self.annotation(node.child_by_field_name("value"))
            return self.make(Op.KEYWORD, self.out.union(types or [UNKNOWN]), "TypeVar")
        if len(arguments) != 2 or "keyword_argument" in (arguments[0].type, arguments[1].type):
            for argument in arguments:
                self.visit(argument)
            return UNKNOWN
        if function == "NewType":
            return self.annotation(arguments[1])
        self._in_annotation -= 1
        self.visit(arguments[1])
        self._in_annotation += 1
        return self.out.wrap(Op.INSTANCE, self.annotation(arguments[0]))

    def string_value(self, node: Node) -> str:
        """The text of a plain string, or "" for any other."""
        parts = node.named_children if node.type == "string" else []
        plain = len(parts) == 3 and parts[1].type == "string_content"
        return self.text(parts[1]) if plain else ""

    def on_string(self, node: Node) -> int:
        start = node.start_byte
        if self.source[start] not in _QUOTES and self.source.find(b"{", start, node.end_byte) >= 0:
            for child in node.named_children:
                if child.type == "interpolation":
                    self.interpolate(child)
        return self._str

    def interpolate(self, node: Node) -> None:
        parts = self.parts(node)
        values = [self.visit(part) for part in parts]
        marks = [self.text(part) for part in parts if part.type == "type_conversion"]
        if values:
            self.special_call(
                values[0], FORMAT if not marks else STR if marks == ["!s"] else REPR, node
            )

    on_concatenated_string = on_parenthesized_expression = Walker.visit_children

    def on_none(self, node: Node) -> int:
        return self.make(Op.BUILTIN, "None")

    def on_integer(self, node: Node) -> int:
        return self.make(Op.BUILTIN, "int")

    on_float = on_true = on_false = on_integer

    def on_not_operator(self, node: Node) -> int:
        self.test(node.child_by_field_name("argument"))
        return self.on_integer(node)

    def on_unary_operator(self, node: Node) -> None:
        sign = self.source[node.start_byte : node.start_byte + 1].decode(errors="replace")
        self.special_call(self.visit_children(node), f"<u{sign}>", node)

    def on_comparison_operator(self, node: Node) -> None:
        values = [self.visit(part) for part in self.parts(node)]
        signs = node.children_by_field_name("operators")
        for left, sign, right in zip(values, signs, values[1:], strict=False):
            if sign.type in ("in", "not in"):
                self.special_call(right, "<in>", sign)
            elif sign.type in _MIRRORED:
                self.special_call(left, f"<{sign.type}>", sign)
                if sign.type in ("==", "!=") or self.is_scalar(left):
                    self.special_call(right, f"<{_MIRRORED[sign.type]}>", sign)

    def on_keyword_argument(self, node: Node) -> None:
        self.field(node, "value")

    def on_list_splat(self, node: Node) -> None:
        self.iterate(self.visit_children(node), node)

    def element(self, items: list[int]) -> int:
        """The type of a display's items, if that is short to say: tables can be long."""
        if len(items) > 1:
            items = [self.without_arguments(item) for item in items]
        return self.out.union(items) if 0 < len(set(items)) <= 4 else UNKNOWN

    def contents(self, element: int, items: list[int]) -> int:
        """Return a container's type argument: `element`, and to value flow each of the items."""
        flowing = [item for item in dict.fromkeys(items) if item and not self.is_scalar(item)]
        if not flowing:
            return element
        return self.make(Op.FLOWING, element, *[i for i in flowing[:_MAX_ITEMS] if i != element])

    def without_arguments(self, value: int) -> int:
        node = self.out.expressions[value]
        return self.make(Op.CALL, node[1]) if node[0] == Op.CALL else value

    def on_list(self, node: Node) -> int:
        items = [self.visit(item) for item in self.parts(node)]
        # A list of literals, or an empty one, may hold anything later.
        literal = {self.out.expressions[item][0] for item in items} <= {Op.BUILTIN}
        return self.builtin(
            node.type, UNKNOWN if literal else self.contents(self.element(items), items)
        )

    on_set = on_list

    def on_tuple(self, node: Node) -> int:
        parts = self.parts(node)
        items = [self.visit(item) for item in parts]
        if 0 < len(items) <= 6 and all(item.type != "list_splat" for item in parts):
            return self.make(Op.TUPLE, *items)
        return self.builtin("tuple", self.contents(self.element(items), items))

    on_expression_list = on_tuple

    def on_dictionary(self, node: Node) -> int:
        values = []
        for part in self.parts(node):
            value = self.visit_children(part)
            values.append(
                value if part.type == "pair" else self.out.wrap(Op.OPERATE, value, "index")
            )
        element = self.element([v for v in values if self.out.expressions[v][0] == Op.CALL])
        element = element and self.out.union([element, UNKNOWN])
        return self.builtin("dict", UNKNOWN, self.contents(element, values))

    def on_lambda(self, node: Node, first: int = UNKNOWN) -> int:
        outer, inner = self.scope, self.function_scope()
        for parameter in self.parts(node.child_by_field_name("parameters")):
            self.field(parameter, "value")
            if name := self.parameter_name(parameter):
                inner.bind(self.text(name), first)
                first = UNKNOWN
        self.scope = inner
        result = self.field(node, "body")
        self.scope = outer
        return self.make(Op.FUNCTION, result)

    @staticmethod
    def parameter_name(node: Node | None) -> Node | None:
        while node is not None and node.type != "identifier":
            node = node.named_child(0) if node.named_child_count else None
        return node

    def on_conditional_expression(self, node: Node) -> int:
        parts = self.parts(node)
        if len(parts) != 3:
            return self.visit_children(node)
        self.test(parts[1])
        values = []
        for branch, holds in ((parts[0], True), (parts[2], False)):
            undo = self.narrow(parts[1], holds=holds)
            values.append(self.visit(branch))
            self.widen(undo)
        return self.out.union(values)

    def on_boolean_operator(self, node: Node) -> int:
        left = node.child_by_field_name("left")
        first = self.test(left)
        operator = node.child_by_field_name("operator")
        both = operator is not None and operator.type == "and"
        # Looking into a long chain at each of its links would be quadratic.
        nested = left is not None and left.descendant_count > 200
        undo = [] if nested else self.narrow(left, holds=both)
        second = self._last_operand = self.field(node, "right")
        self.widen(undo)
        return second if both else self.out.union([first, second])

    def narrow(self, test: Node | None, *, holds: bool) -> list[tuple[str, int]]:
        """Bind what `isinstance` tests say of locals, and return what those were before."""
        undo: list[tuple[str, int]] = []
        if test is None or self.source.find(b"isinstance(", test.start_byte, test.end_byte) < 0:
            return undo
        pending: list[tuple[Node | None, bool]] = [(test, holds)]
        while pending:
            test, holds = pending.pop()
            kind = test.type if test else ""
            if test and kind in ("not_operator", "parenthesized_expression"):
                pending += [(part, holds != (kind == "not_operator")) for part in self.parts(test)]
            elif test and kind == "boolean_operator":
                operator = test.child_by_field_name("operator")
                if operator and (operator.type == "and") == holds:
                    pending += [(part, holds) for part in self.parts(test)]
            elif test and holds and _ISINSTANCE.match(self.source, test.start_byte):
                arguments = self.parts(test.child_by_field_name("arguments"))
                name, classes = map(self.text, arguments) if len(arguments) == 2 else ("", "")
                if self.is_local(name) and classes.rpartition(".")[2] not in PROTOCOLS:
                    undo.append((name, self.name(name)))
                    self.scope.bind(name, self.instance_of(arguments[1]))
        return undo

    def instance_of(self, classes: Node) -> int:
        """An object of the class, or of one in the tuple of classes, that was already visited."""
        references = self.out.facts.references
        count = len(references)
        choices = self.parts(classes) if classes.type == "tuple" else [classes]
        types = self.out.union([self.annotation(choice) for choice in choices] or [UNKNOWN])
        del references[count:]
        return self.out.wrap(Op.OPERATE, types, "instance")

    def widen(self, undo: list[tuple[str, int]]) -> None:
        for name, before in reversed(undo):
            self.scope.bind(name, before)

    def is_local(self, name: str) -> bool:
        holder = self.scope.holder(name)
        if holder is None or holder is self.module_scope or holder in self.class_scopes:
            return False
        return bool(self.out.expressions[holder.names[name]][0] != Op.DEF)

    def on_binary_operator(self, node: Node) -> int:
        left, right = self.field(node, "left"), self.field(node, "right")
        operator = node.child_by_field_name("operator")
        if operator is not None:
            self.operate(left, operator, right, node)
        if self.out.expressions[left][0] == Op.BUILTIN and left in (right, self._str):
            return left
        if operator is None or operator.type not in _BINARY_METHODS:
            return UNKNOWN
        if operator.type == "|" and self.scope is self.module_scope:
            return self.out.union([left, right])  # most likely an alias of a union type
        result = self.out.wrap(Op.OPERATE, left, _BINARY_METHODS[operator.type])
        is_display = self.out.expressions[right][0] in (Op.APPLY, Op.TUPLE)
        return self.out.flowing(result, right) if is_display else result

    def operate(self, left: int, operator: Node, right: int, node: Node) -> None:
        """Record the calls that a binary or an in-place operator makes."""
        expressions, sign = self.out.expressions, operator.type
        if sign == "%" and left == self._str:
            marks = re.findall(
                rb"%[-\d.]*([a-z])", self.source[node.start_byte : operator.start_byte]
            )
            items = expressions[right][1:] if expressions[right][0] == Op.TUPLE else (right,)
            for mark, item in zip(marks, items, strict=False):
                if mark in b"sr":
                    self.special_call(item, STR if mark == b"s" else REPR, operator)
            return
        self.special_call(left, f"<{sign}>", operator)
        # The right side is not asked if both are of one type.
        ours, theirs = [
            n[1] if n[0] == Op.FLOWING else n for n in (expressions[left], expressions[right])
        ]
        if ours != theirs:
            self.special_call(right, f"<r{sign.removesuffix('=')}>", operator)

    def on_await(self, node: Node) -> int:
        return self.out.wrap(
            Op.OPERATE, self.special_call(self.visit_children(node), "<await>", node), "await"
        )

    def on_yield(self, node: Node) -> None:
        value = self.visit_children(node)
        delegates = any(child.type == "from" for child in node.children)
        self.yielded.append(self.iterate(value, node) if delegates else value)

    def is_generic(self, subscript: Node) -> bool:
        """Whether `X[...]` looks like a type. In an expression, only the spelling can tell."""
        base = subscript.child_by_field_name("value")
        if base is not None and base.type == "attribute":
            base = base.child_by_field_name("attribute")
        if base is None or base.type != "identifier":
            return False
        name = self.text(base).lstrip("_")
        if name in _GENERIC_BUILTINS:
            return self.scope.holder(name) is None
        return name[:1].isupper() and not name.isupper()

    def apply(self, base: int, subscript: Node) -> int:
        arguments = subscript.children_by_field_name("subscript")
        return self.out.wrap(Op.APPLY, base, *[self.annotation(node) for node in arguments])

    def on_delete_statement(self, node: Node) -> None:
        for part in self.parts(node):
            for target in self.parts(part) if part.type == "expression_list" else [part]:
                if target.type == "subscript":
                    self.on_subscript(target, "<del[]>")
                else:
                    self.visit(target)

    def on_raise_statement(self, node: Node) -> None:
        for place, part in enumerate(self.parts(node)):
            value = self.visit(part)
            is_named = not place and part.type in ("identifier", "attribute")
            if is_named and self.last_name(value)[:1].isupper():
                self.refer(Use.IMPLICIT, value, part)  # a class is called first

    def on_subscript(self, node: Node, key: str = "<[]>") -> int:
        if self.is_generic(node):
            self.subscripted = UNKNOWN
            return self.annotation(node)
        container = self.special_call(self.field(node, "value"), key, node)
        indexes = node.children_by_field_name("subscript")
        for index in indexes:
            self.visit(index)
        self.subscripted = container
        if len(indexes) == 1 and indexes[0].type == "slice":
            return container
        if len(indexes) == 1 and (position := self.text(indexes[0])) in ("0", "1", "2", "3"):
            return self.out.wrap(Op.ITEM, container, int(position))
        is_constant = len(indexes) == 1 and indexes[0].type in _LITERALS
        return self.out.wrap(Op.OPERATE, container, ENTRY if is_constant else "index")
