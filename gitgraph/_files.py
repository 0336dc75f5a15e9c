"""Writing files so that a crash leaves no half of one and no symbolic link is followed."""

import os
from contextlib import suppress


def write_atomically(path: str, data: bytes, *, mode: int = 0o666, scratch: str = "") -> None:
    """Replace `path`, even if it is a link. The draft goes in `scratch`, or else beside it."""
    draft = os.path.join(scratch or os.path.dirname(path), f".gitgraph-{os.urandom(6).hex()}.tmp")
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
    try:
        with open(os.open(draft, flags, mode), "wb") as file:
            file.write(data)
        try:
            os.replace(draft, path)
        except OSError:
            if not scratch:
                raise
            # The scratch folder may be on another file system.
            write_atomically(path, data, mode=mode)
    finally:
        with suppress(OSError):
            os.unlink(draft)
