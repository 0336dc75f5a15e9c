"""Records, shared by all work trees: copies of snapshot files, and what was parsed here."""

import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice

from gitgraph._errors import DamagedError
from gitgraph._facts.record import Content, Key, Record, terms
from gitgraph._git.objects import blob_sizes, obtainable
from gitgraph._git.repository import Repository
from gitgraph._index.database import BadRecordError, StaleCacheError, connect
from gitgraph._snapshot.base import Base
from gitgraph._snapshot.envelope import HEADER_BYTES, read_header
from gitgraph._snapshot.reading import Pack, read_packs

#: The pack of the records that were parsed on this machine.
LOCAL = 0
_BATCH = 500
SCHEMA = """
CREATE TABLE IF NOT EXISTS identity (token TEXT);
CREATE TABLE IF NOT EXISTS packs (
    id INTEGER PRIMARY KEY AUTOINCREMENT, blob TEXT UNIQUE, problem TEXT,
    directory BLOB, first_record INTEGER);
CREATE TABLE IF NOT EXISTS frames (
    pack INTEGER, number INTEGER, data BLOB, PRIMARY KEY (pack, number));
CREATE TABLE IF NOT EXISTS records (
    id INTEGER PRIMARY KEY, blob TEXT, tag TEXT, pack INTEGER, note TEXT);
CREATE INDEX IF NOT EXISTS records_by_blob ON records (blob);
CREATE TABLE IF NOT EXISTS contents (record INTEGER PRIMARY KEY, names BLOB, roles BLOB, body BLOB);
CREATE TABLE IF NOT EXISTS terms (
    term INTEGER, record INTEGER, PRIMARY KEY (term, record)) WITHOUT ROWID
"""


class Store:
    """A base stays as it is, with its own index of names. Other records get rows in `terms`."""

    def __init__(self, path: str | None) -> None:
        self._db = connect(path, SCHEMA)
        self._bases: dict[int, tuple[Base, int] | None] = {}

    def close(self) -> None:
        self._db.close()

    def hold_still(self) -> None:
        """Read one state from now on, which spares each query the taking of a lock."""
        self._db.execute("BEGIN")

    @contextmanager
    def _writing(self) -> Iterator[None]:
        self._db.execute("BEGIN IMMEDIATE")
        with self._db:
            yield

    def token(self) -> str:
        """Return what changes when record numbers lose their meaning."""
        row = self._db.execute("SELECT token FROM identity").fetchone()
        if row is None:
            with self._writing():
                self._db.execute("INSERT INTO identity VALUES (?)", (os.urandom(8).hex(),))
            return self.token()
        return str(row[0])

    def record_count(self) -> int:
        return int(self._db.execute("SELECT coalesce(max(id), 0) FROM records").fetchone()[0])

    def clear(self) -> None:
        with self._writing():
            for table in ("identity", "packs", "frames", "records", "contents", "terms"):
                self._db.execute(f"DELETE FROM {table}")
        self._bases.clear()

    def packs(self, repository: Repository, blobs: Collection[str]) -> dict[str, tuple[int, str]]:
        """Return each snapshot file's number and what is wrong with it, importing new ones."""
        query = "SELECT blob, id, problem FROM packs"
        known = {row[0]: row[1:] for row in self._db.execute(query)}
        absent = {}
        if any(blob not in known for blob in blobs):
            with self._writing():
                known = {row[0]: row[1:] for row in self._db.execute(query)}
                new = [blob for blob in blobs if blob not in known]
                sizes = blob_sizes(repository, obtainable(repository, new))
                for blob, data, pack in read_packs(repository, new, sizes):
                    if data or not isinstance(pack, DamagedError):
                        known[blob] = self._import(blob, data, pack)
                    else:
                        absent[blob] = (-1, str(pack))  # git may have it next time
        return {blob: known.get(blob) or absent[blob] for blob in blobs}

    def _import(self, blob: str, data: bytes, pack: Pack | DamagedError) -> tuple[int, str]:
        insert = self._db.executemany
        number = self._db.execute(
            "INSERT INTO packs (blob, problem) VALUES (?, '')", (blob,)
        ).lastrowid
        assert number is not None
        try:
            if isinstance(pack, DamagedError):
                raise pack
            if isinstance(pack, Base):
                first = self.record_count() + 1
                rows = [
                    (first + i, *key, number, note) for i, (key, note) in enumerate(pack.entries)
                ]
                insert("INSERT INTO records VALUES (?, ?, ?, ?, ?)", rows)
                insert(
                    "INSERT INTO frames VALUES (?, ?, ?)",
                    ((number, *f) for f in enumerate(pack.frames())),
                )
                directory = data[HEADER_BYTES : HEADER_BYTES + read_header(data).directory_bytes]
                update = "UPDATE packs SET directory = ?, first_record = ? WHERE id = ?"
                self._db.execute(update, (directory, first, number))
            else:
                self._insert(list(pack.records()), number)
        except DamagedError as error:
            self._db.execute("UPDATE packs SET problem = ? WHERE id = ?", (str(error), number))
            return number, str(error)
        return number, ""

    def _insert(self, records: list[Record], pack: int) -> None:
        numbered = list(enumerate(records, self.record_count() + 1))
        insert = self._db.executemany
        insert(
            "INSERT INTO records VALUES (?, ?, ?, ?, ?)",
            [(n, *r.key, pack, r.note) for n, r in numbered],
        )
        insert("INSERT INTO contents VALUES (?, ?, ?, ?)", [(n, *r.content) for n, r in numbered])
        insert(
            "INSERT INTO terms VALUES (?, ?)",
            sorted([(t, n) for n, r in numbered for t in terms(r.content)]),
        )

    def add(self, records: Iterable[Record]) -> None:
        """Store records in batches, so that an interrupted run keeps most of its work."""
        pending = iter(records)
        while batch := list(islice(pending, _BATCH)):
            with self._writing():
                self._insert(batch, LOCAL)

    def mark_damaged(self, pack: int, problem: str) -> None:
        with self._writing():
            self._db.execute("UPDATE packs SET problem = ? WHERE id = ?", (problem, pack))
            self._db.execute("UPDATE identity SET token = ?", (os.urandom(8).hex(),))

    def find(self, blobs: Collection[str]) -> dict[Key, list[tuple[int, int, str]]]:
        """Return for each key of these blobs the pack, number and note of its records."""
        query = """SELECT blob, tag, pack, id, note FROM records
                   WHERE pack NOT IN (SELECT id FROM packs WHERE problem != '')"""
        if len(blobs) > _BATCH:
            rows = self._db.execute(query)
        else:
            rows = self._db.execute(
                f"{query} AND blob IN ({','.join('?' * len(blobs))})", list(blobs)
            )
        found: dict[Key, list[tuple[int, int, str]]] = {}
        for row in rows:
            found.setdefault(row[:2], []).append(row[2:])
        return found

    def tagged(self, pattern: str, packs: Collection[int]) -> dict[Key, tuple[int, int]]:
        """Return the pack and number of each record in these packs whose tag matches a glob."""
        query = """SELECT blob, tag, pack, id FROM records WHERE tag GLOB ?
                   AND pack NOT IN (SELECT id FROM packs WHERE problem != '') ORDER BY id DESC"""
        rows = self._db.execute(query, (pattern,))
        return {row[:2]: row[2:] for row in rows if row[2] in packs}

    def _base(self, pack: int) -> tuple[Base, int] | None:
        if pack not in self._bases:
            row = self._db.execute(
                "SELECT directory, first_record FROM packs WHERE id = ?", (pack,)
            ).fetchone()

            def read_frame(number: int) -> bytes:
                query = "SELECT data FROM frames WHERE pack = ? AND number = ?"
                frame = self._db.execute(query, (pack, number)).fetchone()
                if frame is None:
                    raise StaleCacheError
                return bytes(frame[0])

            self._bases[pack] = (Base(row[0], read_frame), row[1]) if row and row[0] else None
        return self._bases[pack]

    @contextmanager
    def reading_pack(self, pack: int) -> Iterator[None]:
        try:
            yield
        except DamagedError as error:
            raise (
                StaleCacheError() if pack == LOCAL else BadRecordError(pack, str(error))
            ) from error

    def content(self, pack: int, record: int) -> Content:
        if base := self._base(pack):
            return base[0].content(record - base[1])
        row = self._db.execute(
            "SELECT names, roles, body FROM contents WHERE record = ?", (record,)
        ).fetchone()
        if row is None:
            raise StaleCacheError
        return Content(*row)

    def having(self, term: int, packs: Iterable[int]) -> list[int]:
        """Return the records that may have a term. Of the bases, only `packs` are looked into."""
        found = [
            row[0] for row in self._db.execute("SELECT record FROM terms WHERE term = ?", (term,))
        ]
        for pack in packs:
            if self._bases.get(pack, True):
                with self.reading_pack(pack):
                    if base := self._base(pack):
                        found += [base[1] + slot for slot in base[0].slots(term)]
        return found
