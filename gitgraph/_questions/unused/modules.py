"""Whole files that nothing imports, in languages that import a file by its path."""

import posixpath
import re
from collections.abc import Iterable
from functools import partial

from gitgraph._facts.conventions import matches
from gitgraph._frameworks.table import used_by_framework
from gitgraph._index.occurrences import FileText
from gitgraph._index.reader import IndexReader, SymbolRow
from gitgraph._index.text_search import Search, text_search
from gitgraph._languages import conventions_of, languages
from gitgraph._questions.unused.source import FileSource

_MAX_PATH = 200


def may_be_stray(file: FileSource) -> bool:
    """Return whether it is of a kind that code imports, and none is known to lead to it."""
    sources, conventions = file.sources, file.conventions
    if file.number in sources.references.reached or file.is_published or file.text.startswith("#!"):
        return False
    if matches(conventions.loaded_paths, file.path) or matches(
        conventions.program_paths, file.path
    ):
        return False
    module, *definitions = file.definitions
    offered = [d.symbol for d in definitions if not d.is_nested and not d.is_private]
    return bool(definitions) and not (
        used_by_framework(sources.reader, module.symbol)
        or any(sources.references.is_guessed(s) for s in offered if s.name != "default")
    )


def is_stray(file: FileSource) -> bool:
    """Return whether no code leads to a file, though the product imports others of its folder.

    A folder of which nothing is imported is likely one whose files a tool loads.
    """
    sources, folder = file.sources, posixpath.dirname(file.path)
    return not sources.references.is_reached(file.number) and sources.is_imported_folder(folder)


def _stem(module: SymbolRow) -> str:
    """Return the shortest path that imports a file."""
    stem = posixpath.splitext(module.path)[0]
    folder, name = posixpath.split(stem)
    return folder if name in conventions_of(module.tag).front_files else stem


def _paths_ending_in(name: bytes, text: FileText) -> list[tuple[str, str]]:
    """Return the folder before each place where a path ends in a name, and any suffix after it."""
    found = set()
    for place in re.finditer(re.escape(name) + rb"(\.[a-z]+|/index\b)?(?![\w/-])", text.data):
        before = text.data[max(place.start() - _MAX_PATH, 0) : place.start()]
        folder = before.rsplit(None, 1)[-1] if before.endswith(b"/") else b""
        if not re.match(rb"[\w.-]", before[-1:]):
            last = re.split(rb"[^\w.()\[\]@~$-]", folder[:-1])[-1].decode()
            found.add((last, (place[1] or b"").decode()))
    return sorted(found)


def named_by_path(reader: IndexReader, modules: Iterable[SymbolRow]) -> set[int]:
    """Return the files whose name stands in some other text, with its suffix or its folder."""
    stems = {module: posixpath.split(_stem(module)) for module in modules}
    searches = [
        Search(f"path {name}", (needle,), partial(_paths_ending_in, needle))
        for _, name in stems.values()
        for needle in [name.encode(errors="replace")]
    ]
    of_code = {suffix for language in languages().values() for suffix in language.suffixes}
    results = text_search(reader).run(searches)
    return {
        module.file
        for (module, (folder, _)), by_path in zip(stems.items(), results, strict=True)
        for path, places in by_path.items()
        for before, suffix in places
        if path != module.path
        if before == posixpath.basename(folder)
        or (before == "." and posixpath.dirname(path) == folder)
        or (
            (suffix in of_code or suffix == posixpath.splitext(module.path)[1])
            and before in ("", ".", "..", "@", "~")
        )
    }
