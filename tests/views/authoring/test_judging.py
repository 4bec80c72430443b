"""How each point is judged: what the editor says of it, and keeping a teacher's changes."""

from decimal import Decimal
from io import BytesIO
from itertools import count

import pytest
from markupsafe import Markup

from coursework.authoring.limits import MAX_POINT
from scoring.records import Exactness, Kind, Point, Question
from tests.views.authoring.steps import Tab
from tests.world import PLANTS, RIGHT
from views.authoring import judging
from views.authoring.exactness_form import MODEL_ANSWERS

STRICT = Exactness(kind=Kind.QUANTITY, tolerance=Decimal("2.5"), is_percent=True, needs_unit=True)
POWER = Question(
    id="", prompt="What is the output?", max_score=1, scheme=[Point(id="p", text="5 MW", exact=STRICT)]
)
FACTORS = Question(
    id="", prompt="Factorise.", max_score=1, references=["(x+1)(x+2)"], exact=Exactness(needs_form=True)
)


def editing(world, question=POWER):
    (row,) = world.activity(questions=(question,)).questions
    return Tab(world, row.activity, f"/setup/questions/{row.id}"), row


def rules_in(activity):
    return [point.exact for question in activity.questions for point in question.scheme.points]


def check(world, sent):
    return Tab(world, world.activity()).visitor.post("/setup/check", sent).json["judging"]


def said(found):
    return Markup(found["html"]).striptags()


@pytest.mark.parametrize(
    ("typed", "words", "options"),
    [
        ({"text": "5 MW"}, "Quantity: 5 megawatt", "needs_unit tolerance"),
        ({"text": "5 mW", "tolerance": "10%"}, "Quantity: 4.5 to 5.5 milliwatt", "needs_unit tolerance"),
        (
            {"text": "3/4", "needs_form": "yes"},
            "Quantity: 3/4 This form is required.",
            "needs_form tolerance",
        ),
        ({"text": "Abduction"}, "Exact term: Abduction", ""),
        ({"text": "The output is 5 MW"}, "Quantity: 5 megawatt", "needs_unit tolerance"),
        ({"text": "2x+3"}, "Expression: 2·x + 3", "needs_form"),
        ({"text": "i <= n", "judged_as": "code"}, "Code: i <= n", ""),
        ({"text": "42", "needs_unit": "yes"}, "Quantity: 42", "tolerance"),
        (
            {"text": "42", "tolerance": "a bit"},
            "Quantity: 42 Give a tolerance such as 0.5 or 2%, or none.",
            "tolerance",
        ),
        (
            {"text": "It falls slowly for 3 s"},
            "Quantity: 3 second · The rest by meaning",
            "needs_unit tolerance",
        ),
        (
            {"text": "12", "alternatives": "as many as there are months"},
            "Quantity: 12 or By meaning: as many as there are months",
            "tolerance",
        ),
        (
            {"text": "<b>It</b> sinks", "judged_as": "quantity"},
            "No quantity can be read in “<b>It</b> sinks”. Reword it, or change how it is judged.",
            "",
        ),
    ],
)
def test_the_editor_says_what_was_understood_and_offers_what_applies(world, typed, words, options):
    found = check(world, {"prompt": "What is it?", "point": "p"} | {f"{k}-p": v for k, v in typed.items()})[
        "p"
    ]
    assert (said(found), found["options"]) == (words, options.split())


@pytest.mark.parametrize(
    ("typed", "terms"),
    [
        ({"text-p": "It gets bigger and then it goes away"}, ""),
        ({"text-p": "The plant slowly gives out oxygen"}, "oxygen"),
        ({"text-p": "5 MW", "judged_as-p": "meaning"}, ""),
    ],
)
def test_a_point_judged_by_meaning_gets_no_lines_or_options(world, typed, terms):
    found = check(world, {"point": "p"} | typed)["p"]
    assert (found["label"], found["html"], found["options"]) == ("Judged by meaning", "", [])
    assert found["note"].partition(": ")[2] == terms


def test_model_answers_are_explained_only_while_they_are_marked_against(world):
    sent = {"language": "de", "reference": "1,250 kg", "point": "p", "text-p": "3 kg"}
    found = check(world, sent | {"kind-p": "misconception"})
    assert (said(found[MODEL_ANSWERS]), said(found["p"])) == (
        "Quantity: 1,25 kilogram",
        "Quantity: 3 kilogram",
    )
    assert MODEL_ANSWERS not in check(world, sent)


@pytest.mark.parametrize(
    "typed", [{"text-p": "5 MW " * MAX_POINT}, {"text-p": "5 MW", "kind-p": "misconception"}]
)
def test_a_scheme_that_could_not_be_saved_is_not_read(world, typed):
    assert check(world, {"point": "p"} | typed)["p"]["html"] == ""


def test_reading_stops_when_its_time_is_up(world, monkeypatch):
    monkeypatch.setattr(judging, "thread_time", count(step=judging.MOST_SECONDS * 0.6).__next__)
    found = check(world, {"point": ["p", "q"], "text-p": "5 MW", "text-q": "3 kg"})
    assert (said(found["p"]), "too long to show" in said(found["q"])) == ("Quantity: 5 megawatt", True)


def test_changes_are_saved_and_can_be_taken_back(world):
    tab, question = editing(world, PLANTS)
    key, before, path = question.scheme.scheme[0].id, question.content, tab.path
    typed = {f"judged_as-{key}": "quantity", f"tolerance-{key}": "2,5 %", f"needs_unit-{key}": "yes"}
    tab.press("Save question", **typed)
    assert rules_in(question.activity) == [STRICT, Exactness()]
    tab.open(path).press("Save question", **dict.fromkeys(typed, ""))
    assert question.content == before


@pytest.mark.parametrize("original", [POWER, FACTORS])
def test_they_survive_other_edits(world, original):
    tab, question = editing(world, original)
    if original.scheme:
        tab.press("Remove point 1").press("Undo")
    tab.press("add-misconception").press("Save question", prompt="Reworded?")
    assert (question.prompt, rules_in(question.activity)) == ("Reworded?", [original.points[0].exact])


def test_they_survive_reuse_and_a_download(world):
    first = world.activity(questions=(POWER, FACTORS))
    copied, uploaded = (world.activity(first.course, ()) for _ in range(2))
    Tab(world, copied).visitor.post("/setup/reuse", {"activity": first.id})
    saved = Tab(world, first).visitor.get("/setup/questions.yaml").data
    tab = Tab(world, uploaded)
    tab.show(tab.visitor.post("/setup/file", {"file": (BytesIO(saved), "q.yaml")})).press("Add the ticked")
    assert rules_in(copied) == rules_in(uploaded) == [STRICT, FACTORS.exact]


def test_a_change_is_previewed_and_rescores(world):
    tab, question = editing(world, PLANTS)
    (answer,) = world.submit(question.activity, RIGHT).answers
    world.work()
    tab.press("Save question", **{f"judged_as-{question.scheme.scheme[0].id}": "term"})
    assert (question.version, answer.unscored) == (1, False)
    world.work()
    tab.open(tab.path).press("Save the change")
    assert (question.version, answer.unscored, question.scheme.scheme[0].exact.kind) == (2, True, Kind.TERM)


@pytest.mark.parametrize(
    ("language", "shown"), [("en", "2.5%"), ("de", "2,5%"), ("zh", "2.5%"), ("?", "2.5%")]
)
def test_a_tolerance_is_shown_with_the_languages_decimal_mark(world, language, shown):
    tab, _question = editing(world, POWER.model_copy(update={"language": language}))
    assert tab.fields["tolerance-p"] == shown


@pytest.mark.parametrize(
    ("original", "key", "label"), [(POWER, "p", "Point 1"), (FACTORS, MODEL_ANSWERS, "Model answers")]
)
def test_a_wrong_tolerance_is_named_and_kept(world, original, key, label):
    tab, question = editing(world, original)
    tab.press("Save question", **{f"tolerance-{key}": "1,000"})
    assert f"{label}: give a tolerance" in tab.words
    assert (tab.status, tab.fields[f"tolerance-{key}"], question.version) == (422, "1,000", 1)
