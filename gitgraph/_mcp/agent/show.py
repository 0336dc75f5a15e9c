"""`show`: source with numbered lines, or an outline where there would be too much of it."""

import re
from collections.abc import Iterator, Sequence

from gitgraph import Answer, Graph, Result, UsageError
from gitgraph._facts.model import FILE_NAME, FUNCTION_KINDS
from gitgraph._mcp.agent.replies import defined_in, listed, noted, place, qualified, unsettled

#: A longer type comes as its outline, and of anything longer a place gets only the lines around.
_MAX_WHOLE, _AROUND = 60, 12
_MAX_SUBJECTS, _MAX_INHERITED = 30, 15
_TRACEBACK = re.compile(
    r"""^\s*(?:at|from|#\d+) |["'], line \d|\(\S+:\d|:\d+:in |:line \d| \+0x""", re.M
)
_LINES = re.compile(r"(.+?:(\d{1,9}))(?:-(\d{1,9})|:\d+)?:?")


def show(graph: Graph, symbol: str, only: str | None = None) -> list[str]:
    if only not in (None, "place", "calls"):
        raise UsageError(f"`only` is place or calls, not {only!r:.40}")
    if _TRACEBACK.search(symbol):
        answer = graph.show(symbol)
        if answer.status != "ok":
            return ["no line of this traceback is in the repository's code"]
        found = [line for frame in answer for line in _around(frame, frame.line)]
        return found + noted(answer.notes)
    subjects = [s for part in re.split(r"[,\n]", symbol) for s in _subjects(graph, part.strip())]
    if not 0 < len(subjects) <= _MAX_SUBJECTS:
        raise UsageError(f"give from 1 to {_MAX_SUBJECTS} symbols, files or places")
    return [line for subject in dict.fromkeys(subjects) for line in _one(graph, subject, only)]


def _subjects(graph: Graph, text: str) -> list[str]:
    """Split at spaces too, unless they are part of a path or a name."""
    words = text.split()
    if words[1:] and (graph.find(text).total or graph.outline(text, limit=1).status == "ok"):
        return [text]
    return words


def _one(graph: Graph, text: str, only: str | None) -> list[str]:
    lines = _LINES.fullmatch(text)
    if not lines and "/" in text and "::" not in text and (outline := _file(graph, text)):
        return outline
    answer = graph.show(lines[1] if lines else text)
    may_be_path = all(result.name == FILE_NAME for result in answer)
    if may_be_path and not lines and (outline := _file(graph, text)):
        return outline
    if answer.status != "ok" and not (lines and answer.results):
        return unsettled(text, answer)
    found: list[str] = []
    for result in answer.results if answer.status == "ok" else graph.show(answer.results[0].id):
        if only:
            found += [
                place(result),
                *(_calls(graph, result, whole=True) if only == "calls" else ()),
            ]
        elif lines and lines[3]:
            [file] = graph.show(f"{result.path}::{FILE_NAME}")
            found += [result.path, *_numbered(file, *sorted([int(lines[2]), int(lines[3])]))]
        elif lines and not (result.start_line or 1) <= int(lines[2]) <= _name_line(graph, result):
            found += _around(result, int(lines[2]))
        else:
            found += _definition(graph, result)
    return found + noted(answer.notes)


def _name_line(graph: Graph, result: Result) -> int:
    """Return the line of a symbol's name. A result of `show` may have the line asked for."""
    return 0 if result.name == FILE_NAME else graph.find(result.id).results[0].line


def _numbered(result: Result, first: int, last: int) -> list[str]:
    lines = enumerate((result.source or "").split("\n"), result.start_line or 1)
    return [f"{number} {text}".rstrip() for number, text in lines if first <= number <= last]


def _heading(result: Result) -> str:
    return f"{result.path}:{result.start_line}-{result.end_line} {qualified(result)}"


def _is_long(result: Result) -> bool:
    return (result.source or "").count("\n") >= _MAX_WHOLE


def _around(result: Result, line: int) -> list[str]:
    reach = _AROUND if _is_long(result) else _MAX_WHOLE
    return [
        f"{_heading(result)}, around line {line}",
        *_numbered(result, line - reach, line + reach),
    ]


def _definition(graph: Graph, result: Result) -> list[str]:
    source = [_heading(result), *_numbered(result, 1, result.end_line or 1)]
    if result.kind in FUNCTION_KINDS:
        return source + _calls(graph, result, whole=False)
    members = graph.members(result.id, inherited=True, limit=0).results
    own = [member for member in members if not member.via]
    if own and _is_long(result):
        source = [f"{_heading(result)}, in outline", f"{result.line} {result.text}"]
        source += _members(own, result.path)
    else:
        source += _members([member for member in own if member.path != result.path], result.path)
    for base in dict.fromkeys([member.via for member in members if member.via]):
        names = list(dict.fromkeys([member.name for member in members if member.via == base]))
        if len(names) > _MAX_INHERITED:
            public = [name for name in names if not name.startswith(("_", "#"))]
            names = public[:_MAX_INHERITED]
            names.append("and more: show it")
        source += listed(f"inherits from {base}: ", names)
    return source


def _members(members: Sequence[Result], path: str) -> Iterator[str]:
    for file in dict.fromkeys([member.path for member in members]):
        label = "members: " if file == path else f"members in {file}: "
        yield from listed(label, [f"{m.name} {m.line}" for m in members if m.path == file])


def _calls(graph: Graph, caller: Result, *, whole: bool) -> list[str]:
    """Return what a function calls, by the file that defines it. Unless `whole`, only the names
    of guesses are given, since the source shows them."""
    answer = graph.callees(caller.id, limit=0)
    by_file: dict[str, list[str]] = {}
    sure = {callee.id for callee in answer if callee.confidence != "guess"}
    for callee in answer:
        if whole or callee.id in sure:
            name = qualified(callee) + "?" * (callee.id not in sure)
            by_file.setdefault(defined_in(callee), []).append(name)
    lines = [
        line
        for file, names in by_file.items()
        for line in listed("calls: " if file == caller.path else f"calls in {file}: ", names)
    ]
    if whole:
        return (lines or ["calls nothing in the project"]) + noted(answer.notes)
    return [*lines, *listed("may call: ", [c.name for c in answer if c.id not in sure])]


def _file(graph: Graph, text: str) -> list[str]:
    """Return the outline of a file, a folder or a pattern; nothing if there is none."""
    answer = graph.outline(text, limit=0)
    ending = [path for path in answer.suggestions if path.endswith("/" + text)]
    if len(ending) == 1:
        answer = graph.outline(ending[0], limit=0)
    if answer.status != "ok":
        return [f"no source file matches {text!r}; try {', '.join(ending)}"] * bool(ending)
    return [*_outline(answer), *noted(answer.notes)] or [f"{text} defines no symbols"]


def _outline(answer: Answer) -> Iterator[str]:
    inside: dict[str, list[Result]] = {}
    for symbol in answer:
        inside.setdefault(symbol.parent or symbol.path, []).append(symbol)

    def holds(symbol: Result) -> bool:
        return symbol.id in inside and symbol.kind not in FUNCTION_KINDS

    def lines(label: str, key: str) -> Iterator[str]:
        plain = [f"{s.name} {s.line}" for s in inside[key] if not holds(s)]
        yield from listed(label, plain) if plain else [label] * bool(label.strip())
        for symbol in filter(holds, inside[key]):
            yield from lines(f" {symbol.kind} {qualified(symbol)} {symbol.line}: ", symbol.id)

    for path in dict.fromkeys([symbol.path for symbol in answer]):
        yield path
        yield from lines(" ", path) if path in inside else ()
