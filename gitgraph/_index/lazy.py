"""Filling a view's tables with just the symbols and edges that a question needs."""

import marshal
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

from gitgraph._errors import DamagedError
from gitgraph._facts.codec import decode
from gitgraph._facts.describe import qualified_names, signature
from gitgraph._facts.model import HIDDEN_KINDS, SYMBOL_BITS, Facts
from gitgraph._facts.precise import Precise, decode_precise
from gitgraph._facts.record import DEFINED, USED, term
from gitgraph._git.repository import decode_path
from gitgraph._index.sync import FileRow
from gitgraph._index.view import View
from gitgraph._languages import language_of, load
from gitgraph._link.edges import Edge, link
from gitgraph._link.linker import Linker
from gitgraph._link.overlay import link_precisely
from gitgraph._link.project import Project, Symbol
from gitgraph._reporter import Reporter

#: A linker that has loaded this many files is replaced, which bounds memory and changes no result.
MAX_LOADED_FILES = 12_000


class _Family:
    """The files of one linker, as it sees them."""

    def __init__(self, graph: "LazyGraph", linker: str) -> None:
        self._graph = graph
        self.numbers: Mapping[str, int] = {
            graph.paths[number]: number for number in graph.rows if graph.family(number) == linker
        }

    def facts(self, path: str) -> Facts:
        return self._graph.facts(self.numbers[path])

    def defining(self, name: str) -> list[str]:
        paths = [self._graph.paths[number] for number in self._graph.files_with(DEFINED, name)]
        return sorted([path for path in paths if path in self.numbers])


class LazyGraph:
    def __init__(self, view: View, reporter: Reporter) -> None:
        self._view = view
        self._db = view.db
        self._store = view.checked_store()
        self._reporter = reporter
        self.paths: dict[int, str] = {}
        self.rows: dict[int, FileRow] = {}
        for number, path, *fields in self._db.execute("SELECT * FROM files"):
            if (row := FileRow(*fields)).has_facts:
                self.paths[number], self.rows[number] = decode_path(path), row
        self._families = {
            tag: language_of(tag).family for tag in {row.tag for row in self.rows.values()}
        }
        self._packs = sorted({p for r in self.rows.values() for p in (r.pack, r.precise_pack)})
        self._facts: dict[int, Facts] = {}
        self._linkers: dict[str, Linker] = {}
        self._aliases: dict[int, dict[str, list[int]]] = {}
        self._listed: set[int] = set()

    def family(self, file: int) -> str:
        return self._families[self.rows[file].tag]

    def facts(self, file: int) -> Facts:
        if file not in self._facts:
            row = self.rows[file]
            with self._store.blaming(row.pack):
                self._facts[file] = decode(self._store.content(row.pack, row.record))
        return self._facts[file]

    def precise(self, file: int) -> Precise | None:
        row = self.rows[file]
        if not row.precise_record:
            return None
        with self._store.blaming(row.precise_pack):
            return decode_precise(self._store.content(row.precise_pack, row.precise_record))

    def identify(self, number: int) -> str:
        """A symbol's id."""
        file, index = divmod(number, 1 << SYMBOL_BITS)
        loaded = self.linker(file).project.file(self.paths[file])
        return f"{loaded.path}::{loaded.qualified_names[index]}"

    @cached_property
    def _files_of_record(self) -> dict[int, tuple[int, list[int]]]:
        """Each record's pack, and the files that share the record."""
        files: dict[int, tuple[int, list[int]]] = {}
        for number, row in self.rows.items():
            files.setdefault(row.record, (row.pack, []))[1].append(number)
            if row.precise_record:
                files.setdefault(row.precise_record, (row.precise_pack, []))[1].append(number)
        return files

    def files_with(self, role: int, name: str) -> list[int]:
        """The files in which `name` has `role`."""
        spelled = name.encode(errors="replace")
        files = []
        for record in self._store.having(term(role, spelled), self._packs):
            if record in self._files_of_record:
                pack, sharing = self._files_of_record[record]
                with self._store.blaming(pack):
                    content = self._store.content(pack, record)
                at = (b"\0" + content.names + b"\0").find(b"\0" + spelled + b"\0")
                if at >= 0 and content.roles[content.names.count(b"\0", 0, at)] & role:
                    files += sharing
        return list(dict.fromkeys(files))

    def defined_names(self) -> set[str]:
        names: set[bytes] = set()
        for row in self.rows.values():
            with self._store.blaming(row.pack):
                content = self._store.content(row.pack, row.record)
            roles = zip(content.names.split(b"\0"), content.roles, strict=False)
            names.update([name for name, role in roles if role & DEFINED])
        return {name.decode(errors="replace") for name in names}

    def linker(self, file: int) -> Linker:
        name = language_of(self.rows[file].tag).linker
        if name not in self._linkers:
            self._linkers[name] = load(name)(Project(_Family(self, self.family(file))))
        return self._linkers[name]

    def symbol(self, number: int) -> tuple[Linker, Symbol]:
        file, index = divmod(number, 1 << SYMBOL_BITS)
        linker = self.linker(file)
        linker.begin()
        return linker, linker.project.file(self.paths[file]).symbols[index]

    def aliases(self, file: int) -> Mapping[str, list[int]]:
        """For each name, the places of the file's definitions that may be an alias of it."""
        if file not in self._aliases:
            facts = self.facts(file)
            places: dict[str, list[int]] = {}
            for place, definition in enumerate(facts.definitions):
                for key in facts.aliased_keys(definition):
                    places.setdefault(key, []).append(place)
            self._aliases[file] = places
        return self._aliases[file]

    def list_symbols(self, files: Iterable[int]) -> None:
        """Make sure that the table `symbols` has these files."""
        for file in files:
            if file not in self._listed:
                self._listed.add(file)
                first = file << SYMBOL_BITS
                if not self._db.execute("SELECT 1 FROM symbols WHERE id = ?", (first,)).fetchone():
                    self._db.executemany(
                        f"INSERT INTO symbols VALUES ({', '.join('?' * 11)})",
                        self._symbol_rows(file),
                    )

    def _symbol_rows(self, file: int) -> list[tuple[object, ...]]:
        facts, first = self.facts(file), file << SYMBOL_BITS
        rows: list[tuple[object, ...]] = []
        for index, (qualified, d) in enumerate(
            zip(qualified_names(facts), facts.definitions, strict=True)
        ):
            if qualified:
                parent = d.parent
                while parent and facts.definitions[parent].kind in HIDDEN_KINDS - {"extension"}:
                    parent = facts.definitions[parent].parent
                spans = (d.line, d.start_line, d.end_line)
                described = (d.flags, signature(facts, d) if index else None)
                rows.append(
                    (
                        first | index,
                        qualified,
                        d.name,
                        d.key,
                        d.kind,
                        parent and first | parent,
                        *spans,
                        *described,
                    )
                )
        return rows

    def link_names(self, keys: Collection[str], family: str, role: int = USED) -> None:
        """Store every edge that has one of these keys, from the files where it has `role`."""
        wanted: dict[int, set[str]] = {}
        for key in keys:
            for file in self.files_with(role, key):
                if self.family(file) == family:
                    wanted.setdefault(file, set()).add(key)
        self.link(wanted)

    def _edges(self, file: int, keys: set[str] | None) -> tuple[set[Edge], int]:
        linker, path = self.linker(file), self.paths[file]
        if precise := self.precise(file):
            return link_precisely(linker, path, keys, precise, self.identify)
        return link(linker, path, keys)

    def link(self, wanted: Mapping[int, set[str] | None]) -> None:
        """Store each file's edges with the given keys; with None, all its edges."""
        for done, file in enumerate(sorted(wanted, key=self.paths.__getitem__), 1):
            self._reporter.progress("Linking", done, len(wanted))
            keys = wanted[file]
            row = self._db.execute(
                "SELECT keys, dependencies FROM links WHERE file = ?", (file,)
            ).fetchone()
            present, bits = (marshal.loads(row[0]), int.from_bytes(row[1])) if row else (set(), 0)
            if present is None or (keys is not None and keys <= present):
                continue
            if len(self._facts) > MAX_LOADED_FILES:
                self._facts.clear()
                self._linkers.clear()
                self._aliases.clear()
            with self._store.blaming(self.rows[file].pack):
                try:
                    edges, touched = self._edges(file, keys and keys - present)
                except RecursionError as error:
                    raise DamagedError("a record in it is nested too deeply") from error
            rows = [(file, *edge) for edge in edges if edge.key not in present]
            self._db.executemany("INSERT INTO edges VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
            bits |= touched
            state = (
                marshal.dumps(keys and keys | present),
                bits.to_bytes((bits.bit_length() + 7) // 8),
            )
            self._db.execute("REPLACE INTO links VALUES (?, ?, ?)", (file, *state))
            self._view.linked.add(file)
