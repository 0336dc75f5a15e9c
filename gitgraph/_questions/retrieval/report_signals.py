"""The evidence that the fix for a bug report will edit each symbol."""

import re
from collections import Counter
from collections.abc import Mapping
from math import log, log1p, sqrt

from gitgraph._facts.model import FUNCTION_KINDS, TYPE_KINDS
from gitgraph._facts.numbers import file_of, module_of
from gitgraph._index.reader import IndexReader, SymbolRow
from gitgraph._questions.retrieval.bm25 import Index, Matches, best
from gitgraph._questions.retrieval.frames import frames, symbol_of
from gitgraph._questions.retrieval.neighbours import used_by
from gitgraph._questions.retrieval.report import phrases, read_report
from gitgraph._questions.retrieval.signals import Features, Worth, file_stem, share_in
from gitgraph._questions.roles import SOURCE, TESTS, role_of

#: How much each part of a report counts in choosing the candidates.
_PARTS = {"title": 1.0, "prose": 1.0, "spans": 0.5, "code": 0.5}
#: How many candidates each source gives.
_BY_WORDS, _BY_PART, _TESTS, _FILES, _PER_FILE, _SEEDS = 200, 30, 20, 5, 50, 4
_STRING = re.compile(r""""[^"\n]{5,}"|'[^'\n]{5,}'""")


def _scaled(scores: dict[int, float], top: float) -> dict[int, float]:
    return {number: min(score / top, 1.0) for number, score in scores.items()}


class ReportEvidence:
    """History is no signal here, so that no report waits for it to be read."""

    def __init__(self, reader: IndexReader, index: Index, text: str) -> None:
        self._reader, self._index = reader, index
        self._report = report = read_report(text)
        # A report has steps to reproduce it, which tests resemble more than its cause does.
        self._tests = set() if report.wants_tests else index.tests
        self._parts = {part: self._match(weights) for part, weights in report.parts.items()}
        self.matches = Matches({}, {})
        for part, matches in self._parts.items():
            for total, scores in zip(self.matches, matches, strict=True):
                for number, score in scores.items():
                    total[number] = total.get(number, 0.0) + _PARTS[part] * score
        self._read_frames()
        self._files: dict[int, Features] = {}
        self._symbols = self._choose()
        self._namesakes = Counter([symbol.name for symbol in self._symbols])
        self._best_in_file: dict[int, float] = {}
        for symbol in self._symbols:
            score = self.matches.symbols.get(symbol.number, 0.0)
            self._best_in_file[symbol.file] = max(self._best_in_file.get(symbol.file, 0.0), score)
        self._quoted = self._quotations()
        self._used = used_by(reader, index, self._seeds())
        self.spreads = (self._used,)

    def _match(self, weights: Mapping[str, float]) -> Matches:
        """Return the scores as shares of the best outside the tests."""
        symbols, files = self._index.match_terms(weights, units_only=True)
        top = max([s for n, s in symbols.items() if file_of(n) not in self._tests], default=1.0)
        top_file = max([s for file, s in files.items() if file not in self._tests], default=1.0)
        return Matches(_scaled(symbols, top), _scaled(files, top_file or 1.0))

    def _read_frames(self) -> None:
        #: How many units of the product lie further in.
        self._depths: dict[int, int] = {}
        self._file_depths: dict[int, int] = {}
        self._named_files: set[int] = set()
        depth = 0
        for frame in frames(self._reader, self._report.text):
            self._named_files.add(frame.file)
            symbol = symbol_of(self._reader, frame)
            unit = symbol and self._index.unit_around(symbol.number)
            if unit and unit not in self._depths:
                self._depths[unit] = depth
                self._file_depths.setdefault(frame.file, depth)
                depth += frame.file not in self._tests

    def _choose(self) -> list[SymbolRow]:
        reader, scores, tests = self._reader, self.matches.symbols, self._tests

        def product(some: Mapping[int, float], count: int) -> list[int]:
            return best(reader, {n: s for n, s in some.items() if file_of(n) not in tests}, count)

        numbers = [*self._depths, *product(scores, _BY_WORDS), *best(reader, scores, _TESTS)]
        for matches in self._parts.values():
            numbers += product(matches.symbols, _BY_PART)
        files = {module_of(f): s + (f in self._named_files) for f, s in self.matches.files.items()}
        for first in product(files, _FILES):
            units = self._index.units(file_of(first))
            numbers += best(reader, {unit: scores.get(unit, 0.0) for unit in units}, _PER_FILE)
        return reader.symbols(list(dict.fromkeys(numbers)))

    def _quotations(self) -> dict[int, float]:
        """Return how much of the report stands in each unit's strings and in few others'."""
        sources, found = self._reader.sources, {}
        sources.load({symbol.file for symbol in self._symbols})
        for symbol in self._symbols:
            if symbol.kind not in TYPE_KINDS and symbol.file not in self._tests:
                source = sources.source(symbol.file, symbol.start_line, symbol.end_line)
                strings = " ".join(_STRING.findall(source))
                found[symbol.number] = sorted(phrases(strings) & self._report.phrases)
        having = Counter([phrase for shared in found.values() for phrase in shared])
        return {n: sum([1 / having[phrase] for phrase in shared]) for n, shared in found.items()}

    def _seeds(self) -> dict[int, float]:
        """Return the functions that the report is most plainly about."""
        weights = {
            symbol.number: self.matches.symbols.get(symbol.number, 0.0)
            + self._named(symbol, "title") / 2
            + self._named(symbol, "spans") / 2
            + (self._depths.get(symbol.number) == 0)
            for symbol in self._symbols
            if symbol.kind in FUNCTION_KINDS and symbol.file not in self._tests
        }
        top = max(weights.values(), default=0.0) or 1.0
        return {seed: (weights[seed] / top) ** 2 for seed in best(self._reader, weights, _SEEDS)}

    def candidates(self) -> list[SymbolRow]:
        used = map(self._reader.symbol, best(self._reader, self._used.weights, _PER_FILE))
        return list(dict.fromkeys([*self._symbols, *used]))

    def _named(self, symbol: SymbolRow, part: str) -> float:
        """Return 1 if a part has the symbol's name, and less if others have that name too."""
        is_named = symbol.name in self._report.words[part]
        return is_named / sqrt(self._namesakes[symbol.name] or 1)

    def _of_file(self, file: int) -> Features:
        _, path, _, tag, _ = self._reader.file(file)
        report, stem = self._report, file_stem(path, tag)
        role = role_of(self._reader, path, tag)
        return {
            **{f"file.{part}": found.files.get(file, 0.0) for part, found in self._parts.items()},
            "file.best": self._best_in_file.get(file, 0.0) / sum(_PARTS.values()),
            "file.name": share_in(stem, report.parts["title"]),
            "file.name_in_spans": share_in(stem, report.parts["spans"]),
            "frames.file_named": file in self._named_files,
            "frames.file": 1 / (1 + self._file_depths.get(file, float("inf"))),
            "shape.file_units": log1p(len(self._index.units(file))) / 3,
            "shape.aside": role != SOURCE and not (role == TESTS and report.wants_tests),
        }

    def features(self, symbol: SymbolRow) -> Features:
        """Each is named `signal.detail`, and is mostly between 0 and 1."""
        number, report = symbol.number, self._report
        if symbol.file not in self._files:
            self._files[symbol.file] = self._of_file(symbol.file)
        owner = symbol.qualified.rpartition(".")[0].rpartition(".")[2]
        prefix = owner or file_stem(symbol.path, symbol.tag)
        return {
            **self._files[symbol.file],
            **{f"bm25.{p}": found.symbols.get(number, 0.0) for p, found in self._parts.items()},
            **{f"names.{part}": self._named(symbol, part) for part in ("title", "spans", "code")},
            "names.member": (prefix, symbol.name) in report.members,
            "names.of_name": share_in(symbol.name, report.parts["title"]),
            "names.of_name_in_prose": share_in(symbol.name, report.parts["prose"]),
            "names.owner": share_in(owner, report.parts["title"]),
            "names.owner_named": owner in report.words["spans"] or owner in report.words["code"],
            "frames.any": number in self._depths,
            "frames.inner": 1 / (1 + self._depths.get(number, float("inf"))),
            "strings.quoted": min(log1p(self._quoted.get(number, 0.0)), 2.0),
            "graph.used": sqrt(self._used.weights.get(number, 0.0)),
            "shape.size": log(min(max(symbol.end_line - symbol.start_line + 1, 1), 150)) / 3,
            "shape.function": symbol.kind in FUNCTION_KINDS,
            "shape.private": symbol.name.startswith("_") and not symbol.name.endswith("__"),
        }

    def reasons(self, symbol: SymbolRow, features: Features, worth: Worth) -> dict[str, float]:
        """Return the true statements about a candidate, each with what it did for its place."""
        reasons = {}
        if features["frames.any"]:
            reasons["at a line that the task names"] = float("inf")
        if features["names.spans"] or features["names.member"]:
            reasons["named in the task"] = float("inf")
        elif symbol.number in self.matches.symbols:
            reasons["matches the words"] = worth(*[f"bm25.{part}" for part in _PARTS])
        elif symbol.file in self.matches.files:
            reasons["its file matches"] = 0.0
        if self._quoted.get(symbol.number, 0.0) >= 1:
            reasons["has a string that the task quotes"] = 1 + worth("strings.quoted")
        if origin := self._used.origins.get(symbol.number):
            reasons[f"used by {self._reader.symbol(origin[1]).name}"] = worth("graph.used")
        return reasons
