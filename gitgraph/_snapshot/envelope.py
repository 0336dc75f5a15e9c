"""The header and checksum that every snapshot file has, and bounded decompression."""

import struct
from typing import NamedTuple

import xxhash
import zstandard

from gitgraph._errors import DamagedError

FORMAT_VERSION = 1
BASE, DELTA = 1, 2
#: Hosts refuse files past 100 MB, so no honest one is larger.
MAX_FILE_BYTES = 100 << 20
MAX_FRAME_BYTES = 32 << 20

# A skippable zstd frame, so that the whole file is a stream that `zstd -d` accepts.
_HEADER = struct.Struct("<II2sBBIQ")
HEADER_BYTES = _HEADER.size
_MAGIC, _SIGNATURE = 0x184D2A57, b"gg"
_SKIPPED_BYTES = HEADER_BYTES - 8


class NewerFormatError(DamagedError):
    """A later release wrote the file. It is of no use here, and must be left alone."""


class Header(NamedTuple):
    layout: int
    #: The size of the first frame.
    directory_bytes: int
    checksum: int


def seal(layout: int, frames: list[bytes]) -> bytes:
    body = b"".join(frames)
    fields = (FORMAT_VERSION, layout, len(frames[0]), xxhash.xxh3_64_intdigest(body))
    return _HEADER.pack(_MAGIC, _SKIPPED_BYTES, _SIGNATURE, *fields) + body


def read_header(data: bytes) -> Header:
    if data.startswith(b"version https://git-lfs"):
        raise DamagedError("it is a Git LFS pointer")
    if data.startswith(b"<<<<<<<"):
        raise DamagedError("it has conflict markers")
    if len(data) < HEADER_BYTES:
        raise DamagedError("it is cut short")
    magic, skipped, signature, version, *fields = _HEADER.unpack_from(data)
    if (magic, signature) != (_MAGIC, _SIGNATURE):
        raise DamagedError("it is not a snapshot file")
    if version > FORMAT_VERSION:
        raise NewerFormatError(f"it has format {version}, from a newer gitgraph")
    if version < 1 or skipped != _SKIPPED_BYTES or fields[0] not in (BASE, DELTA):
        raise DamagedError("its header is malformed")
    return Header(*fields)


def unseal(data: bytes) -> Header:
    header = read_header(data)
    if xxhash.xxh3_64_intdigest(memoryview(data)[HEADER_BYTES:]) != header.checksum:
        raise DamagedError("its checksum does not match")
    return header


def compress(data: bytes, level: int, block_bytes: int = 0) -> bytes:
    """One frame. With `block_bytes`, zstd starts a new block after each so many bytes."""
    compressor = zstandard.ZstdCompressor(level=level)
    if not block_bytes:
        return compressor.compress(data)
    stream, pieces = compressor.compressobj(size=len(data)), []
    for start in range(0, len(data), block_bytes):
        pieces.append(stream.compress(data[start : start + block_bytes]))
        pieces.append(stream.flush(zstandard.COMPRESSOBJ_FLUSH_BLOCK))
    return b"".join([*pieces, stream.flush()])


def decompress(frame: bytes) -> bytes:
    """A frame must state its size, which is checked before any memory is set aside."""
    try:
        if not 0 <= zstandard.frame_content_size(frame) <= MAX_FRAME_BYTES:
            raise DamagedError("it would decompress to too much")
        return zstandard.ZstdDecompressor().decompress(frame, allow_extra_data=False)
    except zstandard.ZstdError as error:
        raise DamagedError("it does not decompress") from error
