"""Putting counts and a repository's text into what we print."""

import re

#: What would act on a terminal, or cannot be encoded. Tabs and line breaks stay.
_UNSAFE = "[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
_CONTROLS = {
    code: f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}"
    for code in (
        *range(9),
        *range(10, 32),
        *range(0x7F, 0xA0),
        0x061C,
        0x200E,
        0x200F,
        *range(0x2028, 0x202F),
        *range(0x2066, 0x206A),
    )
}
_CONTROLS.update({0xDC00 + byte: f"\\x{byte:02x}" for byte in range(0x80, 0x100)})
_QUOTED = {**_CONTROLS, 9: "\\t", 10: "\\n", 13: "\\r", ord('"'): '\\"', ord("\\"): "\\\\"}


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def first_few(names: list[str], most: int) -> str:
    return ", ".join(names[:most]) + ", ..." * (len(names) > most)


def places(found: list[tuple[str, int]]) -> str:
    """Return how many paths with lines there are, and the first few."""
    shown = first_few([f"{path}:{line}" for path, line in found], 3)
    return f"{count(len(found), 'place')}: {shown}"


def some(names: list[str], most: int = 3) -> str:
    """Return the first names, and how many more there are."""
    return ", ".join(names[:most]) + f" and {len(names) - most} more" * (len(names) > most)


def safe(text: str) -> str:
    """Return text as one line in which nothing acts on a terminal."""
    return text.translate(_CONTROLS)


def quoted(path: str) -> str:
    """Return a path in quotes, with escapes, if it holds anything that would break a line."""
    escaped = path.translate(_QUOTED)
    return path if escaped == path else f'"{escaped}"'


def harmless(text: str) -> str:
    if text.replace("\n", "").replace("\t", "").isprintable():
        return text
    return re.sub(_UNSAFE, lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str) -> str:
    return harmless(text).replace("\n", "\\n")


def code_span(text: str) -> str:
    """Markdown that no name can end, so that it never becomes a link, a tag or a mention."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {one_line(text)} {fence}" if len(fence) > 1 else f"`{one_line(text)}`"
