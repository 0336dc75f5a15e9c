"""Telling which old symbol became which new one."""

from collections.abc import Callable, Hashable
from difflib import SequenceMatcher
from typing import NamedTuple

from gitgraph._facts.model import FUNCTION_KINDS, Flag
from gitgraph._facts.numbers import without_number
from gitgraph._index.reader import SymbolRow
from gitgraph._questions.changes.versions import Version

KINDS = ("removed", "signature", "moved", "body", "added")
_CONTRACT = Flag.PRIVATE | Flag.STATIC | Flag.ABSTRACT | Flag.PROPERTY
#: The share of lines that a symbol must keep to count as moved, not as removed and added.
_ALIKE = 0.6

Pair = tuple[Version, Version]


class Change(NamedTuple):
    kind: str
    old: SymbolRow | None
    new: SymbolRow | None
    #: The new symbol, or else the old.
    symbol: SymbolRow


def _home(version: Version) -> tuple[str, str]:
    """Return an id without its number, which shifts when an overload is put in front."""
    return version.symbol.path, without_number(version.symbol.qualified)


def _name(version: Version) -> tuple[str, str]:
    symbol = version.symbol
    return symbol.name, "function" if symbol.kind in FUNCTION_KINDS else symbol.kind


def contract(symbol: SymbolRow) -> object:
    signature = "".join((symbol.signature or "").split()).replace("'", '"')  # as formatters differ
    return symbol.kind, signature, symbol.flags & _CONTRACT


def alike(old: Version, new: Version) -> bool:
    return SequenceMatcher(None, old.text, new.text).ratio() >= _ALIKE


class _Unmatched:
    def __init__(self, old: list[Version], new: list[Version]) -> None:
        self.old, self.new = old, new

    def pair(self, key: Callable[[Version], Hashable], *, doubtful: bool = False) -> list[Pair]:
        """Take out pairs with equal keys; if `doubtful`, only where they are alone and alike."""
        groups: dict[Hashable, tuple[list[Version], list[Version]]] = {}
        for side, versions in enumerate((self.old, self.new)):
            for version in versions:
                groups.setdefault(key(version), ([], []))[side].append(version)
        groups.pop(None, None)
        pairs = [
            pair
            for olds, news in groups.values()
            for pair in zip(olds, news, strict=False)
            if not doubtful or (len(olds) == len(news) == 1 and alike(*pair))
        ]
        taken = {id(version) for pair in pairs for version in pair}
        self.old = [version for version in self.old if id(version) not in taken]
        self.new = [version for version in self.new if id(version) not in taken]
        return pairs


def compare(before: list[Version], after: list[Version]) -> list[Change]:
    rest = _Unmatched(before, after)
    stayed = rest.pair(lambda v: (_home(v), v.text))
    stayed += rest.pair(lambda v: (_home(v), v.symbol.signature))
    stayed += rest.pair(_home)
    moved = rest.pair(lambda v: None if v.symbol.is_file else (_home(v)[1], v.text))
    moved += rest.pair(lambda v: None if v.symbol.is_file else (_name(v), v.text))
    moved += rest.pair(lambda v: None if v.symbol.is_file else _home(v)[1], doubtful=True)
    moved += rest.pair(lambda v: None if v.symbol.is_file else _name(v), doubtful=True)
    # A file that is gone went where its symbols went.
    went = {old.symbol.path: new.symbol.path for old, new in moved}
    moved += rest.pair(
        lambda v: went.get(v.symbol.path, v.symbol.path) if v.symbol.is_file else None
    )
    # One that has no symbols is known by its text.
    moved += rest.pair(lambda v: v.text if v.symbol.is_file and v.text else None, doubtful=True)
    changes = [Change("removed", v.symbol, None, v.symbol) for v in rest.old]
    changes += [Change("added", None, v.symbol, v.symbol) for v in rest.new]
    changes += [Change("moved", old.symbol, new.symbol, new.symbol) for old, new in moved]
    for old, new in stayed:
        if contract(old.symbol) != contract(new.symbol):
            changes.append(Change("signature", old.symbol, new.symbol, new.symbol))
        elif old.text != new.text:
            changes.append(Change("body", old.symbol, new.symbol, new.symbol))
    return sorted(changes, key=lambda c: (c.symbol.path, c.symbol.line, c.symbol.place, c.kind))
