"""Record the forms that have been carried out, so that a second sending does nothing."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "sent_forms",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("visit_id", sa.Text(), nullable=False),
        sa.Column("led_to", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["visit_id"], ["visits.id"], name=op.f("fk_sent_forms_visit_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_sent_forms")),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_sent_forms_visit_id", "sent_forms", ["visit_id"])
