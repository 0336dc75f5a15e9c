"""What differs between the index and the work tree, found without touching either."""

import os
import stat
from contextlib import suppress

from gitgraph._git.listing import LIST_INDEX, Listing, parse_index
from gitgraph._git.repository import GitError, Repository, decode_path

_STATUS = (
    "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames",
    "--ignore-submodules=all",
)  # fmt: skip
_PRIVATE_SETTINGS = (
    "-c", "core.untrackedCache=true", "-c", "status.showUntrackedFiles=all",
    "-c", "core.splitIndex=false", "-c", f"core.hooksPath={os.devnull}",
    "-c", "core.checkStat=default", "-c", "core.ignoreStat=false",
)  # fmt: skip
_COPY_PREFIX = "git-index-"


class WorkTreeScan:
    """A `git status` that runs while the caller does other things.

    It runs on a private copy of the index. Refreshing the real one takes its lock, which can
    make the user's own commit fail. Not refreshing makes git hash a fresh clone's files again
    at every question.
    """

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._changes: dict[str, bool] | None = None
        self._start(private=True)

    def _start(self, *, private: bool) -> None:
        #: Changes whenever the index does.
        self.stamp = "none"
        self._copy: str | None = None
        with suppress(OSError), open(self._repository.index_file, "rb") as index:
            status = os.fstat(index.fileno())
            index.seek(max(0, status.st_size - 8))
            self.stamp = f"{status.st_mtime_ns:x}-{status.st_ino:x}-{index.read().hex()}"
            copy = os.path.join(self._repository.cache_dir, _COPY_PREFIX + self.stamp)
            if private:
                if not os.path.exists(copy):
                    index.seek(0)
                    _replace_copy(copy, index.read(), status.st_mtime_ns)
                self._copy = copy
        self._environment = {"GIT_OPTIONAL_LOCKS": "0"}
        if self._copy:
            self._environment = {"GIT_OPTIONAL_LOCKS": "1", "GIT_INDEX_FILE": self._copy}
        settings = _PRIVATE_SETTINGS if self._copy else ()
        self._process = self._repository.start(*settings, *_STATUS, environment=self._environment)

    @property
    def running(self) -> bool:
        return self._changes is None and self._process.poll() is None

    def changes(self) -> dict[str, bool]:
        """The paths that differ from the index, each with whether it may still be there."""
        while self._changes is None:
            output = None
            try:
                output = self._repository.finish(self._process)
            except GitError:
                if not self._copy:
                    raise
            if output is None or self._copy_is_gone():
                self._drop_copy()
                self._start(private=False)
                continue
            rows = decode_path(output).split("\0")[:-1]
            self._changes = {
                row[3:]: row[1] != "D" or row[0] == "U" for row in rows if row[1] != " "
            }
        return self._changes

    def index(self) -> tuple[Listing, list[str]]:
        """The entries of the index that was scanned, and the paths that the scan cannot see."""
        with suppress(GitError):
            output = self._repository.run(*LIST_INDEX, environment=self._environment)
            if not self._copy_is_gone():
                return parse_index(output)
        return parse_index(self._repository.run(*LIST_INDEX))

    def _copy_is_gone(self) -> bool:
        # Git takes a missing index for an empty one, and another question may have removed it.
        return self._copy is not None and not os.path.exists(self._copy)

    def _drop_copy(self) -> None:
        with suppress(OSError):
            os.unlink(self._copy or "")

    def close(self) -> None:
        if self._changes is None and self._process.returncode is None:
            self._process.terminate()
            self._process.communicate()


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


def read_regular_file(path: str, limit: int) -> bytes | None:
    """Up to `limit` + 1 bytes, or None if there is no readable regular file."""
    flags = os.O_RDONLY
    for name in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"):
        flags |= getattr(os, name, 0)
    with suppress(OSError):
        descriptor = os.open(path, flags)
        try:
            status = os.fstat(descriptor)
            if stat.S_ISREG(status.st_mode):
                with open(descriptor, "rb", closefd=False) as file:
                    return file.read(limit + 1) if status.st_size > limit else file.read()
        finally:
            os.close(descriptor)
    return None
