"""`callers` and `callees`."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from gitgraph._facts.model import Flag
from gitgraph._languages import language_of
from gitgraph._query.context import Context, SymbolRow
from gitgraph._query.guesses import candidates, guess_targets
from gitgraph._query.paging import Page, answer
from gitgraph._results import Answer, Result

#: `callees` lists the candidates for an unknown receiver only if there are at most this many.
MAX_CANDIDATES = 8


class Site(NamedTuple):
    """In the order of the answer: sure ones first."""

    guessed: bool
    indirect: bool
    path: str
    line: int
    #: The place in its file of the symbol to describe, which does not depend on the cache.
    order: tuple[str, int]
    symbol: int
    file: int
    via: int


def _describer(context: Context) -> Callable[[Sequence[Site]], list[Result]]:
    def describe(sites: Sequence[Site]) -> list[Result]:
        context.load_sources([site.file for site in sites])
        return [
            context.symbol(site.symbol).result(
                path=site.path,
                line=site.line,
                confidence="guess" if site.guessed else "resolved",
                text=context.text(site.file, site.line),
                via=context.symbol(site.via).id if site.via else None,
            )
            for site in sites
        ]

    return describe


def _uses(context: Context, symbol: SymbolRow) -> Iterator[tuple[str, Site]]:
    """Every site that leads or may lead to a symbol, with the kind of its edge."""

    def find_routes() -> list[tuple[int, list[str], bool, list[int] | None]]:
        from gitgraph._query.reach import Reach

        return Reach(context, symbol).routes()

    family = language_of(symbol.tag).linker
    query = """SELECT file, line, kind, source, receiver, tied, tag
               FROM edges JOIN files ON files.id = file WHERE key = ? AND target = ?"""
    for number, keys, indirect, receivers in context.once(f"routes {symbol.number}", find_routes):
        reached = context.symbol(number)
        own = reached.key == symbol.key
        guesses = guess_targets(context, reached) if not (indirect and own) else []
        allowed = None if receivers is None else set(receivers)
        for key in keys:
            named = key == reached.key or any(s.parent for s in context.named(key))
            for target in (number, *(guesses if named else ())):
                for file, line, kind, source, receiver, tied, tag in context.db.execute(
                    query, (key, target)
                ):
                    if target <= 0 and language_of(tag).linker != family:
                        continue
                    if (indirect and own and not receiver) or (
                        allowed is not None and receiver not in allowed
                    ):
                        continue
                    if kind == "calls" or (own and kind != "overrides"):
                        guessed, via = target <= 0 or bool(tied), number if indirect else 0
                        yield (
                            kind,
                            Site(
                                guessed,
                                indirect,
                                context.path(file),
                                line,
                                ("", source),
                                source,
                                file,
                                via,
                            ),
                        )


def callers(context: Context, symbol: SymbolRow, page: Page) -> Answer:
    # Reading a property runs it.
    calling = ("calls", "references") if symbol.flags & Flag.PROPERTY else ("calls",)
    sites: dict[tuple[int, int], Site] = {}
    others: dict[tuple[str, int], None] = {}
    for kind, site in sorted(_uses(context, symbol)):
        if kind in calling:
            best = sites.get((site.symbol, site.line), site)
            sites[site.symbol, site.line] = min(best, site)
        elif kind != "imports" and not site.guessed:
            others[site.path, site.line] = None
    notes = []
    if others:
        places = ", ".join([f"{path}:{line}" for path, line in sorted(others)[:3]])
        count = "1 place" if len(others) == 1 else f"{len(others)} places"
        notes.append(
            f"also used without being called in {count}: {places}{', ...' * (len(others) > 3)}"
        )
    if (
        symbol.name.startswith("__")
        and symbol.name.endswith("__")
        and not symbol.flags & Flag.CONSTRUCTOR
    ):
        notes.append("the language itself calls special methods, and those calls are not listed")
    return answer(
        context, page, sorted(sites.values()), _describer(context), symbol=symbol.id, notes=notes
    )


def callees(context: Context, symbol: SymbolRow, page: Page) -> Answer:
    context.once(f"linked {symbol.file}", lambda: context.graph.link({symbol.file: None}))
    query = (
        "SELECT key, line, target, tied FROM edges WHERE file = ? AND source = ? AND kind = 'calls'"
    )
    sites: dict[tuple[int, int], Site] = {}
    vague: set[str] = set()
    for key, line, target, tied in context.db.execute(
        query, (symbol.file, symbol.number)
    ).fetchall():
        targets = (
            [context.symbol(target)] if target > 0 else candidates(context, key, target, symbol.tag)
        )
        if len(targets) > MAX_CANDIDATES:
            vague.add(key)
            continue
        for called in targets:
            order = (called.path, called.number)
            site = Site(
                target <= 0 or bool(tied),
                False,
                symbol.path,
                line,
                order,
                called.number,
                symbol.file,
                0,
            )
            sites[called.number, line] = min(site, sites.get((called.number, line), site))
    notes = []
    if vague:
        notes.append(f"calls with too many candidates to list: {', '.join(sorted(vague))}")
    return answer(
        context, page, sorted(sites.values()), _describer(context), symbol=symbol.id, notes=notes
    )
