"""What the readers of frameworks' idioms share."""

from collections.abc import Iterator, Sequence
from typing import ClassVar, NamedTuple

from tree_sitter import Node

from gitgraph._facts.model import FILE, UNKNOWN, Op, Use
from gitgraph._languages.python.flow import PythonFlow
from gitgraph._syntax.scope import Scope

_MAX_PEEKED = 200
_MAX_VARIABLES = 8
_GROUPS = frozenset({
    "list", "tuple", "set", "expression_list", "parenthesized_expression", "binary_operator",
    "conditional_expression", "boolean_operator", "unary_operator", "list_splat",
})  # fmt: skip


class Call(NamedTuple):
    node: Node
    callee: int
    #: The callee's last name, as it was before any `import ... as`.
    name: str
    #: What stands before the dot, or None.
    receiver: int | None
    positional: list[Node]
    #: Each keyword argument's whole node, by its name.
    keywords: dict[str, Node]

    def argument(self, position: int, keyword: str) -> Node | None:
        if keyword in self.keywords:
            return self.keywords[keyword].child_by_field_name("value")
        return self.positional[position] if 0 <= position < len(self.positional) else None


#: A parameter without a default: its name, the node of that, and whether it has a type.
Required = tuple[str, Node, bool]


class Function(NamedTuple):
    #: That of its definition.
    place: int
    #: A decorator that is not called has no arguments.
    decorators: list[Call]
    parameters: list[Required]
    scope: Scope

    def is_untyped(self, name: str) -> bool:
        for text, _, has_type in self.parameters:  # noqa: SIM110
            if text == name and not has_type:
                return True
        return False


class Reader:
    """Is shown each construct after the extractor has walked it."""

    #: The names of the calls that it is shown; None for all.
    CALLS: ClassVar[frozenset[str] | None] = frozenset()
    #: The calls whose values it knows, which matter also when a node is only peeked at.
    WITH_VALUES: ClassVar[frozenset[str]] = frozenset()

    #: The methods that it has, beside those that do nothing.
    READS: ClassVar[frozenset[str]] = frozenset()

    def __init_subclass__(cls) -> None:
        cls.READS = cls.READS.union(vars(cls))

    def __init__(self, walker: PythonFlow) -> None:
        self.walker = walker
        self.out = walker.out
        self.make = walker.make

    def call(self, call: Call) -> int:
        """Return what the call gives, if the framework says so."""
        return UNKNOWN

    def assignment(self, target: Node, right: Node, value: int) -> None:
        """Read `target = right`."""

    def dictionary(self, node: Node) -> None:
        """Read a display of a dictionary."""

    def subscript(self, node: Node, container: int) -> None:
        """Read `container[key]`."""

    def function(self, function: Function) -> None:
        """Read a function's head, before its body is walked."""

    def type(self, index: int, decorators: Sequence[Call]) -> None:
        """Read a class, after its body but before those of its methods."""

    def finish(self) -> None:
        """Record what had to wait for the whole file."""

    def peek(self, node: Node | None) -> int:
        """Return the value of a node that was walked already."""
        if node is None or node.descendant_count > _MAX_PEEKED:
            return UNKNOWN
        walker, references = self.walker, self.out.facts.references
        count, was_peeking, walker.is_peeking = len(references), walker.is_peeking, True
        value = walker.visit(node)
        walker.is_peeking = was_peeking
        del references[count:]
        return value

    def string(self, node: Node | None) -> str:
        return self.walker.string_value(node) if node else ""

    def choices(self, node: Node | None) -> Iterator[Node]:
        """Yield what a node is, lists or chooses from, also through a few variables."""
        pending, seen = [node] if node else [], set[str]()
        while pending:
            node = pending.pop()
            name = self.walker.text(node) if node.type == "identifier" else ""
            if node.type in _GROUPS:
                pending += reversed(node.named_children)
            elif name not in self.walker.last_assigned:
                yield node
            elif name not in seen and len(seen) < _MAX_VARIABLES:
                seen.add(name)
                pending.append(self.walker.last_assigned[name])

    def strings(self, node: Node | None) -> Iterator[tuple[str, Node]]:
        """Yield each plain string among a node's `choices`, with its own node."""
        return ((text, choice) for choice in self.choices(node) if (text := self.string(choice)))

    def pairs(self, node: Node | None) -> Iterator[tuple[str, Node, Node | None]]:
        """Yield the text and node of each plain key of a dictionary, with its value."""
        for pair in node.named_children if node and node.type == "dictionary" else ():
            key = pair.child_by_field_name("key") if pair.type == "pair" else None
            if key and (text := self.string(key)):
                yield text, key, pair.child_by_field_name("value")

    def within(self, space: str, name: str, subject: int | None = None) -> int:
        """Return what a name means to a framework, as seen from `subject` or else the file."""
        subject = self.make(Op.DEF, FILE) if subject is None else subject
        return self.make(Op.MEMBER, self.make(Op.OPERATE, subject, space), name)

    def use(self, expression: int, node: Node, use: int = Use.READ) -> int:
        self.walker.refer(use, expression, node)
        return expression

    def parsed(self, node: Node | None) -> Call | None:
        """Return a call that was walked already, or None for any other node."""
        if node is None or node.type != "call":
            return None
        return parse_call(self.walker, node, self.peek(node.child_by_field_name("function")))

    def decorator(self, node: Node) -> Call:
        inner = node.named_child(0) or node
        return self.parsed(inner) or parse_call(self.walker, inner, self.peek(inner))

    def bind(self, function: Function, name: str, value: int, *, is_sure: bool = True) -> None:
        """Say what a parameter holds, if it has no type. What was known of it is the fallback."""
        if function.is_untyped(name):
            usual = function.scope.names.get(name, UNKNOWN)
            both = self.out.first(value, usual) if is_sure else self.out.union([value, usual])
            function.scope.bind(name, both)


def parse_call(walker: PythonFlow, node: Node, callee: int) -> Call:
    positional, keywords = [], {}
    arguments = node.child_by_field_name("arguments")
    for argument in () if arguments is None else arguments.named_children:
        if argument.type != "keyword_argument":
            if not argument.is_extra:
                positional.append(argument)
        elif name := argument.child_by_field_name("name"):
            keywords[walker.text(name)] = argument
    named = walker.out.expressions[callee]
    receiver = named[1] if named[0] == Op.MEMBER else None
    return Call(node, callee, walker.original_name(callee), receiver, positional, keywords)
