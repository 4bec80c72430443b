import random

from jobs import scoring
from jobs.proposer import Proposer
from tests.world import RIGHT


def test_workers_that_take_a_turn_together_mostly_read_different_answers(world, scorer, monkeypatch):
    assignment = world.assignment()
    for number in range(40):
        world.submit(assignment, f"{RIGHT} {number}")
    proposer, turns = Proposer(scorer), []
    monkeypatch.setattr(scoring, "random", random.Random(0))
    monkeypatch.setattr(scoring, "TURN_SECONDS", 0)
    # None has stored anything when the next begins.
    monkeypatch.setattr(scoring, "_store", lambda _session, _assignment, made: turns.append(set(made)))
    for _worker in range(4):
        scoring.score(world.session, proposer, assignment.id)
    assert len(set().union(*turns)) > 2 * scoring.READ_TOGETHER
