import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.authoring.point_problems import PointProblem, problem_in

PROMPT = "Explain why leaves look green."


@pytest.mark.parametrize(
    ("point", "problem"),
    [
        ("Leaves look green", PointProblem.REPEATS_QUESTION),
        ("The leaves looked green.", PointProblem.REPEATS_QUESTION),
        ("It takes in carbon dioxide and releases oxygen", PointProblem.TWO_IDEAS),
        ("Red light is absorbed and green light is reflected", PointProblem.TWO_IDEAS),
        ("Chlorophyll absorbs red light. Green light bounces back", PointProblem.TWO_IDEAS),
        ("Explains the role of chlorophyll", PointProblem.TOPIC_ONLY),
        ("Student describes how light is absorbed", PointProblem.TOPIC_ONLY),
        ("Definition of photosynthesis", PointProblem.TOPIC_ONLY),
        ("Correct explanation", PointProblem.TOPIC_ONLY),
        ("Gives an example", PointProblem.TOPIC_ONLY),
    ],
)
def test_a_point_that_cannot_work_is_spotted(point, problem):
    assert problem_in(point, PROMPT) is problem


@pytest.mark.parametrize(
    "point",
    [
        "Chlorophyll",
        "green",
        "1776",
        "Mentions chlorophyll",
        "Protons and neutrons in the nucleus",
        "It needs carbon dioxide and water",
        "Red and blue light are absorbed",
        "Leaves do not look green",
        "Explains that green light is reflected",
        "The role of chlorophyll is to absorb light",
        "It glows when the switch is closed and the path is complete",
        "Pigments absorb some colours, e.g. red light from the sun",
        "Causes water to leave the cell",
    ],
)
def test_a_sound_point_is_left_alone(point):
    assert problem_in(point, PROMPT) is None


def test_choosing_between_the_questions_own_options_is_an_answer():
    assert problem_in("Sound travels faster in water", "Does sound travel faster in water or air?") is None


def test_repeating_the_question_is_spotted_in_other_languages():
    assert (
        problem_in("Die Blätter sind grün", "Warum sind die Blätter grün?", "de")
        is PointProblem.REPEATS_QUESTION
    )


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(max_size=80), st.text(max_size=80))
def test_space_around_a_point_changes_nothing(point, prompt):
    assert problem_in(f" {point.strip()} ", prompt) is problem_in(point.strip(), prompt)
