"""The two sides of a change, set against each other."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from gitgraph._change_answers import Affected, Diff
from gitgraph._facts.record import PARTLY
from gitgraph._languages import language_of
from gitgraph._query.changes import versions
from gitgraph._query.changes.dangling import FormerUse, dangling, former_uses
from gitgraph._query.changes.matching import KINDS, Change, compare
from gitgraph._query.changes.revisions import changed_paths
from gitgraph._query.changes.versions import FileVersion, Source
from gitgraph._query.context import Context, SymbolRow
from gitgraph._query.paging import Page, answer

#: Runs a question about the old side, whose index is open only for that long.
AskOld = Callable[[Callable[[Context], Any]], Any]


class _Entry(NamedTuple):
    identity: object


class Comparison:
    """`context` is the new side. Only files whose blobs differ are read."""

    def __init__(self, context: Context, ask_old: AskOld, old: str, new: str | None) -> None:
        self.context = context
        self._ask_old = ask_old
        self._parsed = self._linked = 0
        self.sources = versions.sources(context)
        old_sources, before = self._about_old(self._read_old)
        self.before: dict[str, FileVersion] = before
        differing = {
            path
            for path in old_sources.keys() | self.sources.keys()
            if _blob(old_sources, path) != _blob(self.sources, path)
        }
        self.after = versions.read(
            context, [self.sources[path].number for path in differing & self.sources.keys()]
        )
        paths = changed_paths(context.view.repository, old, new)
        uncovered = paths - old_sources.keys() - self.sources.keys()
        for path in differing:
            notes = [side[path].note for side in (old_sources, self.sources) if path in side]
            read = self.after.get(path) or self.before.get(path)
            manifest = read and language_of(read.symbols[0].symbol.tag).manifest
            # A file that cannot be read has not lost its symbols.
            unread = any(note and not note.startswith(PARTLY) for note in notes)
            if manifest or unread:
                self.before.pop(path, None)
                self.after.pop(path, None)
            if manifest or any(notes):
                uncovered.add(path)
        self.uncovered = sorted(uncovered)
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
        gone = [c.old for c in self.changes if c.old and c.kind in ("removed", "moved")]
        self.former_uses: list[FormerUse] = (
            self._about_old(lambda side: former_uses(side, gone)) if gone else []
        )
        redirected = {
            path: {
                name
                for name, meaning in self.after[path].imports.items()
                if self.before[path].imports.get(name) != meaning
            }
            for path in self.rebound
        }
        self.dangling = dangling(context, self.former_uses, self.sources, redirected)

    def _about_old(self, question: Callable[[Context], Any]) -> Any:
        found, parsed, linked = self._ask_old(
            lambda old: (question(old), old.view.parsed, len(old.view.linked))
        )
        self._parsed += parsed
        self._linked += linked
        return found

    def _read_old(self, old: Context) -> tuple[dict[str, Source], dict[str, FileVersion]]:
        sources = versions.sources(old)
        files = [s.number for path, s in sources.items() if s.blob != _blob(self.sources, path)]
        return sources, versions.read(old, files)

    def fields(self, results: Sequence[Affected], page: Page) -> dict[str, Any]:
        """What the answers of `diff` and `impact` have in common."""
        entries = [_Entry((result.id, result.line, result.change)) for result in results]
        shown: set[object] = set()

        def note_shown(chosen: Sequence[_Entry]) -> list[Any]:
            shown.update([entry.identity for entry in chosen])
            return []

        paged = answer(self.context, page, entries, note_shown)
        counts = Counter([change.kind for change in self.changes])
        return {
            "results": [r for r, e in zip(results, entries, strict=True) if e.identity in shown],
            "total": paged.total,
            "next": paged.next,
            "counts": {kind: counts[kind] for kind in KINDS},
            "dangling": self.dangling,
            "uncovered": self.uncovered,
            "parsed": paged.parsed + self._parsed,
            "linked": paged.linked + self._linked,
            "skipped": paged.skipped,
        }


def _blob(sources: dict[str, Source], path: str) -> str | None:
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
