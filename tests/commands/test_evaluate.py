import json

import pytest
from click.testing import CliRunner

from app import main
from tests.commands.test_score import write_records
from tests.scoring.baselines.examples import vector_file

ANSWERS = [
    {"id": text, "question": "q", "text": text, "gold": gold, "graders": graders}
    for text, gold, graders in [
        ("cat", 5, [5, 5]),
        ("kitten", 4, [5, 3]),
        ("mouse", 1, [0, 2]),
        ("milk", 0, [0, 0]),
    ]
]


@pytest.fixture
def evaluate(tmp_path):
    def run(*options, answers=ANSWERS, method="vecalign-asym"):
        write_records(tmp_path / "questions.jsonl", [{"id": "q", "max_score": 5, "references": ["cat"]}])
        write_records(tmp_path / "answers.jsonl", answers)
        chosen = ["--method", method, "--vectors", vector_file(tmp_path)]
        return CliRunner().invoke(
            main, map(str, ["evaluate", tmp_path, *chosen, *options]), catch_exceptions=False
        )

    return run


def test_figures_for_a_worked_example(evaluate):
    figures = json.loads(evaluate("--format", "json").stdout)
    method, graders = figures["overall"]["method"], figures["overall"]["graders"]
    assert (method["rmse"], method["accuracy"], method["two_way"]) == pytest.approx((0.5, 0.75, 1))
    assert (graders["rmse"], graders["accuracy"]) == pytest.approx((2**0.5, 0.5))
    assert figures["questions"]["q"] == figures["overall"]


def test_the_table_sets_the_method_beside_the_graders(evaluate):
    lines = [" ".join(line.split()) for line in evaluate().stdout.splitlines()]
    assert "vecalign-asym, overall 4 0.949 0.985 0.500 0.974 0.750 1.000" in lines
    assert any(line.startswith("graders, overall 4 0.894") for line in lines)


@pytest.mark.parametrize("method", ["quick", "lsa-nearest"])
def test_a_teacher_is_played_and_plots_are_saved(evaluate, tmp_path, method):
    plots = ["--scatter", tmp_path / "s.png", "--curve", tmp_path / "c.svg"]
    run = evaluate("--marks", 2, "--format", "json", *plots, method=method)
    assert [point["answers"] for point in json.loads(run.stdout)["curve"]] == [2, 2, 2]
    assert (tmp_path / "s.png").read_bytes().startswith(b"\x89PNG")
    assert "<svg" in (tmp_path / "c.svg").read_text()


def test_answers_without_gold_or_already_marked_are_left_out(evaluate):
    answers = [ANSWERS[0] | {"mark": 5}, ANSWERS[1] | {"gold": None}, *ANSWERS[2:]]
    assert (
        json.loads(evaluate("--format", "json", answers=answers).stdout)["overall"]["method"]["answers"] == 2
    )


@pytest.mark.parametrize(
    ("options", "change", "message"),
    [
        ([], {"gold": 6}, "answers.jsonl, row 1: gold: a mark must be from 0 to 5"),
        ([], {"question": "other"}, "answers.jsonl, row 1: question “other” is not among the questions"),
        ([], {"gold": None}, "no answer has a human mark"),
        (["--marks", 1], {}, "none is left to report on"),
        (["--curve", "c.png"], {}, "needs --marks"),
        (["--scatter", "plot.doc"], {}, "must end in"),
    ],
)
def test_refusals_name_their_cause(evaluate, options, change, message):
    run = evaluate(*options, answers=[ANSWERS[0] | change])
    assert run.exit_code != 0
    assert message in run.stderr.splitlines()[-1]
