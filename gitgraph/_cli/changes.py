"""`diff` and `impact`."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator

from gitgraph._cli.render import open_graph, print_json
from gitgraph._cli.terminal import complain, quoted, safe
from gitgraph._errors import UsageError
from gitgraph._wording import code_span, count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gitgraph._answers.changes import Affected, Diff, Impact
    from gitgraph._api import Graph

#: Keeps a report well within what hosts accept as one comment.
_MARKDOWN_ROWS, _MARKDOWN_WIDTH = 40, 200


def diff(
    *, a: str, b: str | None, json: bool, limit: int, cursor: str | None, full_name: bool
) -> int:
    graph = open_graph()
    answer = graph.diff(a, b, limit=limit, cursor=cursor)
    if json:
        print_json(answer.to_json())
    else:
        _print_symbols(answer, _relative(graph, full_name))
        _print_notes(answer)
    return 0


def impact(
    *,
    range: str | None,
    depth: int,
    tests: bool,
    format: str,
    json: bool,
    limit: int,
    cursor: str | None,
    full_name: bool,
) -> int:
    if format not in ("text", "markdown"):
        raise UsageError(f"there is no format '{format}'; there are text and markdown")
    if format == "markdown" and (tests or json):
        raise UsageError("--format markdown goes with neither --tests nor --json")
    graph = open_graph()
    if format == "markdown":
        print("\n".join(_markdown(graph.impact(range, depth=depth, limit=0))))
        return 0
    answer = graph.impact(
        range, depth=depth, limit=0 if tests and not json else limit, cursor=cursor
    )
    place = _relative(graph, full_name)
    if json:
        print_json(answer.to_json())
        return 0
    if not tests:
        _print_symbols(answer, place)
    for test in answer.tests:
        path, colons, name = test.partition("::")
        print(f"{'' if tests else 'test: '}{place(path)}{colons}{safe(name)}")
    if not tests:
        print(f"risk: {answer.risk}: {'; '.join(answer.reasons)}")
    _print_notes(answer)
    if range and not answer.total and ".." not in range and not range.endswith("^!"):
        complain("hint", f"that compared the work tree with {range}; '{range}^!' is its own change")
    return 0


def _relative(graph: Graph, full_name: bool) -> Callable[[str], str]:
    root = graph.root
    if full_name or root is None or root == os.path.realpath(os.getcwd()):
        return quoted
    return lambda path: quoted(os.path.relpath(os.path.join(root, path)).replace(os.sep, "/"))


def _what(result: Affected, code: Callable[[str], str] = str) -> str:
    if not result.change:
        return f"{result.relation} {code(result.via or '')} (distance {result.distance})"
    text = f"moved from {code(result.old_id or '')}" if result.change == "moved" else result.change
    if result.old_signature:
        text += f": {code(result.old_signature)} => {code(result.signature or '')}"
    return text


def _mark(confidence: str) -> str:
    return " [guess]" if confidence == "guess" else ""


def _print_symbols(answer: Diff, place: Callable[[str], str]) -> None:
    for result in answer:
        label = result.id.removeprefix(result.path + "::") + _mark(result.confidence)
        print(f"{place(result.path)}:{result.line}: {safe(label)}: {safe(_what(result))}")
    for site in answer.dangling:
        what = f"dangling{_mark(site.confidence)}: no longer reaches {site.target}: {site.text}"
        print(f"{place(site.path)}:{site.line}: {safe(what)}")


def _print_notes(answer: Diff) -> None:
    if not answer.total:
        complain("note", "no symbol changed")
    if answer.next:
        complain(
            "note",
            f"showing {len(answer.results)} of {answer.total}; "
            f"add --limit 0 for all, or --cursor {answer.next} for more",
        )
    if answer.uncovered:
        named = ", ".join(answer.uncovered[:10]) + ", ..." * (len(answer.uncovered) > 10)
        files = count(len(answer.uncovered), "changed file")
        complain("note", f"the graph does not cover {files}: {named}")
    for note in answer.notes:
        complain("note", note)


def _code(text: str) -> str:
    return code_span(text if len(text) <= _MARKDOWN_WIDTH else text[: _MARKDOWN_WIDTH - 3] + "...")


def _section(title: str, items: list[str]) -> Iterator[str]:
    if items:
        yield from ("", f"### {title} ({len(items)})", "")
        yield from (f"- {item}" for item in items[:_MARKDOWN_ROWS])
        if len(items) > _MARKDOWN_ROWS:
            yield f"- and {len(items) - _MARKDOWN_ROWS} more"


def _markdown(answer: Impact) -> Iterator[str]:
    def item(result: Affected) -> str:
        return f"{_code(result.id)}{_mark(result.confidence)}: {_what(result, _code)}"

    yield from (f"## Impact: {answer.risk if answer.risk != 'none' else 'no'} risk", "")
    yield from (f"- {reason}" for reason in answer.reasons)
    yield from _section("Changed", [item(result) for result in answer if result.change])
    yield from _section(
        "Left pointing at nothing",
        [
            f"{_code(f'{site.path}:{site.line}')}{_mark(site.confidence)} uses {_code(site.target)}"
            for site in answer.dangling
        ],
    )
    yield from _section("Affected", [item(r) for r in answer if not r.change and not r.test])
    yield from _section("Tests to run", [_code(test) for test in answer.tests])
    yield from _section("Not covered by the graph", [_code(path) for path in answer.uncovered])
    yield from _section("Limits of this search", [_code(note) for note in answer.notes])
