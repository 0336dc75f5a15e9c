"""When each call of a symbol came and went. Only commits that edit a line with one of its names
are linked, each as a whole tree."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from gitgraph._facts.numbers import without_number
from gitgraph._git.history import Commit
from gitgraph._index.asker import Asker
from gitgraph._index.reader import IndexReader, unobserved
from gitgraph._questions.history.versions import Archive
from gitgraph._questions.history.walk import Step
from gitgraph._questions.sites import caller_sites, describer
from gitgraph._results.questions import Result

_BATCH = 100


class CallerStep(NamedTuple):
    commit: Commit
    change: str
    site: Result
    #: How many symbols call it, or may, after the commit.
    callers: int


class Callers:
    def __init__(self, asker: Asker, archive: Archive, steps: Sequence[Step]) -> None:
        self._asker, self._archive = asker, archive
        symbols = [v.symbol for step in steps for v in (step.new, step.old) if v]
        self._ids = list(dict.fromkeys([(s.path, s.qualified) for s in symbols]))
        self._names = {symbol.name for symbol in symbols}
        self._known: dict[str, dict[str, Result]] = {}
        self.parsed = 0

    def steps(self, start: Commit, aliases: Sequence[str], since: int) -> Iterator[CallerStep]:
        """Yield the changes of the commits that are not older than `since`, newest first."""
        history, reporter = self._archive.history, self._asker.reporter()
        names = sorted({*self._names, *filter(str.isidentifier, aliases)})
        commits = history.ancestors(start.id)
        for at in range(0, len(commits), _BATCH):
            reporter.progress("Searching the history", at, len(commits))
            batch = commits[at : at + _BATCH]
            touched = dict(history.touching(batch, names))
            for commit in map(history.commit, [it for it in batch if it in touched]):
                sources = (
                    self._archive.file(commit.tree, change.path, change.new or change.old)
                    for change in touched[commit.id]
                )
                if commit.time >= since and commit.parents is not None and any(sources):
                    yield from self._changes(commit)
            if history.commit(batch[-1]).time < since:
                break
        reporter.progress("Searching the history", len(commits), len(commits))

    def _changes(self, commit: Commit) -> Iterator[CallerStep]:
        parents = map(self._archive.history.commit, commit.parents or ())
        after = self._callers(commit.tree)
        before = next((self._callers(parent.tree) for parent in parents), {})
        added, removed = _only_in(after, before), _only_in(before, after)
        # A caller that only went to another file has not come or gone.
        moved = Counter(map(_name, added)) & Counter(map(_name, removed))
        for change, sites in (("caller_added", added), ("caller_removed", removed)):
            for site in sites:
                if _name(site) not in moved:
                    yield CallerStep(commit, change, site, len(after))

    def _callers(self, tree: str) -> dict[str, Result]:
        if tree not in self._known:
            self._known[tree] = self._asker.ask(unobserved(self._ask), tree, "history")
        return self._known[tree]

    def _ask(self, reader: IndexReader) -> dict[str, Result]:
        self.parsed += reader.view.parsed
        for path, qualified in self._ids:
            file = reader.file_at(path)
            for symbol in reader.symbols_in(file.number) if file and file.is_code else ():
                if symbol.qualified == qualified:
                    sites = describer(reader)(caller_sites(reader, symbol, requests=False))
                    first: dict[str, Result] = {}
                    for site in sites:
                        first.setdefault(without_number(site.id), replace(site, via=None))
                    return first
        return {}


def _only_in(ours: dict[str, Result], theirs: dict[str, Result]) -> list[Result]:
    """Return the sure callers that the other side lacks. Guesses come and go with any namesake."""
    sure = {caller for caller, site in theirs.items() if site.confidence != "guess"}
    return [site for id, site in ours.items() if site.confidence != "guess" and id not in sure]


def _name(site: Result) -> str:
    return without_number(site.id.removeprefix(site.path + "::"))
