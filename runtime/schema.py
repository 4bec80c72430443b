"""Bringing a database up to this version's tables."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, func, select

from runtime.database import Database

MIGRATION_LOCK = 7_052_027


class NewerSchemaError(Exception):
    def __init__(self) -> None:
        super().__init__("This database was made by a later version of Markalign. Install that version.")


def alembic_config() -> Config:
    config = Config()
    config.set_main_option("script_location", "migrations:.")
    return config


def stored_revision(connection: Connection) -> str | None:
    """None for a database that Markalign has never used."""
    return MigrationContext.configure(connection).get_current_revision()


def is_current(database: Database) -> bool:
    with database.engine.connect() as connection:
        stored = stored_revision(connection)
    scripts = ScriptDirectory.from_config(alembic_config())
    if stored is not None and stored not in {script.revision for script in scripts.walk_revisions()}:
        raise NewerSchemaError
    return stored == scripts.get_current_head()


def upgrade(database: Database) -> None:
    """Run the migrations that are due, in one transaction. Processes that start together take turns."""
    if is_current(database):
        return
    with migrating(database) as config:
        command.upgrade(config, "head")


@contextmanager
def migrating(database: Database) -> Iterator[Config]:
    with database.engine.connect().execution_options(writing=True) as connection, ExitStack() as afterwards:
        if connection.dialect.name == "sqlite":
            # SQLite alters a table by dropping a copy, which would delete every row that hangs from it.
            connection.connection.cursor().execute("PRAGMA foreign_keys=OFF")
            afterwards.callback(connection.connection.cursor().execute, "PRAGMA foreign_keys=ON")
        with connection.begin():
            if connection.dialect.name == "postgresql":
                connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
            config = alembic_config()
            config.attributes["connection"] = connection
            yield config
