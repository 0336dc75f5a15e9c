"""Knowing, without starting a process, that nothing has changed in a work tree."""

import os
import re
import stat
import sys
from contextlib import suppress
from enum import IntEnum

from gitgraph._git.repository import Repository
from gitgraph._index.folders import IGNORE_FILE, Folders, rule_files
from gitgraph._index.stamps import Stamps

#: On any other, files may change without this kernel's knowledge.
_LOCAL_FILE_SYSTEMS = {
    "bcachefs", "btrfs", "ext2", "ext3", "ext4", "f2fs", "overlay", "ramfs", "tmpfs", "xfs", "zfs",
}  # fmt: skip


class Change(IntEnum):
    """Each includes the ones before it."""

    NONE = 0
    FILES = 1
    FOLDERS = 2
    RULES = 3


def is_local(root: str, mounts: bytes) -> bool:
    """Return whether all of `root` is on file systems that report every change."""
    kinds = {}
    for row in mounts.splitlines():
        _, place, kind = row.split(b" ")[:3]
        place = re.sub(rb"\\([0-7]{3})", lambda escape: bytes([int(escape[1], 8)]), place)
        kinds[os.fsdecode(place).rstrip("/") + "/"] = kind.decode()
    root = root.rstrip("/") + "/"
    holder = max([place for place in kinds if root.startswith(place)], key=len, default="")
    inside = [place for place in kinds if place.startswith(root)]
    return all(kinds.get(place) in _LOCAL_FILE_SYSTEMS for place in (holder, *inside))


def events_are_reliable(root: str) -> bool:
    if sys.platform == "linux" and not os.environ.get("GITGRAPH_SWEEP"):
        with suppress(OSError, ValueError), open("/proc/self/mounts", "rb") as mounts:
            return is_local(root, mounts.read())
    return False


def _has_other_names(path: str) -> bool:
    try:
        status = os.lstat(path)
    except OSError:
        return False
    return status.st_nlink > 1 and stat.S_ISREG(status.st_mode)


class _Events:
    """Reads the kernel's events. One is queued before the write returns, so none comes late."""

    def __init__(self) -> None:
        from inotify_simple import INotify, flags

        self._queue = INotify(nonblocking=True)
        self._mask = (
            flags.MODIFY | flags.ATTRIB | flags.CLOSE_WRITE | flags.CREATE | flags.DELETE
            | flags.MOVED_FROM | flags.MOVED_TO | flags.DELETE_SELF | flags.MOVE_SELF
            | flags.DONT_FOLLOW
        )  # fmt: skip
        self._flags = flags
        self._folders: dict[int, str] = {}

    def enter(self, folder: str) -> None:
        self._folders[self._queue.add_watch(folder, self._mask | self._flags.ONLYDIR)] = folder
        # A folder hears only of writes through its own name for a file.
        for name in os.listdir(folder):
            if _has_other_names(path := os.path.join(folder, name)):
                with suppress(FileNotFoundError, PermissionError):
                    self._queue.add_watch(path, self._mask)

    def drain(self) -> Change:
        change, flags = Change.NONE, self._flags
        for event in self._queue.read(timeout=0):
            # One without a name is an overflow, an unmount, or about a watched thing itself.
            # A folder that appears may bring other rules than its namesake had.
            if not event.name or event.name == IGNORE_FILE or event.mask & flags.ISDIR:
                return Change.RULES
            path = os.path.join(self._folders[event.wd], event.name)
            if event.mask & (flags.CREATE | flags.MOVED_TO) and _has_other_names(path):
                return Change.RULES
            change = Change.FILES
        return change

    def close(self) -> None:
        self._queue.close()


class _Sweep:
    """Compares the names in each folder, and the times and sizes of all files."""

    def __init__(self) -> None:
        self._names: dict[str, set[str]] = {}
        self._stamps = Stamps(follow=False)

    def enter(self, folder: str) -> None:
        self._names[folder] = names = set(os.listdir(folder))
        for name in names:
            self._stamps.add(os.path.join(folder, name))

    def drain(self) -> Change:
        try:
            if any(set(os.listdir(folder)) != names for folder, names in self._names.items()):
                return Change.RULES
        except OSError:
            return Change.RULES
        changed = self._stamps.changed()
        if any(os.path.basename(path) == IGNORE_FILE or os.path.isdir(path) for path in changed):
            return Change.RULES
        for path in changed:
            self._stamps.add(path)
        return Change.FILES if changed else Change.NONE

    def close(self) -> None:
        self._names.clear()


class Monitor:
    """Says when to ask git. What changed is always git's to say."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._root = repository.require_root("watching")
        self._folders = Folders(repository)
        self._source: _Events | _Sweep | None = None
        self._rules = self._index = Stamps()
        self._try_events = True

    def changed(self) -> bool:
        """Return whether anything may have changed since the last call."""
        try:
            if self._source and not self._rules.changed():
                change = self._source.drain()
            else:
                change = Change.RULES
                # The root is among them, since no event tells that a folder above it was renamed.
                self._rules = Stamps([self._root, *rule_files(self._repository)])
            if change is Change.RULES:
                self._folders.forget_rules()
            if self._source is None or self._index.changed():
                self._index = Stamps([self._repository.index_file])
                change = max(change, Change.FOLDERS if self._folders.read_index() else Change.FILES)
            if change >= Change.FOLDERS:
                self._cover()
        except BaseException:
            self.close()  # the next call starts from nothing
            raise
        return change is not Change.NONE

    def _cover(self) -> None:
        self.close()
        if self._try_events and events_are_reliable(self._root):
            try:
                self._source = _Events()
                self._folders.walk(self._source.enter)
                return
            except (OSError, ImportError):  # as at the limit of watches
                self._try_events = False
                self.close()
        self._source = _Sweep()
        self._folders.walk(self._source.enter)

    def close(self) -> None:
        source, self._source = self._source, None
        if source:
            source.close()
