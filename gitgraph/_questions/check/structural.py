"""Types that satisfied an interface without naming it, and no longer do."""

import re
from collections.abc import Iterator

from gitgraph._facts.model import FUNCTION_KINDS
from gitgraph._index.reader import IndexReader, SymbolRow
from gitgraph._languages import conventions_of
from gitgraph._link.project import Symbol
from gitgraph._questions.changes.comparison import Comparison
from gitgraph._questions.changes.versions import row_of
from gitgraph._questions.check.examined import Examined, checks_of
from gitgraph._questions.check.fitting import listed
from gitgraph._questions.check.verdicts import DOUBTFUL, SURE, Verdict
from gitgraph._questions.heirs import Heirs


def _implementers(reader: IndexReader, interface: SymbolRow) -> list[SymbolRow]:
    heirs = [reader.symbol(heir.symbol) for heir in Heirs(reader, interface).all()]
    return [heir for heir in heirs if heir.kind != "interface"]


def _pairs(old: IndexReader, methods: list[SymbolRow], widened: set[str]) -> set[tuple[str, str]]:
    """Return the ids of each type and interface that these methods or interfaces connect."""
    interfaces = {s for name in widened for s in old.named(name) if s.kind == "interface"}
    for method in methods:
        edges = old.edges_from(method.file, ("overrides",), source=method.number, keys={method.key})
        interfaces.update([old.symbol(old.symbol(edge.target).parent) for edge in edges])
    return {(heir.id, each.id) for each in interfaces for heir in _implementers(old, each)}


def _find(reader: IndexReader, identifier: str) -> SymbolRow | None:
    name = identifier.rpartition("::")[2].rpartition(".")[2]
    return next((symbol for symbol in reader.named(name) if symbol.id == identifier), None)


def unsatisfied(comparison: Comparison) -> Iterator[Verdict]:
    reader, methods, widened = comparison.reader, [], set()
    for change in comparison.changes:
        symbol = change.symbol
        if change.kind == "body" or not conventions_of(symbol.tag).structural_interfaces:
            continue
        owner = reader.find_symbol(change.new.parent) if change.new and change.new.parent else None
        if change.new and "interface" in (symbol.kind, owner and owner.kind):
            widened.add(owner.key if owner and owner.kind == "interface" else symbol.key)
        elif change.old and symbol.kind == "method":
            methods.append(change.old)
    if not methods and not widened:
        return
    yield from _standard(comparison, methods)
    for ids in sorted(comparison.about_old(lambda old: _pairs(old, methods, widened))):
        heir, interface = (_find(reader, identifier) for identifier in ids)
        if not heir or not interface or interface.kind != "interface":
            continue
        if heir.number in {symbol.number for symbol in _implementers(reader, interface)}:
            continue
        file = Examined(reader, heir.file)
        ours, theirs = file.symbol(heir), reader.graph.symbol(interface.number)[1]
        message = f"{heir.name} no longer satisfies {interface.name}"
        if lacking := _lacking(file, ours, theirs):
            message += f": it must implement {listed(lacking)}"
        weight = SURE if _is_used_as(reader, heir, interface) else DOUBTFUL
        rule = "missing-implementation"
        yield file.verdict(heir.line, rule, heir.key, interface.id, message, weight, theirs)


def _standard(comparison: Comparison, methods: list[SymbolRow]) -> Iterator[Verdict]:
    """Yield the types that are used as an interface of the standard library, and fit no more."""
    reader = comparison.reader
    suspects = {
        (method.number, contract, names)
        for method in methods
        for contract, names in checks_of(method.tag).standard_contracts.items()
        if method.name in names.split()
    }

    def arities(side: IndexReader, heir: int, names: str) -> dict[str, set[int]]:
        linker, symbol = side.graph.symbol(heir)
        return {
            name: {len(method.definition.parameters) for method in linker.lookup(symbol, name)}
            for name in names.split()
        }

    def before(old: IndexReader) -> list[tuple[str, str, dict[str, set[int]]]]:
        found = []
        for number, contract, names in sorted(suspects):
            linker, method = old.graph.symbol(number)
            if (owner := linker.owner_of(method)) and (heir := row_of(old, owner)):
                found.append((heir.id, contract, arities(old, heir.number, names)))
        return found

    for identifier, contract, was in comparison.about_old(before) if suspects else ():
        if not all(was.values()) or not (heir := _find(reader, identifier)):
            continue
        now = arities(reader, heir.number, " ".join(was))
        lacking = [name for name in was if was[name] != now[name]]
        if lacking and _is_used_as(reader, heir, contract):
            file = Examined(reader, heir.file)
            message = f"{heir.name} no longer satisfies {contract}: it must implement "
            # A library's type that it embeds may have the method.
            embedded = file.linker.ancestors(file.symbol(heir))
            is_sure = heir.kind != "struct" or all(base.in_project for base in embedded)
            place = (heir.line, "missing-implementation", heir.key, contract)
            yield file.verdict(*place, message + listed(lacking), SURE if is_sure else DOUBTFUL)


def _lacking(file: Examined, heir: Symbol, interface: Symbol) -> list[str]:
    """Return the methods of an interface that a type lacks, or has with other parameters."""
    linker = file.linker
    holders = [interface, *[v.symbol for v in linker.ancestors(interface) if v.symbol]]
    return [
        f"{holder.name}.{method.name}"
        for holder in holders
        for method in linker.project.children(holder)
        if method.kind == "method"
        if not any(
            len(own.definition.parameters) == len(method.definition.parameters)
            for own in linker.lookup(heir, method.name)
        )
    ]


def _is_used_as(reader: IndexReader, heir: SymbolRow, interface: SymbolRow | str) -> bool:
    """Return whether some line puts a value of a type where an interface is declared.

    An interface of the standard library is given by its name.
    """

    def holds(number: int, wanted: SymbolRow | str, *, takes: bool = False) -> bool:
        """Return whether a symbol gives or holds the type, or else if it `takes` one."""
        linker, symbol = reader.graph.symbol(number)
        groups = linker.parameter_types(symbol) if takes else (linker.value_of(symbol),)
        values = [value for group in groups for value in group]
        values += [part for value in values for parts in value.arguments for part in parts]
        if isinstance(wanted, str):
            return any(not v.in_project and v.short_name == wanted.split(".")[-1] for v in values)
        return any(value.symbol and value.symbol.number == wanted.number for value in values)

    named = reader.edges_into([heir.number], by_name=False)
    makers = {e.source for e in named if reader.symbol(e.source).kind in FUNCTION_KINDS}
    made = reader.edges_into([m for m in makers if holds(m, heir)], ("calls",), by_name=False)
    for edge in [*named, *made]:
        text, user = reader.sources.text(edge.file, edge.line), reader.symbol(edge.source)
        if user.line == edge.line and user.kind in FUNCTION_KINDS and "return" not in text:
            continue  # a signature, in which the two only stand side by side
        if f".(*{heir.name})" in text or f".({heir.name})" in text:
            continue
        if isinstance(interface, str) and _hands_to_library(text, heir.name, interface):
            return True
        if (text.startswith("return ") or user.kind not in FUNCTION_KINDS) and holds(
            edge.source, interface
        ):
            return True
        for other in reader.edges_from(edge.file, source=edge.source):
            is_beside = other.line == edge.line and other.is_sure and not other.by_name
            if is_beside and other.target != edge.target:
                is_named = not isinstance(interface, str) and other.target == interface.number
                is_declared = is_named and "=" in text
                is_passed = other.kind == "calls" and holds(other.target, interface, takes=True)
                is_stored = other.kind == "references" and holds(other.target, interface)
                if is_declared or is_passed or is_stored:
                    return True
    return False


def _hands_to_library(text: str, heir: str, interface: str) -> bool:
    """Return whether a line declares a value as an interface, or gives it to the package that
    has no other."""
    package, _, name = interface.rpartition(".")
    takers = [rf"\b{re.escape(interface)}\s*="] + [rf"\b{package}\.\w+\("] * (name == "Interface")
    return bool(re.search(rf"(?:{'|'.join(takers)})[\s(&*]*{re.escape(heir)}\b", text))
