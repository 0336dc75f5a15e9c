"""The uses of a symbol: the edges into it, and those that reach it through a base or a class."""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from gitgraph._facts.edges import USES, Confidence, EdgeKind
from gitgraph._facts.model import FUNCTION_KINDS, MIXED_KEY, TYPE_KINDS, Flag
from gitgraph._facts.numbers import file_of
from gitgraph._index.reader import EdgeRow, IndexReader, SymbolRow
from gitgraph._languages import conventions_of

#: The edges from which it follows through what a use can reach a symbol.
_DESCENT: tuple[EdgeKind, ...] = ("inherits", "overrides")
_OVERRIDABLE = FUNCTION_KINDS | {"property", "field"}


class Incoming(NamedTuple):
    #: Its `target` is what the site names, which need not be the symbol asked about.
    edge: EdgeRow
    #: Whether that target only leads on to the symbol, as a base method or a subclass does.
    indirect: bool


class _Path(NamedTuple):
    """A symbol whose uses can reach the one asked about."""

    symbol: int
    keys: list[str]
    indirect: bool = False
    #: The types that the receiver of a use must be among; None for any.
    receivers: list[int] | None = None
    #: The methods whose calls count even without a receiver, as `super()` has none.
    predecessors: Collection[int] = ()
    is_guess: bool = False


def uses(
    reader: IndexReader,
    symbol: SymbolRow,
    kinds: tuple[EdgeKind, ...] = USES,
    *,
    by_name: bool = True,
) -> Iterator[Incoming]:
    """Yield every edge that leads or may lead to a symbol, in no order."""
    for path in _paths(reader, symbol):
        own = reader.symbol(path.symbol).key == symbol.key
        if path.indirect and own:
            edges = _dispatched(reader, path, kinds)
        else:
            wanted = kinds if own else [kind for kind in kinds if kind == "calls"]
            edges = reader.edges_into([path.symbol], wanted, keys=path.keys, by_name=by_name)
        for edge in edges:
            shown = edge._replace(confidence=Confidence.GUESS) if path.is_guess else edge
            yield Incoming(shown, path.indirect)


def names_in_uses(reader: IndexReader, symbol: SymbolRow) -> set[str]:
    """Return the names of which a use of a symbol has one."""
    return {key for path in _paths(reader, symbol) for key in path.keys}


def reached_through(reader: IndexReader, symbol: SymbolRow) -> list[int]:
    """Return a symbol, and those whose uses can reach it."""
    return [path.symbol for path in _paths(reader, symbol)]


def kin(reader: IndexReader, number: int) -> list[SymbolRow]:
    """Return the types whose code can run on an object of this one."""
    with reader.reading_only(_DESCENT):
        numbers = reader.cached(f"kin {number}", lambda: sorted(_receivers(reader, [number])))
    found = [reader.find_symbol(number) for number in numbers if file_of(number)]
    return sorted([symbol for symbol in found if symbol], key=lambda symbol: symbol.place)


def same_symbols(reader: IndexReader, symbol: SymbolRow) -> list[int]:
    """Return the symbol and, for a setter or a prototype, the definition that edges lead to."""
    if not symbol.flags & Flag.SECONDARY:
        return [symbol.number]
    linker, secondary = reader.graph.symbol(symbol.number)
    return list(dict.fromkeys([symbol.number, *[s.number for s in linker.primary(secondary)]]))


def _dispatched(reader: IndexReader, path: _Path, kinds: tuple[EdgeKind, ...]) -> list[EdgeRow]:
    """Return the uses of a base method that can run the override."""

    def group() -> tuple[dict[int, list[EdgeRow]], dict[int, list[EdgeRow]]]:
        by_receiver: dict[int, list[EdgeRow]] = {}
        by_source: dict[int, list[EdgeRow]] = {}
        for edge in reader.edges_into([path.symbol], kinds, keys=path.keys, by_name=False):
            if edge.receiver:
                by_receiver.setdefault(edge.receiver, []).append(edge)
            else:
                guess = edge._replace(confidence=Confidence.GUESS)
                by_source.setdefault(edge.source, []).append(guess)
        return by_receiver, by_source

    # Each of a thousand overrides may ask about the same base.
    by_receiver, by_source = reader.in_memory(f"dispatches {path.symbol} {kinds}", group)
    receivers = by_receiver if path.receivers is None else path.receivers
    # A read of a field has no receiver, and yet a property may stand in for the field.
    sources = by_source if reader.symbol(path.symbol).kind == "field" else path.predecessors
    return [
        *[edge for receiver in receivers for edge in by_receiver.get(receiver, ())],
        *[edge for source in sources for edge in by_source.get(source, ())],
    ]


def _paths(reader: IndexReader, symbol: SymbolRow) -> list[_Path]:
    def search() -> list[tuple[object, ...]]:
        return [tuple(path) for path in _find_paths(reader, symbol)]

    with reader.reading_only(_DESCENT):
        return [_Path._make(row) for row in reader.cached(f"incoming {symbol.number}", search)]


def _find_paths(reader: IndexReader, asked: SymbolRow) -> list[_Path]:
    paths = [_Path(number, reader.names(number)) for number in same_symbols(reader, asked)]
    linker, symbol = reader.graph.symbol(asked.number)
    if symbol.kind in TYPE_KINDS:
        paths += [
            _Path(constructor.number, paths[0].keys)
            for constructor in linker.constructors(symbol)
            if constructor.kind == "constructor" and linker.owner_of(constructor) is symbol
        ]
    elif symbol.flags & Flag.CONSTRUCTOR or symbol.kind == "constructor":
        if owner := linker.owner_of(symbol):
            paths += _constructions(reader, asked.number, owner.number)
    elif symbol.kind in _OVERRIDABLE and (owner := linker.owner_of(symbol)):
        fields = [
            member.number
            for base in (linker.ancestors(owner) if symbol.kind in FUNCTION_KINDS else ())
            if base.symbol and base.in_project and conventions_of(asked.tag).is_dynamic
            for member in linker.own_members(base.symbol, symbol.name)
            if member.kind == "field"
        ]
        paths += _overridden(reader, asked, owner.number)
        known = {path.symbol for path in paths}
        paths += [_Path(n, [asked.key], True) for n in fields if n not in known]
        if linker.STRUCTURAL_BASE:
            from gitgraph._index.protocols import promising

            promises = [p.number for p in promising(reader, asked) if p.number not in known]
            paths += [_Path(number, [asked.key], True, is_guess=True) for number in promises]
    return paths


def _constructions(reader: IndexReader, constructor: int, owner: int) -> list[_Path]:
    """Return the paths through the class, and through the subclasses that inherit a constructor."""

    def runs_it(number: int) -> bool:
        linker, created = reader.graph.symbol(number)
        inherits = number == owner or linker.INHERITS_CONSTRUCTORS
        return inherits and constructor in [c.number for c in linker.constructors(created)]

    lineage = filter(reader.find_symbol, _lineage(reader, [owner], runs_it))
    return [_Path(number, reader.names(number), number != owner) for number in lineage]


def _lineage(reader: IndexReader, classes: list[int], wanted: Callable[[int], bool]) -> list[int]:
    """Return these classes and their heirs, as far down as they are `wanted`."""
    found: dict[int, None] = {}
    while classes := [number for number in classes if number not in found and wanted(number)]:
        found |= dict.fromkeys(classes)
        # An extension that stands in for an outside type is no symbol, and has no heirs.
        shown = [number for number in classes if reader.find_symbol(number)]
        edges = reader.edges_into(shown, ("inherits",), by_name=False)
        classes = sorted({edge.source for edge in edges})
    return list(found)


def _receivers(reader: IndexReader, classes: list[int]) -> set[int]:
    """Return the types that an object of these classes can be known by.

    An heir's other bases are among them.
    """

    def search() -> set[int]:
        lineage = _lineage(reader, classes, lambda _: True)
        seen = set(lineage)
        for number in lineage:
            linker, symbol = reader.graph.symbol(number)
            seen.update([value.symbol.number for value in linker.ancestors(symbol) if value.symbol])
        return seen

    return reader.in_memory(f"receivers {classes}", search)


def _overridden(reader: IndexReader, method: SymbolRow, owner: int) -> list[_Path]:
    """Return the paths through what a method overrides, on receivers that can be of its class."""
    key, family = method.key, reader.file(method.file).family

    def has_namesakes() -> bool:
        from gitgraph._facts.record import DEFINED

        return len(reader.graph.files_with(DEFINED, key)) > 1 or len(reader.named(key)) > 1

    def overrides(key: str) -> dict[int, list[EdgeRow]]:
        def by_source() -> dict[int, list[EdgeRow]]:
            found: dict[int, list[EdgeRow]] = {}
            for edge in sorted(reader.edges_named([key], family, ("overrides",)), key=_ends):
                found.setdefault(edge.source, []).append(edge)
            return found

        return reader.in_memory(f"overrides {family} {key}", by_source)

    if not reader.in_memory(f"has namesakes {key}", has_namesakes):
        return []
    own, mixed = overrides(key), overrides(MIXED_KEY)
    classes, methods = [owner], [method.number]
    for number in methods:
        for edge in sorted([*own.get(number, ()), *mixed.get(number, ())], key=_ends):
            classes += [edge.receiver] if edge.receiver and number == method.number else []
            methods += [edge.target] if edge.target not in methods else []
    if len(methods) == 1:
        return []
    receivers = _receivers(reader, classes)
    # Where a class with several bases puts another method first, its `super()` can lead here.
    earlier = reader.edges_into([method.number], ("overrides",), keys=[MIXED_KEY], by_name=False)
    predecessors = sorted({edge.source for edge in earlier})
    paths = []
    for number in methods[1:]:
        linker, base = reader.graph.symbol(number)
        declarer = linker.owner_of(base)
        # A type can satisfy an interface without naming it; then any receiver will do.
        nominal = declarer is not None and declarer.number in receivers
        allowed = sorted(receivers) if nominal else None
        paths.append(_Path(number, reader.names(number), True, allowed, predecessors))
    return paths


def _ends(edge: EdgeRow) -> tuple[int, int]:
    return edge.target, edge.receiver
