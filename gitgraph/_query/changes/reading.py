"""Source text. A change is told by it, so it is read even for a graph that shows none."""

import sys
from collections.abc import Iterable

from gitgraph._query.context import Context


def load(context: Context, files: Iterable[int]) -> None:
    Context.load_sources(context, files)


def source(context: Context, file: int, first: int = 1, last: int = sys.maxsize) -> str:
    load(context, [file])
    return Context.source(context, file, first, last)


def line_text(context: Context, file: int, line: int) -> str:
    """Of a file that has been loaded."""
    return Context.text(context, file, line)
