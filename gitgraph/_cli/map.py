"""`map`."""

from gitgraph._cli.render import open_graph, print_json
from gitgraph._cli.terminal import complain, quoted
from gitgraph._errors import UsageError
from gitgraph._wording import count


def map(*, range: str | None, output: str | None, impact: bool, rev: str | None, json: bool) -> int:
    if range is not None and not impact:
        raise UsageError(f"give a range after --impact, or a file after --output, not {range!r}")
    report = open_graph().map(output, impact=impact if range is None else range, rev=rev)
    if json:
        print_json(report.to_json())
        return 0
    sizes = [(report.modules, "module"), (report.files, "file"), (report.symbols, "symbol")]
    contents = ", ".join([count(number, noun) for number, noun in sizes])
    print(f"Wrote {quoted(report.path)} ({contents}; {report.bytes / 1e6:.1f} MB)")
    for note in report.notes:
        complain("note", note)
    return 0
