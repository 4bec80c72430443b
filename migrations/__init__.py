"""Alembic migrations, run by `runtime.schema.upgrade`."""
