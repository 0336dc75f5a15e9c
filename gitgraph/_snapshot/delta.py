"""A delta: one frame of records, arranged so that git never takes one for a rename of another.

If it did, a branch that adds a delta would conflict with one that folded a similar delta away.
So a salt, taken from the content, orders the records and each record's names.
"""

from collections.abc import Iterable, Iterator

import msgpack
import xxhash

from gitgraph._errors import DamagedError
from gitgraph._facts.record import Content, Record, unpack
from gitgraph._snapshot.directory import (
    MAX_ITEMS,
    MAX_NAMES,
    pack_entries,
    unpack_contents,
    unpack_entries,
)
from gitgraph._snapshot.envelope import DELTA, HEADER_BYTES, compress, decompress, seal

DELTA_FOLDER = ".codegraph/delta"
_MAX_RAW_BYTES = 16 << 20
_LONG_BODY_BYTES = 32 << 10
_LEVEL = 15


def _shuffled(count: int, salt: int) -> list[int]:
    digest = xxhash.xxh32_intdigest
    return sorted(range(count), key=lambda index: digest(index.to_bytes(4, "little"), salt))


def _encode(records: list[Record]) -> bytes:
    hasher = xxhash.xxh32()
    for record in records:
        hasher.update(" ".join(record.key).encode())
    salt = hasher.intdigest()
    records = [records[index] for index in _shuffled(len(records), salt)]
    parts = []
    for names, roles, body in [record.content for record in records]:
        listed, order = names.split(b"\0"), _shuffled(len(roles), salt)
        parts += [b"\0".join([listed[i] for i in order]), bytes([roles[i] for i in order]), body]
    data = msgpack.packb([salt, *pack_entries(records), parts])
    return seal(DELTA, [compress(data, _LEVEL, _block_bytes(records, salt))])


def _block_bytes(records: list[Record], salt: int) -> int:
    """Bodies are not shuffled. One that is long, or has too few names beside it to stir the
    compressor, would give the same bytes whatever the salt, so the salt moves the blocks' ends."""
    plain = [
        len(body)
        for names, _, body in [record.content for record in records]
        if len(body) > min(_LONG_BODY_BYTES, 1024 + 8 * len(names))
    ]
    if not plain:
        return 0
    least = min(4096, max(plain) // 4)
    return least + salt % least


def encode_deltas(records: Iterable[Record]) -> Iterator[tuple[str, bytes]]:
    """The path and bytes of the delta that holds `records`; of several, if they are too many."""
    batches: list[list[Record]] = []
    room = names = 0
    for record in sorted(records):
        size = record.content.size + len(record.note) + 64
        if size > room or len(record.content.roles) > names:
            batches.append([])
            room, names = _MAX_RAW_BYTES, MAX_NAMES
        batches[-1].append(record)
        room -= size
        names -= len(record.content.roles)
    for data in map(_encode, batches):
        yield delta_path(data), data


def delta_path(data: bytes) -> str:
    return f"{DELTA_FOLDER}/{xxhash.xxh3_64_hexdigest(data)}.zst"


class Delta:
    def __init__(self, data: bytes) -> None:
        fields = unpack(decompress(data[HEADER_BYTES:]), arrays=4, items=MAX_ITEMS)
        if type(fields) is not list or len(fields) != 5 or type(fields[0]) is not int:
            raise DamagedError("its data is malformed")
        self._salt = fields[0] & 0xFFFFFFFF
        self.entries = unpack_entries(*fields[1:4])
        self._contents = unpack_contents(fields[4], len(self.entries))
        if sum([len(content.roles) for content in self._contents]) > MAX_NAMES:
            raise DamagedError("it holds too many names")

    def records(self) -> Iterator[Record]:
        for (key, note), (names, roles, body) in zip(self.entries, self._contents, strict=True):
            order = _shuffled(len(roles), self._salt)
            places = sorted(range(len(order)), key=order.__getitem__)
            listed = names.split(b"\0")
            restored = b"\0".join([listed[i] for i in places]), bytes([roles[i] for i in places])
            yield Record(key, note, Content(*restored, body))
