"""Every file of the repository, code or not, and what has changed among them since a search."""

import os
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property

from gitgraph._git.listing import SUBMODULE, SYMLINK, Listing, list_tree
from gitgraph._git.objects import blob_id, blob_sizes, obtainable, read_blobs
from gitgraph._git.partial import unfetched
from gitgraph._git.worktree import read_regular_file, read_source
from gitgraph._index.observation import RECENT_NS
from gitgraph._index.tree_index import TreeIndex
from gitgraph._text import is_utf8, to_utf8

MAX_BYTES = 128 << 20
_SNAPSHOT = ".codegraph/"
#: A larger file is known by its times and size alone.
_MAX_HASHED_BYTES = 256 << 10
#: What was found more steps ago than this is sought again in all files.
_KEPT_STEPS = 32
_OPENING = os.O_RDONLY | sum([getattr(os, n, 0) for n in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY")])

#: A state of the files, and the paths that differ from the state before it.
_Step = tuple[str, list[str]]


class Tracked:
    """With the untracked files that are not ignored, as in any question about the work tree.

    It is good for one scan of the view, and starts git only if the files have changed.
    """

    def __init__(self, view: TreeIndex) -> None:
        self._view = view
        self._repository = view.repository
        self._root = view.repository.root if view.scan else None
        self._started_ns = view.scan.started_ns if view.scan else 0
        #: The files that could not be read when they were asked for.
        self.unread: set[str] = set()
        #: Whether a file that was read has been written since git looked at it.
        self.has_moved = False

    @property
    def on_disk(self) -> tuple[str, int] | None:
        """The work tree and the time at which git looked at it; None for a revision."""
        return (self._root, self._started_ns) if self._root else None

    @cached_property
    def _unwatched(self) -> dict[str, bool]:
        """For the files whose edits git does not report, whether they may be absent."""
        memory = self._view.get("memory")
        return memory[1] if memory and self._root else {}

    @cached_property
    def _loose(self) -> dict[str, str]:
        """The version of each file that may differ from git's index; "" if it is gone."""
        view, loose = self._view, {}
        view.has_used_changes = True
        for path, is_optional in self._unwatched.items():
            if (version := self._version(path)) or not is_optional:
                loose[path] = version
        for path, is_present in view.changes.items():
            loose[path] = self._version(path) if is_present else ""
        return loose

    def _version(self, path: str) -> str:
        place = os.path.join(self._root or "", path)
        if path.endswith("/"):
            return SUBMODULE
        if not os.path.isfile(place) or os.path.islink(place):
            return ""
        with suppress(OSError):
            status, now = os.lstat(place), time.time_ns()
            if now - max(status.st_mtime_ns, status.st_ctime_ns) >= RECENT_NS:
                return f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size} {status.st_ino}"
            # So new a file may change again and keep its times.
            is_small = status.st_size <= _MAX_HASHED_BYTES
            data = read_regular_file(place, _MAX_HASHED_BYTES) if is_small else None
            return str(now) if data is None else blob_id(self._repository, data)
        return ""

    @cached_property
    def _listing(self) -> Listing:
        view = self._view
        listing = (
            dict(view.scan.index()[0]) if view.scan else list_tree(self._repository, view.tree)
        )
        for path, version in self._loose.items():
            if version:
                listing[path.rstrip("/")] = (SUBMODULE if version == SUBMODULE else "", version)
            else:
                listing.pop(path, None)
        return listing

    @cached_property
    def _steps(self) -> list[_Step]:
        """The last states of the files, which end with the present one."""
        view = self._view
        # The settings say how a file is read.
        present = (view.get("settings"), view.scan.stamp if view.scan else view.tree, self._loose)
        steps: list[_Step]
        known, steps = view.get("text steps") or (None, [])
        if known != present:
            steps = steps if known and known[0] == present[0] else []
            before = view.get("text files") or {}
            if steps and known and known[1] == present[1] and self._only_adds_to(known[2]):
                files, submodules = before | self._loose, view.get("submodules")
                files = {p: v for p, v in files.items() if v and not p.startswith(_SNAPSHOT)}
            else:
                files = {
                    path: version
                    for path, (mode, version) in self._listing.items()
                    if mode not in (SYMLINK, SUBMODULE) and not path.startswith(_SNAPSHOT)
                }
                submodules = [p for p, (mode, _) in self._listing.items() if mode == SUBMODULE]
            self.versions = files
            changed = {path for path, _ in files.items() ^ before.items()} if steps else set()
            if changed or not steps or submodules != view.get("submodules"):
                steps = [] if len(changed) > len(files) // 2 + 100 else steps[-_KEPT_STEPS:]
                # At random, since another process may take another step from the same state.
                steps.append((os.urandom(8).hex(), sorted(changed) if steps else []))
                view.put("text files", files)
                view.put("submodules", submodules)
            view.put("text steps", (present, steps))
        return list(steps)

    def _only_adds_to(self, earlier: dict[str, str]) -> bool:
        """Return whether the edits alone give the present files, with no look at git's index."""
        loose, submodules = self._loose, self._view.get("submodules") or ()
        is_plain = SUBMODULE not in loose.values() and loose.keys().isdisjoint(submodules)
        return is_plain and earlier.keys() <= loose.keys()

    @property
    def state(self) -> str:
        """A name that changes whenever any file does."""
        return self._steps[-1][0]

    def changed_since(self, state: str) -> set[str] | None:
        """Return the paths that have changed, come or gone since a state; None if it is unknown."""
        states = [name for name, _ in self._steps]
        if state not in states:
            return None
        return {path for _, paths in self._steps[states.index(state) + 1 :] for path in paths}

    @cached_property
    def versions(self) -> dict[str, str]:
        """Each path's blob id or, for an edited file, what stands for one."""
        return (self._view.get("text files") or {}) if self._steps else {}

    @property
    def submodules(self) -> list[str]:
        return (self._view.get("submodules") or []) if self._steps else []

    def named(self, name: str) -> list[str]:
        """Return the paths of the files of this name, the shallowest first."""
        found = [path for path in self.versions if f"/{path}".endswith(f"/{name}")]
        return sorted(found, key=lambda path: (path.count("/"), path))

    def texts(self, paths: Collection[str]) -> Iterator[tuple[str, bytes]]:
        """Yield each path with its text as UTF-8, but for binary files."""
        for path, data in self.contents(paths, fetch=True):
            if text := self.decoded(path, data):
                yield path, text

    def decoded(self, path: str, data: bytes) -> bytes | None:
        """Return the `contents` of a file as UTF-8; None if it is binary."""
        if self._root and not is_utf8(data) and self._has_encodings:
            data = read_source(self._repository, path, MAX_BYTES) or data
        return to_utf8(data)

    @cached_property
    def _has_encodings(self) -> bool:
        """Whether git may write some files to the work tree in an encoding of their own."""
        places = [os.path.join(self._root or "", path) for path in self.named(".gitattributes")]
        places.append(os.path.join(self._repository.common_dir, "info", "attributes"))
        texts = [read_regular_file(place, _MAX_HASHED_BYTES) or b"" for place in places]
        return any(b"working-tree-encoding" in text for text in texts)

    def contents(self, paths: Collection[str], *, fetch: bool) -> Iterator[tuple[str, bytes]]:
        """Yield files as they are stored, in any order. Git gives those of a revision, and those
        outside a sparse checkout; in a partial clone only with `fetch` does it use the network."""
        absent: dict[str, list[str]] = {}
        for path in paths:
            if self._root and (data := self._read(path)) is not None:
                yield path, data
            elif not self._root or (path not in self._loose and self._unwatched.get(path)):
                absent.setdefault(self.versions[path], []).append(path)
        repository, blobs = self._repository, list(absent)
        lacking = set() if fetch else unfetched(repository, blobs)
        sizes = blob_sizes(repository, obtainable(repository, [*absent.keys() - lacking]))
        for blob, data in read_blobs(repository, [b for b in sizes if sizes[b] <= MAX_BYTES]):
            yield from [(path, data) for path in absent.pop(blob)]
        self.unread.update([path for sharing in absent.values() for path in sharing])

    def _read(self, path: str) -> bytes | None:
        """Return a file of the work tree. Thousands are read, so this makes few system calls."""
        place = f"{self._root}/{path}"
        try:
            descriptor = os.open(place, _OPENING)
            try:
                status = os.fstat(descriptor)
                is_large = status.st_size > MAX_BYTES
                data = os.read(descriptor, 1 << 16 if is_large else status.st_size)
            finally:
                os.close(descriptor)
        except OSError:
            if os.path.isfile(place) and not os.path.islink(place):
                self.unread.add(path)
            return None
        self.has_moved |= status.st_ctime_ns > self._started_ns
        if len(data) < status.st_size and to_utf8(data):
            self.unread.add(path)
        return data
