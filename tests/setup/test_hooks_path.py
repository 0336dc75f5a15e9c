"""Hooks that are tracked or shared are forwarded to, never edited."""

import os
import shutil
from pathlib import Path

import pytest

from gitgraph import GitgraphError

BOTH = ["theirs", "gitgraph hook"]


@pytest.fixture
def tracked(clone):
    clone.script("my hooks/pre-commit")
    clone.commit()
    clone.git("config", "core.hooksPath", "my hooks")
    return clone


def test_a_tracked_folder(tracked):
    before = tracked.state()
    tracked.install()
    assert tracked.dirt() == ""
    installed = tracked.state()
    assert tracked.install().changes == []
    assert tracked.state() == installed
    shutil.rmtree(tracked.path / ".git/gitgraph", ignore_errors=True)
    assert tracked.commit_events() == BOTH
    tracked.uninstall()
    assert tracked.state() == before


def test_hooks_added_later_get_their_arguments_input_and_veto(tracked, tmp_path):
    tracked.install()
    tracked.create(tmp_path / "remote", "--bare")
    tracked.script(
        "my hooks/pre-push", '#!/bin/sh\nread ref rest\necho "$1 $ref" >> "$EVENTS"\nexit 1\n'
    )
    tracked.git("push", "../remote", "main", status=1)
    assert tracked.events() == ["../remote refs/heads/main"]


def test_a_global_folder(clone, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    hook = clone.script("../shared/pre-commit")
    clone.git("config", "--global", "core.hooksPath", "~/shared")
    shared = (hook, Path(os.environ["GIT_CONFIG_GLOBAL"]))
    contents, before = [path.read_bytes() for path in shared], clone.state()
    clone.install()
    assert clone.commit_events() == BOTH
    assert [path.read_bytes() for path in shared] == contents

    clone.script("../new/pre-commit", '#!/bin/sh\necho new >> "$EVENTS"\n')
    clone.git("config", "--global", "core.hooksPath", "~/new")
    assert "stubs do not lead" in clone.inspect().hook_problem
    clone.install()
    assert clone.commit_events() == ["new", "gitgraph hook"]
    clone.uninstall()
    assert clone.state() == before


@pytest.mark.parametrize("nowhere", ["/dev/null", ""])
def test_hooks_that_were_turned_off_stay_off(clone, nowhere):
    clone.script(".git/hooks/pre-commit")
    clone.git("config", "core.hooksPath", nowhere)
    before = clone.state()
    assert clone.install().notes
    assert clone.commit_events() == ["gitgraph hook"]
    clone.uninstall()
    assert clone.state() == before


@pytest.mark.skipif(os.name == "nt", reason="needs links")
def test_a_hooks_folder_that_links_into_the_work_tree(clone):
    clone.script("tracked/pre-commit")
    clone.commit()
    shutil.rmtree(clone.path / ".git/hooks")
    (clone.path / ".git/hooks").symlink_to("../tracked")
    clone.install()
    assert clone.dirt() == ""
    assert clone.commit_events() == BOTH


def test_a_moved_clone_keeps_all_its_hooks(tracked, tmp_path):
    tracked.install()
    moved = tracked.at(tracked.path.rename(tmp_path / "moved"))
    assert moved.commit_events() == BOTH


@pytest.mark.parametrize("installer", ["main", "linked"])
def test_each_work_tree_runs_its_own_relative_folder(tracked, tmp_path, installer):
    tracked.git("worktree", "add", "-q", tmp_path / "linked")
    linked = tracked.at(tmp_path / "linked")
    linked.script("my hooks/pre-commit", '#!/bin/sh\necho linked >> "$EVENTS"\n')
    before = tracked.state()
    first, second = (tracked, linked) if installer == "main" else (linked, tracked)
    first.install()
    assert second.install().changes == []
    assert tracked.commit_events() == BOTH
    assert linked.commit_events() == ["linked", "gitgraph hook"]
    second.uninstall()
    assert tracked.state() == before


def test_work_trees_share_a_plain_hook(clone, tmp_path):
    clone.git("worktree", "add", "-q", tmp_path / "linked")
    linked = clone.at(tmp_path / "linked")
    linked.install()
    assert clone.commit_events() == linked.commit_events() == ["gitgraph hook"]


def test_a_separate_git_directory(clone, tmp_path):
    other = clone.create(tmp_path / "other", "--separate-git-dir", tmp_path / "elsewhere")
    other.script("hooks/pre-commit")
    other.git("config", "core.hooksPath", "hooks")
    other.install()
    assert other.commit_events() == BOTH


def test_a_setting_that_outranks_ours_is_named(tracked):
    tracked.git("config", "extensions.worktreeConfig", "true")
    tracked.git("config", "--worktree", "core.hooksPath", "my hooks")
    before = tracked.state()
    with pytest.raises(GitgraphError, match=r"config\.worktree"):
        tracked.install()
    assert tracked.state() == before


def test_uninstall_keeps_what_others_have_set_and_added(tracked):
    tracked.install()
    added = tracked.script(".git/gitgraph-hooks/post-merge")
    tracked.git("config", "core.hooksPath", "newer")
    assert "not gitgraph's" in tracked.uninstall().notes[0]
    assert list(added.parent.iterdir()) == [added]
    assert tracked.git("config", "core.hooksPath") == "newer\n"
    assert "gitgraph" not in (tracked.path / ".git/config").read_text()


def test_stubs_do_not_take_over_a_push_to_the_checkout(tracked, tmp_path):
    tracked.git("config", "core.hooksPath", tracked.path / "my hooks")
    tracked.git("config", "receive.denyCurrentBranch", "updateInstead")
    tracked.script("my hooks/pre-receive")
    tracked.commit()
    tracked.install()
    other = tracked.clone(tmp_path / "other")
    other.commit({"new.txt": "new"})
    tracked.events()
    other.git("push", "-q")
    assert (tracked.path / "new.txt").exists()
    assert tracked.events() == ["theirs"]
