"""Another process that reads the work tree early, to say later which files have some words."""

import os
import signal
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from threading import Thread

from gitgraph._git.worktree import read_regular_file
from gitgraph._index.occurrences import words_of
from gitgraph._index.tracked import MAX_BYTES, Tracked
from gitgraph._processes import Worker, cores, receive, send
from gitgraph._text import is_utf8

#: With so many bytes of words in memory, it reads on only once it knows what is sought.
_ROOM = 64 << 20


class Census:
    """Answers one question, and is to be closed."""

    def __init__(self, files: Tracked, paths: Collection[str]) -> None:
        self._worker = None
        if paths and (place := files.on_disk) and cores() > 1:
            with suppress(OSError, RuntimeError):  # the system allows no more processes or threads
                self._worker = Worker(__name__)
                # The paths fill the pipe, which the other process empties only once it has started.
                self._telling = Thread(
                    target=self._worker.tell, args=(*place, [*paths]), daemon=True
                )
                self._telling.start()

    def having(self, words: Collection[bytes]) -> tuple[dict[bytes, list[str]], list[str]] | None:
        """Return the files that have each of these `words_of` a text, and those that it could not
        tell of. None means all."""
        if not self._worker or self._telling.ident is None:
            return None
        self._telling.join()
        found: tuple[dict[bytes, list[str]], list[str]] | None = self._worker.ask(set(words))
        return found

    def close(self) -> None:
        if self._worker:
            self._worker.close()


def _words(root: str, scanned_ns: int, paths: Iterable[str]) -> Iterator[tuple[str, bytes | None]]:
    """Yield each file's words; None unless it is plain UTF-8 and as it was when git looked."""
    for path in paths:
        place, words = f"{root}/{path}", None
        data = read_regular_file(place, MAX_BYTES)
        with suppress(OSError):
            is_plain = data is not None and len(data) <= MAX_BYTES and is_utf8(data)
            if data is not None and is_plain and os.lstat(place).st_ctime_ns <= scanned_ns:
                words = b" ".join(words_of(data))
        yield path, words


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    later, early, size = _words(*receive(sys.stdin.buffer)), [], 0
    for entry in later:
        early.append(entry)
        if (size := size + len(entry[1] or b"")) > _ROOM:
            break
    [sought] = receive(sys.stdin.buffer)
    having: dict[bytes, list[str]] = {}
    unknown = []
    for path, words in chain(early, later):
        if words is None:
            unknown.append(path)
        for word in sought.intersection((words or b"").split()):
            having.setdefault(word, []).append(path)
    send(sys.stdout.buffer, (having, unknown))
    os._exit(0)
