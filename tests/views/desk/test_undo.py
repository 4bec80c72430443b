"""Every undo here is of a step that a freshly opened page names, so each also survives a reload."""

from datetime import timedelta
from decimal import Decimal

import pytest
from sqlalchemy import select

from coursework.marking.decisions import StoredDecision
from coursework.privacy.erasure import erase_members
from coursework.privacy.export import person_records
from coursework.tables import ConflictChoice, Decision, Delivery, DeliveryState, How, Role, Step, StepAnswer
from jobs.housekeeping import tidy
from runtime.database import now
from tests.views.class_tab.steps import form_of
from tests.views.desk.marker import FetchedCard, Marker, group_of, new_key, proposed_class, said, wordings
from tests.views.imports.steps import words
from tests.world import RIGHT, WRONG

NOTHING, ONE = {"credits": [0, 0], "mark": 0}, {"credits": [0, 1], "mark": 1}


@pytest.fixture
def activity(world):
    return world.activity()


@pytest.fixture
def teacher(world, activity):
    return Marker(world, activity)


def decisions(world):
    return world.session.execute(select(Decision.__table__).order_by(Decision.answer_id)).all()


def test_every_part_of_a_decision_is_kept():
    assert {*StoredDecision.model_fields, "answer_id", "by_id"} == set(Decision.__table__.c.keys())


@pytest.mark.parametrize("how", [How.BULK, How.GROUP, How.SAMPLE, How.IMPORTED])
def test_undoing_a_change_restores_how_when_and_by_whom_the_mark_was_made(world, activity, teacher, how):
    answers, colleague = proposed_class(world, activity, [RIGHT] * 2), Marker(world, activity)
    for answer in answers:
        world.decide(answer, colleague.member, [1, 1], how, comment="Theirs")
    before = decisions(world)
    teacher.mark(answers[0], comment="Mine", **NOTHING)
    assert decisions(world) != before
    assert teacher.undo()["notice"] == "" and decisions(world) == before
    assert "Its mark went from 0 back to 2" in words(teacher.browser.get("/history"))


def test_steps_on_one_answer_are_undone_in_turn_whoever_took_them(world, activity, teacher):
    (answer,) = proposed_class(world, activity, [RIGHT])
    colleague, states = Marker(world, activity), []
    steps = [(teacher, {}), (teacher, ONE), (colleague, NOTHING), (teacher, {"comment": "Why?"})]
    for marker, changes in steps:
        states.append(decisions(world))
        marker.mark(answer, **changes)
    for marker, _changes in reversed(steps):
        marker.undo()
        assert decisions(world) == states.pop()
    assert teacher.steps() == []


def test_a_group_comes_back_with_its_ticks_comment_and_pull_outs_however_often_it_is_asked_for(
    world, activity, teacher
):
    card, answers = group_of(world, activity, teacher, 4)
    teacher.save(card, answers=card.answers[1:], pulled=card.ids[:1], comment="Half", **ONE)
    step = {"key": teacher.steps()[-1]}
    first, again = (teacher.call("undo", step).json for _ in range(2))
    back = FetchedCard(*first["cards"])
    assert first == again and len(teacher.steps()) == 3
    assert (back.data("kind"), back.data("mark"), back.data("comment")) == ("group", "1", "Half")
    assert set(back.ids) == set(card.ids) and back.html.count('class="pulled"') == 1
    assert not any(answer.decision for answer in answers)
    assert set(teacher.next().ids) == set(card.ids), "the pull-out is forgotten too"


def test_a_card_can_be_saved_again_after_it_is_undone(world, activity, teacher):
    answers = proposed_class(world, activity, [RIGHT] * 2)
    card = teacher.next()
    for changes in (ONE, NOTHING):
        teacher.save(card, **changes)
        teacher.undo()
    assert teacher.save(card).json["notice"] == ""
    assert [answer.decision.mark for answer in answers] == [2, 2]


def test_a_mark_that_was_undone_does_not_stop_a_colleague_who_had_the_work_open(world, activity, teacher):
    (answer,) = proposed_class(world, activity, [RIGHT])
    colleague, path = Marker(world, activity), f"/work/{answer.submission_id}"
    form = form_of(colleague.browser.get(path))
    teacher.mark(answer, **NOTHING)
    teacher.undo()
    colleague.browser.post(path, form | {"action": "marked"})
    assert (answer.decision.mark, answer.decision.by_id) == (2, colleague.member.id)


def test_undo_after_a_skip_undoes_the_skip_and_no_mark(world, activity, teacher):
    answers = proposed_class(world, activity, wordings(4))
    teacher.save(teacher.next())
    skipped = teacher.next()
    for _ in range(2):
        teacher.call("skip", {"key": "a" * 8, "answers": skipped.ids})
    assert teacher.next().ids != skipped.ids and len(teacher.steps()) == 2
    assert FetchedCard(*teacher.undo()["cards"]).ids == teacher.next().ids == skipped.ids
    assert sum(answer.decision is not None for answer in answers) == 1


def test_a_colleagues_later_work_is_left_and_named(world, activity, teacher):
    card, (changed, approved, plain) = group_of(world, activity, teacher, 3)
    teacher.save(card)
    colleague = Marker(world, activity)
    colleague.mark(changed, **NOTHING)
    world.approve(approved.submission, colleague.member)
    reply = teacher.undo()
    assert (changed.decision.mark, approved.decision.mark, plain.decision) == (0, 2, None)
    assert said(reply).startswith("Undone for 1 answer. 2 answers were left")
    assert f"{colleague.member.name} gave it 0" in said(reply) and "approved with a mark of 2" in said(reply)
    assert FetchedCard(*reply["cards"]).ids == [plain.id]


def test_only_its_marker_can_undo_a_step(world, activity, teacher):
    (answer,) = proposed_class(world, activity, [RIGHT])
    teacher.mark(answer)
    for key in (teacher.steps()[-1], new_key()):
        assert Marker(world, activity).call("undo", {"key": key}).status_code == 404
    assert answer.decision


def test_an_identical_answer_that_got_the_mark_later_loses_it_too(world, activity, teacher):
    world.submit(activity, WRONG)
    world.work()
    teacher.save(teacher.next(), **ONE)
    (late,) = world.submit(activity, WRONG).answers
    world.work()
    assert (late.decision.mark, late.decision.by_id) == (1, teacher.member.id)
    teacher.undo()
    assert decisions(world) == []


@pytest.mark.parametrize("kept_first", [True, False])
def test_the_gradebook_is_owed_the_approved_mark_again_and_a_kept_grade_stays_kept(
    world, activity, teacher, kept_first
):
    (answer,) = proposed_class(world, activity, [RIGHT])
    teacher.mark(answer, comment="Good")
    world.approve(answer.submission, teacher.member)
    delivery = world.session.scalars(select(Delivery)).one()
    owed = (delivery.stage, delivery.score, delivery.comment)
    kept = {"state": DeliveryState.KEPT, "conflict_choice": ConflictChoice.KEEP}
    world.set(delivery, lms_score=Decimal(1), lms_out_of=Decimal(2), **kept if kept_first else {})
    teacher.mark(answer, comment="Poor", **NOTHING)
    assert (delivery.score, delivery.conflict_choice) == (0, None)
    world.set(delivery, **{} if kept_first else kept)
    teacher.undo()
    assert (delivery.stage, delivery.score, delivery.comment) == owed
    assert delivery.conflict_choice is ConflictChoice.KEEP


def test_undoing_a_change_to_an_approved_mark_needs_the_right_to_approve(world, activity, teacher):
    (answer,) = proposed_class(world, activity, [RIGHT])
    teacher.mark(answer)
    world.approve(answer.submission, teacher.member)
    world.set(activity, assistants_approve=True)
    assistant = Marker(world, activity, Role.ASSISTANT)
    assistant.mark(answer, **NOTHING)
    world.set(activity, assistants_approve=False)
    assert assistant.call("undo", {"key": assistant.steps()[-1]}).status_code == 403
    assert answer.decision.mark == 0


def test_an_earlier_comment_goes_with_its_student_and_outlives_its_writer(world, activity, teacher):
    erased, stays = proposed_class(world, activity, [RIGHT, WRONG])
    writer = Marker(world, activity, Role.ASSISTANT)
    for answer, comment in ((erased, "Mind the marimbas"), (stays, "Good")):
        writer.mark(answer, comment=comment)
        teacher.mark(answer, comment="", **NOTHING)
    assert "marimbas" not in str(list(person_records(world.session, [teacher.member.id])))
    erase_members(world.session, activity.course_id, [erased.submission.member_id, writer.member.id])
    assert "marimbas" not in str(world.session.scalars(select(StepAnswer.decision)).all())
    teacher.undo()
    assert (stays.decision.comment, stays.decision.by_id) == ("Good", None)
    assert teacher.undo()["cards"] == []


def test_steps_are_deleted_after_a_week(world, activity, teacher):
    for answer in proposed_class(world, activity, [RIGHT, WRONG]):
        teacher.mark(answer)
    world.set(world.session.scalars(select(Step).order_by(Step.id)).first(), at=now() - timedelta(days=8))
    tidy(world.session)
    assert len(teacher.steps()) == 1
