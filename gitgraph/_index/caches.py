"""The SQLite files that stand beside an index, and are named after it."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import closing
from typing import TypeVar

from gitgraph._index.code import CODE
from gitgraph._index.database import StaleCacheError, connect, error_code, wait_for_locks
from gitgraph._index.reader import IndexReader
from gitgraph._index.recovery import Cache, recovering

_T = TypeVar("_T")


def with_cache(
    reader: IndexReader, name: str, schema: str, work: Callable[[sqlite3.Connection], _T]
) -> _T:
    """Return what `work` gives, run in one transaction on the cache called `name`.

    If it writes while another process does, it runs again on a copy, which is not kept.
    """
    folder, index = os.path.split(reader.view.path or "")
    path = os.path.join(folder, f"{name}-{index}")

    def attempt(on_disk: bool) -> _T | StaleCacheError:
        with closing(connect(path if on_disk else None, schema)) as db:
            try:
                return _transact(reader, db, work)
            except StaleCacheError as error:  # about the index, whose own recovery must hear it
                return error

    outcome = (
        recovering(attempt, folder, lambda: [Cache(path, schema)], _ignore)
        if index
        else attempt(False)
    )
    if isinstance(outcome, StaleCacheError):
        raise outcome
    return outcome


def _ignore(warning: str) -> None:
    """Say nothing: trouble with the disk is reported for the index."""


def _transact(
    reader: IndexReader, db: sqlite3.Connection, work: Callable[[sqlite3.Connection], _T]
) -> _T:
    db.execute("BEGIN")
    db.execute("SELECT count(*) FROM sqlite_master").fetchall()  # which takes the snapshot
    wait_for_locks(db, 0)
    try:
        result = work(db)
    except sqlite3.OperationalError as error:
        if error_code(error) != sqlite3.SQLITE_BUSY:
            raise
        with closing(sqlite3.connect("", isolation_level=None)) as copy:
            db.backup(copy)
            copy.execute("BEGIN")
            return work(copy)
    if db.total_changes:
        reader.view.repository.check()  # a git that was ended has told only a part
        CODE.check(workers=True)
        db.commit()
    return result
