from alembic import command
from alembic.operations import Operations
from alembic.runtime.migration import MigrationContext
from sqlalchemy import Column, Integer, func, select, text

from coursework.tables import Answer
from runtime.database import Base
from runtime.heartbeats import Heartbeat
from runtime.schema import migrating, upgrade
from tests.world import RIGHT


def test_the_migrations_make_exactly_the_tables(database):
    with migrating(database) as config:
        command.check(config)


def test_a_database_that_the_first_migration_made_is_upgraded_in_place(database):
    """On whichever database the suite runs on. A released backup is always SQLite."""
    with migrating(database) as config:
        connection = config.attributes["connection"]
        Base.metadata.drop_all(connection)
        command.stamp(config, "base")
        command.upgrade(config, "0001")
        connection.execute(text("INSERT INTO heartbeats VALUES ('old:1', '2026-01-01 00:00:00', 3)"))
    upgrade(database)
    with database.reading() as session:
        assert session.execute(select(Heartbeat.failing_jobs, Heartbeat.stopped_stages)).all() == [(3, [])]
    with migrating(database) as config:
        command.check(config)


def test_altering_a_table_keeps_the_rows_that_hang_from_it(world, database):
    world.submit(world.activity(), RIGHT)
    world.refresh()
    rebuild = "always" if database.engine.dialect.name == "sqlite" else "never"
    with migrating(database) as config:
        operations = Operations(MigrationContext.configure(config.attributes["connection"]))
        with operations.batch_alter_table("submissions", recreate=rebuild) as table:
            table.add_column(Column("later", Integer))
    assert world.session.scalar(select(func.count(Answer.id))) == 1
