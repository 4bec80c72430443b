"""Measures the mark for each point of a scheme, which no public set labels, on invented answers.

python -m benchmarks.points
"""

import tomllib
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

from commands.helpers.terminal import print_table
from scoring.records import Answer, Point, Question
from scoring.scorer import Scorer

CASES = Path(__file__).with_suffix(".toml")


def outcomes(case: dict, scorer: Scorer) -> Iterator[tuple[int, Decimal]]:
    """For each answer and point: the label, and the mark proposed."""
    scheme = [Point(text=text) for text in case["points"]]
    question = Question(id="q", prompt=case["prompt"], max_score=len(scheme), scheme=scheme)
    answers = [Answer(id=labels, question="q", text=text) for labels, text in case["answers"]]
    for result in scorer.score([question], answers):
        yield from zip(map(int, result.id), (point.awarded for point in result.points), strict=True)


def main() -> None:
    scorer, rows = Scorer(), []
    for name, cases in tomllib.loads(CASES.read_text(encoding="utf-8")).items():
        gaps = [awarded - label for case in cases for label, awarded in outcomes(case, scorer)]
        counts = (gaps.count(0), sum(gap > 0 for gap in gaps), sum(gap < 0 for gap in gaps))
        rows.append([name, str(len(gaps)), *(f"{count / len(gaps):.1%}" for count in counts)])
    print_table(["Set", "Points", "As labelled", "Too high", "Too low"], rows, [1, 2, 3, 4])


if __name__ == "__main__":
    main()
