"""`overview`."""

import sys

from gitgraph._cli.render import open_graph, print_json
from gitgraph._cli.screen import start_pager
from gitgraph._errors import UsageError


def overview(*, json: bool, markdown: bool, budget: int | None, rev: str | None) -> int:
    if json and markdown:
        raise UsageError("--json and --markdown exclude each other")
    found = open_graph().overview(
        budget=budget, rev=rev, form="json" if json else "markdown" if markdown else "text"
    )
    if json:
        print_json(found.to_json())
    else:
        start_pager()
        sys.stdout.write(found.to_markdown() if markdown else found.to_text())
    return 0
