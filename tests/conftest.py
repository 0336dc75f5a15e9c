import os

import pytest

from sandbox import SCRIPTS, Repo


@pytest.fixture(autouse=True)
def sealed_environment(tmp_path_factory, monkeypatch):
    """No test sees the user's git configuration, and `git graph` is the one under test."""
    config = tmp_path_factory.mktemp("config") / "gitconfig"
    config.write_text(
        "[user]\nname = Test\nemail = test@example.com\n"
        "[gc]\nauto = 0\n[maintenance]\nauto = false\n[advice]\ndetachedHead = false\n"
    )
    for name in list(os.environ):
        if name.startswith(("GIT_", "PRE_COMMIT", "GITGRAPH_")) and "SSL" not in name:
            monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(config))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(config.parent))
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path_factory.getbasetemp()))
    monkeypatch.setenv("GIT_EDITOR", "true")
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    monkeypatch.setenv("PATH", f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}")


@pytest.fixture
def repo(tmp_path):
    """A repository with no commits."""
    return Repo.create(tmp_path / "repo")


@pytest.fixture
def adopted(repo):
    """A small project whose snapshot is committed and whose hook is installed."""
    repo.commit(
        {
            "lib.py": "def helper():\n    return 1\n",
            "app.py": "from lib import helper\n\n\ndef main():\n    return helper()\n",
            "README.md": "A project.\n",
        }
    )
    return repo.adopt()
