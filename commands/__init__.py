"""The command line: each module here holds one command, named after it."""

from importlib import import_module

import click

# A command's module is imported only when it runs, so `score` loads no web server and `serve` no model.
# `--help` prints these lines, since importing every module would take seconds.
SUMMARIES = {
    "backup": "Copy the database to FILE, without stopping the server.",
    "demo": "Try Markalign in a practice LMS.",
    "doctor": "Check the install, and say how to mend it.",
    "evaluate": "Measure a method against human marks.",
    "keys": "List and rotate the tool's signing keys, or change its secret key.",
    "language-model": "Check the connected language model on labelled answers, and set its say.",
    "lms": "Connect, list and disconnect learning platforms.",
    "migrate": "Create or upgrade the database's tables.",
    "models": "Download the scoring models, and print where they are.",
    "privacy": "Export or erase one person or one course.",
    "read": "Show the answers or questions in FILE, whichever kind of export it is.",
    "restore": "Fill the database from a backup FILE.",
    "score": "Propose a mark for every answer.",
    "serve": "Run the web server and, by default, a worker.",
    "worker": "Score answers and send grades, beside `serve --no-worker` or on another machine.",
}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUMMARIES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in SUMMARIES:
            return None
        name = cmd_name.replace("-", "_")
        command: click.Command = getattr(import_module(f"commands.{name}"), name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(SUMMARIES.items()))
