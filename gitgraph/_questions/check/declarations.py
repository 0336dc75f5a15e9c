"""What a declaration breaks by its modifiers, its results, its keys, or a name that is taken."""

import re
from collections.abc import Iterator

from gitgraph._facts.conventions import matches
from gitgraph._facts.model import FUNCTION_KINDS, TYPE_KINDS, Flag, Op, Use
from gitgraph._facts.numbers import without_number
from gitgraph._index.reader import IndexReader, SymbolRow
from gitgraph._link.project import Symbol
from gitgraph._link.values import ValueKind
from gitgraph._questions.changes.comparison import Comparison
from gitgraph._questions.check.examined import Examined, checks_of
from gitgraph._questions.check.names import RULE
from gitgraph._questions.check.uses import examined, old_uses, written_uses
from gitgraph._questions.check.verdicts import DOUBTFUL, SURE, Verdict
from gitgraph._wording import count

_Site = tuple[Examined, int]
_CALLED = ("function", "method", "property")
_KEY = re.compile(r"""[{,]\s*["']?([\w$]+)["']?\s*:""")


def changed_declarations(comparison: Comparison) -> Iterator[Verdict]:
    reader = comparison.reader
    for change in comparison.changes:
        old, new = change.old, change.new
        if not new or new.is_file or new.flags & (Flag.LOCAL | Flag.SECONDARY):
            continue
        if change.kind in ("added", "moved"):
            yield from _twice(reader, new)
        elif old:
            yield from _modifiers(comparison, old, new)
            yield from _manner(comparison, old, new)
            yield from _keys(comparison, old, new)
            yield from _results(reader, new) if change.kind == "signature" else ()


def _declared(reader: IndexReader, row: SymbolRow) -> tuple[Examined, Symbol]:
    file = examined(reader, row.file)
    return file, file.symbol(row)


def _sites(reader: IndexReader, row: SymbolRow) -> Iterator[_Site]:
    """Yield the lines that surely name a symbol, and that a compiler reads."""
    for file, line, _, _ in written_uses(reader, row.number):
        if file.checks is checks_of(row.tag) and not file.is_lax:
            yield file, line


def _is_private(symbol: SymbolRow, text: str) -> bool:
    before = re.split(rf"(?<![\w$]){re.escape(symbol.name)}(?![\w$])", text)[0]
    # A type or a constructor on the same line has modifiers of its own.
    return matches(checks_of(symbol.tag).private_marker, re.split(r"[{};,]", before)[-1])


def _modifiers(comparison: Comparison, old: SymbolRow, new: SymbolRow) -> Iterator[Verdict]:
    """Yield the uses of a member that has become private, or is no longer static."""
    if not new.parent or not checks_of(new.tag).private_marker:
        return
    reader, is_bound = comparison.reader, old.flags & ~new.flags & Flag.STATIC
    was, now = comparison.texts(old, new)
    is_private = _is_private(new, now) and not _is_private(old, was)
    if not (is_private or is_bound):
        return
    home, member = _declared(reader, new)
    is_overloaded = len(home.linker.project.declared(member.parent, member.name)) > 1
    if member.parent.kind not in TYPE_KINDS or is_overloaded or home.is_rewritten(member.parent):
        return
    written = re.compile(rf"(?<![\w$'\"]){re.escape(new.name)}(?![\w$])")
    for file, line in _sites(reader, new):
        if is_private and file.number != new.file:
            is_named = written.search(reader.sources.source(file.number, line, line))
            fault = "is now private" * bool(is_named)
        else:
            fault = "is no longer static" * bool(is_bound and _is_on_type(file, line, new.key))
        if fault:
            message = f"{new.qualified!r} {fault}"
            yield file.verdict(line, "access", new.key, new.key, message, target=member)


def _old_lines(comparison: Comparison, symbol: SymbolRow) -> Iterator[tuple[Examined, int, str]]:
    """Yield the old uses in a symbol's own language, with their text."""
    for use in old_uses(comparison, symbol.number):
        if use.file.checks is checks_of(symbol.tag):
            yield use.file, use.line, use.text


def _manner(comparison: Comparison, old: SymbolRow, new: SymbolRow) -> Iterator[Verdict]:
    """Yield the calls of what must now be awaited, or read, or has no room for its receiver."""
    checks, name = checks_of(new.tag), re.escape(new.name)
    if not checks.async_head or old.kind not in _CALLED or new.kind not in _CALLED:
        return
    texts = comparison.texts(old, new)
    heads = [re.search(checks.async_head.replace("NAME", name), text) for text in texts]
    was_async, is_async = map(bool, heads)
    unbound = [matches(checks.no_receiver, text) for text in texts]
    call, weight = rf"(?<![\w$]){name}\(", DOUBTFUL
    if new.is_property and not old.is_property:
        fault, pattern, weight = "is now a property, and is not called", rf"\.{name}\(\)", SURE
    elif old.is_property and not new.is_property:
        fault, pattern = "is no longer a property, and must be called", rf"\.{name}\b(?!\()"
    elif is_async and not was_async and not matches(checks.promising, texts[0]):
        fault, pattern = "is now async, and is not awaited", rf"^(?!.*\b(?:await|then)\b).*{call}"
    elif was_async and not is_async and checks.is_dynamic:
        fault, pattern = "is no longer async, and is awaited", rf"\bawait [\w.]*{call}"
    elif new.kind == "method" and unbound[1] and not unbound[0]:
        fault, pattern, weight = (
            "has no parameter for its object",
            rf"(?:\)|\b[a-z_]\w*)\.{name}\(",
            SURE,
        )
    else:
        return
    for file, line, text in _old_lines(comparison, new):
        if re.search(pattern, text):
            yield file.verdict(line, "access", new.key, new.key, f"{new.name!r} {fault}", weight)


def _keys(comparison: Comparison, old: SymbolRow, new: SymbolRow) -> Iterator[Verdict]:
    """Yield the reads of a key that a variable's literal has lost. Keys are no symbols."""
    checks = checks_of(new.tag)
    if new.kind not in ("variable", "constant") or not checks.argument_lists:
        return
    was, now = comparison.texts(old, new)
    lost = set(_KEY.findall(was)) - set(re.findall(r"[\w$]+", now))
    if not lost or not re.match(r"[^=]*=\s*\{", now):
        return
    keys = "|".join(map(re.escape, sorted(lost)))
    read = re.compile(
        rf"""(?<![\w$]){re.escape(new.name)}(?:\.[\w$]+)*"""
        rf"""(?:\.({keys})(?![\w$(])|\[["']({keys})["']\])(?!\s*=[^=])"""
    )
    is_open = re.search(r"\.\.\.|^[^=]*:|\]\s*:|\bas (?!const)", now)
    for file, line, text in _old_lines(comparison, new):
        if found := read.search(text):
            key = found[1] or found[2]
            is_sure = checks.literal_members and not (is_open or file.is_lax or found[2])
            message = f"{new.name} no longer has the key {key!r}"
            yield file.verdict(line, RULE, key, key, message, SURE if is_sure else DOUBTFUL)


def _is_on_type(file: Examined, line: int, name: str) -> bool:
    if not re.search(rf"\.\s*{re.escape(name)}\b", file.reader.sources.text(file.number, line)):
        return False
    for (use, _, at, _), expression, _ in file.references({name}):
        node = file.facts.expressions[expression]
        if at == line and use != Use.IMPORT and node[0] == Op.MEMBER:
            receivers = file.linker.evaluate(file.file, node[1])
            if receivers and all(value.kind == ValueKind.TYPE for value in receivers):
                return True
    return False


def _results(reader: IndexReader, new: SymbolRow) -> Iterator[Verdict]:
    """Yield the calls that take another number of results than a function gives."""
    taken = checks_of(new.tag).results_taken
    if not taken or new.kind not in FUNCTION_KINDS:
        return
    home, function = _declared(reader, new)
    node = home.facts.expressions[function.definition.value]
    given = len(node) - 1 if node[0] == Op.TUPLE else 1
    for file, line in _sites(reader, new):
        numbers = [taken(word) for word in file.words(line, new.name)]
        if numbers and None not in numbers and given not in numbers:
            message = f"{new.name}() gives {count(given, 'result')}, not {numbers[0]}"
            yield file.verdict(line, "results", new.key, new.key, message, target=function)


def _twice(reader: IndexReader, new: SymbolRow) -> Iterator[Verdict]:
    """Yield a fault if a new symbol has the name of another, as when two branches add one."""
    if not (clash := checks_of(new.tag).clash):
        return
    for other in reader.named(new.key):
        is_near = other.path.rpartition("/")[0] == new.path.rpartition("/")[0]
        if other.number == new.number or not is_near or other.tag != new.tag:
            continue
        if without_number(other.qualified) != without_number(new.qualified):
            continue
        (file, ours), (second, theirs) = _declared(reader, new), _declared(reader, other)
        if file.is_lax or file.row.note or second.row.note or other.flags & Flag.LOCAL:
            continue
        if clash(ours, file.source(ours), theirs, second.source(theirs)):
            message = f"{new.name!r} is also defined at {other.path}:{other.line}"
            yield file.verdict(new.line, "duplicate", new.key, new.key, message)
            return
