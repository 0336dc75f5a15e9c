"""The graph as JSON lines, in an order that depends on the sources alone."""

import json
from collections.abc import Iterator
from functools import cache, lru_cache
from json.encoder import encode_basestring_ascii as quoted
from operator import attrgetter, itemgetter
from typing import IO, Any

from gitgraph._facts.edges import CONFIDENCE_NAMES, Confidence
from gitgraph._index.reader import IndexReader
from gitgraph._index.sources import SourceReader
from gitgraph._questions.export.selection import KEPT_GUESSES, Selection
from gitgraph._questions.export.spool import spooled

_KEPT_IDS = 1_000_000


class _Ids(dict[int, str]):
    """Each symbol's id, as JSON; "" for what is no part of the graph."""

    def __init__(self, reader: IndexReader) -> None:
        self._reader = reader

    def __missing__(self, number: int) -> str:
        symbol = self._reader.find_symbol(number)
        if not symbol or not self._reader.file(symbol.file).is_code:
            return ""
        return self.keep(number, symbol.id)

    def keep(self, number: int, name: str) -> str:
        if len(self) > _KEPT_IDS:
            self.clear()
        self[number] = text = quoted(name)
        return text


@cache
def _ending(confidence: int, how: str) -> str:
    observed = ', "observed": true' * (confidence == Confidence.OBSERVED)
    cause = how and f', "how": {quoted(how)}'
    return f', "confidence": "{CONFIDENCE_NAMES[confidence]}"{observed}{cause}}}\n'


class _Lines:
    """Put together by hand, which is five times as fast as `json.dumps`."""

    def __init__(self, selection: Selection) -> None:
        self._selection = selection
        self._reader = selection.reader
        self._graph = self._reader.graph
        self.paths = selection.paths
        self._ids = _Ids(self._reader)
        self._guessed = lru_cache(KEPT_GUESSES)(self._guess)

    def symbols(self, file: int, sources: SourceReader) -> str:
        ids, path = self._ids, self.paths[file]
        language, owners = self._reader.language(file), self._reader.owners(file)
        place, language = quoted(path), quoted(language)
        scip: dict[str, list[str]] = {}
        for qualified, alias in record.aliases if (record := self._graph.precise(file)) else ():
            scip.setdefault(qualified, []).append(alias)
        rows = sorted(self._reader.symbols_in(file), key=attrgetter("line"))
        if chosen := self._selection.chosen:
            rows = [row for row in rows if row.number in chosen]
        lines, shown = [], self._reader.as_written(rows, sources)
        for number, qualified, name, _, kind, parent, line, _, end_line, _, signature, *_ in shown:
            around = (parent and ids[owners.get(number, parent)]) or "null"
            more = f', "scip": {json.dumps(scip[qualified])}' if qualified in scip else ""
            lines.append(
                f'{{"type": "symbol", "id": {ids.keep(number, f"{path}::{qualified}")}, '
                f'"name": {quoted(name)}, "kind": "{kind}", "parent": {around}, "path": {place}, '
                f'"line": {line}, "end_line": {end_line}, "language": {language}, '
                f'"signature": {"null" if signature is None else quoted(signature)}{more}}}\n'
            )
        return "".join(lines)

    def _guess(self, key: str, target: int, family: str) -> list[str]:
        return [quoted(symbol.id) for symbol in self._selection.guessed(key, target, family)]

    def edges(self, file: int) -> str:
        ids, family, place = self._ids, self._reader.file(file).family, quoted(self.paths[file])
        surest: dict[tuple[int, str, str, str, str], int] = {}
        rows = self._reader.edges_from(file)
        if chosen := self._selection.chosen:
            rows = [e for e in rows if e.source in chosen and (e.by_name or e.target in chosen)]
        for _, key, line, kind, source, target, _, confidence, how in rows:
            if target <= 0:
                for end in self._guessed(key, target, family):
                    surest.setdefault((line, kind, ids[source], end, how), confidence)
            elif end := ids[target]:
                edge = (line, kind, ids[source], end, how)
                if surest.setdefault(edge, confidence) < confidence:
                    surest[edge] = confidence
        return "".join(
            [
                f'{{"type": "edge", "kind": "{kind}", "from": {source}, "to": {target}, '
                f'"path": {place}, "line": {line}{_ending(confidence, how)}'
                for (line, kind, source, target, how), confidence in sorted(
                    surest.items(), key=itemgetter(0)
                )
            ]
        )


def json_lines(selection: Selection) -> IO[bytes]:
    """Return every symbol, then every edge, each file by file."""
    lines = _Lines(selection)

    def chunks() -> Iterator[bytes]:
        reader, files = selection.reader, list(lines.paths)
        for done, (file, sources) in enumerate(reader.sources.in_turn(files), 1):
            reader.reporter.progress("Symbols", done, len(files))
            yield lines.symbols(file, sources).encode()
        outside: dict[int, str] = {}
        if selection.outside:
            from gitgraph._questions.export.outside import outside_lines

            symbols, outside = outside_lines(selection)
            yield symbols.encode()
        for done, file in enumerate(files, 1):
            reader.reporter.progress("Edges", done, len(files))
            yield (lines.edges(file) + outside.get(file, "")).encode()

    return spooled(chunks())


def records(lines: IO[bytes]) -> Iterator[dict[str, Any]]:
    with lines:
        while batch := lines.readlines(1 << 16):
            yield from json.loads(b"[" + b",".join(batch) + b"]")
