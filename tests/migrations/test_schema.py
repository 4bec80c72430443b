from alembic import command
from alembic.operations import Operations
from alembic.runtime.migration import MigrationContext
from sqlalchemy import Column, Integer, func, select

from coursework.tables import Answer
from runtime.schema import migrating
from tests.world import RIGHT


def test_the_migrations_make_exactly_the_tables(database):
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
