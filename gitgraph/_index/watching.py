"""Waiting for changes, for `watch`."""

import os
import sys
import threading
from collections.abc import Iterator

import watchfiles

from gitgraph._git.repository import Repository
from gitgraph._index.folders import IGNORE_FILE, Folders, rule_files
from gitgraph._index.monitor import Monitor, events_are_reliable
from gitgraph._index.stamps import Stamps

_QUIET_MS, _LONGEST_BURST_MS, _TICK_MS = 200, 2_000, 500
_SWEEP_SECONDS = 2


def changes(repository: Repository, stop: threading.Event) -> Iterator[None]:
    """Yields at the start, and after each burst of changes, until `stop` is set."""
    root = repository.require_root("watch")
    if sys.platform != "linux" or events_are_reliable(root):
        try:
            while not stop.is_set():
                yield from _until_folders_change(repository, root, stop)
        except (OSError, RuntimeError):  # as at the limit of watches, or with a name not in UTF-8
            pass
    monitor = Monitor(repository, events=False)
    while not stop.is_set():
        if monitor.changed():
            yield
        stop.wait(_SWEEP_SECONDS)


def _until_folders_change(
    repository: Repository, root: str, stop: threading.Event
) -> Iterator[None]:
    rules, index = Stamps(rule_files(repository)), Stamps([repository.index_file])
    folders = Folders(repository)
    folders.read_index()
    watched = folders.listed()
    # Linux pays for each folder, so it gets only those that count. Others pay for each watch.
    each = sys.platform == "linux"
    bursts = watchfiles.watch(
        *(sorted(watched) if each else [root]),
        recursive=not each,
        watch_filter=lambda _, path: (
            os.path.dirname(path) in watched and os.path.basename(path) != ".git"
        ),
        debounce=_LONGEST_BURST_MS,
        step=_QUIET_MS,
        rust_timeout=_TICK_MS,
        yield_on_timeout=True,
        stop_event=stop,
        ignore_permission_denied=True,
    )
    for turn, burst in enumerate(bursts):
        paths = [path for _, path in burst]
        if rules.changed() or any(
            path in watched or os.path.basename(path) == IGNORE_FILE for path in paths
        ):
            return
        if staged := index.changed():
            index = Stamps(staged[:1])
            folders.read_index()
        # On the first turn, this finds the folders that were made before the watches were.
        if (not turn or staged or any(map(os.path.isdir, paths))) and folders.listed() != watched:
            return
        if not turn or staged or paths:
            yield
