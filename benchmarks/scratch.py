"""A scratch folder in which git sees none of the user's configuration."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# The benchmarks drive real repositories with the helpers of the tests.
sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))


@contextmanager
def sealed_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as name:
        config = Path(name, "gitconfig")
        config.write_text("[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n")
        os.environ.update(GIT_CONFIG_GLOBAL=str(config), GIT_CONFIG_NOSYSTEM="1")
        os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        yield Path(name)
