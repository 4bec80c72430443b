"""`make docs`: writes the manual's two reference pages from the commands and the settings themselves."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from app import main
from runtime.settings import Settings

FOLDER = Path(__file__).parent
NOTICE = "<!-- Written by `make docs`. Change the source, not this page. -->"
COMMANDS_INTRODUCTION = "Every command takes `--help`. `markalign --version` prints the version."
SETTINGS_INTRODUCTION = """\
Settings come from the environment. A command that acts on an install checks them first, and names any that is
wrong. Give every web process and worker of one install the same address, secret key and database.

If an LMS's certificate comes from your own authority, name that authority's file in `REQUESTS_CA_BUNDLE`."""


def pages() -> dict[Path, str]:
    return {
        FOLDER / "commands.md": _page("Commands", COMMANDS_INTRODUCTION, *_commands(_context(main))),
        FOLDER / "settings.md": _page("Settings", SETTINGS_INTRODUCTION, _settings()),
    }


def _page(title: str, *blocks: str) -> str:
    return "\n\n".join([f"# {title}", NOTICE, *blocks]) + "\n"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)


def _context(command: click.Command, parent: click.Context | None = None) -> click.Context:
    return click.Context(command, parent, command.name if parent else "markalign", help_option_names=[])


def _commands(context: click.Context) -> Iterator[str]:
    """A heading, a description and a table of options for each command at or under this one."""
    command = context.command
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            if subcommand := command.get_command(context, name):
                yield from _commands(_context(subcommand, context))
        return
    arguments = [each.make_metavar(context) for each in command.params if isinstance(each, click.Argument)]
    yield f"## `{' '.join([context.command_path, *arguments])}`"
    yield " ".join((command.help or "").split())
    options = [each.get_help_record(context) for each in command.params if isinstance(each, click.Option)]
    if rows := [(f"`{name}`".replace("INTEGER RANGE", "N"), text) for name, text in filter(None, options)]:
        yield _table(("Option", "Meaning"), [(name, " ".join(text.split())) for name, text in rows])


def _settings() -> str:
    schema = Settings.model_json_schema()
    rows = [
        (
            f"`MARKALIGN_{name.upper()}`",
            "required" if name in schema["required"] else str(field.get("default") or ""),
            _limits(field.get("anyOf", [field])[0]),
            field["description"],
        )
        for name, field in sorted(schema["properties"].items(), key=lambda each: "language_model" in each[0])
    ]
    return _table(("Variable", "Default", "Accepts", "Meaning"), rows)


def _limits(field: dict[str, Any]) -> str:
    if "minimum" in field:
        return f"{field['minimum']:,} to {field['maximum']:,}"
    if "minLength" in field:
        return f"{field['minLength']} characters or more"
    return ", ".join(field.get("enum", ()))


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
