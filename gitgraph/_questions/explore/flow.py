"""From a symbol or a question to its flow."""

from gitgraph._facts.model import TYPE_KINDS
from gitgraph._index.reader import IndexReader, SymbolRow
from gitgraph._questions import unread
from gitgraph._questions.explore.links import Links
from gitgraph._questions.explore.packing import Packer
from gitgraph._questions.explore.topic import Topic
from gitgraph._questions.explore.walk import Walk, way_to
from gitgraph._questions.paging import Page
from gitgraph._questions.roles import ROLES
from gitgraph._questions.structure import inherited_as
from gitgraph._questions.symbols import candidates_for, not_found
from gitgraph._results.exploration import Exploration
from gitgraph._wording import some

_MAX_NAMESAKES, _NAMED_CALLERS = 12, 4


def _starts(reader: IndexReader, links: Links, symbols: list[SymbolRow]) -> list[SymbolRow]:
    """Return the functions that some symbols stand for: a type stands for those of its
    methods that no other one calls."""
    starts: list[SymbolRow] = []
    for symbol in symbols:
        inside = list(links.inside(symbol)) if symbol.kind in TYPE_KINDS else []
        called = {link.target for method in inside for link in links.out_of(method)}
        starts += [method for method in inside if method not in called] or inside or [symbol]
    return starts


def _called_by(links: Links, symbol: SymbolRow) -> list[str]:
    callers = links.callers(symbol)
    named = some([f"{s.qualified} {s.path}:{s.line}" for s in callers], _NAMED_CALLERS)
    return [f"{symbol.qualified} is called by {named}"] if callers else []


def flow(reader: IndexReader, text: str, budget: int, form: str) -> Exploration:
    links, notes = Links(reader), []
    named = candidates_for(reader, text) or inherited_as(reader, text)
    if named := [symbol for symbol in named if links.admits(symbol)] or named:
        if not links.admits(named[0]):
            links.roles.update(ROLES)
        if len(named) > _MAX_NAMESAKES:
            notes.append(f"{len(named):,} symbols have this name; `find` gives their ids")
        starts = _starts(reader, links, named[:_MAX_NAMESAKES])
        tree, ranked = Walk(links, Topic(reader)).from_symbols(starts)
    else:
        if len(text.split()) == 1 and (close := not_found(reader, text, Page(0, None)).suggestions):
            notes.append(f"no symbol has this name; did you mean {close[0]}")
        topic = Topic(reader, text)
        if not topic.likeliest(links.admits):
            links.roles.update(ROLES)
        tree, ranked = Walk(links, topic).from_topic()
    if not tree:
        notes += ["no function matches these words", *unread.anywhere(reader)]
        return Exploration(status="not_found", notes=notes)
    notes += _called_by(links, way_to(tree, ranked[0])[0])
    return Packer(reader, links, tree, notes, form).pack(ranked, budget)
