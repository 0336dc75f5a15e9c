"""Each file's program: from the cache, or else from a worker."""

import marshal
import sqlite3
from collections.abc import Callable, Iterable
from typing import TypeVar

import xxhash

from gitgraph._extract.pool import Pool
from gitgraph._frameworks.interpreter.values import Code
from gitgraph._frameworks.table import language_name
from gitgraph._index.caches import with_cache
from gitgraph._index.reader import IndexReader
from gitgraph._settings import Settings

_T = TypeVar("_T")
_SCHEMA = """CREATE TABLE IF NOT EXISTS programs (
    file INTEGER PRIMARY KEY, digest TEXT, note TEXT, program MARSHALLED BLOB)"""
_WORKER = "gitgraph._frameworks.interpreter.syntax.worker"


class Programs:
    """A row is good for the text that it was made from, whichever file has that number now."""

    def __init__(self, reader: IndexReader, db: sqlite3.Connection, pool: Pool) -> None:
        self._reader, self._db, self._pool = reader, db, pool
        self._loaded: dict[int, Code] = {}
        #: Why files could not be read in full.
        self.troubles: dict[int, str] = {}
        kept = {file for (file,) in db.execute("SELECT file FROM programs")}
        gone = [(file,) for file in kept - reader.graph.rows.keys()]
        db.executemany("DELETE FROM programs WHERE file = ?", gone)

    def of(self, file: int) -> Code:
        self.load([file])
        return self._loaded[file]

    def load(self, files: Iterable[int]) -> None:
        reader, jobs, digests = self._reader, [], {}
        wanted = [file for file in files if file not in self._loaded]
        reader.sources.load(wanted)
        for file in wanted:
            source = reader.sources.source(file).encode()
            grammar = language_name(reader.graph.rows[file].tag)
            digest = digests[file] = f"{grammar} {xxhash.xxh128_hexdigest(source)}"
            query = "SELECT note, program FROM programs WHERE file = ? AND digest = ?"
            if row := self._db.execute(query, (file, digest)).fetchone():
                self._take(file, *row)
            else:
                jobs.append((str(file), grammar, source))
        seconds = Settings(*reader.view.get("settings")).parse_seconds
        for done, outcome in enumerate(self._pool.run(jobs, len(jobs), seconds), 1):
            number, _, succeeded, note, content = outcome
            reader.reporter.progress("Reading routes", done, len(jobs))
            reader.view.parsed += 1
            file, program = int(number), content[-1] if succeeded else marshal.dumps(None)
            self._take(file, note, program)
            if succeeded:
                row = (file, digests[file], note, program)
                self._db.execute("REPLACE INTO programs VALUES (?, ?, ?, ?)", row)

    def _take(self, file: int, note: str, program: bytes) -> None:
        self._loaded[file] = marshal.loads(program)
        if note:
            self.troubles[file] = note


def with_programs(reader: IndexReader, work: Callable[[Programs], _T]) -> _T:
    def run(db: sqlite3.Connection) -> _T:
        with Pool(_WORKER) as pool:
            return work(Programs(reader, db, pool))

    return with_cache(reader, "routes", _SCHEMA, run)
