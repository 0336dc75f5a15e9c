"""The evidence that a task will edit each symbol, as numbers for a model to weigh."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from math import log, log1p, sqrt

from gitgraph._facts.model import FUNCTION_KINDS, SYMBOL_BITS, TYPE_KINDS
from gitgraph._query.context import Context, SymbolRow
from gitgraph._query.retrieval.bm25 import Index, best, rows_of
from gitgraph._query.retrieval.history import History
from gitgraph._query.retrieval.neighbours import Spread, neighbours
from gitgraph._query.retrieval.words import WORD, parts, query_terms
from gitgraph._query.testing import is_test

Features = dict[str, float]

#: How many candidates each source gives.
_BY_WORDS, _BY_OTHERS, _FILES, _PER_FILE = 200, 40, 4, 50
_SEEDS, _SIMILAR_COMMITS, _RECENT_COMMITS = 12, 20, 40
#: A word with an underscore or an inner capital, or one that is quoted, dotted or called.
_CODE = re.compile(r"\b\w*(?:_|[a-z][A-Z])\w*|(?<=[`.'\"])\w+|\b\w+(?=[`(]|\.\w)")
_MAX_TASK = 10_000


def _fading(ages: Sequence[int], half_life: int) -> float:
    return log1p(sum([0.5 ** (age / half_life) for age in ages]))


class Evidence:
    def __init__(self, context: Context, index: Index, history: History, task: str) -> None:
        task = task[:_MAX_TASK]
        self._context, self._index, self.history = context, index, history
        self._terms = query_terms(task)
        self._words = set(WORD.findall(task))
        self._code = set(_CODE.findall(task))
        self.matches = matches = index.match(task, units_only=True)
        self._all_rarity = sum(matches.rarity.values()) or 1.0
        self._ranks = {n: r for r, n in enumerate(best(context, matches.symbols, _BY_WORDS), 1)}
        self._top = max(matches.symbols.values(), default=1.0)
        by_file = {file << SYMBOL_BITS: score for file, score in matches.files.items()}
        self._file_ranks = {
            n >> SYMBOL_BITS: r for r, n in enumerate(best(context, by_file, 30), 1)
        }
        self._top_file = max(matches.files.values(), default=1.0) or 1.0
        self._rows = {row.number: row for row in rows_of(context, list(self._ranks))}
        self._seeds = self._choose_seeds()
        self.users, self.used = neighbours(context, index, self._seeds)
        self.similar, self._similar_files = self._under_similar_subjects()
        self.companions = self._changed_with_seeds()
        self._file_features: dict[int, Features] = {}

    def _choose_seeds(self) -> dict[int, float]:
        """The best matches, with weights that add up to 1."""
        strengths = {}
        for number in self._ranks:
            name = self._rows[number].name
            boost = 1 + 0.25 * (name in self._words) + 0.35 * (name in self._code)
            strengths[number] = (boost * self.matches.symbols[number] / self._top) ** 4
        seeds = best(self._context, strengths, _SEEDS)
        total = sum([strengths[seed] for seed in seeds])
        return {seed: strengths[seed] / total for seed in seeds}

    def _under_similar_subjects(self) -> tuple[Spread, dict[int, float]]:
        symbols, history = Spread({}, {}), self.history
        files: dict[int, float] = {}
        scores = history.similar(self._terms)
        for age in sorted(scores, key=lambda age: (-scores[age], age))[:_SIMILAR_COMMITS]:
            weight = scores[age] ** 2
            for number in history.symbols[age]:
                symbols.add(number, weight / sqrt(len(history.symbols[age])), age)
            for file in history.files[age]:
                files[file] = files.get(file, 0.0) + weight / sqrt(len(history.files[age]))
        return symbols, files

    def _changed_with_seeds(self) -> Spread:
        spread = Spread({}, {})
        for seed, weight in self._seeds.items():
            ages = self.history.symbol_ages.get(seed, ())
            for age in ages:
                together = self.history.symbols[age]
                for number in together:
                    if number != seed:
                        spread.add(number, weight / sqrt(len(ages) * len(together)), seed)
        return spread

    def candidates(self) -> list[SymbolRow]:
        context, history = self._context, self.history
        numbers = list(self._ranks)
        lately: dict[int, float] = {}
        for age, symbols in enumerate(history.symbols[:_RECENT_COMMITS]):
            for number in symbols:
                lately[number] = lately.get(number, 0.0) + 1 / (age + 3) / sqrt(len(symbols))
        for spread in (self.users, self.used, self.similar, self.companions):
            numbers += best(context, spread.weights, _BY_OTHERS)
        numbers += best(context, lately, _BY_OTHERS)
        for file in list(self._file_ranks)[:_FILES]:
            changes = {n: len(history.symbol_ages.get(n, ())) for n in self._index.units(file)}
            numbers += best(context, changes, _PER_FILE)
        numbers = list(dict.fromkeys(numbers))
        lacking = [number for number in numbers if number not in self._rows]
        self._rows.update({row.number: row for row in rows_of(context, lacking)})
        return [self._rows[number] for number in numbers]

    def unit_around(self, symbol: SymbolRow) -> SymbolRow:
        return self._context.symbol(self._index.unit_around(symbol.number) or symbol.number)

    def _overlap(self, name: str) -> tuple[float, float]:
        """The share of the name that is in the task, and of the task that is in the name."""
        own = dict.fromkeys([part for word in WORD.findall(name) for part in parts(word)])
        shared = [self.matches.rarity[part] for part in own if part in self.matches.rarity]
        return len(shared) / (len(own) or 1), sum(shared) / self._all_rarity

    @cached_property
    def _seed_files(self) -> Mapping[int, float]:
        weights: dict[int, float] = {}
        for seed, weight in self._seeds.items():
            weights[seed >> SYMBOL_BITS] = weights.get(seed >> SYMBOL_BITS, 0.0) + weight
        return weights

    def _of_file(self, file: int, path: str) -> Features:
        folder, _, name = path.rpartition("/")
        stem = name.partition(".")[0].removeprefix("test_").removesuffix("_test")
        if stem in ("index", "__init__", "mod", "main"):
            stem = folder.rpartition("/")[2]
        ages = self.history.file_ages.get(file, ())
        return {
            "file.score": self.matches.files.get(file, 0.0) / self._top_file,
            "file.rank": 1 / sqrt(self._file_ranks.get(file, 60)),
            "file.name": self._overlap(stem)[0],
            "file.path": self._overlap(f"{folder} {stem}")[1],
            "file.seeds": sqrt(self._seed_files.get(file, 0.0)),
            "shape.file_units": log1p(len(self._index.units(file))) / 3,
            "shape.test": is_test(path),
            "activity.file_last": _fading(ages[:8], 2),
            "activity.file_recent": _fading(ages[:40], 25),
            "activity.file_count": log1p(len(ages)) / 3,
            "similar.file": sqrt(self._similar_files.get(file, 0.0)),
        }

    def features(self, symbol: SymbolRow) -> Features:
        """Each is named `signal.detail`, and is mostly between 0 and 1."""
        number, name = symbol.number, symbol.name
        if (of_file := self._file_features.get(symbol.file)) is None:
            of_file = self._file_features[symbol.file] = self._of_file(symbol.file, symbol.path)
        of_name, of_task = self._overlap(name)
        owner = symbol.qualified.rpartition(".")[0]
        ages = self.history.symbol_ages.get(number, ())
        lines = symbol.end_line - symbol.start_line + 1
        return {
            **of_file,
            "bm25.score": self.matches.symbols.get(number, 0.0) / self._top,
            "bm25.rank": 1 / sqrt(self._ranks.get(number, 2 * _BY_WORDS)),
            "names.covered": self.matches.covered.get(number, 0.0) / self._all_rarity,
            "names.of_name": of_name,
            "names.of_task": of_task,
            "names.word": name in self._words,
            "names.code": name in self._code,
            "names.owner": self._overlap(owner)[0] if owner else 0.0,
            "shape.size": log(min(max(lines, 1), 150)) / 3,
            "shape.function": symbol.kind in FUNCTION_KINDS,
            "shape.type": symbol.kind in TYPE_KINDS,
            "shape.test_wanted": of_file["shape.test"] * ("test" in self._terms),
            "activity.last": _fading(ages[:8], 2),
            "activity.recent": _fading(ages[:40], 25),
            "activity.count": log1p(len(ages)) / 2,
            "similar.symbol": sqrt(self.similar.weights.get(number, 0.0)),
            "cochange.symbol": sqrt(self.companions.weights.get(number, 0.0)),
            "graph.user": sqrt(self.users.weights.get(number, 0.0)),
            "graph.used": sqrt(self.used.weights.get(number, 0.0)),
        }
