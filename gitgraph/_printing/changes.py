"""The printers of `diff` and `impact`."""

from __future__ import annotations

from gitgraph._printing.output import local_name
from gitgraph._wording import count, first_few, safe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gitgraph._printing.output import Output, Request
    from gitgraph._results.changes import Affected, Diff, Impact

_ENDPOINTS = 10


def diff(answer: Diff, out: Output, request: Request) -> None:
    _print_symbols(answer, out)
    _print_notes(answer, out, request)


def impact(answer: Impact, out: Output, request: Request) -> None:
    if request.form == "markdown":
        from gitgraph._printing.review import review

        out.line("\n".join(review(answer)))
        return
    if request.form == "list_tests":
        for test in answer.tests:
            entry = _test(test, out)
            # A test runner would take it for an option, or for a file of arguments.
            out.line(f"./{entry}" if entry.startswith(("-", "@")) else entry)
    else:
        _print_symbols(answer, out)
        dangling = {(site.path, site.line) for site in answer.dangling}
        for finding in answer.findings:
            if (finding.path, finding.line) not in dangling:
                out.line(out.located(finding, "broken", finding.message))
        for route in answer.endpoints[:_ENDPOINTS]:
            out.line(out.located(route, "endpoint", f"{route.method} {route.route}"))
        if len(answer.endpoints) > _ENDPOINTS:
            out.line(f"endpoint: and {len(answer.endpoints) - _ENDPOINTS:,} more")
        for symbol in answer.untested:
            out.line(f"untested: {_test(symbol, out)}")
        for test in answer.tests:
            out.line(f"test: {_test(test, out)}")
        out.line(safe(f"risk: {answer.risk}: {'; '.join(answer.reasons)}"))
    _print_notes(answer, out, request)
    span = request.values.get("range")
    one_revision = span and ".." not in span and not span.endswith("^!")
    if one_revision and not request.values.get("rev") and not answer.total:
        out.remark("hint", f"that compared the work tree with {span}; '{span}^!' is its own change")


def _test(test: str, out: Output) -> str:
    path, colons, name = test.partition("::")
    return f"{out.path(path)}{colons}{safe(name)}"


def _what(result: Affected) -> str:
    if not result.change:
        return f"{result.relation} {result.via} (distance {result.distance})"
    text = f"moved from {result.old_id}" if result.change == "moved" else result.change
    if result.old_signature:
        text += f": {result.old_signature} => {result.signature or ''}"
    return text


def _print_symbols(answer: Diff, out: Output) -> None:
    for result in answer:
        out.line(out.located(result, local_name(result), _what(result)))
    for site in answer.dangling:
        out.line(out.located(site, "dangling", f"no longer reaches {site.target}: {site.text}"))


def _print_notes(answer: Diff, out: Output, request: Request) -> None:
    if not answer.total:
        out.remark("note", request.nothing_found())
    out.more(len(answer.results), answer.total, answer.next)
    if answer.uncovered:
        named = first_few(answer.uncovered, 10)
        files = count(len(answer.uncovered), "changed file")
        out.remark("note", f"the graph does not cover {files}: {named}")
    out.notes(answer.notes)
