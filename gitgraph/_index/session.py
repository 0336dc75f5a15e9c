"""Running a question against a fresh index, whatever state the cache is in."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from gitgraph._errors import GitgraphError, SettingsError, UsageError
from gitgraph._git.repository import Repository
from gitgraph._git.worktree import WorkTreeScan
from gitgraph._index.code import CODE
from gitgraph._index.database import SCHEMA_VERSION, BadRecordError, OvertakenError, StaleCacheError
from gitgraph._index.observation import (
    Memory,
    Observation,
    RevisionObservation,
    WorkTreeMovedError,
    WorkTreeObservation,
)
from gitgraph._index.recovery import Cache, recovering
from gitgraph._index.stack import DEEP_STACK
from gitgraph._index.tree_index import CONTRADICTIONS, SCHEMA, TreeIndex
from gitgraph._reporter import Reporter

if TYPE_CHECKING:
    from gitgraph._extract.pool import Pool

_T = TypeVar("_T")
_MAX_RESTARTS = 50
#: So often a question starts again to share another's refresh. Then it makes one of its own.
_MAX_OVERTAKEN = 3


def cache_paths(repository: Repository, name: str) -> tuple[str, str]:
    """Return the paths of the index called `name`, and of the store."""
    folder = repository.cache_dir
    return (
        os.path.join(folder, f"{name}-{CODE.digest(folder)}.db"),
        os.path.join(repository.common_dir, "gitgraph", f"facts-{SCHEMA_VERSION}.db"),
    )


def caches(paths: tuple[str, str]) -> list[Cache]:
    """Return the index and the store at `paths`, as recovery examines them."""
    from gitgraph._index import store

    return [Cache(paths[0], SCHEMA, CONTRADICTIONS), Cache(paths[1], store.SCHEMA)]


def ask(
    repository: Repository,
    scan: WorkTreeScan | None,
    question: Callable[[TreeIndex], _T],
    reporter: Reporter,
    tree: str | None = None,
    slot: str = "revision",
) -> _T:
    """Answer a question about the work tree or, with no scan, about `tree` in the index `slot`."""
    paths = cache_paths(repository, "index" if scan else slot)

    def work(on_disk: bool) -> _T:
        with closing(TreeIndex(repository, *(paths if on_disk else (None, None)))) as view:
            view.tree, view.checked_out = tree, scan is not None
            return answer(view, scan, question, reporter)

    return recovering(work, repository.cache_dir, lambda: caches(paths), reporter.warn)


def answer(
    view: TreeIndex,
    scan: WorkTreeScan | None,
    question: Callable[[TreeIndex], _T],
    reporter: Reporter,
) -> _T:
    """Refresh an open index and answer from it, again and again if its ground shifts."""
    mend: Callable[[], None] | None = None
    cleared = False
    for attempt in range(_MAX_RESTARTS):
        view.begin()
        view.scans += 1
        try:
            if mend:
                mend()
                mend = None
            with DEEP_STACK, view.answering():
                result = _refresh_and_answer(
                    view, scan, question, reporter, attempt < _MAX_OVERTAKEN
                )
            view.commit()
            return result
        except OvertakenError:
            continue
        except BadRecordError as error:
            view.store.mark_damaged(error.pack, str(error))
            mend = view.clear
        except WorkTreeMovedError:
            mend = partial(_forget_observation, view)
        except StaleCacheError:
            # Emptying it in place does not disturb the other questions that have it open.
            if cleared:
                raise
            mend, cleared = view.clear, True
    raise GitgraphError("the snapshot or the work tree kept changing; run `git graph verify`")


def _forget_observation(view: TreeIndex) -> None:
    view.put("memory", None)
    view.put("fingerprint", None)


def _refresh_and_answer(
    view: TreeIndex,
    scan: WorkTreeScan | None,
    question: Callable[[TreeIndex], _T],
    reporter: Reporter,
    may_restart: bool,
) -> _T:
    repository = view.repository
    refresh = partial(_refresh, view, reporter=reporter, may_restart=may_restart)
    view.scan, view.changes = scan, {}
    if scan is None:
        refresh(RevisionObservation(repository, view.tree))
        return question(view)
    early: list[_T] = []
    if scan.running and view.get("store") is None:
        # In a new clone git needs long to find that nothing has changed. Answer meanwhile, but
        # neither parse nor complain about files that may turn out to have been edited.
        with suppress(UsageError, SettingsError):
            unedited = WorkTreeObservation(repository, scan, {}, ({}, {}))
            if unedited.inventory().bases and refresh(unedited, may_parse=False):
                early.append(question(view))
    memory: Memory = view.get("memory") or ({}, {})
    view.changes = scan.changes()
    changed = refresh(WorkTreeObservation(repository, scan, view.changes, memory))
    changed |= view.has_used_changes and bool(view.changes)
    return early[0] if early and not changed else question(view)


@contextmanager
def _parsers(repository: Repository) -> Iterator["Pool"]:
    from gitgraph._extract.pool import Pool

    with Pool() as pool, repository.on_stop(pool.__exit__):
        yield pool


def _refresh(
    view: TreeIndex,
    observation: Observation,
    *,
    reporter: Reporter,
    may_restart: bool,
    may_parse: bool = True,
) -> bool:
    """Return whether the index was brought up to a new state."""
    if observation.fingerprint() == view.get("fingerprint"):
        if observation.memory != view.get("memory"):
            view.note_observation(observation)
        return False
    with _parsers(view.repository) as pool:
        if tag := observation.edited_tag():
            pool.warm_up(tag)
        from gitgraph._index.sync import synchronize

        return synchronize(view, observation, reporter, pool if may_parse else None, may_restart)
