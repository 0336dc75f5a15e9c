"""What a function's new parameters break, besides the calls that have too few or too many."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gitgraph._facts.checks import Slot
from gitgraph._facts.model import FUNCTION_KINDS, TYPE_KINDS, Flag, Op, Use
from gitgraph._index.reader import IndexReader, SymbolRow
from gitgraph._link.linker import STAR
from gitgraph._link.project import Symbol
from gitgraph._link.values import LookupAs, ValueKind, Values
from gitgraph._questions.changes.comparison import Comparison
from gitgraph._questions.check.examined import Examined
from gitgraph._questions.check.fitting import misfit, slots_of
from gitgraph._questions.check.heritage import is_marked
from gitgraph._questions.check.names import RULE, is_definition, wanted
from gitgraph._questions.check.uses import is_old, old_uses
from gitgraph._questions.check.verdicts import DOUBTFUL, SURE, Verdict
from gitgraph._wording import count


class _Signature(NamedTuple):
    names: list[str]
    #: Without the receiver.
    slots: list[Slot]
    #: The words of its text that refer to nothing, as do the names in a pattern.
    bound: set[str]


def _signature(file: Examined, function: SymbolRow) -> _Signature:
    symbol = file.symbol(function)
    words = set(re.findall(r"[\w$]+", function.signature or ""))
    referring = {
        key
        for (_, _, line, _), expression, key in file.references(words)
        if function.line <= line <= function.end_line
        if file.facts.expressions[expression][0] in (Op.NAME, Op.TYPE_NAME)
    }
    names = [parameter[0] for parameter in symbol.definition.parameters]
    return _Signature(names, slots_of(file, symbol), words - referring)


def changed_parameters(comparison: Comparison) -> Iterator[Verdict]:
    reader = comparison.reader
    resigned = [
        (change.old, change.new)
        for change in comparison.changes
        if change.kind == "signature" and change.old and change.symbol.kind in FUNCTION_KINDS
        if change.new
    ]

    def old_signatures(old: IndexReader) -> list[_Signature]:
        return [_signature(Examined(old, symbol.file), symbol) for symbol, _ in resigned]

    before = comparison.about_old(old_signatures) if resigned else []
    for (_, function), was in zip(resigned, before, strict=True):
        file = Examined(reader, function.file)
        now = _signature(file, function)
        if file.row.note or file.is_lax:
            continue
        yield from _dropped(file, function, set(was.names) - set(now.names))
        for verdict in _dropped(file, function, was.bound - now.bound - set(was.names)):
            if is_old(comparison, file, range(verdict.line, verdict.line + 1)):
                yield verdict
        if len(was.names) != len(now.names):
            needed = [sum(slot.required for slot in side.slots) for side in (was, now)]
            yield from _outside_override(comparison, file, function, needed[1] > needed[0])
            symbol = file.symbol(function)
            if not file.linker.OVERLOADS and not file.is_rewritten(symbol):
                yield from _shifted(comparison, file, symbol, was.slots, now.slots)
                yield from _as_value(comparison, file, symbol, len(was.slots), now.slots)


def _dropped(file: Examined, function: SymbolRow, names: set[str]) -> Iterator[Verdict]:
    """Yield the uses of parameters that their function no longer has."""
    checks = file.checks
    if not names or not checks.argument_lists:
        return
    is_sure = checks.finds_all_callees or checks.implements_in_blocks
    for line, name in _undefined(file, names - {*(checks.builtins or ())}):
        if function.line <= line <= function.end_line:
            message = f"{name!r} is no longer a parameter of {function.name}()"
            yield file.verdict(line, RULE, name, name, message, SURE if is_sure else DOUBTFUL)


def _undefined(file: Examined, names: set[str]) -> Iterator[tuple[int, str]]:
    """Yield the line and name of each bare use of these names that nothing defines."""
    if unbound := file.checks.unbound:
        if not file.linker.project.declared(file.file.root, STAR):
            source = file.reader.sources.source(file.number)
            yield from [(line, name) for line, name in unbound(source) if name in names]
        return
    for (use, _, line, _), expression, name in file.references(names):
        if file.facts.expressions[expression][0] == Op.NAME:
            values = file.linker.resolve_expression(file.file, expression, wanted(use))
            if not any(is_definition(value, name) for value in values):
                yield line, name


def _outside_override(
    comparison: Comparison, file: Examined, function: SymbolRow, needs_more: bool
) -> Iterator[Verdict]:
    """Yield a fault if a method with a new number of parameters overrides a library's."""
    method, checks, linker = file.symbol(function), file.checks, file.linker
    block = method.parent
    if checks.implements_in_blocks and block.definition.bases and block.kind == "extension":
        bases = linker.evaluate(file.file, block.definition.bases[0], LookupAs.TYPE)
        is_sure = not any(base.in_project for base in bases)
    elif linker.OVERLOADS and block.kind in TYPE_KINDS and is_marked(file, method):
        bases = linker.ancestors(block)
        is_sure = method.name in checks.root_members.split()  # or it may be another overload's now
    elif needs_more and block.kind in TYPE_KINDS and _overrides_openly(file, method):
        bases, is_sure = linker.ancestors(block), False
    else:
        return
    if not any(
        b.symbol and b.in_project and linker.own_members(b.symbol, method.name) for b in bases
    ):
        # With another manifest or lock file, a library may have changed too.
        is_sure = is_sure and not comparison.unknown_files
        message = f"{block.name}.{method.name} no longer takes what its base does"
        weight = SURE if is_sure else DOUBTFUL
        yield file.verdict(function.line, "override", block.name, method.name, message, weight)


def _overrides_openly(file: Examined, method: Symbol) -> bool:
    """Return whether a method is marked as an override, or calls its base's namesake."""
    if method.flags & Flag.CONSTRUCTOR or method.name.startswith("__") or file.linker.OVERLOADS:
        return False
    call = rf"\bsuper(?:\([^()]*\))?\.{re.escape(method.name)}\("
    return is_marked(file, method) or bool(re.search(call, file.source(method)))


def _shifted(
    comparison: Comparison, home: Examined, function: Symbol, was: list[Slot], now: list[Slot]
) -> Iterator[Verdict]:
    """Yield the calls that still fit, but only since a new parameter takes another's argument."""
    pairs = enumerate(zip(was, now, strict=False))
    place = next((n for n, (old, new) in pairs if old.name != new.name), None)
    if place is None or not was[place].by_position or not now[place].by_position:
        return
    meant, taker, names = was[place].name, now[place].name, [slot.name for slot in now]
    if meant not in names or taker in [slot.name for slot in was]:
        return
    types = home.linker.parameter_types(function)[-len(now) :]
    # Where a collector gives up its first item, that may be just what was meant.
    is_sure = not was[place].collects and _are_apart(types[place], types[names.index(meant)])
    message = f"{function.name}() now takes the argument for {meant!r} as {taker!r}"
    for file, line, key, _ in old_uses(comparison, function.number, ("calls",)):
        for call in () if file.is_lax else file.calls(line, key):
            is_shifted = call.positional > place and not misfit(now, call)
            if is_shifted and is_old(comparison, file, call.lines):
                weight = SURE if is_sure else DOUBTFUL
                yield file.verdict(line, "arguments", key, key, message, weight, function)


def _are_apart(ours: Values, theirs: Values) -> bool:
    """Return whether two parameters have known types, and none in common."""
    names = [{value.short_name.lower() for value in side} for side in (ours, theirs)]
    is_vague = any(value.is_type_parameter for value in (*ours, *theirs)) or any(
        not side or side & {"", "any", "object", "unknown"} for side in names
    )
    return not is_vague and names[0].isdisjoint(names[1])


def _as_value(
    comparison: Comparison, home: Examined, function: Symbol, was: int, now: list[Slot]
) -> Iterator[Verdict]:
    """Yield the lines that hand a function on to something that expects its old parameters."""
    rule, reader = home.checks.value_takes, comparison.reader
    needed = sum(slot.required for slot in now)
    if not rule or (rule == "given" and needed <= was):
        return
    message = f"{function.name} now takes {count(len(now), 'parameter')}, not {was}"
    for file, line, key, user in old_uses(comparison, function.number, ("references",)):
        is_read = any(r[0] == Use.READ and r[2] == line for r, _, _ in file.references({key}))
        if file.is_lax or not is_read:
            continue
        # What the line returns, fills or calls says which function types are wanted there.
        edges = reader.edges_from(file.number, ("calls", "references"), source=user)
        beside = {e.target for e in edges if e.line == line and e.is_sure and not e.by_name}
        declared: list[Values] = []
        for number in (beside - {function.number}) | {user}:
            linker, symbol = reader.graph.symbol(number)
            if number != user and symbol.kind in FUNCTION_KINDS:
                declared += linker.parameter_types(symbol)
            elif number != user or reader.sources.text(file.number, line).startswith("return "):
                declared.append(linker.value_of(symbol))
        wanted_types = [v for values in declared for v in values if v.kind == ValueKind.CALLABLE]
        sizes = {len(value.arguments) - 1 for value in wanted_types}
        if not any(size == len(now) or (rule == "given" and size >= needed) for size in sizes):
            weight = SURE if was in sizes else DOUBTFUL
            yield file.verdict(line, "arguments", key, key, message, weight, function)
