"""The front door. It runs plain command lines itself and leaves the rest, with help and usage
errors, to typer, which takes longer to import than a question takes to answer."""

import gc
import os
import sys

from gitgraph._cli.commands import COMMANDS, parse_plainly
from gitgraph._cli.screen import wait_for_pager
from gitgraph._cli.terminal import complain, prepare_streams
from gitgraph._errors import GitgraphError, UsageError

_USAGE, _FATAL, _INTERRUPTED, _CLOSED_PIPE = 2, 128, 130, 141
_LASTING = ("mcp", "watch", "precise")


def _spell_out_color(words: list[str]) -> list[str]:
    """As in git, `--color` alone means always, and `--no-color` never."""
    end = words.index("--") if "--" in words else len(words)
    spelled = list(words)
    for at, word in enumerate(words[:end]):
        if word == "--no-color":
            spelled[at] = "--color=never"
        elif word == "--color" and not {*words[at + 1 : at + 2]} & {"always", "never", "auto"}:
            spelled[at] = "--color=always"
    return spelled


def _run(arguments: list[str]) -> int:
    if arguments[:1] == ["help"]:
        arguments = [*arguments[1:2], "--help"]
    arguments = _spell_out_color(arguments)
    command = COMMANDS.get(arguments[0]) if arguments else None
    values = parse_plainly(command, arguments[1:]) if command else None
    if command is None or values is None:
        from gitgraph._cli.app import parse

        command, values = parse(arguments)
    if arguments[0] not in _LASTING:
        gc.disable()  # it would walk a large graph just before the process ends
    try:
        return command.run(**values)
    except GitgraphError as error:
        if values.get("json"):
            from gitgraph._cli.render import print_json

            print_json({"status": "error", "error": str(error)})
        raise


def _report_bug(error: Exception) -> None:
    import tempfile
    import traceback

    where = ""
    try:
        with tempfile.NamedTemporaryFile(
            "w", prefix="gitgraph-", suffix=".log", delete=False
        ) as log:
            traceback.print_exception(error, file=log)
        where = f"; the details are in {log.name}"
    except OSError:
        pass
    complain("fatal", f"a bug in gitgraph ({type(error).__name__}: {error}){where}")


def _status() -> int:
    try:
        status = _run(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:
        return _CLOSED_PIPE
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except UsageError as error:
        complain("error", str(error))
        status = _USAGE
    except (GitgraphError, OSError) as error:
        complain("fatal", str(error))
        status = _FATAL
    except Exception as error:  # the one boundary: users get a line, not a traceback
        _report_bug(error)
        status = _FATAL
    sys.stderr.flush()
    return status


def main() -> None:
    prepare_streams()
    try:
        status = _status()
    except BrokenPipeError:  # while reporting an error
        status = _CLOSED_PIPE
    wait_for_pager()
    # All is written and closed; freeing a large graph object by object would only take time.
    os._exit(status)
