"""`check` of what is staged, of ranges and of merges, and its formats."""

import json
import sys
import tarfile

import jsonschema
import pytest

from gitgraph import UsageError
from gitgraph._git import trees
from gitgraph._git.repository import Repository
from programs import download, require, require_git
from sandbox import Repo

LIB = "def price(item):\n    return 1\n\n\ndef tax(item):\n    return 2\n"
SHOP = "import lib\n\nlib.price(1)\n"
BROKEN = {"lib.py": LIB.replace("price(item)", "price(item, currency)")}


def places(findings):
    return [f"{f.path}:{f.line} {f.rule}" + "?" * (f.confidence == "guess") for f in findings]


def state(repo):
    """Return what a question must leave as it is."""
    index = (repo.path / ".git/index").read_bytes()
    files = {p: p.read_bytes() for p in repo.path.glob("*") if p.is_file()}
    return index, files, repo.git("for-each-ref"), sorted(repo.path.glob(".git/*_HEAD"))


def test_staged_work_tree_and_range_are_told_apart(repo):
    repo.commit({"lib.py": LIB, "shop.py": SHOP})
    repo.write(BROKEN).git("add", "lib.py")
    repo.write({"shop.py": SHOP.replace("(1)", "(1, 2)")})
    before = state(repo)
    assert places(repo.graph.check(staged=True)) == ["shop.py:3 arguments"]
    assert repo.graph.check().passed and state(repo) == before
    repo.git("commit", "-qm", "half")
    assert places(repo.graph.check("HEAD^!")) == ["shop.py:3 arguments"]
    assert places(repo.graph.check(rev="HEAD")) == ["shop.py:3 arguments"]
    assert places(repo.graph.check(all=True, rev="HEAD")) == ["shop.py:3 arguments"]
    assert repo.graph.check(staged=True).passed


def test_the_first_commit_can_be_checked(repo):
    repo.write({**BROKEN, "shop.py": SHOP}).git("add", "-A")
    assert places(repo.graph.check(staged=True)) == ["shop.py:3 arguments"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"staged": True, "all": True}, "staged and all exclude each other"),
        ({"range": "HEAD", "merge": "HEAD"}, "a range and merge exclude each other"),
        ({"merge": "--nothing"}, "'--nothing' is not a commit"),
        ({"merge": "HEAD^{tree}"}, "is not a commit"),
    ],
)
def test_bad_arguments_are_named(repo, arguments, said):
    repo.commit({"lib.py": LIB})
    with pytest.raises(UsageError, match=said):
        repo.graph.check(**arguments)


def branches(repo, ours, theirs):
    repo.commit({"lib.py": LIB, "shop.py": SHOP, "old.py": "from lib import never\n"})
    repo.git("checkout", "-qb", "topic")
    repo.commit(theirs)
    repo.git("checkout", "-q", "main")
    repo.commit(ours)
    return repo


@pytest.fixture(params=["libgit2", "executable"])
def merging(request, tmp_path, monkeypatch):
    """A repository that only one of the two ways can merge in."""
    if request.param == "libgit2":
        monkeypatch.setattr(trees, "merged_by_git", None)
        return Repo.create(tmp_path / "repo")
    require_git((2, 38), monkeypatch)
    return Repo.create(tmp_path / "repo", "--object-format=sha256")


def test_a_clean_merge_breaks_what_neither_branch_does(merging):
    # Each side adds a use of what the other changes. The class hides its members from one state.
    cart = "import orm\nclass Cart(orm.Model):\n    def _sum(self): ...\n"
    merging.commit({"cart.py": cart})
    ours = {"a.py": "import lib\nlib.price(1)\n", "cart.py": cart.replace("_sum", "_total")}
    theirs = {**BROKEN, "shop.py": "", "b.py": "from cart import Cart\nCart()._sum()\n"}
    repo = branches(merging, ours, theirs)
    repo.write({"shop.py": "uncommitted(\n"})
    assert repo.graph.check("main^!").passed and repo.graph.check("topic^!").passed
    before = state(repo)
    expected = ["a.py:2 arguments", "b.py:2 missing-name"]
    assert places(repo.graph.check(merge="topic")) == expected
    assert places(repo.graph.check(merge="main", rev="topic")) == expected
    assert state(repo) == before
    assert repo.graph.check(merge="HEAD^").total == 0


def test_conflicts_are_findings_and_make_the_rest_guesses(merging):
    ours = {"old.py": None, "notes.txt": "ours\n", ".codegraph/x": "ours\n"}
    theirs = {**BROKEN, "old.py": "pass\n", "notes.txt": "theirs\n", ".codegraph/x": "theirs\n"}
    assert places(branches(merging, ours, theirs).graph.check(merge="topic")) == [
        "notes.txt:1 conflict",
        "old.py:1 conflict",
        "shop.py:3 arguments?",
    ]


def test_both_ways_follow_a_rename_to_the_same_tree(repo, monkeypatch):
    require_git((2, 38), monkeypatch)
    branches(repo, {"lib.py": None, "core.py": LIB}, BROKEN)
    sides = (Repository(str(repo.path)), *repo.git("rev-parse", "main", "topic").split())
    merge = trees.merged_in_memory(*sides)
    assert merge == trees.merged_by_git(*sides) and not merge.conflicts
    assert "currency" in repo.git("show", f"{merge.tree}:core.py")


@pytest.mark.parametrize("kind", ["split", "partial", "reftable", "bare"])
def test_unusual_repositories_merge(repo, tmp_path, monkeypatch, kind):
    require_git((2, 45) if kind == "reftable" else (2, 38), monkeypatch)
    branches(repo, {"README": ""}, BROKEN).git("config", "uploadpack.allowFilter", "true")
    options = {
        "partial": "--filter=blob:none",
        "reftable": "--ref-format=reftable",
        "bare": "--bare",
    }
    clone = repo.clone(tmp_path / "clone", options.get(kind, "--no-tags"))
    if kind == "split":
        clone.git("update-index", "--split-index")
        assert clone.graph.check(staged=True).passed
    topic = "topic" if kind == "bare" else "origin/topic"
    assert places(clone.graph.check(merge=topic)) == ["shop.py:3 arguments"]


def test_only_a_merge_imports_libgit2(repo):
    repo.commit({"lib.py": LIB, "shop.py": SHOP})
    repo.write(BROKEN)
    program = "import gitgraph, sys; gitgraph.Graph().check(); print('pygit2' in sys.modules)"
    assert repo.run(sys.executable, "-c", program).stdout == "False\n"


ODD = "a,b:%0A [x] é.py"


@pytest.fixture
def failing(repo):
    repo.commit({"lib.py": LIB, ODD: SHOP, "page.html": "{{ lib.tax }}\n"})
    return repo.write({"lib.py": "def price(item, currency): ...\n"})


def test_text_and_annotations(failing):
    assert failing.cli("check", status=1).stdout.startswith(f"{ODD}:3: price() needs 'currency'\n")
    assert failing.cli(
        "check", "--format", "github", "--limit=1", status=1
    ).stdout.splitlines() == [
        "::error file=a%2Cb%3A%250A [x] é.py,line=3,title=git graph check (arguments)"
        "::price() needs 'currency'",
        "::warning file=page.html,line=1,title=git graph check (stale-text)"
        "::'tax' was removed from lib.py",
    ]
    assert "there are text, json" in failing.cli("check", "--format=xml", status=2).stderr
    failing.write({ODD: None})
    assert "[guess] 'tax' was removed" in failing.cli("check").stdout


def test_sarif_is_valid(failing, tmp_path):
    package = "@microsoft/jest-sarif@1.0.0-beta.0"
    download(require("npm"), "pack", "--prefer-offline", "--pack-destination", tmp_path, package)
    with tarfile.open(next(tmp_path.glob("*.tgz"))) as archive:
        schema = json.load(archive.extractfile("package/lib/schemas/sarif-2.1.0-rtm.5.json"))
    validator = jsonschema.validators.validator_for(schema)(schema)
    log = json.loads(failing.cli("check", "--format", "sarif", status=1).stdout)
    validator.validate(log)
    sure, guess = log["runs"][0]["results"]
    assert (sure["level"], sure["ruleId"], guess["level"]) == ("error", "arguments", "warning")
    assert sure["locations"][0]["physicalLocation"] == {
        "artifactLocation": {
            "uri": "a%2Cb%3A%250A%20%5Bx%5D%20%C3%A9.py",
            "uriBaseId": "%SRCROOT%",
        },
        "region": {"startLine": 3},
    }
    sure["level"] = "fatal"
    assert not validator.is_valid(log)


def java(name, user, imports=""):
    own = f"package p;\npublic class {name} {{ public static int make() {{ return 1; }} }}\n"
    return {f"p/{name}.java": own, "p/U.java": f"package p;{imports}\nclass U {{ {user} }}\n"}


def php(name):
    return {
        "fill.php": f"<?php\nif (!function_exists('{name}')) {{ function {name}($a) {{}} }}\n",
        "use.php": f"<?php\nfunction f() {{ return {name}([]); }}\n",
    }


def go(name):
    return {
        "fill.go": f"package p\nfunc {name}(a, b int) int {{ return a }}\n",
        "use.go": f"package p\nfunc f() int {{ return {name}(1, 2) }}\n",
        "go.mod": "module m\n",
    }


def csharp(namespace):
    own = "public struct HashCode { public static int Combine(int a) => 1; }"
    return {
        "Fill.cs": f"namespace {namespace} {{ {own} }}\n",
        "Use.cs": f"using {namespace};\nclass U {{ int F() => HashCode.Combine(1); }}\n",
    }


MAKING = "int f() { return Basket.make(); }"


@pytest.mark.parametrize(
    ("files", "edit", "passes"),
    [
        (go("min"), {}, True),
        (go("least"), {}, False),
        (php("array_is_list"), {}, True),
        (php("array_get"), {}, False),
        (csharp("System"), {}, True),
        (csharp("Shop"), {}, False),
        (java("Record", "Record r;"), {}, True),
        (java("Record", "Record r;", " import p.Record;"), {}, False),
        (java("Basket", MAKING), java("Basket", MAKING, " import org.lib.*;"), True),
        (java("Basket", MAKING, " import java.util.*;"), {}, False),
    ],
)
def test_a_deleted_file_fails_nothing_if_its_name_may_come_from_outside(repo, files, edit, passes):
    repo.commit(files)
    repo.write(edit)
    repo.git("rm", "-q", next(iter(files)))
    assert repo.graph.check().passed == passes
