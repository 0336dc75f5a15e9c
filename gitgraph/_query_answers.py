"""What `query` returns. `to_json` gives the object that `--json` prints."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass(frozen=True, kw_only=True, slots=True)
class Rows:
    """One page of a query's rows, each a dictionary by column. Iterating over it gives them."""

    status: Literal["ok"] = "ok"
    columns: list[str]
    results: list[dict[str, Any]]
    total: int
    #: The `cursor` that gives the next page.
    next: str | None = None
    #: Reasons why the results may not be the whole story.
    notes: list[str] = field(default_factory=list)
    parsed: int = 0
    linked: int = 0
    skipped: int = 0

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def to_json(self) -> dict[str, Any]:
        body = {
            "status": self.status,
            "columns": self.columns,
            "results": self.results,
            "total": self.total,
            "next": self.next,
            "index": {"parsed": self.parsed, "linked": self.linked, "skipped": self.skipped},
        }
        return body | ({"notes": self.notes} if self.notes else {})
