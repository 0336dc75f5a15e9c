"""A language's built-in types, written as signatures and turned into ordinary facts.

    type list<T>: Sequence<T>, Sized
      pop() -> T
      map<R>(fn(T) -> R) -> list<R>
      first: T | None
      static of<E>(E...) -> list<E>
    zip<A, B>(Iterable<A>, Iterable<B>?) -> Iterator<(A, B)>

`_` is unknown, `Self` the receiver, `type<T>` the class of T; after a parameter, `?` makes it
optional and `...` variadic. Names on one line with `/` between them share a signature.
Only what passes a project's types along needs writing down: other members are just outside.
"""

import re
from functools import cache

from gitgraph._facts.builder import Builder
from gitgraph._facts.model import FILE, UNKNOWN, Definition, Facts, Flag, Op, ParameterFlag
from gitgraph._link.project import File

_TOKEN = re.compile(r"->|\.\.\.|[\w$]+|\S")
_SHARED = re.compile(r"^type ([\w$]+(?:/[\w$]+)+)(.*(?:\n .*)*)", re.MULTILINE)


class _Reader:
    def __init__(self) -> None:
        self.out = Builder("prelude")
        self.tokens: list[str] = []
        self.owner = FILE
        self.generics: dict[str, int] = {}
        self.outer_generics: dict[str, int] = {}

    def take(self, token: str) -> bool:
        found = self.tokens[-1:] == [token]
        if found:
            self.tokens.pop()
        return found

    def line(self, text: str) -> None:
        tokens = _TOKEN.findall(text)[::-1]
        if not text.startswith(" "):
            self.owner, self.outer_generics = FILE, {}
        self.tokens = tokens
        is_type = len(tokens) > 1 and tokens[-2] not in "(<:/" and self.take("type")
        flags = Flag.STATIC if self.take("static") else 0
        names = [self.tokens.pop()]
        while self.take("/"):
            names.append(self.tokens.pop())
        rest = self.tokens
        for name in names:
            self.tokens = list(rest)
            self.declaration(name, flags, is_type=is_type)
            if self.tokens:
                raise ValueError(f"cannot read the prelude line {text!r}")

    def declaration(self, name: str, flags: int, *, is_type: bool) -> None:
        definition = Definition(name, "class" if is_type else "field", self.owner, 1, 1, 1, flags)
        index = self.out.define(definition)
        self.generics = dict(self.outer_generics)
        if self.take("<"):
            while not self.take(">"):
                parameter = Definition(self.tokens.pop(), "type_parameter", index, 1, 1, 1)
                self.generics[parameter.name] = self.out.make(Op.DEF, self.out.define(parameter))
                definition.generics += (self.generics[parameter.name],)
                self.take(",")
        if is_type:
            self.owner, self.outer_generics = index, self.generics
            while self.take(":") or self.take(","):
                definition.bases += (self.type(),)
            return
        if self.take("("):
            definition.kind = "method" if self.owner else "function"
            while not self.take(")"):
                value = self.out.wrap(Op.INSTANCE, self.type())
                takes = ParameterFlag.OPTIONAL * self.take(
                    "?"
                ) | ParameterFlag.VARIADIC * self.take("...")
                definition.parameters += (("", value, takes),)
                self.take(",")
        if self.take("->") or self.take(":"):
            definition.value = self.out.wrap(Op.INSTANCE, self.type())

    def types(self, end: str) -> list[int]:
        found = []
        while not self.take(end):
            found.append(self.type())
            self.take(",")
        return found

    def type(self) -> int:
        name = self.tokens.pop()
        if name == "(":
            value = self.out.make(Op.TUPLE, *self.types(")"))
        elif name == "fn" and self.take("("):
            parameters = self.types(")")
            value = self.out.make(
                Op.FUNCTION, self.type() if self.take("->") else UNKNOWN, *parameters
            )
        elif name == "type" and self.take("<"):
            value = self.out.make(Op.TYPE_OF, self.out.make(Op.INSTANCE, *self.types(">")))
        elif name == "_":
            value = UNKNOWN
        elif name == "Self":
            value = self.out.make(Op.THIS, self.owner)
        else:
            value = self.generics.get(name) or self.out.make(Op.BUILTIN, name)
            if self.take("<"):
                value = self.out.make(Op.APPLY, value, *self.types(">"))
        return self.out.union([value, self.type()]) if self.take("|") else value


def compile_prelude(text: str, *, is_library: bool = False) -> File:
    """Return the file that signatures describe. A library's own types come before built-in ones."""
    return File("", 0, _facts(text, is_library))


@cache
def _facts(text: str, is_library: bool) -> Facts:
    """Kept for the process, since each question and each side of a change has its own linkers."""
    reader = _Reader()
    # Types that share a line also share the members below it.
    text = _SHARED.sub(lambda m: "".join([f"type {n}{m[2]}\n" for n in m[1].split("/")]), text)
    for line in text.splitlines():
        if line.strip() and not line.lstrip().startswith("#"):
            reader.line(line)
    if is_library:
        facts = reader.out.facts
        own = {d.name: index for index, d in enumerate(facts.definitions) if d.kind == "class"}
        facts.expressions[:] = [
            (Op.DEF, own[node[1]]) if node[0] == Op.BUILTIN and node[1] in own else node
            for node in facts.expressions
        ]
    return reader.out.facts
