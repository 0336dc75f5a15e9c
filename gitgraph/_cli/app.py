"""Help, usage errors and unusual command lines, through typer."""

import sys
from collections.abc import Callable
from inspect import Parameter, Signature
from typing import Any

import typer

import gitgraph
from gitgraph._cli.commands import ABOUT, COMMANDS, Command, Values


def _parameters(command: Command) -> list[Parameter]:
    parameters = []
    for name, summary in command.arguments.items():
        default = ... if name in command.required else None
        argument = typer.Argument(default, help=summary, metavar=name.upper(), show_default=False)
        parameters.append(Parameter(name, Parameter.KEYWORD_ONLY, default=argument, annotation=str))
    for o in command.options:
        # Without a blank in its place, a flag is shown as taking a <bool>.
        option = typer.Option(
            o.default, o.flag, help=o.summary, metavar=o.value or " ", show_default=bool(o.default)
        )
        parameters.append(
            Parameter(o.name, Parameter.KEYWORD_ONLY, default=option, annotation=o.kind)
        )
    return parameters


def _print_version(asked: bool) -> None:
    if asked:
        print(f"gitgraph {gitgraph.__version__}")
        raise typer.Exit


def parse(arguments: list[str]) -> tuple[Command, Values]:
    """Exits after help or a usage error. The command runs outside typer, which would turn a
    closed pipe into status 1."""
    parsed: list[tuple[Command, Values]] = []
    settings = {"help_option_names": ["-h", "--help"]}
    app = typer.Typer(
        add_completion=False, context_settings=settings, pretty_exceptions_enable=False
    )

    @app.callback(help=ABOUT, no_args_is_help=True)
    def _(
        version: bool = typer.Option(
            False, "--version", help="Print the version.", callback=_print_version, is_eager=True
        ),
    ) -> None:
        pass

    def recorder(command: Command) -> Callable[..., None]:
        def record(**values: Any) -> None:
            parsed.append((command, values))

        parameters = _parameters(command)
        record.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
        record.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return record

    for command in COMMANDS.values():
        app.command(command.name, help=command.summary, rich_help_panel=command.group)(
            recorder(command)
        )
    try:
        app(arguments, prog_name="git graph")
    except SystemExit:
        if not parsed:
            sys.stdout.flush()
            raise
    return parsed[0]
