"""The commands that ask about the graph."""

from __future__ import annotations

import os
import sys
from functools import partial

from gitgraph._cli.listing import Listing
from gitgraph._cli.render import open_graph, print_json
from gitgraph._cli.screen import check_color, start_pager, wants_color
from gitgraph._cli.terminal import complain
from gitgraph._errors import UsageError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gitgraph._answers.questions import Answer

_NOTHING = {
    "callers": "has no callers",
    "callees": "has no callees",
    "members": "has no members",
    "refs": "has no uses",
    "impls": "has no subtypes, implementations or overrides",
    "outline": "defines no symbols",
    "deps": "has no imports in or out",
    "unused": "no unused symbol was found",
    "path": "has no known chain of calls to",
}


def _ask(
    question: str,
    *,
    json: bool,
    full_name: bool,
    color: str | None,
    tests: bool,
    no_tests: bool,
    **options: Any,
) -> int:
    if tests and no_tests:
        raise UsageError("--tests and --no-tests exclude each other")
    check_color(color)
    about_file = "file" in options
    if about_file:
        options["within"] = options.pop("path")
    asked = [
        options.pop(name)
        for name in ("symbol", "file", "source", "target", "text")
        if name in options
    ]
    graph = open_graph()
    answer: Answer = getattr(graph, question)(
        *asked, tests=tests if tests or no_tests else None, **options
    )
    if json:
        print_json(answer.to_json())
    else:
        start_pager()
        here = os.path.realpath(os.getcwd())
        root = graph.root if not full_name and graph.root != here else None
        listing = Listing(root, color=wants_color(color))
        _print_answer(question, asked, answer, listing, about_file=about_file)
    return 0 if answer.status == "ok" else 1


find = partial(_ask, "find")
show = partial(_ask, "show")
outline = partial(_ask, "outline")
members = partial(_ask, "members")
callers = partial(_ask, "callers")
callees = partial(_ask, "callees")
refs = partial(_ask, "refs")
impls = partial(_ask, "impls")
deps = partial(_ask, "deps")
path = partial(_ask, "path")
search = partial(_ask, "search")
unused = partial(_ask, "unused")


def _print_answer(
    question: str, asked: list[str], answer: Answer, listing: Listing, *, about_file: bool
) -> None:
    # Once `path` has settled its source, any trouble is with its target.
    doubtful = asked[-1 if answer.symbol else 0] if asked else ""
    if answer.status == "ambiguous":
        complain(
            "error", f"'{doubtful}' matches {answer.total} symbols; ask again with one of these ids"
        )
    sys.stdout.writelines(listing.lines(question, answer))
    if answer.status == "not_found":
        complain("error", f"no {'source file' if about_file else 'symbol'} matches '{doubtful}'")
        for suggestion in answer.suggestions:
            shown = listing.path(suggestion) if about_file else suggestion
            complain("hint", f"did you mean {shown}")
    elif not answer.total and not answer.hidden:
        subject = [answer.symbol] if answer.symbol else asked[:1]
        complain("note", " ".join([*subject, _NOTHING[question], *asked[1:]]))
    if answer.next:
        complain(
            "note",
            f"showing {len(answer.results)} of {answer.total}; "
            f"add --limit 0 for all, or --cursor {answer.next} for more",
        )
    for note in answer.notes:
        complain("note", note)
