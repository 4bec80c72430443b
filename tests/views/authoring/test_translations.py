"""A question whose answers translate a source text, from the editor and from a file."""

import pytest
from sqlalchemy import select

from coursework.tables import Role, UnfinishedQuestion
from tests.views.authoring.steps import Tab
from tests.views.authoring.test_sources import upload

SOURCE = "Les enfants jouent dans le jardin."
FILE = f"""questions:
- {{id: a, prompt: Translate., max_score: 2, source: {SOURCE}, source_language: fr-CA}}
""".encode()


@pytest.fixture
def activity(world):
    return world.activity(world.course(world.school()), ())


def test_a_source_alone_can_be_saved_and_students_see_it(world, activity):
    tab = Tab(world, activity, "/setup/questions/new")
    tab.press("Save question", prompt="Translate.", source=SOURCE, source_language="fr")
    (question,) = activity.questions
    assert [point.text for point in question.scheme.points] == [SOURCE]
    assert SOURCE in world.visit(activity, world.member(activity.course, Role.STUDENT)).get("/answer").text


@pytest.mark.parametrize(
    ("language", "message"), [("", "Choose the language"), ("en", "in another language")]
)
def test_a_source_needs_another_language(world, activity, language, message):
    tab = Tab(world, activity, "/setup/questions/new")
    tab.press("Save question", prompt="Translate.", source=SOURCE, source_language=language)
    assert message in tab.words
    assert (activity.questions, tab.fields["source"]) == ([], SOURCE)


def test_an_imported_source_survives_editing_and_downloading(world, activity):
    tab = upload(Tab(world, activity), "questions.yaml", FILE)
    assert SOURCE in tab.words
    tab.press("Add the ticked")
    tab.open(f"/setup/questions/{activity.questions[0].id}").press("Save question", prompt="In English:")
    assert activity.questions[0].prompt == f"In English:\n\n{SOURCE}"
    assert f"source: {SOURCE}\n  source_language: fr-CA" in tab.visitor.get("/setup/questions.yaml").text


def test_a_question_with_only_a_citation_can_be_added_to_finish_later(world, activity):
    sheet = b'Question,Marks,Source\nWhy does ice float?,2,"Textbook, page 4"\n'
    tab = upload(Tab(world, activity), "questions.csv", sheet)
    tab.press("Add the ticked")
    (unfinished,) = world.session.scalars(select(UnfinishedQuestion))
    assert (unfinished.content["prompt"], activity.questions) == ("Why does ice float?", [])
