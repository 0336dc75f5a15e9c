import pytest


def test_a_class_name_means_the_class_and_its_double_the_constructor(repo):
    repo.write(
        {
            "Reader.java": "class Reader { Reader(int size) {} }",
            "App.java": "class App { void run() { new Reader(1); } }",
        }
    )
    for typed, meant in (("Reader", "Reader"), ("Reader.Reader", "Reader.Reader")):
        answer = repo.graph.callers(typed)
        assert answer.symbol == f"Reader.java::{meant}"
        assert [site.id for site in answer] == ["App.java::App.run"]


def test_a_property_is_reached_through_its_interface(repo):
    source = """
        interface I { int P { get; } }
        class A : I { public int P => 1; }
        class User { int Read(I i) { return i.P; } }
    """
    (site,) = repo.write({"a.cs": source}).graph.callers("A.P")
    assert (site.id, site.via) == ("a.cs::User.Read", "a.cs::I.P")


@pytest.mark.parametrize(
    ("path", "source", "note"),
    [
        ("a.py", "import threading\nclass A(threading.Thread):\n def Run(s): ...", "Thread"),
        ("a.go", "package a\ntype A int\nfunc (a A) Run() {}", "outside package"),
        ("A.java", "class A extends Thread { public void Run() {} }", "Thread"),
        ("a.py", "class A(object):\n def Run(s): ...", None),
    ],
)
def test_no_callers_says_when_outside_code_may_call(repo, path, source, note):
    answer = repo.write({path: source}).graph.callers("A.Run")
    assert (answer.status, answer.total) == ("ok", 0)
    assert [note in text for text in answer.notes] == ([True] if note else [])


@pytest.mark.parametrize("typed", ["Cart#add", "Cart::add", "Cart->add()", "App\\Cart::add"])
def test_a_member_can_be_typed_as_its_language_writes_it(repo, typed):
    repo.write({"a.php": "<?php namespace App; class Cart { function add() {} }"})
    assert [found.id for found in repo.graph.find(typed)] == ["a.php::Cart.add"]
