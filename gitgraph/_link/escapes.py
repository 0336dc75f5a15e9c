"""Following an object into the functions that it is passed to, until some code lays it open."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

from gitgraph._facts.model import Expression, Op, ParameterFlag, Use
from gitgraph._link.linker import Linker
from gitgraph._link.project import File, Symbol
from gitgraph._link.values import LookupAs, ValueKind

#: Of a name that more files use, only the file that defines it is read.
_MAX_USERS = 100
#: An object is followed into so many parameters and fields.
_MAX_HOLDERS = 50
_HOLDING = (Op.UNION, Op.FIRST, Op.FLOWING, Op.TUPLE, Op.APPLY)
_UNTYPED = (Op.UNKNOWN, Op.BUILTIN, Op.PARAMETER)

#: Gives the expressions of which a call or a store may use any member.
Exposed = Callable[[Linker, File, Expression], Iterable[int]]
#: In one file: a function's number and a parameter's position, or the name of a field.
_Holder = tuple[int, int] | str
#: An object is told by its type or module, by its variable, or by what holds it.
_Subject = Symbol | _Holder
#: Gives the subjects of one of these sorts that an expression may be.
_Telling = Callable[[Linker, File, int], Iterable[_Subject]]


def exposed_at(linker: Linker, owner: Symbol, exposed: Exposed) -> str:
    """Return the place of a call that may use any member of a class's objects, of a variable or
    of a module; or "". What each file does with objects is worked out once, for all owners."""
    project = linker.project
    name = owner.name if owner.index else owner.file.path.rpartition("/")[2].partition(".")[0]
    files = dict.fromkeys([owner.file, *(project.using(name, _MAX_USERS) or ())])
    pending: list[tuple[File, _Subject]] = [(file, owner) for file in files]
    own = _variables if owner.kind == "variable" else _types
    # Few files lay anything open, and these come first whatever the others hand on.
    for file in files:
        if line := _laid_open(linker, file, own, exposed).get(owner):
            return f"{file.path}:{line}"
    most = len(pending) + _MAX_HOLDERS
    for file, subject in pending:
        telling = own if subject is owner else _holders
        if line := _laid_open(linker, file, telling, exposed).get(subject):
            return f"{file.path}:{line}"
        if len(pending) < most:
            onward = _handed_on(linker, file, telling).get(subject, ())
            pending += [each for each in onward if each not in pending]
            del pending[most:]
    return ""


def _holders(_: Linker, file: File, expression: int) -> Iterable[_Subject]:
    node = file.expressions[expression]
    if node[0] == Op.PARAMETER:
        return [(node[1], node[2])]
    return [node[2]] if node[0] == Op.MEMBER else []


def _variables(linker: Linker, file: File, expression: int) -> Iterable[_Subject]:
    if file.expressions[expression][0] in _UNTYPED:
        return []
    return [value.symbol for value in linker.resolve_expression(file, expression) if value.symbol]


def _types(linker: Linker, file: File, expression: int) -> Iterable[_Subject]:
    if file.expressions[expression][0] in _UNTYPED:
        return []
    found: list[_Subject] = []
    for value in linker.evaluate(file, expression):
        if value.kind in (ValueKind.OBJECT, ValueKind.MODULE) and value.symbol and value.in_project:
            bases = [base.symbol for base in linker.ancestors(value.symbol)]
            found += [value.symbol, *[base for base in bases if base and base.index]]
    return found


def _steps(linker: Linker, file: File) -> Iterator[tuple[int, Expression]]:
    """Yield each call and store that value flow follows, at its first line."""
    linker.begin()
    linker.project.depend_on_body(file)
    lines: dict[int, int] = {}
    for use, expression, line, _ in file.facts.references:
        if use == Use.FLOW and expression not in lines:
            lines[expression] = line
            if (node := file.expressions[expression])[0] in (Op.CALL, Op.STORE):
                yield line, node


def _laid_open(
    linker: Linker, file: File, telling: _Telling, exposed: Exposed
) -> dict[_Subject, int]:
    """Return the first line of a file at which any member of each subject may be used."""

    def uses() -> list[tuple[int, int]]:
        return [
            (line, part)
            for line, node in _steps(linker, file)
            for expression in exposed(linker, file, node)
            for part in parts(file, expression)
        ]

    def lines() -> dict[_Subject, int]:
        found = linker.project.cached((exposed, file), uses)
        linker.begin()
        return {it: line for line, part in reversed(found) for it in telling(linker, file, part)}

    return linker.project.cached((exposed, telling, file), lines)


def _handed_on(
    linker: Linker, file: File, telling: _Telling
) -> dict[_Subject, dict[tuple[File, _Holder], None]]:
    """Return the fields and parameters to which a file gives each subject, in its order."""

    def find() -> dict[_Subject, dict[tuple[File, _Holder], None]]:
        found: dict[_Subject, dict[tuple[File, _Holder], None]] = {}
        fields = [d for d in file.facts.definitions if d.kind == "field" and telling is _holders]
        gifts = linker.project.cached((_gifts, file), lambda: list(_gifts(linker, file)))
        linker.begin()
        for expression, taker in [*[(d.value, (file, d.name)) for d in fields], *gifts]:
            for part in parts(file, expression):
                for subject in telling(linker, file, part):
                    found.setdefault(subject, {})[taker] = None
        return found

    return linker.project.cached((_handed_on, telling, file), find)


def _gifts(linker: Linker, file: File) -> Iterator[tuple[int, tuple[File, _Holder]]]:
    """Yield what a file stores in a field or passes to a parameter, each with that holder."""
    run = cache(lambda callee: list(_functions(linker, file, callee)))
    for _, node in _steps(linker, file):
        if node[0] == Op.STORE:
            place = file.expressions[file.facts.place(node)[0]]
            if place[0] == Op.MEMBER:
                yield from [(value, (file, place[2])) for value in node[2:]]
            continue
        for position, argument in enumerate(node[2:]):
            given = file.expressions[argument]
            if given[0] == Op.UNKNOWN or given[0] == Op.BUILTIN:
                continue
            label = given[2] if given[0] == Op.KEYWORD else None
            for function, bound in run(node[1]):
                for at, parameter in enumerate(function.definition.parameters):
                    if parameter[0] == label if label else at == position + bound:
                        yield argument, (function.file, (function.index, at))


def _functions(linker: Linker, file: File, callee: int) -> Iterator[tuple[Symbol, int]]:
    """Yield what a call runs, each with the number of parameters that are filled already."""
    for value in linker.evaluate(file, callee, LookupAs.CALLEE):
        if value.symbol and value.in_project and value.kind == ValueKind.FUNCTION:
            yield value.symbol, linker.bound_parameters(value)
        elif value.symbol and value.in_project and value.kind == ValueKind.TYPE:
            for made in linker.constructors(value.symbol):
                first = made.definition.parameters[:1]
                yield made, sum(bool(p[2] & ParameterFlag.RECEIVER) for p in first)


def parts(file: File, argument: int) -> Iterator[int]:
    """Yield an argument, and what the literals in it hold."""
    pending, seen = [argument], {argument}
    for expression in pending:
        node = file.expressions[expression]
        is_wrapped = node[0] == Op.OPERATE and node[2] in ("record", "value")
        if is_wrapped or node[0] == Op.KEYWORD or node[0] in _HOLDING:
            inner = node[1:] if node[0] in _HOLDING else node[1:2]
            pending += [part for part in inner if part not in seen]
            seen.update(inner)
        else:
            yield expression
