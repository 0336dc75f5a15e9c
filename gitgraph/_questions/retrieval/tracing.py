"""Following the lines of today's symbols back through past patches, so no old blob is parsed."""

import marshal
import os
import sqlite3
from contextlib import suppress

from gitgraph._facts.numbers import module_of
from gitgraph._git.patches import FilePatch, Hunk, commit_patches, main_line, uncommitted_patches
from gitgraph._index.caches import with_cache
from gitgraph._index.reader import IndexReader
from gitgraph._questions.retrieval.history import History
from gitgraph._questions.retrieval.units import line_owners
from gitgraph._questions.retrieval.words import query_terms

_NAME = "history"
_SCHEMA = """
CREATE TABLE IF NOT EXISTS patches (id TEXT PRIMARY KEY, files MARSHALLED BLOB);
CREATE TABLE IF NOT EXISTS digest (state TEXT, value MARSHALLED BLOB)
"""
MAX_COMMITS = 1000
#: A commit that changes more, as by reformatting, says nothing about any one of them.
_MAX_FILES, _MAX_SYMBOLS = 50, 100


def _undo(owners: list[int], hunks: list[Hunk]) -> set[int]:
    """Make `owners` those of the lines before the patch, and give the ones that it changed."""
    changed: set[int] = set()
    for _, removed, start, added in reversed(hunks):
        if start >= len(owners):
            continue
        new = owners[start : start + added]
        if not new:
            new = [owners[start] if owners[start - 1] == owners[start] else 0]
        changed.update(new)
        owners[start : start + added] = [new[n * len(new) // removed] for n in range(removed)]
    return changed - {0}


def _stored_patches(
    reader: IndexReader, db: sqlite3.Connection, parents: dict[str, str]
) -> dict[str, bytes]:
    stored: dict[str, bytes] = dict(db.execute("SELECT * FROM patches"))
    if len(stored) > 3 * MAX_COMMITS:
        db.executemany("DELETE FROM patches WHERE id = ?", [(c,) for c in stored.keys() - parents])
    if lacking := {commit: parent for commit, parent in parents.items() if commit not in stored}:
        for done, (commit, files) in enumerate(commit_patches(reader.view.repository, lacking), 1):
            reader.reporter.progress("Reading history", done, len(lacking))
            stored[commit] = marshal.dumps(files)
            db.execute("REPLACE INTO patches VALUES (?, ?)", (commit, stored[commit]))
    return stored


def _trace(reader: IndexReader, db: sqlite3.Connection, tip: str) -> History:
    repository = reader.view.repository
    commits = main_line(repository, tip, MAX_COMMITS)
    stored = _stored_patches(reader, db, {commit: parent for commit, parent, _ in commits})
    file_at = {file.path: file.number for file in reader.files.values() if file.has_facts}
    owners: dict[int, list[int]] = {}

    def step_back(patches: list[FilePatch]) -> tuple[list[int], list[int]]:
        """The units and the files that the patches changed."""
        symbols: list[int] = []
        files = []
        known = [(old, file_at.pop(new), hunks) for old, new, hunks in patches if new in file_at]
        for old, file, hunks in known:
            if old:
                file_at[old] = file
            if hunks:
                if file not in owners:
                    owners[file] = line_owners(reader.symbols_in(file))
                symbols += [module_of(file) | p for p in sorted(_undo(owners[file], hunks))]
                files.append(file)
        return symbols, files

    edited = {new for data in stored.values() for _, new, hunks in marshal.loads(data) if hunks}
    reader.symbols([module_of(file_at[path]) for path in edited & file_at.keys()])
    if reader.view.checked_out:
        step_back(uncommitted_patches(repository, tip, reader.view.changes))
    history = History([], [], [], [], {}, {}, {})
    for commit, _, subject in commits:
        if commit not in stored:
            break
        symbols, files = step_back(marshal.loads(stored[commit]))
        if not files or len(files) > _MAX_FILES:
            continue
        age, terms = len(history.ids), query_terms(subject)
        history.ids.append(commit[:8])
        history.symbols.append(symbols if len(symbols) <= _MAX_SYMBOLS else [])
        history.files.append(files)
        history.lengths.append(len(terms))
        for term in terms:
            history.having.setdefault(term, []).append(age)
        for symbol in history.symbols[age]:
            history.symbol_ages.setdefault(symbol, []).append(age)
        for file in files:
            history.file_ages.setdefault(file, []).append(age)
    return history


def load_history(reader: IndexReader, rev: str | None) -> History:
    view = reader.view
    repository = view.repository
    tip = repository.commit_of(rev or "HEAD")
    if not tip or not (view.checked_out or repository.tree_of(tip) == view.tree):
        return History([], [], [], [], {}, {}, {})
    depth = 0
    with suppress(OSError):
        depth = os.stat(os.path.join(repository.common_dir, "shallow")).st_mtime_ns
    state = f"{tip} {depth} {view.get('epoch')}"

    def load(db: sqlite3.Connection) -> History:
        if row := db.execute("SELECT value FROM digest WHERE state = ?", (state,)).fetchone():
            return History(*marshal.loads(row[0]))
        history = _trace(reader, db, tip)
        db.execute("DELETE FROM digest")
        db.execute("INSERT INTO digest VALUES (?, ?)", (state, marshal.dumps(tuple(history))))
        return history

    return with_cache(reader, _NAME, _SCHEMA, load)
