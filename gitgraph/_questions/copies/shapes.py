"""What is left of a function when its variables have no names: its runs of four tokens."""

import re
import zlib
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from gitgraph._facts.model import FUNCTION_KINDS, Flag
from gitgraph._index.reader import IndexReader, SymbolRow
from gitgraph._languages import conventions_of

#: Less similar functions are not copies, and shorter ones are alike by chance.
THRESHOLD = 0.7
MIN_TOKENS, MIN_LINES = 30, 4
_FILES_AT_ONCE = 200
_VARIABLE = "$"
_BEFORE_MEMBER = frozenset({".", "->", "::", "?."})
_KEYWORDS = frozenset(
    """
    and as assert async await begin break case catch const continue def default defer del delete
    do elif else elsif end ensure except false finally fn for foreach func fun function go if in
    instanceof is lambda let loop match mut new nil not null or raise range rescue return select
    self super switch then this throw true try typeof undefined unless until val var when while
    with yield
    """.split()  # noqa: SIM905
)


class Shape(NamedTuple):
    symbol: SymbolRow
    runs: frozenset[int]
    #: The names that it calls or reads from others, which a copy has too.
    words: frozenset[str]

    def similarity(self, other: "Shape") -> float:
        """Return the share of runs that both have. A function is no copy of one inside it."""
        ours, theirs = self.symbol, other.symbol
        overlap = ours.start_line <= theirs.end_line and theirs.start_line <= ours.end_line
        if overlap and ours.path == theirs.path:
            return 0
        return 2 * len(self.runs & other.runs) / (len(self.runs) + len(other.runs))


@cache
def _lexer(tag: str) -> re.Pattern[str]:
    """Return the pattern whose group is a token, and is empty for a comment or a docstring."""
    language = conventions_of(tag)
    comment, quotes = (
        language.line_comment,
        language.notation.quotes if language.notation else "\"'",
    )
    dropped = [r'(?<=\n)[ \t]*r?(?:""".*?"""|' + r"'''.*?''')"]
    dropped += [re.escape(comment) + r"[^\n]*"] * bool(comment) + [r"/\*.*?\*/"] * (comment == "//")
    strings = [rf"{q}(?:[^{q}\\\n]|\\.){{0,500}}{q}" for q in quotes]
    return re.compile(rf"(?s){'|'.join(dropped)}|([\w$]+|{'|'.join(strings)}|->|::|\?\.|\S)")


@lru_cache(1 << 16)
def _number(token: str) -> int:
    """Return a hash that, unlike a string's own, is the same in every process."""
    return zlib.crc32(token.encode(errors="replace"))


def shape_of(symbol: SymbolRow, text: str) -> Shape | None:
    """Return the shape of a function with this text; None if it is too short to have copies."""
    found = [token for token in _lexer(symbol.tag).findall(text) if token]
    if len(found) < MIN_TOKENS:
        return None
    tokens, words = [], set()
    for before, token, after in zip(["", *found], found, [*found[1:], ""], strict=False):
        first = token[0]
        if not (first.isalpha() or first in "_$") or token in _KEYWORDS:
            # A string may have variables in it, or be quoted in another way.
            is_string = first in "\"'`" and len(token) > 1
            tokens.append(re.sub(r"\{[^{}]*\}|\$\w+", "", token[1:-1]) if is_string else token)
        elif token != symbol.name and (before in _BEFORE_MEMBER or after == "(" or first.isupper()):
            tokens.append(token)
            words.add(token)
        else:
            tokens.append(_VARIABLE)
    numbers = list(map(_number, tokens))
    runs = map(hash, zip(numbers, numbers[1:], numbers[2:], numbers[3:], strict=False))
    return Shape(symbol, frozenset(runs), frozenset(words))


def is_comparable(symbol: SymbolRow) -> bool:
    is_long = symbol.end_line - symbol.line + 1 >= MIN_LINES
    return is_long and symbol.kind in FUNCTION_KINDS and not symbol.flags & Flag.SECONDARY


def shapes_in(
    reader: IndexReader, files: Sequence[int], like: Shape | None = None
) -> Iterator[Shape]:
    """Yield the shapes of the functions in some files, or at least of those that are `like` one."""
    words = like.words if like else ()

    def may_be_like(text: str) -> bool:
        return sum(word in text for word in words) >= (len(words) - 2) / 2

    for start in range(0, len(files), _FILES_AT_ONCE):
        sources, batch = reader.sources.fresh(), files[start : start + _FILES_AT_ONCE]
        sources.load(batch)
        likely = [file for file in batch if not like or may_be_like(sources.source(file))]
        reader.load_symbols(likely)
        for symbol in [s for file in likely for s in reader.symbols_in(file) if is_comparable(s)]:
            text = sources.source(symbol.file, symbol.line, symbol.end_line)
            if may_be_like(text) and (shape := shape_of(symbol, text)):
                yield shape
        reader.reporter.progress("Comparing", start + len(batch), len(files))
