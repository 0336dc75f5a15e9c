"""gitgraph as users get it: built from this work tree and installed far from it."""

import os
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
import yaml

from mcp_server.every_tool import check_every_tool
from programs import require, unavailable
from sandbox import PROJECT, Repo, path_without_gitgraph

SOURCES = {
    "shop/__init__.py": "",
    "shop/text.py": "def title(words):\n    return words.upper()\n",
    "shop/views.py": "from .text import title\n\n\ndef page():\n    return title('a')\n",
}
EDIT = {"shop/views.py": SOURCES["shop/views.py"] + "\n\ndef menu():\n    return title('b')\n"}
LATE = {"late.py": "from shop import text\n\n\ndef late():\n    return text.title('c')\n"}


@pytest.fixture
def source(tmp_path, monkeypatch):
    """A repository whose one commit has the files of this work tree, committed or not."""
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setenv("PIP_COMPILE", "false")  # few modules of the dependencies are ever loaded
    copy = Repo.create(tmp_path / "source")
    listing = ("-c", "safe.directory=*", "ls-files", "-z", "-co", "--exclude-standard")
    for name in Repo(PROJECT).git(*listing).split("\0"):
        if (PROJECT / name).is_file():
            (copy.path / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(PROJECT / name, copy.path / name)
    copy.commit()
    return copy


def download_and_run(repo, *command):
    """Run a command that needs a package index. Only an index out of reach excuses a failure."""
    done = repo.run(*command, status=None)
    said = done.stdout + done.stderr
    if done.returncode and ("Retrying (Retry(" in said or "error sending request" in said):
        unavailable("no package index is in reach")
    assert done.returncode == 0, said


def wheel(source):
    folder = source.path.parent / "dist"
    download_and_run(source, require("uv"), "build", "--wheel", "--out-dir", folder)
    (built,) = folder.glob("*.whl")
    with zipfile.ZipFile(built) as archive:
        (page,) = [n for n in archive.namelist() if n.endswith("/share/man/man1/git-graph.1")]
        assert archive.read(page).decode() == source.cli("man").stdout
    return f"{built}[query]"  # every MCP tool is called on it


def git_url(source):
    return f"git+{source.path.as_uri()}"


def call_sites(repo):
    answer = repo.json("callers", "shop/text.py::title")
    assert {result["confidence"] for result in answer["results"]} == {"resolved"}
    return sorted((r["id"], r["line"]) for r in answer["results"]), answer["index"]["parsed"]


@pytest.mark.parametrize("package", [wheel, git_url])
def test_the_graph_travels_from_a_commit_to_a_clone(package, source, repo, tmp_path, monkeypatch):
    venv = tmp_path / "my tools" / "venv"
    scripts = venv / ("Scripts" if os.name == "nt" else "bin")
    repo.run(sys.executable, "-m", "venv", "--without-pip", venv)
    download_and_run(repo, require("uv"), "pip", "install", "--python", venv, package(source))
    (source.path / "gitgraph").rename(tmp_path / "gone")
    monkeypatch.setenv("PATH", f"{scripts}{os.pathsep}{os.environ['PATH']}")
    assert Path(shutil.which("git-graph")).parent == scripts
    where = repo.run(scripts / "python", "-c", "import gitgraph; print(gitgraph.__file__)").stdout
    assert Path(where.strip()).resolve().is_relative_to(venv.resolve())

    repo.commit(SOURCES)
    repo.adopt()
    assert "my tools" in (repo.path / ".git/hooks/pre-commit").read_text()
    assert repo.commit(EDIT).stderr == ""
    assert len(repo.deltas()) == 1
    assert repo.dirt() == ""

    clone = repo.clone(tmp_path / "clone")
    sites = [("shop/views.py::menu", 9), ("shop/views.py::page", 5)]
    assert call_sites(clone) == (sites, 0)
    clone.cli("status", "--check")

    clone.cli("install")
    clone.commit(LATE, "--no-verify")
    clone.cli("status", "--check", status=1)
    assert clone.json("status")["missing"] == ["late.py"]
    assert call_sites(clone) == ([("late.py::late", 5), *sites], 1)

    if package is wheel:
        check_every_tool(Repo.create(tmp_path / "served"))


@pytest.mark.parametrize("runner", ["pre-commit", "prek"])
def test_the_readmes_yaml_is_all_that_a_team_needs(runner, source, repo, tmp_path, monkeypatch):
    framework = require(runner)
    for variable in ("PRE_COMMIT_HOME", "PREK_HOME"):
        monkeypatch.setenv(variable, str(tmp_path / "hook store"))
    tools = tmp_path / "tools"
    tools.mkdir()
    if runner == "prek":  # or it would download its own
        (tools / "uv").symlink_to(require("uv"))
        monkeypatch.setenv("UV_PYTHON_DOWNLOADS", "never")
    (tools / "python3").symlink_to(os.path.realpath(sys.executable))
    monkeypatch.setenv("PATH", f"{tools}{os.pathsep}{path_without_gitgraph()}")
    snippet = (PROJECT / "README.md").read_text().partition("```yaml\n")[2].partition("```")[0]
    config = yaml.safe_load(snippet)
    config["repos"][0].update(repo=source.path.as_uri(), rev=source.git("rev-parse", "@").strip())

    repo.commit({**SOURCES, **LATE})
    repo.write({".pre-commit-config.yaml": yaml.safe_dump(config)})
    download_and_run(repo, framework, "install", "--install-hooks")
    assert "Passed" in repo.commit().stderr

    clone = repo.clone(tmp_path / "clone")
    clone.run(framework, "run", "gitgraph-install", "--hook-stage", "manual")
    assert call_sites(clone) == ([("late.py::late", 5), ("shop/views.py::page", 5)], 0)
    assert "hook store" in clone.git("config", "merge.gitgraph.driver")
    clone.run(framework, "install")
    clone.commit(EDIT)
    # The framework gives a hook no deleted files, and would skip one that waited for files.
    assert "Passed" in clone.commit({"late.py": None}).stderr
    assert (len(clone.deltas()), clone.dirt()) == (1, "")
    clone.cli("status", "--check")
    assert {check["level"] for check in clone.json("doctor")["checks"]} == {"ok"}
