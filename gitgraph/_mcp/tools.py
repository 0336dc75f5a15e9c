"""Which questions are tools, and their arguments, which are read off the public API."""

import inspect
from collections.abc import Mapping
from typing import Any

from gitgraph import Graph, UsageError

#: An agent pays for every row, and `total` and `next` tell it of the rest.
DEFAULT_LIMIT = 30
DEFAULT_PROFILE = "verify"

#: Each profile has its own tools and those of the profiles before it.
_PROFILES = {
    "scout": {
        "find": "Where a symbol is defined, with its id and signature.",
        "show": "A symbol's source.",
        "outline": "The symbols of a file.",
        "callers": "Each line that calls a symbol, with the symbol around it.",
        "callees": "Each call in a symbol that leads into the project.",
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
        "status": "Whether the committed snapshot covers HEAD, and which files are skipped.",
    },
}


def _text(description: str) -> dict[str, Any]:
    return {"type": "string", "description": description}


_ARGUMENTS: dict[str, dict[str, Any]] = {
    "symbol": _text("Id, name, Class.method or path:line"),
    "depth": {"type": "integer"},
    "limit": {"type": "integer", "default": DEFAULT_LIMIT},
    "cursor": _text("The last answer's next"),
    "rev": _text("Revision; default work tree"),
    "staged": {"type": "boolean"},
    "repo": _text("Another repository's path"),
}
_TYPES = {
    "string": (str, "a string"),
    "integer": (int, "a whole number"),
    "boolean": (bool, "true or false"),
}


class Tool:
    """The method of `Graph` that has this name."""

    def __init__(self, name: str, description: str) -> None:
        self.name = name
        self.description = description
        _, *parameters = inspect.signature(getattr(Graph, name)).parameters.values()
        self._required = [p.name for p in parameters if p.default is p.empty]
        names = [p.name for p in parameters if p.name in _ARGUMENTS]
        self._arguments = {name: _ARGUMENTS[name] for name in (*names, "repo")}
        self.schema = {"type": "object", "properties": self._arguments, "required": self._required}

    def checked(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """A misspelt filter must not pass for no filter. Models send null or "" for "none"."""
        arguments: dict[str, Any] = {"limit": DEFAULT_LIMIT} if "limit" in self._arguments else {}
        for name, value in given.items():
            if name not in self._arguments:
                raise UsageError(
                    f"{self.name} has no argument `{name}`; it takes {', '.join(self._arguments)}"
                )
            if value is None or value == "":
                continue
            kind, wanted = _TYPES[self._arguments[name]["type"]]
            if kind is int and isinstance(value, float) and value.is_integer():
                value = int(value)
            if type(value) is not kind:
                raise UsageError(f"`{name}` must be {wanted}, not {value!r:.80}")
            if isinstance(value, str) and "\0" in value:
                raise UsageError(f"`{name}` must not hold a null character")
            arguments[name] = value
        for name in self._required:
            if name not in arguments:
                raise UsageError(
                    f"{self.name} needs `{name}`: {self._arguments[name]['description']}"
                )
        return arguments

    def ask(self, graph: Graph, arguments: Mapping[str, Any]) -> dict[str, Any]:
        body: dict[str, Any] = getattr(graph, self.name)(**arguments).to_json()
        return body


def tools_of(profile: str) -> dict[str, Tool]:
    tools: dict[str, Tool] = {}
    for name, added in _PROFILES.items():
        tools |= {t: Tool(t, description) for t, description in added.items() if hasattr(Graph, t)}
        if name == profile:
            return tools
    raise UsageError(f"there is no profile '{profile}'; there are {', '.join(_PROFILES)}")
