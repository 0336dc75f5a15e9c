"""`refs` and `callers` of `env:NAME` and `event:NAME`, which are no symbols of any file."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from gitgraph._errors import UsageError
from gitgraph._frameworks.services import environment, events
from gitgraph._index.occurrences import FileText, is_document
from gitgraph._index.reader import IndexReader
from gitgraph._index.text_search import Search, text_search
from gitgraph._questions.paging import Page, answer
from gitgraph._questions.refs import describe_sites, site_at
from gitgraph._results.questions import Answer


class _Use(NamedTuple):
    path: str
    line: int
    #: "calls" for what `callers` lists: sending an event, or reading a variable.
    edge: str
    how: str = ""
    is_write: bool = False


def _mentions(text: FileText, name: str) -> list[int]:
    """Return the lines on which a name fills a string, or stands in data."""
    found = [] if is_document(text.path) else text.occurrences(name)
    return [
        each.line
        for each in found
        if each.zone in ("data", "template") or (each.zone == "string" and each.shape != "part")
    ]


def _variable(reader: IndexReader, name: str) -> Iterator[_Use]:
    def digest(text: FileText) -> list[tuple[int, str, bool]]:
        if is_document(text.path) or text.path.endswith((".md", ".mdx")):
            return []
        found = environment.accesses_of(reader, text, name)
        own = [(a.line, "references", a.is_write) for a in found]
        members = [
            o.line for o in text.occurrences(name) if o.before.lower().endswith(("env", "env."))
        ]
        # A schema that validates the environment has each variable as a key or a field.
        keys = [text.line_at(found.start()) for found in key.finditer(text.data)]
        return own + [(line, "mentions", False) for line in _mentions(text, name) + members + keys]

    spelling = re.escape(name.encode(errors="replace"))
    key = re.compile(rb"(?m)^[ \t]*(?:(?:public|readonly) +)*" + spelling + rb"[?!]?:(?![:=])")

    # Settings classes spell it in lower case, or without its prefix.
    needles = (name.encode(errors="replace"), b"BaseSettings")
    for path, rows in text_search(reader).run([Search(f"env {name}", needles, digest)])[0].items():
        yield from [_Use(path, line, edge, "", is_write) for line, edge, is_write in rows]


def _event(reader: IndexReader, name: str) -> Iterator[_Use]:
    def find() -> list[tuple[str, str, int, str, str]]:
        roles = {"calls": events.uses(reader, "send"), "references": events.listeners(reader)}
        return [
            (use.name, use.call.name.file.path, use.call.name.line, edge, use.how)
            for edge, uses in roles.items()
            for use in uses
        ]

    def digest(text: FileText) -> list[int]:
        quoted = [f"{mark}{name}{mark}".encode(errors="replace") for mark in "\"'`"]
        lines = text.data.split(b"\n")
        return [n for n in _mentions(text, name) if any(q in lines[n - 1] for q in quoted)]

    with reader.linker_only():
        yield from [_Use(*row[1:]) for row in reader.cached("events", find) if row[0] == name]
    search = Search(f"event {name}", (name.encode(errors="replace"),), digest)
    for path, lines in text_search(reader).run([search])[0].items():
        yield from [_Use(path, line, "mentions") for line in lines]


_FINDERS: dict[str, tuple[Callable[[IndexReader, str], Iterator[_Use]], str]] = {
    "env": (_variable, "a library may read it, and a name that is put together is not seen"),
    "event": (_event, "a name that is put together or passed on as an argument is not seen"),
}


def users(
    reader: IndexReader, text: str, page: Page, *, only_calls: bool, writes: bool = False
) -> Answer:
    """With `only_calls`, only those that send the event or read the variable."""
    sort, _, name = text.partition(":")
    if not name.strip():
        raise UsageError(f"the name after '{sort}:' is empty")
    find, doubt = _FINDERS[sort]
    by_line: dict[tuple[str, int], _Use] = {}
    for use in sorted(find(reader, name), key=lambda u: (u.edge == "mentions", not u.is_write)):
        by_line.setdefault(use[:2], use)
    sites = []
    for use in by_line.values():
        is_call = use.edge == "calls" or (sort == "env" and use[2:] == ("references", "", False))
        if (is_call or not only_calls) and (use.is_write or not writes):
            site = site_at(reader, use.path, use.line, guessed=use.edge == "mentions", how=use.how)
            details = [("edge", use.edge), *[("access", "write")] * use.is_write]
            sites.append(site._replace(details=() if only_calls else tuple(details)))
    if not by_line:
        return answer(reader, page, [], lambda _: [], "not_found", notes=[doubt])
    return answer(
        reader,
        page,
        sorted(sites),
        lambda shown: describe_sites(reader, shown),
        symbol=text,
        notes=[doubt],
        complete=False,
    )
