"""Strings in code that name a file which a change removes, such as a template."""

import posixpath
from collections.abc import Collection, Iterator

from gitgraph._index.text_search import text_search
from gitgraph._questions.changes.comparison import Comparison
from gitgraph._questions.changes.file_names import strings_naming
from gitgraph._questions.check.verdicts import DOUBTFUL, Verdict


def named_files(comparison: Comparison, faulty: Collection[tuple[str, int]]) -> Iterator[Verdict]:
    """Yield a guess, since a build may make the file, for each line that is not yet `faulty`."""
    reader = comparison.reader
    if not (removed := comparison.removed_paths):
        return
    remaining: dict[str, list[str]] = {}
    for path in text_search(reader).files.versions:
        remaining.setdefault(posixpath.basename(path), []).append(f"/{path}")
    for path in removed:
        namesakes = remaining.get(posixpath.basename(path), ())
        for file, line, name in strings_naming(reader, path):
            user = reader.path(file)
            if "*" in name or (user, line) in faulty or reader.is_test(user):
                continue
            if not any(other.endswith(f"/{name}") for other in namesakes):
                text, message = reader.sources.text(file, line), f"{path!r} is no longer there"
                yield Verdict(user, line, "stale-text", name, name, text, message, DOUBTFUL)
