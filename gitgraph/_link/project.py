"""The files and symbols that a linker sees, and a record of which ones it looked at."""

from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from typing import Protocol

from gitgraph._facts.describe import qualified_names
from gitgraph._facts.model import ALIAS_KINDS, SYMBOL_BITS, Definition, Facts, Flag
from gitgraph._link.dependencies import Look, Recorder, dependency, use_of
from gitgraph._link.paths import Paths

UNLISTED_KINDS = ALIAS_KINDS | {"type_parameter", "module"}


class Sources(Protocol):
    """The files of the languages that one linker serves."""

    @property
    def family(self) -> str: ...

    @property
    def numbers(self) -> Mapping[str, int]:
        """Each path's number."""

    def facts(self, path: str) -> Facts: ...

    def head(self, path: str) -> Facts:
        """Return at least its language, tags and entries."""

    def defining(self, name: str, fields: bool) -> list[str]:
        """Return the sorted paths that define `name` or have it as a tag, and maybe a few more.

        Without `fields`, those of structs and unions do not count.
        """

    def using(self, key: str, most: int) -> list[str]:
        """Return the paths with a reference of this key; of more than `most`, any `most` + 1."""

    def count_of_names(self, path: str) -> int:
        """Return how many names a file defines, without such fields."""


class Symbol:
    """A definition in its file. There is one object for each, so they compare by identity."""

    __slots__ = (
        "definition", "dependency", "file", "flags", "in_project", "index", "kind", "members",
        "name", "number", "parent",
    )  # fmt: skip

    def __init__(self, file: "File", index: int, definition: Definition) -> None:
        self.file = file
        #: Whether it is the project's own, and not a prelude's.
        self.in_project = file.in_project
        self.index = index
        self.number = file.number << SYMBOL_BITS | index
        self.dependency = file.dependency
        self.definition = definition
        self.name = definition.key
        self.kind = definition.kind
        self.flags = definition.flags
        #: The file's own symbol is its own parent.
        self.parent: Symbol = file.symbols[definition.parent] if index else self
        #: Its children by name. Read them through `Project.declared` and `Project.children`.
        self.members: dict[str, list[Symbol]] = {}

    def __repr__(self) -> str:
        return f"<{self.kind} {self.file.path}::{self.name}>"


class File:
    def __init__(self, path: str, number: int, facts: Facts, dependency: int = 0) -> None:
        self.path = path
        #: 0 for a prelude, whose symbols are in no edge.
        self.number = number
        self.in_project = number != 0
        self.facts = facts
        self.expressions = facts.expressions
        #: The key of a look at its interface.
        self.dependency = dependency
        self.folder = path.rpartition("/")[0]
        self.symbols: list[Symbol] = []
        for index, definition in enumerate(facts.definitions):
            symbol = Symbol(self, index, definition)
            self.symbols.append(symbol)
            if index:
                symbol.parent.members.setdefault(symbol.name, []).append(symbol)
        self.root = self.symbols[0]

    @cached_property
    def listed(self) -> dict[str, list[Symbol]]:
        """By name, the symbols and extensions outside functions."""
        listed: dict[str, list[Symbol]] = {}
        for symbol in self.symbols:
            if symbol.kind not in UNLISTED_KINDS and not symbol.flags & Flag.LOCAL:
                listed.setdefault(symbol.name, []).append(symbol)
        return listed

    @cached_property
    def namespaces(self) -> list[Symbol]:
        return [symbol for symbol in self.symbols if symbol.kind == "namespace"]

    @cached_property
    def qualified_names(self) -> list[str]:
        return qualified_names(self.facts)

    @cached_property
    def by_qualified_name(self) -> dict[str, Symbol]:
        named = zip(self.qualified_names, self.symbols, strict=True)
        return {name: symbol for name, symbol in named if name}

    def entries(self, key: str) -> list[tuple[str, ...]]:
        """Return what follows `key` in the rows that start with it."""
        return [row[1:] for row in self.facts.entries if row[:1] == (key,)]


class Project:
    """Every look at another file, or at the list of paths, goes through here and is recorded.

    What a linker keeps between files must be kept by `Memo.memoized` or by `cached`, which record
    its looks again for each file that uses it.
    """

    def __init__(self, sources: Sources, mounts: Collection[str] = ()) -> None:
        """`mounts` are the folders that hold other repositories. An index never changes them."""
        self._sources = sources
        self.mounts = sorted(mounts, key=len, reverse=True)
        self._files: dict[str, File] = {}
        self._defining: dict[tuple[str, bool], list[str]] = {}
        self.recorder = Recorder(sources.family)
        self.cached = self.recorder.cached
        #: Gives a file's facts as the linker is to see them. It must keep each definition's place.
        self.view: Callable[[str, Facts], Facts] = lambda _, facts: facts
        self.paths = Paths(sources.numbers, self.recorder)

    def file(self, path: str) -> File:
        file = self._files.get(path)
        if file is None:
            sources = self._sources
            key = dependency(sources.family, Look.INTERFACE, path)
            facts = self.view(path, sources.facts(path))
            file = self._files[path] = File(path, sources.numbers[path], facts, key)
        self.recorder.current.add(file.dependency)
        return file

    def repository_of(self, path: str) -> str:
        """Return the folder of the repository that a path is in; "" for our own."""
        return next((mount for mount in self.mounts if path.startswith(mount + "/")), "")

    def depend_on(self, file: File) -> None:
        """Record a look into a file that is already at hand."""
        self.recorder.current.add(file.dependency)

    def depend_on_body(self, file: File) -> None:
        """Record a look at a file's references, and see to it that their expressions are there."""
        if file.in_project:
            self.recorder.note(Look.BODY, file.path)
        _ = file.facts.references

    def using(self, key: str, most: int) -> list[File] | None:
        """Return the files with a reference of this key; None if they are more than `most`."""

        def find() -> list[File] | None:
            paths = self._sources.using(key, most)
            if len(paths) <= most:
                self.recorder.note(Look.USERS, key)
                return [self.file(path) for path in sorted(paths)]
            # While these use it they are too many, whichever files come or go.
            for path in paths:
                self.recorder.note(Look.USE, use_of(path, key))
            return None

        return self.cached(("using", key, most), find)

    def head(self, path: str) -> Facts:
        """Return a file's facts, of which only the language, tags and entries are sure to be
        there."""
        self.recorder.note(Look.INTERFACE, path)
        return self._sources.head(path)

    def declared(self, parent: Symbol, name: str) -> list[Symbol]:
        self.recorder.current.add(parent.dependency)
        return parent.members.get(name) or []

    def children(self, parent: Symbol) -> list[Symbol]:
        self.recorder.current.add(parent.file.dependency)
        return [symbol for namesakes in parent.members.values() for symbol in namesakes]

    def tagged(self, tag: str) -> list[File]:
        """Return the files that have a tag."""

        def find() -> list[File]:
            return [f for f in map(self.file, self.paths_defining(tag)) if tag in f.facts.tags]

        return self.cached(("tagged", tag), find)

    def registered(self, registry: str, name: str) -> list[Symbol]:
        """Return the entries that `Builder.register` made, in any file. Each is an alias."""
        return [
            entry
            for file in self.tagged(f"<{registry}>{name}")
            for holder in self.declared(file.root, f"<{registry}>")
            for entry in self.declared(holder, name)
        ]

    def named(self, name: str, *, fields: bool = True) -> list[Symbol]:
        """Return every symbol and extension called `name`, at any depth outside functions."""
        return self.named_in(self.paths_defining(name, fields=fields), name, fields=fields)

    def methods_named(self, name: str) -> list[Symbol]:
        """Return the methods among `named`, and depend on no file for another kind of namesake."""

        def find() -> list[Symbol]:
            namesakes, _ = self.recorder.recorded(lambda: self.named(name))
            methods = [symbol for symbol in namesakes if symbol.kind == "method"]
            self.recorder.note(Look.METHOD_DEFINERS, name)
            self.recorder.current.update([method.dependency for method in methods])
            return methods

        return self.cached(("methods", name), find)

    def named_in(self, paths: list[str], name: str, *, fields: bool) -> list[Symbol]:
        return [
            symbol
            for file in map(self.file, paths)
            for symbol in file.listed.get(name, ())
            if fields or not file.facts.is_plain_field(symbol.definition)
        ]

    def defining_in(self, folder: str, name: str) -> list[File]:
        """Return the files of one folder that may define `name`. No others are loaded."""

        def by_folder() -> dict[str, list[str]]:
            found: dict[str, list[str]] = {}
            for path in self.paths_defining(name):
                found.setdefault(path.rpartition("/")[0], []).append(path)
            return found

        paths = self.cached(("defining by folder", name), by_folder).get(folder, ())
        return [self.file(path) for path in paths]

    def count_of_names(self, name: str) -> int:
        """Return how much `named` would load without fields: all the names in the files that have
        it."""

        def count() -> int:
            paths = self.paths_defining(name, fields=False)
            for path in paths:
                self.recorder.note(Look.INTERFACE, path)
            return sum(map(self._sources.count_of_names, paths))

        return self.cached(("count of names", name), count)

    def paths_defining(self, name: str, *, fields: bool = True) -> list[str]:
        self.recorder.note(Look.DEFINERS, name)
        if (name, fields) not in self._defining:
            self._defining[name, fields] = self._sources.defining(name, fields)
        return self._defining[name, fields]


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder and name else folder or name


def enclosing_folders(folder: str) -> list[str]:
    """Return the folder, its parent, and so on up to the root."""
    chain = [folder]
    while folder:
        folder = folder.rpartition("/")[0]
        chain.append(folder)
    return chain
