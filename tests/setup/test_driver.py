"""The configured merge driver, in real merges."""

import os

import pytest

BASE = ".codegraph/graph.zst"
JOIN = "open(sys.argv[3], 'a').write(open(sys.argv[4]).read())"


@pytest.fixture
def diverged(clone):
    clone.commit({".codegraph/.gitattributes": "graph.zst merge=gitgraph\n", BASE: "base"})
    clone.git("switch", "-q", "-c", "other")
    clone.commit({BASE: "theirs"})
    clone.git("switch", "-q", "main")
    clone.commit({BASE: "ours"})
    assert clone.install().notes == []
    return clone


def test_it_gets_the_three_versions(diverged, monkeypatch):
    monkeypatch.setenv("THEN", JOIN)
    diverged.write({"gitgraph.py": "raise SystemExit('imported')"})
    diverged.git("merge", "other")
    assert diverged.events() == ["gitgraph merge-driver"]
    assert (diverged.path / BASE).read_text() == "ourstheirs"


@pytest.mark.parametrize(
    "fault", ["gone", "sys.exit(1)", "sys.exit(200)", "os.kill(os.getpid(), 9)"]
)
def test_any_failure_is_an_ordinary_conflict(diverged, tool, monkeypatch, fault):
    if fault == "gone":
        tool.python.unlink()
    monkeypatch.setenv("THEN", fault)
    diverged.git("merge", "other", status=1)
    assert diverged.dirt() == f"UU {BASE}\n"


def test_it_falls_back_to_path(diverged, tool, monkeypatch):
    tool.python.unlink()
    command = diverged.script("../bin/gitgraph", '#!/bin/sh\necho "$1" > "$3"\n')
    monkeypatch.setenv("PATH", f"{command.parent}{os.pathsep}{os.environ['PATH']}")
    diverged.git("merge", "other")
    assert (diverged.path / BASE).read_text() == "merge-driver\n"


def test_a_cancelled_attribute_is_reported(diverged, tool):
    found = diverged.inspect()
    assert found.driver_configured and found.driver_python_works
    assert (found.driver_python, found.merge_attribute) == (tool.python.as_posix(), "gitgraph")
    diverged.write({".git/info/attributes": "*.zst binary\n"})
    assert "merge driver will not run" in diverged.install().notes[0]


def test_the_user_s_own_driver_comes_back(clone):
    clone.git("config", "merge.gitgraph.driver", "true")
    before = clone.state()
    clone.install()
    clone.install()
    clone.uninstall()
    assert clone.state() == before


def test_a_bare_repository_gets_only_the_driver(clone, tmp_path):
    bare = clone.create(tmp_path / "bare", "--bare")
    before = (bare.path / "config").read_bytes()
    assert bare.install().changes == ["set merge.gitgraph.driver"]
    found = bare.inspect()
    assert found.driver_configured and found.hook is None
    bare.uninstall()
    assert (bare.path / "config").read_bytes() == before
