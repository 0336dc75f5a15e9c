"""Each way of making, abandoning and undoing a commit ends as it would without gitgraph."""

import pytest

from workflows.twins import calling, set_hook

EDIT = {"a.py": calling("a2")}
UNSTAGED = {"b.py": calling("b2")}
WAYS = ["-a", "a.py", "--include a.py", ""]


def test_all(twins):
    twins.do(EDIT, {"b.py": None, "new.py": calling("new")}, "commit -am all").check("a2 c d new")


@pytest.mark.parametrize("option", ["", "--only", "--include", "--amend --only"])
def test_a_path_while_other_things_are_staged(twins, option):
    twins.do(UNSTAGED, "add b.py", EDIT, {"inside/c.py": calling("c2")})
    twins.do(f"commit {option} -m one a.py").check("a2 b2 c2 d")
    twins.do("commit -am rest").check("a2 b2 c2 d")


def test_a_path_from_a_subfolder(twins):
    twins.do(EDIT, {"inside/c.py": calling("c2")}, "-C inside commit -m one c.py")
    twins.do("-C inside --git-dir=../.git --work-tree=.. commit -am two").check("a2 b c2 d")


def test_a_partly_staged_file(twins):
    twins.do(EDIT, "add a.py", {"a.py": calling("a2", "a3")}, "commit -m part")
    twins.check("a2 a3 b c d")


def test_chosen_hunks(twins):
    twins.do(EDIT, UNSTAGED, "commit --patch -m part", input="y\nn\n").check("a2 b2 c d")


def test_a_file_that_is_only_announced(twins):
    twins.do({"new.py": calling("new"), "README.md": "More.\n"}, "add -N new.py", "add README.md")
    twins.do("commit -m prose").check("a b c d new")
    twins.do("commit -am new").check("a b c d new")


def test_amend(twins):
    twins.commit(EDIT).do("commit --amend -m reworded")
    assert len(twins.ours.deltas()) == 1
    twins.do({"a.py": calling("a3")}, "add a.py", UNSTAGED, "commit --amend --no-edit")
    twins.check("a3 b2 c d")


@pytest.mark.parametrize("way", WAYS)
def test_plumbing_sees_a_clean_tree(twins, way):
    twins.do(EDIT, "add a.py", f"commit -m one {way}")
    twins.do("diff-files --quiet", "diff-index --quiet HEAD", "reset --keep HEAD~")


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("cause", ["hook", "message"])
def test_an_aborted_commit_leaves_nothing_in_the_next(twins, way, cause):
    for repo in twins.both if cause == "hook" else ():
        set_hook(repo, "commit-msg", 'grep -q good "$1"')
    message = "bad" if cause == "hook" else "''"
    twins.do(EDIT, "add a.py", {"README.md": "Unstaged.\n"})
    twins.do(f"commit -m {message} {way}", status=1, leftovers=True)
    twins.do({"a.py": calling("a3")}, "add a.py", leftovers=True)
    twins.do(f"commit -m good {way}").check("a3 b c d")
    assert len(twins.ours.deltas()) == 1


def test_an_aborted_commit_can_be_tried_again_unchanged(twins):
    twins.do(EDIT, "add a.py").do("commit -m ''", status=1, leftovers=True)
    twins.do("commit -m again").check("a2 b c d")


def test_a_path_commit_clears_what_another_left_staged(twins):
    twins.do(EDIT, "add a.py").do("commit -m ''", status=1, leftovers=True)
    twins.do(UNSTAGED, "commit -m other b.py", "commit -m rest").check("a2 b2 c d")


@pytest.mark.parametrize("mode", ["--soft", "--mixed"])
@pytest.mark.parametrize("cure", ["commit", "doctor"])
def test_undone_commits(twins, mode, cure):
    twins.commit(EDIT).commit(UNSTAGED).do(f"reset {mode} HEAD~2", leftovers=True)
    if cure == "doctor":
        assert twins.ours.graph.doctor().ok
        twins.do("status")
    twins.do("commit -am together").check("a2 b2 c d")
    assert len(twins.ours.deltas()) == 1


def test_a_hard_reset_leaves_nothing(twins):
    twins.commit(EDIT).do("reset --hard HEAD~").check("a b c d")


def test_nothing_to_commit_stays_so_even_with_a_gap(twins):
    twins.do(EDIT, "commit --no-verify -am gap", UNSTAGED)
    twins.do("commit -m nothing", "commit -m nothing a.py", status=1)
    twins.do("commit --allow-empty -m empty").check("a2 b2 c d", fresh=False)
    assert twins.ours.deltas() == []


def test_a_dry_run_stages_nothing(twins):
    twins.do(EDIT, "commit -a --dry-run").check("a2 b c d")


def test_a_leftover_alone_is_not_committed(twins):
    twins.do(EDIT, "add a.py").do("commit -m ''", status=1, leftovers=True)
    twins.do("restore --staged a.py", leftovers=True).do("commit --allow-empty -m nothing")
    twins.check("a2 b c d")
    assert twins.ours.deltas() == []


def test_what_update_staged_is_no_leftover(twins):
    twins.do(EDIT, "add a.py").do("commit -m ''", status=1, leftovers=True)
    twins.ours.graph.update()
    staged = twins.ours.dirt()
    twins.ours.graph.doctor()
    assert twins.ours.dirt() == staged
    twins.do("commit -m again").check("a2 b c d")


def test_a_locked_index_is_one_line_and_leaves_no_file(ours):
    ours.write(EDIT).git("add", "a.py")
    (line,) = ours.write({".git/index.lock": ""}).cli("hook").stderr.splitlines()
    assert "index.lock" in line
    assert ours.dirt() == "M  a.py\n"


def test_stash(twins):
    twins.do(EDIT, "add a.py", UNSTAGED, {"new.py": calling("new")}, "stash -u").check("a b c d")
    twins.commit({"inside/c.py": calling("c2")}).do("stash pop --index", "commit -m popped")
    twins.check("a2 b2 c2 d new")


def test_a_stashed_leftover_is_cleared_when_it_comes_back(twins):
    twins.do(EDIT, "add a.py").do("commit -m ''", status=1, leftovers=True)
    twins.do("stash").commit(UNSTAGED).do("stash pop", leftovers=True)
    twins.do({"a.py": calling("a3")}, "commit -am popped").check("a3 b2 c d")
    assert len(twins.ours.deltas()) == 2
