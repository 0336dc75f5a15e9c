"""Running a question against a fresh view, whatever state the cache is in."""

import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from typing import TypeVar

from gitgraph._errors import GitgraphError
from gitgraph._git.repository import Repository
from gitgraph._git.worktree import WorkTreeScan
from gitgraph._index.database import BadRecordError, StaleCacheError, database_path, delete_database
from gitgraph._index.observation import (
    Edits,
    Observation,
    RevisionObservation,
    WorkTreeMovedError,
    WorkTreeObservation,
)
from gitgraph._index.view import View
from gitgraph._reporter import Reporter

_T = TypeVar("_T")
_MAX_RESTARTS = 50


def ask(
    repository: Repository,
    scan: WorkTreeScan | None,
    question: Callable[[View], _T],
    reporter: Reporter,
) -> _T:
    """Without a scan, the question is about HEAD. A bad cache is rebuilt; if that fails too,
    as on a full or read-only disk, the answer comes from memory."""
    paths = (
        database_path(repository.git_dir, "index"),
        database_path(repository.common_dir, "facts"),
    )
    for attempt in range(3):
        try:
            with closing(View(repository, *paths)) as view:
                return _answer(view, scan, question, reporter)
        except StaleCacheError:
            for path in paths[: attempt + 1]:
                delete_database(path)
        except (sqlite3.Error, OSError) as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if attempt == 2 or code in (
                sqlite3.SQLITE_BUSY,
                sqlite3.SQLITE_FULL,
                sqlite3.SQLITE_READONLY,
            ):
                reporter.warn(
                    f"cannot use the cache in {repository.cache_dir} ({error}); going on without it"
                )
                break
            for path in paths:
                delete_database(path)
    with closing(View(repository, None, None)) as view:
        return _answer(view, scan, question, reporter)


def _answer(
    view: View, scan: WorkTreeScan | None, question: Callable[[View], _T], reporter: Reporter
) -> _T:
    for _ in range(_MAX_RESTARTS):
        view.begin()
        try:
            answer = _refresh_and_answer(view, scan, question, reporter)
        except BadRecordError as error:
            view.store.condemn(error.pack, str(error))
        except WorkTreeMovedError:
            view.put("memory", None)
        else:
            with suppress(sqlite3.OperationalError):  # the answer stands even if it is not kept
                view.db.commit()
            return answer
        view.put("fingerprint", None)
        view.db.commit()
    raise GitgraphError("the snapshot or the work tree kept changing; run `git graph verify`")


def _refresh_and_answer(
    view: View, scan: WorkTreeScan | None, question: Callable[[View], _T], reporter: Reporter
) -> _T:
    repository = view.repository
    if scan is None:
        _refresh(view, RevisionObservation(repository, repository.tree_of("HEAD")), reporter)
        return question(view)
    early: list[_T] = []
    if scan.running and view.get("store") is None:
        # In a new clone git needs long to find that nothing has changed. Answer meanwhile.
        observation = WorkTreeObservation(repository, scan, {}, ({}, []))
        if observation.inventory().bases:
            _refresh(view, observation, reporter)
            early.append(question(view))
    memory: tuple[Edits, list[str]] = view.get("memory") or ({}, [])
    changed = _refresh(
        view, WorkTreeObservation(repository, scan, scan.changes(), memory), reporter
    )
    return early[0] if early and not changed else question(view)


def _refresh(view: View, observation: Observation, reporter: Reporter) -> bool:
    changed: bool = observation.fingerprint() != view.get("fingerprint")
    if changed:
        from gitgraph._index.sync import synchronize

        synchronize(view, observation, reporter)
        view.put("fingerprint", observation.fingerprint())
    if observation.memory != view.get("memory"):
        view.put("memory", observation.memory)
    return changed
