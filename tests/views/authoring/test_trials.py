from datetime import timedelta

import pytest
from sqlalchemy import func, select

from coursework.authoring.trials import TRIALS_KEPT, TRIALS_LAST
from coursework.tables import Passback, Sample, SampleItem, Trial
from jobs.housekeeping import tidy
from jobs.proposals import trials
from jobs.sweep import owed
from runtime import heartbeats
from runtime.database import now
from runtime.queue import Job
from tests.views.authoring.steps import Tab
from tests.world import HALF, RIGHT, WRONG

JSON = {"Accept": "application/json"}


def editing(world):
    activity = world.activity()
    (question,) = activity.questions
    return Tab(world, activity, f"/setup/questions/{question.id}"), question


def start_try(tab, question=None, **typed):
    path = f"/setup/try?question={question.id}" if question else "/setup/try"
    return tab.visitor.post(path, tab.filled(tab.page.forms[-1], typed), JSON).json["poll"]


def reworded(question):
    return {f"text-{question.scheme.scheme[1].id}": "Its roots grow deeper into the soil"}


def latest(world):
    return world.session.scalars(select(Trial).order_by(Trial.id.desc())).first()


def test_an_answer_is_tried_against_the_unsaved_scheme(world):
    tab, question = editing(world)
    heartbeats.beat(world.session, "host:1", 0)
    poll = start_try(tab, question, trial_answer=WRONG, **reworded(question))
    assert tab.visitor.get(poll).json == {"finished": False}
    world.work()
    assert 'data-points="2"' in tab.visitor.get(poll).json["html"]
    assert question.version == 1


def test_a_trial_is_its_authors_alone(world):
    tab, question = editing(world)
    poll = start_try(tab, trial_answer=RIGHT).removeprefix(tab.visitor.root)
    assert Tab(world, question.activity).visitor.get(poll).status_code == 404


def test_an_absent_worker_is_reported_and_the_trial_is_still_owed(world):
    tab, _question = editing(world)
    poll = start_try(tab, trial_answer=RIGHT)
    world.set(latest(world), created_at=now() - timedelta(seconds=10))
    assert "not answering" in tab.visitor.get(poll, headers=JSON).json["error"]
    assert world.session.scalars(owed()[Job.TRY]).all() == [latest(world).id]


def test_a_failing_scorer_is_reported(world, scorer, monkeypatch):
    tab, _question = editing(world)
    poll = start_try(tab, trial_answer=RIGHT)
    monkeypatch.setattr(scorer, "examine", lambda *_: 1 / 0)
    world.work()
    assert "could not try" in tab.visitor.get(poll, headers=JSON).json["error"]


def test_old_trials_are_deleted(world):
    tab, _question = editing(world)
    for _ in range(TRIALS_KEPT + 2):
        start_try(tab, trial_answer=RIGHT)
    world.set(latest(world), created_at=now() - TRIALS_LAST * 2)
    tidy(world.session)
    assert world.session.scalar(select(func.count(Trial.id))) == TRIALS_KEPT - 1


def test_a_change_is_previewed_then_saved_and_decisions_stand(world):
    tab, question = editing(world)
    decided, half, wrong = (world.submit(question.activity, t).answers[0] for t in (RIGHT, HALF, WRONG))
    world.work()
    world.decide(decided, tab.teacher, [1, 1])
    world.work()
    tab.press("Save question", **reworded(question))
    assert question.version == 1 and "Trying your change" in tab.words
    world.work()
    assert "2 of 2 proposed marks would move: 1 up, 1 down" in tab.open(tab.path).words
    foretold = {move["answer"]: float(move["after"]) for move in latest(world).moves}
    tab.press("Save the change")
    world.work()
    assert foretold == {answer.id: float(answer.proposal.mark) for answer in (half, wrong)}
    assert (question.version, decided.decision.mark, decided.decision.version) == (2, 2, 1)


def test_a_preview_does_not_show_proposals_that_are_being_marked_blind(world):
    tab, question = editing(world)
    half, _wrong = (world.submit(question.activity, text).answers[0] for text in (HALF, WRONG))
    world.work()
    tab.press("Save question", **reworded(question))
    world.work()
    sample = world.add(Sample(question_id=question.id, version=1))
    world.add(SampleItem(sample_id=sample.id, answer_id=half.id, mark=half.proposal.mark, sampled=True))
    assert WRONG in tab.open(tab.path).words and HALF not in tab.words


def test_a_preview_gives_way_between_turns(world, monkeypatch):
    tab, question = editing(world)
    for text in (RIGHT, HALF, WRONG):
        world.submit(question.activity, text)
    world.work()
    tab.press("Save question", **reworded(question))
    monkeypatch.setattr(trials, "TURN_SECONDS", 0)
    world.worker.run(Job.PREVIEW, latest(world).id)
    assert "1 of 3 tried" in tab.open(tab.path).words
    world.work()
    assert (latest(world).finished, latest(world).tried) == (True, 3)


def test_a_previewed_change_can_be_edited_further_and_is_not_saved_over_anothers(world):
    tab, question = editing(world)
    world.submit(question.activity, RIGHT)
    other = Tab(world, question.activity, tab.path)
    preview = tab.press("Save question", prompt="Mine?").path
    assert tab.open(f"{preview}/edit").fields["prompt"] == "Mine?"
    other.press("Save question", prompt="Theirs?").press("Save the change")
    tab.open(preview).press("Save the change")
    assert (tab.status, question.prompt, tab.fields["prompt"]) == (409, "Theirs?", "Mine?")


@pytest.mark.parametrize(
    ("passback", "weight", "is_scaled"),
    [(Passback.HOLD, "2", True), (Passback.HOLD, "1", False), (Passback.PRACTICE, "2", False)],
)
def test_the_preview_says_when_the_gradebook_will_scale_a_new_total(world, passback, weight, is_scaled):
    activity = world.activity(passback=passback)
    (question,) = activity.questions
    world.submit(activity, HALF)
    tab = Tab(world, activity, f"/setup/questions/{question.id}")
    tab.press("Save question", **reworded(question), **{f"weight-{question.scheme.scheme[0].id}": weight})
    preview = tab.visitor.get(f"/setup/changes/{latest(world).id}").text
    assert "Check before saving" in preview and ("the new total as its maximum" in preview) == is_scaled
