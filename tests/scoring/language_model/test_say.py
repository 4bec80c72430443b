"""How say is earned, on made-up local readings: no model is loaded."""

from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.language_model.check import check_answer, labelled_answers
from scoring.language_model.say import earned_say, with_earned_say
from scoring.language_model.standing import CheckedPoint, Standing
from scoring.proposing import propose, strictness_of
from scoring.reading import VECTOR_SIZE, Opinion, Reading
from scoring.records import Answer, Point, Question
from scoring.weights import chance
from tests.language_models import guessing, knowing, model, saying

QUESTION = Question(id="q", max_score=1, step=1, scheme=[Point(text="a")])


def reading(*credits, full=None):
    opinion = full and Opinion("model", 0.9, full, full, ((),) * len(credits))
    return replace(Reading.of_nothing(len(credits), ()), credits=credits, wholes=credits, opinion=opinion)


def middling_credits(answer):
    """Right about three times in four."""
    random = Random(answer.text)
    return [chance(random.gauss(2 * label - 1, 1.5)) for label in answer.labels]


def standing_of(ask):
    def checked(answer):
        return check_answer(answer, ask, lambda _question, _texts: [reading(*middling_credits(answer))])

    return Standing.earned_on([point for answer in labelled_answers() for point in checked(answer)])


def test_a_model_that_is_right_earns_most_of_the_say():
    standing = standing_of(knowing())
    assert standing.say > 0.85
    assert standing.right == standing.usable == standing.points == 120


def test_a_model_that_is_often_right_earns_less():
    random = Random(0)
    erring = knowing(change=lambda label: 1 - label if random.random() < 0.2 else label)
    assert 0.25 <= standing_of(erring).say < standing_of(knowing()).say


def copying_the_local_judges():
    credits = {answer.text: middling_credits(answer) for answer in labelled_answers()}
    return model(lambda task: [round(credit) for credit in credits[task["answer"]]])


@pytest.mark.parametrize(
    "ask",
    [
        pytest.param(saying(1, 1), id="always yes"),
        pytest.param(saying(0, 0), id="always no"),
        pytest.param(knowing(change=lambda label: 1 - label), id="reliably wrong"),
        pytest.param(copying_the_local_judges(), id="adds nothing"),
        pytest.param(lambda request: "Good effort!", id="nonsense"),
        *(pytest.param(guessing(seed), id=f"guessing {seed}") for seed in range(10)),
    ],
)
def test_a_poor_model_earns_none(ask):
    assert standing_of(ask).say == 0


def test_a_few_lucky_verdicts_earn_none():
    checked = [CheckedPoint(label, 0.5, 0.5, label) for label in (0, 1, 0, 1)]
    assert Standing.earned_on(checked + [CheckedPoint(1, 0.5, 0.5, None)] * 100).say == 0


def marked_class(verdict, count, by_point=True):
    """`verdict` is the model's, given the teacher's mark and a source of chance."""
    random, answers, readings = Random(1), [], []
    for number in range(count):
        local = random.uniform(0.1, 0.9)
        mark = int(random.random() < local)
        decision = {"credits": [mark]} if by_point else {"mark": mark}
        answers.append(Answer(id=number, question="q", text=f"answer {number}", **decision))
        readings.append(reading(local, full=(0.96 if verdict(mark, random) else 0.04,)))
    return answers, readings


def say_after(answers, readings):
    return earned_say(0.9, "model", [with_earned_say(QUESTION, answers, readings)[1]])


@pytest.mark.parametrize("by_point", [True, False])
def test_the_teachers_marks_raise_a_right_models_say_and_end_a_poor_ones(by_point):
    assert say_after(*marked_class(lambda mark, _: mark, 30, by_point)) > 0.95
    assert say_after(*marked_class(lambda mark, _: 1 - mark, 10, by_point)) == 0
    assert say_after(*marked_class(lambda _, random: random.random() < 0.5, 60, by_point)) == 0


def test_the_same_words_teach_once():
    answers, readings = marked_class(lambda mark, _: 1 - mark, 1)
    assert 0 < say_after(answers * 40, readings * 40) == say_after(answers, readings) < 0.9


def test_what_one_question_teaches_carries_over_to_the_next_for_that_model_only():
    taught = strictness_of(QUESTION, *marked_class(lambda mark, _: 1 - mark, 20))
    new, heard = [Answer(id="new", question="q", text="new")], reading(0.1, full=(0.97,))
    assert propose(QUESTION, new, [heard])[0].proposed == 1
    assert propose(QUESTION, new, [heard], [taught]) == propose(QUESTION, new, [reading(0.1)], [taught])
    assert earned_say(0.9, "another model", [taught.say]) == 0.9


CHANCES = st.integers(0, 1000).map(lambda thousandths: thousandths / 1000)


@settings(derandomize=True, deadline=None)
@given(CHANCES, CHANCES, CHANCES)
def test_a_credit_ends_between_the_local_judges_and_the_models(local, full, say):
    heard = reading(local, full=(full,))
    heard = replace(heard, opinion=heard.opinion._replace(say=say))
    (moved,), _ = with_earned_say(QUESTION, [Answer(id="a", question="q", text="a")], [heard])
    assert min(local, full) <= moved.credits[0] == moved.wholes[0] <= max(local, full)


def test_a_reading_is_stored_whole_and_one_from_the_first_release_opens():
    heard = reading(0.1, full=(0.9,))
    heard = replace(heard, opinion=heard.opinion._replace(quoted=(((2, 5),),)))
    assert Reading.from_bytes(heard.to_bytes()) == heard
    released = Reading.from_bytes(bytes(VECTOR_SIZE) + b"[[0.5],[[[0,3]]],[],[0,0,0,0,0,0,0]]")
    assert (released.credits, released.evidence, released.opinion) == ((0.5,), (((0, 3),),), None)
