import pytest

from gitgraph import Graph, UsageError

LIB = """
def helper(x):
    total = x + 1
    total *= 2
    return total


def spare():
    return 2


class Cart:
    def add(self, item):
        return helper(item)
"""
APP = """
from lib import Cart, spare


def main():
    spare()
    Cart().add(1)
"""


@pytest.fixture
def shop(repo):
    repo.commit({"lib.py": LIB, "app.py": APP})
    return repo


def diff(repo, files):
    repo.commit(files)
    return Graph(repo.path).diff("HEAD~", "HEAD")


def changes(answer):
    return {result.id: result.change for result in answer}


def dangling(answer):
    return [(site.path, site.line, site.target, site.confidence) for site in answer.dangling]


def test_moving_lines_is_no_change(shop):
    helper, spare, cart = LIB.split("\n\n\n")
    moved = "\n\n".join(["# A remark.", cart, spare.replace(":\n", ":\n\n    # Why.\n"), helper])
    answer = diff(shop, {"lib.py": moved.replace("\n", "\r\n").encode()})
    assert (answer.total, answer.uncovered) == (0, [])


def test_each_kind_of_change(shop):
    edited = LIB.replace("x + 1", "x + 2").replace("item):", "item, count=1):")
    answer = diff(shop, {"lib.py": edited.replace("spare", "extra")})
    assert changes(answer) == {
        "lib.py::helper": "body",
        "lib.py::spare": "removed",
        "lib.py::extra": "added",
        "lib.py::Cart.add": "signature",
    }
    assert answer.results[-1].old_signature == "add(self, item)"
    assert dangling(answer) == [
        ("app.py", 1, "lib.py::spare", "resolved"),
        ("app.py", 5, "lib.py::spare", "resolved"),
    ]


def test_indentation_and_the_inside_of_strings_count(repo):
    before = 'def f(a):\n    if a:\n        a()\n    a()\n\n\ndef g():\n    return """\n# x\n"""\n'
    repo.commit({"a.py": before})
    after = before.replace("a()\n    a()", "a()\n        a()").replace("# x", "# y")
    assert changes(diff(repo, {"a.py": after})) == {"a.py::f": "body", "a.py::g": "body"}


def test_a_removed_method_leaves_its_call_dangling(shop):
    answer = diff(shop, {"lib.py": LIB.replace("def add", "def put")})
    assert dangling(answer) == [("app.py", 6, "lib.py::Cart.add", "resolved")]


def test_a_call_that_now_finds_an_inherited_method_does_not_dangle(shop):
    answer = diff(
        shop, {"lib.py": LIB.replace("Cart", "Base") + "\n\nclass Cart(Base):\n    pass\n"}
    )
    assert changes(answer)["lib.py::Base.add"] == "moved"
    assert dangling(answer) == []


def test_a_name_that_is_now_imported_from_outside_does_not_dangle(shop):
    app = APP.replace(", spare", "\nfrom elsewhere import spare")
    assert dangling(diff(shop, {"lib.py": LIB.replace("spare", "extra"), "app.py": app})) == []


def test_a_renamed_file_moves_its_symbols(shop):
    answer = diff(shop, {"lib.py": None, "core.py": LIB.replace("x + 1", "x + 2")})
    assert set(changes(answer).values()) == {"moved"}
    assert all(result.old_id == result.id.replace("core", "lib") for result in answer)
    assert ("app.py", 5, "lib.py::spare", "resolved") in dangling(answer)
    shop.commit({"app.py": APP.replace("lib", "core")})
    assert Graph(shop.path).diff("HEAD~2", "HEAD").dangling == []


def test_an_overload_in_front_is_the_only_change(repo):
    old = "class A {\n  void f(int a) {}\n}\n"
    repo.commit({"A.java": old})
    answer = diff(repo, {"A.java": old.replace("{\n", "{\n  void f() {}\n")})
    assert [(result.change, result.line) for result in answer] == [("added", 2)]


def test_a_file_that_cannot_be_read_has_not_lost_its_symbols(shop):
    answer = diff(shop, {"lib.py": b"\0\1\2" * 50, "notes.xyz": "text"})
    assert (answer.total, answer.uncovered) == (0, ["lib.py", "notes.xyz"])


def test_pages_and_wrong_revisions(shop):
    whole = diff(shop, {"new.py": LIB})
    graph = Graph(shop.path)
    first = graph.diff("HEAD~", "HEAD", limit=2)
    rest = graph.diff("HEAD~..HEAD", limit=0, cursor=first.next)
    assert (len(first.results), [*first, *rest]) == (2, whole.results)
    for wrong in ("nowhere", "--all", "", "^HEAD"):
        with pytest.raises(UsageError):
            graph.diff(wrong, "HEAD")


def test_the_command_ignores_the_work_tree_and_the_snapshot(adopted):
    adopted.commit({"lib.py": "def helper(a):\n    return 1\n"})
    adopted.write({"lib.py": "", "sub/x.py": ""})
    done = adopted.cli("diff", "HEAD~", "HEAD", cwd="sub")
    assert (done.stdout, done.stderr) == (
        "../lib.py:1: helper: signature: helper() => helper(a)\n",
        "",
    )
    assert adopted.json("diff", "HEAD~", "HEAD")["counts"]["signature"] == 1


@pytest.mark.parametrize(
    ("path", "gone", "rest"),
    [
        ("a.py", "def old(): pass\n", "def user():\n    old()\n"),
        ("a.ts", "function old() {}\n", "function user() {\n  old();\n}\n"),
        ("a.go", "package a\nfunc old() {}\n", "func user() {\n  old()\n}\n"),
        ("a.rs", "fn old() {}\n", "fn user() {\n  old();\n}\n"),
        ("a.c", "void old(void) {}\n", "void user(void) {\n  old();\n}\n"),
        ("a.rb", "def old; end\n", "def user\n  old()\nend\n"),
        ("A.java", "class A {\n void old() {}\n", " void user() {\n  old();\n }\n}\n"),
    ],
)
def test_a_call_in_the_same_file_dangles(repo, path, gone, rest):
    repo.commit({path: (gone + rest).encode()})
    answer = diff(repo, {path: (gone.replace("old", "fresh") + rest).encode()})
    assert [(site.line, site.confidence) for site in answer.dangling] == [
        (gone.count("\n") + 2, "resolved")
    ]


def test_an_edited_call_dangles_but_not_one_of_a_parameter(repo):
    repo.commit({"a.py": "def old(): pass\ndef a():\n    old()\ndef b():\n    old()\n"})
    answer = diff(repo, {"a.py": "def a():\n    old(1)\ndef b(old):\n    old()\n"})
    assert dangling(answer) == [("a.py", 2, "a.py::old", "guess")]


OLD = "def old(): pass\n"
CALLER = "from lib import old\ndef user():\n    old()\n"


@pytest.mark.parametrize(
    ("before", "after", "places"),
    [
        pytest.param(
            {"lib/__init__.py": "from lib.a import old\n", "lib/a.py": OLD, "app.py": CALLER},
            {"lib/__init__.py": "\n"},
            [("app.py", 1), ("app.py", 3)],
            id="a dropped re-export",
        ),
        pytest.param(
            {"lib.py": OLD, "app.py": CALLER},
            {"app.py": "def user():\n    old()\n"},
            [("app.py", 2)],
            id="a dropped import",
        ),
        pytest.param(
            {"lib.py": OLD, "app.py": CALLER},
            {"app.py": "import lib\ndef user():\n    lib.old()\n"},
            [],
            id="an import written another way",
        ),
        pytest.param(
            {"a.py": "class B:\n    def m(self): pass\nclass C(B): pass\nC().m()\n"},
            {"a.py": "class B:\n    def m(self): pass\nclass C: pass\nC().m()\n"},
            [("a.py", 4)],
            id="a dropped base",
        ),
        pytest.param(
            {"lib.py": OLD, "other.py": OLD},
            {"lib.py": "\n", "app.py": CALLER},
            [("app.py", 1), ("app.py", 3)],
            id="a new caller",
        ),
        pytest.param(
            {"lib.py": OLD, "app.py": CALLER},
            {"lib.py": "\n", "app.py": None, "main.py": CALLER},
            [("main.py", 1), ("main.py", 3)],
            id="a caller in a renamed file",
        ),
        pytest.param(
            {"lib.py": OLD, "app.py": "from lib import old as _old\ndef old():\n    _old()\n"},
            {"lib.py": "\n"},
            [("app.py", 1), ("app.py", 3)],
            id="an alias beside a namesake",
        ),
        pytest.param(
            {
                "a.ts": "export function f() {}\n",
                "index.ts": 'export * from "./a";\n',
                "b.ts": 'import { f } from "./index";\nf();\n',
            },
            {"index.ts": "export {};\n"},
            [("b.ts", 1), ("b.ts", 2)],
            id="a dropped wildcard",
        ),
    ],
)
def test_other_ways_to_break_a_use(repo, before, after, places):
    repo.commit(before)
    assert [site[:2] for site in dangling(diff(repo, after))] == places
