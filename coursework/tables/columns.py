"""Column shapes that many tables share. Where a stored `name` is not the code's word, `key` is."""

from enum import StrEnum
from typing import Any

from sqlalchemy import Enum, ForeignKey
from sqlalchemy.orm import MappedColumn, mapped_column


def owner(table: str, **options: Any) -> MappedColumn[Any]:
    """The row that this one belongs to, and is deleted with."""
    return mapped_column(ForeignKey(f"{table}.id", ondelete="CASCADE"), **options)


def owning_activity(**options: Any) -> MappedColumn[Any]:
    return owner("assignments", name="assignment_id", key="activity_id", **options)


def mention(table: str) -> MappedColumn[Any]:
    """A row that this one refers to, and outlives."""
    return mapped_column(ForeignKey(f"{table}.id", ondelete="SET NULL"), index=True)


def choice(values: type[StrEnum], **options: Any) -> MappedColumn[Any]:
    """Stored as its value in capitals, so that a member can be renamed."""
    stored = Enum(
        values, native_enum=False, length=24, values_callable=lambda each: list(map(str.upper, each))
    )
    return mapped_column(stored, **options)
