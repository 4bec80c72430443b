"""Markings as 0.1.0 stored them, brought up to date."""

import json
import sqlite3
from contextlib import closing

import pytest

from runtime.database import Database
from runtime.schema import upgrade
from tests.migrations.test_released_databases import released  # noqa: F401

GROUP = [(1, "g"), (1, "g"), (1, "g"), (-1, None)]
PLAIN = [(1, None), (1, None)]
CASES = {
    "ticks beyond a group": ("SINGLY", GROUP, [1, 1, 0.5, 0], [1, 1, 0, 0], [1, 1, 0.5, 0]),
    "a rounded mark": ("GROUP", PLAIN, [1, 0], [1, 0.25], [1, 0]),
    "a floored misconception": ("SINGLY", GROUP, [0, 0, 0, 1], [0, 0, 0, 0], [0, 0, 0, 1]),
    "beliefs accepted in bulk": ("BULK", GROUP, [0.9, 0.7, 0.8, 0.6], [1, 1, 0, 0], [1, 1, 1, 0]),
    "a belief that was not awarded": ("BULK", PLAIN, [0.9, 0.8], [1, 0], [1, 0]),
    "an imported total": ("IMPORTED", PLAIN, [0.5, 0.5], [0.5, 0.5], [None, None]),
    "imported full marks": ("IMPORTED", PLAIN, [1, 1], [1, 1], [1, 1]),
    "imported full marks for any two": ("IMPORTED", GROUP, [1, 1, 1, 0], [1, 1, 0, 0], [None] * 4),
    "an imported zero": ("IMPORTED", PLAIN, [0, 0], [0, 0], [0, 0]),
}


@pytest.mark.parametrize(("how", "points", "credits", "awarded", "made"), CASES.values(), ids=CASES)
def test_what_was_made_is_recovered_and_the_mark_stays(released, how, points, credits, awarded, made):  # noqa: F811
    scheme = {"max_score": 2, "groups": {"g": 2}, "scheme": [{"group": group} for _, group in points]}
    awards = [
        {"weight": weight, "credit": credit, "awarded": got}
        for (weight, _), credit, got in zip(points, credits, awarded, strict=True)
    ]
    mark = round(sum(awarded) * 10**6)
    with closing(sqlite3.connect(released)) as connection, connection:
        connection.execute("delete from proposals")
        connection.execute("update scheme_versions set content = ?", [json.dumps(scheme)])
        connection.execute(
            "update decisions set how = ?, mark = ?, awards = ?", [how, mark, json.dumps(awards)]
        )
    database = Database(f"sqlite:///{released}")
    upgrade(database)
    database.engine.dispose()
    with closing(sqlite3.connect(released)) as connection:
        ((kept, stored),) = connection.execute("select distinct mark, awards from decisions")
    assert (kept, [point["made"] for point in json.loads(stored)]) == (mark, made)
