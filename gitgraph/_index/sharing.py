"""Linking some names in many files, with another process that helps from the far end."""

import threading
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any

from gitgraph._index.files import ROOM, FileGraph, Row
from gitgraph._index.parallel import serve
from gitgraph._processes import Worker

_BATCH = 12
#: A file, and the keys of the edges that are wanted.
Job = tuple[int, set[str]]
#: A job, the fields of its edges, and the looks behind them.
Done = tuple[int, set[str], Collection[Row], set[int]]


class Sharing:
    """The other process starts at once, and this one joins in when it has nothing else to do."""

    def __init__(self, jobs: list[Job], store_path: str, token: str, listing: list[Row]) -> None:
        self._jobs = deque(jobs)
        self._taken: list[Job] = []
        self._taking = threading.Lock()
        self._done: deque[Done] = deque()
        self._worker: Worker | None = None
        self._thread = threading.Thread(
            target=self._drive, args=(store_path, token, listing, ROOM), daemon=True
        )
        with suppress(OSError, RuntimeError):  # the system allows no more processes or threads
            self._worker = Worker(__name__)
            self._thread.start()

    def _drive(self, *settings: Any) -> None:
        assert self._worker is not None
        is_well = self._worker.ask(*settings)
        while is_well and self._jobs:
            with self._taking, suppress(IndexError):
                while len(self._taken) < _BATCH:
                    self._taken.append(self._jobs.pop())
            if is_well := self._taken and (results := self._worker.ask(*self._taken)):
                self._done += results
                self._taken = []

    def results(self, graph: FileGraph) -> Iterator[Done]:
        """Yield each job's result once, in any order."""
        while self._jobs:
            try:
                job = self._jobs.popleft()
            except IndexError:
                break
            yield do(graph, job)
            while self._done:
                yield self._done.popleft()
        with self._taking:
            is_awaited = bool(self._taken)
        if is_awaited:
            self._thread.join()
        yield from self._done
        # What the other process failed at, so that its error is raised here.
        yield from [do(graph, job) for job in self._taken]

    def close(self) -> None:
        if self._worker:
            self._worker.close()


def do(graph: FileGraph, job: Job) -> Done:
    edges, looks = graph.edges(*job)
    return *job, list(map(tuple, edges)), looks


def main() -> None:
    serve(do)
