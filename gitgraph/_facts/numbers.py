"""The numbers of symbols, which hold their file's number and their place in that file."""

from gitgraph._facts.model import SYMBOL_BITS

_PLACES = 1 << SYMBOL_BITS


def file_of(symbol: int) -> int:
    return symbol >> SYMBOL_BITS


def index_of(symbol: int) -> int:
    """Return the place of a symbol among its file's definitions, which is 0 for the file itself."""
    return symbol % _PLACES


def module_of(file: int) -> int:
    """Return the number of the symbol that stands for a whole file."""
    return file << SYMBOL_BITS


def without_number(qualified: str) -> str:
    """Return a name or an id without the `#2` of a namesake. Any other `#` is part of the name."""
    name, mark, number = qualified.rpartition("#")
    return name if mark and number.isdecimal() else qualified
