"""Calls of calls: the trees of `callers` and `callees`, and `path`."""

from dataclasses import replace

from gitgraph._facts.model import FILE_NAME, TYPE_KINDS
from gitgraph._index.reader import IndexReader, SymbolRow
from gitgraph._questions import unread
from gitgraph._questions.arguments import check_count
from gitgraph._questions.completeness.verdict import doubts
from gitgraph._questions.paging import Page, answer
from gitgraph._questions.sites import Site, callee_sites, caller_sites, describer
from gitgraph._questions.symbols import about
from gitgraph._results.questions import Answer
from gitgraph._wording import first_few

#: A walk follows no more symbols than this, and says so when it stops.
MAX_FOLLOWED = 2000
#: Guesses fan out so fast that a chain through many of them would mean nothing.
_MAX_FOLLOWED_GUESSING = 200
_NAMED_SYMBOLS = 3


def constructors(reader: IndexReader, symbol: SymbolRow) -> list[SymbolRow]:
    def ask_linker() -> list[int]:
        linker, created = reader.graph.symbol(symbol.number)
        return [found.number for found in linker.constructors(created) if found.file.number]

    return [reader.symbol(n) for n in reader.cached(f"constructors {symbol.number}", ask_linker)]


def _step(reader: IndexReader, symbol: SymbolRow, *, inward: bool) -> tuple[list[Site], list[str]]:
    """The next sites, and notes on what they leave out."""
    if inward:
        return [] if symbol.name == FILE_NAME else caller_sites(reader, symbol), []
    # A call of a class runs its constructor, not its body.
    running = constructors(reader, symbol) if symbol.kind in TYPE_KINDS else [symbol]
    parts = [callee_sites(reader, part) for part in running]
    return sorted([s for sites, _ in parts for s in sites]), [n for _, ns in parts for n in ns]


def tree(
    reader: IndexReader, root: SymbolRow, page: Page, *, inward: bool
) -> tuple[list[Site], list[str], list[SymbolRow]]:
    """Return the sites in the order of a drawn tree, notes, and the symbols that were followed.

    A symbol is followed once, where it is nearest the root. Only the filter on confidence cuts the
    walk.
    """
    check_count("the depth", page.depth)
    first, notes = (caller_sites(reader, root), []) if inward else callee_sites(reader, root)
    branches = {root.number: first}
    followed_at: dict[int, tuple[int, Site]] = {}
    guessed: set[int] = set()
    cut: set[int] = set()
    unsure: list[str] = []
    queue = [(root.number, 1)]
    for number, depth in queue:
        for site in branches[number] if depth != page.depth else ():
            if site.symbol in branches or (page.filter and not page.filter.trusts(site.confidence)):
                continue
            if site.guessed:
                guessed.add(site.symbol)
            elif len(branches) >= MAX_FOLLOWED:
                cut.add(site.symbol)
            else:
                reached = reader.symbol(site.symbol)
                branches[site.symbol], left_out = _step(reader, reached, inward=inward)
                unsure += [reached.id] * bool(left_out)
                followed_at[site.symbol] = (number, site)
                queue.append((site.symbol, depth + 1))
    if guessed - branches.keys():
        notes.append("guesses are listed, but not followed further")
    if unsure:
        named = first_few(unsure, _NAMED_SYMBOLS)
        notes.append(f"more may lie beyond {named}; ask about each for its notes")
    if cut:
        notes.append(f"stopped after {MAX_FOLLOWED:,} symbols; {len(cut):,} more were not followed")
    sites = []
    pending = [(root.number, 1, site) for site in reversed(first)]
    while pending:
        parent, depth, site = pending.pop()
        details = (("depth", depth), ("parent", reader.symbol(parent).id))
        sites.append(site._replace(details=details))
        if followed_at.get(site.symbol) == (parent, site):
            pending += [(site.symbol, depth + 1, s) for s in reversed(branches[site.symbol])]
    return sites, notes, list(map(reader.symbol, followed_at))


def _search(
    reader: IndexReader, source: SymbolRow, target: SymbolRow, page: Page, *, guessing: bool
) -> tuple[list[Site] | None, bool]:
    """The calls on a shortest chain, and whether the search gave up. It goes backwards, so that
    each step is one that `callers` shows, with overrides and inherited constructors."""
    starts = {source.number}
    if source.kind in TYPE_KINDS:
        starts.update([constructor.number for constructor in constructors(reader, source)])
    onward: dict[int, tuple[Site, int] | None] = {target.number: None}
    queue = [target.number]
    reached = target.number if target.number in starts else None
    for followed, number in enumerate(queue):
        if reached is not None:
            break
        if followed >= (_MAX_FOLLOWED_GUESSING if guessing else MAX_FOLLOWED):
            return None, True
        for site in _step(reader, reader.symbol(number), inward=True)[0]:
            trusted = not page.filter or page.filter.trusts(site.confidence)
            if site.symbol in onward or not trusted or (site.guessed and not guessing):
                continue
            onward[site.symbol] = (site, number)
            if site.symbol in starts:
                reached = site.symbol
                break
            if not page.filter or page.filter.admits(reader.symbol(site.symbol)):
                queue.append(site.symbol)
    if reached is None:
        return None, False
    chain: list[Site] = []
    while step := onward[reached]:
        details = (("depth", len(chain) + 1), ("parent", reader.symbol(reached).id))
        site, reached = step
        chain.append(site._replace(symbol=reached, details=details))
    return chain, False


def _callback_note(reader: IndexReader, target: SymbolRow) -> list[str]:
    return [f"{target.id}: {note}" for note in doubts(reader, target)]


def _between(reader: IndexReader, source: SymbolRow, target: SymbolRow, page: Page) -> Answer:
    notes = []
    chain, gave_up = _search(reader, source, target, page, guessing=False)
    if gave_up:
        notes.append(f"the search stopped after {MAX_FOLLOWED:,} symbols, so a chain may exist")
    if chain is None and (not page.filter or page.filter.trusts("guess")):
        chain, gave_up = _search(reader, source, target, page, guessing=True)
        notes += ["not every chain through guesses was tried"] if gave_up else []
    if chain is None:
        notes += _callback_note(reader, target) + unread.around(reader, [source, target])
    start = Site(False, False, source.path, source.line, source.place, "", True, source.number,
                 source.file, (("depth", 0),))  # fmt: skip
    sites = [] if chain is None else [start, *chain]
    page = page._replace(filter=None)
    return answer(reader, page, sites, describer(reader), symbol=source.id, notes=notes)


def path(reader: IndexReader, source: str, target: str, page: Page) -> Answer:
    def from_source(reader: IndexReader, start: SymbolRow, page: Page) -> Answer:
        found = about(reader, target, page, lambda c, end, p: _between(c, start, end, p))
        if found.status == "ok":
            return found
        return replace(found, symbol=start.id, notes=[*found.notes, "this is about the target"])

    return about(reader, source, page, from_source)
