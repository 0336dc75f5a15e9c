"""pytest, which also runs unittest's tests: its fixtures, and the ids that select tests."""

import posixpath
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from gitgraph._facts.model import FUNCTION_KINDS, Flag
from gitgraph._facts.numbers import index_of, module_of, without_number
from gitgraph._frameworks.protocol import Framework
from gitgraph._frameworks.sources import match_lines
from gitgraph._index.reader import EdgeRow, IndexReader, SymbolRow

_PYTHON_TESTS = re.compile(r"(?:^|/)(?:test[^/]*|[^/]*_tests?)\.py$")
_FIXTURE = re.compile(r"@(?:\w+\.)*(?:yield_)?fixture\b")
_FIXTURE_NAME = re.compile(r"\bname\s*=\s*[\"'](\w+)")
_AUTOUSE = re.compile(r"\bautouse\s*=\s*True")
_ASKS_BY_STRING = re.compile(r"(?:usefixtures|getfixturevalue)\(([^)]*)")
_QUOTED = re.compile(r"[\"'](\w+)(?=[\"'])")
_ASKING_KINDS = FUNCTION_KINDS | {"class", "variable"}
_SET_UP = re.compile(r"(?i)(?:async)?(?:set_?up|tear_?down)|pytest")


def _is_case(symbol: SymbolRow) -> bool:
    """Tell whether the symbol is a test, which only its runner calls."""
    return (
        symbol.kind in FUNCTION_KINDS
        and symbol.name.startswith("test")
        and not symbol.flags & Flag.LOCAL
        and bool(_PYTHON_TESTS.search(symbol.path))
    )


def _decorators(reader: IndexReader, symbol: SymbolRow) -> str:
    return reader.sources.source(symbol.file, symbol.start_line, symbol.line - 1)


def _may_hold_fixtures(reader: IndexReader, path: str) -> bool:
    return path.endswith(".py") and reader.is_test(path)


def _scope(symbol: SymbolRow) -> str:
    """Return the file, or the folder with its slash, in which pytest may use a fixture or hook."""
    if posixpath.basename(symbol.path) == "conftest.py":
        return symbol.path.removesuffix("conftest.py")
    # A fixture in any other module is imported or loaded as a plugin, from anywhere.
    return symbol.path if _PYTHON_TESTS.search(symbol.path) else ""


class _Fixtures:
    """What a runner runs a symbol for, though nothing calls it. Each scope is read once."""

    def __init__(self, reader: IndexReader) -> None:
        self._reader = reader
        self._tests = sorted(
            (path, file)
            for file, path in reader.graph.paths.items()
            if _may_hold_fixtures(reader, path)
        )
        self._askers: dict[str, dict[str, list[SymbolRow]]] = {}

    def files(self, scope: str) -> list[int]:
        end = scope + ("\0" if scope.endswith(".py") else "\U0010ffff")
        first, last = bisect_left(self._tests, (scope,)), bisect_left(self._tests, (end,))
        return [file for _, file in self._tests[first:last]]

    def users(self, symbol: SymbolRow) -> list[SymbolRow]:
        reader, scope = self._reader, _scope(symbol)
        decorators = _decorators(reader, symbol) if symbol.kind in FUNCTION_KINDS else ""
        is_fixture = _FIXTURE.search(decorators)
        sets_up = not is_fixture and _SET_UP.match(symbol.name) and not symbol.flags & Flag.LOCAL
        is_conftest = symbol.is_file and posixpath.basename(symbol.path) == "conftest.py"
        if sets_up or is_conftest or _AUTOUSE.search(decorators):
            if symbol.parent:
                return [reader.symbol(symbol.parent)]
            files = [f for f in self.files(scope) if _PYTHON_TESTS.search(reader.path(f))]
            return [reader.symbol(module_of(file)) for file in files]
        if not is_fixture:
            return []
        if scope not in self._askers:
            askers = self._askers[scope] = defaultdict(list)
            for file, source in reader.sources.each(self.files(scope)):
                for name, asker in self._requests(file, source):
                    askers[name].append(asker)
        renamed = _FIXTURE_NAME.search(decorators)
        return self._askers[scope].get(renamed[1] if renamed else symbol.name, [])

    def _requests(self, file: int, source: str) -> Iterator[tuple[str, SymbolRow]]:
        """Yield each name that a symbol of the file asks for, as a parameter or in a string."""
        calls = list(_ASKS_BY_STRING.finditer(source))
        lines = match_lines(calls)
        definitions = self._reader.graph.facts(file).definitions
        for symbol in self._reader.symbols_in(file):
            if symbol.kind in _ASKING_KINDS and not symbol.flags & Flag.LOCAL:
                names = {each[0] for each in definitions[index_of(symbol.number)].parameters}
                first = bisect_left(lines, symbol.start_line)
                for call in calls[first : bisect_left(lines, symbol.end_line + 1)]:
                    names.update(_QUOTED.findall(call[1]))
                yield from [(name, symbol) for name in names]


def _fixtures(reader: IndexReader) -> _Fixtures:
    return reader.in_memory("pytest fixtures", lambda: _Fixtures(reader))


class Pytest(Framework):
    def __init__(self) -> None:
        self._classes: dict[int, tuple[bool, bool]] = {}

    def edges(self, reader: IndexReader) -> Iterator[EdgeRow]:
        for file in _fixtures(reader).files(""):
            for symbol in reader.symbols_in(file):
                yield from self.edges_into(reader, symbol)

    def edges_into(self, reader: IndexReader, symbol: SymbolRow) -> list[EdgeRow]:
        if not _may_hold_fixtures(reader, symbol.path):
            return []
        return [
            EdgeRow(u.file, symbol.key, u.line, "fixture", u.number, symbol.number, how="pytest")
            for u in _fixtures(reader).users(symbol)
        ]

    def is_test_case(self, symbol: SymbolRow) -> bool:
        return _is_case(symbol)

    def test_ids(self, reader: IndexReader, symbols: list[SymbolRow]) -> dict[int, str | None]:
        return {
            symbol.number: self._node(reader, symbol) if _PYTHON_TESTS.search(symbol.path) else None
            for symbol in symbols
        }

    def _judge_class(self, reader: IndexReader, owner: SymbolRow) -> tuple[bool, bool]:
        """Tell whether a class has tests, and whether pytest collects it."""
        if owner.number not in self._classes:
            linker, declared = reader.graph.symbol(owner.number)
            lineage = [declared, *[v.symbol for v in linker.ancestors(declared) if v.symbol]]
            members = [m.name for c in lineage if c.in_project for m in linker.project.children(c)]
            bases = [base for c in lineage for base in map(c.file.facts.key, c.definition.bases)]
            self._classes[owner.number] = (
                any(name.startswith("test") for name in members),
                not owner.parent
                and (owner.name.startswith("Test") or "TestCase" in " ".join(bases)),
            )
        return self._classes[owner.number]

    def _node(self, reader: IndexReader, symbol: SymbolRow) -> str | None:
        """Return the node that holds just the tests of `symbol`, or for a mixin its file."""
        if symbol.is_file:
            return symbol.path if any(map(_is_case, reader.symbols_in(symbol.file))) else None
        if symbol.flags & Flag.LOCAL or not (_is_case(symbol) or symbol.kind == "class"):
            return None
        if symbol.kind != "class" and _FIXTURE.search(_decorators(reader, symbol)):
            return None
        owner = symbol if symbol.kind == "class" else symbol.parent and reader.symbol(symbol.parent)
        if owner:
            has_tests, is_collected = self._judge_class(reader, owner)
            if not (has_tests and is_collected):
                # Pytest refuses the id of a class that it does not collect.
                return symbol.path if has_tests else None
        return f"{symbol.path}::{without_number(symbol.qualified).replace('.', '::')}"
