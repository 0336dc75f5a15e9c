"""The walk over a syntax tree that extractors share."""

from collections import deque
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple

from tree_sitter import Node

from gitgraph._facts.builder import Builder
from gitgraph._facts.language import Language
from gitgraph._facts.model import FILE, UNKNOWN, Definition, Facts, Op, Use
from gitgraph._facts.record import PARTLY
from gitgraph._syntax.grammars import parser_for
from gitgraph._syntax.repairs import Repair, respelled
from gitgraph._syntax.scope import Scope

#: What lies deeper in a tree is left out. Workers have a stack that holds this much.
MAX_TREE_DEPTH = 30_000


class Extracted(NamedTuple):
    #: None for a file that is skipped.
    facts: Facts | None
    note: str = ""


class Walker:
    """`visit` calls the method `on_<node type>`, or else visits the children.

    A method records the definitions and references in its node, and returns the expression for
    the node's value. Any child may be missing: trees of broken files are walked too.
    """

    # Python 3.11 is slower at every attribute and method of an object with over 30 in its dict.
    __slots__ = (
        "_deferred", "_depth", "language", "make", "out", "owner", "problem", "scope",
        "source",
    )  # fmt: skip

    #: Made in a file that the grammar misreads. They must do no harm to code that it reads well.
    REPAIRS: ClassVar[tuple[Repair, ...]] = ()
    #: Repairs that may lose something, and so are kept only if they leave no error.
    LOSSY_REPAIRS: ClassVar[tuple[Repair, ...]] = ()
    _handlers: ClassVar[dict[str, Callable[[Any, Node], int | None]]] = {}

    def __init_subclass__(cls) -> None:
        cls._handlers = {n[3:]: getattr(cls, n) for n in dir(cls) if n.startswith("on_")}

    def __init__(self, source: bytes, language: Language) -> None:
        self.source = source
        self.language = language
        self.out = Builder(language.name, source.count(b"\n") + (not source.endswith(b"\n")))
        self.make = self.out.make
        self.scope = Scope()
        #: The definition that references belong to, and the parent of new definitions.
        self.owner = FILE
        self.problem = ""
        self._depth = 0
        self._deferred: deque[tuple[Callable[[], object], Scope, int]] = deque()

    @classmethod
    def extract(cls, source: bytes, language: Language) -> Extracted:
        walker = cls(source, language)
        root = walker.parse()
        walker.walk(root)
        while walker._deferred:
            work, walker.scope, walker.owner = walker._deferred.popleft()
            work()
        walker.finish()
        if root.has_error:
            walker.problem = f"syntax error on line {_first_error(root).start_point[0] + 1}"
        extracted = Extracted(walker.out.finish(), walker.problem and PARTLY + walker.problem)
        # What points back at the walker would keep the tree until the collector finds the cycle.
        vars(walker).clear()
        return extracted

    def parse(self) -> Node:
        """Return the tree of the source, repaired if the grammar misreads it."""
        parser = parser_for(self.language.grammar or self.language.name)
        code, root = self.source, parser.parse(self.source).root_node
        for repairs, is_lossy in ((self.REPAIRS, False), (self.LOSSY_REPAIRS, True)):
            if repairs and self.is_misread(root) and (mended := respelled(code, repairs)) != code:
                tried = parser.parse(mended).root_node
                if not (is_lossy and self.is_misread(tried)):
                    code, root = mended, tried
        return root

    def is_misread(self, root: Node) -> bool:
        return root.has_error

    def walk(self, root: Node) -> None:
        self.visit(root)

    def finish(self) -> None:
        """Do what is left when the tree and all deferred work are done."""

    def visit(self, node: Node | None) -> int:
        if node is None:
            return UNKNOWN
        depth = self._depth
        if depth > MAX_TREE_DEPTH:
            self.problem = f"nested more than {MAX_TREE_DEPTH} deep on line {self.line(node)}"
            return UNKNOWN
        self._depth = depth + 1
        handler = self._handlers.get(node.type)
        value = None
        if handler is not None:
            value = handler(self, node)
        else:
            for child in node.named_children:
                self.visit(child)
        self._depth = depth
        return value or UNKNOWN

    def visit_children(self, node: Node) -> int:
        """Visit each child, and return the value of the last."""
        value = UNKNOWN
        for child in node.named_children:
            if not child.is_extra or child.is_error:
                value = self.visit(child)
        return value

    def field(self, node: Node, name: str) -> int:
        return self.visit(node.child_by_field_name(name))

    def defer(self, work: Callable[[], object], scope: Scope, owner: int) -> None:
        """Do `work` when what surrounds it has been walked: a body sees names bound after it."""
        self._deferred.append((work, scope, owner))

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode("utf-8", "replace")

    @staticmethod
    def line(node: Node) -> int:
        return node.start_point[0] + 1

    @staticmethod
    def parts(node: Node | None) -> list[Node]:
        """The named children, without comments."""
        parts = []
        for child in () if node is None else node.named_children:
            if not child.is_extra:
                parts.append(child)
        return parts

    def define(
        self,
        name: Node,
        kind: str,
        span: Node,
        *,
        flags: int = 0,
        value: int = UNKNOWN,
        parent: int | None = None,
        spelled: str | None = None,
    ) -> int:
        """Add a definition that is named by the token `name` (or `spelled`) and covers `span`."""
        row, column = span.end_point
        return self.out.define(
            Definition(
                (self.text(name) or "<missing>") if spelled is None else spelled,
                kind,
                self.owner if parent is None else parent,
                name.start_point[0] + 1,
                span.start_point[0] + 1,
                row + (column > 0),
                flags,
                value,
            )
        )

    def refer(self, use: int, expression: int, name: Node) -> None:
        self.out.refer(use, expression, name.start_point[0] + 1, self.owner)

    def imply(self, receiver: int, method: str, site: Node) -> None:
        """Record that the language calls a method of `receiver`, unless that is built in."""
        if self.out.expressions[receiver][0] not in (Op.UNKNOWN, Op.BUILTIN):
            self.refer(Use.IMPLICIT, self.make(Op.MEMBER, receiver, method), site)


def _first_error(node: Node) -> Node:
    while not node.is_error:
        inner = next((child for child in node.children if child.has_error), None)
        if inner is None:
            break
        node = inner
    return node
