"""What to do when work on a SQLite cache fails. A bug is never taken for damage."""

import marshal
import os
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from enum import Enum
from typing import NamedTuple, TypeVar

from gitgraph._errors import GitgraphError
from gitgraph._index.database import (
    BadRecordError,
    OvertakenError,
    StaleCacheError,
    UnavailableCacheError,
    connect,
    delete_database,
    error_code,
)

_T = TypeVar("_T")
_ATTEMPTS = 3
_BLAMELESS = (GitgraphError, BadRecordError, OvertakenError, MemoryError)
#: Troubles that say nothing against a cache's content.
_UNAVAILABLE = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_READONLY)
_BROKEN = (
    sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_PROTOCOL,
)  # fmt: skip
#: The declared type of a column that holds what `marshal` wrote.
_MARSHALLED = "MARSHALLED BLOB"


class Cache(NamedTuple):
    path: str
    schema: str
    #: Queries that find no row in a sound file.
    contradictions: Sequence[str] = ()


class Trouble(Enum):
    UNAVAILABLE = "The disk is full or read-only."
    BROKEN = "SQLite, or a check of ours, says that the cache is bad."
    NONSENSE = "Other code failed, and an examination found the cache to be bad."


def diagnose(error: Exception, caches: Callable[[], Sequence[Cache]]) -> Trouble | None:
    """Return what an error says about the caches, or None if they are not to blame."""
    if isinstance(error, _BLAMELESS):
        return None
    if isinstance(error, UnavailableCacheError) or error_code(error) in _UNAVAILABLE:
        return Trouble.UNAVAILABLE
    if isinstance(error, StaleCacheError) or error_code(error) in _BROKEN:
        return Trouble.BROKEN
    return None if all(map(_is_sound, caches())) else Trouble.NONSENSE


def recovering(
    work: Callable[[bool], _T],
    folder: str,
    caches: Callable[[], Sequence[Cache]],
    warn: Callable[[str], None],
) -> _T:
    """Return `work(True)`, which uses the files of `caches`, and delete these if they are bad.

    If they cannot be used, as on a full disk, return `work(False)`, which is to use memory.
    Processes that meet the same damage take turns in `folder`. Only the first deletes anything,
    since the others would take away what it has begun to build.
    """
    examined, tally = caches, os.path.join(folder, "removals")
    for _ in range(_ATTEMPTS):
        removals = _size(tally)
        try:
            return work(True)
        except _BLAMELESS:
            raise
        except Exception as error:
            from gitgraph._snapshot.locking import taking_turns

            problem = str(error) or "it contradicts itself"
            with taking_turns(os.path.join(folder, "removal-turn")):
                if _size(tally) != removals:
                    continue
                if (trouble := diagnose(error, examined)) is None:
                    raise
                if trouble is Trouble.UNAVAILABLE:
                    break
                for cache in caches():
                    delete_database(cache.path)
                with suppress(OSError), open(tally, "ab") as file:
                    file.write(b".")
        if trouble is Trouble.NONSENSE:
            warn(f"the cache in {folder} was damaged and has been removed")
        examined = tuple  # what is wrong with files that were just built is a bug
    warn(f"cannot use the cache in {folder} ({problem}); going on without it")
    return work(False)


def _size(path: str) -> int:
    try:
        return os.path.getsize(path)
    except OSError:
        return 0


def _columns(db: sqlite3.Connection) -> Mapping[tuple[str, str], str]:
    query = """SELECT t.name, c.name, c.type FROM sqlite_master t, pragma_table_info(t.name) c
               WHERE t.type = 'table'"""
    return {row[:2]: row[2] for row in db.execute(query)}


def _is_sound(cache: Cache) -> bool:
    try:
        with (
            closing(connect(cache.path, cache.schema)) as db,
            closing(connect(None, cache.schema)) as new,
        ):
            db.execute("BEGIN")
            columns = _columns(db)
            if columns != _columns(new) or db.execute("PRAGMA quick_check").fetchone() != ("ok",):
                return False
            for (table, column), kind in columns.items():
                if kind == _MARSHALLED:
                    for row in db.execute(f"SELECT {column} FROM {table} WHERE {column} NOTNULL"):
                        marshal.loads(row[0])
            return not any(db.execute(query).fetchone() for query in cache.contradictions)
    except (sqlite3.Error, EOFError, TypeError, ValueError):
        return False
