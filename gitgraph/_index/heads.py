"""Signatures as they were written. They are cut out of the source, since facts keep only what
linking needs of a type, and no string."""

import re
from functools import cache
from typing import Protocol

from gitgraph._facts.conventions import Notation
from gitgraph._facts.model import FUNCTION_KINDS, TYPE_KINDS, Flag
from gitgraph._index.entries import SymbolRow
from gitgraph._languages import conventions_of

_WORD = re.compile(r"[\w$]+")
#: A head that is longer is not shown as written.
_MAX_LINES = 400
_MAX_BYTES = 20_000
_CLOSERS = {")": "(", "]": "[", "}": "{"}
#: After these, a type is still to come.
_UNFINISHED = frozenset({":", "|", "&", "?", ",", "->", "=>", "extends", "keyof", "is", "where"})
_CONTINUES = re.compile(
    r"\s*(?:[:|&?]|->|(?:throws|where|extends|implements|permits|with|returns)\b)"
)
_ANNOTATION = re.compile(r"(?:@[\w.]+|#?\[\]|__attribute__|__declspec|template ?<>) ?(?:\(\))?")
_MODIFIER = re.compile(
    r"(?:public|private|protected|internal|static|final|abstract|virtual|override|sealed|async"
    r"|synchronized|native|default|extern|inline|explicit|friend|partial|unsafe|new|external"
    r"|readonly|transient|late|var|def|function|factory|typedef|class|record)\b ?"
)
#: What stands between a name and the parameters of the function that it is given.
_GIVEN = re.compile(
    r"\s*(?:[\w$.]+\s*(?:<[^()]*>)?\(\s*)*(?:async\b\s*)?(?:function\b[\s*]*[\w$]*\s*)?"
    r"(?=[(<]|([\w$]+)\s*=>)"
)


class _Sources(Protocol):
    def source(self, file: int, first: int, last: int) -> str: ...


@cache
def _lexer(notation: Notation, comment: str) -> re.Pattern[str]:
    comments = re.escape(comment or "//") + r"[^\n]*" + r"|/\*.*?\*/" * (comment == "//")
    strings = "|".join([rf"{q * 3}.*?{q * 3}|{q}(?:[^{q}\\]|\\.)*+{q}" for q in notation.quotes])
    return re.compile(rf"(?s)(\s+|{comments})|{strings}|[\w$]+|[-=]>|[=!]=+|::|.")


def as_written(symbol: SymbolRow, sources: _Sources) -> SymbolRow:
    """Return a symbol whose signature is its head on one line, with `...` for default values.

    It keeps the signature of its facts where the head cannot be told, or says no more.
    """
    language = conventions_of(symbol.tag)
    is_type, is_function = symbol.kind in TYPE_KINDS, symbol.kind in FUNCTION_KINDS
    if not (is_type or is_function or symbol.flags & Flag.DECLARED) or symbol.kind == "macro":
        return symbol
    if (notation := language.notation) is None:
        return symbol
    if not notation.type_first and _is_plain(symbol, notation, sources):
        return symbol
    last = min(symbol.end_line, symbol.line + _MAX_LINES)
    text = sources.source(symbol.file, symbol.line, last)[:_MAX_BYTES]
    lexer = _lexer(notation, language.line_comment)
    first = text.partition("\n")[0]
    if _WORD.fullmatch(symbol.name):  # a pattern for each name would be dear to compile
        places = [word for word in _WORD.finditer(first) if word[0] == symbol.name]
    else:
        places = list(re.finditer(rf"(?<![\w$]){re.escape(symbol.name)}(?![\w$])", first))
    if is_function:  # its name may be that of a type before it, as in `Color Color()`
        places.sort(key=lambda place: first[place.end() :].lstrip()[:1] not in "(<[=:")
    if not places:
        return symbol
    head, end = _Head(symbol, text, notation, lexer), places[0].end()
    is_nameless = symbol.name == "default" and first[: places[0].start()].endswith("export ")
    rest = head.read_given(end) if is_nameless else head.read(end)
    if rest is None or (is_function and "(" not in rest and ":" not in symbol.name + rest):
        return symbol
    prefix: str | None = ""
    if notation.type_first and not is_type:
        above = sources.source(symbol.file, symbol.start_line, symbol.line - 1)[-_MAX_BYTES:]
        prefix = _type_before(f"{above}\n{text[: places[0].start()]}", lexer)
    if prefix is None:
        return symbol
    return symbol._replace(signature=_tidy(prefix + symbol.name + rest))


def _is_plain(symbol: SymbolRow, notation: Notation, sources: _Sources) -> bool:
    """Return whether a head is just what its facts say, as most are where types are optional."""
    line = sources.source(symbol.file, symbol.line, symbol.line)
    _, said, rest = line.partition(f" {symbol.signature}")
    end = notation.type_end if symbol.kind in TYPE_KINDS else notation.function_end
    return said.endswith(")") and (rest == " {" or rest == end == ":")


def _tidy(text: str) -> str:
    """Return a head without the marks of how it was broken into lines."""
    return re.sub(r"(?<=[(\[<]) | ?[,;]? (?=[)\]>])|,(?=[)\]])|[,;](?= ?\})|(?<=: )\| ", "", text)


def _type_before(text: str, lexer: re.Pattern[str]) -> str | None:
    """Return the end of `text` that is a type, without annotations and modifiers; None if the
    name does not follow it directly, as in `int a, b` and `int (*read)(void)`."""
    parts: list[str] = []
    outline, depth = "", 0
    for token in lexer.finditer(text):
        word = " " if token[1] else token[0]
        if word == " " and parts[-1:] in ([], [" "]):
            continue
        depth = max(depth - (word in ")]>"), 0)
        parts.append(word)
        outline += "" if depth else word
        depth += word in "([<"
        is_whole = word == " " or (word == "]" and not depth)
        if not depth and (
            word in "{};:"
            or (is_whole and (_ANNOTATION.fullmatch(outline.strip()) or _MODIFIER.match(outline)))
        ):
            parts, outline = [], ""
    if depth or "," in outline:
        return None
    return re.sub(r"(?:\w+(?:<[^<>]*>)?::)+$", "", "".join(parts))


class _Head:
    """Reads from the end of a name to where the body or value starts."""

    def __init__(
        self, symbol: SymbolRow, text: str, notation: Notation, lexer: re.Pattern[str]
    ) -> None:
        self._text, self._notation, self._lexer = text, notation, lexer
        self._is_function = symbol.kind in FUNCTION_KINDS
        self._is_holder = not self._is_function and symbol.kind not in TYPE_KINDS
        end = notation.function_end if self._is_function else notation.type_end
        self._ends = re.compile(end if end and not self._is_holder else "(?!)")
        self._parts: list[str] = []
        #: The brackets that are open, each with its place in `_parts`.
        self._open: list[tuple[str, int]] = []
        #: How many were open where the default value began that is being passed over.
        self._default: int | None = None
        self._previous = ""
        self._has_parameters = self._is_given = self._after_function_type = False

    def read(self, at: int) -> str | None:
        for token in self._lexer.finditer(self._text, at):
            word = token[0]
            if token[1]:
                if "\n" in word and not self._open and self._line_ends_it(token.end()):
                    break
                if self._default is None and self._parts[-1:] != [" "]:
                    self._parts.append(" ")
                continue
            if not self._open and self._ends_it(word, token.start()):
                if word in "=:" and self._is_function and not self._has_parameters:
                    return self.read_given(token.end()) or "".join(self._parts).rstrip()
                break
            self._take(word, token.end())
        return None if self._open else "".join(self._parts).rstrip(" ,")

    def read_given(self, at: int) -> str | None:
        """Return the head of the function that is assigned, and then the variable's own type."""
        given = _GIVEN.match(self._text, at)
        if given is None or self._is_given:
            return None
        declared = "".join(self._parts).strip(": ")
        self._parts, self._previous = [], ""
        self._is_given = True
        head = f"({given[1]})" if given[1] else self.read(given.end())
        return f"{head} as {declared}" if head and declared else head

    def _line_ends_it(self, after: int) -> bool:
        is_waiting = self._is_function and self._text.startswith("(", after)
        return not (
            is_waiting or self._previous in _UNFINISHED or _CONTINUES.match(self._text, after)
        )

    def _ends_it(self, word: str, at: int) -> bool:
        previous = self._previous
        if word == "{":
            return previous not in _UNFINISHED - {"?", ","} and not self._is_literal_type(at)
        if word == "=>":
            is_type = previous == ")" and self._after_function_type
            return self._notation.type_first or (self._is_given and not is_type)
        if word == ":" and not previous and self._is_function and not self._is_given:
            # In a literal it gives the function. After `const` it starts the variable's type.
            return not re.search(r"\b(?:const|let|var)\s+\S+\s*$", self._text[:at])
        if word == ",":
            return self._is_holder or self._is_given
        return word in ";=)]}" or (word != "::" and bool(self._ends.match(self._text, at)))

    def _is_literal_type(self, at: int) -> bool:
        is_keyword = (
            self._previous in ("interface", "struct") and self._is_function | self._is_holder
        )
        return is_keyword and self._text.endswith(self._previous, 0, at)

    def _take(self, word: str, after: int) -> None:
        opened, parts = self._open, self._parts
        if word in _CLOSERS or (word == ">" and opened and opened[-1][0] == "<"):
            self._close(_CLOSERS.get(word, "<"))
        if self._default is not None and len(opened) < self._default + (word == ","):
            self._default = None
        if word in "([{" or (word == "<" and self._opens_generics(after)):
            opened.append((word, len(parts)))
        if self._default is None:
            if word == "=" and opened and opened[-1][0] != "<":
                self._default, word = len(opened), "= ..." if parts[-1] == " " else " = ..."
            parts.append(" }" if word == "}" and self._previous.endswith("...") else word)
        self._previous = word if self._default is None else "..."

    def _opens_generics(self, after: int) -> bool:
        """Return whether a `<` is a bracket, and no comparison, shift or channel."""
        following = self._text[after : after + 1]
        is_operator = self._text[after - 2] == "<" or following in ("<", "=", "-", ":", " ")
        return not is_operator and (self._default is None or not self._text[after - 2].isspace())

    def _close(self, opener: str) -> None:
        while self._open:
            bracket, place = self._open.pop()
            if bracket == opener:
                if opener == "(" and not self._open:
                    before = "".join(self._parts[:place]).rstrip()
                    inside = self._parts[place + 1 :]
                    is_type = before.endswith((":", "=>"))
                    self._after_function_type = is_type and (not inside or ":" in inside)
                    self._has_parameters |= not before.startswith(":")
                return
