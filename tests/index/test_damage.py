"""Trouble with the cache costs time, and one warning at most."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from gitgraph import GitgraphError, Graph
from gitgraph._index import session
from gitgraph._index.caches import with_cache
from programs import require

CALLER = "from lib import helper\n\n\ndef extra():\n    helper()\n"
EXPECTED = ["app.py::main", "extra.py::extra"]
COMMAND = ["gitgraph", "callers", "helper", "--json"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits and permissions")

DAMAGE = {
    "deleted": lambda data: None,
    "emptied": lambda data: b"",
    "halved": lambda data: data[: len(data) // 2],
    "a little short": lambda data: data[:-100],
    "overwritten": lambda data: b"junk" * (len(data) // 4),
    "zeroed after the start": lambda data: data[:4096].ljust(len(data), b"\0"),
}


@pytest.fixture
def cached(adopted):
    assert adopted.write({"extra.py": CALLER}).callers("helper") == EXPECTED
    return adopted


def cache_files(repo, pattern):
    files = list((repo.path / ".git/gitgraph").glob(pattern))
    assert files
    return files


def check(repo, most_warnings):
    warnings = []
    graph = Graph(repo.path, on_warning=warnings.append)
    assert [result.id for result in graph.callers("helper")] == EXPECTED
    assert [result.id for result in graph.callees("extra")] == ["lib.py::helper"]
    assert len(set(warnings)) <= most_warnings, warnings


def check_output(stdout, stderr):
    assert [result["id"] for result in json.loads(stdout)["results"]] == EXPECTED
    assert len(stderr.splitlines()) <= 1, stderr


@pytest.mark.parametrize("pattern", ["index-*.db", "facts-*.db", "git-index-*"])
def test_a_damaged_file_is_rebuilt(cached, pattern):
    for damage in DAMAGE.values():
        cached.write({path: damage(path.read_bytes()) for path in cache_files(cached, pattern)})
        check(cached, 1)
        check(cached, 0)
        assert cached.graph.callers("helper").linked == 0


@pytest.mark.parametrize(
    ("pattern", "statement"),
    [
        ("index-*.db", "DROP TABLE edges"),
        ("index-*.db", "UPDATE state SET value = x'00'"),
        ("index-*.db", "UPDATE edges SET source = source + 99"),
        ("facts-*.db", "UPDATE contents SET body = x'c1'"),
        ("facts-*.db", "DELETE FROM frames"),
    ],
)
def test_nonsense_in_a_sound_database(cached, pattern, statement):
    with closing(sqlite3.connect(cache_files(cached, pattern)[0])) as db, db:
        db.execute(statement)
    check(cached, 1)
    check(cached, 0)


@pytest.mark.parametrize("live", [False, True])
@pytest.mark.parametrize("bug", [KeyError, OSError, sqlite3.OperationalError])
def test_a_bug_is_not_taken_for_damage(cached, live, bug):
    runs = []

    def work(db):
        runs.append(db)
        raise bug

    cached.graph.overview()
    with Graph(cached.path, live=live, on_warning=pytest.fail) as graph:
        for question in (work, lambda reader: with_cache(reader, "other", "", work)):
            with pytest.raises(GitgraphError if bug is OSError else bug):
                graph._asker.ask(question)
        assert (len(runs), graph.callers("helper").linked) == (2, 0)


def test_an_empty_copy_of_the_index_is_not_believed(cached):
    cached.write({".gitignore": "app.py\n"})
    copy = cache_files(cached, "git-index-*")[0]
    cached.git("read-tree", "--empty", env={**os.environ, "GIT_INDEX_FILE": str(copy)})
    check(cached, 0)


def test_no_place_for_a_cache(cached):
    shutil.rmtree(cached.path / ".git/gitgraph")
    cached.write({".git/gitgraph": b""})
    done = cached.run(*COMMAND)
    check_output(done.stdout, done.stderr)
    assert done.stderr.startswith("warning: cannot use the cache")


@posix_only
def test_a_read_only_git_directory(cached):
    # Root writes anywhere until it gives up that right.
    humble = [] if os.geteuid() else [require("setpriv"), "--bounding-set=-dac_override"]
    cached.write({"extra.py": CALLER + "\n"})
    cached.run("chmod", "-R", "a-w", ".git")
    try:
        done = cached.run(*humble, *COMMAND)
        check(cached, 1)
    finally:
        cached.run("chmod", "-R", "u+w", ".git")
    check_output(done.stdout, done.stderr)
    assert done.stderr.startswith("warning: cannot use the cache")
    check(cached, 0)


@posix_only
@pytest.mark.parametrize("blocks", [0, 20, 100])
def test_a_disk_that_takes_no_more(cached, blocks):
    for _ in ("with a cache", "without"):
        done = cached.run("sh", "-c", f'ulimit -f {blocks}; exec "$@"', "sh", *COMMAND)
        check_output(done.stdout, done.stderr)
        check(cached, 0)
        shutil.rmtree(cached.path / ".git/gitgraph")


def test_a_kill_at_any_step(cached):
    script = (
        "import os, sys, gitgraph\n"
        "steps = iter(range(int(sys.argv[1])))\n"
        "step = lambda *_: next(steps, None) is None and os._exit(9)\n"
        "gitgraph.Graph(on_progress=step).callers('helper')\n"
    )
    for steps in range(20):
        shutil.rmtree(cached.path / ".git/gitgraph")
        status = cached.run(sys.executable, "-c", script, steps, status=None).returncode
        check(cached, 0)
        if status == 0:
            break
        assert status == 9
    assert steps > 1


def test_a_question_leaves_alone_the_cache_that_another_has_rebuilt_meanwhile(cached, monkeypatch):
    cached.write(dict.fromkeys(cache_files(cached, "*.db"), b"junk" * 1024))
    opening = session.TreeIndex

    def overtaken(*arguments):
        monkeypatch.setattr(session, "TreeIndex", opening)
        try:
            return opening(*arguments)
        finally:
            check(cached, 0)

    monkeypatch.setattr(session, "TreeIndex", overtaken)
    late = Graph(cached.path).callers("helper")
    assert ([result.id for result in late], late.parsed, late.linked) == (EXPECTED, 0, 0)


@pytest.mark.parametrize("state", ["deleted", "overwritten"])
def test_parallel_questions_during_a_commit(cached, state):
    cached.write({path: DAMAGE[state](path.read_bytes()) for path in cache_files(cached, "*.db")})
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    questions = [subprocess.Popen(COMMAND, cwd=cached.path, **pipes) for _ in range(5)]
    cached.commit()
    for question in questions:
        check_output(*question.communicate())
    check(cached, 0)
    assert cached.dirt() == ""
