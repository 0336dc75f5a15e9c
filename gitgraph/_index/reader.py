"""The one way in which questions read the graph. It links what it is asked for, when it is."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache, cached_property, lru_cache, partial
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from gitgraph._facts.edges import EDGE_KINDS, USES, Confidence, EdgeKind, EdgeKinds
from gitgraph._facts.model import ANY_MEMBER, ANY_NAMESAKE, FILE_NAME, SYMBOL_BITS, Flag
from gitgraph._facts.numbers import file_of, module_of
from gitgraph._git.repository import decode_path, encode_path
from gitgraph._index.entries import EdgeRow, SourceFile, SymbolRow
from gitgraph._index.sources import SourceReader
from gitgraph._index.tree_index import IS_UNNAMED, TreeIndex
from gitgraph._languages import conventions_of, language_of, load
from gitgraph._reporter import Reporter

if TYPE_CHECKING:
    from gitgraph._index.lazy import LazyGraph
    from gitgraph._index.testing import TestFiles

__all__ = ["EdgeRow", "EdgeSource", "IndexReader", "SourceFile", "SymbolRow"]

_T = TypeVar("_T")
_KEPT_GUESSES = 4096
#: As `EdgeRow._make`, in a third of the time.
_edge_row: Callable[[Iterable[Any]], EdgeRow] = partial(tuple.__new__, EdgeRow)


class EdgeSource(Protocol):
    """Edges that the linker does not make, such as those of a framework.

    The three methods describe one set of edges, between symbols of the index. While a source is
    at work the reader gives the linker's edges alone. What is dear to work out goes through
    `reader.cached`.
    """

    @property
    def kinds(self) -> EdgeKinds:
        """The kinds of its edges. It is not asked by a question that wants none of them."""

    def edges_into(self, reader: "IndexReader", symbols: Collection[int]) -> Iterable[EdgeRow]:
        """Return at least the edges that lead to these symbols."""

    def edges_from(self, reader: "IndexReader", files: Collection[int]) -> Iterable[EdgeRow]:
        """Return at least the edges that are written in these files."""

    def all_edges(self, reader: "IndexReader") -> Iterable[EdgeRow]:
        """Return every edge."""


class IndexReader:
    """Good for one state of the sources. Without `text`, results do not quote their lines."""

    def __init__(
        self,
        view: TreeIndex,
        reporter: Reporter,
        edge_sources: Sequence[EdgeSource] = (),
        *,
        text: bool = True,
    ) -> None:
        self.view = view
        self.reporter = reporter
        self.sources = SourceReader(view, self.file)
        self._edge_sources = [_KeptEdges(source) for source in edge_sources]
        self.quotes_lines = text
        self._linker_only = False
        self._unobserved = False
        self._all_linked = False
        self._loaded: set[int] = set()
        self._files: dict[int, SourceFile] = {}
        self._symbols: dict[int, SymbolRow] = {}
        self._in_memory: dict[tuple[str, str], Any] = {}
        self._candidates = lru_cache(_KEPT_GUESSES)(self._find_candidates)
        self._innermost: dict[int, list[int]] = {}

    @cached_property
    def _lazy(self) -> "LazyGraph":
        # Imported late: a question that was answered before reads only the tables.
        from gitgraph._index.lazy import LazyGraph

        return LazyGraph(self.view, self.reporter)

    @property
    def graph(self) -> "LazyGraph":
        """The facts and the linkers, for what the tables do not hold."""
        return self._lazy

    def cached(self, question: str, work: Callable[[], _T]) -> _T:
        """Return what `work` gives, and keep it until a source changes. It must be plain data."""
        return self._cached(self._mode + question, work)

    def _cached(self, question: str, work: Callable[[], _T]) -> _T:
        kept = self.view.cache_get(question)
        if kept is None:
            kept = (work(),)
            self.view.cache_put(question, kept)
        result: _T = kept[0]
        return result

    def in_memory(self, question: str, work: Callable[[], _T]) -> _T:
        """Return what `work` gives, and keep it for as long as this reader lives."""
        key = (self._mode, question)
        if key not in self._in_memory:
            self._in_memory[key] = work()
        result: _T = self._in_memory[key]
        return result

    def load_all(self) -> None:
        """Prepare to read the whole graph, which is far quicker at once than piece by piece."""
        if not self._all_linked and not self.view.cache_get("all linked"):
            self._lazy.link_everything()
        self._all_linked = True
        self.derived_edges()
        self._edge_sources = [kept for kept in self._edge_sources if kept.may_have_edges]

    def load_files(self, files: Collection[int]) -> None:
        """Prepare to read all the symbols and edges of many files, and leave the others alone."""
        if self._all_linked or self.view.cache_get("all linked"):
            self._all_linked = True
        elif new := set(files) - self._loaded:
            self._lazy.link_files(new)
            self._loaded |= new

    def load_symbols(self, files: Iterable[int] | None = None) -> None:
        """Prepare to read every symbol, or those of some files, but no edge."""
        if not self.view.cache_get("all listed"):
            self._lazy.list_symbols(self._lazy.rows if files is None else files)
            if files is None:
                self.view.cache_put("all listed", True)

    def warm_up(self) -> None:
        """Do now what would slow down later questions."""
        self.load_all()

    # Files

    def _select_files(self, condition: str, *values: object) -> list[SourceFile]:
        query = f"SELECT id, path, blob, tag, note FROM files WHERE {condition} ORDER BY path"
        rows = self.view.db.execute(query, values)
        return [SourceFile(number, decode_path(path), *rest) for number, path, *rest in rows]

    @cached_property
    def files(self) -> Mapping[int, SourceFile]:
        """Every file, read or not, in the order of the bytes of their paths."""
        self._files = {file.number: file for file in self._select_files("1")}
        return self._files

    def file(self, number: int) -> SourceFile:
        if number not in self._files:
            [self._files[number]] = self._select_files("id = ?", number)
        return self._files[number]

    def path(self, file: int) -> str:
        return self.file(file).path

    def file_at(self, path: str) -> SourceFile | None:
        return next(iter(self._select_files("path = ?", encode_path(path))), None)

    def is_test(self, path: str, qualified: str = "") -> bool:
        """Return whether the symbol `qualified` of a file, or else the file, is test code."""
        return self._tests.includes(path, qualified)

    @cached_property
    def _tests(self) -> "TestFiles":
        from gitgraph._index.testing import TestFiles

        return TestFiles(
            self.view, self.reporter, lambda: [file.path for file in self.files.values()]
        )

    def unread_files(self) -> list[SourceFile]:
        """Return the files that are not wholly in the graph."""

        def look_up() -> list[int]:
            return [file.number for file in self._select_files("note != ''")]

        skipped = self.view.get("skipped")
        return [self.file(number) for number in self._cached("unread", look_up)] if skipped else []

    def quotes(self, places: Sequence[tuple[int, int]]) -> Sequence[str | None]:
        """Return the `text` of a result for each file and line."""
        if not self.quotes_lines:
            return [None] * len(places)
        self.sources.load([file for file, _ in places])
        return [self.sources.text(*place) for place in places]

    def as_written(
        self, symbols: Sequence[SymbolRow], sources: SourceReader | None = None
    ) -> Sequence[SymbolRow]:
        """Return the symbols with their signatures as the source has them, to be shown."""
        if not self.quotes_lines:
            return symbols
        from gitgraph._index.heads import as_written

        sources = self.sources if sources is None else sources
        sources.load({symbol.file for symbol in symbols})
        return [as_written(symbol, sources) for symbol in symbols]

    # Symbols

    def _select_symbols(self, condition: str, *values: object) -> list[SymbolRow]:
        symbols, file = [], None
        for row in self.view.db.execute(
            f"SELECT * FROM symbols WHERE {condition}", values
        ).fetchall():
            if file is None or file.number != row[0] >> SYMBOL_BITS:
                file = self.file(row[0] >> SYMBOL_BITS)
            symbols.append(SymbolRow._make((*row, file.path, file.tag)))
        return symbols

    def find_symbol(self, number: int) -> SymbolRow | None:
        """Return a symbol; None for a definition that is not shown, such as an import."""
        if number in self._symbols:
            return self._symbols[number]
        rows = self._select_symbols("id = ?", number)
        if not rows and not self._all_linked and file_of(number) in self._lazy.rows:
            self._lazy.list_symbols([file_of(number)])
            rows = self._select_symbols("id = ?", number)
        return rows[0] if rows else None

    def symbol(self, number: int) -> SymbolRow:
        if number not in self._symbols:
            if (symbol := self.find_symbol(number)) is None:
                raise KeyError(number)
            self._symbols[number] = symbol
        return self._symbols[number]

    def symbols(self, numbers: Sequence[int]) -> list[SymbolRow]:
        """Return many symbols, whose files are listed together."""
        query, db = "SELECT 1 FROM symbols WHERE id = ?", self.view.db
        if lacking := {file_of(n) for n in numbers if not db.execute(query, (n,)).fetchone()}:
            self.load_symbols(lacking)
        return list(map(self.symbol, numbers))

    def symbols_in(self, file: int) -> list[SymbolRow]:
        """Return the symbol that stands for a file, and then its others, each after its parent."""
        first = self.symbol(module_of(file)).number
        return self._select_symbols("id >= ? AND id < ? ORDER BY id", first, module_of(file + 1))

    def symbol_at(self, file: int, line: int) -> SymbolRow | None:
        """Return the smallest symbol that spans a line; of equal ones, the last."""
        if file not in self._innermost:
            symbols = sorted(self.symbols_in(file), key=lambda s: s.start_line - s.end_line)
            owners = self._innermost[file] = [0] * (max([s.end_line for s in symbols]) + 1)
            for symbol in symbols:
                first, end = symbol.start_line, symbol.end_line + 1
                owners[first:end] = [symbol.number] * (end - first)
        owners = self._innermost[file]
        return self.symbol(owners[line]) if 0 <= line < len(owners) and owners[line] else None

    def named(self, key: str) -> list[SymbolRow]:
        def list_definers() -> None:
            from gitgraph._facts.record import DEFINED

            graph = self._lazy
            graph.list_symbols(graph.rows if key == FILE_NAME else graph.files_with(DEFINED, key))

        if not self._all_linked and not self.view.cache_get("all listed"):
            self._cached(f"named {key}", list_definers)
        return self._select_symbols("key = ?", key)

    def names(self, symbol: int) -> list[str]:
        """Return the names that a symbol goes by, which are the keys of the edges to it."""

        def search() -> list[str]:
            from gitgraph._index.names import names_of

            return names_of(self.graph, symbol)

        return self._cached(f"names {symbol}", search)

    def language(self, file: int) -> str:
        """Return the language that a file is written in, which its extractor may not tell."""
        self._link_file(file)
        return self._lazy.summary(file)[0]

    def owners(self, file: int) -> dict[int, int]:
        """Return the type of each of a file's members that is defined outside its type."""
        self._link_file(file)
        return self._lazy.summary(file)[1]

    # Edges

    def edges_into(
        self,
        symbols: Collection[int],
        kinds: EdgeKinds = USES,
        *,
        keys: Collection[str] | None = None,
        by_name: bool = True,
    ) -> list[EdgeRow]:
        """Return the edges that lead or may lead to symbols, in no order.

        `keys` replace the symbols' `names`. A guess by name comes with the symbol as its target,
        unless `by_name` is false. Overrides are found by the name of what they override.
        """
        if not any(kind in EDGE_KINDS for kind in kinds):
            keys = ()  # the linker makes no such edges
        wanted = {number: self.names(number) if keys is None else keys for number in symbols}
        families: dict[str, set[str]] = {}
        for number, names in wanted.items():
            families.setdefault(self.file(file_of(number)).family, set()).update(names)
        for family, together in families.items():
            self._link_keys(together, family, kinds)
        edges = self._derived(kinds, lambda kept: kept.having(self, "target", wanted))
        for number, names in wanted.items():
            symbol = self.symbol(number)
            unnamed = self._unnamed_calls(number) if "calls" in kinds else ()
            edges += [edge for edge in unnamed if edge.kind in kinds]
            guesses = self.guess_targets(symbol) if by_name and names else []
            for key in names:
                edges += self._select_into(key, [number], number, kinds)
                if guesses and (key == symbol.key or any(s.parent for s in self.named(key))):
                    is_read = _is_read_as(symbol, key)
                    own = [kind for kind in kinds if kind != "calls" or not is_read]
                    found = self._select_into(key, guesses, number, own)
                    family = language_of(symbol.tag).family
                    files = {f for f in {e.file for e in found} if self.file(f).family == family}
                    edges += [edge for edge in found if edge.file in files]
        return edges

    def _select_into(
        self, key: str, targets: list[int], shown: int, kinds: EdgeKinds
    ) -> list[EdgeRow]:
        """Return the stored edges to these targets, as edges to `shown`."""
        among = f"target IN ({_marks(len(targets))}) AND kind IN ({_marks(len(kinds))})"
        query = f"""SELECT file, key, line, kind, source, ?, receiver, confidence, how FROM edges
                    WHERE key = ? AND {among}"""
        return list(map(_edge_row, self.view.db.execute(query, (shown, key, *targets, *kinds))))

    def _unnamed_calls(self, symbol: int) -> list[EdgeRow]:
        """Return the calls of a symbol that have none of its names, as that of a callback."""

        def link() -> None:
            from gitgraph._index.names import unnamed_keys

            keys = unnamed_keys(self.graph, symbol)
            self._lazy.link_everything() if keys is None else self._lazy.link(keys)

        if not self._all_linked and not self.view.cache_get("all linked"):
            self._cached(f"unnamed {symbol}", link)
        return self._select_edges(f"target = ? AND {IS_UNNAMED}", symbol)

    def edges_from(
        self,
        file: int,
        kinds: EdgeKinds = EDGE_KINDS,
        *,
        source: int | None = None,
        keys: Collection[str] | None = None,
    ) -> list[EdgeRow]:
        """Return the edges that are written in a file, in no order.

        `source` and `keys` narrow them down, and with `keys` no other edge is linked.
        """
        self._link_file(file, keys)
        edges = self._derived(kinds, lambda kept: kept.having(self, "file", [file]))
        if source is not None:
            edges = [edge for edge in edges if edge.source == source]
            edges += self._select_edges("file = ? AND source = ?", file, source)
        elif len(kinds) == 1:  # making the rows of other kinds would take most of the time
            edges += self._select_edges("file = ? AND kind = ?", file, *kinds)
        else:
            edges += self._select_edges("file = ?", file)
        if keys is not None:
            edges = [edge for edge in edges if edge.key in keys]
        return edges if kinds is EDGE_KINDS else [edge for edge in edges if edge.kind in kinds]

    @contextmanager
    def linking(self, wanted: Mapping[int, set[str] | None]) -> Iterator[None]:
        """Link the given keys in each file, or with None all, while the block does other work."""
        if self._all_linked or self.view.cache_get("all linked"):
            yield
            return
        with self._lazy.linking(wanted):
            yield

    def linked_edges(self, wanted: Mapping[int, set[str] | None]) -> Iterator[EdgeRow]:
        """Yield the linker's edges that have the given keys in each file; with None, all."""
        with self.linking(wanted):
            pass
        for file, keys in wanted.items():
            rows = self.view.db.execute("SELECT * FROM edges WHERE file = ?", (file,)).fetchall()
            yield from map(
                EdgeRow._make, rows if keys is None else [r for r in rows if r[1] in keys]
            )

    def edges_named(
        self, keys: Collection[str], family: str, kinds: EdgeKinds = USES
    ) -> list[EdgeRow]:
        """Return the edges that have one of these keys in a family's files, wherever they lead."""
        self._link_keys(keys, family, kinds)
        edges = [edge for edge in self.derived_edges(kinds) if edge.key in keys]
        for key in keys:
            for kind in kinds:
                edges += self._select_named(key, kind)
        files = {file for file in {e.file for e in edges} if self.file(file).family == family}
        return [edge for edge in edges if edge.file in files]

    def _select_named(self, key: str, kind: EdgeKind) -> list[EdgeRow]:
        return self._select_edges("key = ? AND kind = ?", key, kind)

    def targets(self, edge: EdgeRow) -> Sequence[SymbolRow]:
        """Return the symbol that an edge leads to, or all those that a guess by name may mean."""
        if edge.by_name:
            return self.candidates(edge.key, edge.target, self.file(edge.file).family)
        return [self.symbol(edge.target)]

    def candidates(self, key: str, target: int, family: str) -> Sequence[SymbolRow]:
        """Return what a guess by name with this `key` and `target` may mean in a family."""
        return self._candidates(key, target, family)

    def _find_candidates(self, key: str, target: int, family: str) -> list[SymbolRow]:
        return [
            symbol
            for symbol in self.named(key)
            if language_of(symbol.tag).family == family
            and not symbol.flags & (Flag.SECONDARY | Flag.SHADOWED)
            if target in self.guess_targets(symbol)
        ]

    def guess_targets(self, symbol: SymbolRow) -> list[int]:
        """Return the targets of the guesses by name that may lead to a symbol."""
        if symbol.is_file:
            return []
        if symbol.flags & Flag.LOCAL and symbol.kind not in ("method", "field", "property"):
            return []
        linker = language_of(symbol.tag).linker
        if symbol.parent or self._cached(
            f"modules {linker}", lambda: load(linker).MODULES_ARE_VALUES
        ):
            return [ANY_MEMBER, ANY_NAMESAKE]
        return [ANY_NAMESAKE]

    def _select_edges(self, condition: str, *values: object) -> list[EdgeRow]:
        rows = self.view.db.execute(f"SELECT * FROM edges WHERE {condition}", values)
        return list(map(_edge_row, rows))

    def _link_file(self, file: int, keys: Collection[str] | None = None) -> None:
        if not self._all_linked and file not in self._loaded:
            wanted = {file: None if keys is None else set(keys)}
            self._cached(f"linked {file} {keys and sorted(keys)}", lambda: self._lazy.link(wanted))

    def _link_keys(self, keys: Collection[str], family: str, kinds: EdgeKinds) -> None:
        """Link the edges with these keys, going once through a file that has several."""

        if self._all_linked:
            return

        @cache
        def link(overrides: bool) -> None:
            from gitgraph._facts.record import DEFINED, USED

            self._lazy.link_names(keys, family, DEFINED if overrides else USED)

        for overrides in {kind == "overrides" for kind in kinds}:
            for key in keys:
                self._cached(f"linked {family} {overrides} {key}", partial(link, overrides))

    # Further sources of edges

    @contextmanager
    def linker_only(self) -> Iterator[None]:
        """Leave out the edges of other sources, as is done while one of them is at work."""
        before, self._linker_only = self._linker_only, True
        try:
            yield
        finally:
            self._linker_only = before

    def reading_only(self, kinds: EdgeKinds) -> AbstractContextManager[None]:
        """Promise that a block reads no other kinds of edges. If only the linker makes these, what
        the block keeps serves with and without the other sources."""
        is_derived = any(not kept.kinds.isdisjoint(kinds) for kept in self._edge_sources)
        return nullcontext() if is_derived else self.linker_only()

    @cached_property
    def has_traces(self) -> bool:
        query = "SELECT 1 FROM file_records WHERE kind = 'trace' LIMIT 1"
        return bool(self.view.db.execute(query).fetchone())

    @contextmanager
    def observations(self, wanted: bool) -> Iterator[None]:
        """Leave out or take in the edges of traces, which say nothing of what a line spells."""
        before, self._unobserved = self._unobserved, self.has_traces and not wanted
        try:
            yield
        finally:
            self._unobserved = before

    @property
    def _mode(self) -> str:
        """Keeps apart what was worked out from different sets of edges."""
        return "linker only: " if self._linker_only else "unobserved: " * self._unobserved

    def derived_edges(self, kinds: EdgeKinds = EDGE_KINDS) -> list[EdgeRow]:
        """Return every edge of these kinds that is not the linker's."""
        return self._derived(kinds, lambda source: source.all(self))

    def _derived(
        self, kinds: EdgeKinds, ask: Callable[["_KeptEdges"], list[EdgeRow]]
    ) -> list[EdgeRow]:
        if self._linker_only:
            return []
        sources = [kept for kept in self._edge_sources if not kept.kinds.isdisjoint(kinds)]
        with self.linker_only():
            edges = [edge for source in sources for edge in ask(source) if edge.kind in kinds]
        if self._unobserved:
            return [edge for edge in edges if edge.confidence != Confidence.OBSERVED]
        return edges


def unobserved(question: Callable[[IndexReader], _T]) -> Callable[[IndexReader], _T]:
    """Return a question about what the sources say, whose answer no trace may change."""

    def ask(reader: IndexReader) -> _T:
        with reader.observations(False):
            return question(reader)

    return ask


class _KeptEdges:
    """Asks a source about each symbol and each file only once."""

    def __init__(self, source: EdgeSource) -> None:
        self.kinds = frozenset(source.kinds)
        self._source = source
        self._all: list[EdgeRow] | None = None
        self._by: dict[str, dict[int, list[EdgeRow]]] = {"target": {}, "file": {}}

    @property
    def may_have_edges(self) -> bool:
        return self._all != []

    def all(self, reader: IndexReader) -> list[EdgeRow]:
        if self._all is None:
            self._all = list(self._source.all_edges(reader))
            for field, known in self._by.items():
                known.clear()
                for edge in self._all:
                    known.setdefault(getattr(edge, field), []).append(edge)
        return self._all

    def having(self, reader: IndexReader, field: str, ends: Collection[int]) -> list[EdgeRow]:
        """Return the edges whose "target" or "file" is among `ends`."""
        known = self._by[field]
        if self._all is None and (new := {end for end in ends if end not in known}):
            ask = self._source.edges_into if field == "target" else self._source.edges_from
            found: dict[int, list[EdgeRow]] = {end: [] for end in new}
            for edge in ask(reader, new):
                found.get(getattr(edge, field), []).append(edge)
            known.update(found)
        return [edge for end in ends for edge in known.get(end, ())]


def _marks(count: int) -> str:
    return ", ".join("?" * count)


def _is_read_as(accessor: SymbolRow, key: str) -> bool:
    """Return whether a name is the property of a getter or setter, which is never called."""
    is_bean = accessor.key.lower() in [start + key.lower() for start in ("get", "set", "is")]
    return is_bean and not conventions_of(accessor.tag).is_dynamic
