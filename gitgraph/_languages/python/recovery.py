"""Getting the most out of files that the grammar has trouble with."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise

from tree_sitter import Node, Parser, Range

from gitgraph._languages._grammars import parser_for

_DEFINITION = re.compile(rb"^(?:@|(?:async +)?def +\w|class +\w)", re.MULTILINE)
_COMMENT_RUN = re.compile(rb"""(?:^[ \t]*#(?!.*(?:'''|"{3})).*\n){200,}""", re.MULTILINE)


def without_long_comments(source: bytes) -> bytes:
    """The grammar's time grows with the square of the number of comment lines in a row."""
    if source.count(b"#") < 1000:
        return source
    return _COMMENT_RUN.sub(lambda run: b"\n" * run[0].count(b"\n"), source)


def statements(root: Node, source: bytes) -> Iterator[Node]:
    """The top-level statements. An open bracket makes the parser swallow all that follows, so a
    broken file is parsed again, with a new start at each definition in the first column."""
    if not root.has_error:
        yield from root.named_children
        return
    parser = Parser(parser_for("python").language)
    row = 0
    for start, end in pairwise([*_starts(root, source), len(source)]):
        rows = source.count(b"\n", start, end)
        column = end - source.rfind(b"\n", 0, end) - 1
        parser.included_ranges = [Range((row, 0), (row + rows, column), start, end)]
        yield from parser.parse(source).root_node.named_children
        row += rows


def _starts(root: Node, source: bytes) -> list[int]:
    starts, decorated = [0], False
    begins, ends = _strings(root)
    for match in _DEFINITION.finditer(source):
        at = match.start()
        before = bisect_right(begins, at)
        if not before or ends[before - 1] <= at:
            if at and not decorated:
                starts.append(at)
            decorated = match[0] == b"@"
    return starts


def _strings(root: Node) -> tuple[list[int], list[int]]:
    """Where the strings begin and end, in order: what they hold is no code."""
    begins, ends, pending = [], [], [root]
    while pending:
        node = pending.pop()
        if node.type in ("string", "string_content"):
            begins.append(node.start_byte)
            ends.append(node.end_byte)
        elif node.start_point[0] != node.end_point[0]:
            pending += reversed(node.children)
    return begins, ends
