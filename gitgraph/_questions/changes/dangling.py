"""Uses that a change has left pointing at nothing."""

import posixpath
import re
from collections import Counter
from functools import cache
from typing import NamedTuple

from gitgraph._facts.edges import USES
from gitgraph._facts.model import MODULE_KEY, Flag, Use
from gitgraph._facts.numbers import file_of, index_of, module_of
from gitgraph._index import incoming
from gitgraph._index.reader import IndexReader, SourceFile, SymbolRow
from gitgraph._languages import conventions_of, language_of
from gitgraph._results.changes import Dangling

_WORDS = re.compile(r"[\w$]+")
_COMMENT = re.compile(r"#|//|/?\*|--")
_FRESH = "fresh"


class FormerUse(NamedTuple):
    """A use, on the old side, of a symbol that the change may have put out of its reach."""

    target: SymbolRow
    user: SymbolRow
    kind: str
    guessed: bool
    #: The names by which the line refers to it.
    keys: tuple[str, ...]
    text: str
    #: The target is still there, so a use that is merely no longer understood is not broken.
    survives: bool = False
    line: int = 0


def former_uses(old: IndexReader, gone: list[SymbolRow]) -> list[FormerUse]:
    edges = [(symbol, edge) for symbol in gone for edge, _ in incoming.uses(old, symbol)]
    old.sources.load([edge.file for _, edge in edges])
    keys: dict[tuple[int, int, int], set[str]] = {}
    for symbol, edge in edges:
        if edge.target == symbol.number:
            keys.setdefault((symbol.number, edge.file, edge.line), set()).add(edge.key)
    return [
        FormerUse(
            symbol,
            old.symbol(edge.source),
            edge.kind,
            not edge.is_sure,
            tuple(sorted(keys.get((symbol.number, edge.file, edge.line), [symbol.key]))),
            old.sources.text(edge.file, edge.line),
            line=edge.line,
        )
        for symbol, edge in edges
    ]


def by_family_and_key(gone: list[SymbolRow]) -> dict[str, dict[str, list[SymbolRow]]]:
    """Group the symbols that another file can name."""
    groups: dict[str, dict[str, list[SymbolRow]]] = {}
    for symbol in gone:
        if not symbol.flags & Flag.LOCAL:
            by_key = groups.setdefault(language_of(symbol.tag).family, {})
            by_key.setdefault(symbol.key, []).append(symbol)
    return groups


def fresh_uses(
    reader: IndexReader,
    gone: dict[str, dict[str, list[SymbolRow]]],
    file: int,
    old_lines: frozenset[str],
) -> list[FormerUse]:
    """Return the new lines of a file that name a symbol which is gone, as after a merge."""
    by_key = gone.get(reader.file(file).family, {})
    facts, module = reader.graph.facts(file), reader.symbol(module_of(file))
    named = [
        (key, text)
        for reference in facts.references
        if reference[0] != Use.IMPLICIT
        if (key := facts.reference_key(reference)) in by_key and key != MODULE_KEY
        if (text := reader.sources.text(file, reference[2])) not in old_lines
    ]
    if not named:
        return []
    imports = reader.edges_from(file, keys={MODULE_KEY})
    imported = {reader.path(file_of(edge.target)) for edge in imports if not edge.by_name}
    is_scope = conventions_of(module.tag).folder_is_scope
    package = posixpath.dirname(module.path) if is_scope else None
    return [
        FormerUse(symbol, module, _FRESH, True, (key,), text)
        for key, text in named
        for symbol in by_key[key]
        if symbol.path in imported or posixpath.dirname(symbol.path) == package
    ]


def dangling(
    reader: IndexReader,
    uses: list[FormerUse],
    sources: dict[str, SourceFile],
    redirected: dict[str, set[str]],
) -> list[Dangling]:
    """Return each name that led to a symbol, and in the same file now leads nowhere.

    `redirected` are each file's names that a new import may have taken outside the project.
    """
    by_file: dict[int, dict[str, list[FormerUse]]] = {}
    for use in uses:
        source = sources.get(use.user.path)
        if source and source.number in reader.graph.rows:
            for key in use.keys:
                by_file.setdefault(source.number, {}).setdefault(key, []).append(use)
    if not by_file:
        return []
    reader.sources.load(by_file)
    found: dict[tuple[str, int, str], Dangling] = {}
    for file, by_key in by_file.items():
        for site in _in_file(reader, file, by_key, redirected.get(reader.path(file), set())):
            found.setdefault((site.path, site.line, site.target), site)
    return sorted(found.values(), key=lambda d: (d.confidence == "guess", d.path, d.line, d.target))


def _in_file(
    reader: IndexReader, file: int, by_key: dict[str, list[FormerUse]], redirected: set[str]
) -> list[Dangling]:
    facts, family = reader.graph.facts(file), reader.file(file).family
    targets: dict[tuple[str, int], list[int]] = {}
    edges = reader.edges_from(file, USES, keys=set(by_key))
    unknown = {(edge.key, edge.line) for edge in edges if edge.by_name}
    for edge in edges:
        # The linker offers namesakes for a name that it cannot follow.
        if edge.is_sure or edge.by_name or (edge.key, edge.line) not in unknown:
            targets.setdefault((edge.key, edge.line), []).append(edge.target)
    symbols = {index_of(symbol.number): symbol for symbol in reader.symbols_in(file)}
    places = []
    for reference in facts.references:
        if (key := facts.reference_key(reference)) in by_key:
            line, owner = reference[2:]
            while owner not in symbols:
                owner = facts.definitions[owner].parent
            places.append((key, line, symbols[owner]))
    unbound = dict.fromkeys(_unbound(reader, file, by_key, {place[:2] for place in places}))
    # The first use with each text; the first sure one in each symbol; the first fresh one.
    alike: dict[tuple[str, str], FormerUse] = {}
    certain: dict[tuple[str, str, str], FormerUse] = {}
    outright: dict[tuple[str, str], FormerUse] = {}
    # Equal lines of one symbol may mean different things, so those that lead somewhere are counted.
    led: dict[tuple[str, str, str], set[int]] = {}
    for key, uses in by_key.items():
        for use in uses:
            alike.setdefault((key, use.text), use)
            if not use.guessed:
                certain.setdefault((key, use.text, use.user.qualified), use)
                led.setdefault((key, use.text, use.user.qualified), set()).add(use.line)
            elif use.kind == _FRESH and _names_outright(use):
                outright.setdefault((key, use.text), use)

    @cache
    def has_namesakes(key: str, target: int) -> bool:
        return bool(reader.candidates(key, target, family))

    leading = Counter(
        (key, reader.sources.text(file, line), user.qualified)
        for key, line, user in set(places)
        if any(end > 0 for end in targets.get((key, line), ()))
    )
    found = []
    for key, line, user in [*places, *unbound]:
        ends = targets.get((key, line), [])
        if any(end > 0 for end in ends):
            continue
        text = reader.sources.text(file, line)
        sure = certain.get(wording := (key, text, user.qualified))
        if sure and sure.survives and leading[wording] >= len(led[wording]):
            continue
        if sure and (ends or not redirected.intersection(_WORDS.findall(text))):
            use, confidence = sure, "guess" if ends and sure.survives else "resolved"
        elif ends and (key, text) in outright:
            use, confidence = outright[key, text], "guess"
        elif (key, line, user) in unbound or (
            ends and key != MODULE_KEY and not has_namesakes(key, min(ends))
        ):
            use, confidence = alike.get((key, text), by_key[key][0]), "guess"
        else:
            continue
        found.append(
            Dangling(
                id=user.id,
                path=user.path,
                line=line,
                text=text,
                target=use.target.id,
                confidence=confidence,
            )
        )
    return found


def _names_outright(use: FormerUse) -> bool:
    """Tell whether the name is bare or follows its module, so that no namesake excuses it."""
    module = re.escape(posixpath.splitext(posixpath.basename(use.target.path))[0])
    written = rf"(?<![\w.$])(?:{module}\.)?{re.escape(use.target.key)}\b"
    return not use.target.parent and bool(re.search(written, use.text))


def _unbound(
    reader: IndexReader, file: int, by_key: dict[str, list[FormerUse]], known: set[tuple[str, int]]
) -> list[tuple[str, int, SymbolRow]]:
    """Return the places where former users still have a name, by their text.

    Some languages record no reference for a name that nothing in the file defines.
    """
    definitions = reader.graph.facts(file).definitions
    bound = {definition.key for definition in definitions if not definition.parent}
    symbols = {symbol.qualified: symbol for symbol in reader.symbols_in(file)}
    places = []
    for key in sorted(by_key.keys() - bound):
        bare = re.compile(rf"(?<![\w.$]){re.escape(key)}\b")
        uses = [use for use in by_key[key] if not use.guessed and bare.search(use.text)]
        texts = {use.text for use in uses}
        for user in sorted({symbols[q] for use in uses if (q := use.user.qualified) in symbols}):
            around = _outermost_function(reader, user)
            lines = {
                line: reader.sources.text(file, line)
                for line in range(around.start_line, around.end_line + 1)
            }
            call = re.compile(rf"^(?!//|/?\*|def |class )[^#\"']*{bare.pattern}\(")
            # A local has no reference either, and any other line with the name may declare one.
            others = [text for text in lines.values() if text not in texts and not call.match(text)]
            if any(bare.search(text) and not _COMMENT.match(text) for text in others):
                continue
            places += [
                (key, line, user)
                for line, text in lines.items()
                if (key, line) not in known and user.start_line <= line <= user.end_line
                if text in texts or (user.place[1] and call.match(text))
            ]
    return places


def _outermost_function(reader: IndexReader, symbol: SymbolRow) -> SymbolRow:
    """Return the symbol whose locals this one can see, which may be itself."""
    outer = reader.find_symbol(symbol.parent) if symbol.flags & Flag.LOCAL else None
    return _outermost_function(reader, outer) if outer and not outer.is_file else symbol
