"""Scoring symbols and files against a text, from an index that is kept per view."""

import marshal
import sqlite3
from collections import Counter
from collections.abc import Callable, Mapping
from heapq import nlargest
from math import log
from typing import NamedTuple, TypeVar

from gitgraph._errors import UsageError
from gitgraph._facts.numbers import file_of, index_of, module_of
from gitgraph._index.caches import with_cache
from gitgraph._index.reader import IndexReader
from gitgraph._questions.retrieval.words import EXTRA, bucket_of, query_terms

_T = TypeVar("_T")
_NAME = "words"
# `segments.Segment` says what the columns hold. A struck out document has 0 for symbol and file.
_SCHEMA = """
CREATE TABLE IF NOT EXISTS state (epoch BLOB, summary MARSHALLED BLOB);
CREATE TABLE IF NOT EXISTS texts (
    id INTEGER PRIMARY KEY, version BLOB, segment INTEGER, first INTEGER, last INTEGER,
    documents INTEGER, length INTEGER, layout MARSHALLED BLOB);
CREATE TABLE IF NOT EXISTS segments (
    id INTEGER PRIMARY KEY, size INTEGER, symbols BLOB, files BLOB, lengths BLOB);
CREATE TABLE IF NOT EXISTS postings (
    segment INTEGER, bucket INTEGER, terms MARSHALLED BLOB, PRIMARY KEY (segment, bucket))
"""
_K1, _B = 1.2, 0.75


class Matches(NamedTuple):
    #: Scores, by number.
    symbols: dict[int, float]
    files: dict[int, float]


def rarity(having: int, among: int) -> float:
    return log(1 + (max(among - having, 0) + 0.5) / (having + 0.5))


class Index:
    def __init__(self, reader: IndexReader, db: sqlite3.Connection) -> None:
        self._db = db
        self._units: dict[int, dict[int, int]] = {}
        epoch = reader.view.get("epoch")
        state = db.execute("SELECT * FROM state").fetchone()
        if state is None or state[0] != epoch:
            from gitgraph._questions.retrieval.indexing import update
            from gitgraph._questions.roles import VENDORED, role_of

            update(reader, db)
            summary = (
                int(db.execute("SELECT total(documents) FROM texts").fetchone()[0]),
                dict(db.execute("SELECT id, length FROM texts")),
                {file.number for file in reader.files.values() if reader.is_test(file.path)},
                {
                    file.number
                    for file in reader.files.values()
                    if role_of(reader, file.path) == VENDORED
                },
            )
            state = (epoch, marshal.dumps(summary))
            db.execute("DELETE FROM state")
            db.execute("INSERT INTO state VALUES (?, ?)", state)
        self.documents: int
        self._lengths: dict[int, int]
        #: The files that hold tests.
        self.tests: set[int]
        self.vendored: set[int]
        self.documents, self._lengths, self.tests, self.vendored = marshal.loads(state[1])
        self._total_length = sum(self._lengths.values()) or 1
        self._segments = {
            segment: [memoryview(column).cast("q") for column in columns]
            for segment, *columns in db.execute("SELECT id, symbols, files, lengths FROM segments")
        }
        self._gains: dict[tuple[str, bool], Matches] = {}

    def match(self, text: str, *, units_only: bool) -> Matches:
        return self.match_terms(dict.fromkeys(query_terms(text), 1.0), units_only=units_only)

    def match_terms(self, weights: Mapping[str, float], *, units_only: bool) -> Matches:
        found = Matches({}, {})
        for term, emphasis in weights.items():
            for scores, gains in zip(found, self.gains(term, units_only), strict=True):
                before = scores.get
                scores.update({n: before(n, 0.0) + emphasis * gain for n, gain in gains.items()})
        return found

    def gains(self, term: str, units_only: bool = True) -> Matches:
        """Return what one term adds to the score of each symbol and file that has it."""
        if (term, units_only) in self._gains:
            return self._gains[term, units_only]
        in_symbols: list[tuple[int, int, int]] = []
        in_files: Counter[int] = Counter()
        query = "SELECT terms FROM postings WHERE segment = ? AND bucket = ?"
        for segment, (symbols, files, lengths) in self._segments.items():
            for (row,) in self._db.execute(query, (segment, bucket_of(term))):
                marked = Counter(memoryview(marshal.loads(row).get(term, b"")).cast("I"))
                counts = {d: count for d, count in marked.items() if d < EXTRA}
                for document, count in counts.items():
                    in_files[files[document]] += count
                for document in marked.keys() - counts.keys():
                    counts[document - EXTRA] = counts.get(document - EXTRA, 0) + marked[document]
                in_symbols += [(symbols[d], n, lengths[d]) for d, n in counts.items() if symbols[d]]
        del in_files[0]
        floor, slope = _K1 * (1 - _B), _K1 * _B * self.documents / self._total_length
        file_slope = _K1 * _B * len(self._lengths) / self._total_length
        weight = rarity(len(in_symbols), self.documents)
        file_weight = rarity(len(in_files), len(self._lengths))
        found = self._gains[term, units_only] = Matches(
            {
                abs(number): weight * count / (count + floor + slope * length)
                for number, count, length in in_symbols
                if number > 0 or not units_only
            },
            {
                file: file_weight * count / (count + floor + file_slope * self._lengths[file])
                for file, count in in_files.items()
            },
        )
        return found

    def _layout(self, file: int) -> dict[int, int]:
        """Return, by their places in a file, the unit that each symbol is or is part of."""
        if file not in self._units:
            query = "SELECT layout FROM texts WHERE id = ?"
            row = self._db.execute(query, (file,)).fetchone()
            units, inner = marshal.loads(row[0]) if row else ([], {})
            layout = self._units[file] = {place: place for place in units}
            layout.update({place: unit for place, unit in inner.items() if unit in layout})
        return self._units[file]

    def units(self, file: int) -> list[int]:
        return [module_of(file) + at for at, unit in self._layout(file).items() if at == unit]

    def unit_around(self, number: int) -> int | None:
        """Return the symbol itself, or the unit that it is part of."""
        unit = self._layout(file_of(number)).get(index_of(number))
        return None if unit is None else module_of(file_of(number)) + unit


def with_index(reader: IndexReader, text: str, work: Callable[[Index], _T]) -> _T:
    if not isinstance(text, str) or not text.strip():
        raise UsageError("the text is empty; say in a few words what to look for")
    return with_cache(reader, _NAME, _SCHEMA, lambda db: work(Index(reader, db)))


def best(reader: IndexReader, scores: Mapping[int, float], count: int) -> list[int]:
    """Return the symbols with the highest scores. Ties go by path, which no cache changes."""
    least = min(nlargest(count, scores.values()), default=0.0)
    kept = [number for number, score in scores.items() if score >= least]
    kept.sort(key=lambda n: (-scores[n], reader.path(file_of(n)), n))
    return kept[:count]
