"""`markalign restore`: bring back a backup."""

from pathlib import Path

import click
from sqlalchemy import exists, select

from commands.helpers.startup import explaining_database_errors, open_database
from jobs.restoring import restore_from
from lti.tables import Registration
from runtime.backups import BackupError, opened_backup


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Discard what the database holds now.")
def restore(file: Path, replace: bool) -> None:
    """Fill the database from a backup FILE. Stop the server first."""
    settings, database = open_database(may_be_new=True, alone=True)
    with explaining_database_errors(), database.reading() as session:
        # Every course hangs from a registration.
        was_empty = not session.scalar(select(exists(Registration)))
        if not (replace or was_empty):
            raise click.ClickException(
                "The database is not empty. Back it up, then add --replace to discard it."
            )
        try:
            with opened_backup(file, settings.data_dir) as backup:
                restore_from(backup, session)
        except BackupError as error:
            raise click.ClickException(str(error)) from None
    click.echo(
        "Restored. Start the server and run `markalign doctor`.\n"
        "Grades that have changed in an LMS since the backup are left there, for teachers to settle."
    )
    if was_empty:
        click.echo("The database was empty, so it knew of no erasure. Repeat any made since the backup.")
