import pytest

from coursework.authoring.adoption import adopt_alternative, adopt_misconception
from coursework.errors import ForbiddenError, RefusedError
from coursework.tables import Role
from scoring.records import Question
from tests.world import PLANTS, RIGHT


def adopt(world, how, *arguments, question=PLANTS, role=Role.INSTRUCTOR):
    activity = world.activity(questions=(question,))
    (row,) = activity.questions
    world.submit(activity, RIGHT)
    with world.change(activity, world.member(activity.course, role)) as change:
        point = [row.scheme.points[0].id] if how is adopt_alternative else []
        how(change, row, *point, *arguments)
    return row


def test_a_phrase_becomes_another_wording_in_a_new_version(world):
    question = adopt(world, adopt_alternative, " absorbs\nCO2 ")
    assert (question.scheme.scheme[0].alternatives, question.version) == (("absorbs CO2",), 2)


def test_without_points_it_becomes_another_model_answer(world):
    capital = Question(id="", prompt="Capital of Peru?", max_score=1, references=["Lima"])
    assert adopt(world, adopt_alternative, "Limaq", question=capital).scheme.references == ("Lima", "Limaq")


def test_a_misconception_costs_marks_and_leaves_the_total_alone(world):
    scheme = adopt(world, adopt_misconception, "It eats soil").scheme
    assert (scheme.scheme[-1].weight, scheme.max_score) == (-1, 2)


def test_a_wording_that_earns_marks_cannot_also_lose_them(world):
    with pytest.raises(RefusedError, match="already has"):
        adopt(world, adopt_misconception, "it releases OXYGEN")


def test_a_unit_in_another_case_is_another_wording(world):
    power = Question(id="", prompt="Output?", max_score=1, references=["5 MW"])
    assert adopt(world, adopt_misconception, "5 mW", question=power).scheme.scheme[0].text == "5 mW"


def test_an_assistant_cannot_change_the_scheme(world):
    with pytest.raises(ForbiddenError):
        adopt(world, adopt_alternative, "absorbs CO2", role=Role.ASSISTANT)
