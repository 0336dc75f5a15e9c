import os
import stat
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from gitgraph._git.repository import Repository
from gitgraph._setup.inspection import inspect
from gitgraph._setup.install import install, uninstall
from sandbox import SCRIPTS, Repo

RECORDER = """\
import os, sys
with open(os.environ["EVENTS"], "a") as log:
    print("gitgraph", sys.argv[1], file=log)
exec(os.environ.get("THEN", ""))
"""


class Clone(Repo):
    """A repository whose hooks, and gitgraph's, each write a line when they run."""

    def install(self):
        return install(Repository(str(self.path)))

    def uninstall(self):
        return uninstall(Repository(str(self.path)))

    def inspect(self):
        return inspect(Repository(str(self.path)))

    def script(self, name, text='#!/bin/sh\necho theirs >> "$EVENTS"\n', mode=0o755):
        self.write({name: text})
        (self.path / name).chmod(mode)
        return self.path / name

    def events(self):
        """What has run since the last call."""
        log = Path(os.environ["EVENTS"])
        lines = log.read_text().splitlines()
        log.write_text("")
        return lines

    def try_commit(self, **options):
        self.write({"file.txt": os.urandom(8).hex()}).git("add", "file.txt")
        return self.run("git", "commit", "-q", "-m", "change", **options)

    def commit_events(self, **options):
        self.events()
        self.try_commit(**options)
        return self.events()

    def state(self):
        """All that `install` could touch: names, modes, bytes and link targets."""
        git_dir = self.path / ".git"
        paths = [git_dir / "config", *git_dir.glob("*hooks"), *git_dir.glob("*hooks/*")]
        return {path: _describe(path) for path in paths}

    def at(self, path):
        return Clone(path)


def _describe(path):
    mode = path.lstat().st_mode
    if stat.S_ISLNK(mode):
        return os.readlink(path)
    return mode, path.is_file() and path.read_bytes()


class Tool:
    """A real Python environment, whose `gitgraph` package only records how it was called."""

    def __init__(self, folder):
        venv.create(folder, symlinks=os.name != "nt")
        paths = sysconfig.get_paths("venv", vars={"base": str(folder), "platbase": str(folder)})
        self.python = Path(paths["scripts"]) / ("python.exe" if os.name == "nt" else "python")
        self.package = Path(paths["purelib"]) / "gitgraph"
        self.package.mkdir()
        (self.package / "__init__.py").write_text("__version__ = '0'\n")
        (self.package / "__main__.py").write_text(RECORDER)
        subprocess.run([self.python, "-P", "-c", "import gitgraph"], check=True)


@pytest.fixture
def new_tool(tmp_path, monkeypatch):
    """Make an environment, and have `install` record it."""

    def create(name):
        tool = Tool(tmp_path / name)
        monkeypatch.setattr(sys, "executable", str(tool.python))
        return tool

    return create


@pytest.fixture
def tool(new_tool):
    return new_tool("it's a $HOME `x` 100%A é")


@pytest.fixture
def clone(tmp_path, tool, monkeypatch):
    (tmp_path / "events").touch()
    monkeypatch.setenv("EVENTS", str(tmp_path / "events"))
    # The real gitgraph on PATH would hide a hook that cannot start the recorded one.
    folders = os.environ["PATH"].split(os.pathsep)
    kept = [name for name in folders if not any(Path(name).glob("gitgraph*"))]
    if len(kept) < len(folders) and (SCRIPTS / "git").exists():
        pytest.skip("gitgraph is installed beside git, so it cannot be taken off PATH")
    monkeypatch.setenv("PATH", os.pathsep.join(kept))
    clone = Clone.create(tmp_path / "the clone")
    clone.try_commit()
    return clone
