"""Classes that fit a protocol without naming it. That they are used as one is only a guess."""

from gitgraph._facts.record import DEFINED, USED
from gitgraph._index.reader import IndexReader, SymbolRow
from gitgraph._link.linker import Linker
from gitgraph._link.project import Symbol

_MEMBERS = ("method", "property")


def promising(reader: IndexReader, symbol: SymbolRow) -> list[SymbolRow]:
    """Return the members of protocols that a method may stand for."""
    linker, member = reader.graph.symbol(symbol.number)
    if not linker.STRUCTURAL_BASE or symbol.kind not in _MEMBERS or not symbol.parent:
        return []
    base = linker.STRUCTURAL_BASE
    files = reader.in_memory(f"using {base}", lambda: set(reader.graph.files_with(USED, base)))
    files = files and files.intersection(reader.graph.files_with(DEFINED, symbol.key))
    return [
        other
        for file in sorted(files)
        if reader.graph.family(file) == reader.graph.family(symbol.file)
        for other in reader.symbols_in(file)
        if other.key == symbol.key and other.parent
        if _fits(linker, member.parent, reader.graph.symbol(other.number)[1].parent)
    ]


def fitting(reader: IndexReader, symbol: SymbolRow) -> list[SymbolRow]:
    """Return the methods that may stand for a member of a protocol."""
    linker, member = reader.graph.symbol(symbol.number)
    if not linker.STRUCTURAL_BASE or not linker.is_structural(member.parent):
        return []
    return [
        other
        for other in reader.named(symbol.key)
        if other.kind in _MEMBERS and other.parent
        if reader.graph.family(other.file) == reader.graph.family(symbol.file)
        if _fits(linker, reader.graph.symbol(other.number)[1].parent, member.parent)
    ]


def _fits(linker: Linker, owner: Symbol, protocol: Symbol) -> bool:
    if not linker.is_structural(protocol) or linker.is_structural(owner):
        return False
    if protocol in [base.symbol for base in linker.ancestors(owner)]:
        return False
    required = [m.name for m in linker.project.children(protocol) if m.kind == "method"]
    return all(linker.lookup(owner, name) for name in required)
