"""`routes`."""

import os
from typing import Any

from gitgraph._answers.questions import Route
from gitgraph._cli.listing import Listing
from gitgraph._cli.render import open_graph, print_json
from gitgraph._cli.screen import check_color, start_pager, wants_color
from gitgraph._cli.terminal import complain
from gitgraph._errors import UsageError


def routes(
    *,
    match: str | None,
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
    graph = open_graph()
    answer = graph.routes(match, tests=tests if tests or no_tests else None, **options)
    if json:
        print_json(answer.to_json())
        return 0
    start_pager()
    root = graph.root if not full_name and graph.root != os.path.realpath(os.getcwd()) else None
    listing = Listing(root, color=wants_color(color))
    for route in answer:
        assert isinstance(route, Route)
        print(*listing.route(route), sep="", end="")
    if not answer.total and not answer.hidden:
        complain("note", f"no route matches '{match}'" if match else "no routes were found")
    if answer.next:
        complain(
            "note",
            f"showing {len(answer.results)} of {answer.total}; "
            f"add --limit 0 for all, or --cursor {answer.next} for more",
        )
    for note in answer.notes:
        complain("note", note)
    return 0
