"""Weighing a change: by what it breaks, what no test reaches, and what cannot be judged."""

from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

from gitgraph._facts.model import FUNCTION_KINDS, Flag
from gitgraph._frameworks.routing.links import request_links
from gitgraph._index.reader import IndexReader, SymbolRow
from gitgraph._languages import conventions_of
from gitgraph._questions import unread
from gitgraph._questions.changes.comparison import Comparison
from gitgraph._questions.changes.matching import Change
from gitgraph._questions.completeness import judgement
from gitgraph._questions.completeness.mentions import mentions
from gitgraph._questions.impact.walk import Walk, in_tests
from gitgraph._results.findings import Finding
from gitgraph._wording import count, places

_MAX_JUDGED = 50

Level = Literal["none", "low", "medium", "high"]


class Risk(NamedTuple):
    level: Level
    reasons: list[str]
    untested: list[SymbolRow]
    #: Why users of a changed symbol may be missing, beyond the `reasons`.
    notes: list[str]
    complete: bool


class _Doubt(NamedTuple):
    text: str
    #: If not, only outside code is unseen, which calls as before a symbol that tests reach.
    is_risk: bool = True


def _untested(product: list[Change], tested: Collection[int]) -> list[SymbolRow]:
    """Return the new functions and the edited symbols that no test reaches."""
    with_symbols = {change.symbol.path for change in product if not change.symbol.is_file}
    return [
        symbol
        for change in product
        if (symbol := change.new) and symbol.number not in tested
        if not (symbol.is_file and symbol.path in with_symbols)
        if change.kind != "added" or symbol.kind in FUNCTION_KINDS or symbol.is_file
    ]


def _doubts(
    reader: IndexReader, product: list[Change], tested: Collection[int]
) -> Iterator[_Doubt]:
    """Yield the ways in which a changed symbol may be used that the walk cannot follow."""
    edited = {c.new: c.kind for c in product if c.new and c.kind != "added" and not c.new.is_file}
    gone = [c.old for c in product if c.old and c.kind == "removed"]
    if not (edited or gone):
        return
    if not judgement.is_searched(reader):
        yield _Doubt("the repository is too large to search its text for the changed names")
        return
    if len(edited) + len(gone) > _MAX_JUDGED:
        yield _Doubt("too many symbols changed to search the text for their names")
        return
    judgement.prepare(reader, *edited, *[s for s in gone if not s.parent], documents=False)
    for symbol in gone:
        if left := [m[:2] for m in mentions(reader, symbol) if m.rank >= 0]:
            yield _Doubt(f"{symbol.id} was removed, and its name still stands in {places(left)}")
        yield from map(_Doubt, unread.around(reader, [symbol], [symbol.name]))
    for symbol, kind in edited.items():
        unshown = judgement.unshown(reader, symbol, [])
        if reasons := unshown + unread.for_users(reader, symbol):
            harmless = set()
            if kind == "body" and symbol.number in tested:
                # A handler's way in is its route, and paths often have its name.
                is_handler = symbol.number in request_links(reader).handlers
                harmless = set(unshown if is_handler else judgement.hooks(reader, symbol))
            risks = [reason for reason in reasons if reason not in harmless]
            text = f"{symbol.id} may have users that are not listed: {(risks or reasons)[0]}"
            yield _Doubt(text, bool(risks))


def _unchecked(comparison: Comparison, walk: Walk, product: list[Change]) -> Iterator[str]:
    """Yield what a change may break that `check` does not look at."""
    typed = [c.symbol for c in product if c.kind == "signature"]
    resigned = {symbol.id for symbol in typed if not conventions_of(symbol.tag).is_dynamic}
    users = [r for r in walk.found.values() if r.distance == 1 and not r.guessed]
    if stale := [r for r in users if r.via in resigned]:
        yield f"a signature changed, and types are not checked in {count(len(stale), 'user')} of it"
    hidden = Flag.PRIVATE | Flag.LOCAL
    gone = [c.old for c in product if c.old and c.kind in ("removed", "moved")]
    if public := [s for s in gone if not s.flags & hidden and not s.name.startswith(("_", "<"))]:
        yield f"{count(len(public), 'public symbol')} removed or moved"
    if walk.cuts:
        yield "the search was cut short"
    if unknown := comparison.unknown_files:
        yield f"{count(len(unknown), 'changed file')} not covered by the graph"


def weigh(
    comparison: Comparison, walk: Walk, findings: list[Finding], tested: Collection[int]
) -> Risk:
    """`tested` are the numbers of the symbols that a test reaches."""
    product = [change for change in comparison.changes if not in_tests(comparison, change.symbol)]
    sure = sum(finding.confidence != "guess" for finding in findings)
    reasons = [f"{count(sure, 'place')} broken"] * bool(sure)
    if guesses := len(findings) - sure:
        reasons.append(f"{count(guesses, 'place')} perhaps broken")
    elif comparison.dangling and not sure:
        reasons.append(f"{count(len(comparison.dangling), 'use')} perhaps left pointing at nothing")
    if untested := _untested(product, tested):
        reasons.append(f"no test is known to reach {count(len(untested), 'changed symbol')}")
    doubts = list(dict.fromkeys(_doubts(comparison.reader, product, tested)))
    shown = sorted(doubts, key=lambda doubt: not doubt.is_risk)[:1]
    texts = [doubt.text for doubt in shown]
    if len(doubts) > 1:
        texts[0] += f" (and {count(len(doubts) - 1, 'more doubt')})"
    is_risk = any(doubt.is_risk for doubt in shown)
    reasons += [*(texts if is_risk else ()), *_unchecked(comparison, walk, product)]
    level: Level = "high" if sure else "medium"
    if not reasons and comparison.changes:
        level = "low"
        reasons = ["nothing is found broken, and tests reach the change"]
        if not product:
            reasons = ["only test code changed"]
        elif not any(change.new and change.new.number in tested for change in product):
            reasons = ["nothing is found broken"]
    elif not reasons:
        level, reasons = "none", ["no symbol changed"]
    complete = not (doubts or walk.notes or comparison.unknown_files)
    return Risk(level, reasons, untested, [] if is_risk else texts, complete)
