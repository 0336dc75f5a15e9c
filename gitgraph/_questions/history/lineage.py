"""What a symbol is in a neighbouring commit, through edits, moves and renames."""

import re
from collections.abc import Iterator

from gitgraph._facts.model import FUNCTION_KINDS, TYPE_KINDS
from gitgraph._facts.numbers import without_number
from gitgraph._index.entries import SymbolRow
from gitgraph._languages import language_of
from gitgraph._questions.changes.matching import contract
from gitgraph._questions.history.versions import Archive, PastFile, Version

#: How alike two versions must be to count as one symbol, if it keeps its name and if it does not.
_ALIKE, _ALIKE_IF_RENAMED = 0.4, 0.6
#: Of the files that a commit changes, only so many are parsed to look for a symbol.
_LIKELY_FILES = 4
_WORD = re.compile(rb"[A-Za-z_]\w{2,}")


class UnreadError(Exception):
    """The file that has the symbol cannot be read at some commit."""


def _sort(symbol: SymbolRow) -> str:
    kind = symbol.kind
    return "function" if kind in FUNCTION_KINDS else "type" if kind in TYPE_KINDS else "value"


def namesakes(file: PastFile | None, qualified: str) -> list[SymbolRow]:
    plain = without_number(qualified)
    symbols = (file.symbols or []) if file else []
    return [symbol for symbol in symbols if without_number(symbol.qualified) == plain]


def _in_place(version: Version, file: PastFile) -> Version | None:
    """Return the symbol of the same qualified name in another version of its file."""
    if found := version.found_in(file) or version.edited_in(file):
        return found
    if file.symbols is None:
        raise UnreadError(file.path)
    theirs = [file.version(symbol) for symbol in namesakes(file, version.symbol.qualified)]
    ours = [version.file.version(s) for s in namesakes(version.file, version.symbol.qualified)]
    if len(theirs) == 1 and len(ours) <= 1:
        return theirs[0]
    # Among overloads, each takes the one that is most like it.
    others = [it for it in ours if it.symbol.line != version.symbol.line]

    def fit(one: Version, other: Version) -> tuple[bool, float]:
        return one.symbol.signature == other.symbol.signature, one.likeness(other)

    free = [it for it in theirs if all(fit(version, it) >= fit(other, it) for other in others)]
    return max(free, key=lambda it: fit(version, it), default=None)


def _likely_files(
    archive: Archive, version: Version, ours: str, theirs: str
) -> Iterator[tuple[PastFile, PastFile | None]]:
    """Yield the changed files of `theirs` that may have the symbol, each with its own self."""
    words = set(_WORD.findall(b"\n".join(version.lines)))
    lines = {line.strip() for line in version.lines} - {b""}
    family, ranked = language_of(version.symbol.tag).family, []
    changes = archive.history.changes(theirs, ours)
    same = [change for change in changes if change.old == version.file.blob]
    for change in same or changes:
        file = archive.file(theirs, change.path, change.old)
        if file and language_of(file.tag).family == family:
            kept = sum(word in file.text for word in words) / max(len(words), 1)
            if kept >= _ALIKE:
                kept += len(lines.intersection(map(bytes.strip, file.lines))) / max(len(lines), 1)
                is_namesake = change.path.rpartition("/")[2] == version.file.path.rpartition("/")[2]
                ranked.append((-kept - is_namesake / 4, change))
    for _, change in sorted(ranked)[:_LIKELY_FILES]:
        if file := archive.file(theirs, change.path, change.old):
            yield file, archive.file(ours, change.path, change.new)


def elsewhere(archive: Archive, version: Version, ours: str, theirs: str) -> Version | None:
    """Return the symbol that left its place when this one came, and is most like it."""
    own, best = version.symbol, list[tuple[tuple[float, ...], Version]]()
    for file, later in _likely_files(archive, version, ours, theirs):
        if not later and (found := version.found_in(file)) and file.blob == version.file.blob:
            return found
        staying = {without_number(s.qualified) for s in (later.symbols or [] if later else [])}
        for symbol in file.symbols or ():
            has_name = symbol.name == own.name
            stays = without_number(symbol.qualified) in staying
            size = (symbol.end_line - symbol.start_line + 3) / (len(version.lines) + 2)
            if (_sort(symbol), symbol.is_file) != (_sort(own), own.is_file) or (
                not has_name and not 0.3 < size < 3
            ):
                continue
            other = file.version(symbol)
            # One that stays may have left only a stub that calls the moved code.
            if stays and later and other.found_in(later):
                continue
            likeness = version.likeness(other)
            if likeness < (_ALIKE if has_name and not stays else _ALIKE_IF_RENAMED):
                continue
            left = namesakes(later, symbol.qualified) if later and stays else ()
            if later and any(other.likeness(later.version(it)) >= _ALIKE_IF_RENAMED for it in left):
                continue
            # A vanished symbol whose name came with this commit is the past of its namesake.
            if not has_name and _has_heir(version, symbol):
                continue
            is_same = without_number(symbol.qualified) == without_number(own.qualified)
            distance = abs(symbol.line - own.line) if file.path == own.path else 1 << 30
            best.append(((has_name, likeness, is_same, -distance), other))
    return max(best, key=lambda pair: pair[0])[1] if best else None


def _has_heir(version: Version, vanished: SymbolRow) -> bool:
    symbols = version.file.symbols or ()
    return vanished.path != version.file.path and any(s.name == vanished.name for s in symbols)


def in_same_file(archive: Archive, version: Version, tree: str) -> Version | None:
    """Return the symbol as another tree has it under the same id."""
    blob = archive.history.blob_at(tree, version.file.path)
    if blob == version.file.blob:
        return version
    file = archive.file(tree, version.file.path, blob)
    return _in_place(version, file) if file else None


def counterpart(archive: Archive, version: Version, ours: str, theirs: str) -> Version | None:
    """Return what a symbol of the tree `ours` is in the neighbouring tree `theirs`."""
    return in_same_file(archive, version, theirs) or elsewhere(archive, version, ours, theirs)


def difference(old: Version, new: Version) -> str | None:
    """Return the gravest way in which a symbol has changed."""
    before, after = old.symbol, new.symbol
    if before.name != after.name:
        return "renamed"
    if (before.path, without_number(before.qualified)) != (
        after.path,
        without_number(after.qualified),
    ):
        return "moved"
    if old.lines == new.lines:
        return None
    return "body" if contract(old.written) == contract(new.written) else "signature"
