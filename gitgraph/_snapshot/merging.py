"""The merge driver: two bases become their union."""

from gitgraph._errors import DamagedError, GitgraphError
from gitgraph._facts.record import Key, Record
from gitgraph._files import write_atomically
from gitgraph._git.worktree import read_regular_file
from gitgraph._snapshot.base import encode_base
from gitgraph._snapshot.envelope import MAX_FILE_BYTES, NewerFormatError
from gitgraph._snapshot.reading import open_pack


def _records(path: str) -> dict[Key, Record] | None:
    """None for a file that is damaged or, like the ancestor of two new bases, empty."""
    data = read_regular_file(path, MAX_FILE_BYTES)
    if data is None:
        raise GitgraphError(f"cannot read {path}")
    try:
        return {record.key: record for record in open_pack(data).records()}
    except NewerFormatError as error:
        raise GitgraphError(f"cannot merge the base: {error}") from None
    except DamagedError:
        return None


def merge_bases(ours: str, theirs: str) -> None:
    """Write the result over `ours`. The merged sources do not exist yet, so nothing else is read.

    A record too many is harmless, since the tree says which are live. Only one that both sides
    dropped is certain to be dead, so the ancestor adds nothing.
    """
    sides = [_records(ours), _records(theirs)]
    if sides == [None, None]:
        raise GitgraphError("both bases are damaged; run `git graph compact`")
    merged = {**(sides[1] or {}), **(sides[0] or {})}
    if sides[0] is None or len(merged) > len(sides[0]):
        order = dict.fromkeys([*(sides[0] or ()), *merged])
        (data,) = encode_base([merged[key] for key in order], part_bytes=None)
        write_atomically(ours, data)
