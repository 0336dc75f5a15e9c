"""Definitions, references and the expressions that they point at.

Locals do not appear. An extractor replaces each by the expression that it was assigned, so
`x = Store(); x.get()` is stored as one call of `MEMBER(CALL(Store), "get")`. The numbers in this
module are part of the snapshot format: add to them, never change them.
"""

from collections.abc import Collection
from types import ModuleType
from typing import Any, Final, TypeVar, cast

#: An operator followed by its operands.
Expression = tuple[Any, ...]
_Constants = TypeVar("_Constants")


def _constants(holder: type[_Constants]) -> type[_Constants]:
    """Return a module with a class's constants, which Python 3.11 reads several times faster."""
    module = ModuleType(holder.__name__, holder.__doc__)
    vars(module).update({name: value for name, value in vars(holder).items() if name.isupper()})
    return cast(type[_Constants], module)


@_constants
class Op:
    """Operators. `OPERANDS` gives what follows each."""

    UNKNOWN: Final = 0
    DEF: Final = 1  # a definition of this file
    NAME: Final = 2  # a name to look up from a scope, which is a definition
    MEMBER: Final = 3
    CALL: Final = 4  # callee, arguments
    THIS: Final = 5  # the receiver, inside the given type or extension
    INSTANCE: Final = 6  # an object of a type
    BUILTIN: Final = 7  # an object of the named type of the language's prelude
    MODULE: Final = 8  # what an import path leads to
    TYPE_NAME: Final = 9  # as NAME, where only a type or namespace can be meant
    TYPE_MEMBER: Final = 10
    APPLY: Final = 11  # a generic type or function, its type arguments
    OPERATE: Final = 12  # a named operation of the language: "iterate", "index", "await", ...
    ITEM: Final = 13  # a position in a tuple
    UNION: Final = 14  # any of the operands
    FIRST: Final = 15  # the first operand of which anything is known
    TUPLE: Final = 16
    FUNCTION: Final = 17  # a lambda or function type: result, parameters
    CALLBACK: Final = 18  # call, argument position, position of the callback's parameter
    SUPER: Final = 19  # the receiver, seen as the bases of the given type
    TYPE_OF: Final = 20  # the type of an object
    KEYWORD: Final = 21  # a named argument
    # Only value flow sees the rest, and the further operands of FLOWING.
    PARAMETER: Final = 22  # what callers pass: the function, the parameter's position
    FLOWING: Final = 23  # the first operand; to value flow, any of the operands
    STORE: Final = 24  # a place, and the values that are put there
    PREFIXED: Final = 25  # a member of which only the start of the name is written


#: e: expression, d: definition, s: string, n: number, *: any number of expressions.
OPERANDS: Final = (
    "", "d", "sd", "es", "e*", "d", "e", "s", "s", "sd", "es",
    "e*", "es", "en", "*", "*", "*", "e*", "enn", "d", "e", "es", "dn", "e*", "e*", "es",
)  # fmt: skip
#: By operator, whether its first operand is an expression, and whether any number of them are.
HAS_FIRST: Final = [letters.startswith("e") for letters in OPERANDS]
HAS_MANY: Final = [letters.endswith("*") for letters in OPERANDS]
#: The operators that stand for some of their operands.
_CHOOSING = frozenset({Op.UNION, Op.FIRST, Op.APPLY, Op.FLOWING})
#: Expression 0 of every file.
UNKNOWN: Final = 0
#: Definition 0 of every file is the file itself.
FILE: Final = 0
#: Definitions that are nested deeper are stored at this depth.
MAX_NESTING: Final = 64
#: A symbol's number is its file's number, shifted by this, plus its place in the file.
SYMBOL_BITS: Final = 24
#: The targets of guesses: any member with the name at the site, or anything with that name.
ANY_MEMBER: Final = 0
ANY_NAMESAKE: Final = -1
FILE_NAME: Final = "<module>"
#: The key of references that name a module rather than a definition.
MODULE_KEY: Final = "<import>"
#: The tag of files, and the key of edges, for types that have several bases.
MIXED_KEY: Final = "<mixed>"
#: Starts the key of a call that reaches its target under another name, or none.
FLOW_KEY: Final = "<flow>"
#: Starts the key of a STORE; the name of the place follows.
STORE_KEY: Final = "="
#: Operations that value flow knows: what a function returns, a function without its wrappers,
#: and an item that is picked by a constant key.
RETURNED, BARE, ENTRY = "return", "bare", "entry"
#: The labels of arguments that pass on a function's further arguments, and its named ones.
SPREAD: Final = ("*", "**")


@_constants
class Use:
    """Kinds of reference."""

    READ: Final = 0
    CALL: Final = 1  # the expression is the callee
    INVOKE: Final = 2  # the expression is a CALL, whose arguments choose among overloads
    IMPORT: Final = 3
    INHERIT: Final = 4
    IMPLICIT: Final = 5  # a call that the language makes; the expression is as for CALL or INVOKE
    FLOW: Final = 6  # a CALL, STORE or PREFIXED for value flow to follow; it names nothing


@_constants
class Flag:
    LOCAL: Final = 1  # inside a function, so no other file can name it
    DECLARED: Final = 2  # `value` was written as a type, not inferred
    CONSTRUCTOR: Final = 4
    PROPERTY: Final = 8  # a function that is read like a field
    STATIC: Final = 16
    PRIVATE: Final = 32  # not visible outside its file, module or type, as the language has it
    SECONDARY: Final = 64  # a prototype, overload signature or setter of another definition
    SHADOWED: Final = 128  # a later definition always takes its name
    IMPLICIT: Final = 256  # a field that is only assigned, and so may be an inherited one
    ABSTRACT: Final = 512
    CASELESS: Final = 1024  # looked up in lower case
    #: This bit and those above it mean what each language wants.
    CUSTOM: Final = 2048


class ParameterFlag:
    """Flags of a parameter."""

    OPTIONAL: Final = 1
    VARIADIC: Final = 2
    KEYWORDS: Final = 4  # collects named arguments
    RECEIVER: Final = 8  # filled by the object that the call is on


KINDS: Final = (
    "module", "function", "method", "class", "field", "variable", "import", "type_parameter",
    "constructor", "interface", "struct", "enum", "trait", "union", "type", "constant",
    "enum_member", "property", "macro", "namespace", "extension", "export", "table", "block",
)  # fmt: skip
#: Other names for something else. Lookups pass through them.
ALIAS_KINDS: Final = frozenset({"import", "export"})
#: An extension is a block that adds members to a type defined elsewhere; its `value` is an
#: object of that type. None of these kinds is shown as a symbol.
HIDDEN_KINDS: Final = ALIAS_KINDS | {"type_parameter", "extension"}
FUNCTION_KINDS: Final = frozenset({"function", "method", "constructor", "macro"})
TYPE_KINDS: Final = frozenset(
    {"class", "interface", "struct", "enum", "trait", "union", "table", "type_parameter"}
)
#: The rest hold a value: variables, fields, constants, and aliases of types ("type").
HOLDER_KINDS: Final = (
    frozenset(KINDS) - FUNCTION_KINDS - TYPE_KINDS - {"module", "namespace", "extension"}
)

#: Name, value, `ParameterFlag` flags.
Parameter = tuple[str, int, int]
#: `Use`, expression, line, the definition around it. Both are plain tuples because files are
#: decoded in bulk, and a named tuple takes twice the instructions to make and unpack.
Reference = tuple[int, int, int, int]


class Definition:
    """`value` is what a variable holds, a function returns, an alias names or a type parameter
    is bounded by. `bases` and `generics` are expressions for types. `line` is the name's."""

    __slots__ = (
        "bases", "end_line", "flags", "generics", "kind", "line", "name", "parameters", "parent",
        "start_line", "value",
    )  # fmt: skip

    def __init__(
        self,
        name: str,
        kind: str,
        parent: int,
        line: int,
        start_line: int,
        end_line: int,
        flags: int = 0,
        value: int = UNKNOWN,
    ) -> None:
        self.name = name
        self.kind = kind
        self.parent = parent
        self.line = line
        self.start_line = start_line
        self.end_line = end_line
        self.flags = flags
        self.value = value
        self.parameters: tuple[Parameter, ...] = ()
        self.bases: tuple[int, ...] = ()
        self.generics: tuple[int, ...] = ()

    @property
    def key(self) -> str:
        """The name as references spell it."""
        return self.name.lower() if self.flags & Flag.CASELESS else self.name

    def expressions(self) -> list[int]:
        return [self.value, *[p[1] for p in self.parameters], *self.bases, *self.generics]


class Facts:
    """Parents come before their children, and operands before the expressions that use them."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.definitions: list[Definition] = []
        self.expressions: list[Expression] = [(Op.UNKNOWN,)]
        self.references: list[Reference] = []
        #: Strings by which the linker can find this file, such as its package.
        self.tags: list[str] = []
        #: Rows that steer linking: a package clause, or the keys of a manifest.
        self.entries: list[tuple[str, ...]] = []

    def named(self, expression: int) -> list[int]:
        """The expressions that end in a name, out of those that this one may stand for."""
        if self.expressions[expression][0] not in _CHOOSING:
            return [expression] if self.key(expression) else []
        found: list[int] = []
        pending, seen = [expression], set()
        while pending:
            index = pending.pop()
            if index in seen:
                continue
            seen.add(index)
            node = self.expressions[index]
            if node[0] in (Op.UNION, Op.FIRST):
                pending += reversed(node[1:])
            elif node[0] == Op.APPLY or node[0] == Op.FLOWING:
                pending.append(node[1])
            elif self.key(index):
                found.append(index)
        return found

    def key(self, expression: int) -> str:
        """The name that an expression ends in, or "". An edge's target has that name, or is
        reached from it through aliases: this is what lets a question link only a few files."""
        node = self.expressions[expression]
        operator = node[0]
        name: str
        if operator == Op.MEMBER or operator == Op.TYPE_MEMBER:
            name = node[2]
        elif operator == Op.NAME or operator == Op.TYPE_NAME:
            name = node[1]
        elif operator == Op.DEF:
            name = self.definitions[node[1]].key
        elif operator == Op.APPLY:
            name = self.key(node[1])
        elif operator == Op.MODULE:
            name = MODULE_KEY
        elif operator == Op.TYPE_OF and self.expressions[node[1]][0] == Op.THIS:
            name = self.definitions[self.expressions[node[1]][1]].key
        else:
            name = ""
        return name

    def is_plain_field(self, definition: Definition) -> bool:
        parent = self.definitions[definition.parent]
        return definition.kind == "field" and parent.kind in ("struct", "union")

    def references_among(self, keys: Collection[str]) -> list[Reference]:
        """Those with one of these keys, and some more: it looks only at the usual cases."""
        references, member, defined = self.references, Op.MEMBER, Op.DEF
        named = [definition.key in keys for definition in self.definitions]
        maybe = [
            node[2] in keys if node[0] == member else node[0] != defined or named[node[1]]
            for node in self.expressions
        ]
        return [reference for reference in references if maybe[reference[1]]]

    def reference_key(self, reference: Reference) -> str:
        use, expression = reference[:2]
        node = self.expressions[expression]
        if use == Use.FLOW:
            return self._flow_key(node)
        has_arguments = use == Use.INVOKE or (use == Use.IMPLICIT and node[0] == Op.CALL)
        return self.key(node[1] if has_arguments else expression)

    def _flow_key(self, node: Expression) -> str:
        if node[0] == Op.STORE:
            return STORE_KEY + self.key(self.place(node)[0]) if len(node) > 2 else ""
        return prefix_key(node[2]) if node[0] == Op.PREFIXED else ""

    def place(self, store: Expression) -> tuple[int, str]:
        """Return what a STORE names, and the operation on it that leads to the place, or ""."""
        node, holder, operation = self.expressions[store[1]], store[1], ""
        while node[0] == Op.OPERATE:
            node, holder, operation = self.expressions[node[1]], node[1], node[2]
        return holder, operation

    def aliased_keys(self, definition: Definition) -> list[str]:
        """The other names that a definition may be an alias of."""
        if not definition.value or definition.kind not in HOLDER_KINDS:
            return []
        keys = []
        for named in self.named(definition.value):
            key = self.key(named)
            if key != definition.key and key != MODULE_KEY:
                keys.append(key)
        return keys


def prefix_key(name: str) -> str:
    """Return the key that a name shares with its prefixes, if those hold its first word."""
    end = len(name) - len(name.lstrip("_")) + 1
    while name[end : end + 1].islower():
        end += 1
    return name[:end] + "*"


def operands(node: Expression) -> "list[tuple[str, Any]]":
    """Return each operand with its letter, which is never "*"."""
    letters = OPERANDS[node[0]]
    if letters[-1:] == "*":
        letters = "e" * (len(node) - 1)
    return list(zip(letters, node[1:]))  # noqa: B905
