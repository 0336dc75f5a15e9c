"""Turning code and prose into the terms by which they are matched."""

import re
import zlib
from functools import lru_cache

WORD = re.compile(r"\w+")
_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![^\W\dA-Z])|[A-Z]?[^\W\dA-Z]+|\d+")
_MAX_WORD = 80
_MAX_QUERY_TERMS = 200
_BUCKETS = 1024
#: Marks an occurrence in a name or a path, which adds to its symbol but not to its file.
EXTRA = 1 << 31
#: From here on come the scripts that put no spaces between words.
_FIRST_IDEOGRAPH = "\u2e80"
_ENDINGS = ("ation", "ing", "ion", "ed", "er", "or")
_FILLERS = (
    "a an and are as at be by for from i in into is it its of on or should so that the their this "
    "to was we were when where which will with how does what"
)
_FILLER = frozenset(_FILLERS.split())


def _stem(word: str) -> str:
    """Makes `parse`, `parses`, `parser` and `parsing` one term."""
    if len(word) > 4 and word.endswith(("ies", "ied")):
        return word[:-3] + "y"
    if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us")):
        word = word[:-1]
    for ending in _ENDINGS if word.endswith(_ENDINGS) else ():
        if word.endswith(ending) and len(word) - len(ending) >= (3 if ending[-1] in "gd" else 4):
            word = word.removesuffix(ending)
            break
    if len(word) > 5 and word.endswith(("ate", "at")):
        return word.removesuffix("e")[:-2]
    if len(word) > 3 and (word[-1] == "e" or word[-1] == word[-2]):
        return word[:-1]
    return word


_known_stem = lru_cache(maxsize=1 << 16)(_stem)


def parts(word: str) -> tuple[str, ...]:
    """`HTTPServer_v2` is `http`, `serv`, `v` and `2`."""
    if "_" in word:
        return sum(map(_known_parts, word[:_MAX_WORD].split("_")), ())
    return _known_parts(word)


@lru_cache(maxsize=1 << 17)
def _known_parts(word: str) -> tuple[str, ...]:
    """Return the parts of a word with no underscore, which is far more often met again."""
    if word.isascii():
        if word.isalpha() and word[1:].islower():
            return (_stem(word[:_MAX_WORD].lower()),)
        return tuple(map(_known_stem, map(str.lower, _PART.findall(word[:_MAX_WORD]))))
    found: list[str] = []
    for part in _PART.findall(word[:_MAX_WORD]):
        if not part.isascii() and max(part) >= _FIRST_IDEOGRAPH:
            found += [part[at : at + 2] for at in range(max(len(part) - 1, 1))]
        else:
            found.append(_stem(part.casefold()))
    return tuple(found)


def word_terms(word: str) -> tuple[str, ...]:
    """Its parts and, if there are several, the whole."""
    split = parts(word)
    if len(split) < 2:
        return split
    return (*split, _stem(word[:_MAX_WORD].replace("_", "").casefold()))


def terms(text: str) -> list[str]:
    return [term for word in WORD.findall(text) for term in word_terms(word)]


def query_terms(text: str) -> list[str]:
    """Each once, and without filler words unless there is nothing else."""
    words = WORD.findall(text)
    telling = [word for word in words if word.lower() not in _FILLER] or words
    found = dict.fromkeys([term for word in telling for term in word_terms(word)])
    return list(found)[:_MAX_QUERY_TERMS]


def bucket_of(term: str) -> int:
    """Return the row of a segment that holds a term. A row for each would be slow to write."""
    return zlib.crc32(term.encode(errors="replace")) % _BUCKETS
