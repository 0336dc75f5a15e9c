"""How programs are found and started: a clone must not get to choose what runs."""

import ast
import os
import re
import sys

import pytest

from gitgraph import GitgraphError, _processes
from sandbox import PROJECT

WAYS_TO_START = (
    *("subprocess.Popen", "subprocess.run", "subprocess.call", "subprocess.check_"),
    *("subprocess.get", "os.system", "os.popen", "os.exec", "os.spawn", "os.posix_spawn"),
    *("os.startfile", "shutil.which", "webbrowser.", "pty.", "pydoc.", "multiprocessing."),
    *("asyncio.create_subprocess", "anyio.run_process", "anyio.open_process", "typer.launch"),
)
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs shell scripts")


def calls_in(path):
    """Yield the dotted name of each call, with imports resolved, if one may start a program."""
    text = path.read_text(encoding="utf-8")
    modules = "|".join({way.partition(".")[0] for way in WAYS_TO_START})
    nodes = list(ast.walk(ast.parse(text))) if re.search(rf"\b(?:{modules})\b", text) else []
    imported = {
        name.asname or name.name: f"{getattr(node, 'module', '')}.{name.name}".lstrip(".")
        for node in nodes
        if isinstance(node, ast.Import | ast.ImportFrom)
        for name in node.names
    }
    for node in nodes:
        if isinstance(node, ast.Call):
            first, dot, rest = ast.unparse(node.func).partition(".")
            yield imported.get(first, "") + dot + rest


def test_one_module_starts_every_program():
    starting = [
        path.name
        for path in (PROJECT / "gitgraph").rglob("*.py")
        if any(name.startswith(WAYS_TO_START) for name in calls_in(path))
    ]
    assert starting == ["_processes.py"]


@posix_only
@pytest.mark.parametrize("entry", [".", "", "bin"])
def test_a_clones_own_programs_do_not_run(repo, monkeypatch, entry):
    repo.commit({"a.py": "def f(): ...\n"})
    planted = [os.path.join(entry, name) for name in ("git", "pager")]
    repo.write(dict.fromkeys(planted, "#!/bin/sh\necho > ran\n"))
    for name in planted:
        (repo.path / name).chmod(0o755)
    monkeypatch.chdir(repo.path)
    monkeypatch.setenv("PATH", entry + os.pathsep + os.environ["PATH"])
    assert repo.graph.find("f").total == 1
    assert _processes.find_program("pager") != planted[1]
    _processes.start_shell("git --version", dict(os.environ)).communicate()
    assert not (repo.path / "ran").exists()


@posix_only
def test_on_windows_a_worker_is_the_interpreter_and_not_its_launcher(tmp_path, monkeypatch):
    launcher = tmp_path / "launcher.exe"
    launcher.write_text(f'#!/bin/sh\n"{sys.executable}" "$@"\nexit\n')
    launcher.chmod(0o755)
    (tmp_path / "python.exe").symlink_to(os.path.realpath(sys.executable))
    (tmp_path / "who.py").write_text("import os\ndef main(): print(os.getpid())\n")
    monkeypatch.syspath_prepend(tmp_path)
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        windows.setenv("PATHEXT", ".exe")
        windows.setattr(sys, "executable", str(launcher))
        windows.setattr(sys, "_base_executable", str(tmp_path / "python.exe"))
        worker = _processes.Worker("who")
    assert int(worker.process.communicate()[0]) == worker.process.pid


def test_a_repository_of_another_owner_is_refused_with_gits_remedy(repo, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    with pytest.raises(GitgraphError, match=r"git config --global --add safe\.directory"):
        repo.graph.find("f")
