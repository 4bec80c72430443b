"""Translations scored against their source, with the real multilingual encoder."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.exact.wordings import point_wordings
from scoring.flags import Flag
from scoring.records import Answer, Point, Question
from scoring.untranslated import SourceText


def translate(source, source_language, language="en", **more):
    languages = {"source_language": source_language, "language": language}
    return Question(id="q", max_score=1, source=source, **languages, **more)


MARKET = translate("Marie achète peut-être des pommes au marché de Lyon, parce qu'elle a faim.", "fr")
RIGHT = "Marie is perhaps buying apples at the market in Lyon, because she is hungry."
GARDEN = "The children are playing in the garden because the weather is fine."


@pytest.fixture
def mark(scorer):
    return lambda question, text: next(scorer.score([question], [Answer(id="a", question="q", text=text)]))


def test_the_english_models_apply_only_when_nothing_else_is_compared():
    assert not MARKET.is_english
    assert not translate(GARDEN, "en", "fr").is_english
    assert translate("Il pleut.", "fr", references=["It is raining."]).is_english


def test_a_fuller_translation_scores_higher_and_its_own_words_are_the_evidence(mark):
    right, partial, other = (
        mark(MARKET, text) for text in (RIGHT, "Marie buys apples.", "The train is late.")
    )
    assert right.score > partial.score > other.score
    assert (right.proposed, right.flags, other.proposed) == (1, (), 0)
    assert {"apples", "hungry"} <= {word for span in right.points[0].evidence for word in span.text.split()}


@pytest.mark.parametrize(
    ("question", "text"),
    [
        (translate("Le chat mange.", "fr"), "The cat is eating."),
        (translate("Der Hund trinkt Wasser.", "de"), "The dog drinks water."),
        (translate("孩子们在花园里玩。", "zh"), "The children are playing in the garden."),
        (translate(GARDEN, "en", "ru"), "Дети играют в саду, потому что погода хорошая."),
        (translate(GARDEN, "en", "ro"), "Copiii se joacă în grădină pentru că vremea este frumoasă."),
        (translate(GARDEN, "en", "zh"), "孩子们在花园里玩，因为天气很好。"),
        (
            translate("La casa grande está cerca de la playa.", "es", "pt"),
            "A casa grande está perto da praia.",
        ),
    ],
)
def test_a_right_translation_is_not_flagged_and_a_copy_earns_nothing(mark, question, text):
    right, copy = mark(question, text), mark(question, question.source)
    assert right.flags == ()
    assert right.score > 0.5
    assert (copy.score, copy.proposed, copy.flags) == (0, 0, (Flag.UNTRANSLATED,))


@pytest.mark.parametrize(
    "text",
    [
        MARKET.source.upper(),
        "marie achete des pommes au marche",
        "Marie se procure des fruits chez un vendeur lyonnais, car elle est affamée.",
        "Marie kauft vielleicht Äpfel auf dem Markt in Lyon, weil sie Hunger hat.",
    ],
)
def test_a_disguised_copy_or_a_third_language_earns_nothing(mark, text):
    result = mark(MARKET, text)
    assert (result.score, result.flags) == (0, (Flag.UNTRANSLATED,))


def test_a_copy_earns_nothing_beside_a_model_answer_or_from_a_generous_teacher(scorer):
    question = translate(GARDEN, "en", "fr", references=["Les enfants jouent au jardin car il fait beau."])
    texts = ["Les enfants jouent.", "Il fait beau.", "Un jardin."]
    answers = [Answer(id=text, question="q", text=text, mark=1) for text in texts]
    *_, copy = scorer.score([question], [*answers, Answer(id="copy", question="q", text=GARDEN)])
    assert (copy.score, copy.proposed) == (0, 0)


def test_words_left_untranslated_are_neither_credit_nor_evidence(mark):
    result = mark(MARKET, RIGHT.replace("apples at the market", "des pommes au marché"))
    assert result.score < mark(MARKET, RIGHT).score
    assert not any("pommes" in span.text for span in result.points[0].evidence)


def test_quoting_the_source_in_the_prompt_changes_nothing(mark):
    quoting = translate(MARKET.source, "fr", prompt=MARKET.source)
    assert mark(quoting, RIGHT) == mark(MARKET, RIGHT)


def test_a_negation_on_one_side_only_is_flagged(mark):
    denied = translate("Le chien ne boit pas.", "fr")
    assert mark(denied, "The dog is not drinking.").flags == ()
    assert mark(denied, "The dog is drinking.").flags == (Flag.REVERSED,)


def test_a_misconception_is_read_in_the_language_of_the_answers(mark):
    question = translate("Elle travaille à la librairie.", "fr", scheme=[Point(text="library", weight=-1)])
    assert mark(question, "She works at the library.").proposed == 0
    assert mark(question, "She works at the bookshop.").points[1].credit < 0.5


@pytest.mark.parametrize(
    ("source", "language", "right", "wrong"),
    [
        ("Il a couru 3,5 km.", "fr", "He ran 3.5 kilometres.", "He ran 35 kilometres."),
        ("Il a couru 5 km.", "fr", "He ran five kilometres.", "He ran 5 m."),
        (
            "Das Dorf hat 1.200 Einwohner.",
            "de",
            "The village has 1,200 people.",
            "The village has 1.2 people.",
        ),
        ("Die Stadt hat 5 Millionen Einwohner.", "de", "The city has 5 million people.", "It has 6 million."),
        ("Le train part à 15 h.", "fr", "The train leaves at 3 pm.", "The train leaves at 5 pm."),
        ("Nu are 17 ani.", "ro", "He is not 17 years old.", "He is not 70 years old."),
        ("Il fait -4 degrés.", "fr", "It is -4 degrees.", "It is 4 degrees."),
        ("Né le 3 mai 1914.", "fr", "Born on May 3rd, 1914.", "Born on May 3rd, 1941."),
    ],
)
def test_numbers_are_compared_as_each_language_writes_them(mark, source, language, right, wrong):
    assert mark(translate(source, language), right).score > 0.5
    assert mark(translate(source, language), wrong).proposed == 0


def test_only_numbers_are_exact_across_languages():
    question = translate("Louis XIV, l'ONU et x^y sont dans 2 mitochondries, avec un chat.", "fr")
    ((wording,),) = point_wordings(question)
    assert [piece.part.shown for piece in wording.pieces] == ["2"]


@settings(derandomize=True, max_examples=50, deadline=None)
@given(
    st.lists(st.sampled_from([*MARKET.source.split(), *RIGHT.split()]) | st.text(max_size=5)).map(" ".join)
)
def test_the_words_that_are_kept_stay_in_their_places(text):
    kept = SourceText(MARKET).translated_part(text)
    assert kept is None or all(new in (old, " ", ";") for old, new in zip(text, kept, strict=True))
