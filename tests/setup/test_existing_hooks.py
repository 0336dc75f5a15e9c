"""A hook that was there first runs first, keeps its veto, and comes back untouched."""

import os
import shutil
import sys

import pytest

from gitgraph import GitgraphError

HOOK = ".git/hooks/pre-commit"
BOTH = ["theirs", "gitgraph hook"]
SAY = 'echo theirs >> "$EVENTS"'
PYTHON = shutil.which("python3") or sys.executable
IN_PYTHON = """\
import os, sys
assert sys.argv[0].endswith("/hooks/pre-commit")
print("theirs", file=open(os.environ["EVENTS"], "a"))
sys.exit(int(os.environ["VERDICT"]))
"""
HOOKS = {
    "exit": f"#!/bin/sh\n{SAY}\nexit $VERDICT\n",
    "exec": f'#!/bin/sh\n{SAY}\nexec test "$VERDICT" = 0',
    "set -e": f"#!/usr/bin/env bash\nset -euo pipefail\n{SAY}\n[[ $VERDICT == 0 ]]\ntrue\n",
    "cd and trap": f"#!/bin/sh -eu\ncd /\ntrap '{SAY}' EXIT\nexit $VERDICT\n",
    "$0": f'#!/bin/sh\n[ "$0" = {HOOK} ] && {SAY}\nexit $VERDICT\n',
    "restarts": f'#!/bin/sh\n[ "$A" ] || {{ A=1 sh "$0"; exit; }}\n{SAY}\nexit $VERDICT\n',
    "latin-1": f"#!/bin/sh\n# café\r\n{SAY}\nexit $VERDICT\n".encode("latin-1"),
    "no shebang": f"{SAY}\nexit $VERDICT\n",
    "python": f"#!{PYTHON}\n{IN_PYTHON}",
    "polyglot": f'#!/bin/sh\n"exec" "{PYTHON}" "$0"\n{IN_PYTHON}',
}
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs modes and links")


@pytest.mark.parametrize("kind", HOOKS)
def test_it_runs_first_and_can_reject(clone, monkeypatch, kind):
    clone.script(HOOK, HOOKS[kind], mode=0o770)
    before = clone.state()
    clone.install()
    assert clone.events() == []
    installed = clone.state()
    assert clone.install().changes == []
    assert clone.state() == installed

    monkeypatch.setenv("VERDICT", "0")
    assert clone.commit_events() == BOTH
    monkeypatch.setenv("VERDICT", "1")
    assert clone.commit_events(status=1) == ["theirs"]
    clone.uninstall()
    assert clone.state() == before


@posix_only
def test_a_link_is_not_written_through_and_keeps_its_name(clone):
    clone.script("dispatch", f'#!/bin/sh\n[ "${{0##*/}}" = pre-commit ] && {SAY}\n')
    clone.commit()
    (clone.path / HOOK).symlink_to("../../dispatch")
    before = clone.state()
    clone.install()
    assert clone.dirt() == ""
    assert clone.commit_events() == BOTH
    clone.uninstall()
    assert clone.state() == before


@posix_only
def test_an_inactive_hook_stays_so_until_the_user_says(clone):
    hook = clone.script(HOOK, mode=0o644)
    clone.install()
    assert clone.commit_events() == ["gitgraph hook"]
    hook.chmod(0o755)
    assert clone.commit_events() == BOTH
    clone.install()
    assert "hooksPath" not in (clone.path / ".git/config").read_text()
    assert clone.commit_events() == BOTH


@posix_only
def test_another_hook_that_links_to_it_does_not_start_gitgraph(clone):
    clone.script(HOOK)
    (clone.path / ".git/hooks/post-commit").symlink_to("pre-commit")
    clone.install()
    assert clone.commit_events() == [*BOTH, "theirs"]


def test_a_nested_commit_in_another_repository_runs_its_own_hook(clone, tmp_path):
    other = clone.create(tmp_path / "other")
    other.install()
    nested = "git -C ../other commit -q --allow-empty -m nested"
    clone.script(HOOK, f"#!/bin/sh\nunset GIT_INDEX_FILE\n{nested}\n{SAY}\n")
    clone.install()
    assert clone.commit_events() == ["gitgraph hook", *BOTH]


@pytest.mark.parametrize("original", [None, "#!/bin/sh\n"])
def test_later_edits_run_and_outlive_uninstall(clone, original):
    if original:
        clone.script(HOOK, original)
    clone.install()
    with open(clone.path / HOOK, "a", newline="\n") as hook:
        hook.write(SAY + "\n")
    assert clone.commit_events() == BOTH
    clone.uninstall()
    assert (clone.path / HOOK).read_text() == f"#!/bin/sh\n{SAY}\n"
    assert clone.commit_events() == ["theirs"]


@pytest.mark.parametrize("start", ["samples", "no folder", "empty hook"])
def test_uninstall_leaves_no_trace(clone, start):
    if start == "no folder":
        shutil.rmtree(clone.path / ".git/hooks")
    elif start == "empty hook":
        clone.script(HOOK, "#!/bin/sh\n")
    before = clone.state()
    assert clone.uninstall().changes == []
    clone.install()
    clone.install()
    assert clone.uninstall().changes
    assert clone.state() == before


@posix_only
def test_a_hook_that_cannot_start_fails_install_and_changes_nothing(clone):
    clone.script(HOOK, "#!/nowhere/bash\ntrue\n")
    before = clone.state()
    with pytest.raises(GitgraphError, match=r"pre-commit cannot be started"):
        clone.install()
    assert clone.state() == before


def test_a_file_in_place_of_the_hooks_folder_is_explained(clone):
    shutil.rmtree(clone.path / ".git/hooks")
    clone.write({".git/hooks": ""})
    with pytest.raises(GitgraphError, match=r"cannot set up .*hooks"):
        clone.install()


def test_half_a_block_is_not_guessed_at(clone):
    clone.install()
    hook = clone.path / HOOK
    hook.write_bytes(hook.read_bytes().replace(b"# <<< gitgraph <<<", SAY.encode()))
    before = clone.state()
    for action in (clone.install, clone.uninstall):
        with pytest.raises(GitgraphError, match="only part of"):
            action()
    assert clone.state() == before


def test_inspection_runs_no_code_that_comes_before_the_block(clone):
    assert clone.inspect().hook_problem
    clone.install()
    assert clone.inspect().hook_problem is None
    hook = clone.path / HOOK
    hook.write_bytes(hook.read_bytes().replace(b"\n", f"\n{SAY}\n".encode(), 1))
    assert "does not start with" in clone.inspect().hook_problem
    assert clone.events() == []
    clone.install()
    assert clone.commit_events() == BOTH
