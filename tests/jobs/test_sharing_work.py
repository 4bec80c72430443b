import random

from coursework.tables import Role
from jobs.proposals import scoring
from jobs.proposals.proposer import Proposer
from jobs.worker import GATHER_SECONDS
from runtime.queue import Job, Lane
from tests.world import RIGHT


def test_workers_that_take_a_turn_together_mostly_read_different_answers(world, scorer, monkeypatch):
    activity = world.activity()
    for number in range(40):
        world.submit(activity, f"{RIGHT} {number}")
    proposer, turns = Proposer(scorer), []
    monkeypatch.setattr(scoring, "random", random.Random(0))
    monkeypatch.setattr(scoring, "TURN_SECONDS", 0)
    # None has stored anything when the next begins.
    monkeypatch.setattr(scoring, "_store", lambda _session, _activity, made: turns.append(set(made)))
    for _worker in range(4):
        scoring.score(world.session, proposer, activity.id)
    assert len(set().union(*turns)) > 2 * scoring.READ_TOGETHER


def test_an_answer_scored_while_another_worker_is_learning_is_not_left_behind(world, scorer, monkeypatch):
    activity = world.activity()
    marked = world.submit(activity, RIGHT).answers[0]
    world.work()
    world.submit(activity, f"{RIGHT} Truly.")
    teacher, store, being_learnt = world.member(activity.course, Role.INSTRUCTOR), scoring._store, []

    def store_after_a_decision(*arguments):
        world.decide(marked, teacher, (0, 0))
        being_learnt.append(marked.question.changes_told)
        store(*arguments)

    monkeypatch.setattr(scoring, "_store", store_after_a_decision)
    world.worker.run(Job.SCORE, activity.id)
    world.refresh()
    assert marked.question.changes_told > being_learnt[0]


def test_only_a_gradebook_that_has_just_had_a_turn_waits_for_more_grades(world, monkeypatch):
    pauses = []
    monkeypatch.setattr(world.worker._stopping, "wait", pauses.append)
    monkeypatch.setattr(world.worker, "_recent", {})
    for activity_id in (1, 2, 1):
        world.services.queue.push(Job.DELIVER, activity_id)
        world.worker._take_task(Lane.LMS)
    assert pauses == [GATHER_SECONDS]
