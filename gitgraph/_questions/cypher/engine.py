"""Giving the engine's process a job, and ending it when it takes too much."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from typing import Any

from gitgraph._errors import GitgraphError
from gitgraph._processes import Worker

_POLL_SECONDS = 0.01


class EngineError(GitgraphError):
    """In the engine's own words."""


def engine_version() -> str:
    """Changes when another release is installed. The engine itself is not loaded here."""
    for module in ("psutil", "ladybug"):
        if not (spec := find_spec(module)) or not spec.origin:
            raise GitgraphError(
                f"queries need the extra `query` ({module} is missing);"
                " install gitgraph[query] from the same git URL or folder, since it is not on PyPI"
            )
    assert spec and spec.origin
    return f"{spec.origin} {os.stat(spec.origin).st_mtime_ns}"


def too_much_memory(megabytes: int) -> GitgraphError:
    return GitgraphError(
        f"the query needs more than {megabytes:,} MB; narrow it, or allow more memory"
    )


def run(
    job: tuple[Any, ...],
    check: Callable[[], None],
    seconds: float | None = None,
    megabytes: int | None = None,
) -> Any:
    """`check` raises if the work is no longer wanted."""
    import psutil

    worker, replies = Worker("gitgraph._questions.cypher.worker"), []
    waiter = threading.Thread(target=lambda: replies.append(worker.ask(*job)), daemon=True)
    started = time.monotonic()
    try:
        waiter.start()
        while waiter.is_alive():
            check()
            if seconds and time.monotonic() - started > seconds:
                raise GitgraphError(
                    f"the query took more than {seconds:g} s; narrow it, or allow a longer timeout"
                )
            with suppress(psutil.Error):
                if (
                    megabytes
                    and psutil.Process(worker.process.pid).memory_info().rss > megabytes << 20
                ):
                    raise too_much_memory(megabytes)
            waiter.join(_POLL_SECONDS)
    finally:
        worker.process.kill()
        waiter.join()
        worker.close()
    if not replies or replies[0] is None:
        raise GitgraphError(f"the query engine crashed (status {worker.process.returncode})")
    status, value = replies[0]
    if status == "engine":
        raise GitgraphError(f"the query engine cannot be loaded: {value}")
    if status == "error":
        raise EngineError(value)
    return value
