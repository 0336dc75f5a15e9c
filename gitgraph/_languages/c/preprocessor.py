"""Taking comments, strings and directives out of a source, with every byte kept in its place."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from typing import NamedTuple

from gitgraph._languages.c.flags import CONDITIONAL, UNUSUAL

_LITERAL = re.compile(
    rb"""//(?:[^\n\\]|\\\r?\n|\\)*+|/\*.*?(?:\*/|\Z)|"(?<=R")([^\s()\\"]{0,16})\(.*?(?:\)\1"|\Z)"""
    rb"""|"(?:[^"\\\n]|\\\r\n|\\.)*+"?|'(?<![0-9]')(?:\\.[^'\n]{0,8}|[^'\\\n]{1,4})'""",
    re.DOTALL,
)
_DIRECTIVE = re.compile(rb"^[ \t]*+#[ \t]*+(\w*)((?:[^\n\\]|\\[ \t\r]*\n|\\)*+)", re.MULTILINE)
_INCLUDED = re.compile(rb'[ \t]*(?:"([^"\n\0]{1,400})"|(<[^>\n\0]{1,400})>)')
_DEFINED = re.compile(rb"[\s\\]*([A-Za-z_$][\w$]*)(?:\(([^()]*)\))?")
_TERM = re.compile(rb"[\s(\\]*(!?)[\s(]*(?:defined)?[\s(]*(\w+)[\s)\\]*")
_UNSET = re.compile(
    rb"0|_*(WIN(32|64|DOWS|CE|_.*)?|MSC_VER|MINGW.*|CYGWIN|APPLE|MACH|\w+BSD|DragonFly|sun|AIX|MVS"
    rb"|PASE|HAIKU|QNX.*|hpux|ANDROID|EMSCRIPTEN|BORLANDC|OS2|VMS|MSDOS|DOXYGEN.*)_*"
)
_SET = re.compile(rb"1|_*(linux|unix|GNUC|cplusplus|STDC\w*|x86_64|has_\w+)_*|\w*(HAVE|HAS)_\w+")
#: A line break inside a comment ends no directive, so it is this byte until those are read.
_SOFT_BREAK = b"\v"
_SPACES = bytes(byte if byte == 10 else 32 for byte in range(256))
_SOFT_SPACES = _SPACES.replace(b"\n", _SOFT_BREAK)
_MAX_NESTING = 32


class Macro(NamedTuple):
    name: tuple[int, int]
    #: None for a macro without parentheses.
    parameters: list[bytes] | None
    body: tuple[int, int]


@dataclass
class _Group:
    """An `#if` up to its `#endif`."""

    outer: int
    #: Start, end and flags of each branch.
    branches: list[tuple[int, int, int]] = field(default_factory=list)
    start: int = 0
    flags: int = 0
    settled: bool = False


def _holds(condition: bytes, defined: set[bytes]) -> bool:
    """What a condition is likely to come to in a plain build."""

    def term(text: bytes) -> bool:
        if match := _TERM.fullmatch(text[:100]):
            return (match[2] in defined or bool(_SET.fullmatch(match[2]))) != bool(match[1])
        return b"<" not in text and not any(map(_UNSET.fullmatch, re.findall(rb"_\w+", text)))

    if negated := re.fullmatch(rb"\s*!\s*\((.*)\)\s*", condition[:400]):
        return not _holds(negated[1], defined)
    return any(all(map(term, option.split(b"&&"))) for option in condition.split(b"||"))


def _masked(match: re.Match[bytes]) -> bytes:
    text = match[0]
    if text[0] == ord("'"):
        return b"'x'".ljust(len(text))
    spaces = text.translate(_SOFT_SPACES)
    return b'""' + spaces[2:] if text[0] == ord('"') and spaces[:2] == b"  " else spaces


class Preprocessed:
    """`code` has all branches of each `#if`, one after the other, unless they would not parse
    that way. `plain` still has everything but comments and the contents of strings."""

    def __init__(self, source: bytes) -> None:
        self._source = source
        self._breaks = [match.start() for match in re.finditer(b"\n", source)]
        if source.startswith(b"\xef\xbb\xbf"):
            source = b"   " + source[3:]
        masked = _LITERAL.sub(_masked, source.replace(_SOFT_BREAK, b" "))
        self.plain = masked.replace(_SOFT_BREAK, b"\n")
        self.code = bytearray(self.plain)
        self.includes: list[tuple[str, int]] = []
        self.macros: list[Macro] = []
        self.undefined: set[bytes] = set()
        self.conditions: list[tuple[int, int]] = []
        #: Code that is kept from the parser, and so has to be read token by token.
        self.skipped: list[tuple[int, int]] = []
        self._groups: list[_Group] = []
        self._defined: set[bytes] = set()
        self._changes, self._flags = [0], [0]
        directives = list(_DIRECTIVE.finditer(masked))
        for position, directive in enumerate(directives):
            self.blank(*directive.span())
            self._directive(directive, directives[position + 1 : position + 2])
        #: The code of all branches, without directives.
        self.whole = bytes(self.code)
        for start, end in self.skipped:
            self.blank(start, end)

    def line(self, offset: int) -> int:
        return bisect_right(self._breaks, offset - 1) + 1

    def flags_at(self, offset: int) -> int:
        return self._flags[bisect_right(self._changes, offset) - 1]

    def blank(self, start: int, end: int) -> None:
        self.code[start:end] = self.code[start:end].translate(_SPACES)

    def _directive(self, directive: re.Match[bytes], following: list[re.Match[bytes]]) -> None:
        word, rest = directive.groups()
        if word in (b"include", b"include_next", b"import"):
            if path := _INCLUDED.match(self._source, directive.start(2)):
                text = (path[1] or path[2]).decode(errors="replace").replace("\\", "/")
                self.includes.append((text, self.line(directive.start())))
        elif word == b"define":
            if head := _DEFINED.match(self.plain, *directive.span(2)):
                if (
                    not self._flags[-1] & UNUSUAL
                    and self.plain[head.end() : directive.end()].strip() != b"0"
                ):
                    self._defined.add(head[1])
                names = None if head[2] is None else re.findall(rb"[\w$]+|\.\.\.", head[2])
                self.macros.append(Macro(head.span(1), names, (head.end(), directive.end())))
        elif word == b"undef":
            self.undefined.add(rest.strip())
            self._defined.discard(rest.strip())
        elif word in (b"if", b"ifdef", b"ifndef"):
            group = _Group(self._flags[-1])
            guard = (
                len(self._changes) == 1
                and any(d[1] == b"define" and d[2].split()[1:] in ([], [b"1"]) for d in following)
                and (word == b"ifndef" or b"!" in rest)
                and b"".join(following[0][2].split()[:1]) in rest
            )
            self._groups.append(group)
            self._branch(group, directive, 0 if guard else CONDITIONAL)
        elif self._groups and word.startswith((b"el", b"endif")):
            group = self._groups[-1]
            group.branches.append((group.start, directive.start(), group.flags))
            if word == b"endif":
                self._close(self._groups.pop(), directive.end())
            else:
                self._branch(group, directive, CONDITIONAL)

    def _branch(self, group: _Group, directive: re.Match[bytes], flags: int) -> None:
        word, rest = directive.groups()
        condition = b"!" + rest if word.endswith(b"ndef") else rest
        holds = word == b"else" or not flags or _holds(condition, self._defined)
        group.flags = flags | (UNUSUAL if group.settled or not holds else 0)
        group.settled |= holds
        group.start = directive.end()
        if flags:
            self.conditions.append(directive.span(2))
        self._changes.append(group.start)
        self._flags.append(group.outer | group.flags)

    def _close(self, group: _Group, end: int) -> None:
        self._changes.append(end)
        self._flags.append(group.outer)
        branches = group.branches
        if len(branches) < 2 or len(self._groups) > _MAX_NESTING:
            return
        if not all(self._stands_alone(start, stop) for start, stop, _ in branches):
            kept = next((b for b in branches if not b[2] & UNUSUAL), branches[0])
            self.skipped += [branch[:2] for branch in branches if branch is not kept]

    def _stands_alone(self, start: int, end: int) -> bool:
        text = self.code[start:end].strip()
        inner = self.skipped
        position = len(inner)
        excess = [text.count(b"{") - text.count(b"}"), text.count(b"(") - text.count(b")")]
        reach = end
        while position and inner[position - 1][0] >= start:
            position -= 1
            first, last = inner[position]
            if last <= reach:
                reach = first
                for which, pair in enumerate((b"{}", b"()")):
                    opened, closed = (self.code.count(mark, first, last) for mark in pair)
                    excess[which] -= opened - closed
        if any(excess):
            return False
        ends_in_macro = re.search(rb"\n\s*[A-Z_0-9]+(\(.*\))?\Z", text[-200:])
        return not text or text[-1] in b";}," or bool(ends_in_macro)
