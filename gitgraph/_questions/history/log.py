"""The answer of `log`."""

import difflib
import heapq
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import fields
from itertools import chain
from typing import Any, NamedTuple

from gitgraph._errors import UsageError
from gitgraph._extract.pool import Pool
from gitgraph._facts.model import FILE_NAME
from gitgraph._facts.numbers import without_number
from gitgraph._git.history import Commit, History, require_commit
from gitgraph._git.patches import uncommitted_paths
from gitgraph._index.asker import Asker
from gitgraph._index.past import PastFiles
from gitgraph._index.reader import IndexReader, SymbolRow
from gitgraph._index.sources import quote
from gitgraph._languages import Detector
from gitgraph._questions.history.callers import Callers, CallerStep
from gitgraph._questions.history.lineage import namesakes
from gitgraph._questions.history.versions import Archive, Version
from gitgraph._questions.history.walk import (
    MAX_SEARCHED_COMMITS,
    Step,
    Walk,
    last_versions,
    last_whole_file,
    meant_in,
    whole_file,
)
from gitgraph._questions.paging import Page, answer, check_limit, offset_of
from gitgraph._questions.paths import spellings
from gitgraph._questions.symbols import (
    candidates_for,
    definitions,
    has_tail,
    not_found,
    whole_files,
)
from gitgraph._results.history import Log, LogEntry
from gitgraph._results.questions import Answer, Result

#: After a page is full, so many more commits are walked. That may give the exact total.
_COUNTED_COMMITS = 50


class Wanted(NamedTuple):
    rev: str | None
    callers: bool
    patch: bool
    #: Hears of each result of the page as it is found, and only once.
    on_result: Callable[[LogEntry], object] | None


class _Start(NamedTuple):
    commit: Commit
    version: Version
    #: What became of a symbol that is gone.
    fate: Step | None = None


def log(reader: IndexReader, asker: Asker, text: str, page: Page, wanted: Wanted) -> Answer:
    check_limit(page)
    repository = reader.view.repository
    symbols = candidates_for(reader, text) or whole_files(reader, text)
    if len(symbols) > 1:
        return answer(reader, page, symbols, definitions(reader), "ambiguous")
    if wanted.rev is None and not repository.tree_of("HEAD"):
        return _uncommitted(reader, text, symbols, page)
    with Pool() as pool, repository.on_stop(pool.__exit__):
        pool.warm_up(symbols[0].tag if symbols else "")
        with closing(History(repository)) as history:
            archive = Archive(history, PastFiles(reader.view, history, pool))
            tip = history.commit(require_commit(repository, wanted.rev or "HEAD"))
            starts = _starts(reader, archive, tip, text, symbols)
            if not starts:
                return _uncommitted(reader, text, symbols, page)
            if len(starts) > 1:
                results = [_described(start.version) for start in starts]
                return Answer(status="ambiguous", results=results, total=len(results))
            aliases = reader.names(symbols[0].number) if symbols and wanted.callers else []
            return _Listing(reader, asker, archive, wanted).page(tip, starts[0], aliases, page)


def _uncommitted(reader: IndexReader, text: str, symbols: list[SymbolRow], page: Page) -> Answer:
    if symbols:
        return Log(status="ok", symbol=symbols[0].id, notes=["it has not been committed yet"])
    found = not_found(reader, text, page)
    searched = (
        "history" if "::" in text or "/" in text else f"last {MAX_SEARCHED_COMMITS:,} commits"
    )
    found.notes.append(f"it was sought in the {searched} too")
    return found


def _starts(
    reader: IndexReader, archive: Archive, tip: Commit, text: str, symbols: list[SymbolRow]
) -> list[_Start]:
    """Return the newest committed version of each symbol that is meant."""
    for symbol in symbols:
        if (file := archive.file(tip.tree, symbol.path)) and (
            same := namesakes(file, symbol.qualified)
        ):
            chosen = next((it for it in same if it.qualified == symbol.qualified), same[0])
            return [_Start(tip, file.version(chosen))]
    if not symbols and (starts := _gone_file(reader, archive, tip, text)):
        return starts
    place, _, tail = text.strip().removesuffix("()").rpartition("::")
    is_path = "." in place or "/" in place
    paths = spellings(reader, place) if is_path and not symbols else []
    tail = symbols[0].qualified if symbols else tail if is_path else text.strip().replace("::", ".")
    name = without_number(tail).rpartition(".")[2]

    def is_meant(symbol: SymbolRow) -> bool:
        qualified = (
            symbol.qualified if without_number(tail) != tail else without_number(symbol.qualified)
        )
        return has_tail(qualified, tail) and (not paths or symbol.path in paths)

    # It may have been moved or removed since the last commit.
    view = reader.view
    edited = (
        [] if view.tree else uncommitted_paths(archive.history.repository, tip.id, view.changes)
    )
    files = [file for path in edited if (file := archive.file(tip.tree, path))]
    starts = [_Start(tip, version) for f in files for version in meant_in(f, name, is_meant)]
    if symbols:
        return [s for s in starts if not candidates_for(reader, s.version.symbol.id)][:1]
    is_name = name and "\0" not in text and "/" not in tail[:-1]
    for path in dict.fromkeys(paths or [""]) if is_name and not starts else ():
        if not path.startswith(("../", "/")):
            lost = last_versions(archive, tip, name, path or None, is_meant, reader.reporter)
            starts += [_Start(parent, step.old, step) for step, parent in lost if step.old]
    return list(
        {without_number(start.version.symbol.id): start for start in reversed(starts)}.values()
    )


def _gone_file(reader: IndexReader, archive: Archive, tip: Commit, text: str) -> list[_Start]:
    """Return the last version of the file at a path that the work tree no longer has."""
    text = text.removesuffix(f"::{FILE_NAME}")
    for path in spellings(reader, text) if text.isprintable() else ():
        if path.startswith(("../", "/")) or not Detector({}).tag(path):
            continue
        if whole := whole_file(archive, tip, path):
            return [_Start(tip, whole)]
        if last := last_whole_file(archive, tip, path):
            return [_Start(*last)]
    return []


def _described(version: Version) -> Result:
    return version.written.result(text=quote(version.file.lines, version.symbol.line))


def _patch(step: Step) -> str:
    """Return the difference between the two versions, with the line numbers of their files."""
    sides = {"a": step.old, "b": step.new}
    names = [f"{side}/{it.file.path}" if it else "/dev/null" for side, it in sides.items()]
    old, new = [
        [line.decode(errors="replace") for line in it.lines] if it else [] for it in sides.values()
    ]
    above = [it.symbol.start_line - 1 if it else 0 for it in sides.values()]
    shifts = dict(zip("-+", above, strict=True))

    def shifted(line: str) -> str:
        return re.sub(r"([-+])(\d+)", lambda it: f"{it[1]}{int(it[2]) + shifts[it[1]]}", line)

    lines = difflib.unified_diff(old, new, names[0], names[1], lineterm="")
    return "".join([(shifted(line) if line.startswith("@@") else line) + "\n" for line in lines])


class _Listing:
    def __init__(self, reader: IndexReader, asker: Asker, archive: Archive, wanted: Wanted) -> None:
        self._reader, self._asker, self._archive, self._wanted = reader, asker, archive, wanted
        self._walk = Walk(archive)
        self._callers: Callers | None = None

    def page(self, tip: Commit, start: _Start, aliases: list[str], page: Page) -> Log:
        symbol, wanted = start.version.symbol, self._wanted
        state = f"{zlib.crc32(ascii((tip.id, symbol.id, wanted.callers)).encode()):08x}"
        first = offset_of(page, state)
        end = first + page.limit if page.limit else None
        results: list[Result] = []
        total, spare, is_exact = 0, _COUNTED_COMMITS, True
        for step in self._steps(tip, start, aliases):
            if end is not None and total > end and (spare := spare - 1) < 0:
                is_exact = False
                break
            total += step is not None
            if step and total > first and (end is None or total <= end):
                results.append(entry := self._entry(step))
                if wanted.on_result:
                    wanted.on_result(entry)
        return Log(
            status="ok",
            results=results,
            total=total,
            exact=is_exact,
            next=f"{end}-{state}" if end is not None and total > end else None,
            symbol=symbol.id,
            notes=self._walk.notes,
            parsed=self._reader.view.parsed + (self._callers.parsed if self._callers else 0),
            skipped=self._reader.view.get("skipped"),
        )

    def _steps(
        self, tip: Commit, start: _Start, aliases: list[str]
    ) -> Iterator[Step | CallerStep | None]:
        walked = chain([start.fate], self._walk.steps(start.commit, start.version))
        if not self._wanted.callers:
            return walked
        # Its calls can be sought only once all its names are known.
        steps = [step for step in walked if step]
        present = Step(tip, "body", None, start.version)
        self._callers = Callers(self._asker, self._archive, [present, *steps])
        since = 0 if self._walk.notes else min([step.commit.time for step in steps], default=0)
        calls = self._callers.steps(tip, aliases, since)
        both: list[Iterator[Step | CallerStep]] = [iter(steps), calls]
        return heapq.merge(*both, key=lambda step: -step.commit.time)

    def _entry(self, step: Step | CallerStep) -> LogEntry:
        own: dict[str, Any] = self._archive.history.authorship(step.commit.id)._asdict()
        if isinstance(step, CallerStep):
            result, own["callers"] = step.site, step.callers
        else:
            result = _described(step.version)
            own["patch"] = _patch(step) if self._wanted.patch else None
            if step.old and step.new:
                old = step.old.written
                own["old_id"] = old.id if step.change in ("moved", "renamed") else None
                own["old_signature"] = old.signature if old.signature != result.signature else None
        shared = {field.name: getattr(result, field.name) for field in fields(result)}
        return LogEntry(**shared, **own, commit=step.commit.id, change=step.change)


def listener(on_result: Callable[[LogEntry], object] | None) -> Callable[[LogEntry], object] | None:
    """Return a listener that hears of no result twice, even if the question starts again."""
    if on_result is not None and not callable(on_result):
        raise UsageError(f"on_result must be a function, not {on_result!r:.40}")
    heard: set[LogEntry] = set()

    def hear(entry: LogEntry) -> None:
        if on_result and entry not in heard:
            heard.add(entry)
            on_result(entry)

    return hear if on_result else None
