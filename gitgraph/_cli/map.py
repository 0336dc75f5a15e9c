"""`map`."""

from gitgraph._cli.render import open_graph, print_json
from gitgraph._cli.terminal import complain, quoted
from gitgraph._wording import count


def map(*, output: str | None, impact: str | None, rev: str | None, json: bool) -> int:
    """An empty `impact` is the flag alone."""
    report = open_graph().map(output, impact=impact or impact is not None, rev=rev)
    if json:
        print_json(report.to_json())
        return 0
    sizes = [(report.modules, "module"), (report.files, "file"), (report.symbols, "symbol")]
    contents = ", ".join([count(number, noun) for number, noun in sizes])
    print(f"Wrote {quoted(report.path)} ({contents}; {report.bytes / 1e6:.1f} MB)")
    for note in report.notes:
        complain("note", note)
    return 0
