"""Turning the bytes of a source file into text, the same way for parsing and for showing."""

import codecs
import re

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_SAMPLE = 8000
_CONTROLS = bytes([*range(1, 8), *range(14, 26), *range(28, 32)])
_DECLARATION = rb"(?:[^\n]*\n)?[ \t\f]*(?:#|//|--|;|%|/\*)[^\n]*?coding[:=][ \t]*([-\w.]+)"
# Codecs that a file may declare, and that are no character set.
_ESCAPING = (
    "unicode-escape",
    "raw-unicode-escape",
    "punycode",
    "idna",
    "utf-7",
    "utf-16",
    "utf-32",
)


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    sample = data[:_SAMPLE]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) * 0.35 and min(even, odd) < len(sample) * 0.02:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _looks_binary(data: bytes) -> bool:
    """A stray NUL or control character in a string does not make a source file binary."""
    sample = data[:_SAMPLE]
    odd = len(sample) - len(sample.translate(None, _CONTROLS + b"\0"))
    if odd > max(2, len(sample) // 20):
        return True
    return b"\0" in sample and (
        sample.startswith(b"\0")
        or sample.decode(errors="replace").count("\ufffd") > len(sample) // 10
    )


def _legacy_text(data: bytes) -> str:
    if declared := re.match(_DECLARATION, data[:1000]):
        try:
            codec = codecs.lookup(declared[1].decode()).name
            if not codec.startswith(_ESCAPING):
                return data.decode(codec)
        except (LookupError, ValueError):
            pass
    mostly_utf8 = data.decode(errors="replace")
    damaged = mostly_utf8.count("\ufffd")
    if len(mostly_utf8) - len(mostly_utf8.encode("ascii", "ignore")) > 2 * damaged:
        return mostly_utf8
    try:
        return data.decode("cp1252")
    except UnicodeDecodeError:
        return data.decode("latin-1")


def to_utf8(data: bytes) -> bytes | None:
    """The file as UTF-8 with LF line ends and no byte order mark; None if it is binary."""
    if encoding := _wide_encoding(data):
        data = data.decode(encoding, "replace").encode(errors="replace")
    if _looks_binary(data):
        return None
    if not data.isascii():
        try:
            data.decode()
        except UnicodeDecodeError:
            data = _legacy_text(data).encode(errors="replace")
    if b"\r" in data:
        # A lone CR ends a line only where nothing else does: git and editors count LF.
        data = data.replace(b"\r\n", b"\n") if b"\n" in data else data.replace(b"\r", b"\n")
    return data.replace(b"\0", b" ")


def source_lines(data: bytes) -> list[bytes]:
    return (to_utf8(data) or b"").split(b"\n")
