"""Putting snapshot files in the index and the work tree, and taking them out."""

import os
import stat
import time
from collections.abc import Collection, Mapping
from contextlib import suppress

from gitgraph._errors import GitgraphError
from gitgraph._files import write_atomically
from gitgraph._git.listing import Listing
from gitgraph._git.objects import write_blob
from gitgraph._git.repository import GitError, Repository, encode_path
from gitgraph._snapshot.inventory import FOLDER

#: Editors and prompts lock the index for a moment, often just when they see a new file.
_LOCK_WAITS = (0.02, 0.05, 0.1, 0.2, 0.4)


class NotAFolderError(GitgraphError):
    def __init__(self, path: str) -> None:
        super().__init__(f"{path} is a link or a file; gitgraph needs a real folder there")
        self.path = path


def check_folders(repository: Repository, listing: Listing) -> None:
    """Nothing is written or deleted through a link, wherever it leads."""
    root = repository.require_root("writing the snapshot")
    for folder in (FOLDER, FOLDER + "/delta"):
        with suppress(FileNotFoundError):
            status = None if folder in listing else os.lstat(os.path.join(root, folder))
            if (
                not status
                or not stat.S_ISDIR(status.st_mode)
                or getattr(status, "st_reparse_tag", False)
            ):
                raise NotAFolderError(folder)


def commit_indexes(repository: Repository) -> list[str]:
    """`git commit PATH` commits a temporary index, and then puts `index.lock` in place of the
    real one. A file that only the first had would show as a staged deletion afterwards."""
    indexes = [repository.index_file]
    pending = os.path.join(repository.git_dir, "index.lock")
    if os.path.basename(repository.index_file).startswith("next-index-") and os.path.exists(
        pending
    ):
        indexes.append(pending)
    return indexes


def outside_sparse_checkout(repository: Repository, root: str) -> bool:
    absent = not os.path.exists(os.path.join(root, FOLDER, ".gitattributes"))
    return absent and repository.ask("config", "--bool", "core.sparseCheckout") == "true"


def _change_index(
    repository: Repository, index: str, *command: str, data: bytes | None = None
) -> None:
    for wait in (*_LOCK_WAITS, None):
        try:
            repository.run(*command, data=data, environment={"GIT_INDEX_FILE": index})
            return
        except GitError as error:
            if wait is None or os.path.basename(index) + ".lock" not in str(error):
                raise
            time.sleep(wait)


def stage(
    repository: Repository, added: Mapping[str, bytes], removed: Collection[str] = ()
) -> None:
    """Add and remove files by name, whatever ignore rules and filters say. Check folders first."""
    root = repository.require_root("writing the snapshot")
    if not added and not removed:
        return
    blobs = {path: write_blob(repository, data) for path, data in added.items()}
    no_blob = "0" * (40 if repository.object_format == "sha1" else 64)
    rows = [f"0 {no_blob}\t{path}\0" for path in removed]
    rows += [f"100644 {blob}\t{path}\0" for path, blob in blobs.items()]
    hidden = outside_sparse_checkout(repository, root)
    created = [path for path in added if not os.path.lexists(os.path.join(root, path))]
    try:
        for path, data in added.items() if not hidden else ():
            os.makedirs(os.path.dirname(os.path.join(root, path)), exist_ok=True)
            write_atomically(os.path.join(root, path), data, scratch=repository.git_dir)
        for index in commit_indexes(repository):
            update = ("update-index", "--add", "-z", "--index-info")
            _change_index(repository, index, *update, data=encode_path("".join(rows)))
            if hidden and added:
                _change_index(repository, index, "update-index", "--skip-worktree", "--", *added)
            elif added:
                # Until the index has their times, git takes the files for edited: scripts see a
                # dirty tree, and `merge --abort` refuses.
                with suppress(GitError):
                    _change_index(repository, index, "add", "--refresh", "--", *added)
    except BaseException:
        delete_files(root, created)
        raise
    delete_files(root, removed)


def delete_files(root: str, paths: Collection[str]) -> None:
    for path in paths:
        with suppress(OSError):
            os.unlink(os.path.join(root, path))
    if paths:
        with suppress(OSError):
            os.rmdir(os.path.join(root, FOLDER, "delta"))
