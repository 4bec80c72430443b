"""Runs migrations on the connection that `runtime.schema` hands over."""

from typing import Any, Literal

from alembic import context
from sqlalchemy import TypeDecorator

import coursework.tables  # noqa: F401
import lti.tables  # noqa: F401
import runtime.heartbeats  # noqa: F401
from runtime.database import Base


def render_item(kind: str, item: Any, _context: object) -> str | Literal[False]:
    """Write storage types into a migration, so that it does not change when the application's do."""
    return f"sa.{item.impl!r}" if kind == "type" and isinstance(item, TypeDecorator) else False


context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=Base.metadata,
    render_as_batch=True,
    render_item=render_item,
)
context.run_migrations()
