"""Opening snapshot files from git objects."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import closing

from gitgraph._errors import DamagedError
from gitgraph._git.objects import BlobStream, blob_sizes, read_blobs
from gitgraph._git.repository import Repository
from gitgraph._snapshot.base import Base
from gitgraph._snapshot.delta import Delta
from gitgraph._snapshot.directory import Entries
from gitgraph._snapshot.envelope import BASE, HEADER_BYTES, MAX_FILE_BYTES, read_header, unseal

Pack = Base | Delta
#: From this size on, the hook reads only the start of a base.
_LARGE_BYTES = 4 << 20


def open_pack(data: bytes) -> Pack:
    header = unseal(data)
    return Base.from_bytes(data, header) if header.layout == BASE else Delta(data)


def read_packs(
    repository: Repository, blobs: Iterable[str], sizes: dict[str, int] | None = None
) -> Iterator[tuple[str, bytes, Pack | DamagedError]]:
    """Each blob with its bytes, and either what it holds or why it cannot be read."""
    unread = dict.fromkeys(blobs)
    sizes = blob_sizes(repository, unread) if sizes is None else sizes
    readable = [blob for blob in unread if sizes.get(blob, MAX_FILE_BYTES + 1) <= MAX_FILE_BYTES]
    for blob, data in read_blobs(repository, readable):
        del unread[blob]
        try:
            yield blob, data, open_pack(data)
        except DamagedError as error:
            yield blob, data, error
    for blob in unread:
        too_large = sizes.get(blob, 0) > MAX_FILE_BYTES
        yield blob, b"", DamagedError("it is too large" if too_large else "git cannot produce it")


def read_keys(
    repository: Repository,
    blobs: Iterable[str],
    *,
    whole: bool,
    among: Collection[str] | None = None,
) -> dict[str, Entries | DamagedError]:
    """The keys of each file. Unless `whole`, the cost does not follow the size of a base."""
    blobs = list(blobs)
    sizes = blob_sizes(repository, blobs)
    found: dict[str, Entries | DamagedError] = {}
    for blob, size in () if whole else sizes.items():
        if _LARGE_BYTES < size <= MAX_FILE_BYTES:
            entries = _base_keys(repository, blob, size, among)
            if entries is not None:
                found[blob] = entries
    for blob, _, pack in read_packs(repository, [b for b in blobs if b not in found], sizes):
        try:
            if isinstance(pack, Base):
                found[blob] = pack.entries_among(among)
            else:
                found[blob] = pack if isinstance(pack, DamagedError) else pack.entries
        except DamagedError as error:
            found[blob] = error
    return found


def _base_keys(
    repository: Repository, blob: str, size: int, among: Collection[str] | None
) -> Entries | None:
    with closing(BlobStream(repository, blob)) as stream:
        try:
            header = read_header(stream.read(HEADER_BYTES))
            if header.layout != BASE or header.directory_bytes > size:
                return None
            base = Base(stream.read(header.directory_bytes), lambda _: b"")
            whole = HEADER_BYTES + header.directory_bytes + sum(base.sizes) == size
            return base.entries_among(among) if whole else None
        except DamagedError:
            return None
