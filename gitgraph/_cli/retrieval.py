"""`context` and `outcome`."""

import sys

from gitgraph._cli.render import open_graph, print_json
from gitgraph._cli.screen import start_pager
from gitgraph._cli.terminal import safe
from gitgraph._wording import count


def context(
    *,
    task: str,
    json: bool,
    budget: int | None,
    max_chars: int | None,
    limit: int,
    rev: str | None,
    model: str | None,
) -> int:
    packed = open_graph().context(
        task,
        budget=budget,
        max_chars=max_chars,
        limit=limit,
        rev=rev,
        model=model,
        form="json" if json else "text",
    )
    if json:
        print_json(packed.to_json())
    else:
        start_pager()
        sys.stdout.write(packed.to_text())
    return 0


def outcome(*, task: str, json: bool, edited: str | None, range: str | None, **marks: bool) -> int:
    named = None if edited is None else [name for name in edited.split(",") if name.strip()]
    recorded = open_graph().outcome(task, edited=named, range=range, **marks)
    if json:
        print_json(recorded.to_json())
    else:
        edits = count(len(recorded.edited), "edited symbol")
        print(f"Recorded as {', '.join(recorded.marks)}, with {edits}.")
        sys.stdout.writelines(f"  {safe(symbol)}\n" for symbol in recorded.edited)
    return 0
