"""Reading, making and forging snapshot files."""

import msgpack

from gitgraph._git.objects import blob_id
from gitgraph._git.repository import Repository
from gitgraph._languages import Detector
from gitgraph._reporter import Reporter
from gitgraph._settings import Settings
from gitgraph._snapshot.base import BASE_PATH, encode_base
from gitgraph._snapshot.delta import encode_deltas
from gitgraph._snapshot.envelope import (
    BASE,
    HEADER_BYTES,
    compress,
    decompress,
    read_header,
    seal,
)
from gitgraph._snapshot.extraction import Extraction
from gitgraph._snapshot.reading import open_pack


def extract(repo, texts):
    """The record of each Python text. Git does not get the blobs."""
    repository, tag = Repository(str(repo.path)), Detector({}).tag("any.py")
    blobs = [blob_id(repository, text.encode()) for text in texts]
    unsaved = {blob: text.encode() for blob, text in zip(blobs, texts, strict=True)}
    extraction = Extraction(repository, [(blob, tag) for blob in blobs], Settings(), unsaved)
    found = {record.key[0]: record for record in extraction.records(Reporter())}
    return [found[blob] for blob in blobs]


def read(repo, path):
    return (repo.path / path).read_bytes()


def records_in(repo, pattern="**/*.zst"):
    files = sorted((repo.path / ".codegraph").glob(pattern))
    return [record for file in files for record in open_pack(file.read_bytes()).records()]


def recorded_blobs(repo):
    return {record.key[0] for record in records_in(repo)}


def as_base(records):
    (data,) = encode_base(records)
    return {BASE_PATH: data}


def as_delta(records):
    return dict(encode_deltas(records))


def plant(repo, files):
    """Commit files behind the hook's back."""
    repo.commit(files, "--no-verify", "--allow-empty")


def pile_up(repo, count, name="piled"):
    """Commit `count` files with a delta each, as that many commits would have."""
    sources = {f"{name}_{i}.py": f"def {name}_{i}(): ...\n" for i in range(count)}
    deltas = [as_delta([record]) for record in extract(repo, list(sources.values()))]
    plant(repo, sources | {path: data for delta in deltas for path, data in delta.items()})


def take_apart(data):
    """The layout of a file, and the array in each of its frames."""
    header = read_header(data)
    start = HEADER_BYTES + header.directory_bytes
    arrays = [msgpack.unpackb(decompress(data[HEADER_BYTES:start]))]
    for size in arrays[0][4] if header.layout == BASE else ():
        arrays.append(msgpack.unpackb(decompress(data[start : start + size])))
        start += size
    return header.layout, arrays


def frame(value):
    return compress(msgpack.packb(value), 1)


def put_together(layout, arrays):
    """With a true checksum, and true sizes in a base's directory."""
    first, frames = arrays[0], [frame(array) for array in arrays[1:]]
    if layout == BASE:
        first = [*first[:4], [len(data) for data in frames]]
    return seal(layout, [frame(first), *frames])
