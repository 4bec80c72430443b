"""Measures how often a wrong term, value, formula or piece of code is credited, and a right one refused.

python -m benchmarks.exact [FILE] [--method quick] [--list]
"""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click

from commands.helpers.terminal import print_table
from scoring.methods import STAGES
from scoring.records import Answer, Question
from scoring.scorer import Scorer

CASES = Path(__file__).with_name("exact_cases.toml")
MOST_CREDITED = 0.02
MOST_REFUSED = 0.05


class Outcome(NamedTuple):
    kind: str
    point: str
    answer: str
    is_right: bool
    proposed: float

    @property
    def is_error(self) -> bool:
        """Half a mark is credit for a wrong answer, and a refusal of a right one."""
        return self.proposed != self.is_right


def outcomes(case: dict, scorer: Scorer) -> Iterator[Outcome]:
    question = Question(
        id="q",
        prompt=case["prompt"],
        max_score=1,
        references=(case["point"],),
        language=case.get("language", "en"),
    )
    texts = [*case["right"], *case["wrong"]]
    answers = [Answer(id=str(at), question="q", text=text) for at, text in enumerate(texts)]
    for at, result in enumerate(scorer.score([question], answers)):
        yield Outcome(case["kind"], case["point"], texts[at], at < len(case["right"]), float(result.proposed))


def errors(found: list[Outcome], is_right: bool) -> str:
    among = [each.is_error for each in found if each.is_right == is_right]
    return f"{sum(among)} of {len(among)} ({sum(among) / max(len(among), 1):.1%})"


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path), default=CASES)
@click.option("--method", type=click.Choice(list(STAGES)), default="auto")
@click.option("--list", "lists", is_flag=True, help="Print each answer that was marked wrongly.")
def main(file: Path, method: str, lists: bool) -> None:
    """FILE holds questions, each with right answers and wrong ones."""
    scorer = Scorer(last_stage=STAGES[method])
    cases = tomllib.loads(file.read_text(encoding="utf-8"))["questions"]
    found = [outcome for case in cases for outcome in outcomes(case, scorer)]
    if lists:
        for each in (each for each in found if each.is_error):
            click.echo(f"{each.kind}: {each.answer!r} for {each.point!r} got {each.proposed:g}")
    kinds = {each.kind: [other for other in found if other.kind == each.kind] for each in found}
    rows = [[kind, errors(own, False), errors(own, True)] for kind, own in (kinds | {"all": found}).items()]
    rows.append(["target", f"under {MOST_CREDITED:.0%}", f"under {MOST_REFUSED:.0%}"])
    print_table(["Kind", "Wrong ones credited", "Right ones refused"], rows, [1, 2])


if __name__ == "__main__":
    main()
