"""Sums over the whole graph, which SQLite works out far quicker than a loop over every edge."""

import json
from collections.abc import Collection, Iterator
from typing import Any

from gitgraph._facts.edges import EDGE_KINDS, Confidence, EdgeKind, EdgeKinds
from gitgraph._facts.model import SYMBOL_BITS
from gitgraph._index.reader import EdgeRow, IndexReader

_DERIVED = ", ".join([f"json_extract(value, '$[{n}]')" for n in range(len(EdgeRow._fields))])
_ALL_SOURCES = f"(SELECT * FROM edges UNION ALL SELECT {_DERIVED} FROM json_each(:derived))"


def _among(column: str, name: str) -> str:
    return f"{column} IN (SELECT value FROM json_each(:{name}))"


def _select(
    reader: IndexReader,
    columns: str,
    clauses: str,
    kinds: EdgeKinds = EDGE_KINDS,
    **lists: Collection[object],
) -> Iterator[Any]:
    """Run a query on the edges of every source."""
    reader.load_all()
    derived = reader.derived_edges(kinds)
    lists |= {"kinds": kinds, "derived": derived}
    values = {name: json.dumps([*items]) for name, items in lists.items()}
    query = f"SELECT {columns} FROM {_ALL_SOURCES if derived else 'edges'} WHERE {clauses}"
    return reader.view.db.execute(query, values)


def parents(reader: IndexReader, files: Collection[int] | None = None) -> dict[int, int]:
    """Return the parent of every symbol, or of those of some files. It is 0 at the top of one."""
    reader.load_symbols(files)
    rows = reader.view.db.execute("SELECT id, parent FROM symbols")
    wanted = None if files is None else set(files)
    return dict(rows if wanted is None else [r for r in rows if r[0] >> SYMBOL_BITS in wanted])


def used_symbols(reader: IndexReader) -> Iterator[tuple[int, int | None]]:
    """Yield each edge's target, with its source if that is in the same file, and else None."""
    columns = f"DISTINCT target, CASE WHEN target >> {SYMBOL_BITS} = file THEN source END"
    return _select(reader, columns, "target > 0")


def related_symbols(reader: IndexReader, kinds: EdgeKinds) -> Iterator[tuple[EdgeKind, int, int]]:
    """Yield each kind, source and target that some edge has, without the guesses by name."""
    clauses = f"target > 0 AND {_among('kind', 'kinds')}"
    return _select(reader, "DISTINCT kind, source, target", clauses, kinds=kinds)


def file_links(
    reader: IndexReader,
    kinds: EdgeKinds = EDGE_KINDS,
    least: int = Confidence.GUESS,
    *,
    structural: Collection[int] = (),
) -> dict[tuple[int, int], int]:
    """Return, for a file and another one, how many of the other's symbols it has edges to.

    The types of the `structural` files may fit an interface by chance, which does not count.
    """
    columns = f"file, target >> {SYMBOL_BITS} AS other, count(DISTINCT target)"
    clauses = f"""target > 0 AND other != file AND confidence >= {least:d}
        AND {_among("kind", "kinds")} AND NOT (kind = 'implements' AND {_among("file", "files")})
        GROUP BY 1, 2"""
    rows = _select(reader, columns, clauses, kinds=kinds, files=structural)
    return {(file, other): count for file, other, count in rows}


def guesses_by_name(reader: IndexReader) -> Iterator[tuple[str, int, str, int]]:
    """Yield the key and target of guesses by name, the tag of their files, and their number."""
    columns = "key, target, (SELECT tag FROM files WHERE id = file), count(*)"
    return _select(reader, columns, "target <= 0 GROUP BY 1, 2, 3")


def edges_touching(reader: IndexReader, symbols: Collection[int]) -> list[EdgeRow]:
    """Return the edges from or to these symbols, and the guesses by one of their names."""
    clauses = f"""{_among("source", "symbols")} OR {_among("target", "symbols")}
        OR target <= 0 AND key IN (SELECT key FROM symbols WHERE {_among("id", "symbols")})"""
    return list(map(EdgeRow._make, _select(reader, "*", clauses, symbols=symbols)))
