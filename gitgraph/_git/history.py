"""Commits and trees, read one at a time as a walk through history asks for them."""

import os
import re
import subprocess
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from gitgraph._errors import GitgraphError, UsageError
from gitgraph._git.objects import discard
from gitgraph._git.partial import is_partial
from gitgraph._git.repository import Repository, decode_path, encode_path

_FOLDER, _FILE = b"40000", b"100"
_KEPT_TREES = 4096


class Commit(NamedTuple):
    id: str
    tree: str
    #: None where a shallow clone ends.
    parents: tuple[str, ...] | None
    time: int


class Authorship(NamedTuple):
    author: str
    email: str
    date: str
    subject: str


class FileChange(NamedTuple):
    path: str
    #: Blob ids; "" for a side that has no such file.
    old: str
    new: str


def require_commit(repository: Repository, revision: str) -> str:
    if not (commit := repository.commit_of(revision)):
        raise UsageError(f"{revision!r} is not a commit here; a shallow clone may lack it")
    return commit


def in_process(repository: Repository) -> Callable[[str], bytes | None] | None:
    """Return libgit2's reader of objects, unless it cannot serve this repository."""
    if repository.object_format != "sha1" or is_partial(repository):
        return None
    import pygit2

    try:
        objects = pygit2.Odb(os.path.join(repository.common_dir, "objects"))
    except (pygit2.GitError, OSError, ValueError):
        return None

    def read(object_id: str) -> bytes | None:
        try:
            return objects.read(object_id)[-1]
        except (pygit2.GitError, KeyError, OSError, ValueError):
            return None

    return read


class History:
    """Close it when done. What libgit2 cannot read, the executable is asked for."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self._in_process = in_process(repository)
        self._process: subprocess.Popen[bytes] | None = None
        size = 20 if repository.object_format == "sha1" else 32
        self._entries = re.compile(rb"(?s)(\d+) ([^\0]+)\0(.{%d})" % size).findall
        self._tree = lru_cache(_KEPT_TREES)(self._read_tree)
        self._shallow: set[str] = set()
        with suppress(OSError), open(os.path.join(repository.common_dir, "shallow"), "rb") as file:
            self._shallow = set(file.read().decode(errors="replace").split())

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()
            for pipe in (self._process.stdin, self._process.stdout):
                with suppress(OSError):
                    assert pipe
                    pipe.close()

    def read(self, object_id: str) -> bytes:
        data = self._in_process(object_id) if self._in_process else None
        return self._from_git(object_id) if data is None else data

    def _from_git(self, object_id: str) -> bytes:
        if self._process is None:
            self._process = process = self.repository.start("cat-file", "--batch", feed=True)
            threading.Thread(target=discard, args=(process.stderr,), daemon=True).start()
        requests, answers = self._process.stdin, self._process.stdout
        assert requests
        assert answers
        with suppress(BrokenPipeError):
            requests.write(object_id.encode() + b"\n")
            requests.flush()
        header = answers.readline().split()
        if len(header) != 3:
            self.repository.check()
            raise GitgraphError(f"git cannot produce the object {object_id}")
        return answers.read(int(header[2]) + 1)[:-1]

    def commit(self, commit: str) -> Commit:
        head = self.read(commit).partition(b"\n\n")[0]
        tree, *parents = re.findall(rb"(?m)^(?:tree|parent) ([0-9a-f]+)$", head)
        time = re.search(rb"(?m)^committer .*> (\d+)", head)
        known = None if parents and commit in self._shallow else tuple(map(bytes.decode, parents))
        return Commit(commit, tree.decode(), known, int(time[1]) if time else 0)

    def _read_tree(self, tree: bytes) -> dict[bytes, tuple[bytes, bytes, bytes]]:
        return {entry[1]: entry for entry in self._entries(self.read(tree.hex()))} if tree else {}

    def _entry(self, tree: str, path: str, kind: bytes) -> bytes:
        mode, found = _FOLDER, bytes.fromhex(tree)
        for name in encode_path(path).split(b"/"):
            if not mode.endswith(_FOLDER) or not (entry := self._tree(found).get(name)):
                return b""
            mode, _, found = entry
        return found if mode.lstrip(b"0").startswith(kind) else b""

    def blob_at(self, tree: str, path: str) -> str:
        """Return the blob of a regular file, or "" if there is none."""
        return self._entry(tree, path, _FILE).hex()

    def files_below(self, tree: str, folder: str) -> dict[str, str]:
        found = self._changes(b"", self._entry(tree, folder, _FOLDER), encode_path(folder) + b"/")
        return {change.path: change.new for change in found}

    def changes(self, old: str, new: str) -> list[FileChange]:
        """Return the regular files in which two trees differ."""
        return list(self._changes(bytes.fromhex(old), bytes.fromhex(new), b""))

    def _changes(self, old: bytes, new: bytes, prefix: bytes) -> Iterator[FileChange]:
        pending = [(prefix, old, new)]
        while pending:
            prefix, old, new = pending.pop()
            sides = (self._tree(old), self._tree(new))
            for name in sorted({entry[1] for entry in {*sides[0].values()} ^ {*sides[1].values()}}):
                entries = [side.get(name, (b"", b"", b"")) for side in sides]
                before, after = [it * mode.endswith(_FOLDER) for mode, _, it in entries]
                if before != after:
                    pending.append((prefix + name + b"/", before, after))
                before, after = [it * mode.startswith(_FILE) for mode, _, it in entries]
                if before != after:
                    yield FileChange(decode_path(prefix + name), before.hex(), after.hex())

    def authorship(self, commit: str) -> Authorship:
        """Return who made a commit. Git is asked, since it knows `.mailmap` and the encodings."""
        options = ("-1", "--no-show-signature", "--no-notes", "--encoding=UTF-8", "--no-patch")
        shown = self.repository.run("log", *options, "--format=%aN%x00%aE%x00%aI%x00%s", commit)
        return Authorship._make(shown.decode(errors="replace").rstrip("\n").split("\0", 3))

    def ancestors(self, start: str, most: int | None = None, path: str | None = None) -> list[str]:
        """Return the commits that are no merges, newest first; with `path`, those that touch it."""
        options = [f"--max-count={most}"] * (most is not None)
        paths = [] if path is None else [path]
        listed = self.repository.run("rev-list", "--no-merges", *options, start, "--", *paths)
        return listed.decode().split()

    def touching(
        self, commits: Sequence[str], names: Sequence[str], *, counted: bool = False
    ) -> Iterator[tuple[str, list[FileChange]]]:
        """Yield the commits that edit a line with one of these names, and the files. If `counted`,
        only those that change how often the one name is in a file, which is quicker to tell."""
        words = [re.sub(r"[][\\.*+?(){}|^$]", r"\\\g<0>", name) for name in names]
        wanted = f"-S{names[0]}" if counted else f"-G(^|[^A-Za-z0-9_])({'|'.join(words)})"
        options = ("--stdin", "--root", "-r", "-z", "--no-renames", "--no-abbrev", wanted)
        request = "".join([commit + "\n" for commit in commits]).encode()
        listed = self.repository.run("diff-tree", *options, data=request)
        fields = iter(decode_path(listed).split("\0"))
        commit, files = "", list[FileChange]()
        for field in fields:
            if field.startswith(":"):
                old_mode, new_mode, old, new, _ = field[1:].split(" ")
                old, new = old * old_mode.startswith("100"), new * new_mode.startswith("100")
                files.append(FileChange(next(fields), old, new))
            else:
                if files:
                    yield commit, files
                commit, files = field, []
