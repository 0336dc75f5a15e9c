"""Variables that only give a function or a type another name."""

from gitgraph._facts.model import FUNCTION_KINDS
from gitgraph._link.linker import Linker
from gitgraph._link.values import ValueKind, Values

_MAX_ALIASES = 16


def through_aliases(linker: Linker, values: Values, want: int) -> Values:
    """Return `values`, and the functions and types that variables among them only rename."""
    if len(values) == 1 and values[0].kind != ValueKind.VARIABLE:
        return values
    found = list(values)
    for value in found:
        symbol = value.symbol
        if (
            value.kind == ValueKind.VARIABLE
            and symbol
            and symbol.kind not in FUNCTION_KINDS
            and len(found) < _MAX_ALIASES
        ):
            linker.project.depend_on(symbol.file)
            for named in symbol.file.facts.named(symbol.definition.value):
                denoted = linker.resolve_expression(symbol.file, named, want)
                found += [
                    v for v in denoted if v.symbol and v.kind != ValueKind.OBJECT and v not in found
                ]
    return (*values, *[value for value in found[len(values) :] if value.kind != ValueKind.VARIABLE])
