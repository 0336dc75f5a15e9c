"""A record: one blob's facts as bytes. It can be stored and indexed without being understood."""

from typing import Any, NamedTuple

import msgpack
import xxhash

from gitgraph._errors import DamagedError

#: Roles of a name in a record.
DEFINED, USED, ALIASED = 1, 2, 4
#: How the note of a record starts when only some of the file could be read.
PARTLY = "partly read: "
#: Ends the extractor of a record that only says that parsing crashed or timed out. That may be
#: one machine's trouble, so such a record spares the hook from trying again, but not a reader.
FAILED = "!"
MAX_RECORD_BYTES = 12 << 20
_MAX_ARRAY = 8_000_000

#: The blob's id, and the extractor as "language/version".
Key = tuple[str, str]


class Content(NamedTuple):
    #: UTF-8 strings, with NUL between them.
    names: bytes = b""
    #: One byte for each name.
    roles: bytes = b""
    #: Empty for a file that was skipped.
    body: bytes = b""

    @property
    def size(self) -> int:
        return len(self.names) + len(self.roles) + len(self.body)


class Record(NamedTuple):
    key: Key
    #: Why the file, or some of it, was left out; otherwise empty.
    note: str
    content: Content = Content()


def term(role: int, name: bytes) -> int:
    """The number under which an index lists the records where `name` has `role`."""
    return xxhash.xxh32_intdigest(name, role)


def terms(content: Content) -> set[int]:
    digest = xxhash.xxh32_intdigest
    named = list(zip(content.names.split(b"\0"), content.roles, strict=False))
    return {
        digest(name, role)
        for role in (DEFINED, USED, ALIASED)
        for name, roles in named
        if roles & role
    }


def unpack(data: bytes, arrays: int) -> Any:
    """Untrusted msgpack, with at most `arrays` arrays and no maps: a few bytes of those can
    otherwise ask for gigabytes."""

    def count(array: list[Any]) -> list[Any]:
        nonlocal arrays
        arrays -= 1
        if arrays < 0:
            raise ValueError("too many arrays")
        return array

    def refuse(*_: object) -> None:
        raise ValueError("unexpected map or extension")

    try:
        return msgpack.unpackb(
            data,
            list_hook=count,
            object_hook=refuse,
            ext_hook=refuse,
            max_map_len=0,
            max_ext_len=0,
            max_array_len=min(_MAX_ARRAY, len(data)),
        )
    except (ValueError, msgpack.UnpackException) as error:
        raise DamagedError("its data is malformed") from error
