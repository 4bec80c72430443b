import pytest

from coursework.answering.submissions import fingerprint
from scoring.records import Point, Question
from tests.views.desk.marker import Marker

ICE = Question(
    id="", prompt="Why does ice float?", max_score=1, scheme=[Point(text="Ice is less dense than water")]
)


def test_a_line_break_changes_nobodys_mark(world):
    activity = world.activity(questions=[ICE])
    texts = [
        "Ice is not\nless dense than water",
        "Ice is not less dense than water",
        "Ice is less\ndense than water",
    ]
    answers = [world.submit(activity, text).answers[0] for text in texts]
    world.work()
    assert [answer.proposal.mark for answer in answers] == [0, 0, 1]
    assert answers[0].fingerprint == answers[1].fingerprint


@pytest.mark.parametrize(
    ("right", "wrong"), [("5 MW", "5 mW"), ("CO", "Co"), ("x + 1", "x - 1"), ("5", "-5")]
)
def test_a_mark_does_not_spread_across_a_case_sign_or_operator(world, right, wrong):
    question = Question(id="", prompt="What is it?", max_score=1, references=[right])
    activity = world.activity(questions=[question])
    marked, other = (world.submit(activity, text).answers[0] for text in (wrong, right))
    world.work()
    Marker(world, activity).mark(marked, credits=[0], mark=0)
    world.work()
    assert (other.decision, other.proposal.mark) == (None, 1)


def test_stored_fingerprints_still_hold():
    """If this fails, `same_words` has changed, and a migration must bring `Answer.fingerprint` up to date."""
    assert fingerprint(" Cafe\u0301 is\n5 mW². ") == "869a88b8a7b0c947ec1fc8a4"
