"""Handing blobs to workers, and replacing the workers that die."""

import signal
import subprocess
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from queue import SimpleQueue
from typing import Self

from gitgraph._errors import GitgraphError
from gitgraph._processes import Worker, cores

#: A blob's id, its extractor, and its bytes.
Job = tuple[str, str, bytes]
#: The job's blob and extractor, whether the parser got through, a note, the record's parts.
Outcome = tuple[str, str, bool, str, tuple[bytes, ...]]

_FILES_PER_WORKER = 12
_MAX_WORKERS = 16
_SECONDS_PER_MEGABYTE = 20
_LOADING_SECONDS = 30
#: The note of a job whose workers were ended from outside, which says nothing about its blob.
KILLED = "the parser was killed"
_OUTSIDE_SIGNALS = {
    getattr(signal, name, None) for name in ("SIGKILL", "SIGTERM", "SIGINT", "SIGHUP")
}


class Pool:
    """Workers that last as long as the `with` block."""

    def __init__(self, module: str = "gitgraph._extract.worker") -> None:
        self._module = module
        self._idle: list[Worker] = []
        self._all: list[Worker] = []
        self._closed = False
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._closed = True
        for worker in self._all:
            worker.close()

    def warm_up(self, tag: str = "") -> None:
        """Start a worker now, so that it loads, with the extractor `tag`, while the caller finds
        out what to parse."""
        self._idle.append(worker := self._take())
        if tag:
            worker.tell(tag, None, _LOADING_SECONDS)

    def _take(self) -> Worker:
        with self._lock:
            if self._closed:
                raise GitgraphError("parsing was stopped")
            if self._idle:
                return self._idle.pop()
            self._all.append(Worker(self._module))
            return self._all[-1]

    def run(self, jobs: Iterable[Job], count: int, seconds: float) -> Iterator[Outcome]:
        """Parse the jobs, and yield their outcomes in any order.

        A file gets `seconds` of CPU time, and more if it is large.
        """
        pending, turn = iter(jobs), threading.Lock()
        outcomes: SimpleQueue[Outcome | BaseException | None] = SimpleQueue()

        def work() -> None:
            try:
                while not self._closed:
                    with turn:
                        job = next(pending, None)
                    if job is None:
                        break
                    outcomes.put(self._do(job, seconds))
            except BaseException as error:  # raised again by the thread that is waiting
                outcomes.put(error)
            outcomes.put(None)

        running = min(cores(), _MAX_WORKERS, 1 + count // _FILES_PER_WORKER) if count else 0
        for _ in range(running):
            threading.Thread(target=work, daemon=True).start()
        while running:
            outcome = outcomes.get()
            if isinstance(outcome, BaseException):
                raise outcome
            if outcome is None:
                running -= 1
            else:
                yield outcome

    def _do(self, job: Job, seconds: float) -> Outcome:
        """Run a job, and once more if its worker was killed."""
        outcome = self._try(job, seconds)
        return self._try(job, seconds) if outcome[3] == KILLED else outcome

    def _try(self, job: Job, seconds: float) -> Outcome:
        blob, tag, data = job
        seconds += len(data) * _SECONDS_PER_MEGABYTE / 1e6
        worker, started = self._take(), time.monotonic()
        answer = worker.ask(tag, data, seconds)
        if answer is None:
            with suppress(subprocess.TimeoutExpired):
                worker.process.wait(1)
            status, late = worker.process.returncode, time.monotonic() - started >= seconds
            worker.close()
            if -(status or 0) in _OUTSIDE_SIGNALS:
                return blob, tag, False, KILLED, ()
            if late or -(status or 0) == getattr(signal, "SIGPROF", None):
                return blob, tag, False, "the parser ran out of time", ()
            self._check_workers_start(tag)
            return blob, tag, False, "the parser crashed", ()
        self._idle.append(worker)
        if answer[0] == "fatal":
            raise GitgraphError(answer[1])
        return blob, tag, answer[0] == "done", answer[1], answer[2:]

    def _check_workers_start(self, tag: str) -> None:
        """Raise if a worker cannot even read an empty file.

        A broken installation must not pass for a repository of files that crash the parser.
        """
        worker = self._take()
        if worker.ask(tag, b"", _LOADING_SECONDS) is None:
            raise GitgraphError(f"the parser for {tag} does not start; reinstall gitgraph")
        self._idle.append(worker)
