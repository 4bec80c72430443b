"""Record each erasure, so that it is finished if it is interrupted and repeated after a restore."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.create_table(
        "erasures",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column(
            "state",
            sa.Enum("ORDERED", "DELETED", "FINISHED", name="erasurestate", native_enum=False, length=24),
            nullable=False,
        ),
        sa.Column("course_id", sa.Integer(), nullable=False),
        sa.Column("member_id", sa.Integer(), nullable=True),
        sa.Column("course_digest", sa.Text(), nullable=False),
        sa.Column("member_digests", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_erasures")),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_erasures_at", "erasures", ["at"])
    op.create_index("ix_erasures_state", "erasures", ["state"])
