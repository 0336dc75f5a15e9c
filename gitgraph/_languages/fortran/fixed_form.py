"""Turning fixed form into the free form that the grammar reads, line for line."""

import re

_COMMENT = re.compile(rb"[*!#]|[cC](?!ontains\s*$|ONTAINS\s*$)|(?! {5}!)\s*(?:!|$)")
_FIXED = re.compile(rb"[ \d]{5}|[ \d]{0,5}\t")
_CONTINUED = re.compile(rb" {5}[^ 0\t]|\t[1-9]")
_CODE = re.compile(rb"(?:[^!'\"]|'[^']*'?|\"[^\"]*\"?)*")
_SEQUENCE_NUMBER = re.compile(rb"[A-Z\d ]{0,7}\d")
_WIDTH = 72


def as_free_form(source: bytes) -> bytes:
    lines = [line.rstrip() for line in source.split(b"\n")]
    code = [line for line in lines if not _COMMENT.match(line)]
    if not code or not all(_FIXED.match(line) and not line.endswith(b"&") for line in code):
        return source
    last = None
    for number, line in enumerate(lines):
        if _COMMENT.match(line):
            lines[number] = line if line.startswith(b"#") else b""
            continue
        if len(line) == _WIDTH + 8 and _SEQUENCE_NUMBER.fullmatch(line[_WIDTH:]):
            line = line[:_WIDTH]
        if (mark := _CONTINUED.match(line)) and last is not None:
            lines[last] += b" &"
            line = b" " + line[mark.end() :]
        statement = _CODE.match(line)
        lines[number], last = statement[0] if statement else line, number
    return b"\n".join(lines)
