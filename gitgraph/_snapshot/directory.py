"""The list of keys at the start of a base or a delta."""

from collections.abc import Collection, Iterable, Sequence
from itertools import compress
from typing import Any

from gitgraph._errors import DamagedError
from gitgraph._facts.record import MAX_RECORD_BYTES, Content, Key, Record

#: Each record's key and note.
Entries = list[tuple[Key, str]]
MAX_RECORDS = 500_000
#: In a directory, a block or a delta: a label, its number and three parts for each record.
MAX_ITEMS = 5 * MAX_RECORDS + 8
#: In a delta, or in a record of a base.
MAX_NAMES = 2_000_000
_MAX_NOTE = 200


def pack_entries(records: Sequence[Record]) -> list[Any]:
    labels = [f"{record.key[1]} {record.note[:_MAX_NOTE]}".strip() for record in records]
    numbers = {label: number for number, label in enumerate(dict.fromkeys(labels))}
    blobs = b"".join([bytes.fromhex(record.key[0]) for record in records])
    return [list(numbers), [numbers[label] for label in labels], blobs]


def unpack_entries(
    labels: Any, numbers: Any, blobs: Any, among: Collection[str] | None = None
) -> Entries:
    checked(labels, str)
    checked(numbers, int)
    if type(blobs) is not bytes or len(numbers) > MAX_RECORDS or len(labels) > len(numbers):
        raise DamagedError("its list of keys is malformed")
    width = len(blobs) // len(numbers) if numbers else 20
    in_range = not numbers or 0 <= min(numbers) <= max(numbers) < len(labels)
    if width not in (20, 32) or len(blobs) != width * len(numbers) or not in_range:
        raise DamagedError("its list of keys is malformed")
    split = [label[: 2 * _MAX_NOTE].partition(" ") for label in labels]
    slots: Iterable[int] = range(len(numbers))
    ids = blobs.hex(" ", width).split()
    if among is not None:
        slots = compress(slots, map(among.__contains__, ids))
    return [((ids[i], split[numbers[i]][0]), split[numbers[i]][2]) for i in slots]


def checked(items: Any, kind: type, count: int | None = None) -> list[Any]:
    """`items`, if it is a list of `kind`."""
    if type(items) is not list or set(map(type, items)) - {kind} or count not in (None, len(items)):
        raise DamagedError("its data is malformed")
    return items


def unpack_contents(parts: Any, count: int) -> list[Content]:
    flat = checked(parts, bytes, 3 * count)
    contents = list(map(Content, flat[::3], flat[1::3], flat[2::3]))
    for content in contents:
        names = content.names.count(b"\0") + 1 if content.body or content.names else 0
        if len(content.roles) != names or names > MAX_NAMES or content.size > MAX_RECORD_BYTES:
            raise DamagedError("a record in it is malformed")
    return contents
