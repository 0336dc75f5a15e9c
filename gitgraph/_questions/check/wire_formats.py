"""Fields whose messages can no longer be read by the other side of a change."""

from collections.abc import Iterator

from gitgraph._questions.changes.comparison import Comparison
from gitgraph._questions.check.examined import checks_of
from gitgraph._questions.check.names import owner_name
from gitgraph._questions.check.verdicts import Verdict


def wire_formats(comparison: Comparison) -> Iterator[Verdict]:
    for _, old, new, symbol in comparison.changes:
        describe = checks_of(symbol.tag).wire_format
        if not (old and new and describe and new.kind in ("field", "enum_member")):
            continue
        if owner_name(old) != owner_name(new):
            continue
        was, now = map(describe, (old.name, new.name), comparison.texts(old, new))
        for what in [what for what in was if now.get(what, was[what]) != was[what]]:
            text = comparison.reader.sources.text(new.file, new.line)
            message = f"{new.qualified} changed its {what} from {was[what]} to {now[what]}"
            yield Verdict(new.path, new.line, "wire-format", what, what, text, message)
