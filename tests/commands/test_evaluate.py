import json
from statistics import correlation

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


def by_students(*names):
    return [answer | {"student": name} for answer, name in zip(ANSWERS, names, strict=True)]


def test_each_students_mean_is_correlated(evaluate, tmp_path):
    # Scores of 5, 4, 0 and 0 against human marks of 5, 4, 1 and 0.
    answers, expected = by_students("a", "b", "c", "c"), correlation([1, 0.8, 0], [1, 0.8, 0.1])
    found = json.loads(evaluate("--format", "json", answers=answers).stdout)["student_means"]
    assert (found["students"], found["spearman"], found["note"]) == (3, pytest.approx(1), "")
    assert (found["pearson"], found["r_squared"]) == pytest.approx((expected, expected**2))
    assert found["means"]["c"] == pytest.approx({"answers": 2, "score": 0, "gold": 0.1})
    table = evaluate("--scatter", tmp_path / "s.svg", answers=answers).stdout
    assert f"Each student's mean: Spearman 1.000, Pearson {expected:.3f}" in table
    assert "Each student's mean (3)" in (tmp_path / "s.svg").read_text()


@pytest.mark.parametrize(
    ("answers", "note"),
    [
        (ANSWERS, "needs 3 students, and the answers name none"),
        (by_students("a", "b", "", None), "needs 3 students, and the answers name 2"),
        ([answer | {"gold": 1} for answer in by_students(*"abcd")], "every student the same mean"),
    ],
)
def test_a_missing_figure_for_students_is_explained(evaluate, answers, note):
    found = json.loads(evaluate("--format", "json", answers=answers).stdout)["student_means"]
    assert found["pearson"] is None
    assert note in found["note"]
    assert note in evaluate(answers=answers).stdout


def test_both_commands_score_against_a_source_text(tmp_path):
    asked = {"id": "q", "max_score": 5, "source": "Le chien boit de l'eau.", "source_language": "fr"}
    texts = {"The dog drinks water.": 5, "The dog sleeps.": 2, asked["source"]: 0}
    answers = [{"id": text, "question": "q", "text": text, "gold": gold} for text, gold in texts.items()]
    files = [
        write_records(tmp_path / "questions.jsonl", [asked]),
        write_records(tmp_path / "answers.jsonl", answers),
    ]

    def run(*arguments):
        return CliRunner().invoke(main, [*arguments, "--method", "quick"], catch_exceptions=False).stdout

    figures = json.loads(run("evaluate", str(tmp_path), "--format", "json"))
    assert figures["overall"]["method"]["spearman"] == pytest.approx(1)
    copy = json.loads(run("score", *files, "--format", "jsonl", "--no-scheme").splitlines()[-1])
    assert (copy["score"], copy["flags"]) == (0, ["untranslated"])
