"""What differs between the index and the work tree, found without touching either."""

import codecs
import os
import stat
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress

from gitgraph._git.listing import LIST_INDEX, Listing, parse_index
from gitgraph._git.repository import GitError, Repository, decode_path, encode_path
from gitgraph._text import is_utf8

# Otherwise git drops the mark of a file outside a sparse checkout that is there for a while, and
# reports it as deleted when it goes again.
_KEEP_SPARSE = ("-c", "sparse.expectFilesOutsideOfPatterns=true")
_LIST = (*_KEEP_SPARSE, *LIST_INDEX)
_STATUS = (
    *_KEEP_SPARSE, "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames",
    "--ignore-submodules=all",
)  # fmt: skip
_PRIVATE_SETTINGS = (
    "-c", "core.untrackedCache=true", "-c", "status.showUntrackedFiles=all",
    "-c", "core.splitIndex=false", "-c", f"core.hooksPath={os.devnull}",
    "-c", "core.checkStat=default", "-c", "core.ignoreStat=false",
    "-c", "hook.post-index-change.enabled=false",
)  # fmt: skip
_SHARED_SETTINGS = ("-c", "core.untrackedCache=false")
_FILTERED = (":(exclude,attr:!filter)", ":(exclude,attr:-filter)", ":(exclude,attr:filter=lfs)")
_COPY_PREFIX = "git-index-"
_HEADER_BYTES = 12
_ABANDONED_SECONDS = 60

#: Paths whose edits git does not report, each with whether it may be left out of the work tree.
Unwatched = dict[str, bool]


class WorkTreeScan:
    """A `git status` that runs while the caller does other things.

    It runs on a private copy of the index. Refreshing the real one takes its lock, which can
    make the user's own commit fail. Not refreshing makes git hash a fresh clone's files again
    at every question.
    """

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._changes: dict[str, bool] | None = None
        self.started_ns = time.time_ns()
        self._start(private=True)

    def _start(self, *, private: bool) -> None:
        #: Changes whenever the index does.
        self.stamp = "none"
        self._copy: str | None = None
        self._has_entries = False
        self._listed: dict[tuple[str, ...], tuple[Listing, Unwatched]] = {}
        with suppress(OSError), open(self._repository.index_file, "rb") as index:
            status = os.fstat(index.fileno())
            self._has_entries = _has_entries(index.read(_HEADER_BYTES))
            index.seek(max(0, status.st_size - 8))
            checksum = index.read()
            if not any(checksum):  # index.skipHash
                index.seek(0)
                checksum = zlib.crc32(index.read()).to_bytes(4)
            self.stamp = f"{status.st_mtime_ns:x}-{status.st_ino:x}-{checksum.hex()}"
            copy = os.path.join(self._repository.cache_dir, _COPY_PREFIX + self.stamp)
            if private:
                if not os.path.exists(copy):
                    index.seek(0)
                    _replace_copy(copy, index.read(), status.st_mtime_ns)
                    _note_hooks(self._repository, copy)
                _remove_abandoned(copy + ".lock")
                self._copy = copy
        self._environment = {"GIT_OPTIONAL_LOCKS": "0"}
        if self._copy:
            self._environment = {"GIT_OPTIONAL_LOCKS": "1", "GIT_INDEX_FILE": self._copy}
        settings = (*_PRIVATE_SETTINGS, *_hooks_off(self._copy)) if self._copy else _SHARED_SETTINGS
        self._process = self._repository.start(*settings, *_STATUS, environment=self._environment)

    @property
    def running(self) -> bool:
        return self._changes is None and self._process.poll() is None

    def changes(self) -> dict[str, bool]:
        """Return the paths that differ from the index, each with whether it may still be there.
        That of an untracked repository ends in a slash."""
        while self._changes is None:
            output = None
            try:
                output = self._repository.finish(self._process)
            except GitError:
                if not self._copy:
                    raise
            rows = decode_path(output or b"").split("\0")[:-1]
            if output is None or self._copy_is_gone() or self._misjudges_a_repository(rows):
                self._drop_copy()
                self._start(private=False)
                continue
            self._changes = {
                row[3:]: row[1] != "D" or row[0] in "UD" for row in rows if row[1] != " "
            }
        return self._changes

    def index(self, *paths: str) -> tuple[Listing, Unwatched]:
        """Return the entries of the scanned index, and the paths that the scan cannot see: all,
        or those at and below `paths`. The entries are shared, and must not be changed."""
        if paths not in self._listed:
            self._listed[paths] = self._list(paths)
        listing, unwatched = self._listed[paths]
        return listing, dict(unwatched)

    def _list(self, paths: tuple[str, ...]) -> tuple[Listing, Unwatched]:
        command = (*_LIST, "--", *paths)
        with suppress(GitError):
            output = self._repository.run(*command, environment=self._environment)
            if not self._copy_is_gone():
                return _entries(output)
        return _entries(self._repository.run(*command))

    def _misjudges_a_repository(self, rows: list[str]) -> bool:
        """Return whether a folder has gained or lost its `.git`, which git's cache misses."""
        root = self._repository.root
        if not self._copy or not root:
            return False
        untracked = [row[3:] for row in rows if row[0] == "?"]
        entered: set[str] = set()
        for path in untracked:
            folder = path.rstrip("/")
            while (folder := folder.rpartition("/")[0]) and folder not in entered:
                entered.add(folder)
        return any(_is_repository(root, folder) for folder in entered) or not all(
            _is_repository(root, path) for path in untracked if path.endswith("/")
        )

    def _copy_is_gone(self) -> bool:
        # Another question may have removed it. Git takes a missing index for an empty one, and
        # may write that back.
        if self._copy is None:
            return False
        try:
            with open(self._copy, "rb") as copy:
                return self._has_entries and not _has_entries(copy.read(_HEADER_BYTES))
        except OSError:
            return True

    def _drop_copy(self) -> None:
        with suppress(OSError):
            os.unlink(self._copy or "")

    def close(self) -> None:
        if self._changes is None and self._process.returncode is None:
            self._process.terminate()
            self._process.communicate()


def _note_hooks(repository: Repository, copy: str) -> None:
    """Note the configured hooks that refreshing the copy would run.

    Git 2.54 has such hooks, and unlike later ones can turn them off only by name.
    """
    sought = ("--get-regexp", r"^hook\.[^=]*\.event$", "^post-index-change$")
    if keys := repository.ask("config", "--name-only", *sought):
        from gitgraph._files import write_atomically

        write_atomically(copy + ".hooks", encode_path(keys))


def _hooks_off(copy: str) -> list[str]:
    keys = decode_path(read_regular_file(copy + ".hooks", 1 << 16) or b"").splitlines()
    return [word for key in keys for word in ("-c", key.removesuffix("event") + "enabled=false")]


def _is_repository(root: str, folder: str) -> bool:
    marker = os.path.join(root, folder, ".git")
    return os.path.isfile(marker) or os.path.lexists(os.path.join(marker, "HEAD"))


def _has_entries(header: bytes) -> bool:
    return any(header[8:_HEADER_BYTES])


def _entries(output: bytes) -> tuple[Listing, Unwatched]:
    listing, paths = parse_index(output)
    rows = decode_path(output).split("\0") if paths else []
    assumed_unchanged = {row.partition("\t")[2] for row in rows if row.startswith("h")}
    return listing, {path: path not in assumed_unchanged for path in paths}


def _remove_abandoned(lock: str) -> None:
    """Remove the lock of a killed git, which would keep the copy from ever being refreshed."""
    with suppress(OSError):
        if time.time() - os.stat(lock).st_mtime > _ABANDONED_SECONDS:
            os.unlink(lock)


def _replace_copy(copy: str, data: bytes, modified_ns: int) -> None:
    folder = os.path.dirname(copy)
    os.makedirs(folder, exist_ok=True)
    for name in os.listdir(folder):
        if name.startswith(_COPY_PREFIX) and name != os.path.basename(copy):
            with suppress(OSError):
                os.unlink(os.path.join(folder, name))
    draft = f"{copy}.{os.urandom(4).hex()}"
    with open(draft, "xb") as file:
        file.write(data)
    # Git distrusts entries that are as new as the index itself, so the time must carry over.
    os.utime(draft, ns=(modified_ns, modified_ns))
    os.replace(draft, copy)


def filtered_paths(repository: Repository) -> list[str]:
    """Return the tracked files that a filter other than Git LFS may make unlike their blobs."""
    magic = {"GIT_LITERAL_PATHSPECS": "0"}
    output = repository.run("ls-files", "-z", "--", *_FILTERED, environment=magic)
    return decode_path(output).split("\0")[:-1]


def read_sources(
    repository: Repository, paths: Iterable[str], limit: int
) -> Iterator[tuple[str, bytes]]:
    """Yield the readable files among these in any order, with `working-tree-encoding` undone."""
    root, foreign = repository.require_root("reading files"), []
    for path in paths:
        if (data := read_regular_file(os.path.join(root, path), limit)) is None:
            continue
        if is_utf8(data):
            yield path, data
        else:
            foreign.append(path)
    if not foreign:
        return
    request = encode_path("\0".join([*foreign, ""]))
    answer = repository.run("check-attr", "-z", "--stdin", "working-tree-encoding", data=request)
    for path, encoding in zip(foreign, decode_path(answer).split("\0")[2::3], strict=True):
        if (data := read_regular_file(os.path.join(root, path), limit)) is not None:
            with suppress(LookupError, ValueError):  # "unspecified" is no encoding either
                text = data.decode(encoding.upper().removesuffix("-BOM"))
                data = text.encode().removeprefix(codecs.BOM_UTF8)
            yield path, data


def read_source(repository: Repository, path: str, limit: int) -> bytes | None:
    """Return one file as `read_sources` gives it, or None if it cannot be read."""
    return dict(read_sources(repository, [path], limit)).get(path)


def read_regular_file(path: str, limit: int) -> bytes | None:
    """Return up to `limit` + 1 bytes, or None if there is no readable regular file."""
    flags = os.O_RDONLY
    for name in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"):
        flags |= getattr(os, name, 0)
    with suppress(OSError):
        descriptor = os.open(path, flags)
        try:
            status = os.fstat(descriptor)
            if stat.S_ISREG(status.st_mode):
                with open(descriptor, "rb", buffering=0, closefd=False) as file:
                    if status.st_size <= limit:
                        return file.readall()
                with open(descriptor, "rb", closefd=False) as large:
                    return large.read(limit + 1)
        finally:
            os.close(descriptor)
    return None
