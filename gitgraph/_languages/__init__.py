"""The languages. Each public module or package here has a tuple `LANGUAGES`; nothing lists them.

Every command imports those modules, so they only describe. The code that they name is imported
when a file of that language has to be parsed or linked.
"""

import os
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from gitgraph._languages._dialect import Dialect

__all__ = ["Detector", "Dialect", "Language", "language_of", "languages", "load", "queried"]

_CAPTURES = {
    "definitions": "@definition",
    "calls": "@call",
    "references": "@reference",
    "imports": "@import",
    "inheritance": "@inherit",
}
#: Files with no suffix that are common, and no scripts. Nor are those whose name is in capitals.
_NOT_SCRIPTS = frozenset({"Makefile", "Kconfig", "Kbuild", "Procfile", "ChangeLog"})


class Language(NamedTuple):
    name: str
    #: Raise it with any change that gives some blob other facts: records are keyed by it.
    version: int
    #: "module:name" of a function from UTF-8 source and this language to `Extracted`.
    extractor: str
    #: "module:name" of a `Linker`. Languages that share one can refer to each other.
    linker: str
    suffixes: tuple[str, ...] = ()
    #: Whole file names. One `*` may stand for any text.
    filenames: tuple[str, ...] = ()
    #: The name in the grammar pack, if it is not `name`.
    grammar: str = ""
    #: It steers linking and defines no symbols.
    manifest: bool = False
    #: The programs that a `#!` line may name, without a version.
    interpreters: tuple[str, ...] = ()
    dialect: Dialect | None = None
    #: What an extractor of its own does not yield, as "inheritance" in C.
    lacks: tuple[str, ...] = ()
    #: The `linker` of a language that it mixes with. Each linker then sees the files of both,
    #: and a guess may lead to either.
    mixes_with: str = ""

    @property
    def family(self) -> str:
        return self.mixes_with or self.linker

    @property
    def tag(self) -> str:
        return f"{self.name}/{self.version}"

    @property
    def yields(self) -> list[str]:
        """A language with an extractor of its own also follows the types of receivers."""
        if self.dialect is None:
            return [what for what in (*_CAPTURES, "types") if what not in self.lacks]
        return [what for what, capture in _CAPTURES.items() if capture in self.dialect.query]


def queried(name: str, version: int, dialect: Dialect, **fields: Any) -> Language:
    """A language that its query describes. `fields` may still name an extractor or a linker."""
    fields = {"extractor": "_queries:extract", "linker": f"_scoped:{name}", **fields}
    return Language(name, version, dialect=dialect, **fields)


@cache
def languages() -> dict[str, Language]:
    found: list[Language] = []
    for entry in sorted(os.listdir(os.path.dirname(__file__))):
        if not entry.startswith(("_", ".")):
            found += import_module(f"{__name__}.{entry.removesuffix('.py')}").LANGUAGES
    return {language.name: language for language in found}


def language_of(tag: str) -> Language:
    return languages()[tag.partition("/")[0]]


def load(reference: str) -> Any:
    """The object that "module:name" stands for, with the module relative to this package."""
    module, _, name = reference.partition(":")
    return getattr(import_module(f"{__name__}.{module}"), name)


class Detector:
    """Tells a file's language from its name. `mapping` holds the user's suffixes, which win."""

    def __init__(self, mapping: dict[str, str]) -> None:
        known = languages()
        self._mapping = sorted(
            [(suffix, known[name].tag) for suffix, name in mapping.items()],
            key=lambda m: -len(m[0]),
        )
        self._suffixes = {s: language.tag for language in known.values() for s in language.suffixes}
        names = {name: language.tag for language in known.values() for name in language.filenames}
        self._names = {name: tag for name, tag in names.items() if "*" not in name}
        self._patterns = [(*name.split("*"), tag) for name, tag in names.items() if "*" in name]
        self._pattern_starts = tuple(pattern[0] for pattern in self._patterns)

    @staticmethod
    def may_be_script(path: str) -> bool:
        name = path[path.rfind("/") + 1 :]
        return bool(name) and "." not in name and not name.isupper() and name not in _NOT_SCRIPTS

    @staticmethod
    def script_tag(start: bytes) -> str | None:
        """The language that a file's `#!` line names, also through `env`."""
        line = start[:300].removeprefix(b"\xef\xbb\xbf").partition(b"\n")[0]
        if not line.startswith(b"#!"):
            return None
        words = [word.rpartition("/")[2] for word in line[2:].decode(errors="replace").split()]
        programs = [
            w.rstrip("0123456789.") for w in words if w != "env" and w[:1] != "-" and "=" not in w
        ]
        named = [
            entry.tag
            for entry in languages().values()
            if programs and programs[0] in entry.interpreters
        ]
        return named[0] if named else None

    def tag(self, path: str) -> str | None:
        name = path[path.rfind("/") + 1 :]
        for suffix, tag in self._mapping:
            if name.endswith(suffix):
                return tag
        if name in self._names:
            return self._names[name]
        if name.startswith(self._pattern_starts):
            for start, end, tag in self._patterns:
                if name.startswith(start) and name.endswith(end):
                    return tag
        suffix = name[name.rfind(".") :] if "." in name else ""
        return self._suffixes.get(suffix) or self._suffixes.get(suffix.lower())
