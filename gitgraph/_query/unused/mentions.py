"""One pass over all the text of a repository, for names that the graph has no edge for."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from gitgraph._facts.model import Flag
from gitgraph._query.context import Context, SymbolRow
from gitgraph._query.overview.tracked import Tracked
from gitgraph._query.unused.reflection import Reflection

_WORD_BYTES = b"0123456789_abcdefghijklmnopqrstuvwxyz"
#: Leaves the words of a text, in lower case, with spaces between them.
_WORDS = bytes([b if b in _WORD_BYTES else 32 for b in bytes(range(256)).lower()])
_CASELESS = (".php", ".ps1", ".psm1", ".f90", ".f")
_IN_MARKUP = (".js", ".ts", ".jsx", ".tsx", ".vue", ".svelte")


class Suspect(NamedTuple):
    symbol: SymbolRow
    #: Of the comment above it.
    first_line: int


def _spellings(symbol: SymbolRow) -> Iterator[str]:
    """Also those that templates, compilers and other languages make of the name."""
    name = symbol.name
    yield name.lstrip("#$").rstrip("=") or name
    if symbol.parent and (bean := re.fullmatch(r"(?:get|set|is)([A-Z])(\w*)", name)):
        yield bean[1].lower() + bean[2]
    if symbol.path.endswith(".cs") and (short := name.removesuffix("Attribute")):
        yield short
    if symbol.path.endswith(_IN_MARKUP) and re.search("[a-z][A-Z]", name):
        yield re.sub("(?<=[a-z0-9])(?=[A-Z])", "-", name).lower()
    if symbol.path.endswith(".py") and name.startswith("__") and "." in symbol.qualified:
        yield f"_{symbol.qualified.split('.')[-2].lstrip('_')}{name}"


def _is_excused(context: Context, suspect: Suspect, path: str, line: int) -> bool:
    """Whether the name there is the symbol's own, or plainly that of a namesake."""
    symbol = suspect.symbol
    if path == symbol.path and suspect.first_line <= line <= symbol.end_line:
        return True
    namesakes = [s for s in context.named(symbol.key) if s.path == path]
    if any(s.line == line and s.flags & Flag.SECONDARY for s in namesakes):
        return not symbol.parent or any(s.qualified.startswith(symbol.qualified) for s in namesakes)
    # A file that has a private one of its own means that one.
    is_go = symbol.path.endswith(".go")
    apart = (
        posixpath.dirname(path) != posixpath.dirname(symbol.path) if is_go else path != symbol.path
    )
    private = (
        symbol.flags & Flag.PRIVATE
        and not symbol.parent
        and not symbol.path.endswith((".h", ".rs"))
    )
    return bool(apart and private and any(not s.parent for s in namesakes))


def mentions(
    context: Context, tracked: Tracked, suspects: list[Suspect], reflection: Reflection
) -> dict[int, str]:
    """For the number of each symbol whose name stands anywhere else, one such place."""
    sought: dict[bytes, list[tuple[Suspect, set[bytes], bytes]]] = {}
    for suspect in suspects:
        for spelling in dict.fromkeys(_spellings(suspect.symbol)):
            spelt = spelling.encode(errors="replace")
            pieces = spelt.translate(_WORDS).split()
            longest = max(pieces, key=len, default=b"")
            sought.setdefault(longest, []).append((suspect, set(pieces), spelt))
    found: dict[int, str] = {}
    total = len(tracked.blobs)
    for done, (path, text) in enumerate(tracked.texts(tracked.blobs), 1):
        context.reporter.progress("Searching the text", min(done, total - 1), total)
        reflection.read(path, text)
        # After a backslash, as in "\nname", a word may begin one letter later.
        words = {
            b"",
            *text.translate(_WORDS).split(),
            *[w.lower() for w in re.findall(rb"\\[nrt](\w+)", text)],
        }
        for word in words & sought.keys():
            for suspect, pieces, spelt in sought[word]:
                symbol = suspect.symbol
                if symbol.number not in found and pieces <= words:
                    caseless = bool(symbol.flags & Flag.CASELESS) or symbol.path.endswith(_CASELESS)
                    for line in _lines(text, spelt, caseless=caseless):
                        if not _is_excused(context, suspect, path, line):
                            found[symbol.number] = f"{path}:{line}"
                            break
    context.reporter.progress("Searching the text", total, total)
    return found


def _lines(text: bytes, word: bytes, *, caseless: bool) -> Iterator[int]:
    if caseless:
        text, word = text.lower(), word.lower()
    line, counted, at = 1, 0, text.find(word)
    while at >= 0:
        before, after = text[max(at - 1, 0) : at], text[at + len(word) : at + len(word) + 1]
        starts = not before.translate(_WORDS).strip() or text[max(at - 2, 0) : at - 1] == b"\\"
        if starts and not after.translate(_WORDS).strip():
            line += text.count(b"\n", counted, at)
            counted = at
            yield line
        at = text.find(word, at + 1)
