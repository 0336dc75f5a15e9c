import os
import random
import sys

import zstandard

SECOND = "from lib import helper\n\n\ndef second():\n    helper()\n"


def changed_in_head(repo):
    return repo.git("show", "--name-status", "--format=").splitlines()


def test_a_commit_gains_one_delta_and_leaves_a_clean_tree(adopted):
    done = adopted.commit({"second.py": SECOND, "lib.py": "def helper():\n    return 2\n"})
    (delta,) = adopted.deltas()
    assert changed_in_head(adopted) == [f"A\t{delta}", "M\tlib.py", "A\tsecond.py"]
    assert (adopted.dirt(), done.stderr) == ("", "")
    assert adopted.graph.status().fresh


def test_a_clone_answers_without_parsing(adopted, tmp_path):
    adopted.commit({"second.py": SECOND})
    answer = adopted.clone(tmp_path / "clone").graph.callers("helper")
    assert [result.id for result in answer] == ["app.py::main", "second.py::second"]
    assert answer.parsed == 0


def test_renames_deletions_reverts_and_prose_need_no_delta(adopted):
    original = (adopted.path / "lib.py").read_bytes()
    adopted.commit({"lib.py": "def helper(): ...\n"})
    before = adopted.deltas()
    adopted.git("mv", "app.py", "cli.py")
    adopted.commit()
    adopted.commit({"lib.py": original})
    adopted.commit({"README.md": "More.\n"})
    adopted.commit({"cli.py": None})
    assert adopted.deltas() == before
    assert adopted.graph.status().fresh


def test_status_names_the_file_of_a_commit_that_skipped_the_hook(adopted, tmp_path):
    adopted.commit({"second.py": SECOND}, "--no-verify")
    assert adopted.json("status")["missing"] == ["second.py"]
    assert "second.py" in adopted.cli("status", "--check", status=1).stdout
    answer = adopted.clone(tmp_path / "clone").graph.callers("helper")
    assert (answer.total, answer.parsed) == (2, 1)


def test_only_staged_content_reaches_the_snapshot(adopted):
    adopted.write({"lib.py": "def staged_name(): ...\n"}).git("add", "lib.py")
    adopted.write({"lib.py": "def unstaged_name(): ...\n", "new.py": "def untracked_name(): ...\n"})
    adopted.git("commit", "-qm", "part")
    with open(adopted.path / adopted.deltas()[0], "rb") as file:
        stored = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True).read()
    assert b"staged_name" in stored
    assert b"unstaged_name" not in stored
    assert b"untracked_name" not in stored


def test_the_hook_does_nothing_without_a_base(repo):
    repo.cli("install")
    repo.commit({"a.py": "x = 1\n"})
    assert changed_in_head(repo) == ["A\ta.py"]


def test_init_works_before_the_first_commit(repo):
    assert repo.json("status")["fresh"] is False
    repo.cli("init")
    repo.commit({"a.py": "x = 1\n"})
    assert repo.json("status", "--check")["files"] == 1


def test_a_repository_cannot_get_its_own_modules_run(adopted):
    trap = f"open({os.fspath(adopted.path / 'ran')!r}, 'w')\n"
    adopted.commit({"msgpack.py": trap, "gitgraph/__init__.py": trap, "tree_sitter.py": trap})
    adopted.write({"lib.py": "def helper(): ...\n"}).cli("callers", "helper")
    assert not (adopted.path / "ran").exists()
    assert adopted.graph.status().fresh


def test_update_adds_what_is_missing_and_then_nothing(adopted):
    adopted.commit({"second.py": SECOND}, "--no-verify")
    first = adopted.graph.update()
    assert (first.parsed, len(first.staged)) == (1, 1)
    assert adopted.graph.update().staged == []
    adopted.git("commit", "-qm", "update")
    assert adopted.graph.status().fresh


def test_compact_gives_the_base_that_init_would(adopted, repo, tmp_path):
    adopted.commit({"second.py": SECOND, "app.py": None})
    report = adopted.graph.compact()
    assert (report.parsed, report.removed) == (0, adopted.deltas())
    adopted.git("commit", "-qm", "compact")
    assert (adopted.deltas(), adopted.dirt()) == ([], "")
    assert adopted.graph.compact().staged == []
    other = adopted.clone(tmp_path / "other")
    other.git("rm", "-rq", ".codegraph")
    other.cli("init")
    assert other.dirt() == ""


def test_the_hook_closes_every_gap_whatever_it_noted_before(adopted):
    chance, settings = random.Random(3), ".codegraph/config.toml"

    def source():
        return {f"m{chance.randrange(4)}.py": f"def f{chance.getrandbits(32)}(): ...\n"}

    def lose_a_delta():
        adopted.commit({**source(), chance.choice(adopted.deltas()): None}, "--no-verify")

    def widen_the_settings():
        adopted.commit({settings: 'exclude = ["hidden*"]\n', "hidden.py": "def h(): ...\n"})
        adopted.commit(source())
        adopted.commit({settings: None}, "--no-verify")

    def go_back():
        adopted.commit(source(), "--no-verify")
        adopted.commit(source())
        adopted.git("reset", "-q", "--hard", "HEAD~")

    def rename_into_a_language():
        adopted.commit({"notes.txt": "def n(): ...\n"})
        adopted.git("mv", "notes.txt", "notes.py")
        adopted.commit({}, "--no-verify")

    def skip_the_hook():
        adopted.commit(source(), "--no-verify")

    for step in (skip_the_hook, lose_a_delta, widen_the_settings, go_back, rename_into_a_language):
        adopted.commit(source())
        step()
        adopted.commit({"README.md": f"{step.__name__}\n"})
        assert adopted.graph.status().missing == [], step.__name__
    assert (adopted.path / ".git/gitgraph/may-lack-records").exists()


def test_the_hook_records_the_files_that_a_new_release_takes_for_sources(adopted):
    earlier = (
        "import sys, gitgraph._version as v; v.__version__ = '0.0.1'\n"
        "from gitgraph._languages import Detector; tag = Detector.tag\n"
        "Detector.tag = lambda self, path: None if path == 'late.py' else tag(self, path)\n"
        "from gitgraph._extract.pool import Pool\n"
        "from gitgraph._git.repository import Repository\n"
        "from gitgraph._reporter import Reporter\n"
        "from gitgraph._snapshot.hook import add_delta\n"
        "with Pool() as pool: add_delta(Repository(), Reporter(), pool)"
    )
    adopted.commit({"late.py": "def late(): ...\n"}, "--no-verify")
    adopted.write({"README.md": "One.\n"}).git("add", "README.md")
    adopted.run(sys.executable, "-c", earlier)
    adopted.commit({}, "--no-verify")
    assert adopted.graph.status().missing == ["late.py"]
    adopted.commit({"README.md": "Two.\n"})
    assert adopted.graph.status().missing == []


def test_the_hook_does_not_fetch_a_noted_tree_that_was_pruned(adopted, tmp_path):
    adopted.git("config", "uploadpack.allowFilter", "true")
    clone = adopted.clone(tmp_path / "clone", "--filter=blob:none")
    clone.cli("install")
    clone.commit({"README.md": "One.\n"})
    clone.commit({"README.md": "Two.\n"})
    tree = clone.git("rev-parse", "HEAD~^{tree}").strip()
    clone.git("reset", "-q", "--hard", "HEAD~2")
    clone.git("reflog", "expire", "--expire=now", "--all")
    clone.git("prune")
    assert not (clone.path / ".git/objects" / tree[:2] / tree[2:]).exists()
    trace = tmp_path / "trace"
    clone.write({"new.py": "def new(): ...\n"}).git("add", "new.py")
    clone.git("commit", "-qm", "new", env={**os.environ, "GIT_TRACE": str(trace)})
    assert " fetch " not in trace.read_text()
    assert clone.graph.status().missing == []
