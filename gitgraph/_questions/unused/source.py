"""Files and definitions with their text, as the rules of a language's `Conventions` read them."""

import posixpath
import re
from collections.abc import Callable, Collection
from functools import cache, cached_property
from typing import Any, TypeVar

from gitgraph._facts.conventions import Exposure, SourceFile, matches
from gitgraph._facts.model import FUNCTION_KINDS, Flag
from gitgraph._index.reader import IndexReader, SymbolRow
from gitgraph._index.tracked import Tracked
from gitgraph._languages import conventions_of
from gitgraph._questions.completeness.declarations import Declaration
from gitgraph._questions.overview.entries import programs
from gitgraph._questions.unused.heritage import Heritage
from gitgraph._questions.unused.importers import Importers
from gitgraph._questions.unused.names import Suspect
from gitgraph._questions.unused.references import References

_T = TypeVar("_T")
_HOLDERS = ("class", "struct", "enum", "union")
_NOT_JUDGED = ("module", "namespace", "block")


class Sources:
    """The `files` that are judged, and their edges. If `whole`, the graph is linked at once."""

    def __init__(
        self, reader: IndexReader, tracked: Tracked, files: list[int], *, whole: bool
    ) -> None:
        self.reader = reader
        self.tracked = tracked
        self.references = References(reader, files, whole=whole)
        self.heritage = Heritage(reader, whole=whole)
        self.importers = Importers(reader, whole=whole)
        self.lines = reader.sources.fresh()
        self.lines.load(files)
        self.file = cache(lambda number: FileSource(self, number))
        self.published_folders = cache(self._published_folders)
        self.is_imported_folder = cache(self._is_imported_folder)

    @cached_property
    def program_suffixes(self) -> set[str]:
        return {posixpath.splitext(path)[1] for path, _ in programs(self.reader)}

    @cached_property
    def _folders(self) -> dict[str, list[int]]:
        folders: dict[str, list[int]] = {}
        for file, path in self.reader.graph.paths.items():
            folders.setdefault(posixpath.dirname(path), []).append(file)
        return folders

    def _is_imported_folder(self, folder: str) -> bool:
        """Return whether the product imports a file of a folder."""
        return any(self.file(file).is_imported_by_product for file in self._folders[folder])

    def _published_folders(self, names: str, publishes: str, withholds: str) -> tuple[str, ...]:
        paths = [p for p in self.tracked.versions if re.fullmatch(names, posixpath.basename(p))]
        return tuple(
            path.removesuffix(posixpath.basename(path))
            for path, text in self.tracked.texts(paths)
            if matches(publishes, text.decode()) and not matches(withholds, text.decode())
        )


class FileSource:
    """A `conventions.SourceFile`."""

    def __init__(self, sources: Sources, number: int) -> None:
        self.sources = sources
        self.number = number
        self.path = sources.reader.path(number)
        self.conventions = conventions_of(sources.reader.file(number).tag)
        self._results: dict[object, Any] = {}

    def lines(self, first: int, last: int) -> str:
        return self.sources.lines.source(self.number, first, max(last, 0))

    @property
    def text(self) -> str:
        return self.sources.lines.source(self.number)

    @property
    def importers(self) -> list["FileSource"]:
        importers = self.sources.importers.of(self.number)
        self.sources.lines.load(importers)
        return list(map(self.sources.file, importers))

    def is_imported_at(self, line: str, path: str = "") -> bool:
        family = self.sources.reader.file(self.number).family
        return self.number in self.sources.importers.imported_at(family, line, path)

    @cached_property
    def is_imported_by_product(self) -> bool:
        reader = self.sources.reader
        return not all(
            reader.is_test(reader.path(n)) for n in self.sources.importers.of(self.number)
        )

    @cached_property
    def is_script(self) -> bool:
        return bool(mark := self.conventions.script_mark) and mark in self.text

    @cached_property
    def is_published(self) -> bool:
        rules = self.conventions
        manifests = rules.manifest_names, rules.manifest_publishes, rules.manifest_withholds
        return self.path.startswith(self.sources.published_folders(*manifests))

    @property
    def is_library(self) -> bool:
        has_programs = posixpath.splitext(self.path)[1] in self.sources.program_suffixes
        return self.is_published and not has_programs

    def exists(self, path: str) -> bool:
        return path in self.sources.tracked.versions

    def once(self, work: Callable[[SourceFile], _T]) -> _T:
        if work not in self._results:
            self._results[work] = work(self)
        result: _T = self._results[work]
        return result

    @cached_property
    def definitions(self) -> list["DefinitionSource"]:
        """The file's definitions, each after its parent."""
        found: dict[int, DefinitionSource] = {}
        for symbol in self.sources.reader.symbols_in(self.number):
            found[symbol.number] = DefinitionSource(self, symbol, found.get(symbol.parent))
        return list(found.values())


class DefinitionSource(Declaration):
    """A `conventions.Definition`."""

    def __init__(
        self, file: FileSource, symbol: SymbolRow, parent: "DefinitionSource | None"
    ) -> None:
        super().__init__(file.sources.lines, symbol)
        self.file = file
        self.parent = parent
        self.name, self.qualified, self.kind = symbol.name, symbol.qualified, symbol.kind
        self.flags, self.line, self.is_nested = symbol.flags, symbol.line, bool(symbol.parent)

    @cached_property
    def is_judged(self) -> bool:
        """Whether it is of a kind that can be listed."""
        kind, parent, file = self.kind, self.parent, self.file
        if kind in _NOT_JUDGED or self.flags & (Flag.SECONDARY | Flag.IMPLICIT):
            return False
        if parent and parent.kind in FUNCTION_KINDS:
            return file.conventions.nested_functions_are_statements and kind == "function"
        if self.flags & Flag.LOCAL:
            return False
        if parent and parent.kind not in _HOLDERS and kind in ("field", "property"):
            return False  # the shape of some data
        return not file.sources.reader.is_test(file.path, self.qualified)

    @cached_property
    def exposure(self) -> Exposure | None:
        if self.flags & Flag.LOCAL or self.is_private:
            return None
        return self.file.conventions.exposure(self)

    @property
    def is_public(self) -> bool:
        return self.exposure is not None

    @property
    def as_suspect(self) -> Suspect:
        return Suspect(self.symbol, self.first_line, self.listed_at)

    @property
    def is_member(self) -> bool:
        if self.parent is None:
            return self.is_nested
        return self.parent.kind not in FUNCTION_KINDS | {"namespace", "module"}

    @property
    def listed_at(self) -> Collection[int]:
        """The lines that only export it or give it a label."""
        listings = self.file.once(self.file.conventions.listings) or {}
        return () if self.is_nested else listings.get(self.name, ())

    @cached_property
    def is_private(self) -> bool:
        if self.listed_at:
            return False
        if self.is_nested and (is_private_member := self.file.conventions.is_private_member):
            return is_private_member(self)
        return bool(self.flags & Flag.PRIVATE) or (
            self.file.once(_says_private) and "private" in self.modifiers
        )

    @property
    def outermost_name(self) -> str:
        return self.parent.outermost_name if self.parent else self.name

    @property
    def namesake_folders(self) -> set[str]:
        return self.file.sources.references.namesake_folders(self.symbol.key)

    @property
    def meets_outside_type(self) -> bool:
        return self.file.sources.heritage.meets_outside_type(self.symbol.number)


def _says_private(file: SourceFile) -> bool:
    return "private" in file.text
