"""The command that serves agents."""

import sys

from gitgraph._cli.terminal import complain
from gitgraph._errors import UsageError
from gitgraph._mcp.clients import set_up_text
from gitgraph._mcp.tools import DEFAULT_PROFILE, tools_of


def mcp(*, client: str | None, repo: str | None, profile: str | None, setup: bool) -> int:
    tools = tools_of(profile or DEFAULT_PROFILE)
    if setup:
        sys.stdout.write(set_up_text(client, repo, ["--profile", profile] if profile else []))
        return 0
    if client is not None:
        raise UsageError(f"'{client}' needs --setup before it; a repository needs --repo")
    if sys.stdin.isatty():
        complain("note", "waiting for an MCP client on stdin; `git graph mcp --setup` says how")

    from gitgraph._mcp.server import serve

    serve(tools, repo, lambda message: complain("warning", message))
    return 0
