"""Finding and starting programs, and the messages that go to and from our own workers."""

import errno
import marshal
import os
import subprocess
import sys
from contextlib import suppress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import IO, Any


def _path_entries() -> list[str]:
    """Return the absolute entries of PATH. Any other could lead into a clone."""
    return [entry for entry in os.get_exec_path() if os.path.isabs(entry)]


def find_program(name: str, avoid: "Callable[[str], bool] | None" = None) -> str | None:
    """Return the absolute path of a program, passing over the folders of PATH to `avoid`.

    Left to itself, Windows looks in the current folder first, and so does `shutil.which` there.
    """
    if os.path.dirname(name) and not os.path.isabs(name):
        return None
    suffixes = [""]
    if sys.platform == "win32":
        known = os.environ.get("PATHEXT", ".COM;.EXE;.BAT;.CMD").lower().split(";")
        suffixes = [""] if os.path.splitext(name)[1].lower() in known else known
    for folder in [""] if os.path.isabs(name) else _path_entries():
        for path in [os.path.join(folder, name + suffix) for suffix in suffixes]:
            runs = os.access(path, os.X_OK) and os.path.isfile(path)
            if runs and not (folder and avoid and avoid(folder)):
                return path
    return None


def safe_search() -> dict[str, str]:
    """Return the variables that keep a shell or a script from finding programs in its folder."""
    windows = {"NoDefaultCurrentDirectoryInExePath": "1"} if sys.platform == "win32" else {}
    return {"PATH": os.pathsep.join(_path_entries()), **windows}


def start_program(command: "Sequence[str]", **options: "Any") -> "subprocess.Popen[bytes]":
    """Start a program, with the options of `Popen`. Raise `FileNotFoundError` if there is none."""
    if not (program := find_program(command[0])):
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), command[0])
    return subprocess.Popen((program, *command[1:]), **options)


def start_shell(line: str, environment: dict[str, str]) -> "subprocess.Popen[bytes]":
    """Start a command line of the user's own, which reads from a pipe."""
    variables = environment | safe_search()
    return subprocess.Popen(line, shell=True, stdin=subprocess.PIPE, env=variables)


def run_program(command: "Sequence[str]", seconds: float | None = None) -> bytes | None:
    """Return what a program prints, or None if it is missing, fails or takes too long."""
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with suppress(OSError, subprocess.TimeoutExpired), start_program(command, **streams) as process:
        try:
            output = process.communicate(timeout=seconds)[0]
        finally:
            process.kill()
        return None if process.returncode else output
    return None


def _interpreter() -> str:
    """Return the Python to start. In a Windows virtual environment `sys.executable` is a
    launcher, whose process is not the one to watch and to end."""
    base: str = getattr(sys, "_base_executable", sys.executable)
    return base if sys.platform == "win32" else sys.executable


def cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def send(pipe: "IO[bytes]", message: "Any") -> None:
    data = marshal.dumps(message)
    pipe.write(len(data).to_bytes(4) + data)
    pipe.flush()


def receive(pipe: "IO[bytes]") -> "Any":
    """Return the next message, or None if the other side has gone."""
    try:
        return marshal.loads(pipe.read(int.from_bytes(pipe.read(4))))
    except (OSError, EOFError, ValueError):
        return None


class Worker:
    """Runs `main` of a module, which answers each message on stdin with one on stdout."""

    def __init__(self, module: str) -> None:
        home = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
        paths = [path for path in sys.path if os.path.isabs(path)]
        if not sys.flags.safe_path and paths[:1] == sys.path[:1]:
            paths.append(paths.pop(0))  # the host program's own folder must hide nothing
        options = ["-B"] if sys.dont_write_bytecode else []
        # Isolated, since the current folder is a repository whose modules must never be imported.
        start = f"import sys; sys.path[:] = sys.argv[1:]; from {module} import main; main()"
        self.process = start_program(
            [_interpreter(), "-I", "-S", *options, "-c", start, *paths, home],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )

    def tell(self, *message: "Any") -> None:
        assert self.process.stdin is not None
        with suppress(OSError, ValueError):
            send(self.process.stdin, message)

    def ask(self, *message: "Any") -> "Any":
        """Return the worker's answer, or None if it died."""
        self.tell(*message)
        return self.answer()

    def answer(self) -> "Any":
        assert self.process.stdout is not None
        return receive(self.process.stdout)

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        for pipe in (self.process.stdin, self.process.stdout):
            with suppress(OSError):
                assert pipe is not None
                pipe.close()
