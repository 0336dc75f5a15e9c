"""The facts of a list of files, and what linking makes of them. It needs the store alone, so
any process can do this work."""

import gc
import marshal
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import chain, islice
from typing import Any

from gitgraph._errors import DamagedError
from gitgraph._facts.codec import decode, decode_head, decode_into
from gitgraph._facts.describe import symbol_rows
from gitgraph._facts.model import HIDDEN_KINDS, SYMBOL_BITS, Facts
from gitgraph._facts.partial import PartialFacts
from gitgraph._facts.precise import Precise
from gitgraph._facts.record import DEFINED, USED, defined_names, term
from gitgraph._git.repository import decode_path
from gitgraph._index.rows import FileRow
from gitgraph._index.store import Store
from gitgraph._languages import language_of, load
from gitgraph._link import dependencies
from gitgraph._link.edges import Edge, link
from gitgraph._link.linker import Linker
from gitgraph._link.project import Project, Symbol
from gitgraph._snapshot.kinds import OVERLAYS, PRECISE_RECORDS, RecordKind

#: Linkers whose facts pass this `size` are replaced, which bounds memory and changes no result.
ROOM = 7_000_000

Row = tuple[Any, ...]
#: A file, the rows of all its edges end to end, what they depend on, and its summary.
Linked = tuple[int, list[Any], bytes, bytes]


class _Family:
    """The files of one linker, as it sees them."""

    def __init__(self, graph: "FileGraph", linker: str) -> None:
        self._graph = graph
        self.family = linker
        self.numbers: Mapping[str, int] = {
            graph.paths[number]: number for number in graph.rows if graph.family(number) == linker
        }

    def facts(self, path: str) -> Facts:
        return self._graph.facts(self.numbers[path])

    def head(self, path: str) -> Facts:
        return self._graph.head(self.numbers[path])

    def defining(self, name: str, fields: bool) -> list[str]:
        graph = self._graph
        files = (
            graph.files_with(DEFINED, name) if fields else graph.files_with_more_than_field(name)
        )
        return sorted([path for file in files if (path := graph.paths[file]) in self.numbers])

    def using(self, key: str, most: int) -> list[str]:
        graph = self._graph
        paths = (
            graph.paths[file]
            for record, file in graph.records_with(USED, key)
            if graph.rows[file].record == record and graph.family(file) == self.family
        )
        return list(islice(paths, most + 1))

    def count_of_names(self, path: str) -> int:
        row = self._graph.rows[self.numbers[path]]
        return len(self._graph.more_than_fields(row.pack, row.record))


class FileGraph:
    #: The folders that hold other repositories.
    mounts: Sequence[str] = ()

    def __init__(self, store: Store, files: Iterable[Row], room: int = ROOM) -> None:
        """Take `files` as `read_rows` gives them."""
        self._store = store
        self.paths: dict[int, str] = {}
        self.rows: dict[int, FileRow] = {}
        for number, path, *fields in files:
            if (row := FileRow(*fields)).has_facts:
                self.paths[number], self.rows[number] = decode_path(path), row
        self._families = {
            tag: language_of(tag).family for tag in {row.tag for row in self.rows.values()}
        }
        overlaid = {pack for row in self.rows.values() for _, pack, _ in row.overlays}
        self._packs = sorted({row.pack for row in self.rows.values()} | overlaid)
        self._facts: dict[int, PartialFacts] = {}
        self._linkers: dict[str, Linker] = {}
        self._aliases: dict[int, dict[str, list[int]]] = {}
        self._defined: dict[int, Sequence[int]] = {}
        self._heads: dict[int, Facts] = {}
        self._room = room
        self._loaded = 0

    def family(self, file: int) -> str:
        return self._families[self.rows[file].tag]

    def facts(self, file: int, *, whole: bool = False) -> PartialFacts:
        """Return a file's facts. `whole` saves time if its references are about to be read."""
        facts = self._facts.get(file)
        if facts is None:
            row, store = self.rows[file], self._store

            def load_whole() -> Facts:
                with store.reading_pack(row.pack):
                    loaded = decode(store.content(row.pack, row.record))
                self._loaded += len(loaded.expressions) + len(loaded.references)
                return loaded

            facts = PartialFacts(load_whole)
            with store.reading_pack(row.pack):
                facts.needed = decode_into(facts, store.content(row.pack, row.record), whole=whole)
            if not whole:
                facts.shed()
            self._facts[file] = facts
            self._loaded += facts.size
        return facts

    def head(self, file: int) -> Facts:
        """Return at least a file's language, tags and entries."""
        if file in self._facts:
            return self._facts[file]
        if file not in self._heads:
            row = self.rows[file]
            with self._store.reading_pack(row.pack):
                self._heads[file] = decode_head(self._store.content(row.pack, row.record))
        return self._heads[file]

    @property
    def is_full(self) -> bool:
        return self._loaded > self._room

    def make_room(self) -> None:
        """Drop the linkers and facts if they hold too much. No linker may be at work."""
        if self.is_full:
            self._facts.clear()
            self._linkers.clear()
            self._aliases.clear()
            self._loaded = 0
            gc.collect()  # symbols and their files refer to each other

    def attached(self, file: int, kind: RecordKind) -> list[Any]:
        """Return the decoded records of one kind that add to a file's facts."""
        decoded = []
        for name, pack, record in self.rows[file].overlays:
            if name == kind.name:
                with self._store.reading_pack(pack):
                    decoded.append(kind.decode(self._store.content(pack, record)))
        return decoded

    def precise(self, file: int) -> Precise | None:
        return next(iter(self.attached(file, PRECISE_RECORDS)), None)

    def identify(self, number: int) -> str:
        """Return a symbol's id."""
        file, index = divmod(number, 1 << SYMBOL_BITS)
        loaded = self.linker(file).project.file(self.paths[file])
        return f"{loaded.path}::{loaded.qualified_names[index]}"

    @cached_property
    def _files_of_record(self) -> dict[int, tuple[int, list[int]]]:
        """Return each record's pack, and the files that share the record."""
        files: dict[int, tuple[int, list[int]]] = {}
        for number, row in self.rows.items():
            files.setdefault(row.record, (row.pack, []))[1].append(number)
            for _, pack, record in row.overlays:
                files.setdefault(record, (pack, []))[1].append(number)
        return files

    def files_with(self, role: int, name: str) -> list[int]:
        """Return the files in which `name` has `role`."""
        return list(dict.fromkeys([file for _, file in self.records_with(role, name)]))

    def records_with(self, role: int, name: str) -> Iterator[tuple[int, int]]:
        """Yield each record in which `name` has `role`, once with each of its files."""
        spelled = name.encode(errors="replace")
        for record in dict.fromkeys(self._store.having(term(role, spelled), self._packs)):
            if record in self._files_of_record:
                pack, sharing = self._files_of_record[record]
                with self._store.reading_pack(pack):
                    content = self._store.content(pack, record)
                at = (b"\0" + content.names + b"\0").find(b"\0" + spelled + b"\0")
                if at >= 0 and content.roles[content.names.count(b"\0", 0, at)] & role:
                    yield from [(record, file) for file in sharing]

    def files_with_more_than_field(self, name: str) -> list[int]:
        """Return the files that define `name` as more than a field of a struct.

        Thousands of structs may have such a field, so what each record defines is kept.
        """
        files, sought = [], term(DEFINED, name.encode(errors="replace"))
        for record in self._store.having(sought, self._packs):
            if record in self._files_of_record:
                pack, sharing = self._files_of_record[record]
                terms = self.more_than_fields(pack, record)
                if (after := bisect_right(terms, sought)) and terms[after - 1] == sought:
                    files += sharing
        return list(dict.fromkeys(files))

    def more_than_fields(self, pack: int, record: int) -> Sequence[int]:
        """Return the terms of a record's definitions, in order."""
        if record not in self._defined:
            with self._store.reading_pack(pack):
                names = defined_names(self._store.content(pack, record), fields=False)
            self._defined[record] = array("I", sorted([term(DEFINED, name) for name in names]))
        return self._defined[record]

    def defined_names(self) -> set[str]:
        names: set[bytes] = set()
        for row in self.rows.values():
            with self._store.reading_pack(row.pack):
                names.update(defined_names(self._store.content(row.pack, row.record), fields=True))
        return {name.decode(errors="replace") for name in names}

    def linker(self, file: int) -> Linker:
        name = language_of(self.rows[file].tag).linker
        if name not in self._linkers:
            self._linkers[name] = load(name)(Project(_Family(self, self.family(file)), self.mounts))
        return self._linkers[name]

    def symbol(self, number: int) -> tuple[Linker, Symbol]:
        file, index = divmod(number, 1 << SYMBOL_BITS)
        linker = self.linker(file)
        linker.begin()
        return linker, linker.project.file(self.paths[file]).symbols[index]

    def aliases(self, file: int) -> Mapping[str, list[int]]:
        """Return for each name the places of the file's definitions that may be aliases of it."""
        if file not in self._aliases:
            facts = self.facts(file)
            places: dict[str, list[int]] = {}
            for place, definition in enumerate(facts.definitions):
                for key in facts.aliased_keys(definition):
                    places.setdefault(key, []).append(place)
            self._aliases[file] = places
        return self._aliases[file]

    def symbol_rows(self, file: int) -> list[Row]:
        return symbol_rows(self.facts(file), file << SYMBOL_BITS)

    def symbol_rows_alone(self, file: int) -> list[Row]:
        """Do as `symbol_rows` does, and keep no facts that were not at hand."""
        was_loaded, rows = file in self._facts, self.symbol_rows(file)
        if not was_loaded:
            self._loaded -= self._facts.pop(file).size
        return rows

    def edges(self, file: int, keys: set[str] | None) -> tuple[set[Edge], set[int]]:
        """Return a file's edges with one of `keys` (None for all), and the looks behind them."""
        self.make_room()
        self.facts(file, whole=True)
        linker, path = self.linker(file), self.paths[file]
        with self._store.reading_pack(self.rows[file].pack):
            try:
                linking = partial(link, linker, path)
                for kind in OVERLAYS:
                    if overlay := kind.overlay:
                        for record in self.attached(file, kind):
                            linking = partial(overlay, linking, linker, path, record, self.identify)
                return linking(keys)
            except RecursionError as error:
                raise DamagedError("a record in it is nested too deeply") from error

    def link_whole(self, file: int) -> Linked:
        edges, looks = self.edges(file, None)
        owners, more_looks = self._owners(file)
        facts = self.facts(file)
        self._loaded -= facts.size
        facts.shed()
        self._loaded += facts.size
        rows = list(chain.from_iterable(map((file,).__add__, edges)))
        return (
            file,
            rows,
            dependencies.pack(looks | more_looks),
            marshal.dumps((facts.language, owners)),
        )

    def _owners(self, file: int) -> tuple[dict[int, int], set[int]]:
        """Return the type of each member that is defined outside it, and the looks behind that."""
        linker = self.linker(file)
        linker.begin()
        owners = {}
        for symbol in linker.project.file(self.paths[file]).symbols:
            outside = symbol.parent.kind in HIDDEN_KINDS and symbol.kind not in HIDDEN_KINDS
            if outside and (owner := linker.owner_of(symbol)) and owner.file.number:
                owners[symbol.number] = owner.number
        return owners, linker.project.recorder.keys()
