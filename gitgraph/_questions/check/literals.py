"""Objects that are written out as an interface, and lack what it now requires."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from gitgraph._facts.model import FUNCTION_KINDS
from gitgraph._index.reader import IndexReader, SymbolRow
from gitgraph._questions.changes.comparison import Comparison
from gitgraph._questions.check.examined import Examined, checks_of
from gitgraph._questions.check.fitting import listed
from gitgraph._questions.check.heritage import is_required
from gitgraph._questions.check.uses import examined
from gitgraph._questions.check.verdicts import Verdict
from gitgraph._questions.heirs import Heirs

if TYPE_CHECKING:
    from tree_sitter import Node


def incomplete_literals(comparison: Comparison) -> Iterator[Verdict]:
    reader = comparison.reader
    required: dict[int, set[str]] = {}
    for change in comparison.changes:
        new, old = change.new, change.old
        if not new or not new.parent or not checks_of(new.tag).literal_members:
            continue
        owner = reader.find_symbol(new.parent)
        if owner and owner.kind == "interface" and (not old or old.flags != new.flags):
            file = Examined(reader, new.file)
            is_universal = new.name in file.checks.root_members.split()
            if not is_universal and is_required(file, file.symbol(new)):
                required.setdefault(owner.number, set()).add(new.name)
    for number, names in required.items():
        interface = reader.symbol(number)
        heirs = [reader.symbol(heir.symbol) for heir in Heirs(reader, interface).all()]
        for wanted in [interface, *[heir for heir in heirs if heir.kind == "interface"]]:
            yield from _judged(reader, wanted, names)


def _judged(reader: IndexReader, wanted: SymbolRow, names: set[str]) -> Iterator[Verdict]:
    linker, symbol = reader.graph.symbol(wanted.number)
    # An heir may have a member only through a type that changes it, such as one that omits it.
    if "<" in Examined(reader, wanted.file).header(symbol).partition("extends")[2]:
        names = {name for name in names if linker.own_members(symbol, name)}
    names = {name for name in names if linker.lookup(symbol, name)}
    for file, value in _values_of(reader, wanted):
        members = file.checks.literal_members(value) if file.checks.literal_members else None
        line = value.start_point[0] + 1
        if members is None or file.is_lax or file.is_excused(line, ""):
            continue
        if lacking := sorted(names - members):
            message = f"an object of the type {wanted.name} needs {listed(lacking)}"
            rule = "missing-implementation"
            yield file.verdict(line, rule, wanted.key, wanted.id, message, target=symbol)


def _values_of(reader: IndexReader, wanted: SymbolRow) -> Iterator[tuple[Examined, "Node"]]:
    """Yield the expressions that are assigned, returned or passed where just this is declared."""
    edges = [e for e in reader.edges_into([wanted.number], by_name=False) if e.is_sure]
    for edge in edges:
        file = examined(reader, edge.file)
        if file.checks.declared_values:
            for name in file.words(edge.line, edge.key):
                yield from [(file, value) for value in file.checks.declared_values(name)]
    for user in sorted({edge.source for edge in edges}):
        linker, function = reader.graph.symbol(user)
        home = examined(reader, function.file.number)
        if function.kind not in FUNCTION_KINDS or home.is_rewritten(function):
            continue
        if len(linker.project.declared(function.parent, function.name)) > 1:
            continue  # it has overloads
        # The linker takes a type for itself even where another makes its members optional.
        source = home.source(function)
        exact = rf"\??\s*:\s*{re.escape(wanted.name)}(?:<[\w\s,]*>)?\s*[,)=]"
        places = [
            place
            for place, types in enumerate(linker.parameter_types(function))
            if len(types) == 1 and types[0].symbol and types[0].symbol.number == wanted.number
            if re.search(re.escape(function.definition.parameters[place][0]) + exact, source)
        ]
        for call in reader.edges_into([user], ("calls",), by_name=False) if places else ():
            if call.is_sure and not call.how:
                file = examined(reader, call.file)
                lists = file.arguments(call.line, call.key)
                for given in lists if len(lists) == 1 else ():
                    yield from [(file, given[place]) for place in places if place < len(given)]
