"""How much each function has to do with a question."""

from collections.abc import Callable
from functools import cache
from math import sqrt

from gitgraph._facts.model import FUNCTION_KINDS, TYPE_KINDS, Flag
from gitgraph._index.reader import IndexReader, SymbolRow
from gitgraph._questions.retrieval.bm25 import Index, best, rarity, with_index
from gitgraph._questions.retrieval.words import WORD, query_terms, terms, word_terms

#: What a term counts for in each place; in the function's own name it is 1.
_IN_OWNER, _IN_PATH, _IN_BODY = 0.55, 0.3, 0.35
_LOOKED_AT = 600
_ASKING = frozenset(
    "how what where when why which does do did work works happen happens get gets go goes become "  # noqa: SIM905
    "becomes turn turned through explain trace flow me show up out its".split()
)


class Topic:
    """Without a `text`, nothing is more relevant than anything else."""

    def __init__(self, reader: IndexReader, text: str = "") -> None:
        self._reader = reader
        self._weights: dict[str, float] = {}
        self._in_body: dict[str, dict[int, float]] = {}
        words = WORD.findall(text)
        self._telling = [word for word in words if word.lower() not in _ASKING] or words
        self.matches = cache(self._matches)
        #: The question's words that name a type, in lower case.
        self._types: set[str] = set()
        if text:
            lowered = {word.lower() for word in self._telling}
            names = [name for name in reader.graph.defined_names() if name.lower() in lowered]
            found = [symbol for name in names for symbol in reader.named(name)]
            self._types = {symbol.name.lower() for symbol in found if symbol.kind in TYPE_KINDS}
            with_index(reader, text, self._read)

    def _read(self, index: Index) -> None:
        for term in query_terms(" ".join(self._telling)):
            if scores := index.match_terms({term: 1.0}, units_only=False).symbols:
                top = max(scores.values())
                self._in_body[term] = {number: score / top for number, score in scores.items()}
                self._weights[term] = sqrt(rarity(len(scores), index.documents))
        for word in self._telling:
            # The parts of a name must not outweigh the other words.
            for part in word_terms(word)[:-1]:
                if part in self._weights:
                    self._weights[part] /= len(word_terms(word))
        total = sum(self._weights.values())
        self._weights = {term: weight / total for term, weight in self._weights.items()}

    def _matches(self, symbol: SymbolRow) -> dict[str, float]:
        """Return what each term of the question adds. Together they add at most 1."""
        own = set(word_terms(symbol.name.lstrip("#")))
        # A name that says much else is about something else.
        fit = (len(own & self._weights.keys()) / len(own)) ** 0.4 if own else 0
        # A function that is named after a type of the question only hands one over.
        fit *= _IN_PATH if symbol.name.lower() in self._types else 1
        owner = terms(symbol.qualified.removesuffix(symbol.name))
        path = terms(symbol.path.rpartition(".")[0])
        found = {}
        for term, weight in self._weights.items():
            named = max(fit * (term in own), _IN_OWNER * (term in owner), _IN_PATH * (term in path))
            written = _IN_BODY * self._in_body[term].get(symbol.number, 0.0)
            found[term] = weight * (named + (1 - named) * written)
        return found

    def relevance(self, symbol: SymbolRow) -> float:
        return sum(self.matches(symbol).values())

    def is_named(self, symbol: SymbolRow) -> bool:
        return symbol.name in self._telling and symbol.name.lower() not in self._types

    def likeliest(self, admits: Callable[[SymbolRow], bool]) -> list[SymbolRow]:
        """Return the functions that match at all, the most relevant first."""
        totals: dict[int, float] = {}
        for term, scores in self._in_body.items():
            for number, score in scores.items():
                totals[number] = totals.get(number, 0.0) + score * self._weights[term]
        found: list[SymbolRow] = []
        for symbol in self._reader.symbols(best(self._reader, totals, 10 * _LOOKED_AT)):
            is_function = symbol.kind in FUNCTION_KINDS and not symbol.flags & Flag.SECONDARY
            if is_function and len(found) < _LOOKED_AT and admits(symbol):
                found.append(symbol)
        return sorted(found, key=lambda symbol: (-self.relevance(symbol), symbol.place))
