"""What the commands share in opening the graph and printing."""

import sys

from gitgraph._api import Graph
from gitgraph._cli.terminal import ProgressLine, complain


def open_graph() -> Graph:
    return Graph(
        on_warning=lambda message: complain("warning", message),
        on_progress=ProgressLine() if sys.stderr.isatty() else None,
    )


def print_json(body: object) -> None:
    import json

    print(json.dumps(body))
