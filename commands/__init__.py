"""The command line: each module holds one command, named after it."""

import importlib

import click

# A command's module is imported only when it runs, so `score` loads no web server and `serve` no model.
COMMANDS = (
    "demo",
    "evaluate",
    "keys",
    "lms",
    "models",
    "read",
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
