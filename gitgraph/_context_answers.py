"""What `context` returns. `to_json` gives the object that `--json` prints."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

#: What would act on a terminal, or cannot be encoded. Tabs and line breaks stay.
_UNSAFE = "[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def _shown(text: str) -> str:
    if text.replace("\n", "").replace("\t", "").isprintable():
        return text
    return re.sub(_UNSAFE, lambda found: ascii(found[0])[1:-1], text)


def _one_line(text: str) -> str:
    return _shown(text).replace("\n", "\\n") + "\n"


@dataclass(frozen=True, kw_only=True, slots=True)
class Snippet:
    """A symbol with its `source`, or with only its `signature` if there was no room for more."""

    id: str
    name: str
    kind: str
    path: str
    #: The line of the name. The definition runs from `start_line` to `end_line`.
    line: int
    start_line: int
    end_line: int
    confidence: str = "resolved"
    #: The reasons why it was chosen.
    why: list[str]
    source: str | None = None
    signature: str | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            name: value for name in self.__slots__ if (value := getattr(self, name)) is not None
        }

    def to_text(self) -> str:
        place = f"{self.path}:{self.start_line}-{self.end_line}"
        marks = [*self.why, *["signature only"] * (self.source is None)]
        heading = f"{place}: {self.id.removeprefix(self.path + '::')} [{'; '.join(marks)}]"
        return f"{_one_line(heading)}{_shown(self.source or self.signature or '')}\n\n"


@dataclass(frozen=True, kw_only=True, slots=True)
class TaskContext:
    """The code for a task, the likeliest first. Iterating over it gives the results."""

    status: Literal["ok"] = "ok"
    results: list[Snippet] = field(default_factory=list)
    #: The symbols that were ranked, with those for which there was no room.
    total: int = 0
    #: Reasons why the results may not be the whole story, as far as there is room for them.
    notes: list[str] = field(default_factory=list)
    parsed: int = 0
    linked: int = 0
    skipped: int = 0
    #: The keys of `to_json` that were left out, under a budget too small for an empty answer.
    omitted: tuple[str, ...] = ()

    def __iter__(self) -> Iterator[Snippet]:
        return iter(self.results)

    def to_json(self) -> dict[str, Any]:
        body = {
            "status": self.status,
            "results": [result.to_json() for result in self.results],
            "total": self.total,
            "next": None,
            "index": {"parsed": self.parsed, "linked": self.linked, "skipped": self.skipped},
            **({"notes": self.notes} if self.notes else {}),
        }
        return {key: value for key, value in body.items() if key not in self.omitted}

    def to_text(self) -> str:
        """What the command prints."""
        notes = [_one_line(f"note: {note}") for note in self.notes]
        return "".join([*[result.to_text() for result in self.results], *notes])
