import random
import time

import pytest

from coursework.tables import Role
from jobs.proposals import scoring
from jobs.proposals.proposer import Proposer
from jobs.worker import GATHER_SECONDS, Worker
from runtime.queue import Job, Lane
from tests.world import RIGHT


def test_workers_that_take_a_turn_together_mostly_read_different_answers(world, scorer, monkeypatch):
    activity = world.activity()
    for number in range(40):
        world.submit(activity, f"{RIGHT} {number}")
    proposer, turns = Proposer(scorer), []
    monkeypatch.setattr(scoring, "random", random.Random(0))

    def die_while_reading(_scheme, texts, *_):
        """So that none has stored anything when the next begins."""
        turns.append(set(texts))
        raise InterruptedError

    monkeypatch.setattr(proposer.reader, "read", die_while_reading)
    for _worker in range(4):
        with pytest.raises(InterruptedError):
            scoring.score(world.session, proposer, activity.id)
    assert len(set().union(*turns)) > 2 * scoring.READ_TOGETHER


def test_an_answer_scored_while_another_worker_is_learning_is_not_left_behind(world, scorer, monkeypatch):
    activity = world.activity()
    marked = world.submit(activity, RIGHT).answers[0]
    world.work()
    world.submit(activity, f"{RIGHT} Truly.")
    teacher, being_learnt = world.member(activity.course, Role.INSTRUCTOR), []
    taught = world.worker.proposer.taught

    def decide_once_taught(*arguments):
        before_the_decision = taught(*arguments)
        world.decide(marked, teacher, (0, 0))
        being_learnt.append(marked.question.changes_told)
        return before_the_decision

    monkeypatch.setattr(world.worker.proposer, "taught", decide_once_taught)
    world.worker.run(Job.SCORE, activity.id)
    world.refresh()
    assert marked.question.changes_told > being_learnt[0]


def test_only_a_gradebook_that_has_just_had_a_turn_waits_for_more_grades(world, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(time, "monotonic", lambda: 0)
        worker, pauses = Worker(world.services), []
    monkeypatch.setattr(worker.stopping, "wait", pauses.append)
    for activity_id in (1, 2, 1):
        world.services.queue.push(Job.DELIVER, activity_id)
        worker.let_grades_gather(task := world.services.queue.lanes[Lane.LMS].dequeue())
        task.execute()
    assert pauses == [GATHER_SECONDS]
