"""The real pre-commit framework, husky and lefthook."""

import os
import shutil
import sys

import pytest

from programs import npm_install

BOTH = ["theirs", "gitgraph hook"]
SAY = 'echo theirs >> "$EVENTS"'
FRAMEWORK = (sys.executable, "-m", "pre_commit")
FRAMEWORK_CONFIG = f"""\
repos:
- repo: local
  hooks:
  - id: theirs
    name: theirs
    language: system
    entry: sh -c '{SAY}; exit ${{VERDICT:-0}}'
"""


@pytest.fixture(scope="session")
def node_commands(tmp_path_factory):
    return npm_install(tmp_path_factory.mktemp("npm"), "husky@9.1.7", "lefthook@2.3.3")


@pytest.fixture
def framework(clone, tmp_path, monkeypatch):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    clone.commit({".pre-commit-config.yaml": FRAMEWORK_CONFIG})
    return clone


def follow_advice(clone, note, file, monkeypatch, indent=""):
    """Add the line that the note gives. It must work with gitgraph on PATH, and without."""
    line = note.partition("add this line ")[2].partition(": ")[2]
    with open(clone.path / file, "a", newline="\n") as config:
        config.write(f"{indent}{line}\n")
    clone.git("add", file)
    assert clone.commit_events() == ["theirs"]
    command = clone.script("../bin/gitgraph", '#!/bin/sh\necho "gitgraph $*" >> "$EVENTS"\n')
    monkeypatch.setenv("PATH", f"{command.parent}{os.pathsep}{os.environ['PATH']}")
    assert sorted(clone.commit_events()) == sorted(BOTH)
    assert clone.inspect().notes == []


def test_the_framework_first(framework, monkeypatch):
    framework.run(*FRAMEWORK, "install")
    before = framework.state()
    [note] = framework.install().notes
    assert framework.commit_events() == BOTH
    assert framework.commit_events(status=1, env={**os.environ, "VERDICT": "1"}) == ["theirs"]
    framework.uninstall()
    assert framework.state() == before
    follow_advice(framework, note, ".pre-commit-config.yaml", monkeypatch)


@pytest.mark.parametrize("again", [False, True])
def test_the_framework_second(framework, again):
    before = framework.state()
    framework.install()
    framework.run(*FRAMEWORK, "install")
    assert framework.inspect().hook_problem is None
    if again:
        framework.install()
    assert framework.commit_events() == (BOTH if again else BOTH[::-1])
    framework.uninstall()
    assert framework.commit_events() == ["theirs"]
    framework.run(*FRAMEWORK, "uninstall")
    assert framework.state() == before


def test_husky(clone, node_commands, monkeypatch):
    husky = shutil.which("husky", path=node_commands)
    clone.commit({".husky/pre-commit": f'{SAY}\n[ -z "$VERDICT" ]\n'})
    clone.run(husky)
    before = clone.state()
    note = clone.install().notes[-1]
    assert clone.dirt() == ""
    assert clone.commit_events() == BOTH
    assert clone.commit_events(status=1, env={**os.environ, "VERDICT": "1"}) == ["theirs"]

    clone.run(husky)
    assert clone.inspect().hook_problem
    clone.install()
    assert clone.commit_events() == BOTH
    clone.uninstall()
    assert clone.state() == before
    follow_advice(clone, note, ".husky/pre-commit", monkeypatch)


@pytest.mark.parametrize("first", ["lefthook", "gitgraph"])
def test_lefthook(clone, node_commands, monkeypatch, first):
    monkeypatch.setenv("PATH", f"{node_commands}{os.pathsep}{os.environ['PATH']}")
    clone.commit({"lefthook.yml": f"pre-commit:\n  commands:\n    theirs:\n      run: {SAY}\n"})
    if first == "gitgraph":
        clone.install()
    clone.run(shutil.which("lefthook"), "install")
    assert clone.inspect().hook_problem
    [note] = clone.install().notes
    assert clone.dirt() == ""
    assert clone.commit_events() == BOTH
    clone.uninstall()
    assert not (clone.path / ".git/hooks/pre-commit.old").exists()
    follow_advice(clone, note, "lefthook.yml", monkeypatch, indent="    ")
