"""Remember each column's maximum, and let a delivery outlive its work, so as to take back its number."""

from datetime import UTC, datetime

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

# Switching to Practice used to empty a delivery whose approved grade was still on its way.
OWE_DROPPED_GRADES = sa.text("""
    UPDATE deliveries SET
        stage = 'FINAL', state = 'WAITING', due_at = :now, revision = revision + 1,
        comment = 'Approved by your teacher. Open the activity to see each point.',
        score = (SELECT sum(d.mark) FROM decisions d JOIN answers a ON a.id = d.answer_id
                 WHERE a.submission_id = deliveries.submission_id),
        out_of = (SELECT sum(d.out_of) FROM decisions d JOIN answers a ON a.id = d.answer_id
                  WHERE a.submission_id = deliveries.submission_id)
    WHERE stage <> 'FINAL' AND submission_id IN (
        SELECT s.id FROM submissions s JOIN answers a ON a.submission_id = s.id
        JOIN decisions d ON d.answer_id = a.id WHERE s.approved_at IS NOT NULL)
""").bindparams(sa.bindparam("now", type_=sa.DateTime()))


def upgrade() -> None:
    op.add_column("gradebooks", sa.Column("maximum", sa.BigInteger(), nullable=True))
    scaling = sa.Enum("NOT_ALLOWED", "THEIR_GRADES", name="scaling", native_enum=False, length=24)
    op.add_column("gradebooks", sa.Column("scaling", scaling, nullable=True))
    op.get_bind().execute(OWE_DROPPED_GRADES, {"now": datetime.now(UTC).replace(tzinfo=None)})
    # Canvas no longer reports these numbers, which would otherwise pass for ones that a teacher cleared.
    op.execute("UPDATE deliveries SET posted_score = NULL, posted_out_of = NULL WHERE blanked")
    with op.batch_alter_table("deliveries", table_kwargs={"sqlite_autoincrement": True}) as batch:
        batch.drop_column("was_final")
        batch.drop_column("blanked")
        batch.alter_column("submission_id", existing_type=sa.Integer(), nullable=True)
        name = "fk_deliveries_submission_id"
        batch.drop_constraint(op.f(name), type_="foreignkey")
        batch.create_foreign_key(op.f(name), "submissions", ["submission_id"], ["id"], ondelete="SET NULL")
