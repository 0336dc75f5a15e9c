"""`overview`."""

import sys

from gitgraph._cli.render import exclusive, open_graph, print_json
from gitgraph._cli.screen import start_pager


def overview(
    *, json: bool, markdown: bool, budget: int | None, limit: int | None, rev: str | None
) -> int:
    exclusive(json=json, markdown=markdown)
    found = open_graph().overview(
        budget=budget,
        limit=limit,
        rev=rev,
        form="json" if json else "markdown" if markdown else "text",
    )
    if json:
        print_json(found.to_json())
    else:
        start_pager()
        sys.stdout.write(found.to_markdown() if markdown else found.to_text())
    return 0
