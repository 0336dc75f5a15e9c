"""The process that parses. It reads one job at a time on stdin and answers on stdout."""

import faulthandler
import gc
import os
import signal
import sys
import threading
from collections.abc import Callable
from typing import IO, Any

from gitgraph._errors import GitgraphError
from gitgraph._facts.codec import encode
from gitgraph._facts.record import MAX_RECORD_BYTES, Content
from gitgraph._languages import language_of, load
from gitgraph._processes import receive, send
from gitgraph._syntax.walker import MAX_TREE_DEPTH, Extracted
from gitgraph._text import to_utf8

_STACK_BYTES = 64 << 20
_MEMORY_BYTES = 4 << 30
_GARBAGE_OBJECTS = 100_000
#: A parser that sleeps uses no CPU time, and gets a multiple of it on the clock.
_CLOCK_FACTOR = 6

Work = Callable[[str, bytes], tuple[str, Content]]


def extract(tag: str, data: bytes) -> tuple[str, Content]:
    """Return a blob's note and content."""
    language = language_of(tag)
    if language.tag != tag:
        raise GitgraphError("gitgraph was upgraded while it ran; start it again")
    if data.startswith(b"version https://git-lfs.github.com/spec/"):
        return "a Git LFS pointer", Content()
    source = to_utf8(data)
    if source is None:
        return "binary", Content()
    extracted: Extracted = load(language.extractor)(source, language)
    if extracted.facts is None:
        return extracted.note, Content()
    content = encode(extracted.facts)
    if content.size > MAX_RECORD_BYTES:
        return "too many definitions and references", Content()
    return extracted.note, content


def _limit_time(seconds: float, quiet: IO[str]) -> None:
    """End this process when the time is up. Neither way needs the interpreter, which a parser
    holds, nor the parent, which may have been killed."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)
        signal.setitimer(signal.ITIMER_REAL, seconds * _CLOCK_FACTOR)
    elif seconds:
        faulthandler.dump_traceback_later(seconds, exit=True, file=quiet)
    else:
        faulthandler.cancel_dump_traceback_later()


def _serve(work: Work, jobs: IO[bytes], answers: IO[bytes]) -> None:
    with open(os.devnull, "w") as quiet:
        while job := receive(jobs):
            tag, data, seconds = job
            _limit_time(seconds, quiet)
            answer: tuple[Any, ...]
            try:
                note, content = work(tag, data or b"")
                answer = ("done", note, *content)
            except GitgraphError as error:
                answer = ("fatal", str(error))
            except Exception as error:  # one file's trouble must not end the run
                answer = ("failed", f"the extractor failed ({type(error).__name__})")
            _limit_time(0, quiet)
            if data is not None:  # otherwise it was only to load the extractor
                send(answers, answer)
            # Between files, when next to nothing is alive for the collector to go through.
            if gc.get_count()[0] > _GARBAGE_OBJECTS:
                gc.collect()


def main(work: Work = extract) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform != "win32":  # the host program may ignore or block them, which is inherited
        timers = (signal.SIGPROF, signal.SIGALRM)
        for timer in timers:
            signal.signal(timer, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, timers)
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if resource.getrlimit(resource.RLIMIT_DATA)[1] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))
    # Grammars have been known to print.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    gc.disable()
    sys.setrecursionlimit(MAX_TREE_DEPTH * 8)
    threading.stack_size(_STACK_BYTES)
    thread = threading.Thread(target=_serve, args=(work, sys.stdin.buffer, answers))
    thread.start()
    thread.join()
    os._exit(0)
