"""A reader that outlives its question."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any, TypeVar

from gitgraph._facts.edges import HERITAGE, EdgeKind, EdgeKinds
from gitgraph._facts.model import TYPE_KINDS
from gitgraph._git.repository import Repository
from gitgraph._index.live import LiveIndex
from gitgraph._index.reader import EdgeRow, EdgeSource, IndexReader, SourceFile, SymbolRow
from gitgraph._index.resident import ResidentGraph
from gitgraph._index.tree_index import TreeIndex
from gitgraph._reporter import Reporter

_T = TypeVar("_T")
_MAX_KEPT_RESULTS = 200_000
_MAX_KEPT_SOURCES = 1_000


class ResidentReader(IndexReader):
    """Good for one epoch of one view. Once warmed up, it has every symbol in memory, and the
    edges between types and between overrides."""

    def __init__(
        self, view: TreeIndex, reporter: Reporter, edge_sources: Sequence[EdgeSource], *, text: bool
    ) -> None:
        super().__init__(view, reporter, edge_sources, text=text)
        self.epoch = view.get("epoch")
        self._scans = view.scans
        self._kept: dict[str, Any] = {}
        #: Once it is, results are kept only in memory, which spares each question a write.
        self.is_warm = False
        self._by_key: dict[str, list[SymbolRow]] | None = None
        self._by_file: dict[int, list[SymbolRow]] = {}
        #: The edges of `HERITAGE`, by key and kind, and by target.
        self._heritage: dict[tuple[str, str], list[EdgeRow]] = {}
        self._heirs: dict[int, list[EdgeRow]] = {}

    @cached_property
    def _lazy(self) -> ResidentGraph:
        return ResidentGraph(self.view, self.reporter)

    def warm_up(self) -> None:
        if self._by_key is not None:
            return
        graph = self._lazy
        graph.link_everything()
        self.load_all()
        by_key: dict[str, list[SymbolRow]] = {}
        for symbol in self._select_symbols("1 ORDER BY id"):
            self._symbols[symbol.number] = symbol
            by_key.setdefault(symbol.key, []).append(symbol)
            self._by_file.setdefault(symbol.file, []).append(symbol)
        for edge in self._select_edges(f"kind IN {HERITAGE}"):
            self._heritage.setdefault((edge.key, edge.kind), []).append(edge)
            self._heirs.setdefault(edge.target, []).append(edge)
        self._by_key = by_key
        for done, (file, symbols) in enumerate(self._by_file.items(), 1):
            if graph.is_full:
                break
            self.reporter.progress("Loading", done, len(self._by_file))
            graph.symbol(symbols[0].number)
            graph.aliases(file)
            for symbol in symbols:
                if symbol.kind in TYPE_KINDS:
                    linker, heir = graph.symbol(symbol.number)
                    linker.ancestors(heir)  # which it remembers

    def _cached(self, question: str, work: Callable[[], _T]) -> _T:
        if question not in self._kept:
            if len(self._kept) > _MAX_KEPT_RESULTS:
                self._kept.clear()
            if self.is_warm:
                self._kept[question] = (self.view.cache_get(question) or [work()])[0]
            else:
                self._kept[question] = super()._cached(question, work)
        result: _T = self._kept[question]
        return result

    def named(self, key: str) -> list[SymbolRow]:
        return super().named(key) if self._by_key is None else list(self._by_key.get(key, ()))

    def _select_named(self, key: str, kind: EdgeKind) -> list[EdgeRow]:
        if self._by_key is None or kind not in HERITAGE:
            return super()._select_named(key, kind)
        return self._heritage.get((key, kind), [])

    def _select_into(
        self, key: str, targets: list[int], shown: int, kinds: EdgeKinds
    ) -> list[EdgeRow]:
        if self._by_key is None or targets != [shown] or not all(k in HERITAGE for k in kinds):
            return super()._select_into(key, targets, shown, kinds)
        return [e for e in self._heirs.get(shown, ()) if e.key == key and e.kind in kinds]

    def file_at(self, path: str) -> SourceFile | None:
        return super().file_at(path) if self._by_key is None else self._by_path.get(path)

    @cached_property
    def _by_path(self) -> dict[str, SourceFile]:
        return {file.path: file for file in self.files.values()}

    def symbols_in(self, file: int) -> list[SymbolRow]:
        return super().symbols_in(file) if self._by_key is None else list(self._by_file[file])

    def begin_question(self) -> None:
        # A line may have been read from an edit that was undone before the next scan.
        if self._scans != self.view.scans or len(self.sources) > _MAX_KEPT_SOURCES:
            self.sources = self.sources.fresh()
            self._scans = self.view.scans


class Resident:
    """Asks a live index, with one reader for as long as the sources stay the same."""

    def __init__(
        self, repository: Repository, edge_sources: Sequence[EdgeSource], *, text: bool
    ) -> None:
        self._index = LiveIndex(repository)
        self._new_reader = partial(ResidentReader, edge_sources=edge_sources, text=text)
        self._reader: ResidentReader | None = None

    def ask(self, question: Callable[[IndexReader], _T], reporter: Reporter) -> _T:
        def ask_view(view: TreeIndex) -> _T:
            reader = self._reader
            if reader is None or reader.view is not view or reader.epoch != view.get("epoch"):
                reader = self._reader = self._new_reader(view, reporter)
            reader.begin_question()
            return question(reader)

        return self._index.ask(ask_view, reporter)

    def close(self) -> None:
        self._index.close()
        self._reader = None
