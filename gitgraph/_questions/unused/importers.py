"""Which files import a file, linked as far as that is asked."""

import re
from collections.abc import Callable, Collection
from functools import cache

from gitgraph._facts.model import Flag
from gitgraph._facts.numbers import file_of, index_of
from gitgraph._index import totals
from gitgraph._index.reader import IndexReader


class Importers:
    """If `whole`, the graph is linked at once."""

    def __init__(self, reader: IndexReader, *, whole: bool) -> None:
        self._reader = reader
        self.of: Callable[[int], Collection[int]] = cache(self._find)
        if whole:
            known: dict[int, list[int]] = {}
            for file, imported in totals.file_links(reader, ["imports"]):
                known.setdefault(imported, []).append(file)
            self.of = lambda file: known.get(file, ())
        self.imported_at = cache(self._imported_at)

    def _find(self, file: int) -> set[int]:
        if file not in self._reader.graph.rows:
            return set()
        symbols = [s.number for s in self._reader.symbols_in(file) if not s.flags & Flag.LOCAL]
        edges = self._reader.edges_into(symbols, ("imports",), by_name=False)
        return {edge.file for edge in edges} - {file}

    def _imported_at(self, family: str, line: str, path: str) -> set[int]:
        """Return the files that are imported as a whole at a line and a path like these."""
        reader, graph = self._reader, self._reader.graph
        near = [
            f for f, p in graph.paths.items() if graph.family(f) == family and re.search(path, p)
        ]
        files = [file for file, text in reader.sources.each(near) if re.search(line, text)]
        reader.load_files(files)
        found = set()
        for file, lines in reader.sources.in_turn(files):
            edges = [edge for edge in reader.linked_edges({file: None}) if not edge.by_name]
            imported = {file_of(edge.target) for edge in edges if edge.kind == "imports"} - {file}
            found |= imported & {
                file_of(edge.target)
                for edge in edges
                if not index_of(edge.target) and re.search(line, lines.text(file, edge.line))
            }
        return found
