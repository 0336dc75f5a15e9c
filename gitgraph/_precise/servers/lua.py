"""lua-language-server."""

import os

from gitgraph._precise.model import Workspace
from gitgraph._precise.servers.server import Server
from gitgraph._precise.servers.session import Launch


class LuaServer(Server):
    WAITS = True

    def launch(self, workspace: Workspace) -> Launch:
        # It would write these beside its program.
        folders = [
            f"--{kind}path={os.path.join(workspace.scratch, kind)}" for kind in ("log", "meta")
        ]
        settings = {
            "diagnostics": {"enable": False},
            # Past its own limits it leaves files out, and answers without them.
            "workspace": {"checkThirdParty": False, "maxPreload": 10**6, "preloadFileSize": 10**4},
        }
        return Launch([*self.command, *folders], settings={"Lua": settings})


LUA_SERVER = LuaServer(
    "lua-language-server",
    ("lua",),
    ("lua-language-server",),
    "install it with your package manager, or see https://luals.github.io",
)
