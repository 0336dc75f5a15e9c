"""The declarations of C and Objective-C as Swift sees them, and those of Swift in Objective-C.

Each linker reads the other's files as if they were in its own language. A view keeps every
definition at its place, so that it keeps its number. What goes by other names is hidden there, and
has stand-ins after the last definition.
"""

import re
from collections.abc import Iterator

from gitgraph._facts.builder import Builder
from gitgraph._facts.model import (
    FILE,
    UNKNOWN,
    Definition,
    Facts,
    Flag,
    Op,
    Parameter,
    ParameterFlag,
)
from gitgraph._languages.c.flags import POINTER, VIRTUAL
from gitgraph._languages.swift import selectors
from gitgraph._languages.swift.flags import INIT, OBJC_NAME, SWIFT_NAME, UNLABELLED
from gitgraph._link.project import Symbol
from gitgraph._link.values import Value

#: Starts the name of a definition that the other language cannot name.
HIDDEN = "<hidden>"
_TYPES = ("class", "interface", "struct", "union", "enum")
_BRIDGED = {
    "NSString": "String", "BOOL": "Bool", "bool": "Bool", "NSInteger": "Int", "NSUInteger": "Int",
    "double": "Double", "NSArray": "Array", "NSSet": "Set", "NSDictionary": "Dictionary",
}  # fmt: skip
_ERROR = re.compile(r"(?:AndReturn|With)Error$")
_COMPLETION = re.compile(r"(?:With)?[cC]ompletion(?:Handler|Block)?$")
#: The prefix of an enum's cases is judged by so many of them.
_CASES = 32
#: A name in Swift, and for each parameter its labels with bars between them and its flags.
_Imported = tuple[str, list[tuple[str, int]]]


class _StandIn(Definition):
    __slots__ = ("origin",)
    origin: int


def original(symbol: Symbol) -> Symbol:
    """Return the definition that a symbol stands in for, or else the symbol."""
    definition = symbol.definition
    return symbol.file.symbols[definition.origin] if isinstance(definition, _StandIn) else symbol


def with_original(value: Value) -> Value:
    if value.symbol and isinstance(value.symbol.definition, _StandIn):
        return value._replace(symbol=original(value.symbol))
    return value


class _View:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.out = Builder(facts.language)
        self.out.facts.tags, self.out.facts.entries = facts.tags, facts.entries
        for d in facts.definitions[1:]:
            flags = d.flags & (Flag.LOCAL | Flag.STATIC | Flag.SECONDARY | Flag.PRIVATE)
            self.out.definitions.append(
                Definition(HIDDEN + d.name, d.kind, d.parent, d.line, d.line, d.line, flags)
            )

    def named(self, name: str) -> int:
        return self.out.make(Op.TYPE_NAME, name, FILE) if name else UNKNOWN

    def show(self, index: int, name: str = "") -> Definition:
        written, shown = self.facts.definitions[index], self.out.definitions[index]
        shown.name = name or written.name
        shown.bases = tuple([self.named(self.facts.key(base)) for base in written.bases])
        return shown

    def stand_in(self, index: int, name: str, kind: str, value: int) -> Definition:
        real = self.out.definitions[index]
        flags = real.flags & Flag.STATIC | Flag.DECLARED
        made = _StandIn(name, kind, real.parent, real.line, real.line, real.line, flags, value)
        made.origin = index
        self.out.definitions.append(made)
        return made


def _written(facts: Facts, expression: int) -> tuple[str, tuple[int, ...]]:
    """Return the name and arguments of an object's type, without pointers and `const`."""
    node = facts.expressions[expression]
    if node[0] == Op.INSTANCE or node[0] == Op.CALL:
        return _written(facts, node[1])
    if node[0] == Op.APPLY:
        name = _written(facts, node[1])[0]
        return _written(facts, node[-1]) if name in (POINTER, "const") else (name, node[2:])
    return (node[1] if node[0] == Op.BUILTIN else facts.key(expression)), ()


def imported(facts: Facts, definition: Definition) -> list[_Imported]:
    """Return what a method, or anything with an `NS_SWIFT_NAME`, may be called in Swift."""
    owner = facts.definitions[definition.parent].name
    for row in facts.entries:
        if row[:3] == (SWIFT_NAME, owner, definition.name):
            name, _, listed = row[-1].rstrip(")").partition("(")
            return [(name.rpartition(".")[2], [(label, 0) for label in listed.split(":")[:-1]])]
    return list(_derived(facts, definition, owner)) if definition.kind == "method" else []


def _derived(facts: Facts, method: Definition, owner: str) -> Iterator[_Imported]:
    pieces = method.name.split(":")[: len(method.parameters) or 1]
    types = [_written(facts, parameter[1])[0] for parameter in method.parameters][: len(pieces)]
    shapes = [(pieces, types)]
    # An error that is thrown and a completion that is awaited are no parameters.
    if types[-1:] == ["NSError"] or (types and _COMPLETION.search(pieces[-1])):
        first = _ERROR.sub("", _COMPLETION.sub("", pieces[0])) if not types[1:] else pieces[0]
        shapes.append(([first, *pieces[1:-1]], types[:-1]))
        if types[-1] != "NSError" and re.match("get[A-Z]", first):
            shapes.append(([first[3:], *pieces[1:-1]], types[:-1]))
    is_static = bool(method.flags & Flag.STATIC)
    for (first, *rest), taken in shapes:
        written = taken[0] if taken else None
        names = {}
        if not is_static or _written(facts, method.value)[0] == owner:
            labels = selectors.initializer_labels(first, owner, written or "", is_factory=is_static)
            names = {INIT: labels} if labels and (taken or labels == {UNLABELLED}) else {}
        for name, labels in (names or selectors.method_names(first, owner, written)).items():
            every = [labels, *map(selectors.labels, rest, taken[1:])]
            # The importer gives defaults to options and to closures at the end.
            yield name, [
                ("|".join(sorted(group)), ParameterFlag.OPTIONAL * _has_default(kind, group))
                for group, kind in zip(every, taken, strict=False)
            ]  # fmt: skip


def _has_default(written: str, labels: set[str]) -> bool:
    return written.endswith("Options") or (not written and any(map(_COMPLETION.search, labels)))


def swift_names(facts: Facts, definition: Definition) -> list[str]:
    """Return the names besides its own that a C or Objective-C definition may have in Swift."""
    owner = facts.definitions[definition.parent]
    names = [name for name, _ in imported(facts, definition)]
    if not names and definition.kind == "enum_member":
        cases = [d.name for d in facts.definitions if d.parent == definition.parent][:_CASES]
        names = [selectors.case_name(definition.name, cases, owner.name)]
    elif (
        not names and definition.kind == "field" and _written(facts, definition.value)[0] == "BOOL"
    ):
        names = ["is" + selectors.setter_of(definition.name)[3:-1]]
    return list(dict.fromkeys(names))


def _swift_type(view: _View, expression: int) -> int:
    name, arguments = _written(view.facts, expression)
    if name not in _BRIDGED:
        return view.named(name)
    builtin = view.out.make(Op.BUILTIN, _BRIDGED[name])
    inner = [_swift_type(view, argument) for argument in arguments]
    return view.out.make(Op.APPLY, builtin, *inner) if arguments else builtin


def seen_from_swift(path: str, facts: Facts) -> Facts:
    """Return a file's facts as Swift sees them: of other languages, only C-like headers show."""
    if facts.language == "swift":
        return facts
    view = _View(facts)
    if not path.endswith(".h") or facts.language not in ("c", "objc"):
        return view.out.facts

    def object_of(expression: int) -> int:
        return view.out.wrap(Op.INSTANCE, _swift_type(view, expression))

    for index, d in enumerate(facts.definitions):
        value = object_of(d.value)
        if not index or d.flags & Flag.LOCAL:
            continue
        if d.kind in _TYPES or d.kind == "extension":
            view.show(index).value = value if d.kind == "extension" else UNKNOWN
            for name in swift_names(facts, d):
                view.stand_in(index, name, "type", view.named(d.name))
        elif d.kind in ("method", "function"):
            plain = [(d.name, [(UNLABELLED, p[2] & ParameterFlag.VARIADIC) for p in d.parameters])]
            for name, labels in imported(facts, d) or plain:
                made = view.stand_in(index, name, "constructor" if name == INIT else d.kind, value)
                made.flags &= ~Flag.STATIC if name == INIT else -1
                made.parameters = tuple([
                    (label, object_of(parameter[1]), takes)
                    for (label, takes), parameter in zip(labels, d.parameters, strict=False)
                ])  # fmt: skip
        elif d.kind in ("field", "variable", "constant", "enum_member"):
            for name in dict.fromkeys([d.name, *swift_names(facts, d)]):
                made = view.stand_in(index, name, d.kind, value)
                made.flags |= Flag.STATIC * (d.kind == "enum_member")
    return view.out.facts


def objc_names(facts: Facts, definition: Definition) -> list[str]:
    """Return the selectors of a Swift member that Objective-C can use, or a type's other name."""
    labels = ":".join([parameter[0] for parameter in definition.parameters])
    key = (OBJC_NAME, facts.definitions[definition.parent].name, definition.name, labels)
    return [name for row in facts.entries if row[:4] == key for name in row[4:]]


def seen_from_objc(path: str, facts: Facts) -> Facts:
    """Return a file's facts as C's linker sees them: of Swift, only what is exposed shows."""
    if facts.language != "swift":
        return facts
    view = _View(facts)
    for index, d in enumerate(facts.definitions):
        names, owner = objc_names(facts, d), facts.definitions[d.parent].name
        view.out.definitions[index].flags &= ~Flag.PRIVATE
        if d.kind == "extension":
            view.show(index).value = view.named(d.name)
        elif index and not d.parent and (names or (d.kind == "class" and d.bases)):
            view.show(index)
            for name in set(names) - {d.name}:
                view.stand_in(index, name, "type", view.named(d.name))
        elif names:
            held = view.named(owner if d.name == INIT else _written(facts, d.value)[0])
            pointer = view.out.make(Op.APPLY, view.out.make(Op.BUILTIN, POINTER), held)
            for name in names:
                is_field = d.kind in ("field", "property") and ":" not in name
                value = view.out.make(Op.INSTANCE, pointer) if held else UNKNOWN
                made = view.stand_in(index, name, "field" if is_field else "method", value)
                made.flags |= 0 if made.flags & Flag.STATIC else VIRTUAL
                taken: Parameter = ("", UNKNOWN, 0)
                made.parameters = (taken,) * name.count(":")
    return view.out.facts
