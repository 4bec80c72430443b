"""Know each visit's browser and how a role was established, and drop variables that were stored as values."""

import re

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

UNEXPANDED = re.compile(r"\$([A-Z][a-z]\w*|com|org|vnd)(\.\w+)+(<.*>)?")
# Each with what it holds when the LMS gave no value.
FROM_THE_LMS: dict[str, dict[str, str | None]] = {
    "members": dict.fromkeys(("name", "email", "lms_user_id", "sourced_id"), ""),
    "courses": {"title": ""},
    "assignments": {"title": "", "link_title": ""},
    "visits": {"locale": None},
}


def upgrade() -> None:
    op.add_column("visits", sa.Column("browser_hash", sa.Text(), nullable=True))
    op.create_index(op.f("ix_visits_browser_hash"), "visits", ["browser_hash"])
    for table, flag in (("visits", "role_in_doubt"), ("members", "off_list"), ("members", "adds_activities")):
        op.add_column(table, sa.Column(flag, sa.Boolean(), server_default=sa.false(), nullable=False))
    for table, columns in FROM_THE_LMS.items():
        for name, blank in columns.items():
            _clear_variables(table, name, blank)


def _clear_variables(table_name: str, name: str, blank: str | None) -> None:
    table = sa.table(table_name, column := sa.column(name, sa.Text()))
    stored = op.get_bind().scalars(sa.select(column).where(column.startswith("$")).distinct()).all()
    for variable in filter(UNEXPANDED.fullmatch, stored):
        op.execute(sa.update(table).where(column == variable).values({name: blank}))
