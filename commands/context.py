"""Settings and the database, for the commands that act on an install."""

import click
from pydantic import ValidationError

from runtime.database import Database
from runtime.schema import upgrade
from runtime.settings import Settings


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        faults = (f"MARKALIGN_{str(fault['loc'][0]).upper()}: {fault['msg']}" for fault in error.errors())
        raise click.ClickException("\n".join(["Check these settings:", *faults])) from None


def open_database() -> tuple[Settings, Database]:
    settings = load_settings()
    database = Database(settings.database)
    upgrade(database)
    return settings, database
