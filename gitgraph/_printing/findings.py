"""The printer of `check`: for people, for GitHub's annotations, and as SARIF."""

from __future__ import annotations

from gitgraph._errors import UsageError
from gitgraph._wording import first_few, safe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gitgraph._printing.output import Output, Request
    from gitgraph._results.findings import Finding, Findings

_FORMATS = ("text", "json", "github", "sarif")
_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_NAMED = 10


def arguments_for(form: str) -> dict[str, Any]:
    """Return the arguments that go with a format: one for a machine has every finding."""
    if form not in _FORMATS:
        raise UsageError(f"{form!r} is not a format; there are {', '.join(_FORMATS)}")
    return {"limit": 0} if form in ("github", "sarif") else {}


def findings(answer: Findings, out: Output, request: Request) -> None:
    if request.form == "sarif":
        from json import dumps

        out.line(dumps(_sarif(answer), indent=2))
        return
    for finding in answer:
        if request.form == "github":
            out.line(_annotation(finding))
        else:
            mark = "[guess] " if finding.confidence == "guess" else ""
            out.line(f"{out.place(finding)}: {mark}{safe(finding.message)}")
    out.more(len(answer.results), answer.total, answer.next)
    if guesses := answer.total - answer.sure:
        out.remark("note", f"a guess does not fail the check: {guesses:,} of {answer.total:,}")
    elif not answer.total:
        out.remark("note", request.nothing_found())
    out.notes(_notes(answer))


def _notes(answer: Findings) -> list[str]:
    if not answer.uncovered:
        return answer.notes
    named = first_few(answer.uncovered, _NAMED)
    return [f"not checked: {named}", *answer.notes]


def _level(finding: Finding) -> str:
    return "warning" if finding.confidence == "guess" else "error"


def _escaped(text: str, special: str = "") -> str:
    """Return text for a workflow command, in which a line break would start another."""
    text = text.encode(errors="replace").decode()
    return "".join([f"%{ord(c):02X}" if c in "%\r\n" + special else c for c in text])


def _annotation(finding: Finding) -> str:
    place = f"file={_escaped(finding.path, ':,')},line={finding.line}"
    title = f"title=git graph check ({finding.rule})"
    return f"::{_level(finding)} {place},{title}::{_escaped(safe(finding.message))}"


def _sarif(answer: Findings) -> dict[str, Any]:
    from gitgraph._results.findings import RULES
    from gitgraph._version import __version__

    rules = [{"id": rule, "shortDescription": {"text": text}} for rule, text in RULES.items()]
    notes = [{"level": "note", "message": _sarif_text(note)} for note in _notes(answer)]
    run = {
        "tool": {"driver": {"name": "gitgraph", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notes}],
        "results": [_sarif_result(finding) for finding in answer],
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _sarif_text(text: str) -> dict[str, str]:
    """Return a message in which no bracket starts a link."""
    return {"text": safe(text).replace("[", "\\[").replace("]", "\\]")}


def _sarif_result(finding: Finding) -> dict[str, Any]:
    from urllib.parse import quote

    uri = quote(finding.path, errors="surrogateescape")
    place = {
        "artifactLocation": {"uri": uri, "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": finding.line},
    }
    return {
        "ruleId": finding.rule,
        "level": _level(finding),
        "message": _sarif_text(finding.message),
        "locations": [{"physicalLocation": place}],
    }
