import pytest

from scoring.exact.limits import credit_range
from scoring.flags import Flag
from scoring.judges.case import Case
from scoring.records import Answer, Exactness, Kind, Point, Question


def asking(prompt, *references, **more):
    return Question(id="q", prompt=prompt, references=references, **{"max_score": 1, **more})


TURBINE = asking("What is the output of the turbine?", "5 MW")
TAKE_AWAY = asking("What is 3 take away 10?", "-7")
FOG = asking("What happens to the light in fog?", "It is scattered, and fades within 500 m")


@pytest.fixture
def mark(scorer):
    return lambda question, text: next(scorer.score([question], [Answer(id="a", question="q", text=text)]))


@pytest.mark.parametrize(
    ("question", "text", "marks"),
    [
        (asking("What is 5 divided by 8?", "0.625"), "0.627", 0),
        (TAKE_AWAY, "–7", 1),
        (TAKE_AWAY, "－7", 1),
        (TAKE_AWAY, "- 7", 1),
        (TURBINE, "5 mW", 0),
        (TURBINE, "5000 kW", 1),
        (asking("What is the current?", "5 mA"), "0.005 A", 1),
        (FOG, "It is scattered, and fades within 0.5 km", 1),
        (FOG, "It is scattered, and fades within 500 km", 0),
        (asking("What does the meter read?", "5 V", "the same as the battery"), "6 V", 0),
        (asking("What does the meter read?", "5 V", "the same as the battery"), "same as the battery", 1),
    ],
)
def test_marks(mark, question, text, marks):
    assert mark(question, text).proposed == marks


def test_a_model_answer_beside_the_scheme_does_not_excuse_a_wrong_unit(mark):
    question = asking(TURBINE.prompt, "The turbine gives 5 MW", scheme=[Point(text="5 MW")])
    assert mark(question, "The turbine gives 5 MW").proposed == 1
    assert mark(question, "The turbine gives 5 mW").proposed == 0


@pytest.mark.parametrize(
    ("text", "marks"), [("12 V", 1), ("6 V", 0), ("12 V, not 6 V", 1), ("12 V. It is 6 V.", 0)]
)
def test_a_misconception_counts_only_for_its_own_value(mark, text, marks):
    question = asking("What is the total voltage?", scheme=[Point(text="12 V"), Point(text="6 V", weight=-1)])
    assert mark(question, text).proposed == marks


def test_what_cannot_be_read_is_flagged_and_earns_nothing(mark):
    result = mark(asking("What is the area?", "12"), "3 x 4")
    assert (result.proposed, Flag.UNREADABLE in result.flags) == (0, True)


def test_the_value_is_the_evidence(mark):
    (point,) = mark(TURBINE, "I make it 5,000 kilowatts.").points
    assert any("5,000 kilowatts" in span.text for span in point.evidence)


def test_a_point_judged_by_meaning_has_no_exact_finding(scorer):
    question = asking(TURBINE.prompt, "5 MW", exact=Exactness(kind=Kind.MEANING))
    assert scorer.examine(question, ["5 mW"])[0]["exact"].points == (None,)


def test_the_models_read_an_equal_value_as_the_wording_has_it(scorer):
    (alignment,) = Case(scorer.prepare(FOG), "After half a kilometre, it is gone.").alignments
    assert alignment.text_of(alignment.passage) == "After 500 m, it is gone."


def test_terms_said_of_two_things_do_not_settle_a_point(scorer):
    prompt = "Compare the Petrarchan and Shakespearean sonnet."
    question = asking(prompt, "Petrarchan has an octave; Shakespearean has quatrains")
    (found,) = scorer.examine(question, ["Shakespearean has an octave; Petrarchan has quatrains"])
    assert credit_range(found["exact"].points[0]).least == 0


def test_each_value_is_the_evidence_only_for_its_own_point(mark):
    scheme = [Point(text="375 kJ"), Point(text="46.9 kW")]
    result = mark(asking("Find the energy and the power.", scheme=scheme, max_score=2), "375 kJ, 46.9 kW")
    assert [[span.text for span in point.evidence] for point in result.points] == [["375 kJ"], ["46.9 kW"]]
