"""A code graph that travels with the git repository. Start with `Graph`."""

from importlib import import_module

from gitgraph._errors import GitgraphError, SettingsError, UsageError
from gitgraph._version import __version__ as __version__

__all__ = [
    "Affected",
    "Answer",
    "Check",
    "Dangling",
    "Diagnosis",
    "Diff",
    "Fault",
    "GitgraphError",
    "Graph",
    "Impact",
    "LanguageInfo",
    "Languages",
    "MapReport",
    "Outcome",
    "Overview",
    "PreciseReport",
    "Result",
    "Route",
    "Rows",
    "SettingsError",
    "SetupReport",
    "Skipped",
    "SnapshotReport",
    "Snippet",
    "Status",
    "TaskContext",
    "ToolRun",
    "UsageError",
    "Verification",
    "supported_languages",
]

# Loaded on first use: the hook and its workers import this package too, and need none of it.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from gitgraph._answers import Answer, Result, Route
    from gitgraph._api import Graph, supported_languages
    from gitgraph._change_answers import Affected, Dangling, Diff, Impact
    from gitgraph._context_answers import Snippet, TaskContext
    from gitgraph._overview_answers import Overview
    from gitgraph._query_answers import Rows
    from gitgraph._results import (
        Check,
        Diagnosis,
        Fault,
        LanguageInfo,
        Languages,
        MapReport,
        Outcome,
        PreciseReport,
        SetupReport,
        Skipped,
        SnapshotReport,
        Status,
        ToolRun,
        Verification,
    )
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'gitgraph' has no attribute {name!r}")
        homes = {
            "Graph": "_api",
            "supported_languages": "_api",
            "Answer": "_answers",
            "Result": "_answers",
            "Route": "_answers",
            "Overview": "_overview_answers",
            "Rows": "_query_answers",
            **dict.fromkeys(("Affected", "Dangling", "Diff", "Impact"), "_change_answers"),
            **dict.fromkeys(("Snippet", "TaskContext"), "_context_answers"),
        }
        return getattr(import_module(f"gitgraph.{homes.get(name, '_results')}"), name)

    def __dir__():
        return [*__all__, "__version__"]


del TYPE_CHECKING
