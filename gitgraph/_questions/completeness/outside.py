"""Who outside the project may call a member without naming it."""

from collections.abc import Sequence

from gitgraph._facts.model import Flag
from gitgraph._frameworks.table import used_by_framework
from gitgraph._index.incoming import kin
from gitgraph._index.reader import IndexReader, SymbolRow
from gitgraph._languages import conventions_of


def outside_callers(reader: IndexReader, symbol: SymbolRow, *, mixed: bool = False) -> str:
    """Return who that is, or "". With `mixed`, the other bases of its type's heirs count too."""
    if mixed and (place := _looked_into(reader, symbol)):
        return f"it may be looked up by name at {place}"
    if not symbol.parent and symbol.kind not in ("method", "class"):
        return ""
    question = f"outside callers {symbol.number} {mixed}"
    return reader.cached(question, lambda: _find(reader, symbol, mixed=mixed))


def look_into_all(reader: IndexReader, symbols: Sequence[SymbolRow]) -> None:
    """Follow the objects of these members now. The index keeps where they are laid open."""
    for done, symbol in enumerate(symbols, 1):
        reader.reporter.progress("Following objects", done, len(symbols))
        reader.graph.make_room()
        _looked_into(reader, symbol)


def _looked_into(reader: IndexReader, symbol: SymbolRow) -> str:
    if symbol.kind not in ("method", "function") or symbol.flags & (Flag.LOCAL | Flag.CONSTRUCTOR):
        return ""
    linker, member = reader.graph.symbol(symbol.number)
    owner = member.parent
    return reader.cached(f"looked into {owner.number}", lambda: linker.looked_into(owner))


def _find(reader: IndexReader, symbol: SymbolRow, *, mixed: bool) -> str:
    linker, member = reader.graph.symbol(symbol.number)
    conventions = conventions_of(symbol.tag)
    is_method = symbol.kind in ("method", "property")
    if is_method and (unseen := linker.unseen_callers(member)):
        return unseen
    if is_method and used_by_framework(reader, symbol) is False:
        return ""
    is_virtual = is_method and not symbol.flags & (Flag.CONSTRUCTOR | Flag.STATIC)
    owner = member if symbol.kind == "class" and not symbol.parent else linker.owner_of(member)
    if not owner or not owner.in_project or not (is_virtual or conventions.is_dynamic):
        return ""
    question = f"outside bases {owner.number} {mixed}"
    for base, relative in reader.in_memory(question, lambda: _bases(reader, owner.number, mixed)):
        if conventions.may_call(base, symbol.name):
            own = "it" if owner is member else "its type"
            subject = f"the related type {relative}" if relative else own
            return f"{subject} derives from {base or 'an unknown type'}, whose code may call it"
    return ""


def _bases(reader: IndexReader, owner: int, mixed: bool) -> list[tuple[str, str]]:
    """Return the outside bases of a type, and with `mixed` those of its kin, each with the name of
    the first relative that has it; "" for the type itself."""
    names = {owner: ""}
    for relative in kin(reader, owner) if mixed else ():
        names.setdefault(relative.number, relative.name)
    found: dict[str, str] = {}
    for number, name in names.items():
        linker, heir = reader.graph.symbol(number)
        for base in linker.outside_bases(heir):
            found.setdefault(base, name)
    return list(found.items())
