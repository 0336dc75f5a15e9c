"""The two sides of a change, set against each other."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from gitgraph._facts.record import PARTLY
from gitgraph._frameworks.routing.endpoints import Endpoint
from gitgraph._git.worktree import filtered_paths
from gitgraph._index.reader import IndexReader, SourceFile, SymbolRow
from gitgraph._languages import language_of
from gitgraph._link.linker import STAR
from gitgraph._questions.changes import lost_imports, versions
from gitgraph._questions.changes.dangling import (
    FormerUse,
    by_family_and_key,
    dangling,
    former_uses,
    fresh_uses,
)
from gitgraph._questions.changes.matching import KINDS, Change, compare
from gitgraph._questions.changes.revisions import changed_paths, removed_paths
from gitgraph._questions.changes.versions import FileVersion
from gitgraph._questions.paging import Page, answer
from gitgraph._results.changes import Affected, Diff

_T = TypeVar("_T")
_PROSE = (".md", ".rst", ".adoc", "LICENSE", "LICENSE.txt")
#: Runs a question about the old side, whose index is open only for that long.
AskOld = Callable[[Callable[[IndexReader], Any]], Any]


class _Entry(NamedTuple):
    identity: object
    result: Any


def page_of(
    reader: IndexReader, page: Page, results: Sequence[_T], identity: Callable[[_T], object]
) -> dict[str, Any]:
    """Return the fields of an answer that has a page of these results."""
    entries = [_Entry(identity(result), result) for result in results]
    paged = answer(reader, page, entries, lambda shown: [entry.result for entry in shown])
    names = ("results", "total", "next", "parsed", "linked", "skipped")
    return {name: getattr(paged, name) for name in names}


class Comparison:
    """`reader` is the new side. Only files whose blobs differ are read."""

    def __init__(self, reader: IndexReader, ask_old: AskOld, old: str, new: str | None) -> None:
        self.reader = reader
        self._ask_old = ask_old
        self._parsed = self._linked = 0
        self.sources = versions.files_by_path(reader)
        old_sources, before = self.about_old(self._read_old)
        self.before: dict[str, FileVersion] = before
        differing = {
            path
            for path in old_sources.keys() | self.sources.keys()
            if _blob(old_sources, path) != _blob(self.sources, path)
        }
        self.after = versions.read(
            reader, [self.sources[path].number for path in differing & self.sources.keys()]
        )
        self._ends, self._old_sources = (old, new), old_sources
        edited = differing & old_sources.keys() & self.sources.keys()
        if edited and not new:
            # What a filter adds to a file on checkout is no change.
            filtered = edited.intersection(filtered_paths(reader.view.repository))
            for path in filtered and filtered - self._changed_paths:
                differing.remove(path)
                self.before.pop(path, None)
                self.after.pop(path, None)
        #: The changed manifests, and the changed sources that were not wholly read.
        self.unread: list[str] = []
        for path in sorted(differing):
            notes = [side[path].note for side in (old_sources, self.sources) if path in side]
            read = self.after.get(path) or self.before.get(path)
            manifest = read and language_of(read.symbols[0].symbol.tag).manifest
            # A file that cannot be read has not lost its symbols.
            unread = any(note and not note.startswith(PARTLY) for note in notes)
            if manifest or unread:
                self.before.pop(path, None)
                self.after.pop(path, None)
            if manifest or any(notes):
                self.unread.append(path)
        self.changes = compare(_symbols(self.before), _symbols(self.after))
        #: For each file, the imported names that have gone or now stand for something else.
        self.rebound = {
            path: {
                name
                for name, meaning in self.before[path].imports.items()
                if self.after[path].imports.get(name) != meaning
            }
            for path in self.before.keys() & self.after.keys()
        }
        #: The old path of each file that was changed or moved.
        self.origins = {
            change.symbol.path: change.old.path
            for change in self.changes
            if change.old and change.old.is_file
        }
        #: The old symbols that were removed or moved.
        self.gone = gone = [c.old for c in self.changes if c.old and c.kind in ("removed", "moved")]
        #: Who depended on the symbols that are gone.
        self.former_uses: list[FormerUse] = (
            self._followed(self.about_old(lambda side: _all_uses(side, gone))) if gone else []
        )
        suspects = self.former_uses + self._followed(self._lost_uses(gone))
        gone_by_key = by_family_and_key(gone)
        for path, version in self.after.items() if gone else ():
            lines = self.before[path].lines if path in self.before else frozenset()
            suspects += fresh_uses(reader, gone_by_key, version.symbols[0].symbol.file, lines)
        redirected = {
            path: {
                name
                for name, meaning in version.imports.items()
                if (was := self.before.get(self.origins.get(path, path))) is None
                or was.imports.get(name) != meaning
            }
            for path, version in self.after.items()
        }
        self.dangling = dangling(reader, suspects, self.sources, redirected)

    @cached_property
    def _changed_paths(self) -> set[str]:
        return changed_paths(self.reader.view.repository, *self._ends)

    @cached_property
    def uncovered(self) -> list[str]:
        """The changed files that the graph does not cover, or covers only in part."""

        def is_covered(path: str) -> bool:
            # A submodule is listed with a note, and without the commit that would show its change.
            listed = [side[path] for side in (self._old_sources, self.sources) if path in side]
            partly = [file for file in listed if file.note or language_of(file.tag).is_data]
            return bool(listed) and not partly

        return sorted({*self.unread, *[p for p in self._changed_paths if not is_covered(p)]})

    @cached_property
    def unknown_files(self) -> list[str]:
        """Those of `uncovered` that a program may read."""
        return [path for path in self.uncovered if not path.endswith(_PROSE)]

    def texts(self, old: SymbolRow, new: SymbolRow) -> tuple[str, str]:
        """Return a symbol's own text before the change and after it."""
        sides = self.before[old.path].text_of(old), self.after[new.path].text_of(new)
        was, now = [b"\n".join(text).decode(errors="replace") for text in sides]
        return was, now

    def is_redecorated(self, change: Change) -> bool:
        """Return whether the lines above a symbol's name differ, which hold its decorators."""
        was, now = [
            side[symbol.path].text_of(symbol)[: symbol.line - symbol.start_line] if symbol else ()
            for side, symbol in ((self.before, change.old), (self.after, change.new))
        ]
        return was != now

    @cached_property
    def removed_paths(self) -> list[str]:
        return removed_paths(self.reader.view.repository, *self._ends)

    def _followed(self, uses: list[FormerUse]) -> list[FormerUse]:
        """Return the uses, with each user that has moved at its new place."""
        moved = {c.old.id: c.new for c in self.changes if c.kind == "moved" and c.old and c.new}
        return [use._replace(user=moved.get(use.user.id, use.user)) for use in uses]

    def _lost_uses(self, gone: list[SymbolRow]) -> list[FormerUse]:
        """Return the old uses of symbols that are still there, but perhaps out of reach."""
        dropped = {
            path: lost
            for path, names in self.rebound.items()
            if (lost := names - (self.after[path].imports.keys() - {STAR}))
        }
        redeclared = [
            (change, {base.id for base in lost_imports.ancestors(self.reader, change.symbol)})
            for change in self.changes
            if change.kind == "signature"
        ]

        def ask(old: IndexReader) -> list[FormerUse]:
            sources = versions.files_by_path(old)
            symbols = lost_imports.by_declaration(old, redeclared)
            for path, names in dropped.items():
                symbols.update(lost_imports.by_import(old, sources[path].number, names))
            uses = former_uses(old, sorted(symbols - set(gone)))
            return [use._replace(survives=True) for use in uses if not use.guessed]

        uses: list[FormerUse] = self.about_old(ask) if dropped or redeclared else []
        return uses

    def about_old(self, question: Callable[[IndexReader], Any]) -> Any:
        """Return the answer to a question about the old side."""
        found, parsed, linked = self._ask_old(
            lambda old: (question(old), old.view.parsed, len(old.view.linked))
        )
        self._parsed += parsed
        self._linked += linked
        return found

    def old_routes(self) -> set[Endpoint]:
        from gitgraph._frameworks.routing.links import portable_routes

        return set(self.about_old(portable_routes))

    def _read_old(self, old: IndexReader) -> tuple[dict[str, SourceFile], dict[str, FileVersion]]:
        sources = versions.files_by_path(old)
        files = [s.number for path, s in sources.items() if s.blob != _blob(self.sources, path)]
        return sources, versions.read(old, files)

    def fields(self, results: Sequence[Affected], page: Page) -> dict[str, Any]:
        """Return what the answers of `diff` and `impact` have in common."""
        paged = page_of(self.reader, page, results, lambda it: (it.id, it.line, it.change))
        counts = Counter([change.kind for change in self.changes])
        return paged | {
            "counts": {kind: counts[kind] for kind in KINDS},
            "dangling": self.dangling,
            "uncovered": self.uncovered,
            "parsed": paged["parsed"] + self._parsed,
            "linked": paged["linked"] + self._linked,
        }


def _all_uses(old: IndexReader, gone: list[SymbolRow]) -> list[FormerUse]:
    from gitgraph._questions.changes.dependents import Dependents

    dependents = Dependents(old)
    return former_uses(old, gone) + [
        FormerUse(symbol, step.symbol, step.relation, step.guessed, (), "")
        for symbol in gone
        for step in dependents.unwritten(symbol)
    ]


def _blob(sources: dict[str, SourceFile], path: str) -> str | None:
    return sources[path].blob if path in sources else None


def _symbols(files: dict[str, FileVersion]) -> list[versions.Version]:
    return [version for path in sorted(files) for version in files[path].symbols]


def affected(symbol: SymbolRow, **fields: Any) -> Affected:
    return Affected(
        id=symbol.id,
        name=symbol.name,
        kind=symbol.kind,
        path=symbol.path,
        line=symbol.line,
        signature=symbol.signature,
        **fields,
    )


def described(change: Change, **fields: Any) -> Affected:
    old, symbol = change.old or change.symbol, change.symbol
    return affected(
        symbol,
        change=change.kind,
        old_id=old.id if old.id != symbol.id else None,
        old_signature=old.signature if old.signature != symbol.signature else None,
        **fields,
    )


def diff(comparison: Comparison, page: Page) -> Diff:
    return Diff(**comparison.fields([described(change) for change in comparison.changes], page))
