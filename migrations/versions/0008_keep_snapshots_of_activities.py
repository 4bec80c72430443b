"""Keep snapshots for copies to start from, and let an import wait for the class list.

Imported work that is linked to nobody is owed no grade, so its deliveries go.
"""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "snapshots",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("seen_at", sa.DateTime(), nullable=False),
        sa.Column("placed_as", sa.Text(), nullable=True),
        sa.Column("is_open", sa.Boolean(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("asked_digest", sa.Text(), nullable=False),
        sa.Column("content", sa.JSON(), nullable=False),
        _owner("snapshots", "assignment_id", "assignments"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_snapshots")),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_snapshots_assignment_id", "snapshots", ["assignment_id"])
    op.create_table(
        "copy_offers",
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("snapshot_id", sa.Integer(), nullable=False),
        sa.Column("place", sa.Integer(), nullable=False),
        sa.Column("is_likely", sa.Boolean(), nullable=False),
        _owner("copy_offers", "assignment_id", "assignments"),
        _owner("copy_offers", "snapshot_id", "snapshots"),
        sa.PrimaryKeyConstraint("assignment_id", "snapshot_id", name=op.f("pk_copy_offers")),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_copy_offers_snapshot_id", "copy_offers", ["snapshot_id"])
    op.add_column("imports", sa.Column("class_list_asked_at", sa.DateTime(), nullable=True))
    op.execute("DELETE FROM deliveries WHERE member_id IN (SELECT id FROM members WHERE sub IS NULL)")


def _owner(table: str, column: str, owner: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(
        [column], [f"{owner}.id"], name=op.f(f"fk_{table}_{column}"), ondelete="CASCADE"
    )
