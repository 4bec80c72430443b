"""Measures the mark for each point of a scheme, which no public set labels, on invented answers.

python -m benchmarks.points
"""

import tomllib
from collections.abc import Iterator
from pathlib import Path

from benchmarks.labelled import labelled_question
from commands.helpers.terminal import print_table
from scoring.records import Answer
from scoring.scorer import Scorer

CASES = Path(__file__).with_suffix(".toml")


def gaps_in(case: dict, scorer: Scorer) -> Iterator[float]:
    """For each answer and point: the mark proposed, less the label."""
    question, labelled = labelled_question("q", case)
    answers = [Answer(id=each.id, question="q", text=each.text) for each in labelled]
    for each, result in zip(labelled, scorer.score([question], answers), strict=True):
        yield from (float(p.awarded) - credit for p, credit in zip(result.points, each.credits, strict=True))


def main() -> None:
    scorer, rows = Scorer(), []
    for name, cases in tomllib.loads(CASES.read_text(encoding="utf-8")).items():
        gaps = [gap for case in cases for gap in gaps_in(case, scorer)]
        counts = (gaps.count(0), sum(gap > 0 for gap in gaps), sum(gap < 0 for gap in gaps))
        rows.append([name, str(len(gaps)), *(f"{count / len(gaps):.1%}" for count in counts)])
    print_table(["Set", "Points", "As labelled", "Too high", "Too low"], rows, [1, 2, 3, 4])


if __name__ == "__main__":
    main()
