"""The symbols that a task is likely to edit."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from gitgraph._query.context import Context, SymbolRow
from gitgraph._query.retrieval.bm25 import best, with_index

Rankings = Mapping[str, Sequence[tuple[SymbolRow, float]]]


class Candidate(NamedTuple):
    symbol: SymbolRow
    #: An estimate of the chance that the task edits it.
    score: float
    reasons: tuple[str, ...]


def rank(
    context: Context, task: str, *, extra: Rankings = MappingProxyType({}), rev: str | None = None
) -> list[Candidate]:
    """Best first. `extra` has further rankings by name. Pass the `rev` that the view is of, if it
    is not the work tree: a view knows only its tree, and history needs the commit."""
    scores = with_index(context, task, lambda index: index.match(task, units_only=True).symbols)
    return [
        Candidate(context.symbol(number), 0.3 / place, ("matches the words",))
        for place, number in enumerate(best(context, scores, 200), 1)
    ]
