"""The front door. It runs plain command lines itself and leaves the rest, with help and usage
errors, to typer, which takes longer to import than a question takes to answer."""

import os
import sys

from gitgraph._cli.commands import COMMANDS, parse_plainly
from gitgraph._cli.terminal import complain, prepare_streams
from gitgraph._errors import GitgraphError, UsageError

_USAGE, _FATAL, _INTERRUPTED, _CLOSED_PIPE = 2, 128, 130, 141


def _run(arguments: list[str]) -> int:
    if arguments[:1] == ["help"]:
        arguments = [*arguments[1:2], "--help"]
    command = COMMANDS.get(arguments[0]) if arguments else None
    values = parse_plainly(command, arguments[1:]) if command else None
    if command is None or values is None:
        from gitgraph._cli.app import parse

        command, values = parse(arguments)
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


def main() -> None:
    prepare_streams()
    try:
        status = _run(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:
        os._exit(_CLOSED_PIPE)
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
    # All is written and closed; freeing a large graph object by object would only take time.
    os._exit(status)
