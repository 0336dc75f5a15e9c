"""The places where a symbol is called or calls, as the questions on calls list them."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from gitgraph._facts.edges import USES, Confidence, EdgeKind
from gitgraph._facts.numbers import index_of
from gitgraph._frameworks.table import is_named_as_handler
from gitgraph._index.incoming import uses
from gitgraph._index.reader import EdgeRow, IndexReader, SymbolRow
from gitgraph._results.questions import Result

#: A guess by name is listed with its candidates only if there are at most this many.
MAX_CANDIDATES = 8
_LIKE_A_ROUTE = r"""(?i)["'`]|route|get|post|put|patch|delete|head|options|socket|mapping"""
_PATH_OR_ROUTER = r"""(?i)["'`][/^]|route|url|path|handle|endpoint|\bapp\b|\bmap[a-z]+\("""


class Site(NamedTuple):
    """In the order of the answer: sure ones first."""

    guessed: bool
    indirect: bool
    path: str
    line: int
    #: The `place` of the symbol to describe.
    order: tuple[str, int]
    #: The id of what the call reaches first, or "".
    via: str
    #: Only our own linker says so.
    inferred: bool
    symbol: int
    file: int
    #: What the result says beyond the site, as pairs of a field and its value.
    details: tuple[tuple[str, Any], ...] = ()
    how: str = ""
    #: No trace saw it.
    unobserved: bool = True

    @property
    def identity(self) -> object:
        return self[:7], self.details

    @property
    def confidence(self) -> str:
        return "guess" if self.guessed else "resolved" if self.inferred else "precise"


def site_of(
    reader: IndexReader, edge: EdgeRow, target: SymbolRow | None = None, via: str = ""
) -> Site:
    """Return the site of an edge, which describes `target`, or else the edge's source."""
    file, _, line, _, source, _, _, confidence, how = edge
    order, symbol = (target.place, target.number) if target else (("", index_of(source)), source)
    guessed, inferred = confidence == Confidence.GUESS, confidence < Confidence.PRECISE
    path, unseen = reader.path(file), confidence != Confidence.OBSERVED
    return Site(guessed, via != "", path, line, order, via, inferred, symbol, file, (), how, unseen)


def describer(reader: IndexReader) -> Callable[[Sequence[Site]], list[Result]]:
    def describe(sites: Sequence[Site]) -> list[Result]:
        texts = reader.quotes([(site.file, site.line) for site in sites])
        return [
            reader.symbol(site.symbol).result(
                path=site.path,
                line=site.line,
                confidence=site.confidence,
                text=text,
                via=site.via or None,
                how=site.how or None,
                observed=not site.unobserved or None,
                **dict(site.details),
            )
            for site, text in zip(sites, texts, strict=True)
        ]

    return describe


def use_sites(
    reader: IndexReader, symbol: SymbolRow, kinds: tuple[EdgeKind, ...] = USES
) -> Iterator[tuple[EdgeKind, Site]]:
    """Yield every site that leads or may lead to a symbol, with the kind of its edge."""
    for edge, indirect in uses(reader, symbol, kinds):
        via = reader.symbol(edge.target).id if indirect else ""
        yield edge.kind, site_of(reader, edge, None, via)


def _only_extends(user: SymbolRow, line: int, read: SymbolRow) -> bool:
    """Return whether a property is named without being run, as by `@size.setter`."""
    return user.key == read.key and line < user.line


def caller_sites(reader: IndexReader, symbol: SymbolRow, *, requests: bool = True) -> list[Site]:
    """Return the calls of a symbol and, with `requests`, those that may request its route."""
    calling: tuple[EdgeKind, ...] = ("calls", "references") if symbol.is_property else ("calls",)
    sites: dict[tuple[int, int], Site] = {}
    for kind, site in use_sites(reader, symbol, calling):
        if kind != "calls" and _only_extends(reader.symbol(site.symbol), site.line, symbol):
            continue
        if site < sites.setdefault(place := (site.symbol, site.line), site):
            sites[place] = site
    calls = sorted(sites.values())
    return with_requests(reader, symbol, calls) if requests else calls


def with_requests(reader: IndexReader, symbol: SymbolRow, calls: Sequence[Site]) -> list[Site]:
    """Return a symbol's calls together with those that may request its route."""
    if not (requests := reader.edges_into([symbol.number], ("requests",))):
        return sorted(calls)
    sites = {(site.symbol, site.line): site for site in calls}
    for edge in requests:
        site = site_of(reader, edge)
        if not site.unobserved or (edge.source, edge.line) not in sites:
            sites[edge.source, edge.line] = site
    return sorted(sites.values())


def may_be_handler(reader: IndexReader, symbol: SymbolRow, calls: Sequence[Site]) -> bool:
    """Return whether a route may lead to a symbol. Reading the routes takes long, and is spared
    for a function that the product calls, never passes on, and neither marks nor names as one."""

    def judge() -> bool:
        plain = (s for s in calls if not (s.guessed or s.how or reader.is_test(s.path)))
        # A view's method is called by its overrides too.
        if all(reader.symbol(site.symbol).name == symbol.name for site in plain):
            return True
        with reader.linker_only():
            passing = (
                [] if symbol.is_property else uses(reader, symbol, ("references",), by_name=False)
            )
            if any(not symbol.parent or _has_path(reader, edge.source) for edge, _ in passing):
                return True
        head = reader.sources.source(symbol.file, symbol.start_line, symbol.line)
        above, _, own = head.rpartition("\n")
        marks = above + own * own.lstrip().startswith(("@", "[", "#["))
        return bool(re.search(_LIKE_A_ROUTE, marks)) or is_named_as_handler(reader, symbol)

    return reader.cached(f"may be a handler {symbol.number}", judge)


def _has_path(reader: IndexReader, number: int) -> bool:
    """Return whether a symbol's code may give a route. Methods are passed on for many ends."""
    user = reader.symbol(number)
    code = reader.sources.source(user.file, user.start_line, user.end_line)
    return bool(re.search(_PATH_OR_ROUTER, code))


def callee_sites(reader: IndexReader, symbol: SymbolRow) -> tuple[list[Site], list[str]]:
    """Return the calls in a symbol, and notes on what they leave out."""
    sites: dict[tuple[int, int], Site] = {}
    vague: set[str] = set()
    properties: dict[tuple[str, int], list[SymbolRow]] = {}
    for edge in reader.edges_from(symbol.file, ("calls", "references"), source=symbol.number):
        targets = reader.targets(edge)
        if edge.kind != "calls":
            if (guess := (edge.key, edge.target)) not in properties:
                properties[guess] = [read for read in targets if read.is_property]
            targets = properties[guess]
            if edge.line < symbol.line:
                targets = [read for read in targets if not _only_extends(symbol, edge.line, read)]
        if len(targets) > MAX_CANDIDATES:
            vague.add(edge.key)
            continue
        for called in targets:
            site, place = site_of(reader, edge, called), (called.number, edge.line)
            sites[place] = min(site, sites.get(place, site))
    notes = []
    if vague:
        notes.append(f"calls with too many candidates to list: {', '.join(sorted(vague))}")
    return sorted(sites.values()), notes
