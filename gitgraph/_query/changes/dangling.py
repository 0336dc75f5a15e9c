"""Uses that a change has left pointing at nothing."""

import re
from typing import NamedTuple

from gitgraph._change_answers import Dangling
from gitgraph._facts.model import MODULE_KEY, SYMBOL_BITS
from gitgraph._query.calls import _uses
from gitgraph._query.changes import reading
from gitgraph._query.changes.versions import Source
from gitgraph._query.context import Context, SymbolRow
from gitgraph._query.guesses import candidates

_WORDS = re.compile(r"[\w$]+")


class FormerUse(NamedTuple):
    """A use, on the old side, of a symbol that has been removed or moved."""

    target: SymbolRow
    user: SymbolRow
    kind: str
    guessed: bool
    #: The names by which the line refers to it.
    keys: tuple[str, ...]
    text: str


def former_uses(old: Context, gone: list[SymbolRow]) -> list[FormerUse]:
    sites = [(symbol, kind, site) for symbol in gone for kind, site in _uses(old, symbol)]
    reading.load(old, [site.file for _, _, site in sites])
    query = "SELECT DISTINCT key FROM edges WHERE file = ? AND line = ? AND target = ?"
    uses = []
    for symbol, kind, site in sites:
        keys = [row[0] for row in old.db.execute(query, (site.file, site.line, symbol.number))]
        text = reading.line_text(old, site.file, site.line)
        user = old.symbol(site.symbol)
        uses.append(FormerUse(symbol, user, kind, site.guessed, (*keys,) or (symbol.key,), text))
    return uses


def dangling(
    context: Context,
    uses: list[FormerUse],
    sources: dict[str, Source],
    redirected: dict[str, set[str]],
) -> list[Dangling]:
    """Each name that led to a symbol which is gone, and in the same file now leads nowhere.
    `redirected` are each file's names that a new import may have taken outside the project."""
    by_file: dict[int, dict[str, list[FormerUse]]] = {}
    for use in uses:
        source = sources.get(use.user.path)
        if source and source.number in context.graph.rows:
            for key in use.keys:
                by_file.setdefault(source.number, {}).setdefault(key, []).append(use)
    if not by_file:
        return []
    context.graph.link({file: set(keys) for file, keys in by_file.items()})
    reading.load(context, by_file)
    found: dict[tuple[str, int, str], Dangling] = {}
    for file, by_key in by_file.items():
        for site in _in_file(context, file, by_key, redirected.get(context.path(file), set())):
            found.setdefault((site.path, site.line, site.target), site)
    return sorted(found.values(), key=lambda d: (d.confidence == "guess", d.path, d.line, d.target))


def _in_file(
    context: Context, file: int, by_key: dict[str, list[FormerUse]], redirected: set[str]
) -> list[Dangling]:
    facts, tag = context.graph.facts(file), context.graph.rows[file].tag
    targets: dict[tuple[str, int], list[int]] = {}
    query = "SELECT key, line, target FROM edges WHERE file = ? AND kind != 'overrides'"
    for key, line, target in context.db.execute(query, (file,)):
        targets.setdefault((key, line), []).append(target)
    symbols = {symbol.number: symbol for symbol in context.symbols_of(file)}
    places = []
    for reference in facts.references:
        if (key := facts.reference_key(reference)) in by_key:
            line, owner = reference[2:]
            while file << SYMBOL_BITS | owner not in symbols:
                owner = facts.definitions[owner].parent
            places.append((key, line, symbols[file << SYMBOL_BITS | owner]))
    unbound = _unbound(context, file, by_key, {place[:2] for place in places})
    found = []
    for key, line, user in places + unbound:
        ends = targets.get((key, line), [])
        if any(end > 0 for end in ends):
            continue
        text = reading.line_text(context, file, line)
        same = [use for use in by_key[key] if use.text == text]
        sure = [use for use in same if not use.guessed and use.user.qualified == user.qualified]
        if sure and (ends or not redirected.intersection(_WORDS.findall(text))):
            use, confidence = sure[0], "resolved"
        elif (key, line, user) in unbound or (
            ends and key != MODULE_KEY and not candidates(context, key, min(ends), tag)
        ):
            use, confidence = (same or by_key[key])[0], "guess"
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


def _unbound(
    context: Context, file: int, by_key: dict[str, list[FormerUse]], known: set[tuple[str, int]]
) -> list[tuple[str, int, SymbolRow]]:
    """Some languages record no reference for a name that nothing in the file defines, so those
    are looked for in the text of the symbols that used them."""
    definitions = context.graph.facts(file).definitions
    bound = {definition.key for definition in definitions if not definition.parent}
    symbols = {symbol.qualified: symbol for symbol in context.symbols_of(file)}
    places = []
    for key in sorted(by_key.keys() - bound):
        bare = re.compile(rf"(?<![\w.$]){re.escape(key)}\b")
        uses = [use for use in by_key[key] if not use.guessed and bare.search(use.text)]
        texts = {use.text for use in uses}
        for user in sorted({symbols[q] for use in uses if (q := use.user.qualified) in symbols}):
            own = definitions[user.place[1]]
            lines = {
                line: reading.line_text(context, file, line)
                for line in range(user.start_line, user.end_line + 1)
            }
            binding = re.compile(
                rf"(?:(?:def|class|for|import|as) {re.escape(key)}\b|{re.escape(key)} = )"
            )
            if any(p[0] == key for p in own.parameters) or any(map(binding.match, lines.values())):
                continue
            call = re.compile(rf"^[^#\"']*{bare.pattern}\(")
            places += [
                (key, line, user)
                for line, text in lines.items()
                if (key, line) not in known
                and (text in texts or (user.place[1] and call.match(text)))
            ]
    return places
