"""Each way of moving commits between branches ends as it would without gitgraph."""

import pytest

from workflows.twins import calling

RESOLVED = {"a.py": calling("both")}


@pytest.fixture
def diverged(twins):
    """`topic` has two commits and `main` one, in different files."""
    twins.do("switch -c topic").commit({"a.py": calling("a2")}, "one")
    twins.commit({"new.py": calling("new"), "outside/d.py": None}, "two")
    return twins.do("switch main").commit({"b.py": calling("b2")}, "three")


@pytest.fixture
def clashing(diverged):
    return diverged.commit({"a.py": calling("a3")}, "four")


def test_a_clean_merge(diverged):
    diverged.do({"inside/c.py": calling("c2")}, "merge topic").check("a2 b2 c2 new")


def test_a_conflicted_merge(clashing):
    clashing.do({"inside/c.py": calling("c2")}).do("merge topic", status=1, leftovers=True)
    clashing.do(RESOLVED, "add a.py", leftovers=True).do("merge --continue")
    clashing.check("both b2 c2 new")
    assert set(clashing.ours.deltas("topic")) < set(clashing.ours.deltas())


def test_a_merge_is_given_up_after_its_commit_was_aborted(clashing):
    clashing.do("merge topic", status=1, leftovers=True).do(RESOLVED, "add a.py", leftovers=True)
    clashing.do("commit -m ''", status=1, leftovers=True).do("merge --abort").check("a3 b2 c d")


def test_a_file_merged_from_both_sides_is_recorded_by_the_next_commit(twins):
    twins.commit({"a.py": calling("p", "q", "r")}).do("switch -c topic")
    twins.commit({"a.py": calling("p2", "q", "r")}).do("switch main")
    twins.commit({"a.py": calling("p", "q", "r2")}).do("merge topic")
    twins.check("p2 q r2 b c d", fresh=False)
    twins.commit({"README.md": "More.\n"}).check("p2 q r2 b c d")


@pytest.mark.parametrize("start", ["merge --squash topic", "cherry-pick -n main..topic"])
def test_a_squash(diverged, start):
    diverged.do(start, leftovers=True).do("commit -m squashed").check("a2 b2 c new")
    diverged.do("merge topic").check("a2 b2 c new")


@pytest.mark.parametrize("backend", ["--merge", "--apply"])
def test_a_rebase(diverged, backend):
    diverged.do("switch topic", {"inside/c.py": calling("c2")})
    diverged.do(f"rebase {backend} --autostash main").check("a2 b2 c2 new")


@pytest.mark.parametrize("backend", ["--merge", "--apply"])
def test_a_conflicted_rebase(clashing, backend):
    clashing.do(f"rebase {backend} main topic", status=1, leftovers=True)
    clashing.do("rebase --abort").do(f"rebase {backend} main", status=1, leftovers=True)
    clashing.do(RESOLVED, "add a.py", leftovers=True).do("rebase --continue")
    clashing.commit({"README.md": "More.\n"}).check("both b2 c new")


def plan(monkeypatch, script):
    monkeypatch.setenv("GIT_SEQUENCE_EDITOR", f"sed -i.old -e '{script}'")


@pytest.mark.parametrize(
    ("script", "callers"),
    [
        ("2s/^pick/squash/", "a2 b2 c new"),
        ("s/^pick/reword/", "a2 b2 c new"),
        ("1{h;d;};2G", "a2 b2 c new"),
        ("1d", "a b2 c new"),
    ],
)
def test_an_interactive_rebase(diverged, monkeypatch, script, callers):
    plan(monkeypatch, script)
    diverged.do("rebase -i main topic").check(callers)


def test_a_commit_is_amended_in_a_rebase(diverged, monkeypatch):
    plan(monkeypatch, "1s/^pick/edit/")
    diverged.do("rebase -i main topic", RESOLVED, "commit -a --amend --no-edit")
    diverged.do("rebase --continue").check("both b2 c new")


def test_a_commit_is_split_in_a_rebase(diverged, monkeypatch):
    plan(monkeypatch, "2s/^pick/edit/")
    diverged.do("rebase -i main topic").do("reset HEAD~", leftovers=True)
    diverged.do("commit -am removal", "add new.py", "commit -m addition", "rebase --continue")
    diverged.check("a2 b2 c new")


def test_a_fixup(diverged):
    diverged.do("switch topic", RESOLVED, "commit -a --fixup HEAD~")
    diverged.do("rebase -i --autosquash main").check("both b2 c new")


def test_a_rebase_that_keeps_a_conflicted_merge(clashing):
    clashing.do("merge topic", status=1, leftovers=True).do(RESOLVED, "commit -a --no-edit")
    clashing.do("rebase --rebase-merges --force-rebase main~3", status=1, leftovers=True)
    clashing.do(RESOLVED, "add a.py", leftovers=True).do("rebase --continue")
    clashing.commit({"README.md": "More.\n"}).check("both b2 c new")


def test_pull_with_rebase(twins):
    clones = twins.clone().commit({"a.py": calling("a2")}, "mine")
    twins.commit({"b.py": calling("b2")}, "theirs")
    clones.do({"inside/c.py": calling("c2")}, "pull --rebase --autostash").check("a2 b2 c2 d")


def test_a_picked_commit_is_dropped_by_a_later_rebase(diverged):
    diverged.do("cherry-pick topic~").check("a2 b2 c d")
    diverged.do("rebase main topic").check("a2 b2 c new")


def test_a_conflicted_cherry_pick(clashing):
    clashing.do("cherry-pick topic~", status=1, leftovers=True)
    clashing.do(RESOLVED, "add a.py", leftovers=True).do("cherry-pick --continue")
    clashing.check("both b2 c d")


def test_a_conflict_in_a_series_of_picks(clashing):
    clashing.do("cherry-pick main..topic", status=1, leftovers=True)
    clashing.do(RESOLVED, "add a.py", leftovers=True).do("cherry-pick --continue")
    clashing.commit({"README.md": "More.\n"}).check("both b2 c new")


def test_a_conflict_in_a_series_of_reverts(clashing):
    clashing.commit({"a.py": calling("a4")})
    for repo in clashing.both:
        repo.git("revert", "HEAD~", "HEAD~2", status=1)
        repo.write(RESOLVED).git("add", "a.py")
    clashing.do("revert --continue").commit({"README.md": "More.\n"}).check("both b c d")


def test_revert(diverged):
    diverged.do("switch topic", "revert --no-edit HEAD~").check("a b c new")
    diverged.do("revert HEAD").check("a2 b c new")


def test_a_commit_is_reverted_and_picked_after_its_delta_was_dropped(diverged):
    diverged.ours.graph.compact()
    diverged.do("commit --allow-empty -m compact", "revert --no-edit HEAD~")
    diverged.do("cherry-pick topic~").check("a2 b c d", fresh=False)
    diverged.commit({"README.md": "More.\n"}).check("a2 b c d")


def test_bisect_by_a_question(diverged):
    diverged.do("switch topic").commit({"README.md": "More.\n"}).do("bisect start topic main~2")
    diverged.ours.git("bisect", "run", "sh", "-c", "! git graph find new")
    assert diverged.ours.git("log", "-1", "--format=%s", "refs/bisect/bad") == "two\n"
    diverged.do("bisect reset").check("a2 b c new")


@pytest.mark.parametrize("options", ["", "--3way"])
def test_patches_by_mail(diverged, options):
    diverged.do("format-patch --binary --output={}.mbox main..topic", f"am {options} {{}}.mbox")
    diverged.check("a2 b2 c new")
