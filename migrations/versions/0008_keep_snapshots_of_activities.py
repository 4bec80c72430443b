"""Keep snapshots for copies and the appeals of moved work, and let an import wait for the class list.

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
        _key("snapshots", "assignment_id", "assignments"),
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
        _key("copy_offers", "assignment_id", "assignments"),
        _key("copy_offers", "snapshot_id", "snapshots"),
        sa.PrimaryKeyConstraint("assignment_id", "snapshot_id", name=op.f("pk_copy_offers")),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_copy_offers_snapshot_id", "copy_offers", ["snapshot_id"])
    op.create_table(
        "former_appeals",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("member_id", sa.Integer(), nullable=False),
        sa.Column("answer_id", sa.Integer(), nullable=True),
        sa.Column("assignment_id", sa.Integer(), nullable=False),
        sa.Column("point_id", sa.Text(), nullable=False),
        sa.Column("point_text", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("made_at", sa.DateTime(), nullable=False),
        sa.Column("mark_before", sa.BigInteger(), nullable=False),
        sa.Column("out_of_before", sa.BigInteger(), nullable=True),
        sa.Column("state", sa.String(length=24), nullable=False),
        sa.Column("reply", sa.Text(), nullable=False),
        sa.Column("mark_after", sa.BigInteger(), nullable=True),
        sa.Column("out_of_after", sa.BigInteger(), nullable=True),
        sa.Column("settled_at", sa.DateTime(), nullable=True),
        sa.Column("settled_by_id", sa.Integer(), nullable=True),
        _key("former_appeals", "member_id", "members"),
        _key("former_appeals", "assignment_id", "assignments"),
        _key("former_appeals", "answer_id", "answers", "SET NULL"),
        _key("former_appeals", "settled_by_id", "members", "SET NULL"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_former_appeals")),
        sqlite_autoincrement=True,
    )
    for column in ("assignment_id", "member_id", "answer_id", "settled_by_id"):
        op.create_index(f"ix_former_appeals_{column}", "former_appeals", [column])
    op.add_column("imports", sa.Column("class_list_asked_at", sa.DateTime(), nullable=True))
    op.execute("DELETE FROM deliveries WHERE member_id IN (SELECT id FROM members WHERE sub IS NULL)")


def _key(table: str, column: str, to: str, on_delete: str = "CASCADE") -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(
        [column], [f"{to}.id"], name=op.f(f"fk_{table}_{column}"), ondelete=on_delete
    )
