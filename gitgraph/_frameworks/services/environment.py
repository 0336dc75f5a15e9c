"""Environment variables: the lines that read or set them, in code and in any other file."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from gitgraph._facts.edges import Confidence
from gitgraph._frameworks.protocol import Framework
from gitgraph._frameworks.table import CONNECTED, language_name
from gitgraph._index.line_owners import line_owners
from gitgraph._index.occurrences import FileText
from gitgraph._index.patterns import pattern
from gitgraph._index.reader import EdgeRow, IndexReader, SymbolRow
from gitgraph._index.text_search import Search, text_search
from gitgraph._languages.deployment.flags import VARIABLE

HOW = "env"
_NAME = rb"(?P<name>[A-Za-z_]\w*+)"
_UPPER = rb"(?P<name>[A-Z_][A-Z0-9_]*+)\b"
_TABLE = rb"(?:\bos\.environ|\b(?:process|meta|Bun|Deno)\.env|\bENV|\$_ENV|\bgetenv\(\))"
_QUOTE = rb"""\s*["']"""
#: A word of a function's name, as in `mustGetEnv` or `env_bool`.
_ENV = rb"(?:Env|(?:(?<![a-z])|(?<=[gGsS]et)|(?<=put))env)(?:iron(?:ment)?)?(?![a-z])"
_STANDARD = rb"\b(?:[gG]etenv|LookupEnv|env::var(?:_os)?|GetEnvironmentVariable)\("
_LOOKUP = rb"\??(?:\.(?:get\w*|fetch|pop|set\w*|delete|key\?)\(|\[|\{)"
#: How code names a variable.
_IN_CODE = (
    pattern(rb"(?:" + _TABLE + _LOOKUP + b"|" + _STANDARD + b")" + _QUOTE + _NAME + _QUOTE),
    pattern(rb"\b(?:process|meta|Bun)\.env[?!]?\." + _NAME + rb"(?!\()"),
    pattern(_ENV + rb"""\w*(?:[.:]+\w+)?!?\((?:[^()"',]{1,80},)?""" + _QUOTE + _UPPER + _QUOTE),
    pattern(rb'\benv(?:config)?(?::|\s*=\s*)"' + _UPPER),
    pattern(rb'@Value\(\s*"\\?\$\{' + _UPPER),
)
_TAKEN_APART = pattern(rb"\{([^{}]{1,2000})\}\s*=\s*(?:process|import\.meta|Bun)\.env\b")
_SETTER = pattern(rb"(?i)(?:set|put|unset|del|stub)_?env|set_var|\.set\w*\(")
_ASSIGNED = pattern(rb"""["']?\]?\s*(?:\|\||\?\?)?=(?![=>])""")
#: How scripts, manifests and settings set a variable, and how they read one.
_SETTING = (
    pattern(rb"""(?m)(?:^|[\s"'\[;(])""" + _UPPER + rb"[?:+]?=(?!=)"),
    pattern(rb"""(?m)(?:^[ \t]*|[{,] *)["']?""" + _UPPER + rb"""["']?(?: *:(?:\s|$)| += )"""),
    pattern(rb"""\bname["']? *[:=] *["']?""" + _UPPER),
    pattern(rb"(?m)^[ \t]*(?:ENV|ARG|export) +" + _NAME),
    pattern(rb"(?m)^[ \t]*- +" + _UPPER + rb"[ \t\r]*$"),
)
_EXPANSION = pattern(rb"\$(?:[{(]|env:|\{\{ *env\.)?" + _NAME)
_SCRIPTED = ("", "bash", "dockerfile", "deployment", "hcl", "powershell", "cmake")


class Access(NamedTuple):
    name: str
    line: int
    is_write: bool


def _in_code(text: FileText) -> Iterator[tuple[bytes, int, bool]]:
    data = text.data
    for form in _IN_CODE:
        for found in form.finditer(data):
            called = text.around(found.start(), 0)[0][-8:] + found[0].partition(found["name"])[0]
            is_write = _ASSIGNED.match(data, found.end()) or _SETTER.search(called)
            yield found["name"], found.start("name"), bool(is_write)
    for found in _TAKEN_APART.finditer(data):
        for part in re.finditer(rb"(?:^|,)\s*(\w+)", found[1]):
            yield part[1], found.start(1) + part.start(1), False
    yield from [(name, at, False) for name, at in _filled_fields(data)]


def _filled_fields(data: bytes) -> Iterator[tuple[bytes, int]]:
    """Pydantic fills the fields of its settings from the variables of their names."""
    for found in re.finditer(
        rb"(?m)^class \w+\(\S*BaseSettings\):.*\n((?:[ \t].*\n|\r?\n)*)", data
    ):
        prefix = b"".join(re.findall(rb"""env_prefix\W+?["'](\w*)""", found[1])[:1])
        for part in re.finditer(rb"(?m)^(?: {2}| {4}|\t)(\w+) *:", found[1]):
            yield (prefix + part[1]).upper(), found.start(1) + part.start(1)


def _in_data(text: FileText) -> Iterator[tuple[bytes, int, bool]]:
    for form in (*_SETTING, _EXPANSION):
        for found in form.finditer(text.data):
            yield found["name"], found.start("name"), form is not _EXPANSION


def accesses(text: FileText, tag: str) -> list[Access]:
    """Return where a file, which has this extractor or none, surely reads or sets variables."""
    is_scripted = language_name(tag) in _SCRIPTED
    found = [*_in_code(text), *(_in_data(text) if is_scripted else ())]
    return [
        Access(name.decode(), text.line_at(at), is_write)
        for name, at, is_write in found
        if not (text.is_prose(at) if tag else text.around(at, at)[0].lstrip().startswith(b"#"))
    ]


def accesses_of(reader: IndexReader, text: FileText, name: str) -> list[Access]:
    """Return where a file of the repository surely reads or sets one variable."""
    file = reader.file_at(text.path)
    return [a for a in accesses(text, file.tag if file and file.is_code else "") if a.name == name]


def lines_that_fill(reader: IndexReader, field: SymbolRow) -> list[tuple[str, int]]:
    """Return the paths and lines that name the variable from which a field is filled, if any."""
    if language_name(field.tag) != "python" or not (own := text_search(reader).text(field.path)):
        return []
    ending = field.name.upper().encode(errors="replace")
    on_its_line = [name for name, at in _filled_fields(own.data) if own.line_at(at) == field.line]
    names = [name for name in on_its_line if name.endswith(ending)]
    if not names:
        return []
    name = names[0].decode()

    def digest(text: FileText) -> list[int]:
        if text.path.endswith((".md", ".mdx")):
            return []
        return [access.line for access in accesses_of(reader, text, name)]

    search = Search(f"fills {name}", (names[0],), digest, scope="but documents")
    by_path = text_search(reader).run([search])[0]
    places = [(path, line) for path, lines in by_path.items() for line in lines]
    return [place for place in places if place != (field.path, field.line)]


def _reads(reader: IndexReader) -> dict[str, list[tuple[int, int]]]:
    """Return the files and lines of code that read each variable."""

    def digest(text: FileText) -> list[tuple[str, int]]:
        file = reader.file_at(text.path)
        is_code = file and file.is_code and language_name(file.tag) in CONNECTED
        found = accesses(text, file.tag) if file and is_code else []
        return sorted({(access.name, access.line) for access in found if not access.is_write})

    needles = (b"env", b"Env", b"ENV", b"@Value", b"BaseSettings")
    search = Search("environment", needles, digest, scope="but documents")
    reads: dict[str, list[tuple[int, int]]] = {}
    for path, rows in text_search(reader).run([search])[0].items():
        for name, line in rows if (file := reader.file_at(path)) else ():
            assert file
            reads.setdefault(name, []).append((file.number, line))
    return reads


def _is_variable(symbol: SymbolRow) -> bool:
    return language_name(symbol.tag) == "deployment" and bool(symbol.flags & VARIABLE)


def _edges(reader: IndexReader, variables: Collection[SymbolRow]) -> list[EdgeRow]:
    """They are guesses, since nothing says which code runs in which container."""
    reads = reader.in_memory("environment", lambda: _reads(reader)) if variables else {}
    edges = []
    for variable in variables:
        for file, line in reads.get(variable.name, ()):
            ends = line_owners(reader).at(file, line).number, variable.number
            edges.append(
                EdgeRow(file, "<env>", line, "references", *ends, 0, Confidence.GUESS, HOW)
            )
    return edges


class Environment(Framework):
    """From the code that reads a variable to the resources that set it."""

    def edges(self, reader: IndexReader) -> Iterable[EdgeRow]:
        rows = reader.graph.rows
        files = [file for file in rows if language_name(rows[file].tag) == "deployment"]
        return _edges(reader, [s for f in files for s in reader.symbols_in(f) if _is_variable(s)])

    def edges_into(self, reader: IndexReader, symbol: SymbolRow) -> Iterable[EdgeRow]:
        return _edges(reader, [symbol] * _is_variable(symbol))
