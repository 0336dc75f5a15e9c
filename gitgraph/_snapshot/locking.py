"""Taking turns, as at `update` and `compact`."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress

from gitgraph._git.repository import Repository

_WAIT_SECONDS = 0.2


def one_at_a_time(repository: Repository) -> AbstractContextManager[None]:
    """Where there can be no lock, git's own still keeps the index whole."""
    return taking_turns(os.path.join(repository.cache_dir, "upkeep-turn"))


@contextmanager
def taking_turns(path: str) -> Iterator[None]:
    """SQLite's lock works on every system and ends with its process, so it cannot go stale."""
    with ExitStack() as stack:
        with suppress(OSError, sqlite3.Error):
            os.makedirs(os.path.dirname(path), exist_ok=True)
            lock = stack.enter_context(closing(sqlite3.connect(path, timeout=_WAIT_SECONDS)))
            while not _take(lock):
                pass  # short waits, since Ctrl-C cannot end one
        yield


def _take(lock: sqlite3.Connection) -> bool:
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN IMMEDIATE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True
