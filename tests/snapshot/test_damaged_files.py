"""A damaged snapshot file costs time and one warning, and nothing else."""

import os
import subprocess
import sys

import pytest

from gitgraph import Graph
from gitgraph._snapshot.base import BASE_PATH
from gitgraph._snapshot.delta import delta_path
from gitgraph._snapshot.envelope import MAX_FILE_BYTES
from snapshot.packs import pile_up, plant, read

DAMAGE = {
    "empty": lambda data: b"",
    "cut": lambda data: data[: len(data) // 2],
    "corrupt": lambda data: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:],
    "oversized": lambda data: data + bytes(MAX_FILE_BYTES),
    "newer": lambda data: data[:10] + b"\x02" + data[11:],
    "conflict": lambda data: b"<<<<<<< HEAD\n%b\n=======\n%b\n>>>>>>> other\n" % (data, data),
    "lfs": lambda data: b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n",
}
EXTRA = "import lib\n\n\ndef extra():\n    lib.helper()\n"
CALLERS = ["app.py::main", "extra.py::extra"]


def damage(repo, kind, layout):
    repo.commit({"extra.py": EXTRA})
    path = BASE_PATH if layout == "base" else repo.deltas()[0]
    data = DAMAGE[kind](read(repo, path))
    if (kind, layout) == ("newer", "delta"):
        repo.write({path: None})
        path = delta_path(data)
    plant(repo, {path: data})
    return path


def ask(repo):
    warnings = []
    answer = Graph(repo.path, on_warning=warnings.append).callers("helper")
    assert sorted(result.id for result in answer) == CALLERS
    return warnings


@pytest.mark.parametrize("layout", ["base", "delta"])
@pytest.mark.parametrize("kind", DAMAGE)
def test_answers_and_commits_go_on_and_update_mends(adopted, kind, layout):
    path = damage(adopted, kind, layout)
    (warning,) = ask(adopted)
    assert path in warning
    assert ask(adopted) == []
    status = adopted.graph.status()
    assert (status.fresh, [entry.path for entry in status.damaged]) == (False, [path])
    verdict = adopted.graph.verify()
    assert [fault.file for fault in verdict.faults] == ([] if kind == "newer" else [path])

    (warning,) = adopted.commit({"more.py": "def more(): ...\n"}).stderr.splitlines()
    assert path in warning
    assert adopted.dirt() == ""

    report = adopted.graph.update()
    if kind == "newer":
        assert path not in report.staged + report.removed
        assert "upgrade" in adopted.cli("compact", status=None).stderr
        assert path not in adopted.dirt()
    else:
        assert adopted.graph.status(staged=True).damaged == []
    plant(adopted, {})
    assert adopted.graph.status().fresh
    assert adopted.graph.verify().ok
    assert ask(adopted) == []


@pytest.mark.parametrize("layout", ["base", "delta"])
def test_compact_mends(adopted, layout):
    damage(adopted, "corrupt", layout)
    assert adopted.graph.compact().parsed == (2 if layout == "base" else 1)
    plant(adopted, {})
    assert (adopted.deltas(), adopted.graph.verify().ok, ask(adopted)) == ([], True, [])


def test_many_damaged_files_give_one_warning(adopted):
    adopted.commit({"extra.py": EXTRA})
    pile_up(adopted, 3)
    plant(adopted, dict.fromkeys([BASE_PATH, *adopted.deltas()], b"junk"))
    assert len(ask(adopted)) == 1


def test_upkeep_that_cannot_help_is_not_due(adopted):
    pile_up(adopted, 65)
    plant(adopted, {path: DAMAGE["newer"](read(adopted, path)) for path in adopted.deltas()})
    assert adopted.graph.status().due is None


#: Runs a command, and ends as a kill would just before the nth change to a file or call of git.
DYING = """
import os, sys
from gitgraph import Graph
left, me = int(sys.argv[2]), os.getpid()
def hook(event, arguments):
    global left
    changes = event in ("os.rename", "os.remove") and ".codegraph" in str(arguments)
    if os.getpid() == me and (changes or "update-index" in str(arguments)[:300]):
        left -= 1
        if left == 0:
            os._exit(9)
sys.addaudithook(hook)
getattr(Graph(), sys.argv[1])()
"""


@pytest.mark.parametrize("command", ["update", "compact"])
@pytest.mark.parametrize("step", [1, 2, 3, 30])
def test_a_killed_run_can_be_repeated(adopted, command, step):
    adopted.write({"extra.py": EXTRA})
    pile_up(adopted, 65)
    adopted.run(sys.executable, "-c", DYING, command, step, status=9)
    assert ask(adopted) == []
    getattr(adopted.graph, command)()
    adopted.git("commit", "-qm", command)
    assert (adopted.dirt(), adopted.graph.status().fresh) == ("", True)
    assert len(adopted.deltas()) <= 1


def test_several_writers_and_readers_at_once(adopted):
    adopted.write({"extra.py": EXTRA})
    pile_up(adopted, 65)
    commands = [["update"], ["compact"], ["callers", "helper"]] * 2 + [["update"]]
    options = {"cwd": adopted.path, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    running = [subprocess.Popen(["git", "graph", *command], **options) for command in commands]
    for command, process in zip(commands, running, strict=True):
        output, errors = map(os.fsdecode, process.communicate())
        assert process.returncode == 0, errors
        assert command[0] != "callers" or ("main" in output and "extra" in output)
    adopted.git("commit", "-qm", "Upkeep")
    assert (adopted.dirt(), adopted.deltas(), adopted.graph.status().fresh) == ("", [], True)
    assert adopted.graph.verify().ok
