"""`callers` and `refs` of an outside symbol."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from gitgraph._facts.numbers import index_of
from gitgraph._index.outside_uses import naming_in
from gitgraph._index.reader import IndexReader
from gitgraph._index.text_search import text_search, word_search
from gitgraph._questions import unread
from gitgraph._questions.completeness.judgement import is_searched
from gitgraph._questions.outside.search import Fit, Hit, hits_of
from gitgraph._questions.paging import Page, answer
from gitgraph._questions.sites import Site, describer
from gitgraph._questions.structure import inherited_as
from gitgraph._questions.symbols import not_found, whole_files
from gitgraph._results.questions import Answer, Result
from gitgraph._wording import count

#: Before a name, it means the outside symbol even where the project has a namesake.
PREFIX = "outside:"
_LIMITS = "libraries are not read, so a use by way of another library is not seen"


class _Candidate(NamedTuple):
    identity: str
    hit: Hit


def _site(reader: IndexReader, hit: Hit, name: str) -> Site:
    guessed = not hit.is_sure or hit.fit in (Fit.PERHAPS, Fit.UNKNOWN)
    via = hit.name if hit.fit in (Fit.INSIDE, Fit.PERHAPS) and hit.name != name else ""
    place = (reader.path(hit.file), hit.line, ("", index_of(hit.source)))
    return Site(guessed, False, *place, via, True, hit.source, hit.file)


def _sites(reader: IndexReader, hits: Sequence[Hit], name: str, *, only_calls: bool) -> list[Site]:
    """Of several uses on a line the surest stands for all, and among those a call."""
    best: dict[tuple[int, int], tuple[object, Site]] = {}
    for hit in hits:
        if hit.kind == "calls" or not only_calls:
            site = _site(reader, hit, name)
            site = site if only_calls else site._replace(details=(("edge", hit.kind),))
            rank, place = (site.guessed, hit.kind, -len(hit.name)), (hit.source, hit.line)
            best[place] = min((rank, site), best.get(place, (rank, site)))
    return sorted([site for _, site in best.values()])


def _mentions(reader: IndexReader, name: str, listed: list[Site]) -> list[Site]:
    """Return the strings in code that hold a whole dotted name, as one to patch or to load does."""
    if name.isidentifier() or not is_searched(reader):
        return []
    [found] = text_search(reader).run([word_search(name, documents=False)])
    seen, sites = {(site.path, site.line) for site in listed}, []
    for path, occurrences in found.items():
        file = reader.file_at(path)
        for line in sorted({line for line, zone, *_ in occurrences if zone == "string"}):
            user = file and file.is_code and reader.symbol_at(file.number, line)
            if user and (path, line) not in seen:
                site = Site(True, False, path, line, ("", 0), "", True, user.number, user.file)
                sites.append(site._replace(details=(("edge", "mentions"),)))
    return sites


def _with_their_callers(
    reader: IndexReader, first: list[Site], name: str, page: Page
) -> tuple[list[Site], list[str]]:
    from gitgraph._questions.arguments import check_count
    from gitgraph._questions.chains import tree

    check_count("the depth", page.depth)
    sites, notes, followed = [], [], set[int]()
    for site in first:
        sites.append(site._replace(details=(("depth", 1), ("parent", name))))
        caller = reader.symbol(site.symbol)
        if not (site.guessed or caller.is_file or caller.number in followed):
            rest = page._replace(depth=max(page.depth - 1, 0))
            above, more, reached = tree(reader, caller, rest, inward=True)
            followed.update([caller.number, *[symbol.number for symbol in reached]])
            notes += more
            for further in above:
                (_, depth), parent = further.details
                sites.append(further._replace(details=(("depth", depth + 1), parent)))
    return sites, list(dict.fromkeys(notes))


def _ambiguous(reader: IndexReader, named: dict[str, Hit], page: Page) -> Answer:
    def describe(shown: Sequence[_Candidate]) -> list[Result]:
        texts = reader.quotes([(hit.file, hit.line) for _, hit in shown])
        return [
            Result(
                id=name,
                name=name.rpartition(".")[2],
                kind="outside",
                path=reader.path(hit.file),
                line=hit.line,
                text=text,
                package=naming_in(reader, hit.file).package_of(name),
            )
            for (name, hit), text in zip(shown, texts, strict=True)
        ]

    candidates = [_Candidate(name, named[name]) for name in sorted(named)]
    return answer(reader, page, candidates, describe, "ambiguous")


def users(
    reader: IndexReader, text: str, page: Page, *, only_calls: bool, writes: bool = False
) -> Answer:
    """Return the uses of the outside symbol that `text` names, if there are any."""
    if whole_files(reader, text):
        return not_found(reader, text, page)  # its suffix is no member of a library
    if inherited := inherited_as(reader, text):
        note = "the type only inherits that member, whose uses are listed under its base"
        ids = [member.id for member in inherited]
        return replace(not_found(reader, text, page), suggestions=ids, notes=[note])
    is_forced = text.startswith(PREFIX)
    name = text.removeprefix(PREFIX).strip().removesuffix("()")
    hits = hits_of(reader, name)
    fits = {Fit.SAME if is_forced and hit.fit == Fit.BARE else hit.fit for hit in hits}
    # A short name that the project has lost must not turn into some library's.
    if not fits & {Fit.SAME, Fit.INSIDE} and (is_forced or not name.isidentifier()):
        tails = {hit.name: hit for hit in reversed(hits) if hit.fit == Fit.TAIL}
        if len(tails) > 1:
            return _ambiguous(reader, tails, page)
        name = next(iter(tails), name)
        hits = hits_of(reader, name)
    left_out = {Fit.TAIL, Fit.REMOTE} | (set() if is_forced else {Fit.BARE})
    if not (kept := [hit for hit in hits if hit.fit not in left_out]):
        return _not_found(reader, text, hits, page)
    name = naming_in(reader, kept[0].file).written(name)
    name = next(
        (hit.name for hit in kept if hit.fit == Fit.SAME and len(hit.name) >= len(name)), name
    )
    sites, notes = _sites(reader, kept, name, only_calls=only_calls), [_LIMITS]
    remote = {
        hit[:2] for hit in hits if hit.fit == Fit.REMOTE and (hit.kind == "calls" or not only_calls)
    }
    if remote:
        notes.append(
            f"its name is also used in {count(len(remote), 'line')}, "
            "on objects that nothing ties to its package"
        )
    if only_calls and page.depth != 1:
        sites, more = _with_their_callers(reader, sites, name, page)
        notes += more
    sites += [] if only_calls else _mentions(reader, name, sites)
    notes += unread.around(reader, [reader.symbol(hit.source) for hit in kept], [name])
    if writes:
        notes.append("assignments to an outside symbol are not told from its other uses")
    return answer(reader, page, sites, describer(reader), symbol=name, notes=notes, complete=False)


def _not_found(reader: IndexReader, text: str, hits: Sequence[Hit], page: Page) -> Answer:
    missing = not_found(reader, text, page)
    names = sorted({PREFIX * (h.fit == Fit.BARE) + h.name for h in hits if h.fit != Fit.REMOTE})
    note = f"for what the project uses and does not define, ask about {' or '.join(names[:3])}"
    return replace(missing, notes=[*missing.notes, note]) if names else missing
