"""Every question sees the work tree as it is, and leaves it alone."""

import os
import shutil

import pytest

from gitgraph import GitgraphError, Graph
from sandbox import Repo

MAIN, EXTRA = "app.py::main", "extra.py::extra"
CALLER = "from lib import helper\n\n\ndef extra():\n    helper()\n"
NO_CALL = "def main():\n    pass\n"


@pytest.fixture
def asked(adopted):
    assert adopted.callers("helper") == [MAIN]
    return adopted


def test_an_edit_shows_until_it_is_undone(asked):
    asked.write({"app.py": "def added():\n    pass\n"})
    assert asked.graph.find("added").parsed == 1
    assert asked.callers("helper") == []
    asked.git("restore", "app.py")
    answer = asked.graph.find("added")
    assert (answer.status, answer.parsed) == ("not_found", 0)
    assert asked.callers("helper") == [MAIN]


@pytest.mark.parametrize("staged", [False, True])
def test_edits_that_keep_the_size_and_the_time(asked, staged):
    for name in ("aaa", "bbb", "ccc", "ddd"):
        asked.write({"lib.py": f"def {name}():\n    pass\n"})
        assert asked.graph.find(name).total == 1
        if staged:
            asked.git("add", "lib.py")
            assert asked.graph.find(name).total == 1


def test_untracked_files_count_unless_they_are_ignored(asked):
    asked.write({"extra.py": CALLER, "deep/er/more.py": CALLER})
    assert asked.callers("helper") == [MAIN, "deep/er/more.py::extra", EXTRA]
    asked.write({".gitignore": "deep\napp.py\n"})
    assert asked.callers("helper") == [MAIN, EXTRA]
    asked.write({".git/info/exclude": "extra.py\n"})
    assert asked.callers("helper") == [MAIN]
    asked.git("add", "-f", "extra.py")
    assert asked.callers("helper") == [MAIN, EXTRA]


def test_moves_and_deletions_leave_nothing_behind(asked):
    asked.git("mv", "app.py", "moved.py")
    assert asked.graph.find("main").parsed == 0
    assert asked.callers("helper") == ["moved.py::main"]
    (asked.path / "moved.py").rename(asked.path / "again.py")
    assert asked.callers("helper") == ["again.py::main"]
    asked.write({"again.py": None, "lib.py": None})
    assert asked.export() == []


def test_a_file_that_becomes_a_folder(asked):
    asked.write({"app.py": None}).write({"app.py/extra.py": CALLER})
    assert asked.callers("helper") == ["app.py/extra.py::extra"]


def test_the_work_tree_counts_and_not_what_is_staged(asked):
    original = (asked.path / "app.py").read_bytes()
    asked.write({"app.py": NO_CALL}).git("add", "app.py")
    assert asked.callers("helper") == []
    asked.write({"app.py": original})
    assert asked.callers("helper") == [MAIN]
    asked.git("rm", "-qf", "--cached", "app.py")
    assert asked.callers("helper") == [MAIN]


def test_intent_to_add(asked):
    asked.write({"extra.py": CALLER}).git("add", "-N", "extra.py")
    assert asked.callers("helper") == [MAIN, EXTRA]
    asked.write({"extra.py": None})
    assert asked.graph.find("extra.py:1").status == "not_found"


@pytest.mark.parametrize(
    ("flag", "when_absent"), [("--assume-unchanged", []), ("--skip-worktree", [MAIN])]
)
def test_files_that_git_was_told_not_to_watch(asked, flag, when_absent):
    asked.git("update-index", flag, "app.py")
    assert asked.callers("helper") == [MAIN]
    asked.write({"app.py": CALLER})
    assert asked.callers("helper") == ["app.py::extra"]
    asked.write({"app.py": None})
    assert asked.callers("helper") == when_absent


def test_checkout_reset_and_pull(asked, tmp_path):
    clone = asked.clone(tmp_path / "clone")
    assert clone.graph.callers("helper").parsed == 0
    asked.commit({"extra.py": CALLER})
    clone.git("pull", "-q")
    answer = clone.graph.callers("helper")
    assert ([result.id for result in answer], answer.parsed) == ([MAIN, EXTRA], 0)
    clone.git("checkout", "-q", "HEAD~2")
    assert clone.callers("helper") == [MAIN]
    clone.git("reset", "-q", "--hard", "main")
    assert clone.callers("helper") == [MAIN, EXTRA]


def test_a_conflicted_merge(asked):
    asked.git("checkout", "-qb", "side")
    asked.commit({"app.py": CALLER, "lib.py": "def helper():\n    return 2\n"})
    asked.git("checkout", "-q", "main")
    asked.commit({"app.py": NO_CALL, "lib.py": None})
    asked.git("merge", "side", status=1)
    assert asked.graph.find("helper").total == 1
    asked.write({"app.py": CALLER.replace("extra", "merged")})
    assert asked.callers("helper") == ["app.py::merged"]
    asked.write({"lib.py": None})
    assert asked.graph.find("helper").total == 0


@pytest.mark.parametrize("options", [(), ("--depth", "1")])
def test_a_clone_parses_only_what_the_snapshot_lacks(adopted, tmp_path, options):
    adopted.commit({"extra.py": CALLER, "more.py": NO_CALL}, "--no-verify")
    clone = adopted.clone(tmp_path / "clone", *options)
    clone.write({"more.py": "edited = 1\n"})
    assert clone.json("callers", "helper")["index"]["parsed"] == 2
    clone.commit({"README.md": "Other words.\n"})
    assert clone.json("callers", "helper")["index"]["parsed"] == 0


def test_an_edit_of_a_body_relinks_only_its_file(asked):
    asked.write({"extra.py": CALLER}).export()
    asked.write({"lib.py": b"\n\n# Moved.\n" + b'def helper():\n    "Doc."\n    return 1\n'})
    answer = asked.graph.callers("helper")
    assert ([result.id for result in answer], answer.parsed) == ([MAIN, EXTRA], 1)
    assert answer.linked <= 1
    asked.write({"extra.py": CALLER + "    helper()\n"})
    answer = asked.graph.callers("helper")
    assert (answer.total, answer.parsed, answer.linked) == (3, 1, 1)
    assert asked.graph.callers("helper").linked == 0


def test_a_name_that_appears_later_is_linked(asked):
    asked.write({"extra.py": "from lib import later\nlater()\n"}).export()
    asked.write({"lib.py": "def later():\n    pass\n"})
    assert asked.callers("later") == ["extra.py::<module>"]


def test_nested_work_trees_see_their_own_code_and_share_records(asked):
    asked.git("worktree", "add", "-q", "inner")
    inner = Repo(asked.path / "inner").write({"extra.py": CALLER})
    assert inner.callers("helper") == [MAIN, EXTRA]
    assert asked.callers("helper") == [MAIN]
    answer = asked.write({"extra.py": CALLER}).graph.callers("helper")
    assert (answer.total, answer.parsed) == (2, 0)


def test_a_bare_repository_answers_for_head(adopted, tmp_path):
    bare = adopted.clone(tmp_path / "bare.git", "--bare")
    answer = bare.graph.callers("helper")
    assert ([result.text for result in answer], answer.parsed) == (["return helper()"], 0)
    adopted.commit({"extra.py": CALLER})
    adopted.git("push", "-q", bare.path, "main")
    assert bare.callers("helper") == [MAIN, EXTRA]


def test_before_the_first_commit(repo, tmp_path):
    assert repo.json("find", "main", status=1)["status"] == "not_found"
    assert repo.write({"app.py": NO_CALL}).json("find", "main")["total"] == 1
    assert not (repo.path / ".git/index").exists()
    assert Repo.create(tmp_path / "bare.git", "--bare").export() == []


def test_outside_a_repository(tmp_path):
    assert Repo(tmp_path).json("find", "main", status=128)["status"] == "error"
    with pytest.raises(GitgraphError):
        Graph(tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_a_git_directory_named_by_the_environment(adopted, tmp_path):
    shutil.move(adopted.path / ".git", tmp_path / "apart")
    adopted.write({"extra.py": CALLER, "sub/note.txt": ""})
    env = {**os.environ, "GIT_DIR": "../../apart", "GIT_WORK_TREE": ".."}
    assert adopted.json("callers", "helper", cwd="sub", env=env)["total"] == 2
    env = {**os.environ, "GIT_DIR": "../apart"}
    assert adopted.json("callers", "helper", env=env)["total"] == 2


@pytest.mark.parametrize("setting", ["core.splitIndex", "core.untrackedCache", "core.ignoreStat"])
def test_questions_write_only_to_the_cache(adopted, setting):
    def state():
        files = [p for p in adopted.path.rglob("*") if "gitgraph" not in p.parts[-2:]]
        return {p: p.read_bytes() for p in files if p.is_file()}

    adopted.git("config", setting, "true")
    adopted.write({"extra.py": CALLER}).git("add", "extra.py")
    adopted.write({"extra.py": CALLER + "    helper()\n"})
    os.utime(adopted.path / "lib.py", (1, 1))
    before = state()
    assert adopted.callers("helper") == [MAIN, EXTRA, EXTRA]
    assert state() == before
    adopted.write({".git/index.lock": b"", "app.py": NO_CALL})
    assert adopted.callers("helper") == [EXTRA, EXTRA]
    assert (adopted.path / ".git/index.lock").read_bytes() == b""


def test_edits_of_the_settings_apply_at_once(repo):
    repo.commit({"lib.py": "def helper():\n    pass\n", "extra.py": CALLER + "# Long.\n" * 999})
    for settings in ('exclude = ["extra.py"]\n', "[limits]\nmax_file_bytes = 2000\n"):
        assert repo.callers("helper") == [EXTRA]
        assert repo.write({".codegraph/config.toml": settings}).callers("helper") == []
        repo.write({".codegraph/config.toml": None})
    assert repo.callers("helper") == [EXTRA]


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_a_sparse_checkout_answers_for_the_whole_tree(adopted, index):
    adopted.commit({"far/extra.py": CALLER, "near/a.py": NO_CALL})
    adopted.git("sparse-checkout", "set", "--cone", index, "near")
    answer = adopted.graph.callers("helper")
    assert ([result.text for result in answer], answer.parsed) == (
        ["return helper()", "helper()"],
        0,
    )
    assert adopted.write({"far/extra.py": NO_CALL}).callers("helper") == [MAIN]
    assert adopted.write({"far/extra.py": None}).callers("helper") == [MAIN, "far/extra.py::extra"]
