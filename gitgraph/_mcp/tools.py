"""Which questions are tools, and their arguments, which are read off the public API."""

import inspect
from collections.abc import Mapping
from typing import Any

from gitgraph import Graph, UsageError

#: An agent pays for every row, and `total` and `next` tell it of the rest.
DEFAULT_LIMIT = 30
DEFAULT_PROFILE = "verify"

#: Each profile has its own tools and those of the profiles before it. An entry here is all that a
#: method of `Graph` needs to be a tool, if its result has `to_json`.
_PROFILES = {
    "scout": {
        "find": "Where a symbol is defined, with its id and signature.",
        "show": "A symbol's source.",
        "outline": "The symbols of a file.",
        "callers": "Each line that calls a symbol, with the symbol around it.",
        "callees": "Each call in a symbol that leads into the project.",
        "search": "Symbols that best match some words.",
        "context": "The source that a task is likely to need, within a budget.",
    },
    "verify": {
        "members": "A type's members.",
        "refs": "Every use of a symbol, not only calls. Ask before renaming or deleting.",
        "impls": "Subtypes, implementations and overrides.",
        "impact": "What a change reaches, the tests to run, and its risk.",
    },
    "audit": {
        "deps": "What a file imports, and what imports it.",
        "path": "A chain of calls from one symbol to another.",
        "diff": "Symbols added, removed, moved or changed between two revisions.",
        "query": "Read-only openCypher. Nodes: Symbol {id, name, qualified, kind, path, line, "
        "end_line, language, signature, test, omitted_guesses}. Edges: CALLS, REFERENCES, IMPORTS, "
        "INHERITS, IMPLEMENTS, OVERRIDES {path, line, confidence: precise|resolved|guess}, one for "
        "each site, and CONTAINS.",
        "overview": "The architecture: entry points, modules, central symbols, cycles, hotspots.",
        "unused": "Symbols that nothing refers to. Check the doubt of each that is not sure.",
        "routes": "HTTP routes with their handlers.",
        "status": "Whether the committed snapshot covers HEAD, and which files are skipped.",
        "outcome": "Record in this clone what came of a task.",
    },
}

#: These add to a local log. All others only read.
_WRITING = ("outcome",)
#: Not an agent's to choose: which model is downloaded and run, and the form that must fit.
_WITHHELD = ("model", "form")

#: A tool's own parameters are read off its method's signature. These stand for its `**options`.
_OPTIONS = {
    "limit": "int",
    "cursor": "str",
    "rev": "str",
    "kind": "str",
    "path": "str",
    "language": "str",
    "tests": "bool",
    "confidence": "str",
}
#: Every word here is paid for once for each tool that has the argument. `tool.name` comes first.
_DESCRIPTIONS = {
    "symbol": "Id, name, Class.method or path:line",
    "cursor": "Last answer's next",
    "rev": "Default: work tree",
    "kind": "E.g. class,method",
    "path": "File, folder or glob",
    "within": "Only results in this path",
    "tests": "Only tests, or none",
    "confidence": "At least: guess, resolved, precise",
    "repo": "Another repository's path",
    "path.source": "The calling symbol",
    "path.target": "The called symbol",
    "impact.range": "A..B, A...B, A^! or a revision; default: uncommitted changes",
    "depth": "0 for all",
    "routes.match": "Part of a path, or GET /users/7",
    "routes.callers": "Add the calls that may request each",
    "diff.a": "The old revision, or a range",
    "task": "What is to change",
    "budget": "Tokens; default 4000",
    "overview.budget": "Tokens; default: a screen",
    "outcome.edited": "Symbols; default: those changed in range",
    "outcome.range": "Default: uncommitted changes",
    "query.parameters": "A value for each $name",
    "query.timeout": "Seconds",
    "query.memory": "Megabytes",
    "diff.b": "The new revision",
}
_JSON_TYPES = {
    "str": "string",
    "int": "integer",
    "float": "number",
    "bool": "boolean",
    "Mapping[str, Any]": "object",
}
_TYPES: dict[str, tuple[tuple[type, ...], str]] = {
    "string": ((str,), "a string"),
    "integer": ((int,), "a whole number"),
    "number": ((int, float), "a number"),
    "boolean": ((bool,), "true or false"),
    "object": ((dict,), "an object"),
    "array": ((list,), "a list of strings"),
}


def _schema(tool: str, name: str, annotation: str) -> dict[str, Any]:
    """Of a union, the first member counts."""
    first = annotation.partition(" |")[0]
    schema: dict[str, Any] = (
        {"type": "array", "items": {"type": "string"}}
        if first.endswith("[str]")
        else {"type": _JSON_TYPES[first]}
    )
    if description := _DESCRIPTIONS.get(f"{tool}.{name}", _DESCRIPTIONS.get(name)):
        schema["description"] = description
    return schema


class Tool:
    """The method of `Graph` that has this name. Its annotations must be postponed, as text."""

    def __init__(self, name: str, description: str) -> None:
        self.name = name
        self.description = description
        _, *parameters = inspect.signature(getattr(Graph, name)).parameters.values()
        own = [p for p in parameters if p.kind is not p.VAR_KEYWORD]
        self._required = [p.name for p in own if p.default is p.empty]
        annotations = {p.name: p.annotation for p in own if p.name not in _WITHHELD}
        annotations |= (_OPTIONS if own != parameters else {}) | {"repo": "str"}
        self._arguments = {key: _schema(name, key, text) for key, text in annotations.items()}
        self.read_only = name not in _WRITING
        #: Its answer fills a budget, so nothing may be sent with it.
        self.budgeted = "budget" in self._arguments
        #: A budget bounds an answer by itself.
        paged = "limit" in self._arguments and not self.budgeted
        self._defaults = {"limit": DEFAULT_LIMIT} if paged else {}
        for key, value in self._defaults.items():
            self._arguments[key]["default"] = value
        self.schema = {"type": "object", "properties": self._arguments, "required": self._required}

    def checked(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """A misspelt filter must not pass for no filter. Models send null or "" for "none"."""
        arguments: dict[str, Any] = dict(self._defaults)
        for name, value in given.items():
            if name not in self._arguments:
                raise UsageError(
                    f"{self.name} has no argument `{name}`; it takes {', '.join(self._arguments)}"
                )
            if value is None or value == "":
                continue
            kinds, wanted = _TYPES[self._arguments[name]["type"]]
            if kinds == (int,) and isinstance(value, float) and value.is_integer():
                value = int(value)
            items = value if isinstance(value, list) else [value] * isinstance(value, str)
            if type(value) not in kinds or not all(isinstance(item, str) for item in items):
                raise UsageError(f"`{name}` must be {wanted}, not {value!r:.80}")
            if any("\0" in item for item in items):
                raise UsageError(f"`{name}` must not hold a null character")
            arguments[name] = value
        for name in self._required:
            if name not in arguments:
                hint = self._arguments[name].get("description")
                raise UsageError(f"{self.name} needs `{name}`" + (f": {hint}" if hint else ""))
        return arguments

    def ask(self, graph: Graph, arguments: Mapping[str, Any]) -> dict[str, Any]:
        body: dict[str, Any] = getattr(graph, self.name)(**arguments).to_json()
        return body


def tools_of(profile: str) -> dict[str, Tool]:
    tools: dict[str, Tool] = {}
    for name, added in _PROFILES.items():
        tools |= {t: Tool(t, description) for t, description in added.items()}
        if name == profile:
            return tools
    raise UsageError(f"there is no profile '{profile}'; there are {', '.join(_PROFILES)}")
