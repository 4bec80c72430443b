"""Store steps at the desk, a blind sample's rounds, and which events no person was behind."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

AUTOMATIC = ("copied", "work erased", "course erased", "grade delivered", "grade conflict")


def upgrade() -> None:
    op.create_table(
        "steps",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("question_id", sa.Integer(), nullable=False),
        sa.Column("member_id", sa.Integer(), nullable=True),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("sample_id", sa.Integer(), nullable=True),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("undone", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["member_id"], ["members.id"], name=op.f("fk_steps_member_id"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["question_id"], ["questions.id"], name=op.f("fk_steps_question_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["sample_id"], ["audits.id"], name=op.f("fk_steps_sample_id"), ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_steps")),
        sa.UniqueConstraint(
            "member_id", "key", "question_id", name=op.f("uq_steps_member_id_key_question_id")
        ),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("steps", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_steps_at"), ["at"], unique=False)
        batch_op.create_index(batch_op.f("ix_steps_member_id"), ["member_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_steps_question_id"), ["question_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_steps_sample_id"), ["sample_id"], unique=False)

    op.create_table(
        "step_answers",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("step_id", sa.Integer(), nullable=False),
        sa.Column("answer_id", sa.Integer(), nullable=False),
        sa.Column(
            "part",
            sa.Enum(
                "MARKED",
                "COPIED",
                "PULLED",
                "SKIPPED",
                "OVERTAKEN",
                name="part",
                native_enum=False,
                length=24,
            ),
            nullable=False,
        ),
        sa.Column("changed", sa.Boolean(), nullable=False),
        sa.Column("revision_before", sa.Integer(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("undone", sa.Boolean(), nullable=False),
        sa.Column("decision", sa.JSON(), nullable=True),
        sa.Column("decided_by_id", sa.Integer(), nullable=True),
        sa.Column(
            "conflict_choice",
            sa.Enum("KEEP", "REPLACE", name="conflictchoice", native_enum=False, length=24),
            nullable=True,
        ),
        sa.Column("lms_score", sa.BigInteger(), nullable=True),
        sa.Column("skipped_at", sa.DateTime(), nullable=True),
        sa.Column("refused", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["answer_id"], ["answers.id"], name=op.f("fk_step_answers_answer_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["decided_by_id"], ["members.id"], name=op.f("fk_step_answers_decided_by_id"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["step_id"], ["steps.id"], name=op.f("fk_step_answers_step_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_step_answers")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("step_answers", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_step_answers_answer_id"), ["answer_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_step_answers_decided_by_id"), ["decided_by_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_step_answers_step_id"), ["step_id"], unique=False)

    op.add_column("audit_items", sa.Column("points", sa.Text(), nullable=True))
    op.add_column("audit_items", sa.Column("round", sa.Integer(), server_default="0", nullable=False))
    op.add_column("audits", sa.Column("round", sa.Integer(), server_default="0", nullable=False))
    op.add_column("audits", sa.Column("newest_answer_id", sa.Integer(), server_default="0", nullable=False))
    op.execute(
        "UPDATE audits SET newest_answer_id ="
        " (SELECT coalesce(max(answer_id), 0) FROM audit_items WHERE audit_id = audits.id)"
    )
    op.add_column("events", sa.Column("automatic", sa.Boolean(), server_default=sa.false(), nullable=False))
    _note_automatic_events()


def _note_automatic_events() -> None:
    """An event with no actor never had one, or lost them to erasure."""
    names = ("kind", "actor_id", "question_id", "automatic")
    events = sa.table("events", *map(sa.column, names), sa.column("detail", sa.JSON))
    accepted = events.alias()
    by_the_erased = sa.exists().where(
        accepted.c.kind == "accepted in bulk",
        accepted.c.question_id == events.c.question_id,
        accepted.c.actor_id.is_(None),
    )
    how = events.c.detail["how"].as_string()
    late_copy = (events.c.kind == "decided") & ((how == "identical") | ((how == "bulk") & ~by_the_erased))
    automatic = events.c.actor_id.is_(None) & (events.c.kind.in_(AUTOMATIC) | late_copy)
    op.execute(events.update().where(automatic).values(automatic=sa.true()))
