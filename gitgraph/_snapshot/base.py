"""A base: a directory, an index from names to records, and blocks of records.

Each of those is a frame of its own, so a question decodes only what can mention its name.
"""

from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import accumulate, chain
from operator import sub

import msgpack
import xxhash

from gitgraph._errors import DamagedError
from gitgraph._facts.record import Content, Record, terms, unpack
from gitgraph._snapshot.directory import (
    MAX_ITEMS,
    Entries,
    checked,
    pack_entries,
    unpack_contents,
    unpack_entries,
)
from gitgraph._snapshot.envelope import BASE, HEADER_BYTES, Header, compress, decompress, seal

BASE_PATH = ".codegraph/graph.zst"
#: A base with no records. It is spelled out so that no version of zstd can change a byte of it.
EMPTY_BASE = bytes.fromhex(
    "572a4d181000000067670101110000004c98a45c77d4bd93"  # the header
    "28b52ffd2008410000959090c400909116"  # the directory
    "28b52ffd6005076500002892dc0800900100fdff8008"  # one shard
)
_BLOCK_BYTES = 64 << 10
#: Compressed records in one file. With its index, it stays below the 50 MB at which hosts warn.
PART_BYTES = 28 << 20
_PART_RECORDS = 100_000
_SHARD_BUCKETS = 2048
#: Decoded blocks, and shards, are kept up to this much memory. A small frame can decode to a lot.
_CACHED_BYTES = 48 << 20
#: The first level takes six times as long as the second, for 5% less, so it only has the start of
#: a part: all of a small base.
_LEVEL, _QUICK_LEVEL, _QUICK_FROM_BYTES = 14, 8, 256 << 10


def part_path(number: int) -> str:
    return BASE_PATH if number == 1 else f".codegraph/graph-{number}.zst"


def unique_part_path(data: bytes) -> str:
    """Return a path that no other content has, so that adding it cannot conflict."""
    return f".codegraph/graph-{xxhash.xxh3_64_intdigest(data)}.zst"


class _Part:
    def __init__(self) -> None:
        self.records: list[Record] = []
        self.counts: list[int] = []
        self.blocks: list[bytes] = []
        self.postings: defaultdict[int, list[int]] = defaultdict(list)
        self.bytes = 0
        self._open: list[bytes] = []
        self._open_bytes = 0

    def add(self, record: Record) -> None:
        slot = len(self.records)
        for slots in map(self.postings.__getitem__, terms(record.content)):
            slots.append(slot)
        self.records.append(Record(record.key, record.note))
        self._open += record.content
        self._open_bytes += record.content.size
        if self._open_bytes >= _BLOCK_BYTES:
            self._close_block()

    def _compressed(self, items: Sequence[object]) -> bytes:
        level = _LEVEL if self.bytes < _QUICK_FROM_BYTES else _QUICK_LEVEL
        return compress(msgpack.packb(items), level)

    def _close_block(self) -> None:
        if self._open:
            self.counts.append(len(self._open) // 3)
            self.blocks.append(self._compressed(self._open))
            self.bytes += len(self.blocks[-1])
            self._open, self._open_bytes = [], 0

    def finish(self) -> bytes:
        self._close_block()
        # Four buckets for each name, so that a rare name seldom shares one with a common name.
        shard_count = 1 + 4 * len(self.postings) // _SHARD_BUCKETS
        size = shard_count * _SHARD_BUCKETS
        buckets: list[Sequence[int]] = [()] * size
        for term, slots in self.postings.items():
            shared = buckets[term % size]
            buckets[term % size] = sorted({*shared, *slots}) if shared else slots
        shards = []
        for first in range(0, size, _SHARD_BUCKETS):
            shard = buckets[first : first + _SHARD_BUCKETS]
            steps: list[int] = []
            for listed in filter(None, shard):
                steps.append(listed[0])
                if len(listed) > 1:
                    steps += map(sub, listed[1:], listed)
            shards.append(self._compressed([list(map(len, shard)), steps]))
        frames = [*self.blocks, *shards]
        directory = [*pack_entries(self.records), self.counts, list(map(len, frames))]
        return seal(BASE, [self._compressed(directory), *frames])


def encode_base(records: Iterable[Record], part_bytes: int | None = PART_BYTES) -> Iterator[bytes]:
    """The files of a base, with the records in the order given."""
    part = _Part()
    for record in records:
        if part_bytes and (part.bytes >= part_bytes or len(part.records) >= _PART_RECORDS):
            yield part.finish()
            part = _Part()
        part.add(record)
    yield part.finish()


class Base:
    """Reads a base through `read_frame`, which gives the frame with that number after the
    directory."""

    def __init__(self, directory: bytes, read_frame: Callable[[int], bytes]) -> None:
        fields = unpack(decompress(directory), arrays=5, items=MAX_ITEMS)
        if type(fields) is not list or len(fields) != 5:
            raise DamagedError("its directory is malformed")
        self._keys = fields[:3]
        self._counts, self.sizes = checked(fields[3], int), checked(fields[4], int)
        self._starts = list(accumulate(self._counts, initial=0))
        self._shard_count = len(self.sizes) - len(self._counts)
        sound = self._shard_count > 0 and min(self._counts + self.sizes) > 0
        if not sound or self._starts[-1] != len(checked(fields[1], int)):
            raise DamagedError("its directory is malformed")
        self._read_frame = read_frame
        self._blocks: dict[int, list[Content]] = {}
        self._listed: dict[int, frozenset[int]] = {}
        self._shards: dict[int, tuple[array[int], array[int]]] = {}
        self._block_bytes = self._shard_bytes = 0

    @classmethod
    def from_bytes(cls, data: bytes, header: Header) -> "Base":
        end = HEADER_BYTES + header.directory_bytes
        base = cls(data[HEADER_BYTES:end], lambda number: data[starts[number] : starts[number + 1]])
        starts = list(accumulate(base.sizes, initial=end))
        if starts[-1] != len(data):
            raise DamagedError("it is cut short")
        return base

    @property
    def entries(self) -> Entries:
        return self.entries_among(None)

    def entries_among(self, blobs: Collection[str] | None) -> Entries:
        """Those of these blobs, and maybe more."""
        labels, numbers, ids = self._keys
        return unpack_entries(labels, numbers, ids, blobs)

    def frames(self) -> Iterator[bytes]:
        return map(self._read_frame, range(len(self.sizes)))

    def _block(self, number: int) -> list[Content]:
        parts = unpack(decompress(self._read_frame(number)), arrays=1, items=MAX_ITEMS)
        return unpack_contents(parts, self._counts[number])

    def content(self, slot: int) -> Content:
        number = bisect_right(self._starts, slot) - 1
        if number not in self._blocks:
            block = self._block(number)
            self._block_bytes += sum([content.size for content in block])
            while self._block_bytes > _CACHED_BYTES and self._blocks:
                oldest = self._blocks.pop(next(iter(self._blocks)))
                self._block_bytes -= sum([content.size for content in oldest])
            self._blocks[number] = block
        return self._blocks[number][slot - self._starts[number]]

    def records(self) -> Iterator[Record]:
        contents = chain.from_iterable(map(self._block, range(len(self._counts))))
        for (key, note), content in zip(self.entries, contents, strict=True):
            yield Record(key, note, content)

    def lists(self, slot: int, wanted: Iterable[int]) -> bool:
        """Whether the index of names leads to a record from each of these terms."""
        for term in wanted:
            if term not in self._listed:
                self._listed[term] = frozenset(self.slots(term))
            if slot not in self._listed[term]:
                return False
        return True

    def slots(self, term: int) -> list[int]:
        """The records that have the term, and a few that only share its bucket."""
        number, bucket = divmod(term % (self._shard_count * _SHARD_BUCKETS), _SHARD_BUCKETS)
        if number not in self._shards:
            shard = unpack(decompress(self._read_frame(len(self._counts) + number)), arrays=3)
            counts, steps = checked(shard, list, 2)
            ends = list(accumulate(checked(counts, int, _SHARD_BUCKETS), initial=0))
            sound = min(counts) >= 0 and max(counts) <= self._starts[-1]
            sound = sound and ends[-1] == len(checked(steps, int))
            if not sound or (steps and not 0 <= min(steps) <= max(steps) <= self._starts[-1]):
                raise DamagedError("its index of names is malformed")
            if self._shard_bytes > _CACHED_BYTES:
                self._shards.clear()
                self._shard_bytes = 0
            kind = "H" if max(ends[-1], self._starts[-1]) < 1 << 16 else "I"
            self._shards[number] = (array(kind, ends), array(kind, steps))
            self._shard_bytes += array(kind).itemsize * (len(steps) + len(ends))
        bounds, listed = self._shards[number]
        gaps = listed[bounds[bucket] : bounds[bucket + 1]]
        # Slots ascend. One that came twice would have its file linked twice.
        if gaps and (0 in gaps[1:] or sum(gaps) >= self._starts[-1]):
            raise DamagedError("its index of names is malformed")
        return list(accumulate(gaps))
