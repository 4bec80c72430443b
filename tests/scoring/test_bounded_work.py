"""No legal answer or scheme makes the scorer's work much greater than a long essay does."""

from scoring.flags import Flag
from scoring.judges.case import LONGEST_ANSWER, MOST_COMPARED, Case
from scoring.records import Point, Question
from scoring.text.words import fold, opening
from tests.world import PLANTS, RIGHT


def scheme_of(points, wordings):
    scheme = [
        Point(text=f"gas {point}", alternatives=[f"gas {point} {other}" for other in range(1, wordings)])
        for point in range(points)
    ]
    return Question(id="q", prompt="Name the gases.", max_score=points, scheme=scheme)


def test_the_limit_applies_to_a_text_as_it_is_once_ligatures_are_spelt_out(scorer):
    case = Case(scorer.prepare(PLANTS), "\ufdfa" * 20_000)
    assert case.is_cut
    assert LONGEST_ANSWER - 18 < len(fold(case.text)) <= LONGEST_ANSWER
    assert [opening("aé\ufb03b", most) for most in (2, 4, 5, 6)] == ["aé", "aé", "aé\ufb03", "aé\ufb03b"]


def test_only_a_scheme_of_very_many_wordings_reads_less_than_a_student_may_hand_in(scorer):
    essay = "é" * 20_000
    assert Case(scorer.prepare(scheme_of(20, 5)), essay).text == essay
    assert len(Case(scorer.prepare(scheme_of(40, 50)), essay).text) * 2_000 == MOST_COMPARED


def test_an_answer_that_was_not_read_to_its_end_goes_to_a_person(scorer):
    (reading,) = scorer.read(scheme_of(10, 6), ["gas 3" + " " * 40_000 + "is wrong"])
    assert Flag.TOO_LONG in reading.flags


def test_a_scheme_is_prepared_once_until_it_changes_or_texts_are_forgotten(scorer):
    prepared = scorer.prepare(PLANTS)
    assert scorer.prepare(PLANTS.model_copy()) is prepared
    assert scorer.prepare(PLANTS.model_copy(update={"prompt": RIGHT})) is not prepared
    scorer.forget()
    assert scorer.prepare(PLANTS) is not prepared
