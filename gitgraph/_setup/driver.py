"""The merge driver's entry in the repository's configuration."""

from gitgraph._git.repository import Repository
from gitgraph._setup.config import BorrowedKey, values
from gitgraph._setup.interpreter import current_python, one_line, record_python, recorded_python
from gitgraph._snapshot.base import BASE_PATH

DRIVER = BorrowedKey(
    "merge.gitgraph.driver",
    "gitgraph.previousMergeDriver",
    lambda value: value.startswith("gitgraph_python="),
)


def driver_command() -> str:
    # Git expands % before the shell sees any quotes.
    return record_python(one_line("merge_driver/driver"), current_python().replace("%", "%%"))


def configured_driver(repository: Repository) -> str | None:
    found = values(repository, DRIVER.key)
    return found[-1] if found else None


def driver_python(command: str) -> str | None:
    return recorded_python(command.replace("%%", "%"))


def merge_attribute(repository: Repository) -> str:
    """Return what `git check-attr merge` says of the base: "gitgraph", if all is well."""
    answer = repository.ask("check-attr", "merge", "--", BASE_PATH)
    return answer.rpartition(": ")[2] if answer else "unspecified"
