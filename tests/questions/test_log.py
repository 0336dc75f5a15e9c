"""`log`, with each way of reading objects."""

import subprocess

import pytest

from gitgraph import Graph, Log, UsageError
from gitgraph._git import history
from sandbox import Repo

PRICE = """
def price(item):
    total = item.cost * item.count
    total -= item.discount
    return round(total, 2)
"""
OTHER = "\n\ndef other():\n    return 0\n"


@pytest.fixture(params=["libgit2", "executable"])
def reading(request, monkeypatch):
    if request.param == "executable":
        monkeypatch.setattr(history, "in_process", lambda repository: None)
    else:
        monkeypatch.setattr(history.History, "_from_git", None)


def changes(repo, symbol, **options):
    return [(it.subject, it.change) for it in repo.graph.log(symbol, **options)]


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp("story"))
    repo.git("config", "user.name", "T")
    repo.git("config", "user.email", "t@example.com")
    body = PRICE.replace("item.discount", "item.rebate")
    wider = body.replace("(item)", "(item, currency)")
    renamed = wider.replace("def price", "def charge")
    for message, files in {
        "start": {"shop.py": "def other():\n    return 0\n"},
        "add": {"shop.py": PRICE + OTHER},
        "call": {"app.py": "from shop import price\n\n\ndef main(it):\n    return price(it)\n"},
        "neighbour": {"shop.py": "import os\n" + PRICE + OTHER.replace("other", "another")},
        "edit": {"shop.py": body + OTHER},
        "widen": {"shop.py": wider + OTHER},
        "uncall": {"app.py": "def main(it):\n    price = it.cost\n    return price()\n"},
        "move": {"shop.py": OTHER, "money.py": wider},
        "rename file": {"money.py": None, "lib/cash.py": wider},
        "rename": {"lib/cash.py": renamed},
        "shorten": {"lib/cash.py": renamed.replace("    return round(total, 2)\n", "")},
        "remove": {"lib/cash.py": "RATE = 1\n"},
        "later": {"README": "charge\n"},
    }.items():
        repo.commit(files, message=message)
    return repo


STORY = [
    ("remove", "removed"),
    ("shorten", "body"),
    ("rename", "renamed"),
    ("rename file", "moved"),
    ("move", "moved"),
    ("widen", "signature"),
    ("edit", "body"),
    ("add", "added"),
]


def test_a_removed_symbol_is_followed_through_moves_and_renames(story, reading):
    assert changes(story, "charge") == changes(story, "lib/cash.py::charge") == STORY
    assert changes(story, "charge", rev="HEAD~3") == STORY[2:]
    moved = story.graph.log("charge").results[4]
    assert (moved.old_id, moved.id) == ("shop.py::price", "money.py::price")
    assert moved.commit == story.git("rev-parse", "HEAD~5").strip()


def test_an_old_name_says_what_became_of_it(story):
    assert changes(story, "price") == STORY[2:]
    assert story.graph.log("price").results[0].id == "lib/cash.py::charge"
    assert story.graph.log("never_there").status == "not_found"


def test_callers_come_and_go_and_a_namesake_is_none(story):
    calls = [it for it in story.graph.log("charge", callers=True) if it.callers is not None]
    assert [(it.subject, it.change, it.id, it.callers) for it in calls] == [
        ("uncall", "caller_removed", "app.py::main", 0),
        ("call", "caller_added", "app.py::main", 1),
    ]


def test_pages_join_up_and_results_are_heard_as_they_come(story):
    heard, cursor = [], None
    for _ in range(3):
        page = story.graph.log("charge", limit=3, cursor=cursor, on_result=heard.append)
        assert isinstance(page, Log)
        assert (page.total, page.exact) == (len(STORY), True)
        cursor = page.next
    assert cursor is None
    assert [(it.subject, it.change) for it in heard] == STORY
    with pytest.raises(UsageError, match="cursor"):
        story.graph.log("charge", cursor="3-00000000")


def test_the_command_prints_each_commit_once_with_its_patch(story):
    printed = story.cli("log", "charge", "--patch").stdout
    assert printed.count("T: edit") == 1
    assert "    -    total -= item.discount\n    +    total -= item.rebate\n" in printed
    assert "@@ -3,4 +1,4 @@" in printed
    assert story.cli("log", "never_there", status=1).stdout == ""


def test_a_reader_that_leaves_early_ends_the_walk_quietly(story):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(["gitgraph", "log", "charge"], cwd=story.path, **pipes) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_a_shallow_clone_says_where_it_ends(story, tmp_path, reading):
    subprocess.run(
        ["git", "clone", "-q", "--depth=4", story.path.as_uri(), tmp_path / "c"], check=True
    )
    found = Graph(tmp_path / "c").log("charge")
    assert [it.change for it in found] == ["removed", "body"]
    assert "shallow clone ends at " + story.git("rev-parse", "HEAD~3")[:12] in found.notes[0]


def test_both_sides_of_a_merge_count_and_a_merge_only_if_it_joins_edits(repo, reading):
    repo.commit({"shop.py": PRICE}, message="add")
    repo.git("checkout", "-qb", "topic")
    repo.commit({"shop.py": PRICE.replace("item.cost", "item.net")}, message="theirs")
    repo.git("checkout", "-q", "main")
    repo.commit({"README": "x"}, message="unrelated")
    repo.git("merge", "-q", "topic", "-m", "plain merge")
    assert changes(repo, "price") == [("theirs", "body"), ("add", "added")]
    repo.git("checkout", "-qb", "early", "topic~1")
    repo.commit({"shop.py": PRICE.replace("total, 2", "total, 3")}, message="ours")
    repo.git("merge", "-q", "main", "-m", "joining merge")
    assert {it for it, _ in changes(repo, "price")} == {"joining merge", "ours", "theirs", "add"}


def test_overloads_and_a_renamed_class_are_told_apart(repo):
    one = "    int size(int a) {\n        return a + 1;\n    }\n"
    two = "    int size(String s) {\n        return s.length();\n    }\n"
    repo.commit({"A.java": f"class A {{\n{one}}}\n"}, message="first")
    repo.commit({"A.java": f"class A {{\n{two}{one}}}\n"}, message="second")
    repo.commit({"A.java": f"class B {{\n{two}{one}}}\n"}, message="class")
    assert changes(repo, "A.java:5") == [("class", "moved"), ("first", "added")]
    assert changes(repo, "A.java:2") == [("class", "moved"), ("second", "added")]


def test_a_function_that_was_taken_out_below_is_no_part_of_the_one_above(repo):
    last = "\n\ndef last():\n    pass\n"
    repo.commit({"a.py": PRICE + "\n\ndef twin(item):\n    return round(total, 2)\n" + last})
    repo.commit({"a.py": PRICE + last})
    assert [change for _, change in changes(repo, "price")] == ["added"]


def test_a_move_in_two_commits_is_followed(repo):
    repo.commit({"a.py": PRICE}, message="add")
    repo.commit({"a.py": None}, message="out")
    repo.commit({"b.py": PRICE}, message="in")
    assert changes(repo, "price") == [("in", "moved"), ("add", "added")]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.go", "package a\n\nfunc (c *Cart) Total() int {\n\treturn c.sum + 1\n}\n"),
        (
            "a.rs",
            "impl Cart {\n    // x\n    fn Total(&self) -> u8 {\n        self.sum\n    }\n}\n",
        ),
    ],
)
def test_a_method_outside_its_type_moves_when_that_is_renamed(repo, path, text):
    repo.commit({path: text}, message="add")
    repo.commit({path: text.replace("Cart", "Basket")}, message="rename")
    assert changes(repo, "Total") == [("rename", "moved"), ("add", "added")]


def test_a_copy_is_added_and_not_moved(repo):
    repo.commit({"a.py": PRICE}, message="add")
    repo.commit({"a.py": PRICE + OTHER, "b.py": PRICE}, message="copy")
    assert changes(repo, "b.py::price") == [("copy", "added")]


def test_uncommitted_changes_start_from_the_last_commit(repo):
    repo.write({"a.py": PRICE})
    assert repo.graph.log("price").notes == ["it has not been committed yet"]
    repo.commit(message="add")
    repo.write({"a.py": None, "b.py": PRICE})
    assert changes(repo, "price") == [("add", "added")]
    repo.write({"b.py": None})
    assert changes(repo, "price") == [("add", "added")]


def test_committed_records_spare_parsing_even_after_a_fold(repo, tmp_path):
    repo.commit({"a.py": PRICE})
    repo.adopt()
    for number in range(3):
        repo.commit({"a.py": PRICE.replace("(item)", f"(item, n{number})")})
    repo.cli("compact")
    repo.git("commit", "-qm", "fold")
    found = repo.clone(tmp_path / "clone").graph.log("price")
    assert ([it.change for it in found], found.parsed) == (["signature"] * 3 + ["added"], 0)


def test_a_sha256_repository_has_a_history(tmp_path):
    repo = Repo.create(tmp_path / "r", "--object-format=sha256")
    repo.commit({"d/a.py": PRICE}, message="add")
    repo.commit({"d/a.py": None, "e/a.py": PRICE}, message="move")
    assert changes(repo, "price") == [("move", "moved"), ("add", "added")]


def test_a_file_is_followed_through_its_renames_and_after_its_end(repo):
    repo.commit({"shop.py": PRICE, "other.py": OTHER}, message="add")
    repo.commit({"shop.py": PRICE + "RATE = 1\n"}, message="edit")
    repo.commit({"other.py": ""}, message="neighbour")
    repo.commit({"shop.py": None, "lib/cash.py": PRICE + "RATE = 1\n"}, message="move")
    story = [("move", "moved"), ("edit", "body"), ("add", "added")]
    assert changes(repo, "lib/cash.py") == changes(repo, "shop.py") == story
    repo.write({"lib/cash.py": None})
    assert changes(repo, "lib/cash.py") == story
    repo.commit({}, message="drop")
    assert changes(repo, "lib/cash.py") == [("drop", "removed"), *story]
    assert repo.graph.log("lib/never.py").status == "not_found"
