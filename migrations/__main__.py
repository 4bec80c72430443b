"""`python -m migrations MESSAGE`: draft the migration that the tables now need."""

import click
from alembic import command

from runtime.database import Database
from runtime.schema import migrating


@click.command()
@click.argument("message")
def draft(message: str) -> None:
    with migrating(Database("sqlite://")) as config:
        command.upgrade(config, "head")
        command.revision(config, message, autogenerate=True)


if __name__ == "__main__":
    draft()
