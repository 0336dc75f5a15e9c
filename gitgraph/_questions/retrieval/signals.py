"""The evidence that a task will edit each symbol, as numbers for a model to weigh."""

from collections.abc import Callable, Mapping, Sequence
from math import log, log1p, sqrt

from gitgraph._facts.model import TYPE_KINDS
from gitgraph._facts.numbers import file_of, module_of
from gitgraph._index.reader import IndexReader, SymbolRow
from gitgraph._languages import conventions_of
from gitgraph._questions.retrieval.bm25 import Index, best
from gitgraph._questions.retrieval.history import History
from gitgraph._questions.retrieval.neighbours import Spread, used_by, users_of
from gitgraph._questions.retrieval.task import read_task
from gitgraph._questions.retrieval.words import WORD, parts, terms

Features = dict[str, float]
#: Returns what the features of these names add to a candidate's total.
Worth = Callable[..., float]

#: A second reason is given if it adds this much.
TELLING = 0.5
#: How many candidates each source gives.
_BY_WORDS, _BY_OTHERS, _FILES, _PER_FILE = 200, 40, 4, 50
_SEEDS, _SIMILAR_COMMITS, _RECENT_COMMITS = 12, 20, 40


def strength(top: float, documents: int) -> float:
    """How telling the best score is: 1 if it is worth two terms that occur nowhere else."""
    return min(top / log(documents + 2) / 2, 1)


def _fading(ages: Sequence[int], half_life: int) -> float:
    return log1p(sum([0.5 ** (age / half_life) for age in ages]))


def file_stem(path: str, tag: str) -> str:
    """Return the name that a file shares with its tests."""
    folder, _, name = path.rpartition("/")
    stem = name.partition(".")[0].removeprefix("test_").removesuffix("_test").removesuffix("Test")
    return folder.rpartition("/")[2] if stem in ("main", *conventions_of(tag).front_files) else stem


def share_in(name: str, wanted: Mapping[str, float]) -> float:
    """Return the share of a name's parts that are among some terms."""
    own = {part for word in WORD.findall(name) for part in parts(word)}
    return len(own & wanted.keys()) / (len(own) or 1)


class Evidence:
    """For a task of a sentence or two, such as the subject of a commit."""

    def __init__(self, reader: IndexReader, index: Index, history: History, task: str) -> None:
        self._reader, self._index, self.history = reader, index, history
        self._task = read_task(task)
        self.matches = index.match_terms(self._task.weights, units_only=True)
        scores, tests = self.matches.symbols, index.tests
        self._best = best(reader, scores, _BY_WORDS)
        # Tests repeat the words of what they test, and would crowd it out.
        self._product = {n: score for n, score in scores.items() if file_of(n) not in tests}
        self._top_product = max(self._product.values(), default=1.0)
        in_tests = [score for n, score in scores.items() if file_of(n) in tests]
        self._top_test = max(in_tests, default=1.0)
        self._top = max(scores.values(), default=1.0)
        self._top_file = max(self.matches.files.values(), default=1.0) or 1.0
        self._strength = strength(self._top, index.documents)
        self._seeds = self._choose_seeds()
        self.users = users_of(reader, index, self._seeds)
        self.used = used_by(reader, index, self._seeds)
        self.spreads = (self.used, self.users)
        self.similar, self._similar_files = self._under_similar_subjects()
        self.companions = self._changed_with_seeds()
        self._file_features: dict[int, Features] = {}

    def _choose_seeds(self) -> dict[int, float]:
        """The best matches, with weights that add up to 1."""
        weights = {}
        for symbol in self._reader.symbols(self._best):
            number, name = symbol.number, symbol.name
            boost = 1 + 0.25 * (name in self._task.words) + 0.35 * (name in self._task.code)
            weights[number] = (boost * self.matches.symbols[number] / self._top) ** 4
        seeds = best(self._reader, weights, _SEEDS)
        total = sum([weights[seed] for seed in seeds])
        return {seed: weights[seed] / total for seed in seeds}

    def _under_similar_subjects(self) -> tuple[Spread, dict[int, float]]:
        symbols, history = Spread({}, {}), self.history
        files: dict[int, float] = {}
        scores = history.similar(self._task.terms)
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
        reader, history = self._reader, self.history
        if not self.matches.symbols:
            return []  # history alone would answer any nonsense with the same symbols
        numbers = self._best + best(reader, self._product, 2 * _BY_OTHERS)
        lately: dict[int, float] = {}
        for age, symbols in enumerate(history.symbols[:_RECENT_COMMITS]):
            for number in symbols:
                lately[number] = lately.get(number, 0.0) + 1 / (age + 3) / sqrt(len(symbols))
        for spread in (self.users, self.used, self.similar, self.companions):
            numbers += best(reader, spread.weights, _BY_OTHERS)
        numbers += best(reader, lately, _BY_OTHERS)
        files = {module_of(file): score for file, score in self.matches.files.items()}
        for first in best(reader, files, _FILES):
            units = self._index.units(file_of(first))
            changes = {number: len(history.symbol_ages.get(number, ())) for number in units}
            numbers += best(reader, changes, _PER_FILE)
        return reader.symbols(list(dict.fromkeys(numbers)))

    def _of_file(self, file: int, path: str) -> Features:
        folder, _, name = path.rpartition("/")
        tag = self._reader.file(file).tag
        stem, scope, test = file_stem(path, tag), self._task.scope, file in self._index.tests
        commits = len(self.history.file_ages.get(file, ()))
        return {
            "file.score": self.matches.files.get(file, 0.0) / self._top_file,
            "file.name": share_in(stem, self._task.weights),
            "file.named": name in self._task.text,
            "file.scope": len(scope & {*terms(f"{folder} {stem}")}) / len(scope) if scope else 0,
            "shape.file_units": log1p(len(self._index.units(file))) / 3,
            "shape.test": test,
            "shape.test_wanted": test and "test" in self._task.terms,
            "activity.file_vague": log1p(commits) / 3 * (1 - self._strength),
            "similar.file": sqrt(self._similar_files.get(file, 0.0)),
        }

    def features(self, symbol: SymbolRow) -> Features:
        """Each is named `signal.detail`, and is mostly between 0 and 1."""
        number, name = symbol.number, symbol.name
        if (of_file := self._file_features.get(symbol.file)) is None:
            of_file = self._file_features[symbol.file] = self._of_file(symbol.file, symbol.path)
        score = self.matches.symbols.get(number, 0.0)
        ages = self.history.symbol_ages.get(number, ())
        recent = _fading(ages[:40], 25) if ages else 0.0
        return {
            **of_file,
            "bm25.score": score / self._top,
            "bm25.strong": score / self._top * self._strength,
            "bm25.own": score / (self._top_test if of_file["shape.test"] else self._top_product),
            "names.of_name": share_in(name, self._task.weights),
            "names.word": name in self._task.words,
            "names.code": name in self._task.code,
            "names.owner": share_in(symbol.qualified.rpartition(".")[0], self._task.weights),
            "shape.size": log(min(max(symbol.end_line - symbol.start_line + 1, 1), 150)) / 3,
            "shape.type": symbol.kind in TYPE_KINDS,
            "activity.last": _fading(ages[:8], 2) if ages else 0.0,
            "activity.vague": recent * (1 - self._strength),
            "similar.symbol": sqrt(self.similar.weights.get(number, 0.0)),
            "cochange.symbol": sqrt(self.companions.weights.get(number, 0.0)),
            "graph.user": sqrt(self.users.weights.get(number, 0.0)),
            "graph.used": sqrt(self.used.weights.get(number, 0.0)),
        }

    def reasons(self, symbol: SymbolRow, features: Features, worth: Worth) -> dict[str, float]:
        """Return the true statements about a candidate, each with what it did for its place."""
        number, reasons = symbol.number, {}
        if features["names.code"]:
            reasons["named in the task"] = float("inf")
        elif features["bm25.score"]:
            reasons["matches the words"] = worth("bm25.score", "bm25.strong", "bm25.own")
        elif features["file.score"]:
            reasons["its file matches"] = min(worth("file.score", "file.name"), TELLING / 2)
        if ages := self.history.symbol_ages.get(number):
            commit = self.history.ids[ages[0]]
            reasons[f"changed in {commit}"] = worth("activity.last", "activity.vague") / 2
        if origin := self.similar.origins.get(number):
            reasons[f"in similar commit {self.history.ids[origin[1]]}"] = worth("similar.symbol")
        for verb, spread, gain in (
            ("uses", self.users, TELLING + worth("graph.user")),
            ("used by", self.used, TELLING + worth("graph.used")),
            ("changes with", self.companions, worth("cochange.symbol")),
        ):
            if origin := spread.origins.get(number):
                reasons[f"{verb} {self._reader.symbol(origin[1]).name}"] = gain
        return reasons
