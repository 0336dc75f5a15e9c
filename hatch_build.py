"""Puts the man page and the shell completions, written from the table of commands, in the wheel."""

import sys
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class SharedFiles(BuildHookInterface):
    def initialize(self, version, build_data):
        sys.path.insert(0, self.root)
        from gitgraph._cli.completion import script
        from gitgraph._cli.manual import man_page

        places = {
            "man/man1/{}.1": man_page(),
            "bash-completion/completions/{}": script("bash"),
            "zsh/site-functions/_{}": script("zsh"),
            "fish/vendor_completions.d/{}.fish": script("fish"),
        }
        self._scratch = tempfile.TemporaryDirectory()
        for place, text in places.items():
            for program in ("git-graph", "gitgraph"):
                file = Path(self._scratch.name, Path(place.format(program)).name)
                file.write_bytes(text.encode())
                build_data["shared_data"][str(file)] = f"share/{place.format(program)}"

    def finalize(self, version, build_data, artifact_path):
        self._scratch.cleanup()
