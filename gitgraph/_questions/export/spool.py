"""An export waits in a file, so that a slow reader holds no lock and a large graph takes no
memory."""

import io
import tempfile
from collections.abc import Iterable
from typing import IO

import zstandard


def spooled(chunks: Iterable[bytes]) -> IO[bytes]:
    spool = tempfile.TemporaryFile()  # noqa: SIM115
    try:
        compressor = zstandard.ZstdCompressor(-1, threads=1)  # beside the making of the chunks
        with compressor.stream_writer(spool, closefd=False) as writer:
            for chunk in chunks:
                writer.write(chunk)
        spool.seek(0)
    except BaseException:
        spool.close()
        raise
    return io.BufferedReader(zstandard.ZstdDecompressor().stream_reader(spool), 1 << 20)
