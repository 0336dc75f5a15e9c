"""The open repositories, and the one thread that asks them, so that the protocol never waits."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, TypeVar

from gitgraph import GitgraphError, Graph, UsageError

_T = TypeVar("_T")
#: Each one holds an index in memory and watches its folders.
_MAX_OPEN = 4
_SECONDS_TO_STOP = 0.5


class Graphs:
    """`default` is the repository for questions that name none; None means the current folder."""

    def __init__(self, default: str | None, warn: Callable[[str], None]) -> None:
        self._default = default and os.path.expanduser(default)
        self._warn = warn
        self._open: dict[str | None, Graph] = {}
        self._jobs: SimpleQueue[tuple[Future[Any], str | None, Callable[[Graph], Any]] | None]
        self._jobs = SimpleQueue()
        self._stopping = False
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def submit(self, repo: str | None, question: Callable[[Graph], _T]) -> Future[_T]:
        future: Future[_T] = Future()
        self._jobs.put((future, repo, question))
        return future

    def stop(self) -> None:
        """Closing a graph ends its question, and with that its child processes."""
        self._stopping = True
        self._jobs.put(None)
        for graph in list(self._open.values()):
            graph.close()
        self._thread.join(_SECONDS_TO_STOP)

    def _work(self) -> None:
        while (job := self._jobs.get()) and not self._stopping:
            future, repo, question = job
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(self._ask(repo, question))
                except Exception as error:  # raised again where the answer is awaited
                    future.set_exception(error)

    def _ask(self, repo: str | None, question: Callable[[Graph], _T]) -> _T:
        path = (
            os.path.join(self._default or "", os.path.expanduser(repo)) if repo else self._default
        )
        graph = self._open.pop(path, None) or self._opened(path)
        self._open[path] = graph
        if len(self._open) > _MAX_OPEN:
            self._open.pop(next(iter(self._open))).close()
        if self._stopping:
            graph.close()
        try:
            return question(graph)
        except UsageError:
            raise
        except Exception:
            # The repository may have been moved or replaced: the next question starts afresh.
            self._open.pop(path).close()
            raise

    def _opened(self, path: str | None) -> Graph:
        try:
            return Graph(path, live=True, on_warning=self._warn)
        except GitgraphError as error:
            raise GitgraphError(
                f"cannot open a repository at {os.path.abspath(path or os.curdir)}: {error}. "
                "Pass the project's absolute path as `repo`, or start the server with --repo PATH"
            ) from error
