"""Record what each answer made of each point, apart from what the point was awarded.

Marks stay as they are. An imported mark was spread over the points, and becomes the total that it was.
"""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

AT_ONCE = 2_000
# At this credit a proposal ticks a point in full, and at the second in part or in full.
SURELY, PROBABLY = 0.75, 0.5
MILLIONTHS = 10**6

Json = dict[str, Any]


def upgrade() -> None:
    op.add_column("decisions", sa.Column("mark_given", sa.BigInteger(), nullable=True))
    connection = op.get_bind()
    versions = sa.table(
        "scheme_versions", sa.column("question_id"), sa.column("version"), sa.column("content", sa.JSON)
    )
    schemes = {(row.question_id, row.version): row.content for row in connection.execute(sa.select(versions))}
    answers = sa.table("answers", sa.column("id"), sa.column("question_id"))
    for name, how in (("decisions", sa.column("how")), ("proposals", sa.null())):
        table = sa.table(
            name,
            sa.column("answer_id"),
            sa.column("version"),
            sa.column("mark"),
            sa.column("awards", sa.JSON),
        )
        query = sa.select(table, answers.c.question_id, how.label("how"))
        query = query.join(answers, answers.c.id == table.c.answer_id).order_by(table.c.answer_id)
        last = 0
        while rows := connection.execute(query.where(table.c.answer_id > last).limit(AT_ONCE)).all():
            connection.execute(
                sa.update(table).where(table.c.answer_id == sa.bindparam("id")),
                [
                    {"id": row.answer_id, "awards": _with_made(row, schemes[row.question_id, row.version])}
                    for row in rows
                ],
            )
            last = rows[-1].answer_id


def _with_made(row: sa.Row[Any], scheme: Json) -> list[Json]:
    awards, mark = row.awards, row.mark / MILLIONTHS
    if row.how == "IMPORTED" and not _says_every_point(awards, mark, scheme):
        return [point | {"made": None, "awarded": 0.0, "credit": 0.0} for point in awards]
    # A marker's credit was their tick. Any other was a belief, whose tick shows in the award.
    if row.how in (None, "BULK", "IMPORTED"):
        shares = list(map(_ticked, awards, _limited(awards, mark, scheme)))
    else:
        shares = [point["credit"] for point in awards]
    return [
        point | {"made": round(float(share), 8), "awarded": round(point["awarded"], 6) if share else 0.0}
        for point, share in zip(awards, shares, strict=True)
    ]


def _says_every_point(awards: list[Json], mark: float, scheme: Json) -> bool:
    """Whether the total could have been reached in only one way."""
    if len(awards) == 1:
        return True
    if not mark:
        return all(point["weight"] >= 0 for point in awards)
    return mark == scheme["max_score"] and all(2 * p["awarded"] > p["weight"] for p in awards if p["weight"])


def _limited(awards: list[Json], mark: float, scheme: Json) -> list[bool]:
    """For each point, whether the floor, the cap or a full group may have kept marks from it."""
    # Model answers come first, as one point that the stored scheme does not list.
    groups = [None, *(point.get("group") for point in scheme["scheme"])][-len(awards) :]
    counted = [group for group, point in zip(groups, awards, strict=True) if point["awarded"] > 0]
    full = {name for name, needed in scheme["groups"].items() if counted.count(name) >= needed}
    is_capped = round(sum(max(point["awarded"], 0) for point in awards), 6) >= scheme["max_score"]
    return [
        not mark if point["weight"] < 0 else is_capped or (group in full and not point["awarded"])
        for group, point in zip(groups, awards, strict=True)
    ]


def _ticked(point: Json, is_limited: bool) -> float:
    credit, weight = point["credit"], point["weight"]
    if (is_limited or not weight) and credit >= (PROBABLY if weight < 0 else SURELY):
        return 1
    return float(min(abs(point["awarded"] / weight), 1)) if weight else 0
