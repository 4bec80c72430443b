"""Keep each appeal's own mark before and after, with the totals that held then.

Until now an answered appeal had the mark from when it was asked. The history has the true ones.
"""

from collections import defaultdict
from decimal import Decimal

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

MILLION = 10**6
NUMBERS = ("id", "answer_id", "mark_before", "mark_after", "out_of_before", "out_of_after")

appeals = sa.table("appeals", *map(sa.column, (*NUMBERS, "state", "settled_at")))
answers = sa.table("answers", *map(sa.column, ("id", "submission_id", "question_id")))
events = sa.table(
    "events", *map(sa.column, ("id", "kind", "submission_id", "question_id")), sa.column("detail", sa.JSON)
)
schemes = sa.table(
    "scheme_versions", sa.column("question_id"), sa.column("version"), sa.column("content", sa.JSON)
)


def upgrade() -> None:
    op.add_column("appeals", sa.Column("out_of_before", sa.BigInteger(), nullable=True))
    op.add_column("appeals", sa.Column("out_of_after", sa.BigInteger(), nullable=True))
    connection = op.get_bind()
    upheld = defaultdict(list)
    query = sa.select(appeals.c.id, answers.c.submission_id, answers.c.question_id)
    query = query.join_from(appeals, answers, answers.c.id == appeals.c.answer_id)
    for row in connection.execute(query.where(appeals.c.state == "UPHELD").order_by(appeals.c.settled_at)):
        upheld[row.submission_id, row.question_id].append(row.id)
    for (submission_id, question_id), ids in upheld.items():
        # Moving work deleted its earlier appeals, so the latest are matched first.
        found = _outcomes(connection, submission_id, question_id)
        for appeal_id, values in zip(reversed(ids), reversed(found), strict=False):
            if values:
                connection.execute(sa.update(appeals).where(appeals.c.id == appeal_id).values(values))


def _outcomes(connection: sa.Connection, submission_id: int, question_id: int) -> list[dict[str, int]]:
    """For each upheld appeal on one answer, in order, what the decisions on either side of it say."""
    versions = connection.execute(sa.select(schemes).where(schemes.c.question_id == question_id))
    totals = {row.version: _stored(row.content["max_score"]) for row in versions}
    here = (events.c.submission_id == submission_id) & (events.c.question_id == question_id)
    decided, outcomes = [], []
    for event in connection.execute(sa.select(events).where(here).order_by(events.c.id)).all():
        if event.kind == "decided":
            decided.append((_stored(event.detail["mark"]), totals[event.detail["version"]]))
        elif event.kind == "appeal upheld":
            values = {"out_of_after": decided[-1][1]} if decided else {}
            # An imported mark has no line of its own.
            if len(decided) > 1:
                values["mark_before"], values["out_of_before"] = decided[-2]
            outcomes.append(values)
    return outcomes


def _stored(mark: object) -> int:
    return round(Decimal(str(mark)) * MILLION)
