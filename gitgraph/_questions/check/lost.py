"""What only the old side shows to be broken: the uses of what is gone."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache

from gitgraph._facts.conventions import DATA_KINDS, matches
from gitgraph._facts.edges import USES
from gitgraph._facts.model import TYPE_KINDS, Flag, Op
from gitgraph._facts.numbers import without_number
from gitgraph._index import dotted_paths
from gitgraph._index.reader import IndexReader, SymbolRow
from gitgraph._index.text_search import text_search
from gitgraph._languages import conventions_of
from gitgraph._link.linker import STAR
from gitgraph._link.project import Symbol
from gitgraph._link.values import ValueKind
from gitgraph._questions.changes.comparison import Comparison
from gitgraph._questions.changes.matching import alike
from gitgraph._questions.changes.versions import Version
from gitgraph._questions.check.examined import Examined, checks_of
from gitgraph._questions.check.heritage import bases_of, is_marked
from gitgraph._questions.check.names import RULE, Gone, is_open, is_standard, owner_name, wanted
from gitgraph._questions.check.verdicts import DOUBTFUL, SURE, Verdict

#: The edges that the linker makes, though no name is written.
_LINKED = ("", "implicit", "flow", dotted_paths.HOW)
#: A mention of a lower rank is as likely about something else.
_LIKELY_MENTION = 5
_MAX_TEXT = 240
#: A variable whose value is a literal, into which nothing is spread.
_WRITTEN_OUT = re.compile(rb"(?s)[^=]*=\s*(?=\{)(?!.*[{,]\s*\.\.\.)")


class Removals:
    """The symbols that a change removed, and what may have become of each."""

    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        self._reader = comparison.reader
        self._old = {v.symbol.id: v for file in comparison.before.values() for v in file.symbols}
        self._new = {v.symbol.id: v for file in comparison.after.values() for v in file.symbols}
        self._changes = {c.old.id: c for c in comparison.changes if c.old}
        self._added = [self._new[c.symbol.id] for c in comparison.changes if c.kind == "added"]
        self.symbols = comparison.gone
        self._successor = cache(self._find_successor)

    def gone(self) -> Gone:
        found, living = set(), set()
        for symbol in self.symbols:
            if symbol.flags & Flag.LOCAL:
                continue
            if self._may_live_on(symbol):
                living.add((owner_name(symbol), symbol.key))
            elif owner := owner_name(symbol):
                found.add((owner, symbol.key))
            else:
                found.add((symbol.path, symbol.key))
                if conventions_of(symbol.tag).folder_is_scope:
                    found.add((posixpath.dirname(symbol.path), symbol.key))
        return found - living  # a type goes by its name here, which it may share

    def _find_successor(self, target: str) -> SymbolRow | None:
        """Return the one new symbol beside a removed one that is much like it."""
        old = self._old[target]
        symbol = old.symbol

        def renamed(new: Version) -> Version:
            name, was = (
                new.symbol.name.encode(errors="replace"),
                symbol.name.encode(errors="replace"),
            )
            return new._replace(text=tuple([line.replace(name, was) for line in new.text]))

        place = (symbol.path, symbol.kind, owner_name(symbol))
        found = [
            new.symbol
            for new in self._added
            if (new.symbol.path, new.symbol.kind, owner_name(new.symbol)) == place
            if alike(old, renamed(new))
        ]
        return found[0] if len(found) == 1 else None

    def _may_live_on(self, symbol: SymbolRow) -> bool:
        """Return whether something outside the graph may now supply a removed symbol's name."""
        source = self._comparison.sources.get(symbol.path)
        if not source or not source.is_code or symbol.id not in self._old:
            return False
        file, old = Examined(self._reader, source.number), self._old[symbol.id]
        checks = file.checks
        if not (name := owner_name(symbol)):
            if is_standard(checks, symbol.name):
                return True
            if self._has_new_star(file) and is_open(file, file.file.root, set()):
                return True
            return checks.open_module != "^" and self._is_newly(checks.open_module, file)
        if symbol.name in checks.root_members.split() or (
            symbol.name.startswith("__") and symbol.name.endswith("__")
        ):
            return True
        if self._has_become_opaque(f"{symbol.path}::{symbol.qualified.rpartition('.')[0]}"):
            return True
        stem = re.escape(symbol.name.rstrip("?!="))
        if self._is_newly(checks.defining_line.replace("NAME", stem), file):
            return True
        owners = [s for s in file.file.symbols if s.definition.name == name]
        for owner in filter(None, [_type_of(file, owner) for owner in owners]):
            if self._is_newly(checks.rewritten, file) or self._is_newly(checks.open_types, file):
                return True
            inert = conventions_of(symbol.tag).inert_bases
            ancestors = file.linker.ancestors(owner)
            if all(base.in_project or base.short_name in inert for base in ancestors):
                continue
            text = b"\n".join(old.text).decode(errors="replace")
            if re.search(rf"\b(?:super|base|parent)\b[^\n]*\b{re.escape(symbol.name)}\b", text):
                return True
            if matches(checks.override_marker, text) or self._has_new_header(owner):
                return True
            is_own = symbol.flags & Flag.PRIVATE or symbol.name.startswith("_")
            # Where overrides are marked, this was none. Nor is one renamed.
            is_unmarked = checks.override_marker and file.linker.OVERLOADS
            if not (
                is_own or is_unmarked or checks.implements_in_blocks or self._successor(symbol.id)
            ):
                return True
        return False

    def _has_become_opaque(self, holder: str) -> bool:
        """Return whether a type is now of another kind, or an object is no longer written out."""
        old, new = self._old.get(holder), self._new.get(holder)
        if not old or not new:
            return False
        if old.symbol.kind != new.symbol.kind:
            return True
        was, now = [bool(_WRITTEN_OUT.match(b"\n".join(each.text))) for each in (old, new)]
        return new.symbol.kind in DATA_KINDS and was and not now

    def _has_new_star(self, file: Examined) -> bool:
        old, new = self._comparison.before.get(file.path), self._comparison.after.get(file.path)
        return bool(old and new and new.imports.get(STAR) not in (None, old.imports.get(STAR)))

    def _has_new_header(self, owner: Symbol) -> bool:
        change = self._changes.get(self._reader.graph.identify(owner.number))
        return change is not None and change.kind == "signature"

    def _is_newly(self, pattern: str, file: Examined) -> bool:
        """Return whether a line that the change added to a file has a pattern."""
        old, new = (
            side.get(file.path) for side in (self._comparison.before, self._comparison.after)
        )
        if not old or not new or pattern in ("", "^"):
            return False
        return any(
            re.search(pattern.replace(r"\A", r"\Z\A"), line) for line in new.lines - old.lines
        )

    def _what_became(self, target: str) -> str:
        path, _, qualified = target.rpartition("::")
        change, name = self._changes.get(target), without_number(qualified)
        if change and change.symbol.is_file:
            name = path
        if change and change.kind == "moved":
            new = change.symbol
            return f"{name!r} moved to {new.qualified if new.path == path else new.path}"
        if change and change.kind == "removed":
            if successor := self._successor(target):
                return f"{name!r} is now {successor.name!r}"
            return f"{name!r} was removed" + f" from {path}" * (name != path)
        return f"{name!r} of {path} is out of reach here"

    def dangling(self) -> Iterator[Verdict]:
        """Yield the uses that led to a symbol, and now lead nowhere."""
        comparison = self._comparison
        lives_on: dict[str, bool] = {}
        files: dict[str, Examined] = {}
        for site in comparison.dangling:
            path, _, qualified = site.target.rpartition("::")
            name = without_number(qualified).rpartition(".")[2]
            if site.path not in files:
                files[site.path] = Examined(self._reader, comparison.sources[site.path].number)
            file = files[site.path]
            if site.target not in lives_on:
                old = self._old.get(site.target)
                lives_on[site.target] = bool(old and self._may_live_on(old.symbol))
            if file.is_excused(site.line, name) or _is_supplied(
                file, site.line, name, comparison, path
            ):
                continue
            if self._went_with_its_type(file, site.line, name, site.target):
                continue
            if site.confidence == "guess" and self._was_out_of_reach(site.target, site.path):
                continue
            is_sure = site.confidence != "guess" and not lives_on[site.target] and not file.row.note
            is_sure = is_sure and not self._falls_back(file, site.line, without_number(qualified))
            message, weight = self._what_became(site.target), SURE if is_sure else DOUBTFUL
            yield Verdict(
                site.path, site.line, RULE, name, name, site.text, message, weight, site.target
            )

    def _falls_back(self, file: Examined, line: int, qualified: str) -> bool:
        """Return whether a bare name may now mean the language's own, or a new wildcard's."""
        name = qualified.rpartition(".")[2]
        if not is_standard(file.checks, qualified) and not self._has_new_star(file):
            return False
        if any(s.kind == "import" and s.name == name for s in file.file.symbols):
            return False
        expressions = file.facts.expressions
        nodes = [expressions[expression] for _, expression in _written(file, line, name)]
        # Where files declare namespaces, a bare name may be recorded as a member of its file's.
        return bool(nodes) and all(
            node[0] in (Op.NAME, Op.TYPE_NAME)
            or (node[0] in (Op.MEMBER, Op.TYPE_MEMBER) and expressions[node[1]][0] == Op.MODULE)
            for node in nodes
        )

    def _was_out_of_reach(self, target: str, user: str) -> bool:
        """Return whether a file can hardly have meant a symbol: a test's, or a function's own."""
        home, old = target.rpartition("::")[0], self._old.get(target)
        is_local = (
            old and old.symbol.flags & Flag.LOCAL and (home != user or self._has_moved(target))
        )
        return bool(is_local) or (self._reader.is_test(home) and not self._reader.is_test(user))

    def _has_moved(self, target: str) -> bool:
        return target in self._changes and self._changes[target].kind == "moved"

    def _went_with_its_type(self, file: Examined, line: int, name: str, target: str) -> bool:
        """Return whether a member's type is gone too, and the line's object is of no type of ours.

        Then a library has taken the type's place, or else the fault is where the type is named.
        """
        path, _, qualified = target.rpartition("::")
        owner = f"{path}::{qualified.rpartition('.')[0]}"
        if owner not in self._old or owner in self._new:
            return False
        # The line may have reached it through a sibling that was another name for it.
        names = {name} | {s.key for s in self.symbols if s.parent == self._old[owner].symbol.number}
        nodes = [file.facts.expressions[e] for r, e, _ in file.references(names) if r[2] == line]
        return bool(nodes) and all(
            node[0] in (Op.MEMBER, Op.TYPE_MEMBER)
            and not any(value.in_project for value in file.linker.evaluate(file.file, node[1]))
            for node in nodes
        )

    def renamed_overrides(self) -> Iterator[Verdict]:
        """Yield the methods that must override a library's, and have been given another name."""
        for old in self.symbols:
            checks = checks_of(old.tag)
            if old.kind != "method" or not (checks.override_marker or checks.implements_in_blocks):
                continue
            if old.id not in self._old or not (new := self._successor(old.id)):
                continue
            file = Examined(self._reader, new.file)
            method = file.symbol(new)
            bases = bases_of(file, method.parent)
            if all(base.in_project for base in bases) or any(
                base.symbol and file.linker.own_members(base.symbol, new.name) for base in bases
            ):
                continue
            if checks.implements_in_blocks or is_marked(file, method):
                owner = method.parent.name
                subject = f"{owner}.{new.name}"
                message = f"{subject} overrode {old.name!r}, and may now override nothing"
                yield file.verdict(new.line, "override", owner, subject, message, DOUBTFUL)

    def stale_text(self) -> Iterator[Verdict]:
        """Yield the lines that are still there, though what a framework made of them is gone."""
        if not self.symbols:
            return

        def derived_uses(old: IndexReader) -> list[tuple[str, str, str, str, bool]]:
            numbers = [symbol.number for symbol in self.symbols]
            return [
                (
                    old.path(e.file),
                    old.sources.text(e.file, e.line),
                    e.key,
                    old.symbol(e.target).id,
                    e.is_sure,
                )
                for e in old.edges_into(numbers, (*USES, "fixture"), by_name=False)
                if e.how not in _LINKED
            ]

        @cache
        def lines_by_text(file: int) -> dict[str, list[int]]:
            found: dict[str, list[int]] = {}
            for line in range(1, reader.sources.source(file).count("\n") + 2):
                found.setdefault(reader.sources.text(file, line), []).append(line)
            return found

        @cache
        def linked_lines(file: int, key: str) -> set[int]:
            edges = reader.edges_from(file, (*USES, "fixture"), keys={key})
            return {edge.line for edge in edges if not edge.by_name}

        reader = self._reader
        for path, text, key, target, is_sure in set(self._comparison.about_old(derived_uses)):
            source = self._comparison.sources.get(path)
            if not source or not re.search(rf"\b{re.escape(key)}\b", text):
                continue
            for line in lines_by_text(source.number).get(text, ()):
                if line in linked_lines(source.number, key):
                    continue
                weight = (
                    SURE
                    if is_sure and not self._may_live_on(self._old[target].symbol)
                    else DOUBTFUL
                )
                message = self._what_became(target)
                yield Verdict(path, line, "stale-text", key, key, text, message, weight, target)

    def stale_mentions(self) -> Iterator[Verdict]:
        """Yield the strings, templates and settings that still name what is gone."""
        if not self.symbols:
            return
        from gitgraph._questions.completeness.mentions import (
            LABEL,
            LISTED,
            PATH,
            mentions,
            searches_for,
        )

        reader, after = self._reader, self._comparison.after
        removed = {symbol.number for symbol in self.symbols}
        symbols = [
            symbol
            for symbol in self.symbols
            if not (symbol.is_file or symbol.flags & Flag.LOCAL or symbol.parent in removed)
            if not (symbol.path in after and symbol.name in after[symbol.path].imports)
            if not reader.is_test(symbol.path, symbol.qualified) and symbol.id not in self._new
        ]
        text_search(reader).run(
            [s for each in symbols for s in searches_for(each, documents=False)]
        )
        for symbol in symbols:
            found = [m for m in mentions(reader, symbol) if m.rank >= _LIKELY_MENTION]
            has_namesakes = bool(found and reader.named(symbol.key))
            for path, line, rank in found:
                if has_namesakes and (rank < PATH or symbol.parent or rank == LABEL):
                    continue
                source, text = reader.file_at(path), _line_of(reader, path, line)
                is_code = source and source.is_code and not source.note
                if source and is_code and Examined(reader, source.number).is_excused(line, ""):
                    continue
                is_sure = is_code and rank in (PATH, LISTED) and not self._may_live_on(symbol)
                if rank == PATH and reader.is_test(path):
                    is_sure = is_sure and matches("patch|import", text)  # or it is expected text
                message, weight = self._what_became(symbol.id), SURE if is_sure else DOUBTFUL
                key = symbol.name
                yield Verdict(path, line, "stale-text", key, key, text, message, weight, symbol.id)


def _line_of(reader: IndexReader, path: str, line: int) -> str:
    """Return a line of any file, in the graph or not."""
    if source := reader.file_at(path):
        return reader.sources.text(source.number, line)
    text = text_search(reader).text(path)
    found = text.data.split(b"\n", line)[line - 1 : line] if text else []
    return b"".join(found).strip()[:_MAX_TEXT].decode(errors="replace")


def _type_of(file: Examined, owner: Symbol) -> Symbol | None:
    if owner.kind == "extension":
        return next((value.symbol for value in file.linker.value_of(owner) if value.symbol), None)
    return owner if owner.kind in TYPE_KINDS else None


def _written(file: Examined, line: int, name: str) -> list[tuple[int, int]]:
    """Return the use and the expression of each reference to a name on a line."""

    def by_line() -> dict[int, list[tuple[int, int]]]:
        found: dict[int, list[tuple[int, int]]] = {}
        for (use, _, at, _), expression, _ in file.references({name}):
            found.setdefault(at, []).append((use, expression))
        return found

    return file.reader.in_memory(f"references {file.number} {name}", by_line).get(line, [])


def _is_supplied(file: Examined, line: int, name: str, comparison: Comparison, home: str) -> bool:
    """Return whether a name means a built-in now, or something that its old home imports."""
    version = comparison.after.get(home)
    for use, expression in _written(file, line, name):
        values = file.linker.resolve_expression(file.file, expression, wanted(use))
        is_imported = version is not None and name in version.imports
        is_known = is_imported and any(value.kind != ValueKind.UNKNOWN for value in values)
        if is_known or any(value.symbol and value.kind != ValueKind.MODULE for value in values):
            return True
    return False
