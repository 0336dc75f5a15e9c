"""Finding a repository and running git in it."""

import os
import subprocess
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress

from gitgraph._errors import GitgraphError
from gitgraph._processes import find_program, start_program

_LOCATION_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")
_PATHSPEC_VARIABLES = ("GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS")


def decode_path(raw: bytes) -> str:
    return raw.decode("utf-8", "surrogateescape")


def encode_path(path: str) -> bytes:
    return path.encode("utf-8", "surrogateescape")


class GitError(GitgraphError):
    """Git refused; the message is git's own."""


def _failure(stderr: bytes, arguments: tuple[str, ...]) -> GitError:
    lines = stderr.decode(errors="replace").strip().splitlines()
    causes = [line.partition(": ")[2] for line in lines if line.startswith(("fatal:", "error:"))]
    remedies = [line.strip() for line in lines if line.startswith("\tgit config ")]
    causes += [f"if you trust it, run: {line}" for line in remedies if "safe.directory" in line]
    return GitError("; ".join(causes or lines[:1]) or f"git {' '.join(arguments[:3])} failed")


def _start(
    command: tuple[str, ...], folder: str, environment: Mapping[str, str], stdin: int
) -> "subprocess.Popen[bytes]":
    try:
        return start_program(
            command,
            cwd=folder,
            env=environment,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
    except (FileNotFoundError, NotADirectoryError):
        if not os.path.isdir(folder):
            raise GitgraphError(f"{folder} is not a folder") from None
        raise GitgraphError("git is not on PATH; gitgraph needs git 2.31 or later") from None


class Repository:
    """One work tree, or a bare repository. Its paths are absolute.

    `root` is None where there is no work tree. `index_file` is the index that git would use:
    in a hook, the one that is being committed. Another thread can `stop` its work.
    """

    #: The folders at which its trees hold other repositories, each with the path that users know
    #: that one by. Only a `JoinedRepository` has any.
    mounts: Mapping[str, str] = {}

    def __init__(self, path: str | None = None) -> None:
        self._git = find_program("git") or "git"
        self.stopped = False
        #: See `hold_blobs`.
        self.held_blobs: dict[str, bytes] = {}
        self._guard = threading.RLock()
        self._children: list[subprocess.Popen[bytes]] = []
        self._on_stop: list[Callable[[], object]] = []
        environment = {k: v for k, v in os.environ.items() if k not in _PATHSPEC_VARIABLES}
        environment["GIT_LITERAL_PATHSPECS"] = "1"
        if path is not None:
            # A named repository is meant, even inside the hook of another one.
            environment = {k: v for k, v in environment.items() if k not in _LOCATION_VARIABLES}
        try:
            self._folder = os.getcwd() if path is None else os.path.abspath(path)
        except FileNotFoundError:
            raise GitgraphError("the current folder no longer exists") from None
        self.environment = environment
        question = ("rev-parse", "--show-object-format", "--path-format=absolute")
        places = (("--git-dir",), ("--git-common-dir",), ("--git-path", "index"), ("--show-cdup",))
        lines = self.run(*question, *sum(places, ()), "--is-inside-work-tree").split(b"\n")[:-1]
        if len(lines) > 6:
            # A line break in a folder's name: only separate answers can be told apart.
            lines[1:-1] = [self.run(*question[::2], *place)[:-1] for place in places]
        self.object_format, self.git_dir, self.common_dir, self.index_file = map(
            decode_path, lines[:4]
        )
        self.root: str | None = None
        #: The starting folder, relative to the root, with a trailing slash unless it is empty.
        self.prefix = ""
        if len(lines) == 6 and (lines[5] == b"true" or lines[4]):
            here = os.path.realpath(self._folder)
            self.root = os.path.normpath(os.path.join(here, decode_path(lines[4])))
            if lines[5] == b"true" and here != self.root:
                self.prefix = os.path.relpath(here, self.root).replace(os.sep, "/") + "/"
        self._folder = self.root or self.git_dir
        # These may be relative to the folder that was left behind.
        absolute = (self.git_dir, self.root, self.index_file, self.common_dir)
        for name, value in zip(_LOCATION_VARIABLES, absolute, strict=True):
            if name in environment and value:
                environment[name] = value
        if "GIT_DIR" in environment and self.root:
            environment["GIT_WORK_TREE"] = self.root

    @property
    def cache_dir(self) -> str:
        """Return where this work tree's disposable files are."""
        return os.path.join(self.git_dir, "gitgraph")

    def require_root(self, purpose: str) -> str:
        if self.root is None:
            raise GitgraphError(f"{purpose} needs a work tree, and {self.git_dir} has none here")
        return self.root

    def start(
        self, *arguments: str, feed: bool = False, environment: Mapping[str, str] | None = None
    ) -> "subprocess.Popen[bytes]":
        """Start git without waiting for it. It never shares our standard streams."""
        merged = {**self.environment, **environment} if environment else self.environment
        stdin = subprocess.PIPE if feed else subprocess.DEVNULL
        with self._guard:
            self.check()
            process = _start((self._git, *arguments), self._folder, merged, stdin)
            self._children = [*[c for c in self._children if c.returncode is None], process]
            return process

    def stop(self) -> None:
        """End the processes that were started for this repository, and start no more."""
        with self._guard:
            self.stopped = True
            for child in self._children:
                with suppress(OSError):
                    child.terminate()
            for end in self._on_stop:
                end()

    def check(self) -> None:
        """Raise if the repository is stopped."""
        if self.stopped:
            raise GitgraphError("the graph is closed")

    @contextmanager
    def on_stop(self, end: Callable[[], object]) -> Iterator[None]:
        """Have `stop` call `end` while the block runs."""
        with self._guard:
            self.check()
            self._on_stop.append(end)
        try:
            yield
        finally:
            with self._guard:
                self._on_stop.remove(end)

    @staticmethod
    def finish(process: "subprocess.Popen[bytes]", data: bytes | None = None) -> bytes:
        stdout, stderr = process.communicate(data)
        if process.returncode:
            assert isinstance(process.args, tuple)
            raise _failure(stderr, process.args[1:])
        return stdout

    def run(
        self,
        *arguments: str,
        data: bytes | None = None,
        environment: Mapping[str, str] | None = None,
    ) -> bytes:
        process = self.start(*arguments, feed=data is not None, environment=environment)
        return self.finish(process, data)

    def ask(self, *arguments: str) -> str | None:
        """Return git's output without its last line break, or None if git says no."""
        try:
            return decode_path(self.run(*arguments)).removesuffix("\n")
        except GitError:
            return None

    def tree_of(self, revision: str) -> str | None:
        return self._peeled(revision, "tree")

    def commit_of(self, revision: str) -> str | None:
        return self._peeled(revision, "commit")

    def _peeled(self, revision: str, kind: str) -> str | None:
        # For `^main`, git would answer with an id after a caret.
        if not isinstance(revision, str) or "\0" in revision or revision.startswith("^"):
            return None
        return self.ask("rev-parse", "--verify", "-q", "--end-of-options", f"{revision}^{{{kind}}}")
