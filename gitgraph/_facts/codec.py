"""Facts to a record and back. docs/format.md specifies the bytes."""

from array import array
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from operator import itemgetter
from typing import Any, NamedTuple

import msgpack

from gitgraph._errors import DamagedError
from gitgraph._facts.model import (
    ALIAS_KINDS,
    HAS_FIRST,
    HAS_MANY,
    HIDDEN_KINDS,
    KINDS,
    MAX_NESTING,
    OPERANDS,
    Definition,
    Expression,
    Facts,
    Flag,
    Op,
    Reference,
    Use,
)
from gitgraph._facts.record import ALIASED, DEFINED, ONLY_FIELD, USED, Content, first_column, unpack

_KIND_NUMBERS = {kind: number for number, kind in enumerate(KINDS)}
_MAX_NAME = 4096
_USES = 8
_NAMELESS = "<anonymous>"
#: Whatever walks an expression may recurse. Extractors stay well below this.
_MAX_DEPTH = 64
#: More than any line's number.
_LAST = 1 << 29
#: By operator, the place and letter of each operand that is no expression.
_PLAIN_OPERANDS = [
    [(place, letter) for place, letter in enumerate(letters, 1) if letter in "sdn"]
    for letters in OPERANDS
]


class _Columns(NamedTuple):
    """Numbers of one sort compress better side by side."""

    header: list[int]
    kinds: list[int]
    lines: list[int]
    shapes: list[int]
    strings: list[int]
    operators: list[int]
    operands: list[int]
    uses: list[int]
    targets: list[int]
    owners: list[int]


def _signed(number: int) -> int:
    return number << 1 if number >= 0 else (-number << 1) - 1


def _unsigned(number: int) -> int:
    return -(number + 1 >> 1) if number & 1 else number >> 1


class _Encoder:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.columns = _Columns(*[[] for _ in _Columns._fields])
        self.strings: dict[str, int] = {}
        #: The stored number of each expression; -1 until it is stored.
        self.numbers = [0] + [-1] * (len(facts.expressions) - 1)
        self.latest = 0
        self._operators, self._operands = self.columns.operators, self.columns.operands
        self._strings = self.columns.strings
        # Local definitions go last, so that editing a body leaves the others' numbers alone.
        positions = [0]
        ranks = [0]
        for definition in facts.definitions[1:]:
            above = positions[definition.parent]
            position = definition.line if definition.line > above else above
            positions.append(position)
            ranks.append(position + _LAST if definition.flags & Flag.LOCAL else position)
        self.order = sorted(range(len(ranks)), key=ranks.__getitem__)
        self.renumbered = sorted(range(len(ranks)), key=self.order.__getitem__)

    def string(self, text: str, out: list[int]) -> None:
        number = self.strings.get(text)
        if number is None:
            self.strings[text] = len(self.strings) + 1
        out.append(number or 0)

    def expression(self, old: int) -> None:
        """Store an expression that is new."""
        node, numbers, operands = self.facts.expressions[old], self.numbers, self._operands
        operator = node[0]
        if operator == Op.MEMBER:  # half of all expressions
            if numbers[node[1]] < 0:
                self.expression(node[1])
            number = numbers[node[1]]
            operands.append(0 if number == self.latest else number + 1)
            self._operators.append(operator)
            if node[2] in self.strings:
                self._strings.append(self.strings[node[2]])
            else:
                self._strings.append(0)
                self.strings[node[2]] = len(self.strings) + 1
        elif HAS_MANY[operator]:
            parts = node[1:]
            for part in parts:
                if numbers[part] < 0:
                    self.expression(part)
            self._operators += (operator, len(node) - len(OPERANDS[operator]))
            latest = self.latest
            for part in parts:
                number = numbers[part]
                operands.append(0 if number == latest else number + 1)
        else:
            # Of the other operators, only the first operand can be an expression.
            if HAS_FIRST[operator]:
                if numbers[node[1]] < 0:
                    self.expression(node[1])
                number = numbers[node[1]]
                operands.append(0 if number == self.latest else number + 1)
            self._operators.append(operator)
            for place, letter in _PLAIN_OPERANDS[operator]:
                if letter == "s":
                    self.string(node[place], self._strings)
                else:
                    operands.append(self.renumbered[node[place]] if letter == "d" else node[place])
        numbers[old] = self.latest = self.latest + 1

    def definitions(self) -> None:
        kinds, lines, strings = self.columns.kinds, self.columns.lines, self._strings
        line = 0
        expressions: list[int] = []
        for definition in map(self.facts.definitions.__getitem__, self.order):
            parameters, bases, generics = (
                definition.parameters,
                definition.bases,
                definition.generics,
            )
            self.string(definition.name, strings)
            kind, parent = _KIND_NUMBERS[definition.kind], self.renumbered[definition.parent]
            kinds += (kind, definition.flags, parent, len(parameters), len(bases), len(generics))
            expressions.append(definition.value)
            for name, value, flags in parameters:
                self.string(name, strings)
                expressions.append(value)
                kinds.append(flags)
            expressions += bases + generics
            step, line = definition.line - line, definition.line
            before, after = line - definition.start_line, definition.end_line - line
            lines += (_signed(step), before if before > 0 else 0, after if after > 0 else 0)
        self.pointers(expressions, self.columns.shapes)

    def pointers(self, expressions: Iterable[int], out: list[int]) -> None:
        """Write a pointer to each expression.

        Odd for an expression that was stored before; even for one that is stored now.
        """
        numbers = self.numbers
        for old in expressions:
            known = numbers[old]
            if known < 0:
                before = self.latest
                self.expression(old)
                out.append((self.latest - before - 1) * 2)
            else:
                out.append(known * 2 + 1)

    def references(self) -> None:
        uses, owners = self.columns.uses, self.columns.owners
        references = sorted(dict.fromkeys(self.facts.references), key=itemgetter(2))
        line = owner = 0
        for use, _, at, new_owner in references:
            if new_owner == owner:
                uses.append((at - line) * (2 * _USES) + use)
            else:
                uses.append((at - line) * (2 * _USES) + _USES + use)
                owners.append(_signed(self.renumbered[new_owner] - self.renumbered[owner]))
                owner = new_owner
            line = at
        self.pointers(map(itemgetter(1), references), self.columns.targets)

    def used_keys(self) -> set[str]:
        """Return the `reference_key` of each reference. The common cases are spelled out."""
        facts, keys, defined = self.facts, set(), set()
        expressions = facts.expressions
        for reference in facts.references:
            use, node = reference[0], expressions[reference[1]]
            is_plain = use != Use.FLOW and use != Use.INVOKE
            if is_plain and node[0] == Op.MEMBER:
                keys.add(node[2])
            elif is_plain and node[0] == Op.DEF:
                defined.add(reference[1])
            elif use != Use.FLOW or node[0] != Op.CALL:
                keys.add(facts.reference_key(reference))
        return keys.union(map(facts.key, defined)) - {""}

    def roles(self) -> dict[str, int]:
        facts = self.facts
        roles = dict.fromkeys(self.strings, 0)
        for tag in facts.tags:
            roles[tag] = DEFINED
        used = self.used_keys()
        roles.update(dict.fromkeys(sorted(used.difference(roles)), 0))
        for key in used:
            roles[key] |= USED
        fields, others = set[str](), set(facts.tags)
        for definition in facts.definitions[1:]:
            if definition.kind not in ALIAS_KINDS and definition.kind != "type_parameter":
                key = definition.key
                roles[key] = roles.get(key, 0) | DEFINED
                is_field = definition.kind == "field" and facts.is_plain_field(definition)
                (fields if is_field else others).add(key)
            for key in facts.aliased_keys(definition) if definition.value else ():
                roles[key] = roles.get(key, 0) | ALIASED
        for text in fields - others:
            roles[text] |= ONLY_FIELD
        return roles


def encode(facts: Facts) -> Content:
    encoder = _Encoder(facts)
    header = encoder.columns.header
    encoder.string(facts.language, header)
    header.append(len(facts.entries))
    for row in (facts.tags, *facts.entries):
        header.append(len(row))
        for text in row:
            encoder.string(text, header)
    encoder.definitions()
    encoder.references()
    roles = encoder.roles()
    names = "\0".join(roles)
    if names.count("\0") >= len(roles) or max(map(len, roles)) > _MAX_NAME:
        names = "\0".join([text[:_MAX_NAME].replace("\0", "\ufffd") for text in roles])
    return Content(
        names.encode(errors="replace"), bytes(roles.values()), msgpack.packb(encoder.columns)
    )


def decode(content: Content) -> Facts:
    facts = Facts("")
    decode_into(facts, content, whole=True)
    return facts


def decode_into(facts: Facts, content: Content, *, whole: bool) -> int:
    """Decode a record into `facts`.

    Gives the number of expressions that the definitions need, which come first. Unless `whole`, the
    others and the references are left out.
    """
    try:
        return _decode(facts, content, whole)
    except (IndexError, OverflowError, StopIteration, TypeError, ValueError) as error:
        raise DamagedError("a record in it is malformed") from error


def decode_head(content: Content) -> Facts:
    """Decode only the language, the tags and the entries."""
    facts = Facts("")
    try:
        _decode_header(facts, first_column(content.body), content.names)
    except (IndexError, OverflowError, StopIteration, TypeError, ValueError) as error:
        raise DamagedError("a record in it is malformed") from error
    return facts


def decode_definitions(content: Content) -> Facts:
    """Decode only the head and the definitions, without the expressions that those point at."""
    facts = Facts("")
    try:
        columns, names, unseen = _open(facts, content, whole=False)
        strings = (names[n] if n else unseen() for n in columns.strings)
        _decode_definitions(facts, columns, strings.__next__)
    except (IndexError, OverflowError, RuntimeError, StopIteration, TypeError, ValueError) as error:
        raise DamagedError("a record in it is malformed") from error
    return facts


def _decode_header(facts: Facts, column: list[int], stored: bytes) -> int:
    """Decode a record's header, and return the number of names that it took."""
    header = iter(array("I", column)).__next__
    names, unseen = [""], iter(stored.split(b"\0", len(column))).__next__

    def string() -> str:
        if number := header():
            return names[number]
        names.append(unseen().decode())
        return names[-1]

    facts.language = string()
    rows = [[string() for _ in range(header())] for _ in range(header() + 1)]
    facts.tags, facts.entries = rows[0], [tuple(row) for row in rows[1:]]
    return len(names) - 1


def _open(
    facts: Facts, content: Content, whole: bool
) -> tuple[_Columns, list[str], Callable[[], str]]:
    """Decode a record's header. Return its columns, its names, and what gives each new name."""
    columns = _Columns(*unpack(content.body, len(_Columns._fields) + 1))
    for column in columns if whole else columns[:-3]:
        if type(column) is not list:
            raise ValueError("not a column")
        array("I", column)  # takes only numbers that are in range
    names = ["", *content.names.decode().split("\0")]
    unseen = iter(names[1 + _decode_header(facts, columns.header, content.names) :]).__next__
    return columns, names, unseen


def _decode(facts: Facts, content: Content, whole: bool) -> int:
    columns, names, unseen = _open(facts, content, whole)
    strings: Iterator[str] = map(lambda n: names[n] if n else unseen(), columns.strings)  # noqa: C417
    if whole:
        strings = iter([names[n] if n else unseen() for n in columns.strings])
    string = strings.__next__
    needed = latest = _decode_definitions(facts, columns, string)
    _decode_expressions(facts, columns, string, None if whole else needed)
    if whole:
        latest = _decode_references(facts, columns, latest)
    if latest != len(facts.expressions) - 1:
        raise ValueError("expressions are missing")
    return needed + 1


def _follow(pointers: list[int], latest: int) -> tuple[list[int], int]:
    numbers = []
    for pointer in pointers:
        if not pointer & 1:
            latest += (pointer >> 1) + 1
            numbers.append(latest)
        elif pointer >> 1 <= latest:
            numbers.append(pointer >> 1)
        else:
            raise ValueError("an expression is used before it is stored")
    return numbers, latest


def _decode_definitions(facts: Facts, columns: _Columns, string: Callable[[], str]) -> int:
    numbers, latest = _follow(columns.shapes, 0)
    expression = iter(numbers).__next__
    kinds = iter(columns.kinds).__next__
    lines = iter(columns.lines)
    line = 0
    definitions = facts.definitions
    depths = [0]
    for step, before, after in zip(lines, lines, lines, strict=True):
        line += _unsigned(step)
        kind, flags, parent = KINDS[kinds()], kinds(), kinds()
        if definitions:
            depths.append(depths[parent] + 1)
        elif parent or kind != "module":
            raise ValueError("the first definition is not the file")
        definition = Definition(
            string(), kind, parent, line, line - before, line + after, flags, expression()
        )
        if not definition.name and not parent and kind not in HIDDEN_KINDS:
            definition.name = _NAMELESS  # a symbol needs an id, and this one has no parent's
        parameters, bases, generics = kinds(), kinds(), kinds()
        if parameters:
            definition.parameters = tuple(
                [(string(), expression(), kinds()) for _ in range(parameters)]
            )
        if bases:
            definition.bases = tuple([expression() for _ in range(bases)])
        if generics:
            definition.generics = tuple([expression() for _ in range(generics)])
        definitions.append(definition)
    if not definitions or max(depths) > MAX_NESTING:
        raise ValueError("definitions are missing or nested too deeply")
    return latest


def _decode_expressions(
    facts: Facts, columns: _Columns, string: Callable[[], str], count: int | None
) -> None:
    expressions = facts.expressions
    definitions = range(len(facts.definitions))
    operand = iter(columns.operands).__next__
    operators = iter(columns.operators)
    depths = [0]
    member, call, defined = Op.MEMBER, Op.CALL, Op.DEF
    for latest, operator in enumerate(islice(operators, count)):
        node: Expression
        # An operand that comes too late has no depth yet. The three most common operators are
        # spelled out, for speed.
        if operator == member:
            first = (operand() or latest + 1) - 1
            node = (operator, first, string())
            depth = depths[first]
        elif operator == call:
            arguments = next(operators)
            first = (operand() or latest + 1) - 1
            node, depth = (operator, first), depths[first]
            if arguments:
                rest = [(operand() or latest + 1) - 1 for _ in range(arguments)]
                node, depth = (*node, *rest), max(depth, *[depths[number] for number in rest])
        elif operator == defined:
            node, depth = (operator, definitions[operand()]), 0
        else:
            letters = OPERANDS[operator]
            if letters.endswith("*"):
                letters = letters[:-1] + "e" * min(next(operators), len(columns.operands))
            parts: list[Any] = [operator]
            depth = 0
            for letter in letters:
                if letter == "s":
                    parts.append(string())
                elif letter == "e":
                    number = operand() - 1
                    if number > latest:
                        raise ValueError("an operand comes too late")
                    parts.append(latest if number < 0 else number)
                    if depths[number] > depth:
                        depth = depths[number]
                else:
                    parts.append(definitions[operand()] if letter == "d" else operand())
            node = tuple(parts)
        expressions.append(node)
        depths.append(depth + 1)
    if max(depths) > _MAX_DEPTH:
        raise ValueError("an expression is nested too deeply")


def _decode_references(facts: Facts, columns: _Columns, latest: int) -> int:
    numbers, latest = _follow(columns.targets, latest)
    definitions = range(len(facts.definitions))
    owners = iter(columns.owners).__next__
    line = owner = 0
    references: list[Reference] = facts.references
    for packed, expression in zip(columns.uses, numbers, strict=True):
        use = packed & 7
        line += packed >> 4
        if packed & _USES:
            owner = definitions[owner + _unsigned(owners())]
        if use > Use.FLOW or (use == Use.INVOKE and facts.expressions[expression][0] != Op.CALL):
            raise ValueError("a reference is of no known kind")
        references.append((use, expression, line, owner))
    return latest
