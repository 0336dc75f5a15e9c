"""The whole graph, in an order that depends on the sources alone."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from gitgraph._facts.model import SYMBOL_BITS
from gitgraph._languages import language_of
from gitgraph._query.calls import MAX_CANDIDATES
from gitgraph._query.context import Context, SymbolRow
from gitgraph._query.guesses import candidates

_CONFIDENCE = ("guess", "resolved", "precise")


def export(context: Context, *, all_guesses: bool) -> Iterator[dict[str, Any]]:
    """Reads everything now; the iterator needs the view no more."""
    graph = context.graph
    graph.link(dict.fromkeys(graph.rows))
    files = [
        n
        for n in sorted(graph.rows, key=graph.paths.__getitem__)
        if not language_of(graph.rows[n].tag).manifest
    ]
    graph.list_symbols(files)
    symbols = sorted(context.symbols("1"), key=lambda s: (s.path, s.line, s.number))
    symbols = [symbol for symbol in symbols if not language_of(symbol.tag).manifest]
    ids = {symbol.number: symbol.id for symbol in symbols}
    context.note_all_listed()
    parents = {
        symbol.number: ids.get(symbol.parent) or _owner(context, symbol, ids) for symbol in symbols
    }
    languages = {file: graph.facts(file).language for file in files}

    scip: dict[str, list[str]] = {}
    for file in files:
        record = graph.precise(file)
        for qualified, alias in record.aliases if record else ():
            scip.setdefault(f"{graph.paths[file]}::{qualified}", []).append(alias)

    @cache
    def guessed(key: str, target: int, tag: str) -> list[str]:
        found = candidates(context, key, target, tag)
        return (
            [symbol.id for symbol in found] if all_guesses or len(found) <= MAX_CANDIDATES else []
        )

    edges: list[tuple[str, list[tuple[tuple[int, str, str, str], int]]]] = []
    query = "SELECT key, line, kind, source, target, tied, precise FROM edges WHERE file = ?"
    for file in files:
        sure: dict[tuple[int, str, str, str], int] = {}
        for key, line, kind, source, target, tied, precise in context.db.execute(
            query, (file,)
        ).fetchall():
            if target <= 0:
                for end in guessed(key, target, graph.rows[file].tag):
                    sure.setdefault((line, kind, ids[source], end), 0)
            elif target in ids:
                edge = (line, kind, ids[source], ids[target])
                sure[edge] = max(sure.get(edge, 0), 2 if precise else 0 if tied else 1)
        edges.append((graph.paths[file], sorted(sure.items())))

    def records() -> Iterator[dict[str, Any]]:
        for s in symbols:
            yield {
                "type": "symbol", "id": ids[s.number], "name": s.name, "kind": s.kind,
                "parent": parents[s.number], "path": s.path, "line": s.line, "end_line": s.end_line,
                "language": languages[s.number >> SYMBOL_BITS], "signature": s.signature,
                **({"scip": scip[s.id]} if s.id in scip else {}),
            }  # fmt: skip
        for path, listed in edges:
            for (line, kind, source, target), sureness in listed:
                yield {
                    "type": "edge", "kind": kind, "from": source, "to": target, "path": path,
                    "line": line, "confidence": _CONFIDENCE[sureness],
                }  # fmt: skip

    return records()


def _owner(context: Context, symbol: SymbolRow, ids: dict[int, str]) -> str | None:
    """The type of a member that is defined outside it."""
    if not symbol.parent:
        return None
    linker, member = context.graph.symbol(symbol.number)
    owner = linker.owner_of(member)
    return ids.get(owner.number) if owner else None
