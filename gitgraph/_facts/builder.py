"""How extractors put facts together."""

from collections.abc import Iterable
from typing import Any

from gitgraph._facts.model import (
    FILE,
    FILE_NAME,
    FUNCTION_KINDS,
    HAS_FIRST,
    HAS_MANY,
    MAX_NESTING,
    MIXED_KEY,
    UNKNOWN,
    Definition,
    Expression,
    Facts,
    Flag,
    Op,
    Use,
)

#: Deeper expressions become unknown, which bounds the linker's recursion.
MAX_DEPTH = 40
MAX_ALTERNATIVES = 8


class Builder:
    """Expressions are numbers, and equal ones get the same number. Unused ones cost nothing:
    only those that a definition or reference reaches are stored."""

    def __init__(self, language: str, lines: int = 1) -> None:
        self.facts = Facts(language)
        self.definitions = self.facts.definitions
        self.expressions = self.facts.expressions
        self.references = self.facts.references
        self.definitions.append(Definition(FILE_NAME, "module", FILE, 1, 1, lines))
        self._numbers: dict[Expression, int] = {(Op.UNKNOWN,): UNKNOWN}
        self._depths = [0]
        self._nesting = [0]
        self._registries: dict[str, int] = {}
        self._registered: dict[str, None] = {}

    def make(self, *node: Any) -> int:
        """The expression `(operator, *operands)`."""
        number = self._numbers.get(node)
        if number is None:
            depths, depth = self._depths, 0
            if HAS_MANY[node[0]]:
                for operand in node[1:]:
                    if depths[operand] > depth:
                        depth = depths[operand]
            elif HAS_FIRST[node[0]]:
                depth = depths[node[1]]
            if depth >= MAX_DEPTH:
                keeps_name = node[0] in (Op.MEMBER, Op.TYPE_MEMBER)
                return self.make(node[0], UNKNOWN, node[2]) if keeps_name else self._cut(node)
            number = self._numbers[node] = len(depths)
            self.expressions.append(node)
            depths.append(depth + 1)
        return number

    def _cut(self, node: Expression) -> int:
        """A call that is too deep keeps its callee's name, so that it still counts as a call."""
        if node[0] != Op.CALL:
            return UNKNOWN
        callee = node[1]
        if self._depths[callee] >= MAX_DEPTH:
            key = self.facts.key(callee)
            callee = self.make(Op.MEMBER, UNKNOWN, key) if key else UNKNOWN
        return self.make(Op.CALL, callee, *[UNKNOWN] * (len(node) - 2))

    def wrap(self, operator: int, operand: int, *rest: Any) -> int:
        """Make an expression as `make` does, for operators that know nothing of an unknown
        operand."""
        return self.make(operator, operand, *rest) if operand else UNKNOWN

    def union(self, alternatives: Iterable[int]) -> int:
        flat: dict[int, None] = {}
        for alternative in alternatives:
            node = self.expressions[alternative]
            if node[0] == Op.UNION:
                for item in node[1:]:
                    flat[item] = None
            else:
                flat[alternative] = None
        items = list(flat)
        if len(items) > MAX_ALTERNATIVES:
            items = list(dict.fromkeys([*items[: MAX_ALTERNATIVES - 1], UNKNOWN]))
        return items[0] if len(items) == 1 else self.make(Op.UNION, *items)

    def first(self, preferred: int, fallback: int) -> int:
        if preferred and fallback and preferred != fallback:
            return self.make(Op.FIRST, preferred, fallback)
        return preferred or fallback

    def define(self, definition: Definition) -> int:
        parent = self.definitions[definition.parent]
        if parent.kind in FUNCTION_KINDS or parent.flags & Flag.LOCAL:
            definition.flags |= Flag.LOCAL
        if self._nesting[definition.parent] == MAX_NESTING:
            definition.parent = parent.parent
        self._nesting.append(self._nesting[definition.parent] + 1)
        self.definitions.append(definition)
        return len(self.definitions) - 1

    def refer(self, use: int, expression: int, line: int, owner: int) -> None:
        """Record a use of what `expression` names. One that names nothing is dropped."""
        node = self.expressions[expression]
        references = self.references
        if (
            node[0] == Op.MEMBER
            or node[0] == Op.DEF
            or (node[0] == Op.NAME and use != Use.INVOKE and node[1])
        ):
            references.append((use, expression, line, owner))
        elif use == Use.INVOKE or (use == Use.IMPLICIT and node[0] == Op.CALL):
            for callee in self.facts.named(node[1]) if node[0] == Op.CALL else ():
                references.append((use, self.make(Op.CALL, callee, *node[2:]), line, owner))
        else:
            for named in self.facts.named(expression):
                references.append((use, named, line, owner))

    def imply(self, receiver: int, method: str, line: int, owner: int) -> None:
        """Record that the language calls a method of `receiver`, unless that is built in."""
        if self.expressions[receiver][0] not in (Op.UNKNOWN, Op.BUILTIN):
            self.refer(Use.IMPLICIT, self.make(Op.MEMBER, receiver, method), line, owner)

    def flowing(self, known: int, *others: int) -> int:
        """Return an expression that means `known`, and to value flow also any of `others`."""
        more = [other for other in dict.fromkeys(others) if other and other != known]
        return self.make(Op.FLOWING, known, *more) if more else known

    def flow(self, expression: int, line: int, owner: int) -> None:
        """Record a CALL, STORE or PREFIXED for value flow, besides any use of a name in it."""
        if expression:
            self.references.append((Use.FLOW, expression, line, owner))

    def store(self, place: int, value: int, line: int, owner: int) -> None:
        """Record that a value is put into what `place` names, or into an operation's result on it.

        Its items are `OPERATE(place, "index")`, and what it returns `OPERATE(place, "return")`.
        """
        if self.expressions[value][0] not in (Op.UNKNOWN, Op.BUILTIN):
            store = (Op.STORE, place, value)
            if self.facts.key(self.facts.place(store)[0]):
                self.flow(self.make(*store), line, owner)

    def register(self, registry: str, name: str, value: int, line: int) -> None:
        """Put a value under a name by which a framework finds it, for `Project.registered`.

        If the value names a definition, `name` is an alias of it, so edges may have that key.
        """
        if registry not in self._registries:
            holder = Definition(f"<{registry}>", "export", FILE, 1, 1, 1)
            self._registries[registry] = self.define(holder)
        entry = Definition(name, "export", self._registries[registry], line, line, line, 0, value)
        self.define(entry)
        self._registered[f"<{registry}>{name}"] = None

    def finish(self) -> Facts:
        # The encoder keeps parents first only if all that is inside a local is local.
        is_mixed = False
        for definition in self.definitions:
            definition.flags |= self.definitions[definition.parent].flags & Flag.LOCAL
            is_mixed = is_mixed or len(definition.bases) > 1
        if is_mixed:
            self.facts.tags.append(MIXED_KEY)
        self.facts.tags += self._registered
        return self.facts
