"""Import cycles."""

from gitgraph._facts.conventions import Conventions, matches
from gitgraph._facts.numbers import file_of, index_of, module_of
from gitgraph._index.reader import IndexReader
from gitgraph._languages import conventions_of
from gitgraph._results.overview import CycleRow


def lines_for_types(text: str, conventions: Conventions) -> set[int]:
    """Return the lines at which an import would be for types alone."""
    found, for_types = set(), False
    for number, line in enumerate(text.split("\n"), 1):
        if matches(conventions.import_statement, line):
            for_types = matches(conventions.types_only_import, line)
        if for_types:
            found.add(number)
    return found


def is_package_around(other: str, path: str, conventions: Conventions) -> bool:
    """Return whether a file is a package's, which is loaded before `path` in any case."""
    folder, slash, name = other.rpartition("/")
    return name == conventions.package_file and path.startswith(folder + slash)


def _imports(reader: IndexReader, file: int) -> list[tuple[int, int]]:
    """Return the files that are loaded with this one, each with the line."""
    edges = reader.edges_from(file, ["imports"], source=module_of(file))
    edges = [edge for edge in edges if edge.is_sure and not edge.by_name]
    # An imported name leads to its definition, past the file that the statement names.
    whole = [edge for edge in edges if not index_of(edge.target)]
    return [(file_of(edge.target), edge.line) for edge in whole or edges]


def cycles(reader: IndexReader, files: list[int]) -> list[CycleRow]:
    """Return the knots, the largest first. Imports in functions, or for types alone, make none."""
    import networkx

    paths = {file: reader.path(file) for file in files}
    conventions = {file: conventions_of(reader.file(file).tag) for file in files}
    sites = [
        (file, other, line)
        for file, path in paths.items()
        if conventions[file].cycles_matter
        for other, line in _imports(reader, file)
        if other in paths and other != file
        if not is_package_around(paths[other], path, conventions[other])
    ]

    def knots() -> list[set[str]]:
        graph.clear()
        graph.add_edges_from(sorted([(paths[a], paths[b]) for a, b, _ in sites]))
        return [knot for knot in networkx.strongly_connected_components(graph) if len(knot) > 1]

    graph = networkx.DiGraph()
    knotted = set().union(*knots())
    sites = [site for site in sites if paths[site[0]] in knotted and paths[site[1]] in knotted]
    for_types = {
        file: lines_for_types(text, conventions[file])
        for file, text in reader.sources.each(sorted({file for file, _, _ in sites}))
    }
    sites = [site for site in sites if site[2] not in for_types[site[0]]]
    rows = []
    for knot in knots():
        start = max(sorted(knot), key=graph.in_degree)
        inside = networkx.DiGraph([edge for edge in graph.edges(sorted(knot)) if edge[1] in knot])
        ways = networkx.single_source_shortest_path(inside, start)
        back = [ways[last] for last in graph.predecessors(start) if last in knot]
        rows.append(CycleRow(files=len(knot), example=min(back, key=lambda way: (len(way), way))))
    return sorted(rows, key=lambda row: (-row["files"], row["example"]))
