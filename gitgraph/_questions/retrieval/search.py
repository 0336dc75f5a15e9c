"""`search`: the symbols whose words best match a text."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from gitgraph._facts.numbers import file_of, index_of
from gitgraph._index.reader import IndexReader
from gitgraph._questions.paging import Page, answer
from gitgraph._questions.retrieval.bm25 import Index, best, with_index
from gitgraph._questions.retrieval.report import is_report
from gitgraph._questions.retrieval.words import parts, query_terms
from gitgraph._questions.symbols import definitions
from gitgraph._results.questions import Answer, Result

#: Tests repeat the words of what they test, and would crowd it out. So would vendored code.
_DAMPING = 0.75
#: For the best matches whose whole name is in the text.
_BOOSTED, _NAME_BOOST = 200, 0.5


class _Hit(NamedTuple):
    """In the order of the answer."""

    inexact: bool
    negated_score: float
    path: str
    symbol: int

    @property
    def identity(self) -> object:
        return self.path, index_of(self.symbol)

    @property
    def confidence(self) -> str:
        return "precise"


def _by_words(reader: IndexReader, text: str, index: Index) -> dict[int, float]:
    wanted = set(query_terms(text))
    damped = index.vendored if "test" in wanted else index.vendored | index.tests
    scores = {
        number: value * _DAMPING if file_of(number) in damped else value
        for number, value in index.match(text, units_only=False).symbols.items()
    }
    for symbol in reader.symbols(best(reader, scores, _BOOSTED)):
        # BM25 marks a long function down for its length, however well it is named.
        if (own := set(parts(symbol.name))) and own <= wanted:
            scores[symbol.number] *= 1 + _NAME_BOOST * len(own) / len(wanted)
    return scores


def _scores(reader: IndexReader, text: str, index: Index) -> dict[int, float]:
    """For a bug report, what `context` would weigh comes first, in the order that it gives."""
    scores = _by_words(reader, text, index)
    if is_report(text):
        from gitgraph._questions.retrieval.ranking import Survey
        from gitgraph._questions.retrieval.report_signals import ReportEvidence

        survey = Survey(reader, index, ReportEvidence(reader, index, text), {})
        totals = survey.totals(survey.weights)
        lift = 1 + max(scores.values(), default=0.0) - min(totals.values(), default=0.0)
        scores |= {symbol.number: total + lift for symbol, total in totals.items()}
    return scores


def search(reader: IndexReader, text: str, page: Page) -> Answer:
    """A symbol whose name or dotted tail is the whole text comes before all others."""
    scores = with_index(reader, text, partial(_scores, reader, text))
    tail = "." + text.strip().encode(errors="replace").decode().removesuffix("()")
    namesakes = reader.named(tail.rpartition(".")[2])
    exact = {symbol.number for symbol in namesakes if f".{symbol.qualified}".endswith(tail)}
    hits = [
        _Hit(number not in exact, -score, reader.path(file_of(number)), number)
        for number, score in (dict.fromkeys(exact, 0.0) | scores).items()
    ]
    hits.sort()
    if page.filter or not 0 < page.limit <= _BOOSTED:
        reader.load_symbols()

    def describe(shown: Sequence[_Hit]) -> list[Result]:
        return definitions(reader)([reader.symbol(hit.symbol) for hit in shown])

    found = answer(reader, page, hits, describe)
    return found if found.total else replace(found, status="not_found")
