"""Filling an index's tables with just the symbols and edges that a question needs."""

import marshal
from collections.abc import Collection, Generator, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager
from itertools import chain, islice
from typing import Any, TypeVar

from gitgraph._facts.model import SYMBOL_BITS
from gitgraph._facts.record import USED, Content
from gitgraph._index.code import CODE
from gitgraph._index.files import FileGraph, Linked, Row
from gitgraph._index.rows import read_rows
from gitgraph._index.tree_index import TreeIndex
from gitgraph._link.dependencies import pack
from gitgraph._link.edges import Edge
from gitgraph._processes import cores
from gitgraph._reporter import Reporter

_T = TypeVar("_T")
#: A file, some keys, their edges, and the looks behind those.
_Part = tuple[int, set[str], Collection[Row], set[int]]
#: Fewer files are not worth other processes.
MANY_FILES = _MANY_PARTS = 200
#: The facts of fewer files are kept once they are listed, since linking is likely to follow.
_FEW_FILES = 40
#: Each further key costs a pass over the file, so past this many it is linked whole.
_MANY_KEYS = 64
#: So many files' rows are stored in one transaction.
_BATCH = 200
_EDGE_COLUMNS = 1 + len(Edge._fields)
_EDGE = f"({', '.join('?' * _EDGE_COLUMNS)})"
_SYMBOL = f"({', '.join('?' * 11)})"
#: Starts the names of the temporary tables that hold rows until all are ready.
_STAGED = "staged_"
_TABLES = ("edges", "symbols", "links")


class LazyGraph(FileGraph):
    """Works rows out with no lock held, so another process may store the same ones first."""

    def __init__(self, view: TreeIndex, reporter: Reporter) -> None:
        super().__init__(view.checked_store(), read_rows(view.db))
        self._view = view
        self.mounts = list(view.repository.mounts)
        self._db = view.db
        self._reporter = reporter
        self._listed: set[int] = set()

    def list_symbols(self, files: Iterable[int]) -> None:
        """Make sure that the table `symbols` has these files."""
        wanted = set(files) - self._listed
        lacking = sorted([file for file in wanted if not self._is_listed(file)])
        rows_of = self.symbol_rows if len(lacking) < _FEW_FILES else self.symbol_rows_alone
        for start in range(0, len(lacking), _BATCH):
            rows = [row for file in lacking[start : start + _BATCH] for row in rows_of(file)]
            with self._view.writing("symbols"):
                self._insert("INSERT OR IGNORE INTO symbols", _SYMBOL, [*chain.from_iterable(rows)])
        self._listed |= wanted

    def _insert(self, command: str, row: str, values: list[Any]) -> None:
        """Insert rows that are given end to end. Many in one statement take half the time."""
        done = 0
        for count in (80, 10, 1):
            width = count * row.count("?")
            if starts := range(done, len(values) - width + 1, width):
                statement = f"{command} VALUES {', '.join([row] * count)}"
                self._db.executemany(statement, [values[at : at + width] for at in starts])
                done += len(starts) * width

    def record(self, file: int) -> Content:
        """Return a file's facts as they are stored, for another process to decode."""
        row = self.rows[file]
        with self.reading(file):
            return self._store.content(row.pack, row.record)

    def reading(self, file: int) -> AbstractContextManager[None]:
        """Blame on a file's record any damage that the block finds."""
        return self._store.reading_pack(self.rows[file].pack)

    def _is_listed(self, file: int) -> bool:
        query = "SELECT 1 FROM symbols WHERE id = ?"
        return file in self._listed or bool(
            self._db.execute(query, (file << SYMBOL_BITS,)).fetchone()
        )

    def link_names(self, keys: Collection[str], family: str, role: int = USED) -> None:
        """Store every edge that has one of these keys, from the files where it has `role`."""
        if self._view.cache_get("all linked"):
            return
        wanted: dict[int, set[str]] = {}
        for key in keys:
            for file in self.files_with(role, key):
                if self.family(file) == family:
                    wanted.setdefault(file, set()).add(key)
        self.link(wanted)

    def link(self, wanted: Mapping[int, set[str] | None]) -> None:
        """Store each file's edges with the given keys; with None, all its edges."""
        with self.linking(wanted):
            pass

    @contextmanager
    def linking(self, wanted: Mapping[int, set[str] | None]) -> Iterator[None]:
        """Do as `link` does, by the end of the block. Another process may work during it."""
        whole, parts = [], []
        for file in sorted(wanted, key=self.paths.__getitem__):
            keys, (present, _) = wanted[file], self._stored(file)
            if present is not None and (keys is None or len(present) > _MANY_KEYS):
                whole.append(file)
            elif present is not None and keys and (fresh := keys - present):
                parts.append((file, fresh))
        with self._sharing(parts) as results:
            yield
            for batch in self._in_batches(results, len(parts)):
                with self._view.writing("edges", "links"):
                    for result in batch:
                        self._store_part(*result)
        for files in self._in_batches(map(self.link_whole, whole), len(whole)):
            with self._view.writing("edges", "links"):
                for linked in files:
                    self._store_whole(linked)

    @contextmanager
    def _sharing(self, jobs: list[tuple[int, set[str]]]) -> Iterator[Iterator[_Part]]:
        """Give the block what yields the results of the jobs."""
        store = self._view.store_path
        if len(jobs) < _MANY_PARTS or self.mounts or not store or cores() < 2:
            yield ((*job, *self.edges(*job)) for job in jobs)
            return
        from gitgraph._index.sharing import Sharing

        sharing = Sharing(jobs, store, self._view.get("store"), read_rows(self._db))
        with closing(sharing):
            yield sharing.results(self)
        CODE.check(workers=True)

    def _in_batches(self, results: Iterator[_T], count: int) -> Iterator[list[_T]]:
        for start in range(0, count, _BATCH):
            batch = []
            for result in islice(results, _BATCH):
                batch.append(result)
                if count > 1:  # else it is one step of some longer work
                    self._reporter.progress("Linking", start + len(batch), count)
            yield batch

    def _stored(self, file: int) -> tuple[set[str] | None, bytes]:
        """Return the keys of a file's stored edges, None for all, and what they depend on."""
        query = "SELECT keys, dependencies FROM links WHERE file = ?"
        row = self._db.execute(query, (file,)).fetchone()
        return (marshal.loads(row[0]), row[1]) if row else (set(), b"")

    def _store_part(
        self, file: int, keys: set[str], edges: Collection[Row], looks: set[int]
    ) -> None:
        present, earlier = self._stored(file)
        if present is not None:
            rows = [(file, *edge) for edge in edges if edge[0] not in present]
            self._db.executemany(f"INSERT INTO edges VALUES {_EDGE}", rows)
            state = (file, marshal.dumps(keys | present), pack(looks, earlier))
            self._db.execute("REPLACE INTO links VALUES (?, ?, ?, NULL)", state)
        self._view.linked.add(file)

    def _store_whole(self, linked: Linked) -> None:
        self._db.execute("DELETE FROM edges WHERE file = ?", linked[:1])
        self._insert_whole(linked, "")

    def _insert_whole(self, linked: Linked, prefix: str) -> None:
        file, edges, looks, summary = linked
        self._insert(f"INSERT INTO {prefix}edges", _EDGE, edges)
        state = (file, marshal.dumps(None), looks, summary)
        self._db.execute(f"REPLACE INTO {prefix}links VALUES (?, ?, ?, ?)", state)
        self._view.linked.add(file)

    def link_everything(self) -> None:
        """Store every edge and every symbol."""
        if not self._view.cache_get("all linked"):
            self.link_files(self.rows.keys())

    def link_files(self, wanted: Collection[int]) -> None:
        """Store the edges and the symbols of these files, in several processes if they are many."""
        view, db = self._view, self._db
        stored = {row[0] for row in db.execute("SELECT file FROM links WHERE summary NOTNULL")}
        files = sorted(set(wanted) - stored, key=self.paths.__getitem__)
        self._stage(files, stored.intersection(wanted))
        with view.writing(*_TABLES):
            db.execute(f"DELETE FROM edges WHERE file IN (SELECT file FROM {_STAGED}links)")
            with view.bulk_loading(len(files) > len(stored)):
                for table in _TABLES:
                    db.execute(f"REPLACE INTO {table} SELECT * FROM {_STAGED}{table}")
                    db.execute(f"DELETE FROM {_STAGED}{table}")
            if len(wanted) == len(self.rows):
                view.cache_put("all linked", True)
                view.cache_put("all listed", True)

    def _stage(self, files: list[int], whole: set[int]) -> None:
        """Put the edges of `files` into temporary tables, with all the symbols that are lacking."""
        db, insert = self._db, f"INSERT INTO {_STAGED}symbols VALUES {_SYMBOL}"
        for table in _TABLES:
            db.execute(
                f"CREATE TEMP TABLE IF NOT EXISTS {_STAGED}{table} AS SELECT * FROM {table} WHERE 0"
            )
        with closing(self._linked(files)) as results:
            for done, (linked, symbols) in enumerate(results, 1):
                self._reporter.progress("Linking", done, len(files))
                self._insert_whole(linked, _STAGED)
                if not self._is_listed(linked[0]):
                    db.executemany(insert, symbols)
        for file in whole:
            if not self._is_listed(file):
                self.make_room()
                db.executemany(insert, self.symbol_rows(file))

    def _linked(self, files: list[int]) -> Generator[tuple[Linked, list[Row]], None, None]:
        left = dict.fromkeys(files)
        if len(files) >= MANY_FILES and not self.mounts and (store := self._view.store_path):
            from gitgraph._index.parallel import link_in_parallel

            listing = read_rows(self._db)
            check, token = self._view.repository.check, self._view.get("store")
            with closing(link_in_parallel(store, token, listing, files, check)) as results:
                for linked, symbols in results:
                    del left[linked[0]]
                    yield linked, symbols
            CODE.check(workers=True)
        # Also what another process failed at, so that its error is raised here.
        for file in left:
            yield self.link_whole(file), self.symbol_rows(file)

    def summary(self, file: int) -> tuple[str, dict[int, int]]:
        """Return a fully linked file's language, and the type of each member defined outside it."""
        row = self._db.execute("SELECT summary FROM links WHERE file = ?", (file,)).fetchone()
        language, owners = marshal.loads(row[0])
        return language, owners
