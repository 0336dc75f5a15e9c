"""The merge driver: two bases become their union."""

from collections.abc import Iterator

from gitgraph._errors import DamagedError, GitgraphError
from gitgraph._facts.record import Key, Record
from gitgraph._files import write_atomically
from gitgraph._git.worktree import read_regular_file
from gitgraph._snapshot.base import encode_base
from gitgraph._snapshot.envelope import MAX_FILE_BYTES, NewerFormatError
from gitgraph._snapshot.reading import Pack, open_pack


def _side(path: str) -> Pack | None:
    """None for a file that is damaged or, like the ancestor of two new bases, empty."""
    data = read_regular_file(path, MAX_FILE_BYTES)
    if data is None:
        raise GitgraphError(f"cannot read {path}")
    try:
        pack = open_pack(data)
        for _ in pack.records():
            pass  # only reading a block shows whether it is sound
    except NewerFormatError as error:
        raise GitgraphError(f"cannot merge the base: {error}") from None
    except DamagedError:
        return None
    return pack


def _union(packs: list[Pack]) -> Iterator[Record]:
    """One at a time, since decompressed records may not fit in memory together."""
    seen: set[Key] = set()
    for pack in packs:
        for record in pack.records():
            if record.key not in seen:
                seen.add(record.key)
                yield record


def merge_bases(ours: str, theirs: str) -> None:
    """Write the result over `ours`. The merged sources do not exist yet, so nothing else is read.

    A record too many is harmless, since the tree says which are live. Only one that both sides
    dropped is certain to be dead, so the ancestor adds nothing.
    """
    mine, other = _side(ours), _side(theirs)
    if not mine and not other:
        raise GitgraphError("both bases are damaged; run `git graph compact`")
    if not mine or (other and dict(other.entries).keys() - dict(mine.entries).keys()):
        (data,) = encode_base(_union([pack for pack in (mine, other) if pack]), part_bytes=None)
        write_atomically(ours, data)
