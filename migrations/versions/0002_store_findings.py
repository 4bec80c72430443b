"""Store each answer's findings, what awaits a slow stage, and language models' checks.

A worker fills them in, when it finds that another scorer made the proposals.
"""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("proposals", sa.Column("findings", sa.LargeBinary(), nullable=True))
    op.add_column("answers", sa.Column("awaited_stage", sa.Integer(), nullable=True))
    op.create_index("ix_answers_awaited_stage_question_id", "answers", ["awaited_stage", "question_id"])
    op.add_column("trials", sa.Column("awaited_stage", sa.Integer(), nullable=True))
    op.add_column(
        "assignments", sa.Column("outdated", sa.Boolean(), server_default=sa.false(), nullable=False)
    )
    op.add_column("heartbeats", sa.Column("stopped_stages", sa.JSON(), server_default="[]", nullable=False))
    op.add_column("heartbeats", sa.Column("language_model", sa.Text(), nullable=True))
    op.create_table(
        "language_model_checks",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("standing", sa.JSON(), nullable=False),
        sa.Column("checked_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_language_model_checks")),
        sqlite_autoincrement=True,
    )
