"""The local log of what came of tasks."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from gitgraph import Outcome, UsageError
from sandbox import PROJECT, Repo

LOG = ".git/gitgraph-outcomes.jsonl"
EDIT = {"lib.py": "def helper():\n    return 2\n"}


def test_the_edited_symbols_are_those_of_the_change_unless_named(adopted):
    adopted.write(EDIT)
    assert adopted.json("outcome", "Return two", "--built", "--tests-passed") == {
        "status": "ok",
        "task": "Return two",
        "marks": ["built", "tests-passed"],
        "edited": ["lib.py::helper"],
    }
    adopted.commit()
    assert "0 edited symbols" in adopted.cli("outcome", "Nothing", "--failed").stdout
    assert adopted.graph.outcome("Two", accepted=True, range="HEAD^!").edited == ["lib.py::helper"]
    named = adopted.json("outcome", "Both", "--failed", "--edited", "main,lib.py:2")
    assert named["edited"] == ["app.py::main", "lib.py::helper"]


def test_the_log_is_not_committed_outlives_the_cache_and_is_shared(adopted, tmp_path):
    recorded = adopted.graph.outcome("größe\n🙂", built=True, edited=["helper"])
    assert adopted.dirt() == ""
    shutil.rmtree(adopted.path / ".git/gitgraph")
    adopted.git("worktree", "add", "-q", tmp_path / "second")
    assert Repo(tmp_path / "second").graph.outcomes() == [recorded]
    assert adopted.clone(tmp_path / "clone").graph.outcomes() == []


def test_the_sample_is_read_past_damaged_and_later_lines(adopted):
    shutil.copy(PROJECT / "tests/formats/outcomes-1.jsonl", adopted.path / LOG)
    with (adopted.path / LOG).open("ab") as log:
        log.write(
            b'{"version": 2, "task": "x", "marks": [], "edited": []}\n\xff\n{"version": 1, "ta'
        )
    added = adopted.graph.outcome("Later", built=True)
    assert adopted.graph.outcomes() == [
        Outcome(
            task="Round the total", marks=["built", "accepted"], edited=["cart.py::Cart.total"]
        ),
        Outcome(task="Größe prüfen", marks=["failed"], edited=[]),
        added,
    ]


def test_outcomes_recorded_at_once_are_all_kept(adopted):
    graph, tasks = adopted.graph, [f"task {n}" for n in range(12)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda task: graph.outcome(task, built=True, edited=[]), tasks))
    assert sorted(outcome.task for outcome in graph.outcomes()) == sorted(tasks)


def test_a_wrong_outcome_records_nothing(adopted):
    adopted.write({"other.py": "def helper():\n    pass\n"})
    for problem, arguments in {
        "say what came": {},
        "both accepted and failed": {"accepted": True, "failed": True},
        "no symbol matches 'gone'": {"built": True, "edited": ["main", "gone"]},
        "matches 2 symbols": {"built": True, "edited": ["helper"]},
        "not both": {"built": True, "edited": ["main"], "range": "HEAD"},
    }.items():
        with pytest.raises(UsageError, match=problem):
            adopted.graph.outcome("task", **arguments)
    assert not (adopted.path / LOG).exists()
