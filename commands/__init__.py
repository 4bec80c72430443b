"""The command line: each module holds one command, named after it."""

import ast
import importlib
from importlib.resources import files

import click

# A command's module is imported only when it runs, so `score` loads no web server and `serve` no model.
COMMANDS = (
    "backup",
    "demo",
    "doctor",
    "evaluate",
    "keys",
    "lms",
    "migrate",
    "models",
    "privacy",
    "read",
    "restore",
    "score",
    "serve",
    "worker",
)


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(importlib.import_module(f"commands.{cmd_name}"), cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, _summary(name)) for name in COMMANDS])


def _summary(name: str) -> str:
    """The first sentence of a command's help, read from its source: importing them all takes seconds."""
    module = ast.parse(files(__name__).joinpath(f"{name}.py").read_bytes())
    function = next(node for node in module.body if isinstance(node, ast.FunctionDef) and node.name == name)
    return click.Command(name, help=ast.get_docstring(function)).get_short_help_str(limit=120)
