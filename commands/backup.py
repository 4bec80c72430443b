"""`markalign backup`: copy everything to one file while the tool runs."""

import signal
from functools import partial
from pathlib import Path

import click

import coursework.tables  # noqa: F401  (a backup copies the tables that have been declared)
import runtime.heartbeats  # noqa: F401
from commands.helpers.startup import connect, database_exists, explaining_database_errors, load_settings
from runtime.backups import BackupError, write_backup
from runtime.schema import is_current


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Overwrite FILE if it exists.")
def backup(file: Path, replace: bool) -> None:
    """Copy the database to FILE, without stopping the server."""
    settings = load_settings()
    if file.exists() and not replace:
        raise click.ClickException(f"{file} exists. Choose another name, or add --replace.")
    if not database_exists(settings):
        raise click.ClickException(f"There is no database in {settings.data_dir}. Check MARKALIGN_DATA_DIR.")
    if file.resolve().parent == settings.data_dir.resolve():
        raise click.ClickException("Keep backups out of the data folder, where they could replace its files.")
    # So that it removes its draft, where the folder is one in which that needs a name.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    click.get_current_context().call_on_close(partial(signal.signal, signal.SIGTERM, before))
    with explaining_database_errors():
        database = connect(settings)
        if settings.database_url and not is_current(database):
            raise click.ClickException(
                "This database is empty, or an earlier version's. Back it up with that version, or pg_dump."
            )
        try:
            write_backup(database, file)
        except BackupError as error:
            raise click.ClickException(str(error)) from None
    click.echo(f"Wrote {file}. It holds students' work, and needs the present MARKALIGN_SECRET_KEY.")
