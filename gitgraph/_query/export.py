"""The whole graph as JSON lines, in an order that depends on the sources alone."""

import io
import json
import tempfile
from collections.abc import Iterator
from functools import lru_cache
from json.encoder import encode_basestring_ascii as quoted
from typing import IO, Any

import zstandard

from gitgraph._facts.model import SYMBOL_BITS
from gitgraph._languages import language_of
from gitgraph._query.calls import MAX_CANDIDATES
from gitgraph._query.context import Context
from gitgraph._query.guesses import candidates

_CONFIDENCE = ("guess", "resolved", "precise")
_KEPT_IDS = 1_000_000
_KEPT_GUESSES = 200_000


class _Ids(dict[int, str]):
    """Each symbol's id, as JSON; "" for what is not exported."""

    def __init__(self, context: Context, paths: dict[int, str]) -> None:
        self._db, self._paths = context.db, paths

    def __missing__(self, number: int) -> str:
        path = self._paths.get(number >> SYMBOL_BITS)
        row = self._db.execute("SELECT qualified FROM symbols WHERE id = ?", (number,)).fetchone()
        return self.keep(number, f"{path}::{row[0]}") if path and row else ""

    def keep(self, number: int, name: str) -> str:
        if len(self) > _KEPT_IDS:
            self.clear()
        self[number] = text = quoted(name)
        return text


class _Lines:
    """Put together by hand, which is five times as fast as `json.dumps`."""

    def __init__(self, context: Context, *, all_guesses: bool) -> None:
        self._context = context
        self._all_guesses = all_guesses
        graph = self._graph = context.graph
        self.paths = {
            file: graph.paths[file]
            for file in sorted(graph.rows, key=graph.paths.__getitem__)
            if not language_of(graph.rows[file].tag).manifest
        }
        self._ids = _Ids(context, self.paths)
        self._guessed = lru_cache(_KEPT_GUESSES)(self._guess)

    def symbols(self, file: int) -> str:
        ids, path = self._ids, self.paths[file]
        language, owners = self._graph.summary(file)
        place, language = quoted(path), quoted(language)
        scip: dict[str, list[str]] = {}
        for qualified, alias in record.aliases if (record := self._graph.precise(file)) else ():
            scip.setdefault(qualified, []).append(alias)
        query = """SELECT id, qualified, name, kind, parent, line, end_line, signature
                   FROM symbols WHERE id >= ? AND id < ? ORDER BY line, id"""
        rows = self._context.db.execute(query, (file << SYMBOL_BITS, file + 1 << SYMBOL_BITS))
        lines = []
        for number, qualified, name, kind, parent, line, end_line, signature in rows:
            around = (parent and ids[owners.get(number, parent)]) or "null"
            more = f', "scip": {json.dumps(scip[qualified])}' if qualified in scip else ""
            lines.append(
                f'{{"type": "symbol", "id": {ids.keep(number, f"{path}::{qualified}")}, '
                f'"name": {quoted(name)}, "kind": "{kind}", "parent": {around}, "path": {place}, '
                f'"line": {line}, "end_line": {end_line}, "language": {language}, '
                f'"signature": {"null" if signature is None else quoted(signature)}{more}}}\n'
            )
        return "".join(lines)

    def _guess(self, key: str, target: int, tag: str) -> list[str]:
        found = candidates(self._context, key, target, tag)
        few = self._all_guesses or len(found) <= MAX_CANDIDATES
        return [quoted(symbol.id) for symbol in found] if few else []

    def edges(self, file: int) -> str:
        ids, tag, place = self._ids, self._graph.rows[file].tag, quoted(self.paths[file])
        query = """SELECT key, line, kind, source, target, max(2 * precise, NOT tied)
                   FROM edges WHERE file = ?"""
        sure: dict[tuple[int, str, str, str], int] = {}
        for key, line, kind, source, target, sureness in self._context.db.execute(query, (file,)):
            if target <= 0:
                for end in self._guessed(key, target, tag):
                    sure.setdefault((line, kind, ids[source], end), 0)
            elif end := ids[target]:
                edge = (line, kind, ids[source], end)
                if sure.setdefault(edge, sureness) < sureness:
                    sure[edge] = sureness
        return "".join(
            [
                f'{{"type": "edge", "kind": "{kind}", "from": {source}, "to": {target}, '
                f'"path": {place}, "line": {line}, "confidence": "{_CONFIDENCE[sureness]}"}}\n'
                for (line, kind, source, target), sureness in sorted(sure.items())
            ]
        )


def json_lines(context: Context, *, all_guesses: bool) -> IO[bytes]:
    """Every symbol, then every edge. They wait in a file, so that a slow reader holds no lock and
    a large graph takes no memory."""
    context.graph.link_everything()
    lines = _Lines(context, all_guesses=all_guesses)
    spool = tempfile.TemporaryFile()  # noqa: SIM115
    try:
        with zstandard.ZstdCompressor(-1).stream_writer(spool, closefd=False) as writer:
            for activity, write in (("Symbols", lines.symbols), ("Edges", lines.edges)):
                for done, file in enumerate(lines.paths, 1):
                    context.reporter.progress(activity, done, len(lines.paths))
                    writer.write(write(file).encode())
        spool.seek(0)
    except BaseException:
        spool.close()
        raise
    return io.BufferedReader(zstandard.ZstdDecompressor().stream_reader(spool), 1 << 20)


def records(lines: IO[bytes]) -> Iterator[dict[str, Any]]:
    with lines:
        while batch := lines.readlines(1 << 16):
            yield from json.loads(b"[" + b",".join(batch) + b"]")
