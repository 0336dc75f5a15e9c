"""Ending a graph's work, and the processes that it started, from another thread."""

import subprocess
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress

from gitgraph._errors import GitgraphError
from gitgraph._git.repository import Repository
from gitgraph._reporter import Reporter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gitgraph._extract.pool import Pool


class StoppableRepository(Repository):
    """Knows its children, and starts none once it is stopped."""

    def __init__(self, path: str | None) -> None:
        self.stopped = False
        self._guard = threading.RLock()
        self._children: list[subprocess.Popen[bytes]] = []
        self._pools: set[Pool] = set()
        super().__init__(path)

    def check(self) -> None:
        if self.stopped:
            raise GitgraphError("the graph is closed")

    def start(
        self, *arguments: str, feed: bool = False, environment: Mapping[str, str] | None = None
    ) -> "subprocess.Popen[bytes]":
        with self._guard:
            self.check()
            process = super().start(*arguments, feed=feed, environment=environment)
            self._children = [*[c for c in self._children if c.returncode is None], process]
            return process

    @contextmanager
    def parsers(self) -> Iterator["Pool"]:
        from gitgraph._extract.pool import Pool

        with Pool() as pool:
            with self._guard:
                self.check()
                self._pools.add(pool)
            try:
                yield pool
            finally:
                with self._guard:
                    self._pools.discard(pool)

    def stop(self) -> None:
        with self._guard:
            self.stopped = True
            for child in self._children:
                with suppress(OSError):
                    child.terminate()
            for pool in self._pools:
                pool.__exit__()


class StoppableReporter(Reporter):
    """All long work reports its progress, so that is where it is stopped."""

    def __init__(
        self,
        repository: StoppableRepository,
        on_warning: Callable[[str], None] | None,
        on_progress: Callable[[str, int, int], None] | None,
    ) -> None:
        super().__init__(on_warning, on_progress)
        self._check = repository.check

    def progress(self, activity: str, done: int, total: int) -> None:
        self._check()
        super().progress(activity, done, total)
