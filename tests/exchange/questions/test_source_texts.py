import json

import pytest

from exchange.errors import UnreadableFile
from exchange.questions.banks import read_bank
from exchange.questions.markalign_yaml import write_questions
from scoring.records import Question

RECORD = {"id": "q", "max_score": 1, "source": "Il pleut.", "source_language": "fr"}


def from_record(**changes):
    return read_bank("q.jsonl", json.dumps(RECORD | changes).encode())


def test_a_source_is_written_and_read_back_and_its_defaults_are_left_out():
    question = from_record().drafts[0].question()
    assert read_bank("q.yaml", write_questions([question])).drafts[0].question() == question
    assert b"source" not in write_questions([Question(id="q", max_score=1, references=["x"])])


def test_rows_that_share_an_instruction_are_separate_questions():
    sheet = "Question,Marks,Source,Source language\nTranslate.,2,Il pleut.,fr\nTranslate.,1,Es schneit.,de\n"
    questions = [draft.question() for draft in read_bank("q.csv", sheet.encode()).drafts]
    assert [(q.points[0].text, q.source_language) for q in questions] == [
        ("Il pleut.", "fr"),
        ("Es schneit.", "de"),
    ]


def test_one_id_cannot_have_two_sources():
    with pytest.raises(UnreadableFile, match="two different questions"):
        read_bank("q.csv", b"Id,Source,Source language\n1,Il pleut.,fr\n1,Il neige.,fr\n")


@pytest.mark.parametrize(("language", "cause"), [(None, "needs its language"), ("en-GB", "another language")])
def test_a_source_needs_another_language(language, cause):
    with pytest.raises(UnreadableFile, match=cause):
        from_record(source_language=language).drafts[0].question()


@pytest.mark.parametrize("source", ["Textbook, page 4", {"book": "Textbook"}])
def test_a_source_that_only_cites_a_book_is_not_a_text_to_translate(source):
    bank = from_record(source=source, source_language=None, references=["Rain"])
    assert bank.drafts[0].question().full_prompt == ""
    assert any("source is left out" in warning for warning in bank.warnings) == isinstance(source, str)


@pytest.mark.parametrize(
    ("typed", "code"), [("French", "fr"), (" GERMAN", "de"), ("fr-CA", "fr-CA"), ("ga", "ga")]
)
def test_a_language_can_be_given_by_its_name(typed, code):
    question = from_record(source_language=typed, language="English").drafts[0].question()
    assert (question.source_language, question.language) == (code, "en")


def test_a_texts_further_rows_and_a_merged_instruction_are_carried_on():
    sheet = (
        "Question,Source,Source language,Model answer\n"
        "Translate.,Il pleut.,fr,It rains.\nTranslate.,,,It is raining.\n,Il neige.,fr,It snows.\n"
        "Name a cloud.,,,Cirrus\n"
    )
    assert [(d.prompt, d.source, d.references) for d in read_bank("q.csv", sheet.encode()).drafts] == [
        ("Translate.", "Il pleut.", ("It rains.", "It is raining.")),
        ("Translate.", "Il neige.", ("It snows.",)),
        ("Name a cloud.", "", ("Cirrus",)),
    ]
