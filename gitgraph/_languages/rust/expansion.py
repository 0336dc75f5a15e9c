"""Expanding `macro_rules!` as text, far enough to learn which items a use of it names."""

import re
from typing import NamedTuple

#: Follows each name that a use of a macro supplies, and precedes the number of its line.
AT_LINE = "__at_line_"
_TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|b?r(\#*)".*?(?:"\1|\Z)|b?"(?:\\.|[^"\\])*"?|b?'(?:\\[^']*|.)'"""
    r"|'\w+|\d\w*\.\d\w*|(?:r\#)?\w+|::|=>|->|\.\.[.=]?|&&|\|\||[-+*/%^&|=!<]=|<<=?|\S",
    re.DOTALL,
)
_KEYWORDS = frozenset({
    "as", "async", "const", "crate", "dyn", "enum", "extern", "fn", "for", "impl", "in", "mod",
    "mut", "pub", "self", "Self", "static", "struct", "super", "trait", "type", "unsafe", "where",
    "_",
})  # fmt: skip
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_ONE_TOKEN = frozenset({"ident", "tt", "lifetime", "literal", "block"})
_MAX_DEPTH = 32
_MAX_TOKENS = 50_000


class Group(NamedTuple):
    opener: str
    tokens: "list[Token]"


Token = str | Group
#: What each metavariable stands for, by the rounds of the repetitions around it.
Captures = dict[tuple[str, tuple[int, ...]], list[Token]]
Rule = tuple[list[Token], list[Token]]


def tokenize(text: str, line: int = 0) -> list[Token]:
    """The tokens inside the brackets that make up `text`. With a `line`, names are marked."""
    stack: list[list[Token]] = [[]]
    done = 0
    for match in _TOKEN.finditer(text, 1, len(text) - 1):
        token = match[0]
        if token in _CLOSERS:
            if len(stack) > _MAX_DEPTH:
                return []
            stack[-1].append(group := Group(token, []))
            stack.append(group.tokens)
        elif token in _CLOSERS.values():
            del stack[max(1, len(stack) - 1) :]
        elif token.startswith("///"):
            stack[-1] += ["#", Group("[", ["doc"])]
        elif line and token.isidentifier() and token not in _KEYWORDS and AT_LINE not in token:
            line, done = line + text.count("\n", done, match.start()), match.start()
            stack[-1].append(f"{token}{AT_LINE}{line}")
        elif not token.startswith(("//", "/*")):
            stack[-1].append('""' if token.endswith(('"', '"#')) else token)
    return stack[0]


def _plain(token: Token) -> str:
    return token.opener if isinstance(token, Group) else token.partition(AT_LINE)[0]


def _repetition(tokens: list[Token], at: int) -> tuple[Token, int]:
    """The separator of the repetition whose group is at `at`, and where the repetition ends."""
    after = tokens[at + 1 : at + 2]
    if not after or after[0] in ("*", "+", "?"):
        return "", at + 2
    return after[0], at + 3


class _Expansion:
    def __init__(self) -> None:
        self.captures: Captures = {}
        self.rounds: dict[tuple[str, tuple[int, ...]], int] = {}
        self.budget = _MAX_TOKENS

    def match(
        self, pattern: list[Token], given: list[Token], at: int, path: tuple[int, ...]
    ) -> int:
        """Where the match that starts at `at` ends, or -1. It never goes back."""
        position = 0
        while position < len(pattern) and at >= 0:
            self.budget -= 1
            token, following = pattern[position], pattern[position + 1 : position + 5]
            if self.budget < 0:
                return -1
            if token == "$" and following and isinstance(following[0], Group):
                separator, position = _repetition(pattern, position + 1)
                at = self._repeat(following[0].tokens, separator, given, at, path)
            elif token == "$" and len(following) > 2:
                stop = _plain(following[3]) if len(following) > 3 else ""
                end = self._fragment(_plain(following[2]), stop, given, at)
                self.captures[_plain(following[0]), path] = given[at:end]
                at, position = end, position + 4
            elif at < len(given) and _plain(token) == _plain(other := given[at]):
                if isinstance(token, Group) and isinstance(other, Group):
                    at = (
                        at
                        if self.match(token.tokens, other.tokens, 0, path) == len(other.tokens)
                        else -2
                    )
                at, position = at + 1, position + 1
            else:
                return -1
        return at

    def _repeat(
        self,
        body: list[Token],
        separator: Token,
        given: list[Token],
        at: int,
        path: tuple[int, ...],
    ) -> int:
        count = 0
        while at < len(given) and not (count and separator and given[at] != separator):
            start = at + bool(count and separator)
            end = self.match(body, given, start, (*path, count))
            if end <= start:
                break
            at, count = end, count + 1
        for name in _variables(body):
            self.rounds[name, path] = count
        return at

    @staticmethod
    def _fragment(kind: str, stop: str, given: list[Token], at: int) -> int:
        if kind == "vis":
            if given[at : at + 1] != ["pub"]:
                return at
            return at + 1 + (at + 1 < len(given) and _plain(given[at + 1]) == "(")
        if at >= len(given) or (kind == "ident" and not _plain(given[at]).isidentifier()):
            return -1
        if kind in _ONE_TOKEN:
            return at + 1
        end, angles = at, 0
        while end < len(given) and (angles or _plain(given[end]) not in (",", ";", "=>", stop)):
            if kind in ("ty", "path"):
                angles += (given[end] == "<") - (given[end] == ">")
            end += 1
        return end if end > at else -1

    def write(self, body: list[Token], path: tuple[int, ...], out: list[str]) -> None:
        position = 0
        while position < len(body) and self.budget > 0:
            self.budget -= 1
            token = body[position]
            position += 1
            if isinstance(token, Group):
                out.append(token.opener)
                self.write(token.tokens, path, out)
                out.append(_CLOSERS[token.opener])
            elif token != "$" or position == len(body):
                out.append(token)
            elif isinstance(name := body[position], Group):
                separator, position = _repetition(body, position)
                counts = [self.rounds.get((v, path), 0) for v in _variables(name.tokens)]
                for count in range(max(counts, default=0)):
                    self.write(
                        [separator, *name.tokens] if count else name.tokens, (*path, count), out
                    )
            else:
                position += 1
                keys = [(name, path[:depth]) for depth in range(len(path) + 1)]
                captured = next((self.captures[key] for key in keys if key in self.captures), None)
                self.write(
                    [name] if captured is None else [t for t in captured if t != "$"], (), out
                )


def _variables(tokens: list[Token]) -> list[str]:
    found = []
    for before, token in zip(["", *tokens], tokens, strict=False):
        if isinstance(token, Group):
            found += _variables(token.tokens)
        elif before == "$":
            found.append(token)
    return found


def expand(rules: list[Rule], given: list[Token]) -> str:
    """What the first rule that matches makes of the tokens, on one line; "" if none does."""
    for pattern, body in rules:
        expansion = _Expansion()
        if expansion.match(pattern, given, 0, ()) == len(given):
            out: list[str] = []
            expansion.write(body, (), out)
            text = " ".join(out).replace("> >", ">>").replace("> = ", ">= ")
            return text if expansion.budget > 0 else ""
    return ""
