"""What the linker that languages share promises, apart from any one language's rules."""

import sys

import pytest


@pytest.mark.parametrize("name", ["doubted", "this", "super"])
def test_a_module_may_be_called_like_a_tag(repo, name):
    repo.write({f"{name}.py": "def f(): ...\n", "app.py": f"import {name}\n{name}.f()\n"})
    edges = [record for record in repo.graph.export(all_guesses=True) if record["type"] == "edge"]
    assert sorted((edge["kind"], edge["to"], edge["confidence"]) for edge in edges) == [
        ("calls", f"{name}.py::f", "resolved"),
        ("imports", f"{name}.py::<module>", "resolved"),
    ]


def test_deep_expressions_link_and_leave_the_recursion_limit_alone(repo):
    chain = "".join(f"def f{i}(): return f{i + 1}(){'.me()' * 15}\n" for i in range(12))
    last = "class A:\n  def me(self) -> 'A': ...\n  def end(self): ...\ndef f12(): return A()\n"
    repo.write({"a.py": last + chain + "def use(): f0().end()\n"})
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(300)
    try:
        assert repo.callers("A.end") == ["a.py::use"]
        assert sys.getrecursionlimit() == 300
    finally:
        sys.setrecursionlimit(before)


def test_a_call_in_a_file_too_large_to_search_leaves_a_parameter_open(repo):
    def confidences():
        edges = [r for r in repo.graph.export() if r["type"] == "edge" and r["kind"] == "calls"]
        return {e["to"]: e["confidence"] for e in edges if e["from"] == "lib.py::run"}

    classes = "".join(f"class {name}:\n  def go(self): ...\n" for name in "ABC")
    user = "from lib import B, run\nrun(B())\n"
    repo.write({"lib.py": f"{classes}def run(job): job.go()\nrun(A())\n", "user.py": user})
    assert confidences() == {"lib.py::A.go": "resolved", "lib.py::B.go": "resolved"}
    repo.write({"user.py": user + "".join(f"B.x{i}\n" for i in range(6000))})
    guesses = {"lib.py::B.go": "guess", "lib.py::C.go": "guess"}
    assert confidences() == {"lib.py::A.go": "resolved", **guesses}
