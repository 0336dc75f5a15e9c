"""`update` and `compact`: they stage snapshot files for a commit of their own."""

import os
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from gitgraph._errors import DamagedError, GitgraphError
from gitgraph._facts.precise import Precise, digest, encode_precise, place, precise_key, ranked
from gitgraph._facts.record import (
    FAILED,
    MAX_RECORD_BYTES,
    Content,
    Key,
    Record,
    detected_key,
    failed_key,
    source_key,
)
from gitgraph._git.listing import list_index, staged_changes
from gitgraph._git.objects import blob_id, blob_sizes, read_blobs
from gitgraph._git.partial import unfetched
from gitgraph._git.repository import Repository, decode_path
from gitgraph._reporter import Reporter
from gitgraph._results.reports import SnapshotReport
from gitgraph._shipped_files import shipped_text
from gitgraph._snapshot.abandoned import AbandonedDeltas
from gitgraph._snapshot.base import BASE_PATH, EMPTY_BASE, encode_base, part_path, unique_part_path
from gitgraph._snapshot.coverage import Coverage
from gitgraph._snapshot.delta import encode_deltas
from gitgraph._snapshot.envelope import NewerFormatError
from gitgraph._snapshot.extraction import Extraction, needs_detection
from gitgraph._snapshot.folding import to_fold
from gitgraph._snapshot.hook import still_lacking
from gitgraph._snapshot.inventory import FOLDER, Inventory, is_base, is_delta
from gitgraph._snapshot.kinds import PRECISE_RECORDS, RecordKind
from gitgraph._snapshot.liveness import Liveness, survives_reparsing
from gitgraph._snapshot.locking import one_at_a_time
from gitgraph._snapshot.reading import read_packs
from gitgraph._snapshot.staging import check_folders, stage
from gitgraph._snapshot.status import count_files, skipped_files

ATTRIBUTES_PATH = FOLDER + "/.gitattributes"


def _is_generated(path: str) -> bool:
    return is_base(path) or is_delta(path) or path == ATTRIBUTES_PATH


def _stamp(path: str) -> tuple[int, ...]:
    try:
        status = os.stat(path)
    except FileNotFoundError:
        return ()
    return status.st_ino, status.st_mtime_ns, status.st_size


class Upkeep:
    """One run over the staged tree."""

    def __init__(self, repository: Repository, reporter: Reporter) -> None:
        self._repository = repository
        self._reporter = reporter
        self._parsed = 0
        self._read_index()

    def _read_index(self) -> None:
        repository = self._repository
        self._index_stamp = _stamp(repository.index_file)
        listing = list_index(repository)
        check_folders(repository, listing)
        self._staged = staged_changes(repository)
        unmerged = [path for path, change in self._staged.items() if change == "U"]
        if conflicts := [path for path in unmerged if not _is_generated(path)]:
            raise GitgraphError(f"{conflicts[0]} has a merge conflict; resolve and stage it first")
        self._unmerged = unmerged
        self.inventory = Inventory.stored(repository, listing)

    @contextmanager
    def _turn(self) -> Iterator[None]:
        with one_at_a_time(self._repository):
            if _stamp(self._repository.index_file) != self._index_stamp:
                self._read_index()
            self._coverage = Coverage.read(self._repository, self.inventory, whole=True)
            self._liveness = Liveness(self.inventory, self._coverage.notes)
            yield

    def update(self) -> SnapshotReport:
        with self._turn():
            return self._update()

    def compact(self, *, reparse: bool = False) -> SnapshotReport:
        with self._turn():
            return self._compact(reparse=reparse)

    def adopt(self, seconds: float | None = None) -> SnapshotReport:
        """Stage a first snapshot that merges with anybody else's, even with no merge driver.

        The first part of its base is empty, and so the same for all; the others have unique
        paths. No file is begun after `seconds`.
        """
        with self._turn():
            extraction, records = self._extract((), seconds)
            if left := len(extraction.keys) - len(records):
                self._reporter.warn(still_lacking(left))
            parts = self._encode_base(records) if records else ()
            added = {BASE_PATH: EMPTY_BASE} | {unique_part_path(data): data for data in parts}
            return self._finish(added, (), extraction, records)

    def add_precise(self, found: dict[tuple[str, str], Precise]) -> tuple[int, list[str]]:
        contents = {where: encode_precise(precise) for where, precise in found.items()}
        return self.add_records(PRECISE_RECORDS, contents)

    def add_records(
        self, kind: RecordKind, found: dict[tuple[str, str], Content]
    ) -> tuple[int, list[str]]:
        """Stage the records, by path and blob, that say something new, and return their number
        and the staged files."""
        with self._turn():
            stored, current = self._coverage.notes, defaultdict(list)
            for path, key in kind.live({path: (blob, "") for path, blob in found}, stored):
                current[path].append((key[0], key[1].rpartition("/")[2]))
            latest = defaultdict[str, int](int)
            for (_, where), (generation, _), _ in ranked(stored, kind.prefix):
                latest[where] = max(latest[where], generation)
            records = [
                Record(
                    precise_key(blob, path, latest[place(path)] + 1, content, kind.prefix),
                    "",
                    content,
                )
                for (path, blob), content in found.items()
                if content.size <= MAX_RECORD_BYTES and current[path] != [(blob, digest(content))]
            ]
            added = dict(encode_deltas(records))
            stage(self._repository, added)
            return len(records), sorted(added)

    def _update(self) -> SnapshotReport:
        if not self.inventory.bases:
            raise GitgraphError("this branch has no snapshot; run `git graph init` first")
        damaged = self._damaged()
        if self._unmerged or any(path in self.inventory.bases for path in damaged):
            return self._compact(reparse=False)
        extraction, records = self._extract(self._coverage.notes.keys())
        fresh = [record for record in records if record.key not in self._coverage.notes]
        deltas = {p: blob for p, blob in self.inventory.deltas.items() if p in self._coverage.keys}
        sizes = blob_sizes(self._repository, deltas.values())
        is_live = self._liveness.__contains__
        dead = {path for path in deltas if not any(map(is_live, self._coverage.keys[path]))}
        going = to_fold({path: sizes[blob] for path, blob in deltas.items()}, dead)
        folded = {path: deltas[path] for path in going}
        kept = {
            key for path, keys in self._coverage.keys.items() if path not in folded for key in keys
        }
        carried = {r.key: r for r in self._live_records(folded) if r.key not in kept}
        for path in list(folded):
            # Written again by another zstd, it would be alike enough to pass for a rename.
            if not fresh and carried and carried.keys() == set(self._coverage.keys[path]):
                del folded[path]
                carried.clear()
        added = dict(encode_deltas([*carried.values(), *fresh]))
        return self._finish(added, [*damaged, *folded], extraction, fresh)

    def _compact(self, *, reparse: bool) -> SnapshotReport:
        for path, error in self._coverage.unreadable.items():
            if isinstance(error, NewerFormatError):
                raise GitgraphError(
                    f"cannot rewrite the base without {path}: {error}; upgrade first"
                )
        bases = {} if reparse else self.inventory.bases
        stored = {record.key: record for record in self._live_records(bases)}
        whole = sum([len(self._coverage.keys.get(path, ())) for path in bases]) == len(stored)
        whole = (
            whole
            and bool(bases)
            and not self._unmerged
            and bases.keys() <= self._coverage.keys.keys()
        )
        records = dict(stored)
        if reparse:
            kept = filter(survives_reparsing, self._live_records(self.inventory.packs))
            records.update({record.key: record for record in kept})
        else:
            records.update({r.key: r for r in self._live_records(self.inventory.deltas)})
        extraction, fresh = self._extract(records.keys())
        records.update({record.key: record for record in fresh})
        for key in [key for key in records if not key[1].endswith(FAILED)]:
            records.pop(failed_key(source_key(key)), None)
        if whole and records == stored:
            # Another zstd would give other bytes for the same content.
            return self._finish({}, self.inventory.deltas, extraction, fresh)
        # An empty first part stays, since a branch that adopted by itself may still bring it.
        is_empty = self.inventory.bases.get(BASE_PATH) == blob_id(self._repository, EMPTY_BASE)
        files = [EMPTY_BASE] if is_empty else []
        files += self._encode_base(records.values())
        parts = {part_path(number): data for number, data in enumerate(files, 1)}
        return self._finish(parts, self.inventory.packs.keys() - parts.keys(), extraction, fresh)

    def _encode_base(self, records: Iterable[Record]) -> Iterator[bytes]:
        # In path order, since the files of one folder are compressed and asked about together.
        places = self._liveness.places
        # A trace record outlives its blob.
        return encode_base(sorted(records, key=lambda r: (places.get(r.key[0], ""), r.key)))

    def _damaged(self) -> list[str]:
        unreadable = self._coverage.unreadable.items()
        return [path for path, error in unreadable if not isinstance(error, NewerFormatError)]

    def _live_records(self, packs: dict[str, str]) -> Iterable[Record]:
        for _, _, pack in read_packs(self._repository, packs.values()):
            try:
                if not isinstance(pack, DamagedError):
                    yield from (r for r in pack.records() if r.key in self._liveness)
            except DamagedError:
                continue  # what it should have held is extracted again

    def _extract(
        self, present: Collection[Key], seconds: float | None = None
    ) -> tuple[Extraction, list[Record]]:
        keys = [key for key in self.inventory.sources.values() if detected_key(key) not in present]
        misread = self._needing_detection({key[0] for key in keys if key in present})
        lacking = [key for key in keys if key not in present or key[0] in misread]
        extraction = Extraction(self._repository, lacking, self.inventory.settings)
        deadlines = (
            {} if seconds is None else dict.fromkeys(dict(lacking), time.monotonic() + seconds)
        )
        records = list(extraction.records(self._reporter, deadlines=deadlines))
        self._parsed = len(records)
        return extraction, records

    def _needing_detection(self, blobs: set[str]) -> set[str]:
        """Return the blobs whose encoding is unknown. A record that release 0.1.0 made of one
        may be wrong, and only the blob shows it."""
        repository, limit = self._repository, self.inventory.settings.max_file_bytes
        sizes = blob_sizes(repository, blobs - unfetched(repository, blobs))
        contents = read_blobs(repository, [blob for blob, size in sizes.items() if size <= limit])
        return {blob for blob, data in contents if needs_detection(data)}

    def _tidy_work_tree(self, handled: Collection[str]) -> None:
        """Undo what a killed run wrote and did not stage, or unstaged and did not delete."""
        repository, packs = self._repository, self.inventory.packs
        output = repository.run("ls-files", "-z", "--modified", "--others", "--", FOLDER)
        dirty = {path for path in decode_path(output).split("\0") if path not in handled}
        changed = {packs[path]: path for path in dirty if path in self._coverage.keys}
        stage(repository, {changed[blob]: data for blob, data in read_blobs(repository, changed)})
        # An untracked delta may be one that the user unstaged, with the only copy of its records.
        left = [
            p for p in dirty - packs.keys() if is_base(p) or (is_delta(p) and p in self._staged)
        ]
        stage(repository, {}, left)  # `git commit PATH` has a second index, which may hold them

    def _finish(
        self,
        added: dict[str, bytes],
        removed: Collection[str],
        extraction: Extraction,
        fresh: list[Record],
    ) -> SnapshotReport:
        listing = self.inventory.listing
        if ATTRIBUTES_PATH not in listing or ATTRIBUTES_PATH in self._unmerged:
            added[ATTRIBUTES_PATH] = shipped_text("merge_driver/attributes").encode()
        removed = sorted({*removed, *self._unmerged} - added.keys())
        added = {
            path: data
            for path, data in added.items()
            if path in self._unmerged
            or listing.get(path, ("", ""))[1] != blob_id(self._repository, data)
        }
        stage(self._repository, added, removed)
        self._tidy_work_tree({*added, *removed})
        AbandonedDeltas(self._repository).disown([*self._staged, *added])
        self._coverage.notes.update({record.key: record.note for record in fresh})
        skipped = skipped_files(self._coverage, extraction)
        return SnapshotReport(
            files=count_files(self.inventory, skipped),
            parsed=self._parsed,
            staged=sorted(added),
            removed=removed,
            skipped=skipped,
        )
