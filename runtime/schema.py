"""Bringing a database up to this version's tables."""

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import func, select

from runtime.database import Database

MIGRATION_LOCK = 7_052_027


def alembic_config() -> Config:
    config = Config()
    config.set_main_option("script_location", "migrations:.")
    return config


def is_current(database: Database) -> bool:
    with database.engine.connect() as connection:
        stored = MigrationContext.configure(connection).get_current_revision()
    return stored == ScriptDirectory.from_config(alembic_config()).get_current_head()


def upgrade(database: Database) -> None:
    """Run the migrations that are due, in one transaction. Processes that start together take turns."""
    with database.writing() as session, session.begin():
        if database.engine.dialect.name == "postgresql":
            session.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
        config = alembic_config()
        config.attributes["connection"] = session.connection()
        command.upgrade(config, "head")
