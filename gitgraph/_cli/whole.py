"""`export` and `query`."""

import sys
from json import dumps, loads
from typing import Any

from gitgraph._cli.render import note_more, open_graph, print_json
from gitgraph._cli.screen import start_pager
from gitgraph._cli.terminal import complain, safe
from gitgraph._errors import NoSuchSymbolError, UsageError

#: One long value must not push all other rows apart.
_MAX_PADDING = 80


def export(*, format: str | None, output: str | None, **options: Any) -> int:
    to_stdout = output in (None, "-")
    if format == "scip" and to_stdout and sys.stdout.isatty():
        raise UsageError("SCIP is binary; add --output index.scip, or redirect it")
    try:
        open_graph().export_to(sys.stdout.buffer if to_stdout else str(output), format, **options)
    except NoSuchSymbolError as error:
        complain("error", str(error))
        return 1
    return 0


def _cell(value: object) -> str:
    text = value if isinstance(value, str) else dumps(value, ensure_ascii=False)
    return safe(text).replace("\t", "\\x09")


def _table(columns: list[str], rows: list[dict[str, Any]]) -> list[str]:
    """Aligned on a terminal, and otherwise with tabs."""
    cells = [[_cell(value) for value in row] for row in (columns, *map(dict.values, rows))]
    if not sys.stdout.isatty():
        return ["\t".join(row) + "\n" for row in cells]
    widths = [min(max(map(len, column)), _MAX_PADDING) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in cells]


def query(*, text: str, parameters: str | None, json: bool, **options: Any) -> int:
    try:
        values = None if parameters is None else loads(parameters)
    except (ValueError, RecursionError) as error:
        raise UsageError(f'--parameters takes JSON, such as {{"name": "main"}}: {error}') from error
    if text == "-":
        text = sys.stdin.buffer.read().decode("utf-8-sig", "surrogateescape")
    rows = open_graph().query(text, values, **options)
    if json:
        print_json(rows.to_json())
        return 0
    lines = _table(rows.columns, rows.results)  # before a pager hides the terminal
    start_pager()
    sys.stdout.writelines(lines)
    if not rows.total:
        complain("note", "no rows")
    note_more(len(rows), rows.total, rows.next)
    for note in rows.notes:
        complain("note", note)
    return 0
