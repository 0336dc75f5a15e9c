"""While git's index stays the same, only edited files are compared, and to the same effect."""

import shutil
import unicodedata

import pytest

from gitgraph._index.observation import WorkTreeObservation

NAMES = ["app.py", "far/away.py", "trusted.py", "tool", ":odd [a]*.py", "new.py"]
DECOMPOSED = unicodedata.normalize("NFD", "café.py")


def caller(name):
    return (
        f"#!/usr/bin/env python\nfrom lib import helper\n\ndef {name}():\n    helper()\n".encode()
    )


@pytest.fixture
def listings(monkeypatch):
    """Gets an item whenever all files are compared."""
    taken, take = [], WorkTreeObservation._take_inventory
    monkeypatch.setattr(
        WorkTreeObservation, "_take_inventory", lambda self: taken.append(1) or take(self)
    )
    return taken


@pytest.mark.parametrize("name", NAMES)
def test_an_edit_of_any_kind_and_its_undoing(repo, listings, name):
    def check(mine):
        others = [f"{other}::old" for other in NAMES[:-1] if other != name]
        assert sorted(repo.callers("helper")) == sorted(others + mine)

    try:
        repo.commit({"lib.py": "def helper(): ...\n", **dict.fromkeys(NAMES[:-1], caller("old"))})
    except OSError:
        pytest.skip("this file system refuses such names")
    repo.git("sparse-checkout", "set", "near")
    repo.git("update-index", "--assume-unchanged", "trusted.py")
    path = repo.path / name
    original = {name: path.read_bytes()} if path.exists() else {}
    before = [] if name == "new.py" else [f"{name}::old"]
    # A file that is absent from a sparse checkout is not a deleted one.
    when_absent = before if name == "far/away.py" else []
    check(before)
    listings.clear()

    repo.write({name: caller("edited")})
    check([f"{name}::edited"])
    repo.write({name: caller("old")})
    check([f"{name}::old"])
    repo.write({name: None})
    check(when_absent)
    repo.write({f"{name}/inner.py": caller("inner")})
    check([f"{name}/inner.py::inner"])
    shutil.rmtree(path)
    check(when_absent)
    repo.write(original)
    check(before)
    assert listings == []


def test_git_is_not_given_a_name_that_it_would_compose_on_macos(adopted, listings):
    adopted.git("config", "core.precomposeUnicode", "false")
    adopted.commit({DECOMPOSED: caller("old")})
    for name in ("old", "edited", "old"):
        listings.clear()
        adopted.write({DECOMPOSED: caller(name)})
        assert adopted.callers("helper") == ["app.py::main", f"{DECOMPOSED}::{name}"]
        assert listings == [1]


def test_a_blob_that_git_lacked_is_tried_again(repo):
    repo.commit({"lib.py": "def helper(): ...\n", "far/away.py": caller("away")})
    repo.git("sparse-checkout", "set", "near")
    blob = repo.git("rev-parse", "HEAD:far/away.py").strip()
    stored = repo.path / ".git/objects" / blob[:2] / blob[2:]
    aside = stored.rename(repo.path / ".git/aside")
    assert repo.callers("helper") == []
    aside.rename(stored)
    assert repo.write({"new.py": "x = 1\n"}).callers("helper") == ["far/away.py::away"]


def test_an_r_function_that_becomes_generic_gains_its_methods(repo, tmp_path):
    generic = "area <- function(x) {{\n  {}('area')\n  NULL\n}}\n"
    repo.commit({"circle.R": "area.circle <- function(x) 1\n"})
    for body, count in (("print", 0), ("UseMethod", 1), ("print", 0)):
        export = repo.write({"area.R": generic.format(body)}).export()
        assert [record.get("kind") for record in export].count("overrides") == count
