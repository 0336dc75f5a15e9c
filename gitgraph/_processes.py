"""Other Python processes of ours, and the messages that go to and from them."""

import marshal
import os
import subprocess
import sys
from contextlib import suppress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO, Any


def cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def send(pipe: "IO[bytes]", message: "Any") -> None:
    data = marshal.dumps(message)
    pipe.write(len(data).to_bytes(4) + data)
    pipe.flush()


def receive(pipe: "IO[bytes]") -> "Any":
    """None if the other side has gone."""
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
        self.process = subprocess.Popen(
            [sys.executable, "-I", "-S", *options, "-c", start, *paths, home],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )

    def tell(self, *message: "Any") -> None:
        assert self.process.stdin is not None
        with suppress(OSError, ValueError):
            send(self.process.stdin, message)

    def ask(self, *message: "Any") -> "Any":
        """The worker's answer, or None if it died."""
        assert self.process.stdout is not None
        self.tell(*message)
        return receive(self.process.stdout)

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        for pipe in (self.process.stdin, self.process.stdout):
            with suppress(OSError):
                assert pipe is not None
                pipe.close()
