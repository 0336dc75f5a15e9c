"""The commands that ask about the graph."""

from __future__ import annotations

import os
import sys

from gitgraph._cli.render import count, open_graph, print_json
from gitgraph._cli.terminal import complain, quoted, safe
from gitgraph._errors import UsageError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from gitgraph._answers import Answer, Result


def find(**values: Any) -> int:
    return _ask("find", **values)


def callers(**values: Any) -> int:
    return _ask("callers", **values)


def callees(**values: Any) -> int:
    return _ask("callees", **values)


def _ask(
    question: str,
    *,
    symbol: str,
    json: bool,
    limit: int,
    cursor: str | None,
    rev: str | None,
    full_name: bool,
) -> int:
    graph = open_graph()
    answer: Answer = getattr(graph, question)(symbol, limit=limit, cursor=cursor, rev=rev)
    if json:
        print_json(answer.to_json())
    else:
        here = os.path.realpath(os.getcwd())
        root = graph.root if not full_name and graph.root != here else None
        _print_answer(question, symbol, answer, root)
    return 0 if answer.status == "ok" else 1


def _line(result: Result, label: str, root: str | None) -> str:
    path = (
        os.path.relpath(os.path.join(root, result.path)).replace(os.sep, "/")
        if root
        else result.path
    )
    marks = " [guess]" if result.confidence == "guess" else ""
    marks += f" [via {result.via}]" if result.via else ""
    return f"{quoted(path)}:{result.line}: {safe(label + marks)}: {safe(result.text or '')}\n"


def _print_answer(question: str, asked: str, answer: Answer, root: str | None) -> None:
    if answer.status == "ambiguous":
        complain(
            "error", f"'{asked}' matches {answer.total} symbols; ask again with one of these ids"
        )
    enclosing = question == "callers" and answer.status == "ok"
    for result in answer:
        label = result.id.removeprefix(result.path + "::") if enclosing else result.id
        sys.stdout.write(_line(result, label, root))
    if answer.status == "not_found":
        complain("error", f"no symbol matches '{asked}'")
        for suggestion in answer.suggestions:
            complain("hint", f"did you mean {suggestion}")
    elif not answer.total:
        complain("note", f"{answer.symbol} has no {question}")
    if answer.next:
        complain(
            "note",
            f"showing {len(answer.results)} of {answer.total}; "
            f"add --limit 0 for all, or --cursor {answer.next} for more",
        )
    for note in answer.notes:
        complain("note", note)
    if answer.skipped and not answer.total:
        complain(
            "note",
            f"{count(answer.skipped, 'file')} could not be read in full; see `git graph status`",
        )


def export(*, format: str, all_guesses: bool, rev: str | None) -> int:
    import json

    if format != "jsonl":
        raise UsageError(f"there is no format '{format}'; there is jsonl")
    encode = json.JSONEncoder().encode
    sys.stdout.writelines(
        encode(record) + "\n" for record in open_graph().export(all_guesses=all_guesses, rev=rev)
    )
    return 0
