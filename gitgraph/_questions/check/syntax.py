"""Files that a change leaves with a syntax error.

Our grammars also reject some valid code, such as the newest syntax. So their word alone is a guess.
"""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from gitgraph._index.occurrences import FileText
from gitgraph._index.reader import IndexReader
from gitgraph._languages import conventions_of
from gitgraph._questions.changes.comparison import Comparison
from gitgraph._questions.check.examined import checks_of
from gitgraph._questions.check.verdicts import DOUBTFUL, SURE, Verdict

_REJECTED = re.compile(r"syntax error on line (\d+)")
_CONFLICT = re.compile(rb"(?m)^(?:<{7}|>{7}) ")
_BRACKET = re.compile(rb"[\[\](){}]")
#: Where a preprocessor chooses among lines, their brackets need not pair.
_PREPROCESSED = re.compile(rb"(?m)^[ \t]*#[ \t]*(?:if|el|define)")
_CLOSING = {b"(": b")", b"[": b"]", b"{": b"}"}


class _Fault(NamedTuple):
    line: int
    message: str
    is_sure: bool = True


class _Reading(NamedTuple):
    #: Why the file does not parse.
    error: _Fault | None
    #: What its text alone shows. It bears out an error, but may be wrong about a file that parses.
    flaw: _Fault | None


def syntax_errors(comparison: Comparison) -> Iterator[Verdict]:
    reader = comparison.reader
    for path in comparison.after:
        if not (error := _error(reader, path)):
            continue
        origin = comparison.origins.get(path, path)
        if origin in comparison.before:
            was = comparison.about_old(partial(_reading, path=origin))
            if (flaw := _flaw(reader, path)) and not was.flaw and not error.is_sure:
                error = flaw._replace(is_sure=flaw.is_sure and not was.error)
            elif was.error:
                continue
        else:
            # A new file may be a template or a test's input, and broken on purpose.
            error = error if error.is_sure else _flaw(reader, path)
            if not error:
                continue
            error = error._replace(is_sure=False)
        source = reader.file_at(path)
        text = reader.sources.text(source.number, error.line) if source else ""
        weight = SURE if error.is_sure else DOUBTFUL
        yield Verdict(path, error.line, "syntax", "", "syntax", text, error.message, weight)


def _reading(reader: IndexReader, path: str) -> _Reading:
    return _Reading(_error(reader, path), _flaw(reader, path))


def _error(reader: IndexReader, path: str) -> _Fault | None:
    """Return what the language's own parser says, or else our grammar."""
    if not (source := reader.file_at(path)) or not source.is_code:
        return None
    if judge := checks_of(source.tag).syntax_error:
        found = judge(reader.sources.source(source.number), bool(source.note))
        return found and _Fault(*found)
    rejected = _REJECTED.search(source.note or "")
    return _Fault(int(rejected[1]), "syntax error", is_sure=False) if rejected else None


def _flaw(reader: IndexReader, path: str) -> _Fault | None:
    if not (source := reader.file_at(path)):
        return None
    data = reader.sources.source(source.number).encode(errors="replace")
    text = FileText(path, data, source.tag)
    for marker in _CONFLICT.finditer(data):
        if text.is_code(marker.start()):
            return _Fault(text.line_at(marker.start()), "the marker of a conflict is left")
    # Other families have lone brackets, as in the shell's `case`, or quotes that we do not know.
    if conventions_of(source.tag).line_comment != "//" or _PREPROCESSED.search(data):
        return None
    return _lone_bracket(text)


def _lone_bracket(text: FileText) -> _Fault | None:
    pending: list[re.Match[bytes]] = []
    for bracket in _BRACKET.finditer(text.data):
        if not text.is_code(bracket.start()):
            continue
        if bracket[0] in _CLOSING:
            pending.append(bracket)
        elif pending and _CLOSING[pending[-1][0]] == bracket[0]:
            pending.pop()
        elif not pending:
            return _Fault(text.line_at(bracket.start()), f"{bracket[0].decode()!r} closes nothing")
        else:
            opening = f"{pending[-1][0].decode()!r} of line {text.line_at(pending[-1].start())}"
            message = f"{bracket[0].decode()!r} does not match the {opening}"
            return _Fault(text.line_at(bracket.start()), message)
    if not pending:
        return None
    return _Fault(text.line_at(pending[-1].start()), f"{pending[-1][0].decode()!r} is never closed")
