"""Choosing tests by what a trace saw them reach, and by the static graph where that is stale."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from gitgraph._facts.model import FUNCTION_KINDS
from gitgraph._facts.trace import Mark, bits_of, text_hash
from gitgraph._index.reader import IndexReader, SymbolRow
from gitgraph._index.traces import FileText, traces
from gitgraph._questions.changes.comparison import Comparison
from gitgraph._questions.changes.selection import outermost
from gitgraph._questions.impact.walk import Walk
from gitgraph._wording import count


class Selection(NamedTuple):
    tests: list[str]
    #: The numbers of the symbols that a test is known to reach.
    tested: set[int]
    notes: list[str]


def _marks(reader: IndexReader, paths: Collection[str]) -> set[Mark]:
    files = [file.number for path in paths if (file := reader.file_at(path))]
    reader.sources.load(files)
    texts = {file: FileText(reader, file) for file in files}
    return {texts[file].mark(symbol) for file in files for symbol in reader.symbols_in(file)}


def _around(node: str) -> Iterator[str]:
    """Yield a test's node, and those of its classes and its file."""
    while node:
        yield node
        node = node.rpartition("::")[0]


class ObservedTests:
    """A test is fresh if it passed, and all that it reached is as it was on a side of the change.

    Such a test does as it did until it meets the change. So it is affected only if it reached a
    function in which the change takes effect.
    """

    def __init__(self, comparison: Comparison, depth: int) -> None:
        self._comparison, self._depth = comparison, depth
        self._reader = comparison.reader
        self._traces = traces(self._reader)
        self._changes = {change.new: change for change in comparison.changes if change.new}
        self._fresh: set[str] = set()
        #: Each test that a trace knows of, fresh or not, with its file and name.
        self._known: dict[str, tuple[str, str]] = {}
        self._hit: set[str] = set()
        self._reached: set[int] = set()

    def _stays_inside(self, symbol: SymbolRow) -> bool:
        """Tell whether only the tests that enter a symbol can notice what happens in it."""
        if symbol.kind not in FUNCTION_KINDS or symbol.file not in self._traces.files:
            return False
        if symbol.qualified in self._traces.shared(symbol.file):
            return False
        change = self._changes.get(symbol)
        return not change or (change.kind == "body" and not self._comparison.is_redecorated(change))

    def _judge(self, affected: set[int], leading: set[int]) -> None:
        """Sort the known tests. `leading` are the symbols from which a static way leads there."""
        comparison = self._comparison
        current = self._traces.marks() | _marks(self._reader, comparison.after)
        current |= comparison.about_old(lambda old: _marks(old, comparison.before))
        for file in self._traces.files:
            path = self._reader.path(file)
            for record in self._traces.records(file):
                edited = set(record.marks) - current
                met = {m for m in record.marks if m[0] in affected}
                met |= {mark for mark in edited if mark[0] in leading}
                stale, hit = bits_of(record.marks, edited), bits_of(record.marks, met)
                self._reached.update([mark[0] for mark in met])
                for name, reach in record.tests.items():
                    node = f"{path}::{name.replace('.', '::')}"
                    self._known[node] = path, name
                    if reach.whole and not reach.bits & stale:
                        self._fresh.add(node)
                    if reach.bits & hit:
                        self._hit.add(node)

    def _runnable(self, node: str) -> str | None:
        """Return a known test's node, or one around it, that a runner will not refuse."""
        path, name = self._known[node]
        if self._traces.symbol(path, name):
            return node
        # It is inherited or generated, or else gone.
        removed = {c.old.name for c in self._comparison.changes if c.old and c.kind == "removed"}
        owner, _, own = name.rpartition(".")
        if owner and not self._traces.symbol(path, owner):
            return None
        is_there = node in self._fresh and own not in removed and path not in self._comparison.after
        return node if is_there else None if own in removed else node.rpartition("::")[0]

    def _unobserved(self, walk: Walk, nodes: Collection[str]) -> list[str]:
        """Return the tests in these nodes of which no fresh observation speaks."""
        reader, wanted = self._reader, set(nodes)
        observed = {outer for node in self._known for outer in _around(node)}
        found = [node for node in nodes if node not in observed]
        for path in sorted({node.partition("::")[0] for node in wanted & observed}):
            file = reader.file_at(path)
            symbols = reader.symbols_in(file.number)[1:] if file and file.has_facts else []
            ran = self._traces.seen(file.number) if file else {}
            for number, node in walk.runners.ids(symbols).items():
                # A mixin's test has only its file for a node, and runs under its heirs' names.
                symbol = reader.symbol(number)
                is_new = node == path and walk.runners.is_case(symbol) and symbol not in ran
                if (is_new or node not in observed) and not wanted.isdisjoint(_around(node)):
                    found.append(node)
        stale = [n for n in self._known if n not in self._fresh and wanted.intersection(_around(n))]
        return found + list(filter(None, map(self._runnable, stale)))

    def select(self, static: Walk, tests: dict[int, str]) -> Selection | None:
        """Narrow and add to the `tests` that the `static` walk found, if any test was traced."""
        comparison = self._comparison
        walk = Walk(comparison, self._depth, self._stays_inside)
        found = [item.symbol for item in sorted(walk.found.values())]
        ids = [s.id for s in found if not (s.is_file and walk.only_imports_changed(s))]
        ids += [
            change.old.id for change in comparison.changes if change.old and not change.old.is_file
        ]
        leading = {text_hash(item.symbol.id) for item in static.found.values()}
        self._judge({*map(text_hash, ids)}, leading)
        if not self._known:
            return None
        direct = walk.runners.ids(found)
        observed = {*direct.values(), *filter(None, map(self._runnable, self._hit))}
        others = set(self._unobserved(static, tests.values())) - observed
        order = {node: at for at, node in reversed(list(enumerate(tests.values())))}

        def nearness(node: str) -> tuple[bool, int, str]:
            at = min([order.get(outer, len(tests)) for outer in _around(node)])
            return node in others, at, node

        chosen = outermost(sorted(observed | others, key=nearness))
        holding = {outer for node in others for outer in _around(node)}
        tested = static.reached_from([n for n, node in tests.items() if node in holding])
        entered = [s.number for s in found if text_hash(s.id) in self._reached]
        tested |= walk.reached_from([*direct, *entered])
        note = f"a trace of {count(len(self._fresh), 'test')} chose which of them to run"
        if fallen := len(others.intersection(chosen)):
            note += f"; the static graph added {fallen:,} with a stale trace or none"
        if not self._fresh:
            note = "the trace is stale for every test, so the static graph chose them"
        cuts = [cut for cut in walk.cuts if not static.cuts]
        return Selection(chosen, tested, [*cuts, note] if comparison.changes else [])
