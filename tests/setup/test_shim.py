"""The hook starts gitgraph once, and never stands in the way of a commit."""

import os
import shutil

import pytest

from programs import require

OURS = ["gitgraph hook"]


def test_a_commit_starts_the_recorded_python_once_and_says_nothing(clone):
    clone.install()
    assert clone.events() == []
    assert clone.try_commit().stderr == ""
    assert clone.events() == OURS


@pytest.mark.skipif(os.name == "nt", reason="git brings its own PATH")
def test_it_needs_no_program_but_git(clone, tmp_path):
    clone.install()
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").symlink_to(require("git"))
    assert clone.commit_events(env={**os.environ, "PATH": str(tmp_path / "bin")}) == OURS


def test_the_repository_s_own_files_are_not_imported(clone):
    clone.write({"gitgraph.py": "raise SystemExit('imported')"}).install()
    assert clone.commit_events() == OURS


def test_gitgraph_s_own_warnings_pass_through(clone, monkeypatch):
    clone.install()
    monkeypatch.setenv("THEN", r"print('warning: 100%s \\n\nhint: two', file=sys.stderr)")
    assert clone.try_commit().stderr == "warning: 100%s \\n\nhint: two\n"


def remove(tool, part):
    if part == "python":
        tool.python.unlink()
    elif part == "package":
        shutil.rmtree(tool.package)
    else:
        for file in tool.package.glob("*.py"):
            file.unlink()


@pytest.mark.parametrize("part", ["python", "package", "all but the folder"])
def test_without_the_tool_it_warns_once_or_uses_path(clone, tool, part, tmp_path, monkeypatch):
    clone.install()
    remove(tool, part)
    [warning] = clone.try_commit().stderr.splitlines()
    assert warning.startswith("warning: gitgraph did not run")
    assert not clone.inspect().hook_python_works

    clone.script("../bin/gitgraph", '#!/bin/sh\necho "on path $*" >> "$EVENTS"\n')
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    assert clone.try_commit().stderr == ""
    assert clone.events() == ["on path hook"]


@pytest.mark.parametrize("shell", ["/bin/sh", "/bin/sh -eu", "/usr/bin/env bash"])
@pytest.mark.parametrize("crash", ["1 / 0", "os.kill(os.getpid(), 9)", "sys.exit(3)"])
def test_a_crash_is_one_line(clone, monkeypatch, shell, crash):
    clone.script(".git/hooks/pre-commit", f"#!{shell}\ntrue\n")
    clone.install()
    monkeypatch.setenv("THEN", crash)
    [warning] = clone.try_commit().stderr.splitlines()
    assert warning.startswith("warning: gitgraph did not run")
    assert clone.events() == OURS


def test_install_follows_a_moved_interpreter(clone, tool, new_tool):
    before = clone.state()
    clone.install()
    tool.python.unlink()
    moved = new_tool("moved")
    assert len(clone.install().changes) == 2
    found = clone.inspect()
    assert found.hook_python == found.driver_python == moved.python.as_posix()
    assert clone.commit_events() == OURS
    clone.uninstall()
    assert clone.state() == before
