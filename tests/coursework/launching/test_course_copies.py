"""Course copy and duplication, through real launches from the practice LMS."""

import pytest
from sqlalchemy import select

from coursework.authoring.schemes import revise_scheme
from coursework.tables import Activity, Submission
from sandbox import Browser
from scoring.records import Exactness, Point
from tests.views.authoring.steps import PROMPT, write_question
from tests.world import PLANTS, RIGHT


@pytest.fixture(params=["moodle", "canvas"])
def course(live, request):
    return live.site(request.param).add_course("Biology")


@pytest.fixture
def teacher(course):
    return course.enrol("Tess Teacher", "teacher")


def deep_linked(course, teacher, passback="hold", **question):
    page = write_question(Browser().deep_link(course, teacher), **question)
    page.submit({"title": "Plants", "passback": passback}, "Add to course")
    return course.activities[-1]


def set_up_at_first_launch(course, teacher):
    lms_activity = course.add_activity("Plants", maximum=10)
    write_question(Browser().launch(lms_activity, teacher)).submit({"passback": "hold"}, "Open to students")
    return lms_activity


def opened(live, lms_activity, person):
    """The activity that a launch leads to."""
    Browser().launch(lms_activity, person)
    live.refresh()
    query = select(Activity).filter_by(link_id=lms_activity.link_id).join(Activity.course)
    return live.session.scalar(query.filter_by(context_id=lms_activity.course.context_id))


def reword(live, activity, prompt):
    with live.change(activity) as change:
        revise_scheme(change, activity.questions[0], PLANTS.model_copy(update={"prompt": prompt}))


def prompts(activity):
    return [question.prompt for question in activity.questions]


def test_deep_linking_makes_a_column_for_the_total_except_in_practice(course, teacher):
    assert deep_linked(course, teacher).column.maximum == 2
    assert deep_linked(course, teacher, "practice").columns == []


@pytest.mark.parametrize("make", [deep_linked, set_up_at_first_launch])
@pytest.mark.parametrize(
    "copy", [lambda a: a.duplicate(), lambda a: a.course.copy().activities[0]], ids=["duplicate", "course"]
)
def test_copies_and_their_copies_are_independent_and_hold_no_answers(live, course, teacher, make, copy):
    lms_activity = make(course, teacher)
    original = opened(live, lms_activity, teacher)
    live.submit(original, RIGHT)
    second_activity = copy(lms_activity)
    second = opened(live, second_activity, second_activity.course.enrol("Early Student"))
    assert prompts(second) == [PROMPT]
    # A match by title alone waits for the instructor.
    assert bool(second.opened_at) == (make is deep_linked)
    reword(live, second, "Changed in the copy?")
    third_activity = copy(second_activity)
    third = opened(live, third_activity, third_activity.course.enrol("Other Teacher", "teacher"))
    assert (prompts(original), prompts(third)) == ([PROMPT], ["Changed in the copy?"])
    assert len({original.id, second.id, third.id}) == 3
    assert live.session.scalars(select(Submission.activity_id)).all() == [original.id]


def test_a_copy_keeps_how_points_are_judged(live, course, teacher):
    lms_activity = deep_linked(course, teacher)
    original, rule = opened(live, lms_activity, teacher), Exactness(tolerance=2, needs_unit=True)
    with live.change(original) as change:
        scheme = PLANTS.model_copy(update={"scheme": (Point(text="5 MW", exact=rule),)})
        revise_scheme(change, original.questions[0], scheme)
    (copy,) = course.copy().activities
    (question,) = opened(live, copy, copy.course.enrol("Other Teacher", "teacher")).questions
    assert question.scheme.scheme[0].exact == rule


def test_an_activity_that_nobody_has_opened_can_be_copied(live, course, teacher):
    deep_linked(course, teacher)
    copied = course.copy()
    assert prompts(opened(live, copied.activities[0], copied.enrol("Early Student"))) == [PROMPT]


def test_a_handle_from_a_course_that_one_does_not_teach_gives_nothing(live, course, teacher):
    lms_activity = deep_linked(course, teacher)
    opened(live, lms_activity, teacher)
    elsewhere = course.site.add_course("Chemistry")
    pasted = elsewhere.add_activity("Plants", custom=lms_activity.custom)
    assert opened(live, pasted, elsewhere.enrol("A Student")) is None
    assert prompts(opened(live, pasted, elsewhere.enrol("Other Teacher", "teacher"))) == []


def test_an_abandoned_deep_link_is_not_taken_for_anything_else(live, course, teacher):
    write_question(Browser().deep_link(course, teacher), prompt="Abandoned?")
    assert course.activities == []
    assert prompts(opened(live, course.add_activity("Bare"), teacher)) == []
    assert prompts(opened(live, deep_linked(course, teacher), teacher)) == [PROMPT]


@pytest.mark.parametrize(("answered", "prompt"), [(False, "Chosen again?"), (True, PROMPT)])
def test_choosing_a_links_content_again_replaces_it_unless_it_has_work(
    live, course, teacher, answered, prompt
):
    lms_activity = deep_linked(course, teacher)
    first = opened(live, lms_activity, teacher)
    if answered:
        live.submit(first, RIGHT)
    lms_activity.custom = deep_linked(course, teacher, prompt="Chosen again?").custom
    assert prompts(opened(live, lms_activity, teacher)) == [prompt]
    assert ("it keeps its questions" in Browser().launch(lms_activity, teacher).words) == answered
    if answered:
        assert prompts(opened(live, lms_activity.duplicate(), teacher)) == ["Chosen again?"]
        assert "it keeps its questions" not in Browser().launch(lms_activity, teacher).words
