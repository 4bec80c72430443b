from datetime import timedelta

import pytest
from sqlalchemy import event, func, select

from coursework.answering.drafts import TypedAnswers
from coursework.answering.handing_in import MAX_ANSWER_CHARACTERS, hand_in, questions_digest
from coursework.authoring.questions import delete_question
from coursework.authoring.schemes import revise_scheme
from coursework.tables import Allowance, Draft, Role, Submission, Visit
from runtime.database import now
from tests.views.student.steps import Tab, enter, words
from tests.world import HALF, PLANTS, RIGHT

HOUR = timedelta(hours=1)


def handed_in(world):
    submissions = world.session.scalars(select(Submission).order_by(Submission.id))
    return [[answer.text for answer in submission.answers] for submission in submissions]


def test_handing_in_stores_the_answer_and_gives_a_receipt(world):
    _, _, visitor = enter(world)
    page = Tab(visitor).hand_in("<b>Oxygen</b>\r\nمرحبا\0")
    assert handed_in(world) == [["<b>Oxygen</b>\nمرحبا"]]
    assert world.session.scalar(select(Submission.receipt)) in page.text
    assert "Your answers are in" in page.text
    assert "&lt;b&gt;Oxygen" in page.text


def test_a_resent_form_uses_one_attempt(world):
    _, _, visitor = enter(world, attempts=3)
    tab = Tab(visitor)
    pages = [tab.hand_in("one\r\ntwo") for _ in range(2)]
    assert [page.status_code for page in pages] == [200, 200]
    assert len(handed_in(world)) == 1
    assert "2 attempts left" in words(pages[1])


@pytest.mark.parametrize("attempts", [1, 2])
def test_an_old_form_with_other_text_is_handed_back(world, attempts):
    _, _, visitor = enter(world, attempts=attempts)
    tab = Tab(visitor)
    tab.hand_in(HALF)
    page = tab.hand_in(RIGHT)
    assert page.status_code == 409
    assert RIGHT in page.text
    assert handed_in(world) == [[HALF]]


def test_a_second_attempt_starts_from_the_first_and_the_third_is_refused(world):
    _, _, visitor = enter(world, attempts=2)
    Tab(visitor).hand_in(HALF)
    second = Tab(visitor)
    assert second.texts == [HALF]
    second.hand_in(RIGHT)
    assert "no attempts left" in second.hand_in("more", attempt=3).text
    assert handed_in(world) == [[HALF], [RIGHT]]
    assert HALF in visitor.get("/answer/attempts/1").text


def test_blank_answers_are_queried_first(world):
    _, _, visitor = enter(world, questions=(PLANTS, PLANTS))
    page = Tab(visitor).hand_in(RIGHT, " ")
    assert "You have not answered question 2" in page.text
    assert not handed_in(world)
    Tab(visitor, page).hand_in(RIGHT, "", blanks="yes")
    assert handed_in(world) == [[RIGHT, ""]]


@pytest.mark.parametrize(
    ("text", "reason"),
    [("one two\nthree four", "4 words; the limit is 3"), ("x" * (MAX_ANSWER_CHARACTERS + 1), "20,000")],
    ids=["words", "characters"],
)
def test_a_long_answer_is_refused_and_kept(world, text, reason):
    activity, _, visitor = enter(world)
    world.set(activity.questions[0], word_limit=3)
    page = Tab(visitor).hand_in(text)
    assert reason in page.text
    assert Tab(visitor, page).texts == Tab(visitor).texts == [text]
    Tab(visitor, page).hand_in("one two three")
    assert handed_in(world) == [["one two three"]]


@pytest.mark.parametrize(("edit", "status"), [({"prompt": "Why?"}, 409), ({"references": ("Air",)}, 200)])
def test_a_changed_question_is_shown_first_but_a_changed_scheme_is_no_obstacle(world, edit, status):
    activity, _, visitor = enter(world)
    tab = Tab(visitor)
    with world.change(activity) as change:
        revise_scheme(change, activity.questions[0], activity.questions[0].scheme.model_copy(update=edit))
    page = tab.hand_in(RIGHT)
    assert page.status_code == status
    assert RIGHT in page.text


def test_closing_while_they_write_keeps_the_text_for_an_extension(world):
    activity, student, visitor = enter(world, accepts_late=False)
    tab = Tab(visitor)
    world.set(activity, due_at=now() - HOUR)
    page = tab.hand_in(RIGHT)
    assert "has closed" in page.text
    assert RIGHT in page.text
    assert RIGHT in visitor.get("/answer").text
    world.add(Allowance(activity_id=activity.id, member_id=student.id, extended_to=now() + HOUR))
    assert Tab(visitor).texts == [RIGHT]
    assert "Late" not in words(Tab(visitor).hand_in(RIGHT))
    assert handed_in(world) == [[RIGHT]]


def test_waiting_for_the_lock_does_not_make_work_miss_the_deadline(world):
    activity, student, _ = enter(world, due_at=now() - HOUR, accepts_late=False)
    texts = {activity.questions[0].id: RIGHT}
    typed = TypedAnswers(activity.id, student.id, 1, texts, "tab", arrived_at=now() - 2 * HOUR)
    with world.change(activity, student) as change:
        hand_in(change, typed, questions_digest(activity))
    assert world.session.scalar(select(Submission.submitted_at)) == typed.arrived_at


def test_late_work_is_taken_and_labelled(world):
    _, _, visitor = enter(world, due_at=now() - HOUR)
    assert "will show as late" in visitor.get("/answer").text
    assert "Late" in words(Tab(visitor).hand_in(RIGHT))


@pytest.mark.parametrize("fields", [{"opened_at": None}, {"takes_answers": False}])
def test_an_activity_that_takes_no_answers_shows_no_questions(world, fields):
    activity, _, visitor = enter(world)
    tab = Tab(visitor)
    world.set(activity, **fields)
    assert PLANTS.prompt not in visitor.get("/answer").text
    refused = tab.hand_in(RIGHT)
    assert refused.status_code == 422
    assert PLANTS.prompt not in refused.text
    assert not handed_in(world)


def test_an_ended_visit_hands_the_text_back(world):
    _, _, visitor = enter(world)
    tab = Tab(visitor)
    world.set(world.session.scalar(select(Visit)), expires_at=now() - HOUR)
    page = tab.hand_in(RIGHT)
    assert page.status_code == 401
    assert RIGHT in page.text


def test_a_draft_outlives_its_visit_and_is_the_students_own(world):
    activity, student, visitor = enter(world)
    Tab(visitor).save("\nIt takes in")
    assert Tab(world.visit(activity, student)).texts == ["\nIt takes in"]
    assert Tab(world.visit(activity, world.member(activity.course))).texts == [""]


def test_a_late_save_does_not_overwrite_a_later_one(world):
    _, _, visitor = enter(world)
    tab = Tab(visitor)
    tab.save("newer", sequence=2)
    assert tab.save("older", sequence=1).status_code == 200
    assert Tab(visitor).texts == ["newer"]


def test_an_old_tab_neither_saves_nor_hands_in_over_newer_text(world):
    _, _, visitor = enter(world)
    old, new = Tab(visitor), Tab(visitor)
    new.save(RIGHT)
    reply = old.save(HALF)
    assert (reply.status_code, list(reply.json["texts"].values())) == (409, [RIGHT])
    page = old.hand_in(HALF)
    assert RIGHT in page.text
    assert (handed_in(world), Tab(visitor).texts) == ([], [RIGHT])
    Tab(visitor, page).hand_in(HALF)
    assert handed_in(world) == [[HALF]]


def test_a_late_save_does_not_bring_back_a_submitted_draft(world):
    _, _, visitor = enter(world, attempts=2)
    tab = Tab(visitor)
    tab.hand_in(RIGHT)
    assert tab.save(HALF).status_code == 409
    assert world.session.scalar(select(Draft)).texts == {}


@pytest.mark.parametrize("fields", [{"attempt": "x"}, {"seen": "9" * 30}, {"tab": "a b"}, {"sequence": "-1"}])
def test_a_malformed_save_is_refused(world, fields):
    assert Tab(enter(world)[2]).save(RIGHT, **fields).status_code == 400


def test_the_hot_path_takes_few_queries(world):
    tab, statements = Tab(enter(world)[2]), []
    engine = world.app.extensions["markalign"].database.engine

    @event.listens_for(engine, "before_cursor_execute")
    def count(_connection, _cursor, statement, *_):
        if not statement.startswith("BEGIN"):
            statements.append(statement)

    tab.save(HALF)
    assert len(statements) <= 3
    statements.clear()
    tab.visitor.post("/answer", tab.hidden | {tab.names[0]: RIGHT}, follow_redirects=False)
    assert len(handed_in(world)) == 1
    assert len(statements) <= 16


def test_the_preview_shows_an_unopened_activity_and_stores_nothing(world):
    activity = world.activity(opened_at=None)
    teacher = world.visit(activity, world.member(activity.course, Role.INSTRUCTOR))
    page = teacher.get("/preview")
    assert PLANTS.prompt in page.text
    assert Tab(teacher, page).save(RIGHT).status_code == 403
    assert world.session.scalar(select(func.count()).select_from(Draft)) == 0


def test_drafts_save_again_once_a_students_only_answer_has_been_deleted(world):
    activity, _, visitor = enter(world)
    Tab(visitor).hand_in(RIGHT)
    world.ask(activity, PLANTS)
    with world.change(activity) as change:
        delete_question(change, activity.questions[0], answers_seen=1)
    assert Tab(visitor).save(HALF).status_code == 200
    assert Tab(visitor).texts == [HALF]
