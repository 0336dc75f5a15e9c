"""What a file's edges depend on, so that a change relinks only the files that could notice it.

Each thing that a linker can look at has a key of 32 bits. Two things may share one, which at worst
relinks a file needlessly.
"""

import zlib
from array import array
from collections.abc import Callable, Collection, Hashable, Iterable
from enum import StrEnum
from functools import reduce
from operator import or_
from typing import Any, TypeVar

_T = TypeVar("_T")
#: Keys that need this much room, as those of a source with thousands of headers, become a filter.
_FILTER_BYTES = 8192
_FILTER_MASK = 8 * _FILTER_BYTES - 1
#: A number with this bit is no key, but a filter that stands for many.
_IS_FILTER = 1 << 8 * _FILTER_BYTES
#: A group of this many members, such as a barrel's modules, is expanded once for all its users.
_LARGE_GROUP = 128


class Look(StrEnum):
    """A kind of thing that a linker can look at."""

    INTERFACE = "i"
    #: All of a file's facts but their lines.
    BODY = "B"
    #: Which files use a name.
    USERS = "u"
    #: That one file uses a name; the subject is `use_of` them.
    USE = "U"
    DEFINERS = "d"
    METHOD_DEFINERS = "m"
    SIZE = "z"
    PATH = "p"
    STEM = "s"
    FILENAME = "n"
    SUFFIX = "x"
    ANY_SUFFIX = "X"
    FILES_IN = "l"
    SUFFIX_IN = "L"
    FILES_BELOW = "b"
    FOLDER = "f"
    FOLDER_NAME = "F"


def dependency(family: str, look: Look, subject: str) -> int:
    """Return the key of one look at the files of a family of languages."""
    return zlib.crc32(f"{family} {look}{subject}".encode(errors="replace"))


def use_of(path: str, name: str) -> str:
    return f"{path}\0{name}"


class Recorder:
    """Collects the keys of one file's linking.

    The looks behind a result that is kept form a group, with a negative number. A file that reuses
    the result records that number alone.
    """

    def __init__(self, family: str) -> None:
        self.family = family
        #: The keys and groups of the innermost result that is being worked out.
        self.current: set[int] = set()
        self._groups: dict[int, frozenset[int]] = {}
        self._numbers: dict[frozenset[int], int] = {}
        self._large: dict[int, set[int] | None] = {}
        self._kept: dict[Hashable, tuple[Any, int]] = {}

    def note(self, look: Look, subject: str) -> None:
        self.current.add(dependency(self.family, look, subject))

    def group(self, members: Collection[int]) -> int:
        """Return one number that stands for these keys and groups."""
        if len(members) < 2:
            return next(iter(members), 0)
        # Most results have looked at the same few files as many others.
        together = frozenset(members)
        number = self._numbers.get(together)
        if number is None:
            number = self._numbers[together] = ~len(self._groups)
            self._groups[number] = together
            if len(members) >= _LARGE_GROUP:
                self._large[number] = None
        return number

    def recorded(self, compute: Callable[[], _T]) -> tuple[_T, int]:
        """Return `compute()`, and the group of its looks, which is the caller's to record."""
        outer, self.current = self.current, set()
        try:
            return compute(), self.group(self.current)
        finally:
            self.current = outer

    def cached(self, key: Hashable, compute: Callable[[], _T]) -> _T:
        """Return `compute()`, worked out once for each key, and record its looks every time."""
        entry = self._kept.get(key)
        if entry is None:
            entry = self._kept[key] = self.recorded(compute)
        self.current.add(entry[1])
        result: _T = entry[0]
        return result

    def keys(self) -> set[int]:
        """Return the keys and filters that `current` stands for."""
        return self._expanded(self.current)

    def _expanded(self, fresh: set[int]) -> set[int]:
        groups, keys, seen = self._groups, set[int](), set[int]()
        while fresh:
            inner = groups.keys() & fresh
            keys |= fresh - inner
            inner -= seen
            seen |= inner
            for number in self._large.keys() & inner:
                inner.remove(number)
                keys |= self._expanded_large(number)
            fresh = set().union(*map(groups.__getitem__, inner))
        return keys

    def _expanded_large(self, number: int) -> set[int]:
        keys = self._large[number]
        if keys is None:
            keys = self._expanded(set(self._groups[number]))
            if len(packed := pack(keys)) == _FILTER_BYTES:
                keys = {int.from_bytes(packed, "little") | _IS_FILTER}
            self._large[number] = keys
        return keys


def _places(key: int) -> list[int]:
    first, step = key & 0xFFFF, key >> 16 | 1
    return [first + turn * step & _FILTER_MASK for turn in range(4)]


def pack(keys: Iterable[int], earlier: bytes = b"") -> bytes:
    """Return the stored form of keys and filters, together with what was packed `earlier`."""
    keys, merged = set(keys), 0
    if len(earlier) < _FILTER_BYTES:
        keys.update(array("I", earlier))
    else:
        merged = int.from_bytes(earlier, "little") | _IS_FILTER
    if max(keys, default=0) >= _IS_FILTER:
        filters = {key for key in keys if key >= _IS_FILTER}
        keys -= filters
        merged = reduce(or_, filters, merged)
    if not merged and len(exact := array("I", keys).tobytes()) < _FILTER_BYTES:
        return exact
    bits = bytearray((merged & ~_IS_FILTER).to_bytes(_FILTER_BYTES, "little"))
    for key in keys:
        for place in _places(key):
            bits[place >> 3] |= 1 << (place & 7)
    return bytes(bits)


def has_any(packed: bytes, keys: set[int]) -> bool:
    """Return whether one of `keys` may be among the packed ones."""
    if len(packed) < _FILTER_BYTES:
        return not keys.isdisjoint(array("I", packed))
    return any(all(packed[at >> 3] >> (at & 7) & 1 for at in _places(key)) for key in keys)
