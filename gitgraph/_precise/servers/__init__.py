"""Language servers, which are asked where each use leads."""

from gitgraph._git.repository import Repository
from gitgraph._precise.configuration import configured
from gitgraph._precise.model import Tool
from gitgraph._precise.servers.clangd import CLANGD
from gitgraph._precise.servers.gopls import GOPLS
from gitgraph._precise.servers.lua import LUA_SERVER
from gitgraph._precise.servers.server import Server


def servers(repository: Repository) -> list[Tool]:
    """In order of preference: the user's own come first."""
    own = [
        Server(name, languages, command, f"see git config gitgraph-server.{name}.command")
        for name, command, languages in configured(repository, "server")
    ]
    return [*own, CLANGD, GOPLS, LUA_SERVER]
