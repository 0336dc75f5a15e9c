"""JSON, text, pages and exit statuses, which scripts are written against."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from gitgraph import UsageError


@pytest.fixture
def popular(repo):
    callers = "".join(f"def caller{n}():\n    f()\n    f()\n" for n in range(1500))
    return repo.write({"a.py": "def f():\n    pass\n", "b.py": "from a import f\n" + callers})


def test_the_json_of_an_answer(shop):
    shop.export()
    body = shop.json("callers", "check", "--limit", "0")
    assert body == shop.graph.callers("check").to_json()
    assert (body["status"], body["total"], body["next"]) == ("ok", 2, None)
    assert body["index"]["parsed"] == 0
    assert body["results"][1] == {
        "id": "shop/cart.py::Cart.add", "name": "add", "kind": "method", "path": "shop/cart.py",
        "line": 3, "confidence": "resolved", "text": "return check(item)",
    }  # fmt: skip


def test_text_reads_like_grep(shop):
    assert shop.cli("callers", "Cart.add").stdout == (
        "main.py:6: add: Cart().add(check(2))\nmain.py:5: add [guess]: thing.add(1)\n"
    )
    assert shop.cli("find", "Cart").stdout == "shop/cart.py:1: shop/cart.py::Cart: class Cart:\n"
    assert shop.cli("callers", "Cart", cwd="shop").stdout.startswith("../main.py:6: ")
    assert shop.cli("callers", "Cart", "--full-name", cwd="shop").stdout.startswith("main.py:6: ")


def test_remarks_go_to_stderr(shop):
    typo, uncalled = shop.cli("callers", "chekc", status=1), shop.cli("callers", "clear")
    assert typo.stdout == uncalled.stdout == ""
    assert "did you mean shop/cart.py::check" in typo.stderr
    assert "has no callers" in uncalled.stderr
    assert "matches 2 symbols" in shop.cli("callees", "add", status=1).stderr


@pytest.mark.parametrize(
    "arguments",
    [
        (),
        ("",),
        ("check", "--nonsense"),
        ("check", "--limit", "many"),
        ("check", "--limit", "-1"),
        ("check", "--cursor", "nonsense"),
    ],
)
def test_wrong_usage(shop, arguments):
    assert shop.json("callers", *arguments, status=2)["status"] == "error"


@pytest.mark.parametrize("question", [("context", "check add"), ("overview",), ("search", "add")])
def test_ranked_answers_take_a_limit(shop, question):
    whole = shop.json(*question, "--limit", "0")["results"]
    assert len(whole) > 1
    assert shop.json(*question, "--limit", "1")["results"] == whole[:1]
    assert shop.json(*question, "--limit", "-1", status=2)["status"] == "error"


def test_pages_cover_every_site_once(popular):
    graph = popular.graph
    first = graph.callers("f")
    assert (len(first.results), first.total) == (200, 3000)
    assert "showing 200 of 3000" in popular.cli("callers", "f").stderr
    results, cursor = first.results, first.next
    while cursor:
        page = graph.callers("f", limit=1400, cursor=cursor)
        results, cursor = results + page.results, page.next
    assert results == graph.callers("f", limit=0).results


def test_a_cursor_outlives_the_cache_but_not_the_results(shop):
    shop.export()
    shop.write({"a.py": "from shop.cart import check\ncheck(1)\n"})
    cursor = shop.graph.callers("check", limit=2).next
    shutil.rmtree(shop.path / ".git/gitgraph")
    assert len(shop.json("callers", "check", "--cursor", cursor)["results"]) == 1
    with pytest.raises(UsageError, match="changed"):
        shop.write({"a.py": None}).graph.callers("check", cursor=cursor)


@pytest.mark.parametrize("arguments", [("export",), ("callers", "f", "--limit", "0", "--json")])
def test_a_closed_pipe_is_no_error(popular, arguments):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(["gitgraph", *arguments], cwd=popular.path, **pipes) as process:
        assert process.stdout.read(1) == b"{"
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_control_characters_stay_text(repo):
    path = "a\x1b[31m\n\udcff::b.py"
    repo.write({path: "def f():\n    f()  # \x1b[2J \u202e\x9b\n".encode()})
    assert repo.cli("callers", "f").stdout == (
        '"a\\x1b[31m\\n\\xff::b.py":2: f: f()  # \\x1b[2J \\u202e\\x9b\n'
    )
    assert "\x1b" not in repo.cli("find", "f").stdout + repo.cli("find", path, status=1).stderr
    assert repo.json("callers", f"{path}::f")["results"][0]["path"] == path


def test_the_records_of_an_export(shop):
    lines = shop.cli("export", "--format", "jsonl").stdout.splitlines()
    records = [json.loads(line) for line in lines]
    assert records == shop.export()
    add = "shop/cart.py::Cart.add"
    symbols = {record["id"]: record for record in records if record["type"] == "symbol"}
    assert symbols[add] == {
        "type": "symbol", "id": add, "name": "add", "kind": "method",
        "parent": "shop/cart.py::Cart", "path": "shop/cart.py", "line": 2, "end_line": 3,
        "language": "python", "signature": "add(self, item)",
    }  # fmt: skip
    assert {
        "type": "edge", "kind": "calls", "from": add, "to": "shop/cart.py::check",
        "path": "shop/cart.py", "line": 3, "confidence": "resolved",
    } in records  # fmt: skip
    assert all({r["from"], r["to"]} <= symbols.keys() for r in records if r["type"] == "edge")
    shop.cli("export", "--format", "nonsense", status=2)


def test_an_export_depends_on_the_sources_alone(shop, tmp_path):
    shop.callers("check")
    shop.adopt().commit({"a.py": "from shop.cart import *\nCart().add(check(1))\n"})
    shop.callers("Cart.add")
    clone = shop.clone(tmp_path / "clone")
    first = shop.cli("export", env={**os.environ, "PYTHONHASHSEED": "1"}).stdout
    assert first == clone.cli("export", env={**os.environ, "PYTHONHASHSEED": "2"}).stdout
    assert shop.export() == shop.export_from_nothing(tmp_path / "new")


@pytest.mark.parametrize("question", ["find", "callers", "callees"])
def test_a_repeated_question_imports_little(shop, question):
    shop.write({"edited.py": "x = 1\n"})
    env = {**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
    first, again = (shop.cli(question, "Cart.add", env=env).stderr for _ in range(2))
    assert "msgpack" in first
    for heavy in ("msgpack", "zstandard", "gitgraph._link", "typer", "tree_sitter", "pygit2"):
        assert heavy not in again
