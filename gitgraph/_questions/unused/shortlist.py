"""Ruling out, with as little linking as will do, the symbols that cannot be in the answer.

Each step only drops what the verdicts would drop as well, and the cheapest steps come first.
"""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from gitgraph._facts.model import Flag
from gitgraph._questions.unused import implicit
from gitgraph._questions.unused.names import first_places
from gitgraph._questions.unused.source import DefinitionSource, FileSource, Sources

#: Leaves the words of a text, with spaces between them.
_WORDS = bytes([b if b < 128 and (chr(b).isalnum() or chr(b) == "_") else 32 for b in range(256)])


class Shortlist(NamedTuple):
    #: The symbols that may be in the answer.
    candidates: set[int]
    #: Those around them that are not, and yet would hide them by being unused.
    holders: set[int]


def _words(text: str) -> list[str]:
    return text.encode().translate(_WORDS).decode().split()


def _plainly_named(files: list[FileSource]) -> Callable[[DefinitionSource], bool]:
    """Return a quick test that `first_places` would find a place, among these files alone."""
    in_files, in_strangers = Counter[str](), set[str]()
    for file in files:
        symbols = [definition.symbol for definition in file.definitions]
        words = set() if "\0" in (text := file.text) else set(_words(text))
        in_strangers |= words.difference([s.key for s in symbols])
        in_files.update(words.difference([s.key for s in symbols if s.flags & Flag.SECONDARY]))

    def is_named(definition: DefinitionSource) -> bool:
        # Unlike a name at the top of a file, a member may be meant wherever its name stands.
        name = definition.name
        is_shared = definition.is_nested and in_files[name] > 1
        return name == definition.symbol.key and (is_shared or name in in_strangers)

    return is_named


def shortlist(sources: Sources, files: list[FileSource]) -> Shortlist:
    reader, references = sources.reader, sources.references
    product, is_named = {file.number for file in files}, _plainly_named(files)

    def idle(definitions: list[DefinitionSource]) -> list[DefinitionSource]:
        return [
            d
            for d in definitions
            if not (
                references.seems_used(d.symbol, d.listed_at) or references.seems_guessed(d.symbol)
            )
        ]

    # What is public has a doubt, and what has a doubt is not listed if any text names it.
    judged = [d for file in files for d in file.definitions if d.is_judged]
    left = [d for d in judged if not (is_named(d) and d.is_public)]
    if 2 * len(left) > len(judged):
        references.read_files(product)
        left = idle(left)
    left = [d for d in left if not implicit.is_known_by_its_look(d)]
    references.read_at_home([d.symbol for d in left if not d.is_public])
    left = idle(left)
    named = first_places(reader, [d.as_suspect for d in left])
    left = [d for d in left if not (d.symbol.number in named and d.is_public)]
    references.read_until_used([d.symbol for d in left], product)
    left = idle(left)
    candidates = {d.symbol.number for d in left}
    holders = {n for number in candidates for n in references.around(number)} - candidates
    references.read_until_used([*filter(None, map(reader.find_symbol, holders))], product)
    return Shortlist(candidates, holders)
