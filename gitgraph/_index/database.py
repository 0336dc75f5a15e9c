"""Opening the SQLite files, and the errors that using them can raise."""

import os
import sqlite3
from contextlib import suppress

#: In the name of the store, which all releases with the same layout of it share.
SCHEMA_VERSION = 5
LOCK_SECONDS = 120
_PAGE_BYTES = 4096


class StaleCacheError(Exception):
    """The cache contradicts itself or the repository. It is thrown away and built again."""


class CutShortError(sqlite3.DatabaseError):
    """A file has lost its end, which SQLite would not notice."""

    sqlite_errorcode = sqlite3.SQLITE_CORRUPT


class UnavailableCacheError(Exception):
    """There is no place for a cache."""


class OvertakenError(Exception):
    """Another process has brought the index to another state. The question starts again."""


class BadRecordError(Exception):
    """A record in a snapshot file with a good checksum turned out to be malformed."""

    def __init__(self, pack: int, problem: str) -> None:
        super().__init__(problem)
        self.pack = pack


def error_code(error: Exception) -> int:
    """Return SQLite's primary code for an error, or 0 if it is none of SQLite's."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _prepare(path: str) -> None:
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        # SQLite fills a page that was cut short with zeros, and its rows vanish unnoticed.
        with suppress(FileNotFoundError):
            size = os.stat(path).st_size
            # One that was emptied while a server has it open would wait for that server's lock.
            if size % _PAGE_BYTES or (not size and os.path.exists(f"{path}-shm")):
                raise CutShortError("it is cut short")
    except OSError as error:
        raise UnavailableCacheError(str(error)) from error


def connect(path: str | None, schema: str) -> sqlite3.Connection:
    """Open a database, in memory if `path` is None. Transactions are the caller's to begin."""
    if path:
        _prepare(path)
    connection = sqlite3.connect(
        path or ":memory:", timeout=LOCK_SECONDS, isolation_level=None, check_same_thread=False
    )
    try:
        connection.execute("PRAGMA synchronous = NORMAL")
        connection.execute("PRAGMA cache_size = -64000")
        if not connection.execute("PRAGMA user_version").fetchone()[0]:
            connection.execute(f"PRAGMA page_size = {_PAGE_BYTES}")
            # Changing the journal does not wait for locks; if that fails, another process did it.
            with suppress(sqlite3.OperationalError):
                connection.execute("PRAGMA journal_mode = WAL")
            connection.executescript(f"BEGIN IMMEDIATE; {schema}; PRAGMA user_version = 1; COMMIT")
    except BaseException:
        connection.close()
        raise
    return connection


def wait_for_locks(db: sqlite3.Connection, seconds: float) -> None:
    db.execute(f"PRAGMA busy_timeout = {int(seconds * 1000)}")


def delete_database(path: str) -> None:
    # The main file goes last, or the others might be those of a new one that has taken its place.
    for suffix in ("-wal", "-shm", "-journal", ""):
        with suppress(OSError):
            os.unlink(path + suffix)
