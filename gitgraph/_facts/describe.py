"""Names, signatures and fingerprints that follow from a file's facts."""

from collections.abc import Iterable
from typing import Any

from gitgraph._facts.model import (
    FUNCTION_KINDS,
    HIDDEN_KINDS,
    TYPE_KINDS,
    Definition,
    Facts,
    Flag,
    Op,
    ParameterFlag,
    Use,
    operands,
)

_MAX_TYPE_DEPTH, _MAX_TYPE_LETTERS = 6, 4000
_DISPATCHERS = ("UseMethod", "setGeneric")


def qualified_names(facts: Facts) -> list[str]:
    """For each definition, the part of its id after `path::`; "" for one that is no symbol.

    Namesakes get `#2`, `#3` in the order of their lines, with full definitions before
    prototypes, so an id stays as it is when lines move.
    """
    definitions = facts.definitions
    dotted = [definitions[0].name]
    for definition in definitions[1:]:
        parent = definition.parent
        dotted.append(f"{dotted[parent]}.{definition.name}" if parent else definition.name)
    names = [""] * len(definitions)
    taken: set[str] = set()
    counts: dict[str, int] = {}
    secondary = Flag.SECONDARY
    for index in sorted(range(len(names)), key=lambda i: definitions[i].flags & secondary):
        if definitions[index].kind not in HIDDEN_KINDS:
            name = plain = dotted[index]
            while name in taken:
                counts[plain] = counts.get(plain, 1) + 1
                name = f"{plain}#{counts[plain]}"
            taken.add(name)
            names[index] = name
    return names


def symbol_rows(facts: Facts, first: int, *, signed: bool = True) -> list[tuple[Any, ...]]:
    """Return a file's symbols as an index stores them, numbered from `first`. Only with
    `signed` do they have signatures, which take the expressions."""
    rows = []
    for index, (qualified, d) in enumerate(
        zip(qualified_names(facts), facts.definitions, strict=True)
    ):
        if qualified:
            parent = d.parent
            while parent and facts.definitions[parent].kind in HIDDEN_KINDS - {"extension"}:
                parent = facts.definitions[parent].parent
            names = (first | index, qualified, d.name, d.key, d.kind, parent and first | parent)
            spans = (d.line, d.start_line, d.end_line)
            rows.append(
                (*names, *spans, d.flags, signature(facts, d) if index and signed else None)
            )
    return rows


def signature(facts: Facts, definition: Definition) -> str:
    """The same notation for every language. Default values are not stored, and show as `...`."""
    declared = ""
    if definition.flags & Flag.DECLARED:
        declared = _type_text(facts, definition.value)
    generics = ", ".join(filter(None, map(facts.key, definition.generics)))
    title = f"{definition.name}[{generics}]" if generics else definition.name
    if definition.kind in TYPE_KINDS:
        bases = _type_list(facts, definition.bases, 0)
        return f"{title}({bases})" if bases else title
    if definition.kind not in FUNCTION_KINDS:
        return f"{definition.name}: {declared}" if declared else definition.name
    parameters = []
    for name, value, takes in definition.parameters:
        stars = (
            "**"
            if takes & ParameterFlag.KEYWORDS
            else "*"
            if takes & ParameterFlag.VARIADIC
            else ""
        )
        parts = [
            name,
            _type_text(facts, value) if value and not takes & ParameterFlag.RECEIVER else "",
        ]
        text = stars + (": ".join([part for part in parts if part]) or "_")
        parameters.append(text + " = ..." if takes & ParameterFlag.OPTIONAL else text)
    text = f"{title}({', '.join(parameters)})"
    return f"{text} -> {declared}" if declared else text


def _type_list(facts: Facts, expressions: Iterable[int], depth: int, between: str = ", ") -> str:
    items = list(expressions)[:8]
    texts = {item: _type_text(facts, item, depth + 1) for item in set(items)}
    return between.join([texts[item] for item in items])[:_MAX_TYPE_LETTERS]


def _type_text(facts: Facts, expression: int, depth: int = 0) -> str:
    operator, *parts = facts.expressions[expression]
    if depth > _MAX_TYPE_DEPTH:
        return "..."
    if operator in (Op.INSTANCE, Op.FIRST) and parts:
        return _type_text(facts, parts[0], depth + (operator == Op.FIRST))
    if operator == Op.APPLY:
        return f"{_type_text(facts, parts[0], depth + 1)}[{_type_list(facts, parts[1:], depth)}]"
    if operator == Op.UNION:
        return _type_list(facts, parts, depth, " | ")
    if operator == Op.TUPLE:
        return f"({_type_list(facts, parts, depth)})"
    if operator == Op.FUNCTION:
        return f"({_type_list(facts, parts[1:], depth)}) -> {_type_list(facts, parts[:1], depth)}"
    if operator == Op.BUILTIN:
        return str(parts[0])
    if operator == Op.THIS:
        return "Self"
    return facts.key(expression) or "?"


def generic_functions(facts: Facts) -> set[int]:
    """The places of R's generics, which only their bodies tell from other functions."""
    references = facts.references if facts.language == "r" else ()
    return {r[3] for r in references if facts.reference_key(r) in _DISPATCHERS}


def body(facts: Facts) -> object:
    """Return all that value flow can learn from a file, which is its facts without their lines."""
    shapes = [
        (d.name, d.kind, d.parent, d.flags, d.parameters, d.value, d.bases, d.generics)
        for d in facts.definitions
    ]
    return shapes, facts.expressions, {reference[:2] for reference in facts.references}


def interface(facts: Facts) -> object:
    """All that linking another file can learn from this one. While it stays equal, the edges of
    other files stay true. Lines, uses and unreachable local definitions are not in it."""
    numbers: dict[int, int] = {}
    nodes: list[tuple[Any, ...]] = []
    definitions = facts.definitions
    children: dict[int, list[int]] = {}
    for index, definition in enumerate(definitions):
        if definition.flags & Flag.LOCAL:
            children.setdefault(definition.parent, []).append(index)
    reached = [i for i, definition in enumerate(definitions) if not definition.flags & Flag.LOCAL]
    seen = set(reached)

    def reach(indexes: Iterable[int]) -> None:
        reached.extend(fresh := [index for index in indexes if index not in seen])
        seen.update(fresh)

    def canonical(expression: int) -> int:
        if expression not in numbers:
            node = facts.expressions[expression]
            parts = operands(node)
            for letter, operand in parts:
                if letter == "d":
                    reach([operand])
                    if node[0] in (Op.NAME, Op.TYPE_NAME):
                        reach(children.get(operand, ()))
            nodes.append((node[0], *[canonical(x) if k == "e" else x for k, x in parts]))
            numbers[expression] = len(nodes)
        return numbers[expression]

    shapes = []
    for index in reached:
        d = definitions[index]
        if d.flags & Flag.LOCAL:
            reach([d.parent])
            reach(children.get(index, ()) if d.kind not in FUNCTION_KINDS else ())
        parameters = [(name, takes) for name, _, takes in d.parameters]
        values = [canonical(expression) for expression in d.expressions()]
        shapes.append((index, d.name, d.kind, d.parent, d.flags, parameters, len(d.bases), values))
    # In PHP and Protobuf, a file sees what the files that it includes include in turn.
    imported = [facts.expressions[r[1]] for r in facts.references if r[0] == Use.IMPORT]
    included = [node[1] for node in imported if node[0] == Op.MODULE]
    generics = generic_functions(facts)
    return facts.language, facts.tags, facts.entries, shapes, nodes, included, generics
