"""`markalign migrate`: bring the database up to this version without starting anything."""

import click

from commands.helpers.startup import open_database


@click.command()
def migrate() -> None:
    """Create or upgrade the database's tables. `serve` and `worker` do this too."""
    open_database(may_be_new=True)
    click.echo("The database is up to date.")
