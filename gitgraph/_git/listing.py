"""The files of an index or a tree."""

from collections.abc import Mapping

from gitgraph._git.repository import Repository, decode_path

SYMLINK = "120000"
SUBMODULE = "160000"

#: Path to (mode, object id).
Listing = dict[str, tuple[str, str]]
LIST_INDEX = ("ls-files", "--stage", "-v", "-z")


def parse_index(output: bytes) -> tuple[Listing, list[str]]:
    """The entries, and the paths whose edits `git status` has been told not to report."""
    listing: Listing = {}
    unwatched = []
    for row in decode_path(output).split("\0")[:-1]:
        head, _, path = row.partition("\t")
        # Of the stages of a conflict, ours stands for the file.
        if head[-1] != "3" or path not in listing:
            listing[path] = (head[2:8], head[9:-2])
        if head[0] not in "HM":
            unwatched.append(path)
    return listing, unwatched


def list_index(repository: Repository, environment: Mapping[str, str] | None = None) -> Listing:
    return parse_index(repository.run(*LIST_INDEX, environment=environment))[0]


def list_tree(repository: Repository, tree: str | None, *paths: str) -> Listing:
    """The files of a tree; with None, as before the first commit, no files."""
    listing: Listing = {}
    if tree:
        output = repository.run("ls-tree", "-r", "-z", "--full-tree", tree, "--", *paths)
        for row in decode_path(output).split("\0")[:-1]:
            head, _, path = row.partition("\t")
            mode, _, object_id = head.split(" ")
            listing[path] = (mode, object_id)
    return listing


def staged_changes(
    repository: Repository, environment: Mapping[str, str] | None = None
) -> dict[str, str]:
    """Path to A, M, D, T or U, for all that the next commit would change."""
    arguments = ("diff", "--cached", "--name-status", "--no-renames", "--no-relative", "-z")
    output = repository.run(*arguments, "--ignore-submodules=none", environment=environment)
    fields = decode_path(output).split("\0")[:-1]
    return dict(zip(fields[1::2], fields[::2], strict=True))
