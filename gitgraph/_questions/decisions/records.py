"""Finding and reading decision records, in the layouts of adr-tools and of MADR."""

import posixpath
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from gitgraph._index.patterns import pattern
from gitgraph._index.reader import IndexReader
from gitgraph._index.text_search import text_search
from gitgraph._index.tracked import Tracked

#: adr-tools' file that names the folder.
_SETTING = ".adr-dir"
_FOLDERS = pattern(r"(?i)(?:^|/)(?:adrs?|(?:[\w-]*[-_])?decisions?(?:[-_](?:records|log))?)/")
#: The start of a record's file name, its number, and the rest.
NAME = pattern(
    r"(?i)(?:^|/)((?:adr[-_]?)?)(\d+)[-_. ](?!(?:adr-)?template\.)[^/]*\.(?:md|markdown)$"
)
_FIELD = r"""(?im)^[ \t>*_-]*{}[*_]*:[*_ \t"']*([^\n"'#]*[^\s"'#*_])"""
_STATUS_SECTION = pattern(r"(?im)^#+[ \t]*status[ \t]*\n+([^#]*)")
_LINK = pattern(r"\[([^\]]*)\]\([^)]*\)")
_ENDED = ("superse", "superce", "deprecated", "rejected", "obsolete", "withdrawn")
_CODE = pattern(r"[\w$./-]+(?:(?:::|#)[\w$./-]+)*")
#: In running text, only what no sentence has: an underscore, a hump, a slash, a dot or brackets.
_CODE_IN_PROSE = pattern(r"\w_\w|[a-z][A-Z]|\w[/.]\w")
_MAX_BYTES = 1 << 20


class Record(NamedTuple):
    path: str
    title: str
    status: str
    date: str
    #: What may be a symbol or a path, with the first line that has it and that line's text.
    names: dict[str, tuple[int, str]]

    @property
    def is_in_force(self) -> bool:
        return not self.status.startswith(_ENDED)


def configured_folder(files: Tracked) -> str | None:
    for _, data in files.texts([_SETTING] * (_SETTING in files.versions)):
        return posixpath.normpath(data.decode(errors="replace").strip().replace("\\", "/"))
    return None


def record_paths(files: Tracked) -> list[str]:
    numbered = [p for p in files.versions if p.endswith((".md", ".markdown")) and NAME.search(p)]
    folder = configured_folder(files) if numbered else None
    return sorted([p for p in numbered if _FOLDERS.search(p) or posixpath.dirname(p) == folder])


def records(reader: IndexReader) -> list[Record]:
    search = text_search(reader)

    def read_all() -> list[tuple[object, ...]]:
        texts = sorted(search.files.texts(record_paths(search.files)))
        return [
            tuple(_read(path, data[:_MAX_BYTES].decode(errors="replace"))) for path, data in texts
        ]

    return list(map(Record._make, search.cached("decisions", read_all)))


def _field(name: str, text: str) -> str:
    found = re.search(_FIELD.format(name), text[:4000])
    return found[1] if found else ""


def _status(text: str) -> str:
    """Return the status. adr-tools writes that a record is superseded below its first status."""
    section = _STATUS_SECTION.search(text)
    lines = [line.strip(" \t*_-") for line in section[1].splitlines()] if section else []
    lines = [_LINK.sub(r"\1", line).lower() for line in (_field("status", text), *lines) if line]
    ended = [
        line for line in lines if line.startswith(_ENDED) and not re.match(r"super\w+s\b", line)
    ]
    return (ended or lines or [""])[0][:200]


def _read(path: str, text: str) -> Record:
    from markdown_it import MarkdownIt

    text = text.replace("\r", " ")  # Markdown would count a line where git does not
    # Blank lines in place of the front matter keep the numbers of the others.
    body = re.sub(r"(?s)\A---\n.*?\n---\n", lambda it: "\n" * it[0].count("\n"), text)
    title, lines, names = "", text.split("\n"), dict[str, tuple[int, str]]()
    tokens = MarkdownIt().enable("table").parse(body)
    for before, token in pairwise(tokens):
        if before.type == "heading_open" and not title:
            title = token.content
        first, end = token.map or (0, 0)
        for child in token.children or ():
            link = str(child.attrs.get("href", ""))
            for name, written in _named(path, child.type, child.content, link):
                line = next((n for n in range(first, end) if written in lines[n]), first)
                names.setdefault(name, (line + 1, lines[line].strip()[:240]))
    title = _field("title", text[: len(text) - len(body.lstrip("\n"))]) or title
    title = re.sub(r"(?i)^(?:adr[-_ ]?)?\d+[.:) -]+", "", title) or posixpath.basename(path)
    return Record(path, title, _status(text), _field("date", text)[:40], names)


def _named(path: str, kind: str, content: str, link: str) -> Iterator[tuple[str, str]]:
    """Yield the names and paths in a piece of text, each with how it is written."""
    if link and ":" not in link:
        target = link.partition("#")[0]
        if target and not NAME.search(target):
            base = "" if target.startswith("/") else posixpath.dirname(path)
            yield posixpath.normpath(posixpath.join(base, target.lstrip("/"))), link
    elif kind == "code_inline":
        name = re.sub(r"\(.*\)$|:\d+$|/\*+$", "", content.strip()).removeprefix("./").rstrip("/")
        if _CODE.fullmatch(name):
            yield name, content
    elif kind == "text":
        for word in _CODE.finditer(content):
            name = word[0].strip("./-")
            if _CODE_IN_PROSE.search(name) or content.startswith("()", word.end()):
                yield name, name
