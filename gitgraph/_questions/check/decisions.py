"""Decision records that name what a change removed."""

from collections.abc import Iterator

from gitgraph._questions.changes.comparison import Comparison
from gitgraph._questions.check.verdicts import DOUBTFUL, Verdict


def outdated_decisions(comparison: Comparison) -> Iterator[Verdict]:
    """Yield guesses, since a record may well speak of the past."""
    paths = [*comparison.before.keys() - comparison.after.keys(), *comparison.removed_paths]
    if not comparison.gone and not paths:
        return
    from gitgraph._questions.decisions.ties import Ties

    for record, name in Ties(comparison.reader).lost(comparison.gone, paths):
        line, text = record.names[name]
        message = f'the decision "{record.title}" names {name}, which is gone'
        yield Verdict(record.path, line, "decision", name, name, text, message, DOUBTFUL)
