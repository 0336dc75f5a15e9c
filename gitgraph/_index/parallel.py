"""Linking many files in several processes."""

import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator
from contextlib import suppress
from queue import Empty, Queue
from typing import Any

from gitgraph._index.files import ROOM, FileGraph, Linked, Row
from gitgraph._index.stack import DEEP_STACK
from gitgraph._index.store import Store
from gitgraph._processes import Worker, cores, receive, send

#: Each has to load the files that everything depends on, so more would gain little.
_MAX_WORKERS = 4
_BATCH = 8
_PATIENCE_SECONDS = 0.1
_Result = tuple[Linked, list[Row]]


class _Shares:
    """Neighbours depend on the same files, so each worker goes through a run of paths, and then
    takes half of the longest run that is left."""

    def __init__(self, files: list[int], count: int) -> None:
        size = -(-len(files) // count)
        self._runs = [deque(files[i * size : (i + 1) * size]) for i in range(count)]
        self._lock = threading.Lock()

    def take(self, worker: int) -> list[int]:
        with self._lock:
            run = self._runs[worker]
            if not run:
                longest = max(self._runs, key=len)
                run.extendleft([longest.pop() for _ in range(len(longest) // 2)])
            return [run.popleft() for _ in range(min(_BATCH, len(run)))]


def link_in_parallel(
    store_path: str, token: str, listing: list[Row], files: list[int], check: Callable[[], None]
) -> Generator[_Result, None, None]:
    """Each file's edges and symbols, in any order. What a worker fails at is left out.

    `token` is the store's, and `check` raises if the work is to stop.
    """
    count = min(cores(), _MAX_WORKERS)
    if count < 2:
        return
    shares = _Shares(files, count)
    batches: Queue[list[_Result] | None] = Queue(4 * count)

    def drive(number: int, worker: Worker) -> None:
        try:
            if worker.ask(store_path, token, listing, 2 * ROOM // count):
                while (batch := shares.take(number)) and (results := worker.ask(*batch)):
                    batches.put(results)
        finally:
            batches.put(None)

    def next_batch() -> list[_Result] | None:
        while True:
            check()
            with suppress(Empty):
                return batches.get(timeout=_PATIENCE_SECONDS)

    workers: list[Worker] = []
    running = 0
    try:
        with suppress(OSError, RuntimeError):  # the system allows no more processes or threads
            while running < count:
                workers.append(Worker(__name__))
                threading.Thread(target=drive, args=(running, workers[-1]), daemon=True).start()
                running += 1
        for _ in range(running):
            while results := next_batch():
                yield from results
    finally:
        for worker in workers:
            worker.close()
        with suppress(Empty):  # a thread may be waiting for room
            while True:
                batches.get_nowait()


def serve(work: Callable[[FileGraph, Any], object]) -> None:
    """Be a worker. The first message has the store, its token, the files and the room; each later
    one has jobs, and is answered with their results."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.disable()
    jobs, answers = sys.stdin.buffer, sys.stdout.buffer
    store_path, token, listing, room = receive(jobs)
    store = Store(store_path)
    store.hold_still()
    if store.token() != token:
        return  # the file has been replaced, and numbers its records in another way
    graph = FileGraph(store, listing, room)
    del listing
    send(answers, True)
    with DEEP_STACK:
        while batch := receive(jobs):
            send(answers, [work(graph, job) for job in batch])
    os._exit(0)


def main() -> None:
    serve(lambda graph, file: (graph.link_whole(file), graph.symbol_rows(file)))
