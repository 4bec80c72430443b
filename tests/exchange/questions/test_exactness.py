"""How a point is judged, in question files."""

import json
from decimal import Decimal

import pytest
from click.testing import CliRunner
from hypothesis import given, settings

from commands.read import read
from exchange.errors import UnreadableFile
from exchange.questions.banks import read_bank
from exchange.questions.draft_questions import DraftQuestion
from exchange.questions.markalign_yaml import write_questions
from scoring.records import Exactness, Kind, Point
from tests.exactness import rules

FILE = "questions:\n- id: q\n  max_score: 1\n  scheme:\n  - text: 5 MW\n    exact: {}\n"


def rule_in(written):
    (draft,) = read_bank("q.yaml", FILE.format(written).encode()).drafts
    return draft.question().scheme[0].exact


def printed(tmp_path, written, form):
    (path := tmp_path / "q.yaml").write_text(FILE.format(written))
    return CliRunner().invoke(read, [str(path), "--format", form], env={"COLUMNS": "200"}).stdout


@settings(derandomize=True, max_examples=60, deadline=None)
@given(for_point=rules, for_references=rules)
def test_any_rule_comes_back_from_either_kind_of_file(for_point, for_references):
    point = Point(text="5 mW", weight=-1, exact=for_point)
    draft = DraftQuestion(id="q", max_score=1, references=["5 MW"], scheme=[point], exact=for_references)
    for data in (write_questions([draft]), draft.model_dump_json(exclude_none=True).encode()):
        (back,) = read_bank("questions", data).drafts
        assert [point.exact for point in back.question().points] == [for_references, for_point]


@pytest.mark.parametrize(
    ("written", "rule"),
    [
        ("", Exactness()),
        ("Code", Exactness(kind=Kind.CODE)),
        ("{kind: , tolerance: , needs_unit: }", Exactness()),
        ("{Needs unit: yes, needs-form: TRUE}", Exactness(needs_unit=True, needs_form=True)),
        ("{tolerance: 0}", Exactness(tolerance=0)),
        ("{tolerance: 1e-21}", Exactness(tolerance=Decimal("1e-21"))),
        ("{tolerance: '0,00000005'}", Exactness(tolerance=Decimal("5e-8"))),
        ("{tolerance: '2,5 %'}", Exactness(tolerance=Decimal("2.5"), is_percent=True)),
    ],
)
def test_a_rule_is_read_as_people_type_it(written, rule):
    assert rule_in(written) == rule


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("number", "scheme 1 exact kind: .*'quantity'"),
        ("[term]", "scheme 1 exact kind"),
        ("{tolerence: 2}", "Did you mean “tolerance”"),
        ("{tolerance: -1}", "exact tolerance: .*0"),
        ("{tolerance: '1,000'}", "exact tolerance"),
        ("{tolerance: '%'}", "exact tolerance"),
        ("{tolerance: nan}", "exact tolerance"),
        ("{tolerance: 1e999999}", "exact tolerance"),
        ("{tolerance: 1e-999999}", "exact tolerance"),
        ("{is_percent: true}", "is_percent needs a tolerance"),
    ],
)
def test_a_rule_that_makes_no_sense_is_refused(written, cause):
    with pytest.raises(UnreadableFile, match=cause):
        rule_in(written)


def test_read_prints_only_what_was_changed(tmp_path):
    written = "{kind: quantity, tolerance: 2%, needs_form: no}"
    record = json.loads(printed(tmp_path, written, "jsonl"))
    assert record["scheme"][0]["exact"] == {"kind": "quantity", "tolerance": 2, "is_percent": True}
    assert "exact" not in record
    assert "5 MW (quantity, within 2%)" in printed(tmp_path, written, "table")


@pytest.mark.parametrize("form", ["jsonl", "yaml"])
def test_nothing_is_written_where_nothing_was_changed(tmp_path, form):
    output = printed(tmp_path, "{needs_unit: no}", form)
    assert ("5 MW" in output, "exact" in output) == (True, False)


def numerical(inside):
    bank = f'<quiz><question type="numerical"><defaultgrade>2</defaultgrade>{inside}</question></quiz>'
    (draft,) = read_bank("bank.xml", bank.encode()).drafts
    return draft.question()


def test_a_moodle_numerical_question_keeps_its_tolerances_and_unit():
    question = numerical(
        '<answer fraction="100"><text>9.81</text><tolerance>0.02</tolerance></answer>'
        '<answer fraction="50"><text>10</text><tolerance>0</tolerance></answer>'
        '<answer fraction="0"><text>*</text><tolerance>0</tolerance></answer>'
        "<units><unit><multiplier>1</multiplier><unit_name>N</unit_name></unit></units>"
        "<unitgradingtype>1</unitgradingtype>"
    )
    assert [(point.text, point.weight, point.exact) for point in question.points] == [
        ("9.81 N", 2, Exactness(tolerance=Decimal("0.02"), needs_unit=True)),
        ("10 N", 1, Exactness(tolerance=0, needs_unit=True)),
    ]
    assert question.groups == {"answers": 1}


def test_a_moodle_question_whose_tolerance_is_no_number_is_left_out():
    with pytest.raises(UnreadableFile, match="no essay or short-answer questions, only"):
        numerical('<answer fraction="100"><text>3</text><tolerance>some</tolerance></answer>')
