"""Counting the terms of some files into a segment of the index of words. It needs only their
records and text, so any process can do this work."""

import gc
import marshal
import os
import signal
import sys
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import repeat
from operator import attrgetter, iadd
from struct import Struct
from typing import NamedTuple

from gitgraph._facts.codec import decode_definitions
from gitgraph._facts.describe import symbol_rows
from gitgraph._facts.numbers import index_of, module_of
from gitgraph._facts.record import Content
from gitgraph._index.entries import SymbolRow
from gitgraph._processes import receive, send
from gitgraph._questions.retrieval.units import line_owners
from gitgraph._questions.retrieval.words import EXTRA, bucket_of, terms, word_terms
from gitgraph._text import source_lines

#: A word of a symbol's name counts as this many more in its body.
_NAME_WEIGHT = 3
#: A file that defines nothing is a unit itself, if it is no longer than this.
_MAX_SCRIPT_LINES = 80
_COMMENT_MARKS = (b"//", b"/*", b"*", b"#", b"--", b";", b"%", b"(*")
#: A segment is closed when it has so many bytes of source, which bounds memory.
_FULL_BYTES = 24 << 20
_DOCUMENT = Struct("I")
#: Makes a space of each byte of ASCII that is in no word. Splitting is then far quicker than a
#: regular expression.
_SPACES = bytes([b if b > 127 or chr(b).isalnum() or b == ord("_") else 32 for b in range(256)])

#: A file's number and path, the fields of its record, and its content.
Source = tuple[int, str, tuple[bytes, ...], bytes]


class Segment(NamedTuple):
    """A document is a symbol, or a file's path. Documents are numbered from 0 in each segment."""

    #: For each file: its number, its first document and the one after its last, how many of them
    #: have lines and the sum of their lengths, and its marshalled layout.
    texts: list[tuple[int, int, int, int, int, bytes]]
    #: Arrays by document. The symbol of a path is 0, and one that is no unit is negated.
    symbols: bytes
    files: bytes
    lengths: bytes
    #: Marshalled dictionaries, which list the document of each occurrence of a term.
    buckets: dict[int, bytes]


class _Documents(bytearray):
    """An array with the document of each occurrence of a word."""

    __slots__ = ("terms",)
    terms: int


_TERMS = attrgetter("terms")


class _Postings(dict[bytes, _Documents]):
    """A word is looked up far more often than it is new, so it is split only once, and its terms
    get their documents only at the end."""

    def __init__(self) -> None:
        self._by_term: defaultdict[str, list[_Documents]] = defaultdict(list)

    def __missing__(self, word: bytes) -> _Documents:
        documents = self[word] = _Documents()
        own = word_terms(word.decode()) if word.isascii() else terms(word.decode(errors="replace"))
        documents.terms = len(own)
        for term in own:
            self._by_term[term].append(documents)
        return documents

    def post(self, text: bytes, documents: bytes) -> int:
        """Add these documents for each word of a text, and return how many terms it has."""
        found = map(self.__getitem__, text.translate(_SPACES).split())
        return sum(map(_TERMS, map(iadd, found, repeat(documents))))  # far quicker than a loop

    def post_name(self, name: str, documents: bytes) -> int:
        """Do as `post` does, for a text that is mostly one word or none."""
        word = name.removesuffix(".")
        if not (word.isascii() and word.isidentifier()):
            return self.post(_bytes(name), documents) if word else 0
        (found := self[word.encode()]).extend(documents)
        return found.terms

    def by_term(self) -> Iterator[tuple[str, bytes]]:
        return zip(self._by_term, map(b"".join, self._by_term.values()), strict=True)


def _bytes(text: str) -> bytes:
    return text.encode(errors="replace")


def _texts(owners: list[int], lines: list[bytes]) -> dict[int, list[bytes]]:
    """Each unit's own lines, with the comment above it."""
    texts: dict[int, list[bytes]] = {0: []}
    below, own = 0, texts[0]
    padded = owners[1 : len(lines) + 1] + [0] * (len(lines) + 1 - len(owners))
    for line, owner in zip(reversed(lines), reversed(padded), strict=True):
        if owner != below and (owner > below or not line.lstrip().startswith(_COMMENT_MARKS)):
            below, own = owner, texts.setdefault(owner, [])
        own.append(line)
    return texts


class Builder:
    def __init__(self) -> None:
        self._reset()

    def _reset(self) -> None:
        self._bytes = 0
        self._texts: list[tuple[int, int, int, int, int, bytes]] = []
        self._documents: list[tuple[int, int, int]] = []
        self._postings = _Postings()

    def add(self, sources: Iterable[Source]) -> list[Segment]:
        """Take in files, and return the segment if they have filled it."""
        for file, path, record, data in sources:
            rows = symbol_rows(decode_definitions(Content(*record)), module_of(file), signed=False)
            symbols = [tuple.__new__(SymbolRow, (*row, path, "")) for row in rows]
            self._add(file, symbols, source_lines(data))
            self._bytes += len(data)
        return self.close() if self._bytes > _FULL_BYTES else []

    def _add(self, file: int, symbols: list[SymbolRow], lines: list[bytes]) -> None:
        post, documents, pack = self._postings.post, self._documents, _DOCUMENT.pack
        post_name, owners = self._postings.post_name, line_owners(symbols)
        texts, first = _texts(owners, lines), len(documents)
        shown = {index_of(s.number): s for s in symbols}
        numbers = {place: n for n, place in enumerate(shown, first + 1)}
        sizes = {place: post(b" ".join(own), pack(numbers[place])) for place, own in texts.items()}
        is_script = len(sizes) == 1 and sizes[0] and len(lines) <= _MAX_SCRIPT_LINES
        path = _bytes(symbols[0].path.rpartition(".")[0] or symbols[0].path)
        post(path, pack(first) * _NAME_WEIGHT)
        in_path = post(path, b"".join([pack(numbers[place] | EXTRA) for place in sizes]))
        documents.append((0, file, 0))
        inner: dict[int, int] = {}
        total = 0
        for place, symbol in shown.items():
            number = pack(numbers[place] | EXTRA)
            in_name = post_name(symbol.name, number * _NAME_WEIGHT) if place else 0
            if place in sizes:
                outer = post_name(symbol.qualified.removesuffix(symbol.name), number)
                length = sizes[place] + _NAME_WEIGHT * in_name + in_path + outer
                total += length
            else:
                inner[place] = owners[min(symbol.line, len(owners) - 1)]
                length = sizes.get(inner[place], 0)
            is_unit = place not in inner and (place or is_script)
            documents.append((symbol.number if is_unit else -symbol.number, file, length))
        layout = marshal.dumps((sorted(set(sizes) - {0}), inner))
        self._texts.append((file, first, len(documents), len(sizes), total, layout))

    def close(self) -> list[Segment]:
        """Return the segment, unless it is empty, and begin another."""
        if not self._texts:
            return []
        buckets = defaultdict[int, dict[str, bytes]](dict)
        for term, documents in self._postings.by_term():
            buckets[bucket_of(term)][term] = documents
        columns = [array("q", column).tobytes() for column in zip(*self._documents, strict=True)]
        packed = {bucket: marshal.dumps(terms) for bucket, terms in buckets.items()}
        segment = Segment(self._texts, columns[0], columns[1], columns[2], packed)
        self._reset()
        return [segment]


def main() -> None:
    """Answer each batch of sources with the segments that are full, and none with the last."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.disable()
    builder = Builder()
    while (sources := receive(sys.stdin.buffer)) is not None:
        segments = builder.add(sources) if sources else builder.close()
        send(sys.stdout.buffer, list(map(tuple, segments)))
    os._exit(0)
