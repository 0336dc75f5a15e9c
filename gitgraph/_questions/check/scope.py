"""Where a change can have broken something, so that nothing else is examined."""

import re
from collections import defaultdict

from gitgraph._facts.model import FUNCTION_KINDS, TYPE_KINDS, Flag, Op
from gitgraph._facts.record import USED
from gitgraph._index.reader import IndexReader, SymbolRow
from gitgraph._languages import conventions_of
from gitgraph._link.linker import STAR
from gitgraph._questions.changes.comparison import Comparison
from gitgraph._questions.check.examined import checks_of
from gitgraph._questions.check.names import owner_name
from gitgraph._questions.check.verdicts import Part

_MEMBERS = FUNCTION_KINDS | {"field", "property", "constant", "type"}


def _users(reader: IndexReader, names: set[str], family: str) -> dict[int, set[str]]:
    found = defaultdict(set)
    for name in names:
        for file in reader.graph.files_with(USED, name):
            if reader.graph.family(file) == family:
                found[file].add(name)
    return found


def _heirs(reader: IndexReader, names: set[str], family: str) -> dict[int, set[str]]:
    """Return, by file, the types that may descend from one with these names."""
    found = defaultdict(set)
    seen, pending = set(names), set(names)
    while pending:
        users, pending = _users(reader, pending, family), set()
        for file, used in users.items():
            facts = reader.graph.facts(file)
            used |= {d.key for d in facts.definitions if used.intersection(facts.aliased_keys(d))}
            for definition in facts.definitions:
                if not used.isdisjoint(map(facts.key, definition.bases)):
                    found[file].add(definition.key)
                    if definition.kind != "extension" and not definition.flags & Flag.LOCAL:
                        pending |= {definition.key} - seen
        seen |= pending
    return found


def withdrawn(comparison: Comparison) -> set[tuple[str, str]]:
    """Return the files and names that are no longer offered, though no symbol was removed."""
    # Few of the imports that go were passed on, and then some use was left without its symbol.
    stranded = {word for site in comparison.dangling for word in re.findall(r"[\w$]+", site.text)}
    found = set()
    for path, names in comparison.rebound.items():
        was = comparison.before[path].imports
        for name in names - comparison.after[path].imports.keys():
            if name in stranded or _is_own(was[name][0]):
                found.add((path, name))
        if STAR in names:
            found |= {(path, site.target.rpartition("::")[2]) for site in comparison.dangling}
    for change in comparison.changes:
        old, new = change.old, change.new
        if old and new and not new.parent and new.flags & ~old.flags & Flag.PRIVATE:
            found.add((new.path, new.key))
    return {(p, name) for p, name in found if checks_of(comparison.sources[p].tag).import_place}


def _is_own(meaning: object) -> bool:
    """Return whether an alias exports something of its own file."""
    return isinstance(meaning, tuple) and meaning[0] in (Op.NAME, Op.DEF)


def parts(comparison: Comparison) -> dict[str, Part]:
    """Return what to examine: the changed code, and the users and heirs of changed interfaces."""
    reader = comparison.reader
    keys: dict[int, set[str]] = defaultdict(set)
    types: dict[int, set[str]] = defaultdict(set)
    #: By family: the names whose users are examined, the types whose heirs are, and the types
    #: whose heirs' constructions are.
    called, derived, built = (defaultdict(set) for _ in range(3))
    edited: dict[int, set[int]] = defaultdict(set)
    for change in comparison.changes:
        symbol = change.symbol
        source = comparison.sources.get(symbol.path)
        if change.new:
            edited[symbol.file].add(symbol.place[1])
        if symbol.is_file or not source or not source.is_code:
            continue
        is_type = symbol.kind in TYPE_KINDS
        if change.kind == "body" and not comparison.is_redecorated(change):
            continue
        family, owner = source.family, _owner(symbol)
        if is_type or (owner and symbol.kind in _MEMBERS):
            name = symbol.key if is_type else owner
            types[source.number].add(name)
            if change.kind != "added" or not is_type:
                derived[family].add(name)
            if is_type or symbol.flags & Flag.CONSTRUCTOR:
                built[family].add(name)
            elif symbol.kind == "field" and _makes_constructors(symbol):
                called[family].add(name)
        if symbol.kind in FUNCTION_KINDS and change.kind != "added":
            called[family].update(reader.names(symbol.number) if change.new else [symbol.key])
        elif change.kind == "added" and symbol.flags & Flag.CONSTRUCTOR:
            called[family].add(symbol.key)
    for path, name in withdrawn(comparison):
        called[comparison.sources[path].family].add(name)
    for family, names in derived.items():
        for file, heirs in _heirs(reader, names, family).items():
            types[file] |= heirs
    for family, names in built.items():
        called[family].update(names, *_heirs(reader, names, family).values())
    for family, names in called.items():
        for file, used in _users(reader, names, family).items():
            keys[file] |= used
    for file, places in edited.items():
        keys[file] |= _keys_in(reader, file, places) | comparison.rebound.get(
            reader.path(file), set()
        )
    for path in comparison.after:
        # A block that implements an interface is no symbol, and has no change of its own.
        file = comparison.sources[path].number
        types[file] |= {
            d.key for d in reader.graph.facts(file).definitions if d.kind == "extension"
        }
    return {reader.path(file): Part(keys[file], types[file]) for file in keys.keys() | types.keys()}


def _makes_constructors(symbol: SymbolRow) -> bool:
    return checks_of(symbol.tag).made_constructor is not None


def _owner(symbol: SymbolRow) -> str:
    name = owner_name(symbol)
    return name.lower() if conventions_of(symbol.tag).ignores_case else name


def _keys_in(reader: IndexReader, file: int, places: set[int]) -> set[str]:
    """Return the keys of the references that are written in these definitions."""
    facts = reader.graph.facts(file, whole=True)
    shown = {symbol.place[1] for symbol in reader.symbols_in(file) if not symbol.flags & Flag.LOCAL}
    inside = [0 in places]
    for place, definition in enumerate(facts.definitions[1:], 1):
        inside.append(place in places or (place not in shown and inside[definition.parent]))
    return {facts.reference_key(r) for r in facts.references if inside[r[3]]}
