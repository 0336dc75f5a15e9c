"""The code that names a file in a string, perhaps with a part that it fills in."""

from __future__ import annotations

import posixpath
import re
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from gitgraph._index.line_owners import line_owners
from gitgraph._index.reader import IndexReader, SymbolRow
from gitgraph._index.text_search import Search, text_search

if TYPE_CHECKING:
    from gitgraph._index.occurrences import FileText

_FILLED_IN = re.compile(r"\$?\{[^{}]*\}|%(?:\(\w+\))?[sdv]")
_NAME = re.compile(r"""["'`]([\w./%(){}$-]{1,200}\.\w{1,12})(?=["'`])""")


def _search(suffix: str) -> Search:
    def digest(text: FileText) -> list[tuple[int, str]]:
        return [
            (number, _FILLED_IN.sub("*", name).lstrip("./"))
            for number, line in enumerate(text.data.decode(errors="replace").split("\n"), 1)
            if suffix in line
            for name in _NAME.findall(line)
            if name.endswith(suffix)
        ]

    needles = tuple([(suffix + quote).encode(errors="replace") for quote in "\"'`"])
    return Search(f"file names {suffix}", needles, digest, scope="but documents")


def naming_file(reader: IndexReader, path: str) -> list[SymbolRow]:
    """Return the symbols with a string that may name a file."""
    return [line_owners(reader).at(file, line) for file, line, _ in strings_naming(reader, path)]


def strings_naming(reader: IndexReader, path: str) -> list[tuple[int, int, str]]:
    """Return the file, line and pattern of each string in code that fits the end of a path in
    more than its suffix."""
    if not (suffix := posixpath.splitext(path)[1]):
        return []

    def by_name() -> dict[str, list[tuple[str, int, str]]]:
        places: dict[str, list[tuple[str, int, str]]] = {}
        for user, names in text_search(reader).run([_search(suffix)])[0].items():
            for line, name in names:
                if any(map(str.isalnum, name.removesuffix(suffix))):
                    key = "" if "*" in name else posixpath.basename(name)
                    places.setdefault(key, []).append((user, line, name))
        return places

    places = reader.in_memory(f"file names {suffix}", by_name)
    return [
        (file.number, line, name)
        for key in (posixpath.basename(path), "")
        for user, line, name in places.get(key, ())
        if user != path and fnmatchcase(f"/{path}", f"*/{name}")
        if (file := reader.file_at(user)) and file.is_code
    ]
