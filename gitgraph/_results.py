"""What the public API returns. `to_json` gives the object that `--json` prints."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any, Literal


@dataclass(frozen=True, kw_only=True, slots=True)
class Result:
    """A symbol, or a place where one is used.

    For a use, `path`, `line` and `text` are the site's. The other fields describe the symbol
    around the site (`callers`) or the symbol that is called there (`callees`).
    """

    id: str
    name: str
    kind: str
    path: str
    line: int
    confidence: str = "resolved"
    end_line: int | None = None
    signature: str | None = None
    text: str | None = None
    #: The id of the base method or class through which a call reaches the symbol asked about.
    via: str | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            name: value for name in self.__slots__ if (value := getattr(self, name)) is not None
        }


@dataclass(frozen=True, kw_only=True, slots=True)
class Answer:
    """One page of results. Iterating over it gives those results."""

    status: Literal["ok", "not_found", "ambiguous"]
    results: list[Result] = field(default_factory=list)
    total: int = 0
    #: The `cursor` that gives the next page.
    next: str | None = None
    #: The id of the symbol that the question was taken to be about.
    symbol: str | None = None
    suggestions: list[str] = field(default_factory=list)
    #: Reasons why the results may not be the whole story.
    notes: list[str] = field(default_factory=list)
    #: Source files that this call had to parse.
    parsed: int = 0
    #: Source files that this call had to link, wholly or for some names.
    linked: int = 0
    #: Source files that are missing from the graph, wholly or in part; `status` names them.
    skipped: int = 0

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def to_json(self) -> dict[str, Any]:
        body: dict[str, Any] = {
            "status": self.status,
            "results": [result.to_json() for result in self.results],
            "total": self.total,
            "next": self.next,
            "index": {"parsed": self.parsed, "linked": self.linked, "skipped": self.skipped},
        }
        if self.symbol:
            body["symbol"] = self.symbol
        if self.status == "not_found":
            body["suggestions"] = self.suggestions
        if self.notes:
            body["notes"] = self.notes
        return body


@dataclass(frozen=True, kw_only=True, slots=True)
class Skipped:
    """A file that is not in the graph or, if `partial`, not all of it."""

    path: str
    reason: str
    partial: bool = False

    def to_json(self) -> dict[str, Any]:
        return {"path": self.path, "reason": self.reason, "partial": self.partial}


@dataclass(frozen=True, kw_only=True, slots=True)
class Status:
    """Whether the snapshot committed in HEAD covers the sources of HEAD."""

    fresh: bool
    #: Source files in HEAD, without those that are skipped whole.
    files: int
    missing: list[str]
    skipped: list[Skipped]
    #: Whether HEAD has a base at all.
    adopted: bool
    deltas: int
    #: The size of the snapshot's files together.
    bytes: int
    #: Snapshot files that cannot be read.
    damaged: list[Skipped]
    #: Upkeep that is due: "update" (to fold deltas), "compact", or None.
    due: str | None = None
    #: For each language in HEAD, the share of its files that have a precise record.
    precise: dict[str, float] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        body = {name: getattr(self, name) for name in self.__slots__}
        body["skipped"] = [entry.to_json() for entry in self.skipped]
        body["damaged"] = [{"path": entry.path, "reason": entry.reason} for entry in self.damaged]
        return body


@dataclass(frozen=True, kw_only=True, slots=True)
class SetupReport:
    """What `install` or `uninstall` did, and what the user should know."""

    changes: list[str]
    notes: list[str] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        return {"status": "ok", "changes": self.changes, "notes": self.notes}


@dataclass(frozen=True, kw_only=True, slots=True)
class SnapshotReport:
    """What `init`, `update` or `compact` staged."""

    files: int
    parsed: int
    staged: list[str]
    removed: list[str]
    skipped: list[Skipped]
    #: What `init` did to this clone's hook and merge driver.
    setup: SetupReport | None = None

    def to_json(self) -> dict[str, Any]:
        body: dict[str, Any] = {
            "status": "ok",
            "files": self.files,
            "staged": self.staged,
            "removed": self.removed,
            "skipped": [entry.to_json() for entry in self.skipped],
            "index": {"parsed": self.parsed},
        }
        if self.setup:
            body["setup"] = self.setup.to_json()
        return body


@dataclass(frozen=True, kw_only=True, slots=True)
class Fault:
    """A snapshot `file` that is damaged, or has a false record of the source at `path`."""

    file: str
    reason: str
    path: str | None = None


@dataclass(frozen=True, kw_only=True, slots=True)
class Verification:
    #: Records that were compared with a new extraction.
    checked: int
    #: Records that could not be; `notes` says why. Of these, answers use only the precise ones.
    unchecked: int
    faults: list[Fault]
    notes: list[str]

    @property
    def ok(self) -> bool:
        return not self.faults

    def to_json(self) -> dict[str, Any]:
        return {"status": "ok" if self.ok else "failed", "ok": self.ok, **asdict(self)}


@dataclass(frozen=True, kw_only=True, slots=True)
class Check:
    name: str
    level: Literal["ok", "note", "problem"] = "ok"
    message: str
    #: The command or step that mends it.
    fix: str | None = None


@dataclass(frozen=True, kw_only=True, slots=True)
class Diagnosis:
    checks: list[Check]

    @property
    def ok(self) -> bool:
        return all(check.level != "problem" for check in self.checks)

    def to_json(self) -> dict[str, Any]:
        return {"status": "ok" if self.ok else "failed", "ok": self.ok, **asdict(self)}


@dataclass(frozen=True, kw_only=True, slots=True)
class LanguageInfo:
    name: str
    suffixes: list[str]
    filenames: list[str]
    #: The programs in a `#!` line that mark a file with no suffix as this language's.
    interpreters: list[str]
    #: Some of "definitions", "calls", "references", "imports", "inheritance" and "types".
    yields: list[str]
    #: Tracked files in this repository.
    files: int


@dataclass(frozen=True, kw_only=True, slots=True)
class Languages:
    languages: list[LanguageInfo]
    #: Tracked files that the settings include and that no language covers.
    uncovered: list[str]

    def to_json(self) -> dict[str, Any]:
        return {"status": "ok", **asdict(self)}


@dataclass(frozen=True, kw_only=True, slots=True)
class ToolRun:
    """What `precise` did for some languages."""

    languages: list[str]
    #: None if none is at hand; `messages` then says how to get one.
    tool: str | None
    #: 1 for a SCIP index, 2 for a language server, 3 for gitgraph's own linker.
    tier: int
    status: Literal["ok", "failed", "missing"]
    files: int = 0
    #: Uses that the tool traced to a symbol of the graph, and those of them that were accepted.
    uses: int = 0
    matched: int = 0
    messages: list[str] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True, slots=True)
class PreciseReport:
    runs: list[ToolRun]
    #: Files whose precise record is new.
    stored: int
    staged: list[str]
    notes: list[str]

    @property
    def ok(self) -> bool:
        """False if a tool failed. One that is not installed is no failure."""
        return all(run.status != "failed" for run in self.runs)

    def to_json(self) -> dict[str, Any]:
        return {"status": "ok" if self.ok else "failed", "ok": self.ok, **asdict(self)}
