"""Where a word stands in one file, and as what: code, a string, a template, a comment.

It goes by the look of the text, which serves for files of any language or of none, and by the
file's facts. So the result depends on that file alone.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from itertools import accumulate, count
from operator import add
from typing import Literal, NamedTuple

from gitgraph._facts.model import Facts, Op, Use
from gitgraph._index.patterns import pattern
from gitgraph._languages import conventions_of, language_of

#: "linked" is a reference or a definition in the facts, "listed" a name in their entries, as in a
#: list of exports, and "code" is code that they do not explain. "data" is configuration or a
#: language that is not read, and "markup" a tag or a plain attribute. A name in a template's
#: facts is only "read": what the template is handed is seldom known, so it may lead nowhere.
Zone = Literal[
    "linked", "read", "listed", "local", "code", "string", "template", "data", "markup", "prose"
]
#: "whole" fills its string or value, "part" is in a path or a hyphenated name, and "word" is one
#: among others. A "key" labels an argument or an entry, or is compared with one.
Shape = Literal["member", "call", "key", "whole", "part", "word"]

_WORD_BYTES = b"0123456789_abcdefghijklmnopqrstuvwxyz"
#: Leaves the words of a text, in lower case, with spaces between them.
_WORDS = bytes([b if b in _WORD_BYTES else 32 for b in bytes(range(256)).lower()])
#: After a backslash, as in "\nname", a word may begin one letter later.
_ESCAPED = pattern(rb"\\[nrt](\w+)")
#: Past so many searches in one file, the places of all its words are noted.
_FEW_WORDS = 40
#: Past so many, the lines of all the names in its facts are.
_FEW_NAMES = 2
#: How far the text around a word is looked at, and how far back the bracket around it is sought.
_NEAR, _FAR = 160, 3000

_DOCUMENT_SUFFIXES = frozenset(
    "po pot rst adoc rdoc pod tex man 1 3 5 8 lock map sum patch diff svg css scss less".split()  # noqa: SIM905
)
_DOCUMENT_NAMES = pattern(
    r"(?:LICEN[CS]E|COPYING|AUTHORS|NOTICE|CHANGE|NEWS|HISTORY|README|CONTRIBUT)[A-Z]*(?:\.txt|\.md)?"
    r"|PKG-INFO|METADATA|SOURCES\.txt|.*(?:\.rst\.\w+|-lock\.(?:json|yaml))"
)
_DOCUMENT_FOLDERS = frozenset({"doc", "docs", "documentation"})
_PROSE_SUFFIXES = (".md", ".markdown", ".mdx", ".txt", ".text")
_PAGES = pattern(
    r"\.(?:[a-z]{0,2}html?[\w.-]*|jinja2?|j2|njk|twig|erb|ejs|hbs|handlebars|mustache|liquid|jspx?"
    r"|razor|as[pc]x|ftlh?|vm|[hl]?eex|tm?pl|astro|vue|svelte)$"
)
_CODE_IN_TEXT = (
    rb"\{\{.{0,2000}?\}\}|\{%.{0,2000}?%\}|<%.{0,5000}?%>|<\?(?!xml).{0,5000}?\?>"
    rb"|[$#*]\{[^}\n]{0,500}\}|(?<!\w)[@$][A-Za-z_]\w*\.[\w.]+"
)
_TEMPLATES = rb"(?P<prose>\{#.{0,2000}?#\}|<!--.{0,20000}?-->)|(?P<template>" + _CODE_IN_TEXT + b")"
_TAGS = (
    rb"(?P<data>(?<=<script)(?:[^<]|<(?!/script))*+)|(?P<prose><style(?:[^<]|<(?!/style))*+)"
    rb"""|(?P<markup><(?!script)[/\w](?:"[^"]*+"|'[^']*+'|[^<>])*+>)"""
)
#: The start of a text to translate, with no placeholder in it.
_TRANSLATED = pattern(
    rb"""(?:\b(?:_|gettext)\(|\{%\s*trans(?:late)?\s)\s*(?:'[^'{%$]*|"[^"{%$]*)$"""
)
#: The attributes whose values are code.
_BINDING = pattern(rb"(?:[@:*(\[#]|\b(?:on|v-|x-|ng-|th:|data-bind))[\w:.)\]-]*=\s*[\"'][^\"]*$")
_STRINGS = (
    rb'(?P<string>"""(?:[^"\\]|\\.|"(?!""))*+"""|' rb"'''(?:[^'\\]|\\.|'(?!''))*+'''"
    rb'|"(?:[^"\\\n]|\\.)*+"|' rb"'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\]|\\.)*+`)"
)  # fmt: skip
_C_COMMENTS = rb"/(?<![\\:]/)/[^\n]*|/(?<![\\\w]/)\*.*?(?:\*/|\Z)"
#: For the languages that do not say how their comments start.
_USUAL_COMMENTS = rb"(?<![^\n])[ \t]*(?:;|%|--|!|# |\(\*)[^\n]*|" + _C_COMMENTS
_QUALIFIER = pattern(rb"(?:[\w$]+(?:[.:#$]|::|\\+))*(?:[\w$]+|[)\]?!]|^\s+)(?:\??\.|::|->)$")
_PATH_QUALIFIER = pattern(rb"(?:[\w$]+(?:[.:#$]|::|\\\\?))+$")
_BINDS_BEFORE = pattern(
    rb"(?:\b(?:let|var|val|const|mut|for|as|local|my|auto|lambda|catch|global|nonlocal)\s|[|$])\W*$"
    rb"|^\s*(?!return|#)[\w.<>\[\]]+[\s*&]+$"
)
_BINDS_AFTER = pattern(rb"(?:\s*,\s*\w+)*[)\]}]?\s*(?::?=(?!=)|<-|->|in\b|of\b)|\s*:(?!:)")
_LABELS = pattern(rb"\??\s*(?:(=)(?![=>~])|:(?![:=]))")
#: What follows the target of an assignment, and the further targets that may come first.
_ASSIGNS = pattern(
    rb"\s*(?:\+\+|--|(?:[-+*/%|&^.:@]|\*\*|//|<<|>>>?|\|\||&&|\?\?)?=(?![=>~])|<-\s)"
)
_MORE_TARGETS = pattern(rb"(?:\s*,\s*[\w.$>*-]+)+\s*:?=(?!=)|\s*:[^=(){}]+=(?![=>])")
_CHANGES = pattern(rb"(?:\+\+|--|\b(?:del|delete)\s+)[\w.$>-]*$")
_BRACKET = pattern(rb"[\[\](){}]")
#: What stands before a string that is a statement of its own.
_STATEMENT = pattern(rb"(?:\A|[^\s(\[,=+\\]\s*\n|doc )\s*[ru]?\Z")
_PLACEHOLDER = pattern(rb"(?:\{\{|\{%|<%|[$#]\{)[^}]*$")
_CALLEE = pattern(rb"([A-Za-z_]\w*)(?:<[^()\n]*>|\[[^()\n]*\])?(?:\(\))?\s*$")


class Occurrence(NamedTuple):
    line: int
    zone: Zone
    shape: Shape = "word"
    #: For a member, the dotted names before it. For a key in code, the name before its bracket.
    before: str = ""
    #: The line of that bracket.
    opening: int = 0


def is_document(path: str) -> bool:
    """Return whether nothing in a file that is no code can use a symbol."""
    folder, _, name = path.rpartition("/")
    return "templates/" not in path and bool(
        name[name.rfind(".") + 1 or len(name) :] in _DOCUMENT_SUFFIXES
        or (name.endswith((".txt", ".md")) and not _DOCUMENT_FOLDERS.isdisjoint(folder.split("/")))
        or _DOCUMENT_NAMES.fullmatch(name)
    )


def is_distinctive(word: str) -> bool:
    """Return whether a name is made of several words, and so is seldom written by chance."""
    return bool(re.search(r"[^\W_][_-]+[^\W_]|[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|^_+[^\W_]", word))


def _find_all(data: bytes, needle: bytes) -> Iterator[int]:
    at = -1
    while (at := data.find(needle, at + 1)) >= 0:
        yield at


def words_of(data: bytes) -> set[bytes]:
    """Return the words of a text, in lower case."""
    escaped = [word.lower() for word in _ESCAPED.findall(data)]
    return {b"", *data.translate(_WORDS).split(), *escaped}


def longest_word(spelling: bytes) -> bytes:
    """Return that of the `words_of` a text which it must have to hold this spelling."""
    return max(spelling.translate(_WORDS).split(), key=len, default=b"")


@cache
def lexer(comment: str) -> re.Pattern[bytes]:
    """Return the pattern of a language's strings and comments: the groups "string" and "prose"."""
    mark = re.escape(comment.encode())
    comments = {"": _USUAL_COMMENTS, "//": _C_COMMENTS}.get(comment)
    comments = comments or mark + rb"(?<!\S" + mark + rb")(?![{\[])[^\n]*"
    return re.compile(_STRINGS + b"|(?P<prose>" + comments + b")", re.DOTALL)


class _Spans:
    """The parts of a text that a pattern's named groups match, found as far as is asked."""

    def __init__(self, lexer: re.Pattern[bytes], data: bytes) -> None:
        self._pending = lexer.finditer(data)
        self._found: list[re.Match[bytes]] = []
        self._ends = [0]

    def around(self, at: int) -> re.Match[bytes] | None:
        while self._ends[-1] <= at and (found := next(self._pending, None)):
            self._found.append(found)
            self._ends.append(found.end())
        place = bisect_right(self._ends, at) - 1
        is_inside = place < len(self._found) and self._found[place].start() <= at
        return self._found[place] if is_inside else None


class FileText:
    """One file as UTF-8. `tag` is its extractor, if it has one, and `facts` gives those."""

    def __init__(
        self, path: str, data: bytes, tag: str = "", facts: Callable[[], Facts] | None = None
    ) -> None:
        self.path = path
        self.data = data
        self._tag = "" if not tag or language_of(tag).manifest else tag
        self._load_facts = facts if self._tag else None
        self._is_data = bool(self._tag) and language_of(tag).is_data
        if self._is_data:
            self._tag = ""
        self._searches = self._expected = 0
        #: For the start of each long string, whether it documents something.
        self._documenting: dict[int, bool] = {}
        self._is_page = bool(_PAGES.search(path) or (self._tag and language_of(tag).places))

    def expect(self, searches: int) -> None:
        """Note that so many words are about to be sought."""
        self._expected = searches

    def starts(self, spelling: bytes, *, caseless: bool = False) -> list[int]:
        """Return the places at which a spelling stands as a whole word."""
        data, word = self.data, longest_word(spelling)
        self._searches += 1
        if word and max(self._searches, self._expected) > _FEW_WORDS:
            shift = spelling.translate(_WORDS).index(word)
            starts = [at - shift for at in self._places.get(word, ()) if at >= shift]
        else:
            starts = list(
                _find_all(*((data.lower(), spelling.lower()) if caseless else (data, spelling)))
            )
        return [
            at
            for at in starts
            if (written := data[at : (end := at + len(spelling))]) == spelling
            or (caseless and written.lower() == spelling.lower())
            if not data[end : end + 1].translate(_WORDS).strip()
            if not at or _WORDS[data[at - 1]] == 32 or _ESCAPED.match(data, max(at - 2, 0))
        ]

    @cached_property
    def _places(self) -> dict[bytes, list[int]]:
        places: dict[bytes, list[int]] = {}
        for found in re.finditer(rb"\w+", self.data.lower()):
            places.setdefault(found[0], []).append(found.start())
        for found in _ESCAPED.finditer(self.data):
            places.setdefault(found[1].lower(), []).append(found.start(1))
        return places

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(map(add, accumulate(map(len, self.data.split(b"\n")), initial=0), count()))

    def line_at(self, at: int) -> int:
        return bisect_right(self._line_starts, at)

    def around(self, at: int, end: int) -> tuple[bytes, bytes]:
        """Return what stands near a word on its line, before and after it."""
        before = self.data[max(at - _NEAR, 0) : at].rpartition(b"\n")[2]
        return before, self.data[end : end + _NEAR].partition(b"\n")[0]

    def bracket(self, at: int) -> int | None:
        """Return the place of the bracket that is open at a place in code."""
        first, depth = max(at - _FAR, 0), 0
        for found in _BRACKET.finditer(self.data[first:at][::-1]):
            place = at - 1 - found.start()
            if not self._code.around(place):
                depth += 1 if found[0] in b")]}" else -1
                if depth < 0:
                    return place
        return None

    def is_code(self, at: int) -> bool:
        """Return whether a place is outside the strings and comments."""
        return not self._code.around(at)

    def is_key(self, at: int, end: int) -> bool:
        """Return whether a word is a key of an object's literal, with a value or without."""
        if not re.match(rb"\s*[:,}]", self.data[end : end + _NEAR]) or not self.is_code(at):
            return False
        if not self.data[max(at - _NEAR, 0) : at].rstrip().endswith((b"{", b",")):
            return False
        if (bracket := self.bracket(at)) is None or self.data[bracket] != ord("{"):
            return False
        before = self.data[max(bracket - _NEAR, 0) : bracket]
        return bool(re.search(rb"(?:[(\[,?]|[=:]\s|\breturn)\s*\Z", before))

    def is_prose(self, at: int) -> bool:
        """Return whether a place in a file of code is in a comment or a documenting string."""
        return self._zone_in_code(at, b"") == "prose"

    def callee(self, bracket: int) -> str:
        """Return the name before a bracket, or ""."""
        found = _CALLEE.search(self.around(bracket, bracket)[0][-80:])
        return found[1].decode() if found else ""

    @cached_property
    def _code(self) -> _Spans:
        comment = conventions_of(self._tag).line_comment if self._tag else "#"
        return _Spans(lexer(comment), self.data)

    @cached_property
    def _templates(self) -> _Spans:
        return _Spans(re.compile(_TEMPLATES, re.DOTALL), self.data)

    @cached_property
    def _tags(self) -> _Spans:
        return _Spans(re.compile(_TAGS), self.data)

    @cached_property
    def _facts(self) -> Facts:
        return self._load_facts() if self._load_facts else Facts("")

    @cached_property
    def _all_lines(self) -> dict[str, list[tuple[str, int]]]:
        return self._named_lines(None)

    def _named_lines(self, keys: set[str] | None) -> dict[str, list[tuple[str, int]]]:
        """Return for each name in lower case its spellings and lines in the facts."""
        facts = self._facts
        references = facts.references if keys is None else facts.references_among(keys)
        written = [reference for reference in references if reference[0] <= Use.INHERIT]
        named = [(facts.reference_key(reference), reference[2]) for reference in written]
        for use, expression, line, _ in facts.references:
            if use == Use.IMPORT and (node := facts.expressions[expression])[0] == Op.MODULE:
                named += [(part, line) for part in re.findall(r"\w+", node[1])]
        lines: dict[str, list[tuple[str, int]]] = {}
        # A variable that a deployment sets is there for code to read by that name.
        own = [d for d in facts.definitions if not (self._is_data and d.kind == "field")]
        for place in named + [(d.name, d.line) for d in own]:
            if keys is None or place[0] in keys:
                lines.setdefault(place[0].lower().strip("#$@="), []).append(place)
        return lines

    def _linked_lines(self, word: str, *, caseless: bool) -> dict[int, int]:
        """Return how often the facts have a word on each line."""
        keys = {word, word.lower(), word + "=", "#" + word, "$" + word, "@" + word}
        is_one_of_many = caseless or max(self._searches, self._expected) > _FEW_NAMES
        named = self._all_lines if is_one_of_many else self._named_lines(keys)
        counts: dict[int, int] = {}
        for name, line in named.get(word.lower(), ()):
            if caseless or name in keys:
                counts[line] = counts.get(line, 0) + 1
        return counts

    @cached_property
    def _parameters(self) -> set[tuple[str, int]]:
        """The name of each parameter, with 0 and with the line of its function."""
        return {
            (parameter[0], line)
            for definition in self._facts.definitions
            for parameter in definition.parameters
            for line in (0, definition.line)
        }

    @cached_property
    def _listed(self) -> set[str]:
        return {name for row in self._facts.entries for name in row}

    def occurrences(self, word: str, *, caseless: bool = False) -> list[Occurrence]:
        """Return each place at which a word stands, in order."""
        spelling = word.encode(errors="replace")
        starts = sorted(self.starts(spelling, caseless=caseless))
        if not starts or (not self._tag and is_document(self.path)):
            return [Occurrence(self.line_at(at), "prose") for at in starts]
        linked = self._linked_lines(word, caseless=caseless)
        lines: dict[int, list[int]] = {}
        line_starts = self._line_starts
        for at in starts:
            lines.setdefault(bisect_right(line_starts, at), []).append(at)
        found: list[Occurrence] = []
        unlinked: list[int] = []
        for line, places in lines.items():
            is_whole = len(places) <= linked.get(line, 0)
            if is_whole and not self._is_page:
                for at in places:
                    is_member = at and self.data[at - 1] in b".:"
                    found.append(Occurrence(line, "linked", "member" if is_member else "word"))
                continue
            row = [self._read(word, line, at, at + len(spelling)) for at in places]
            found += _explained(row, is_whole=is_whole) if line in linked else row
            unlinked += () if is_whole else places
        if any(o.zone == "code" for o in found) and self._is_local(word, unlinked):
            local = ("call", "word")
            found = [
                o._replace(zone="local") if o.zone == "code" and o.shape in local else o
                for o in found
            ]
        return found

    def assigning_lines(self, word: str) -> set[int]:
        """Return the lines of code that assign to a name, or give it a value as a label."""
        lines, spelling = set(), word.encode(errors="replace")
        for at in filter(self.is_code, self.starts(spelling)):
            (before, after), line = self.around(at, at + len(spelling)), self.line_at(at)
            is_statement = re.fullmatch(rb"\s*(?:[\w.$>*-]+\s*,\s*)*[\w.$@>*-]*", before)
            if (
                _ASSIGNS.match(after)
                or (_CHANGES.search(before) and not re.match(rb"[.\[(]|->", after))
                or (is_statement and _MORE_TARGETS.match(after) and not self._is_enclosed(at))
                or self._key(word, line, at, after)
            ):
                lines.add(line)
        return lines

    def _is_enclosed(self, at: int) -> bool:
        return (bracket := self.bracket(at)) is not None and self.data[bracket] != ord("{")

    def _is_local(self, word: str, unlinked: list[int]) -> bool:
        """Return whether the bare uses of a word that the facts lack are those of a local."""
        if not self._load_facts:
            return False
        # Such an extractor leaves out no name but a local's, which a plain word most likely is.
        if "types" in language_of(self._tag).yields and not is_distinctive(word):
            return True
        if (word, 0) in self._parameters:
            return True
        sides = [self.around(at, at + len(word)) for at in unlinked if self.is_code(at)]
        return any(_BINDS_BEFORE.search(left) or _BINDS_AFTER.match(right) for left, right in sides)

    def _read(self, word: str, line: int, at: int, end: int) -> Occurrence:
        before, after = self.around(at, end)
        zone = self._zone(at, before, after)
        if zone == "prose" or zone == "markup":
            return Occurrence(line, zone)
        is_code = zone in ("code", "template")
        if zone == "code" and after.startswith(b">") and re.search(rb"</[\w$.]*$", before):
            return Occurrence(line, "linked")  # `refs` lists it with the opening tag
        if not is_code and re.match(rb"-\w", after):
            return Occurrence(line, zone, "part")
        if zone == "template" and before.endswith((b" .", b"{.", b"(.")):
            return Occurrence(line, zone, "member")
        if before[-1:] in b".:>#$\\" and (
            qualifier := (None if is_code else _PATH_QUALIFIER.search(before))
            or _QUALIFIER.search(before)
        ):
            return Occurrence(line, zone, "member", qualifier[0].decode())
        if after.startswith(b"("):
            return Occurrence(line, zone, "call")
        if zone == "code":
            if before.endswith(b":") and not before[-2:-1].isalnum():  # a symbol or an atom
                return Occurrence(line, "string", "whole")
            return self._key(word, line, at, after) or Occurrence(line, zone)
        shape = "word" if is_code else _shape_in_text(before, after, is_string=zone == "string")
        is_listed = zone == "string" and shape == "whole" and word in self._listed
        return Occurrence(line, "listed" if is_listed else zone, shape)

    def _key(self, word: str, line: int, at: int, after: bytes) -> Occurrence | None:
        """Return a word in code as the label of an argument or an entry, if it is one."""
        if not (label := _LABELS.match(after)) or (bracket := self.bracket(at)) is None:
            return None
        previous = at - 1
        while previous > bracket and (self.data[previous] <= 32 or not self.is_code(previous)):
            previous -= 1
        callee, opening = self.callee(bracket), self.line_at(bracket)
        is_block = self.data[bracket] == ord("{") and label[1] and not callee[:1].isupper()
        is_lambda = self.data[bracket] == ord("(") and not callee
        if self.data[previous] not in b"({," or is_block or is_lambda:
            return None
        if (word, opening) in self._parameters:
            return Occurrence(line, "local")
        return Occurrence(line, "code", "key", callee, opening)

    def _zone(self, at: int, before: bytes, after: bytes) -> Zone:
        if self._tag and not self._is_page:
            return self._zone_in_code(at, before)
        if span := self._templates.around(at):
            is_text = span.lastgroup == "prose" or _TRANSLATED.search(before)
            return "prose" if is_text else "template"
        if self._is_page:
            if not (span := self._tags.around(at)) or span.lastgroup == "prose":
                return "prose"
            if span.lastgroup == "markup":
                return "template" if _BINDING.search(before) else "markup"
            return self._zone_in_code(at, before) if self._tag else "data"
        if self.path.endswith(_PROSE_SUFFIXES):
            # A list may have such a suffix too.
            is_alone = re.fullmatch(rb"\s*(?:\w+ *= *)?[\w.:]*", before) and not after.strip()
            return "data" if is_alone and self.path.endswith(".txt") else "prose"
        if re.match(rb"\s*(?:#|//|;)(?:\s|$)", before):
            return "prose"
        return "markup" if before.endswith((b"<", b"</")) else "data"

    def _zone_in_code(self, at: int, before: bytes) -> Zone:
        if not (span := self._code.around(at)):
            return "code"
        if span.lastgroup == "prose":
            return "prose"
        # A long string that is a statement of its own documents something.
        start = span.start()
        is_long = self.data.startswith((b'"""', b"'''"), start, span.end())
        if is_long and start not in self._documenting:
            above = self.data[max(start - _NEAR, 0) : start]
            self._documenting[start] = bool(_STATEMENT.search(above))
        if is_long and self._documenting[start]:
            return "prose"
        return "template" if _PLACEHOLDER.search(before[start - at :]) else "string"


def _explained(row: list[Occurrence], *, is_whole: bool) -> Iterator[Occurrence]:
    """Yield the occurrences on a line of which the facts have some or, if `is_whole`, all."""
    has_code = any(o.zone == "code" and o.shape != "key" for o in row)
    for o in row:
        is_other = o.zone == "prose" or (has_code and (o.zone != "code" or o.shape == "key"))
        if is_other and not is_whole:
            yield o
        elif o.zone == "template":
            yield o._replace(zone="read")
        else:
            yield Occurrence(o.line, "linked", o.shape)


def _shape_in_text(before: bytes, after: bytes, *, is_string: bool) -> Shape:
    if re.search(rb"[/@]$|\w-$", before) or re.match(rb"[/-]\w|/|\.[a-z]{1,4}\b(?![.(])", after):
        return "part"
    if before.endswith((b'"', b"'", b"`")) and after[:1] == before[-1:]:
        is_key = re.match(rb".\s*(?::|=>)", after) or re.search(rb"(?:[\w)\]]\[|[!=]= ).$", before)
        return "key" if is_key else "whole"
    if is_string:
        return "key" if re.search(rb"(?:\{|%\()$", before) else "word"
    if re.match(rb"\s*[:=]", after):
        return "key"
    is_first = re.search(rb"(?:^|[:=,\[>-])\s*$", before)
    return "whole" if is_first and re.match(rb"\s*(?:$|[,\]<#])", after) else "word"
