"""The edges that start in one file."""

import re
from collections.abc import Callable, Collection
from functools import partial
from itertools import repeat
from typing import NamedTuple

from gitgraph._facts.edges import Confidence, EdgeKind
from gitgraph._facts.model import (
    ANY_MEMBER,
    ANY_NAMESAKE,
    FLOW_KEY,
    HIDDEN_KINDS,
    MIXED_KEY,
    Flag,
    Op,
    Reference,
    Use,
)
from gitgraph._link.aliases import through_aliases
from gitgraph._link.flow.sites import FlowSites
from gitgraph._link.linker import Linker
from gitgraph._link.project import File, Symbol
from gitgraph._link.values import LookupAs, Tag, Value, ValueKind, Values, either, known

#: The kind of edge that each `Use` makes.
KIND_OF_USE: tuple[EdgeKind, ...] = (
    "references", "calls", "calls", "imports", "inherits", "calls", "calls",
)  # fmt: skip


_PLAIN_CALLEES = frozenset({Op.MEMBER, Op.NAME, Op.DEF})


class Edge(NamedTuple):
    #: The name at the site, by which the edge can be found without linking everything.
    key: str
    line: int
    kind: EdgeKind
    source: int
    target: int
    #: The type that a virtual call is made on; 0 for any other edge.
    receiver: int = 0
    confidence: int = Confidence.RESOLVED
    #: What makes the use, if it is not plainly written.
    how: str = ""

    @property
    def is_sure(self) -> bool:
        return self.confidence != Confidence.GUESS


#: An edge's kind, target, receiver and confidence.
_End = tuple[EdgeKind, int, int, int]
#: An edge's key, its end, and how it comes about.
_Link = tuple[str, *_End, str]
#: Takes half the time of the constructor.
_edge: Callable[[tuple[object, ...]], Edge] = partial(tuple.__new__, Edge)


def link(linker: Linker, path: str, keys: Collection[str] | None) -> tuple[set[Edge], set[int]]:
    """Return a file's edges with one of `keys` (None for all), and the keys of what they depend
    on."""
    linker.begin()
    file = linker.project.file(path)
    edges = _referenced(linker, file, keys)
    for symbol in file.symbols[1:]:
        derived = []
        if (keys is None or symbol.name in keys) and (relations := linker.relations(symbol)):
            derived += [(symbol.name, *relation, 0) for relation in relations]
        if len(symbol.definition.bases) > 1 and (keys is None or MIXED_KEY in keys):
            derived += [
                (MIXED_KEY, "overrides", *pair, symbol.number) for pair in _mixed_in(linker, symbol)
            ]
        for key, kind, start, end, where in derived:
            if start.in_project and end.in_project:
                edges.add(Edge(key, symbol.definition.line, kind, start.number, end.number, where))
    return edges, linker.project.recorder.keys()


def _referenced(linker: Linker, file: File, keys: Collection[str] | None) -> set[Edge]:
    """Return the edges that a file's references make."""
    edges: set[Edge] = set()
    found: dict[tuple[int, int, bool], list[_Link]] = {}
    sources: dict[int, int] = {}
    flow = FlowSites(linker, file, keys) if linker.VALUE_FLOW else None
    names = keys and {key.removeprefix(FLOW_KEY) for key in keys}
    references = file.facts.references if names is None else file.facts.references_among(names)
    expressions, written = file.expressions, flow.written if flow else ()
    implied = []
    for reference in references:
        use, expression, line, owner = reference
        if use == Use.FLOW:  # most only pass on the arguments of a call that has its own reference
            node = expressions[expression]
            if node[0] != Op.CALL or expressions[node[1]][0] in _PLAIN_CALLEES:
                continue
        site = (use, expression, use == Use.READ and (expression, line) in written)
        links = found.get(site)
        if links is None:
            links = found[site] = _links(linker, file, reference, keys, flow)
        for key, kind, target, receiver, confidence, how in links:
            if use == Use.INHERIT:
                heir = _source(linker, file.symbols[owner], inherits=True)
                source = heir.number
                if kind == "implements" and heir.kind in linker.CONTRACTS:
                    kind = "inherits"
            elif (source := sources.get(owner, 0)) == 0:
                source = sources[owner] = _source(linker, file.symbols[owner]).number
            edges.add(_edge((key, line, kind, source, target, receiver, confidence, how)))
            if how == "implicit":
                implied.append((key, line, "references", source, target, receiver, confidence, ""))
    # What is named for the language to call, as a decorator is, is not also read.
    edges.difference_update(implied)
    return edges


def _links(
    linker: Linker,
    file: File,
    reference: Reference,
    keys: Collection[str] | None,
    flow: FlowSites | None,
) -> list[_Link]:
    key = "" if reference[0] == Use.FLOW else file.facts.reference_key(reference)
    ends = _ends(linker, file, reference) if key and (keys is None or key in keys) else []
    if (how := linker.framework_of(file, reference)) is not None:
        flow = None
    else:
        how = "implicit" if reference[0] == Use.IMPLICIT else ""
    reached, is_exact = flow.follow(reference) if flow else ([], False)
    links: list[_Link] = []
    for end in ends:
        if not is_exact or end[1] != ANY_MEMBER:
            links.append((key, *end, how))
    for key, value, is_call, how in reached:
        if value.symbol and _is_target(value, value.symbol) and value.symbol.index:
            confidence = Confidence.GUESS if value.tag == Tag.DOUBTED else Confidence.RESOLVED
            kind: EdgeKind = "calls" if is_call else "references"
            links.append((key, kind, value.symbol.number, _dispatcher(value), confidence, how))
    return links


def _source(linker: Linker, owner: Symbol, *, inherits: bool = False) -> Symbol:
    if inherits and owner.kind == "extension":
        for target in linker.value_of(owner):
            if (
                target.symbol
                and target.symbol.in_project
                and target.symbol.kind not in HIDDEN_KINDS
            ):
                return target.symbol
    while owner.kind in HIDDEN_KINDS:
        owner = owner.parent
    return owner


def _ends(linker: Linker, file: File, reference: Reference) -> list[_End]:
    """Return the end of each edge that a reference makes."""
    use, expression = reference[:2]
    kind, node, is_implicit = KIND_OF_USE[use], file.expressions[expression], use == Use.IMPLICIT
    if is_implicit:  # to a language's hooks it is a call like any other
        use = Use.INVOKE if node[0] == Op.CALL else Use.CALL
        reference = (use, *reference[1:])
    if is_implicit and node[0] == Op.MEMBER and node[2] in linker.IMPLICIT_CALLS:
        receivers = linker.evaluate(file, node[1])
        values = either(map(linker.implicit_callees, receivers, repeat(node[2])))
    elif use == Use.INVOKE:
        values = _invoked(linker, file, expression)
        expression = file.expressions[expression][1]
    else:
        want = (
            linker.CALLEE_LOOKUP
            if use == Use.CALL
            else LookupAs.TYPE
            if use == Use.INHERIT
            else LookupAs.VALUE
        )
        values = linker.resolve_expression(file, expression, want)
    if kind == "calls" or kind == "inherits":
        values = through_aliases(
            linker, values, linker.CALLEE_LOOKUP if kind == "calls" else LookupAs.TYPE
        )
    values = linker.targets(values, file, reference)
    if not values:
        return []
    if is_implicit and not re.fullmatch(linker.GUESSED_IMPLICIT, file.facts.key(expression)):
        values = known(values)  # or every loop would be a guess at every iterator
    tied = _tied(linker, values) if use == Use.INVOKE and len(values) > 1 else ()
    ends: list[_End] = []
    for value in values:
        symbol = value.symbol
        if value.kind == ValueKind.UNKNOWN:
            while file.expressions[expression][0] == Op.APPLY:
                expression = file.expressions[expression][1]
            operator = file.expressions[expression][0]
            if operator == Op.MEMBER or operator == Op.TYPE_MEMBER:
                ends.append((kind, ANY_MEMBER, 0, Confidence.GUESS))
            elif operator != Op.MODULE:
                ends.append((kind, ANY_NAMESAKE, 0, Confidence.GUESS))
                ends += [
                    (kind, s.number, 0, Confidence.GUESS)
                    for s in _renamed(linker, file, expression)
                ]
        elif symbol and _is_target(value, symbol) and (symbol.index or use == Use.IMPORT):
            label = "implements" if use == Use.INHERIT and symbol.kind in linker.CONTRACTS else kind
            label = linker.kind_of_edge(label, value)
            is_guess = value.tag == Tag.DOUBTED or value in tied
            confidence = Confidence.GUESS if is_guess else Confidence.RESOLVED
            ends.append((label, symbol.number, _dispatcher(value), confidence))
    return ends


def _tied(linker: Linker, callees: Values) -> list[Value]:
    functions = [value for value in callees if value.kind == ValueKind.FUNCTION]
    return [value for value in functions if len(functions) > 1 and linker.is_tied(value, functions)]


def _renamed(linker: Linker, file: File, expression: int) -> list[Symbol]:
    """Return what a name may mean that is imported under another, from a module that was not
    found."""
    node = file.expressions[expression]
    if node[0] == Op.DEF:
        aliases = [file.symbols[node[1]]]
    elif node[0] == Op.NAME or node[0] == Op.TYPE_NAME:
        aliases = linker.project.declared(file.root, node[1])
    else:
        return []
    return [
        symbol
        for alias in aliases
        if alias.kind == "import"
        for key in file.facts.aliased_keys(alias.definition)
        for symbol in linker.project.named(key)
        if not symbol.parent.index and symbol.kind not in HIDDEN_KINDS
    ]


def _is_target(value: Value, symbol: Symbol) -> bool:
    return symbol.in_project and symbol.kind not in HIDDEN_KINDS and value.kind != ValueKind.OBJECT


def _dispatcher(value: Value) -> int:
    receiver = value.receiver
    if receiver is None or receiver.tag == Tag.SUPER or value.symbol is None:
        return 0
    if receiver.kind == ValueKind.TYPE and not receiver.tag:
        return 0
    static = receiver.symbol
    return (
        static
        if static and static.in_project and static.kind != "type_parameter"
        else value.symbol.parent
    ).number


def _invoked(linker: Linker, file: File, call: int) -> Values:
    node = file.expressions[call]
    callees = linker.resolve_callee(file, node)
    if len(callees) == 1 and callees[0].kind != ValueKind.TYPE:
        return callees
    arguments = [linker.evaluate(file, argument) for argument in node[2:]]
    chosen: list[Value] = []
    for callee in linker.select_overloads(callees, arguments):
        created = callee.symbol if callee.kind == ValueKind.TYPE else None
        constructors = [
            value._replace(receiver=None)
            for value in (linker.constructor_calls(callee, arguments) if created else ())
            if value.symbol
            and value.symbol.kind == "constructor"
            and linker.owner_of(value.symbol) is created
        ]
        chosen += constructors or [callee]
    return tuple(chosen)


def _mixed_in(linker: Linker, symbol: Symbol) -> list[tuple[Symbol, Symbol]]:
    """Return the methods of one base that stand in for another base's, each with that one."""
    ancestors = linker.ancestors(symbol)
    providers = [value.symbol for value in ancestors if value.symbol and value.symbol.in_project]
    pairs = []
    for position, provider in enumerate(providers[:-1]):
        related = {value.symbol for value in linker.ancestors(provider)}
        others = [other for other in providers[position + 1 :] if other not in related]
        if not others or provider.kind in linker.CONTRACTS:
            continue
        later = tuple([Value(ValueKind.OBJECT, other) for other in others])
        for method in linker.project.children(provider):
            if method.kind == "method" and not method.flags & (Flag.CONSTRUCTOR | Flag.SECONDARY):
                pairs += [(method, base) for base in linker.overridden(method, later)]
    return pairs
