"""Ruling out, with as little linking as will do, the symbols that cannot be in the answer.

Each step only drops what the verdicts would drop as well, and the cheapest steps come first.
"""

from collections import Counter
from typing import NamedTuple

from gitgraph._facts.model import Flag
from gitgraph._index import dotted_paths
from gitgraph._index.census import Census
from gitgraph._questions.completeness.reflection import Reflection
from gitgraph._questions.unused import implicit
from gitgraph._questions.unused.names import first_places
from gitgraph._questions.unused.source import DefinitionSource, FileSource, Sources

#: A product with a larger share of the files leaves too few to pass over.
_MOST_FILES = 0.5
#: Leaves the words of a text, with spaces between them.
_WORDS = bytes([b if b < 128 and (chr(b).isalnum() or chr(b) == "_") else 32 for b in range(256)])


class Shortlist(NamedTuple):
    #: The symbols that may be in the answer.
    candidates: set[int]
    #: Those around them that are not, and yet would hide them by being unused.
    holders: set[int]
    #: Knows the clues to the candidates that have no other doubt yet.
    reflection: Reflection


def _words(text: str) -> list[str]:
    return text.encode().translate(_WORDS).decode().split()


class _Words:
    """A quick test that `first_places` would find a place, from these files alone."""

    def __init__(self, files: list[FileSource]) -> None:
        self._in_files, self._in_strangers = Counter[str](), set[str]()
        #: For each file, how often the names of its symbols stand there.
        self._own: dict[int, dict[str, int]] = {}
        for file in files:
            symbols = [definition.symbol for definition in file.definitions]
            counts = Counter(() if "\0" in (text := file.text) else _words(text))
            words = counts.keys() - [s.key for s in symbols if s.flags & Flag.SECONDARY]
            self._own[file.number] = {s.key: counts[s.key] for s in symbols if s.key in words}
            self._in_strangers |= words.difference(self._own[file.number])
            self._in_files.update(words)

    def has(self, definition: DefinitionSource) -> bool:
        name, symbol, file = definition.name, definition.symbol, definition.file
        if name != symbol.key:
            return False
        # Unlike a name at the top of a file, a member may be meant wherever its name stands.
        if name in self._in_strangers or (definition.is_nested and self._in_files[name] > 1):
            return True
        count = self._own[file.number].get(name, 0)
        if count < 2 or definition.listed_at:
            return False
        return count > file.lines(definition.first_line, symbol.end_line).count(name)


def shortlist(sources: Sources, files: list[FileSource], census: Census) -> Shortlist | None:
    """Return None if so much would have to be linked that linking all is quicker."""
    reader, references = sources.reader, sources.references
    product = {file.number for file in files}

    def idle(definitions: list[DefinitionSource]) -> list[DefinitionSource]:
        return [
            d
            for d in definitions
            if not (
                references.seems_used(d.symbol, d.listed_at) or references.seems_guessed(d.symbol)
            )
        ]

    judged = [d for file in files for d in file.definitions if d.is_judged]
    left, public = [d for d in judged if not d.is_public], [d for d in judged if d.is_public]
    if 2 * len(left) > len(judged):
        if len(files) > _MOST_FILES * len(reader.files):
            return None
        references.read_files(product)
        left, public = idle(left), idle(public)
    left = [d for d in left if not implicit.is_known_by_its_look(d)]
    with references.reading_at_home([d.symbol for d in left]):
        # What is public has a doubt, and what has a doubt is not listed if any text names it.
        words = _Words(files)
        left += [d for d in public if not (words.has(d) or implicit.is_known_by_its_look(d))]
    left = idle(left)
    named = first_places(reader, [d.as_suspect for d in left], census)
    left = [d for d in left if not (d.symbol.number in named and d.is_public)]
    references.read_until_used([d.symbol for d in left], product)
    left = idle(left)
    candidates = {d.symbol.number for d in left}
    holders = {n for number in candidates for n in references.around(number)} - candidates
    references.read_until_used([*filter(None, map(reader.find_symbol, holders))], product)
    around = [s for s in map(reader.find_symbol, holders) if s and not references.seems_alive(s)]
    with references.preparing([*[d.symbol for d in left], *around]):
        # Meanwhile, the searches that the verdicts are about to make.
        unnamed = [d.symbol for d in left if not (d.is_public or d.symbol.number in named)]
        reflection = Reflection.towards(reader, unnamed)
        for definition in {d.symbol.tag: d for d in left}.values():
            dotted_paths.edges_into(reader, definition.symbol)
    return Shortlist(candidates, holders, reflection)
