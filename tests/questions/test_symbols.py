"""The ways to name a symbol, and what comes back when they name none or several."""

import pytest

ADD = "shop/cart.py::Cart.add"


def found(repo, text, **options):
    return [result["id"] for result in repo.json("find", text, **options)["results"]]


def test_every_form_of_symbol(shop):
    graph = shop.graph
    for text in (
        ADD, "Cart.add", "Cart::add", "Cart.add()", " Cart.add\n", "cart.Cart.add",
        "shop.cart.Cart.add", "shop/cart.py::add", "shop/cart.py:2", "shop/cart.py:3",
        "shop/cart.py:3:", "./shop/cart.py:2", "shop\\cart.py:2", f"{shop.path}/shop/cart.py:2",
        "shop/cart.py:3:9", "shop/cart.py:3:9:", "shop/cart.py#L3", "shop/cart.py#L2-L3",
    ):  # fmt: skip
        assert [result.id for result in graph.find(text)] == [ADD], text


def test_near_misses_are_not_answered_with_another_symbol(shop):
    graph = shop.graph
    for text in (
        "cart.add.x", "art.add", "Other.add", "main.py::clear", "nowhere.py::check", "CHECK",
        "shop/cart.py:999", "shop/cart.py:0", "%", "::", ".", "a\0b", "\udcff", "\ud800", "' OR 1",
    ):  # fmt: skip
        answer = graph.callers(text)
        assert (answer.status, answer.results) == ("not_found", []), text


def test_not_found_ambiguous_and_no_callers_are_different_answers(shop):
    typo = shop.json("callers", "chekc", status=1)
    assert (typo["status"], typo["suggestions"]) == ("not_found", ["shop/cart.py::check"])
    ambiguous = shop.json("callers", "add", status=1)
    ids = [result["id"] for result in ambiguous["results"]]
    assert (ambiguous["status"], ids) == ("ambiguous", ["main.py::add", ADD])
    assert [shop.graph.callers(symbol).symbol for symbol in ids] == ids
    uncalled = shop.json("callers", "clear")
    assert (uncalled["status"], uncalled["results"], uncalled["total"]) == ("ok", [], 0)


def test_namesakes_in_one_file_keep_their_ids_when_lines_move(repo):
    source = "import os\nif os.name:\n    def f(): pass\nelse:\n    def f(): pass\n"
    for text in (source, "import sys\n" + source):
        answer = repo.write({"a.py": text}).graph.find("f")
        assert [result.id for result in answer] == ["a.py::f", "a.py::f#2"]
        for result in answer:
            assert repo.graph.find(result.id).results == [result]


def test_paths_from_a_subfolder(shop):
    assert found(shop, "cart.py:2", cwd="shop") == found(shop, ADD, cwd="shop") == [ADD]
    shop.write({"shop/main.py": "\n" + "import os\n" * 3 + "def add():\n    pass\n"})
    assert found(shop, "main.py::add", cwd="shop") == ["main.py::add"]
    assert found(shop, "./main.py:4", cwd="shop") == ["shop/main.py::add"]
    assert shop.json("callers", "main.py:4", cwd="shop", status=1)["status"] == "ambiguous"


@pytest.mark.parametrize("path", [" a.py", "a b.py", "é.py", "a#2.py", "[a]%.py", "a.b/c.py"])
def test_ids_with_odd_paths_can_be_sent_back(repo, path):
    (result,) = repo.write({path: "def f():\n    f()\n"}).graph.find("f")
    assert repo.callers(result.id) == [f"{path}::f"]


def test_a_skipped_file_is_named(repo):
    answer = repo.write({"a.py": b"\0\1\2\3" * 99}).graph.find("a.py::f")
    assert (answer.status, answer.skipped) == ("not_found", 1)
    assert answer.notes[0].startswith("a.py is skipped")


def test_the_mark_of_a_private_name_is_not_that_of_a_namesake(repo):
    source = "export class Bus {\n  #send() {}\n  #drop() {}\n  run() { this.#send(); }\n}\n"
    repo.commit({"bus.js": source})
    for text in ("#send", "Bus.#send", "bus.Bus.#send", "bus.js::Bus.#send", "Bus##send"):
        assert [result.id for result in repo.graph.find(text)] == ["bus.js::Bus.#send"], text
    assert repo.graph.show("Bus#run").symbol == "bus.js::Bus.run"


def test_a_package_qualifies_the_names_of_its_folder(repo):
    store = "package store\n\ntype Shelf struct{}\n\nfunc (s *Shelf) Put() {}\n"
    box = "package com.shop;\n\nclass Box { void open() {} }\n"
    repo.write({"lib/store/a.go": store, "old/a.go": store, "src/com/shop/Box.java": box})
    for text, meant in {
        "store.Shelf": "lib/store/a.go::Shelf",
        "lib.store.Shelf.Put": "lib/store/a.go::Shelf.Put",
        "store.(*Shelf).Put": "lib/store/a.go::Shelf.Put",
        "com.shop.Box": "src/com/shop/Box.java::Box",
        "com.shop.Box#open": "src/com/shop/Box.java::Box.open",
    }.items():
        assert [result.id for result in repo.graph.find(text)] == [meant], text


def test_a_file_is_shown_but_has_no_callers_to_ask_about(repo):
    repo.write({"src/app.ts": "export const a = 1;\n", "run.pl": "ts();\n"})
    assert repo.graph.show("src/app.ts").results[0].source.strip() == "export const a = 1;"
    for answer in (repo.graph.callers("src/app.ts"), repo.graph.refs("src/app.ts")):
        assert (answer.status, answer.results) == ("not_found", [])
        assert any("`deps`" in note for note in answer.notes)


def test_an_inherited_member_is_pointed_to_among_its_namesakes(repo):
    others = "".join(f"class A{n}:\n    def save(self): ...\n" for n in range(6))
    repo.write(
        {"a.py": others, "z.py": "class Base:\n    def save(self): ...\nclass Row(Base): ...\n"}
    )
    answer = repo.graph.callers("Row.save")
    assert (answer.status, answer.suggestions) == ("not_found", ["z.py::Base.save"])
