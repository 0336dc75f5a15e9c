"""Bringing the index of words in line with a view.

A segment is never added to. A changed file is struck out of its segment and goes into a new one.
"""

import sqlite3
from collections import Counter, deque
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing
from itertools import islice

from gitgraph._git.objects import blob_id, read_blobs
from gitgraph._git.partial import unfetched
from gitgraph._git.repository import encode_path
from gitgraph._git.worktree import read_source
from gitgraph._index.reader import IndexReader
from gitgraph._processes import Worker, cores
from gitgraph._questions.retrieval import segments
from gitgraph._questions.retrieval.segments import Builder, Segment, Source

_MAX_SOURCE_BYTES = 256 << 20
#: Fewer files are not worth another process.
MANY_FILES = 200
_BATCH = 32
#: While the other process has so many batches to do, this one does the next itself.
_BACKLOG = 3
_NUMBER_BYTES = 8


def update(reader: IndexReader, db: sqlite3.Connection) -> None:
    wanted = {
        file.number: b"\0".join([encode_path(file.path), file.blob.encode(), file.tag.encode()])
        for file in reader.files.values()
        if file.is_code
    }
    kept = _strike_out(db, wanted)
    lacking = {file: reader.file(file).blob for file in wanted if file not in kept}
    # What the other process fails at is done here, so that its error is raised.
    for in_parallel in (True, False) if len(lacking) >= MANY_FILES and cores() > 1 else (False,):
        build = _build_in_parallel if in_parallel else _build
        with closing(build(reader, _batches(reader, dict(lacking)))) as built:
            for segment in built:
                _store(db, segment, wanted)
                for text in segment.texts:
                    del lacking[text[0]]


def _strike_out(db: sqlite3.Connection, wanted: Mapping[int, bytes]) -> set[int]:
    """Remove the files that are to be indexed again or are gone, and return the others."""
    texts = db.execute("SELECT id, version, segment, first, last FROM texts").fetchall()
    live = Counter([segment for file, version, segment, *_ in texts if wanted.get(file) == version])
    coming = len(wanted) - live.total()
    sizes = dict(db.execute("SELECT id, size FROM segments"))
    # One that is half dead, or no larger than the new one, joins that. So there are always few.
    for segment in sorted(sizes, key=live.__getitem__):
        if live[segment] <= coming or 2 * live[segment] < sizes[segment]:
            coming += live.pop(segment, 0)
            db.execute("DELETE FROM segments WHERE id = ?", (segment,))
            db.execute("DELETE FROM postings WHERE segment = ?", (segment,))
    kept = set()
    for file, version, segment, first, last in texts:
        if segment in live and wanted.get(file) == version:
            kept.add(file)
            continue
        db.execute("DELETE FROM texts WHERE id = ?", (file,))
        for column in ("symbols", "files") if segment in live else ():
            with db.blobopen("segments", column, segment) as numbers:
                numbers.seek(first * _NUMBER_BYTES)
                numbers.write(bytes((last - first) * _NUMBER_BYTES))
    return kept


def _store(db: sqlite3.Connection, segment: Segment, versions: Mapping[int, bytes]) -> None:
    row = (len(segment.texts), segment.symbols, segment.files, segment.lengths)
    number = db.execute("INSERT INTO segments VALUES (NULL, ?, ?, ?, ?)", row).lastrowid
    texts = [(file, versions[file], number, *rest) for file, *rest in segment.texts]
    db.executemany("INSERT INTO texts VALUES (?, ?, ?, ?, ?, ?, ?, ?)", texts)
    postings = [(number, *bucket) for bucket in segment.buckets.items()]
    db.executemany("INSERT INTO postings VALUES (?, ?, ?)", postings)


def _batches(reader: IndexReader, blobs: Mapping[int, str]) -> Iterator[list[Source]]:
    sources, done = _sources(reader, blobs), 0
    while batch := dict(islice(sources, _BATCH)):
        yield [
            (f, reader.path(f), tuple(reader.graph.record(f)), data) for f, data in batch.items()
        ]
        done += len(batch)
        reader.reporter.progress("Indexing words", done, len(blobs))


def _add(reader: IndexReader, builder: Builder, batch: list[Source]) -> Iterator[Segment]:
    for source in batch:
        with reader.graph.reading(source[0]):
            full = builder.add([source])
        yield from full


def _build(reader: IndexReader, batches: Iterator[list[Source]]) -> Generator[Segment, None, None]:
    builder = Builder()
    for batch in batches:
        yield from _add(reader, builder, batch)
    yield from builder.close()


def _build_in_parallel(
    reader: IndexReader, batches: Iterator[list[Source]]
) -> Generator[Segment, None, None]:
    """This process reads the files, and counts words whenever the other has enough to do."""
    from concurrent.futures import Future, ThreadPoolExecutor

    builder = Builder()
    asked: deque[Future[list[tuple[object, ...]] | None]] = deque()

    def ask(batch: list[Source]) -> None:
        # With a thread for each direction, the other process never waits for this one.
        writer.submit(worker.tell, *batch)
        asked.append(listener.submit(worker.answer))

    def answer() -> Iterator[Segment]:
        return map(Segment._make, asked.popleft().result() or ())

    with ThreadPoolExecutor(1) as writer, ThreadPoolExecutor(1) as listener:
        try:
            writer.submit(int), listener.submit(int)
            worker = Worker(segments.__name__)
        except (OSError, RuntimeError):  # the system allows no more processes or threads
            return
        with closing(worker):
            for batch in batches:
                while asked and asked[0].done():
                    yield from answer()
                if len(asked) < _BACKLOG:
                    ask(batch)
                else:
                    yield from _add(reader, builder, batch)
            ask([])
            yield from builder.close()
            while asked:
                yield from answer()


def _sources(reader: IndexReader, blobs: Mapping[int, str]) -> Iterator[tuple[int, bytes]]:
    """The content that the view means, even if the work tree has moved on since it looked."""
    repository = reader.view.repository
    root = repository.root if reader.view.checked_out else None

    def on_disk(file: int) -> bytes | None:
        path = reader.path(file)
        return read_source(repository, path, _MAX_SOURCE_BYTES) if root else None

    elsewhere: dict[str, list[int]] = {}
    for file, blob in blobs.items():
        data = on_disk(file)
        if data is not None and blob_id(repository, data) == blob:
            yield file, data
        else:
            elsewhere.setdefault(blob, []).append(file)
    absent = unfetched(repository, elsewhere) if root else set()
    for blob, data in read_blobs(repository, [blob for blob in elsewhere if blob not in absent]):
        for file in elsewhere.pop(blob):
            yield file, data
    # An edit that git would filter, as by changing its line ends, is in no object.
    for files in elsewhere.values():
        for file in files:
            if (data := on_disk(file)) is not None:
                yield file, data
