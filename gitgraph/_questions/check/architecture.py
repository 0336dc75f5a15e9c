"""Dependencies that the project's own rules forbid."""

import posixpath
from collections.abc import Callable, Collection, Iterator
from functools import cache, partial

from gitgraph._facts.edges import USES
from gitgraph._facts.model import Use
from gitgraph._facts.numbers import file_of, index_of, module_of
from gitgraph._index.imports import imports_around
from gitgraph._index.reader import IndexReader
from gitgraph._languages import conventions_of
from gitgraph._questions.changes.comparison import Comparison
from gitgraph._questions.check.rules_file import Rule, read_rules
from gitgraph._questions.check.verdicts import Verdict
from gitgraph._questions.overview.cycles import is_package_around, lines_for_types
from gitgraph._settings import RULES_PATH

_SHOWN_STEPS = 6
#: Tells an outside name from a path, which cannot start so.
_OUTSIDE = "//"

#: For each file that is used, the first line that uses it.
_Used = dict[str, int]


def _dependencies(reader: IndexReader, path: str, *, at_load: bool) -> _Used:
    """Return the files that one names. `at_load` leaves out what is not loaded along with it."""

    def find() -> _Used:
        source = reader.file_at(path)
        if not source or not source.is_code:
            return {}
        file, conventions = source.number, conventions_of(source.tag)
        facts = reader.graph.facts(file, whole=True)
        # Where a module must be imported to be used, a name may lead past it to its definition.
        imports_suffice = reader.graph.linker(file).MODULES_ARE_VALUES
        keys = {facts.reference_key(r) for r in facts.references if r[0] == Use.IMPORT}
        with reader.linker_only():
            edges = reader.edges_from(file, USES, keys=keys if imports_suffice else None)
        edges = [edge for edge in edges if edge.is_sure and not edge.by_name and not edge.how]
        if imports_suffice:
            edges = [edge for edge in edges if edge.kind == "imports" and not index_of(edge.target)]
        else:
            # An import of a folder leads to all its files, and a member is met without its type.
            edges = [
                edge
                for edge in edges
                if index_of(edge.target) or not conventions.folder_is_scope
                if not edge.receiver and reader.symbol(edge.target).kind != "field"
            ]
        if at_load and imports_suffice:
            for_types = lines_for_types(reader.sources.source(file), conventions)
            edges = [e for e in edges if e.source == module_of(file) and e.line not in for_types]
        used: _Used = {}
        for edge in sorted(edges, key=lambda edge: edge.line):
            other = reader.path(file_of(edge.target))
            if other != path and not (at_load and is_package_around(other, path, conventions)):
                used.setdefault(other, edge.line)
        return used

    return reader.in_memory(f"dependencies {at_load} {path}", find)


def _outside(reader: IndexReader, path: str, forbidden: tuple[str, ...]) -> _Used:
    """Return which of these names a file uses, or uses something in, each after `_OUTSIDE`."""
    from gitgraph._index.outside_uses import FileUses

    source = reader.file_at(path)
    if not source or not source.is_code:
        return {}
    file = FileUses(reader, source.number)
    comparable, used = file.naming.comparable, dict[str, int]()
    starts = {name: comparable(name.strip().removesuffix("*")) + "." for name in forbidden}
    for use in sorted([*file.imports, *file.uses()]):
        # A bare name may come from any package that the file opens.
        opened = () if "." in use.name and file.naming.needs_imports else file.opened
        written = comparable(use.name) + "."
        for name, start in starts.items() if use.is_sure else ():
            is_meant = written.startswith(start) or any(
                f"{package}.{written}".startswith(start) and len(start) > len(package) + 1
                for package in opened
            )
            if is_meant:
                used.setdefault(_OUTSIDE + name, use.line)
    return used


class _Judge:
    """One rule."""

    def __init__(self, reader: IndexReader, rule: Rule) -> None:
        from gitgraph._snapshot.patterns import Patterns

        self.rule = rule
        self.matchers = [cache(Patterns(group, RULES_PATH).match) for group in rule.groups]
        self._is_test = reader.is_test
        self._mounts = tuple([place + "/" for place in reader.view.repository.mounts])
        self._why = f": {rule.why}" if rule.why else ""

    def covers(self, path: str) -> bool:
        """Return whether the rule says what a file may use."""
        if path.startswith(self._mounts):
            return False  # another repository has rules of its own
        users = self.matchers if self.rule.kind == "layers" else self.matchers[:1]
        return any(match(path) for match in users) and (self.rule.tests or not self._is_test(path))

    def used(self, reader: IndexReader, path: str) -> _Used:
        is_of_files = self.rule.kind == "acyclic" and self.rule.between == "files"
        if not self.rule.outside:
            return _dependencies(reader, path, at_load=is_of_files)
        files = _dependencies(reader, path, at_load=False) if self.matchers[1:] else {}
        question = f"outside {self.rule.outside} {path}"
        return files | reader.in_memory(question, lambda: _outside(reader, path, self.rule.outside))

    def unit(self, path: str) -> str:
        return f"{posixpath.dirname(path) or '.'}/" if self.rule.between == "folders" else path

    def successors(self, reader: IndexReader, unit: str) -> list[str]:
        def group() -> dict[str, list[str]]:
            units: dict[str, list[str]] = {}
            for file in reader.files.values():
                units.setdefault(self.unit(file.path), []).append(file.path)
            return units

        paths = reader.in_memory(f"units {self.rule.between}", group).get(unit, [])
        used = [other for path in filter(self.covers, paths) for other in self.used(reader, path)]
        return sorted({self.unit(other) for other in used if self.covers(other)} - {unit})

    def fault(self, reader: IndexReader, path: str, other: str) -> str:
        """Return why one file may not use another, or ""."""
        if other.startswith(_OUTSIDE):
            return f"it may not use {other.removeprefix(_OUTSIDE)}{self._why}"
        if self.rule.kind == "forbidden":
            is_ok = not self.matchers[1](other) or (
                self.matchers[0](other) and self.matchers[1](path)
            )
            return "" if is_ok else f"it may not use {other}{self._why}"
        if self.rule.kind == "layers":
            ours, theirs = self._layer(path), self._layer(other)
            if ours is None or theirs is None or theirs >= ours:
                return ""
            low, high = (", ".join(self.rule.groups[layer]) for layer in (ours, theirs))
            return f"it uses {other}, but {low} is a layer below {high}{self._why}"
        start, end = self.unit(other), self.unit(path)
        way = self._way(reader, start, end) if start != end and self.covers(other) else []
        if len(way) > _SHOWN_STEPS:
            way[_SHOWN_STEPS - 2 : -1] = ["..."]
        return f"it closes a cycle: {' -> '.join([end, *way])}{self._why}" if way else ""

    def _layer(self, path: str) -> int | None:
        """Return a file's layer. Of several, that with the longest pattern is the most exact."""
        layers = [layer for layer, match in enumerate(self.matchers) if match(path)]
        return max(layers, key=lambda n: max(map(len, self.rule.groups[n])), default=None)

    def _way(self, reader: IndexReader, start: str, end: str) -> list[str]:
        """Return a shortest way from one unit to another, or none."""
        before, pending = {start: ""}, [start]
        for unit in pending:
            question = f"successors {self.rule} {unit}"
            for successor in reader.in_memory(question, partial(self.successors, reader, unit)):
                if successor not in before:
                    before[successor] = unit
                    pending.append(successor)
            if end in before:
                way = [end]
                while before[way[-1]]:
                    way.append(before[way[-1]])
                return way[::-1]
        return []


class Architecture:
    def __init__(self, reader: IndexReader) -> None:
        self._reader = reader
        self._judges = [_Judge(reader, rule) for rule in read_rules(reader)]

    def notes(self) -> list[str]:
        """Return a note for each list of patterns that matches no source, as a typo would."""
        paths = [file.path for file in self._reader.files.values()] if self._judges else []
        return [
            f"{RULES_PATH}: no source file matches {', '.join(map(repr, group))}"
            for judge in self._judges
            for group, match in zip(judge.rule.groups, judge.matchers, strict=True)
            if not any(map(match, paths))
        ]

    def violations(
        self, paths: Collection[str], is_old: Callable[[_Judge, str, str], bool] | None = None
    ) -> Iterator[Verdict]:
        reader = self._reader
        for judge in self._judges:
            rule = "cycle" if judge.rule.kind == "acyclic" else judge.rule.kind
            for path in filter(judge.covers, sorted(paths)):
                said = set()
                for other, line in judge.used(reader, path).items():
                    # A way round is dear to look for, so the old side is asked first.
                    if rule == "cycle" and is_old and is_old(judge, path, other):
                        continue
                    message = judge.fault(reader, path, other)
                    if (
                        message
                        and message not in said
                        and not (is_old and is_old(judge, path, other))
                    ):
                        said.add(message)
                        source = reader.file_at(path)
                        text = reader.sources.text(source.number, line) if source else ""
                        yield Verdict(path, line, rule, other, message, text, message)

    def new_violations(self, comparison: Comparison) -> Iterator[Verdict]:
        """Yield the violations by dependencies that the old side lacks, or had within the rules."""
        origins, reader = comparison.origins, self._reader
        if not self._judges:
            return
        paths = set(comparison.after)
        for path in [path for path, origin in origins.items() if origin != path]:
            file = comparison.sources[path].number
            paths.update([reader.path(edge.file) for edge in imports_around(reader, [file])])

        def old_dependencies(old: IndexReader) -> dict[tuple[int, str], set[str]]:
            found = {}
            for number, judge in enumerate(self._judges):
                for path in filter(judge.covers, paths):
                    origin = origins.get(path, path)
                    if judge.rule.kind == "acyclic":
                        found[number, path] = set(judge.successors(old, judge.unit(origin)))
                    else:
                        used = judge.used(old, origin) if judge.covers(origin) else {}
                        found[number, path] = {o for o in used if judge.fault(old, origin, o)}
            return found

        before = comparison.about_old(old_dependencies)

        def is_old(judge: _Judge, path: str, other: str) -> bool:
            return judge.unit(origins.get(other, other)) in before[self._judges.index(judge), path]

        yield from self.violations(paths, is_old)
