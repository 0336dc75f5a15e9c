"""What becomes of a real indexer's edges as the sources change and branches merge."""

import pytest

from programs import require

FILES = {
    "lib.py": """
        class Store:
            def get(self): ...

        class Other:
            def get(self): ...

        def helper(): ...
    """,
    "more.py": "def helper(): ...\n",
    "api.py": "from lib import helper\n",
    "app.py": """
        import operator
        from api import helper
        from lib import Store

        class Box:
            def __mul__(self, n) -> Store: ...

        def main():
            helper()
            (Box() * 2).get()
    """,
    "second.py": "from lib import helper\n\nhelper()\n",
}


@pytest.fixture
def indexed(repo):
    require("scip-python")
    repo.commit(FILES)
    repo.adopt()
    assert repo.callers("Store.get", "guess") == ["app.py::main"]
    assert repo.graph.precise().ok
    repo.git("commit", "-qm", "precise")
    return repo


def confidences(repo, symbol):
    return {site.path: site.confidence for site in repo.graph.callers(symbol)}


def test_a_clone_has_the_compilers_edges_and_symbols(indexed, tmp_path):
    clone = indexed.clone(tmp_path / "clone")
    answer = clone.graph.callers("Store.get")
    assert ([(s.id, s.confidence) for s in answer], answer.parsed) == (
        [("app.py::main", "precise")],
        0,
    )
    assert clone.graph.callers("Other.get").total == 0
    (symbol,) = next(r["scip"] for r in clone.export() if r.get("id") == "lib.py::Store.get")
    assert clone.graph.callers(symbol).symbol == "lib.py::Store.get"
    assert clone.json("status")["precise"] == {"python": 1.0}
    assert "cannot be checked" in clone.cli("verify").stderr

    assert indexed.graph.precise().staged == []
    before = indexed.export()
    indexed.graph.compact()
    assert indexed.export() == before


def test_edges_fall_back_one_file_or_lookup_at_a_time(indexed):
    original = {name: (indexed.path / name).read_bytes() for name in FILES}
    indexed.write(
        {"second.py": b"\n" + original["second.py"], "lib.py": b"\n" + original["lib.py"]}
    )
    assert confidences(indexed, "lib.py::helper") == {"app.py": "precise", "second.py": "resolved"}

    indexed.write({**original, "api.py": "from more import helper\n"})
    assert confidences(indexed, "lib.py::helper") == {"second.py": "precise"}
    assert confidences(indexed, "more.py::helper") == {"app.py": "resolved"}

    indexed.write({**original, "lib.py": "class Other:\n    def get(self): ...\n"})
    assert confidences(indexed, "Other.get") == {"app.py": "guess"}

    indexed.write(original).git("mv", "app.py", "moved.py")
    assert confidences(indexed, "Store.get") == {"moved.py": "guess"}


def test_runs_on_two_branches_merge_and_the_later_generation_wins(indexed, tmp_path):
    indexed.git("switch", "-qc", "side")
    indexed.commit({"api.py": "from more import helper\n"})
    assert indexed.graph.precise().stored == 2
    indexed.git("commit", "-qm", "precise")
    indexed.git("switch", "-q", "main")
    indexed.commit({"third.py": "from lib import helper\n\nhelper()\n"})
    assert indexed.graph.precise().stored == 1
    indexed.git("commit", "-qm", "precise")
    host = indexed.clone(tmp_path / "host")
    host.git("merge", "origin/side")
    assert confidences(host, "more.py::helper") == {"app.py": "precise"}
    assert confidences(host, "lib.py::helper") == {"second.py": "precise", "third.py": "precise"}
    before = host.graph.verify().unchecked
    host.graph.compact()
    host.git("commit", "-qm", "compact")
    assert host.graph.verify().unchecked == before - 2
    assert confidences(host, "more.py::helper") == {"app.py": "precise"}
