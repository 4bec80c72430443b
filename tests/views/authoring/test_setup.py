from datetime import UTC, datetime

import pytest
from sqlalchemy import event, func, select

from coursework.tables import Answer, Delivery, Passback, Role, Stage
from scoring.records import Question
from tests.views.authoring.steps import Tab
from tests.world import HALF, PLANTS, RIGHT

CAPITAL = Question(id="", prompt="Name the capital of Peru.", max_score=1, references=["Lima"])


def deliveries(world):
    return [delivery.stage for delivery in world.session.scalars(select(Delivery))]


def test_no_grade_choice_is_preselected_and_one_is_needed_to_open(world):
    activity = world.activity(passback=None, opened_at=None)
    tab = Tab(world, activity)
    assert "passback" not in tab.fields
    tab.press("Open to students", title="Leaves")
    assert (tab.status, activity.opened_at, tab.fields["title"]) == (422, None, "Leaves")
    tab.press("Open to students", passback="hold")
    assert activity.opened_at and (activity.title, activity.passback) == ("Leaves", Passback.HOLD)


def test_an_activity_without_questions_does_not_open(world):
    activity = world.activity(questions=(), opened_at=None)
    assert "at least one question" in Tab(world, activity).press("Open to students").words
    assert activity.opened_at is None


@pytest.mark.parametrize(
    ("platform", "advice"), [("moodle", "Gradebook setup"), ("canvas", "Posting Policy")]
)
def test_the_page_says_how_to_hide_the_column_on_this_platform(world, platform, advice):
    words = Tab(world, world.activity(world.course(world.school(platform)))).words
    assert advice in words
    assert ("Moodle" in words) != ("Canvas" in words)


def test_a_due_date_is_read_in_the_teachers_zone(world):
    activity = world.activity()
    Tab(world, activity).press("Save settings", due_at="2027-07-01T17:00", zone="America/New_York")
    assert activity.due_at == datetime(2027, 7, 1, 21, tzinfo=UTC)


@pytest.mark.parametrize(
    "typed", [{"attempts": "0"}, {"appeal_days": "soon"}, {"due_at": "0027-01-01T10:00"}, {"title": " "}]
)
def test_a_bad_setting_saves_nothing_and_loses_nothing(world, typed):
    activity = world.activity()
    tab = Tab(world, activity).press("Save settings", instructions="Be brief.", **typed)
    assert (tab.status, tab.fields["instructions"], activity.instructions) == (422, "Be brief.", "")


def test_two_tabs_do_not_overwrite_settings_unnoticed(world):
    activity = world.activity()
    first, second = Tab(world, activity), Tab(world, activity)
    first.press("Save settings", attempts="3")
    second.press("Save settings", title="Mine")
    assert (second.status, activity.attempts, activity.title) == (409, 3, "Plants")
    second.press("Save settings")
    assert activity.title == "Mine"


def test_provisional_grades_for_earlier_work_are_posted_only_once_confirmed(world):
    activity = world.activity()
    world.submit(activity, RIGHT)
    world.work()
    tab = Tab(world, activity).press("Save settings", passback="provisional")
    assert (activity.passback, deliveries(world)) == (Passback.HOLD, [Stage.SUBMITTED])
    tab.press("Save settings", confirmed="provisional")
    assert deliveries(world) == [Stage.PROVISIONAL]


def test_an_earlier_due_date_makes_work_late_only_once_confirmed(world):
    activity = world.activity()
    world.submit(activity, RIGHT)
    tab = Tab(world, activity).press("Save settings", due_at="2020-01-01T00:00", zone="UTC")
    assert "1 student’s work was on time, and would now show as late" in tab.words
    assert activity.due_at is None
    tab.press("Save settings", confirmed="hold")
    assert activity.due_at == datetime(2020, 1, 1, tzinfo=UTC)


def test_practice_work_is_not_posted_by_surprise(world):
    activity = world.activity(passback=Passback.PRACTICE)
    world.submit(activity, RIGHT)
    world.work()
    tab = Tab(world, activity).press("Save settings", passback="provisional", confirmed="hold")
    assert "latest practice attempt" in tab.words
    assert (activity.passback, deliveries(world)) == (Passback.PRACTICE, [])


def test_turning_to_practice_calls_off_unsent_grades_but_not_approved_ones(world):
    activity = world.activity(passback=Passback.PROVISIONAL)
    tab = Tab(world, activity)
    approved, _other = world.submit(activity, RIGHT), world.submit(activity, HALF)
    world.work()
    world.decide(approved.answers[0], tab.teacher, [1, 1])
    world.approve(approved, tab.teacher)
    tab.press("Save settings", passback="practice", confirmed="practice")
    owed = world.session.execute(select(Delivery.submission_id, Delivery.score).order_by(Delivery.id))
    assert owed.all() == [(approved.id, 2), (None, None)]


def test_work_from_before_a_switch_to_practice_is_not_called_practice(world):
    activity = world.activity()
    tab = Tab(world, activity)
    approved, waiting = world.submit(activity, RIGHT), world.submit(activity, HALF)
    world.work()
    world.decide(approved.answers[0], tab.teacher, [1, 1])
    world.approve(approved, tab.teacher)
    tab.press("Save settings", passback="practice", confirmed="practice")
    shown = tab.open("/class").words
    assert "Nobody has practised yet" in shown and "2 students have work from before" in shown
    assert f"{approved.member.name} Approved" in shown and f"{waiting.member.name} Handed in" in shown
    warning = tab.open("/setup").press("Save settings", passback="provisional").words
    assert "Nobody has made a practice try" in warning and "posted straight away" in warning

    world.submit(activity, RIGHT, student=waiting.member)
    world.work()
    shown = tab.open("/class").words
    assert "1 student has practised" in shown and "1 student has work from" in shown
    assert shown.count("Practised") == 1
    assert "1 student has practised here" in tab.open("/setup").press("Save settings", passback="hold").words


def test_questions_can_be_reordered(world):
    activity = world.activity(questions=(PLANTS, CAPITAL))
    Tab(world, activity).press("Move question 2 up")
    assert [question.prompt for question in activity.questions] == [CAPITAL.prompt, PLANTS.prompt]


def test_deleting_a_question_takes_only_the_answers_that_were_agreed_to(world):
    activity = world.activity(questions=(PLANTS, CAPITAL), passback=Passback.PROVISIONAL)
    world.submit(activity, RIGHT, "Lima")
    path = f"/setup/questions/{activity.questions[1].id}/delete"
    tab = Tab(world, activity, path)
    assert "1 answer will be deleted" in tab.words
    world.submit(activity, RIGHT, "Cusco")
    world.work()
    assert tab.press("Delete the question", answers="1").status == 409
    tab.open(path).press("Delete the question", answers="2")
    assert world.session.scalar(select(func.count(Answer.id))) == 2
    assert {delivery.out_of for delivery in world.session.scalars(select(Delivery))} == {2}


def test_history_still_names_a_student_whose_only_answer_went_with_a_question(world):
    activity = world.activity()
    student = world.submit(activity, RIGHT).member
    world.ask(activity, CAPITAL)
    tab = Tab(world, activity, f"/setup/questions/{activity.questions[0].id}/delete")
    history = tab.press("Delete the question", answers="1").open("/history").words
    assert f"{student.name}: handed in attempt 1" in history and "erased" not in history


def test_replacing_the_only_question_lets_students_answer_afresh(world):
    activity = world.activity()
    student = world.submit(activity, RIGHT).member
    world.ask(activity, CAPITAL)
    tab = Tab(world, activity, f"/setup/questions/{activity.questions[0].id}/delete")
    tab.press("Delete the question", answers="1")
    assert world.submit(activity, "Lima", student=student).attempt == 1


def test_an_open_activity_keeps_its_last_question_and_says_so_before_asking(world):
    activity = world.activity()
    world.submit(activity, "Oxygen")
    tab = Tab(world, activity, f"/setup/questions/{activity.questions[0].id}/delete")
    assert "This is the only question" in tab.words
    assert "Delete the answers too" not in tab.words and "Delete the question" not in tab.words
    assert (tab.visitor.post(tab.path, {"answers": 1}).status_code, len(activity.questions)) == (422, 1)


@pytest.mark.parametrize("role", [Role.ASSISTANT, Role.STUDENT])
def test_only_an_instructor_reaches_set_up(world, role):
    activity = world.activity()
    visitor = world.visit(activity, world.member(activity.course, role))
    rules = [rule for rule in world.app.url_map.iter_rules() if rule.endpoint.startswith("authoring")]
    assert len(rules) > 20
    for rule in rules:
        path = rule.build(dict.fromkeys(rule.arguments, 1) | {"visit_id": visitor.root[3:]})[1]
        assert (visitor.post if "POST" in rule.methods else visitor.get)(path).status_code == 403, path


def test_set_up_makes_no_more_queries_for_a_larger_class(world):
    activity, queries = world.activity(), []
    tab = Tab(world, activity)
    engine = world.app.extensions["markalign"].database.engine
    event.listen(engine, "before_cursor_execute", lambda *_: queries.append(1))
    counts = []
    for more in (1, 6):
        for _ in range(more):
            world.submit(activity, RIGHT)
        queries.clear()
        tab.open("/setup").open(f"/setup/questions/{activity.questions[0].id}")
        counts.append(len(queries))
    assert counts[0] == counts[1] > 0
