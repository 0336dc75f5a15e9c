"""The imports that cross the border of some files, found without linking the other uses."""

from collections.abc import Collection

from gitgraph._facts.model import MODULE_KEY, Flag, Use
from gitgraph._facts.numbers import file_of
from gitgraph._index.reader import EdgeRow, IndexReader


def imports_around(reader: IndexReader, files: Collection[int]) -> set[EdgeRow]:
    """Return at least the imports that are written in these files, or that may lead into them."""
    wanted = reader.cached(f"imports {sorted(files)}", lambda: _imported_names(reader, files))
    return {
        edge
        for edge in [*reader.derived_edges(("imports",)), *reader.linked_edges(wanted)]
        if edge.kind == "imports"
        if edge.file in files or edge.by_name or file_of(edge.target) in files
    }


def _imported_names(reader: IndexReader, files: Collection[int]) -> dict[int, set[str]]:
    """Return, for each file that matters, the keys of its imports that do."""
    from gitgraph._facts.record import USED
    from gitgraph._index.names import names_of

    graph = reader.graph
    symbols = [s for file in files for s in reader.symbols_in(file) if not s.flags & Flag.LOCAL]
    keys = {key for symbol in symbols for key in names_of(graph, symbol.number)}
    families = {graph.family(file) for file in files}

    def using(key: str) -> list[int]:
        return [file for file in graph.files_with(USED, key) if graph.family(file) in families]

    # Nearly every file names some module, and does so only to import it.
    wanted = {file: {MODULE_KEY} for file in using(MODULE_KEY)}
    users = {file for key in keys - {MODULE_KEY} for file in using(key)}
    for file in sorted(users.union(files), key=reader.path):
        graph.make_room()
        facts = graph.facts(file, whole=True)
        imported = {facts.reference_key(r) for r in facts.references if r[0] == Use.IMPORT}
        if names := imported if file in files else imported & keys:
            wanted[file] = names
    return wanted
