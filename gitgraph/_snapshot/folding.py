"""When deltas have piled up, and which of them to fold."""

from collections.abc import Collection

from gitgraph._snapshot.inventory import Inventory

MAX_DELTAS = 64
#: Left over after a fold, at most.
_KEPT = 16
#: A delta of this size is as large as a fold makes them, and gains nothing from another.
_FULL_BYTES = 4 << 20
_COMPACT_FROM_BYTES = 1 << 20


def to_fold(sizes: dict[str, int], dead: Collection[str] = ()) -> list[str]:
    """Return the deltas that are to go. The `dead` have no live record, so dropping them adds
    nothing to history, and others are rewritten only if that leaves too many."""
    if len(sizes) <= MAX_DELTAS:
        return []
    living = {path: size for path, size in sizes.items() if path not in dead}
    return [*dead, *(_small(living) if len(living) > MAX_DELTAS // 2 else ())]


def _small(sizes: dict[str, int]) -> list[str]:
    """The small deltas, and each larger one that those before it add up to half of.

    So sizes fall into tiers, and a record is rewritten only when its file has grown by half.
    """
    folded: list[str] = []
    total = 0
    for path in sorted(sizes, key=lambda path: (sizes[path], path)):
        crowded = len(sizes) - len(folded) > _KEPT
        if sizes[path] >= _FULL_BYTES or (not crowded and sizes[path] > 2 * total):
            break
        folded.append(path)
        total += sizes[path]
    return folded if len(folded) > 1 else []


def upkeep_due(inventory: Inventory, sizes: dict[str, int]) -> str | None:
    """The command that is worth a commit of its own now. `sizes` is by blob.

    A new base costs its whole size in history, so it waits until the deltas weigh half as much.
    """
    base, deltas = [
        sum([sizes.get(blob, 0) for blob in packs.values()])
        for packs in (inventory.bases, inventory.deltas)
    ]
    if deltas > max(base // 2, _COMPACT_FROM_BYTES):
        return "compact"
    foldable = to_fold({path: sizes.get(blob, 0) for path, blob in inventory.deltas.items()})
    return "update" if foldable else None
