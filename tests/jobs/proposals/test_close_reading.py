"""The close reading's lane, and what waits for it."""

from datetime import timedelta
from decimal import Decimal

import pytest
from sqlalchemy import select

from coursework.proposals.stages import WATCHERS_WAIT
from coursework.tables import Delivery, Passback, Role, Stage
from jobs.proposals import learning, scoring
from jobs.proposals.reader import SAMPLE_ANSWERS, sample_question
from runtime.database import now
from runtime.queue import Lane
from scoring.judges.close_reading import CloseReadingJudge
from scoring.models.pretrained import ModelError
from tests.commands.operating import run
from tests.jobs.proposals.close_judge import FakeCloseJudge, restart
from tests.views.authoring.test_trials import editing, latest, reworded, start_try
from tests.views.desk.marker import Marker, proposed_class, wordings
from tests.views.desk.test_samples import draw, mark_sample, offer, press
from tests.world import HALF, RIGHT, WRONG

QUICK_LANE = [Lane.SCORING]
STOPPED = "The close reading has stopped"


@pytest.fixture(autouse=True)
def close(world, scorer):
    restart(world, scorer, judge := FakeCloseJudge())
    return judge


def owed(world):
    return world.session.execute(select(Delivery.stage, Delivery.score).order_by(Delivery.id)).all()


def one_turn(world):
    world.services.queue.lanes[Lane.CLOSE_READING].dequeue().execute()
    world.refresh()


def test_a_quick_proposal_comes_first_and_the_provisional_grade_waits(world, close):
    activity = world.activity(passback=Passback.PROVISIONAL, show_provisional=True)
    sound, doubtful = (world.submit(activity, text) for text in (RIGHT, f"{RIGHT} It does, sadly."))
    teacher, student = Marker(world, activity), world.visit(activity, sound.member)
    world.work(QUICK_LANE)
    assert (sound.answers[0].proposal.mark, close.read) == (2, [])
    assert owed(world) == [(Stage.SUBMITTED, None)] * 2
    assert student.get("/answer/scored").json == {"ready": False}
    assert "Software proposed this" not in student.get("/answer").text
    for page in ("/class", "/desk"):
        assert "2 answers are waiting for the close reading" in teacher.browser.get(page).text
    world.work()
    assert owed(world) == [(Stage.PROVISIONAL, 2), (Stage.SUBMITTED, None)]
    assert doubtful.answers[0].proposal.flags == ["reversed"]
    assert "Software proposed this" in student.get("/answer").text
    assert "close reading" not in teacher.browser.get("/class").text


def test_a_mark_given_meanwhile_stands_and_its_grade_waits_no_longer(world):
    activity = world.activity(passback=Passback.PROVISIONAL)
    answer, teacher = world.submit(activity, RIGHT).answers[0], Marker(world, activity)
    world.work(QUICK_LANE)
    card = teacher.next()
    assert "This is a quick proposal" in card.html
    teacher.save(card)
    assert owed(world) == [(Stage.PROVISIONAL, 2)]
    world.work()
    assert (answer.decision.mark, answer.awaited_stage) == (2, None)


def test_what_was_on_screen_is_saved_though_the_close_reading_has_come_since(world):
    activity = world.activity()
    answer, teacher = world.submit(activity, HALF).answers[0], Marker(world, activity)
    world.work(QUICK_LANE)
    card = teacher.next()
    world.work()
    world.set(answer.proposal, mark=Decimal(0))
    teacher.save(card)
    assert answer.decision.mark == Decimal(card.data("mark")) == 1


def test_a_sample_and_a_bulk_acceptance_wait(world):
    activity = world.activity()
    answers, teacher = proposed_class(world, activity, wordings(128)), Marker(world, activity)
    for answer in answers[:8]:
        teacher.mark(answer)
    world.set(answers[-1], awaited_stage=2)
    assert "Waiting for the close reading" in teacher.browser.get(f"{teacher.page}/sample").text
    assert "still waiting for the close reading" in draw(teacher).text
    world.set(answers[-1], awaited_stage=None)
    draw(teacher)
    mark_sample(world, teacher)
    form = offer(teacher)
    unread = next(answer for answer in answers if answer.decision is None)
    world.set(unread, awaited_stage=2)
    assert "still waiting for the close reading" in press(teacher, "accept", form).text
    assert unread.decision is None
    world.set(unread, awaited_stage=None)
    press(teacher, "accept", form)
    assert unread.decision.mark == 2


def test_tries_go_first_and_then_activities_take_turns(world, close, monkeypatch):
    monkeypatch.setattr("jobs.sharing.monotonic", lambda: 0)
    monkeypatch.setattr(scoring, "READ_SLOWLY_TOGETHER", 1)
    for name in "AB":
        activity = world.activity()
        for number in range(3):
            world.submit(activity, f"{name} plant grows {number} leaves.")
        world.work(QUICK_LANE)
    world.submit(world.activity(passback=Passback.PRACTICE), "Practice makes oxygen.")
    start_try(editing(world)[0], trial_answer="Trials make oxygen.")
    world.work(QUICK_LANE)
    monkeypatch.setattr(scoring, "TURN_SECONDS", 0)
    world.work()
    assert "".join(text[0] for text in close.read) == "TPABABAB"


def test_the_same_text_is_read_once(world, close):
    activity = world.activity()
    for _ in range(5):
        world.submit(activity, HALF)
    world.work(QUICK_LANE)
    one_turn(world)
    assert (close.read, world.services.queue.lanes[Lane.CLOSE_READING].pending_count()) == ([HALF], 0)


def test_practice_feedback_waits_but_not_for_ever(world):
    activity = world.activity(passback=Passback.PRACTICE)
    tried = world.submit(activity, HALF)
    student = world.visit(activity, tried.member)
    world.work(QUICK_LANE)
    assert not student.get("/answer/checked").json["ready"]
    world.set(tried, submitted_at=now() - WATCHERS_WAIT - timedelta(seconds=1))
    assert student.get("/answer/checked").json["ready"]


def test_the_editors_try_waits_and_says_when_it_had_to_do_without(world, close):
    tab, question = editing(world)
    poll = start_try(tab, question, trial_answer=f"{HALF} It does, sadly.")
    world.work(QUICK_LANE)
    assert tab.visitor.get(poll).json == {"finished": False}
    world.work()
    assert latest(world).result["flags"] == ["reversed"]
    assert "quick proposal" not in tab.visitor.get(poll).json["html"]
    close.fault = ModelError("It is missing.")
    poll = start_try(tab, question, trial_answer=HALF)
    world.work()
    assert "only a quick proposal" in tab.visitor.get(poll).json["html"]


def test_a_preview_of_a_change_is_read_closely(world, close):
    tab, question = editing(world)
    answer = world.submit(question.activity, WRONG).answers[0]
    world.work()
    tab.press("Save question", **reworded(question))
    world.work()
    (move,) = latest(world).moves
    assert (move["answer"], Decimal(move["after"]), close.read) == (answer.id, 1, [WRONG] * 2)


@pytest.mark.parametrize("fault", [ModelError("It is missing."), MemoryError()])
def test_a_stopped_close_reading_is_seen_by_all_and_loses_nothing(world, settings, close, fault):
    activity, close.fault = world.activity(passback=Passback.PROVISIONAL), fault
    answer, teacher = world.submit(activity, RIGHT).answers[0], Marker(world, activity)
    with pytest.raises(type(fault)):
        world.work()
    later = world.submit(practice := world.activity(passback=Passback.PRACTICE), HALF)
    world.work(QUICK_LANE)
    world.worker.beat(world.session)
    assert (answer.proposal.mark, owed(world)) == (2, [(Stage.SUBMITTED, None)])
    assert world.visit(practice, later.member).get("/answer/checked").json["ready"]
    assert STOPPED in teacher.browser.get("/class").text
    assert STOPPED in teacher.call("cards", {"question": teacher.question}).json["progress"]
    assert STOPPED in run(settings, "doctor")[1]

    close.fault = None
    world.worker.check_stages()
    world.worker.beat(world.session)
    assert STOPPED not in teacher.browser.get("/class").text
    world.worker.sweep(world.session)
    world.work()
    assert owed(world) == [(Stage.PROVISIONAL, 2)]


def test_a_model_that_is_missing_for_one_language_is_not_hidden_by_anothers(world, scorer, close):
    reader, close.fault, close.fails_on = world.worker.proposer.reader, ModelError("It is missing."), "melts"
    reader.scorer.models_for = lambda _language: scorer.models_for("en")  # Spares loading a second encoder.
    with pytest.raises(ModelError):
        reader.read(sample_question("de"), ["It melts."], [None], close.stage)
    reader.read(sample_question("en"), ["It thaws."], [None], close.stage)
    assert reader.stopped == {close.stage}
    close.fault = None
    world.worker.check_stages()
    assert reader.stopped == set()


def test_an_answer_that_breaks_the_close_reading_keeps_its_quick_proposal_and_goes_to_a_person(world, close):
    activity, close.fault, close.fails_on = world.activity(), MemoryError(), "Poison"
    bad, good = (world.submit(activity, text).answers[0] for text in (f"{RIGHT} Poison.", RIGHT))
    world.work()
    assert (bad.proposal.mark, bad.proposal.flags, bad.awaited_stage) == (2, ["unreadable"], None)
    assert (good.proposal.flags, good.awaited_stage, world.worker.proposer.reader.stopped) == (
        [],
        None,
        set(),
    )


def test_learning_does_not_overwrite_a_close_reading_that_ends_meanwhile(world, monkeypatch):
    activity = world.activity()
    marked, other = (world.submit(activity, text).answers[0] for text in (HALF, f"{RIGHT} It does, sadly."))
    world.work(QUICK_LANE)
    world.decide(marked, world.member(activity.course, Role.INSTRUCTOR), [0, 1])
    changing = learning.changing

    def after_the_close_reading(*arguments):
        monkeypatch.setattr(learning, "changing", changing)
        world.work([Lane.CLOSE_READING])
        return changing(*arguments)

    monkeypatch.setattr(learning, "changing", after_the_close_reading)
    learning.learn(world.session, world.worker.proposer, marked.question_id)
    world.refresh()
    assert other.proposal.flags == ["reversed"]


def test_the_setting_can_be_switched_either_way(world, scorer, close):
    activity = world.activity(passback=Passback.PROVISIONAL)
    world.submit(activity, RIGHT)
    world.work()
    waiting = world.submit(activity, HALF).answers[0]
    world.work(QUICK_LANE)
    restart(world, scorer)
    world.work()
    assert (owed(world), close.read) == ([(Stage.PROVISIONAL, 2), (Stage.PROVISIONAL, 1)], [RIGHT])
    revisions = world.session.scalars(select(Delivery.revision)).all()
    restart(world, scorer, close)
    world.work()
    assert (waiting.awaited_stage, close.read) == (None, [RIGHT, HALF])
    assert world.session.scalars(select(Delivery.revision)).all() == revisions


def test_the_workers_sample_gives_the_real_close_reading_something_to_read(scorer):
    question = sample_question("en")
    assert any(
        CloseReadingJudge().wanted(question, each) for each in scorer.examine(question, SAMPLE_ANSWERS)
    )
