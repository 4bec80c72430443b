"""Measures how often gamed answers pass, and how often honest ones are flagged.

python -m benchmarks.gaming DATA
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path

import click

from benchmarks import gamed
from commands.helpers.terminal import print_table, progress_bar
from exchange.loading.graded_sets import read_graded_set
from scoring.by_question import by_question
from scoring.methods import STAGES
from scoring.records import Answer
from scoring.scorer import Scorer
from scoring.training.made_up_answers import sources

TEST_SETS = ("mohler", "scientsbank-test", "beetle-test", "powergrading", "saf-en")
MOST_PASSING = 0.02
MOST_SWAPS_PASSING = 0.05
MOST_FLAGGED = 0.05
HONEST = "honest"
# So that a set with few questions and thousands of answers does not decide the figure alone.
HONEST_A_QUESTION = 40


def trials(folder: Path, scorer: Scorer):
    """Each gamed or honest full-marks answer's kind, its share of full marks and its flags."""
    gathered = by_question(*read_graded_set(folder))
    with progress_bar(folder.name, len(gathered)) as advance:
        for (question, graded), source in zip(gathered, sources(gathered), strict=True):
            honest = [answer.text for answer in graded if answer.gold == question.max_score]
            texts = [(kind, make(source)) for kind, make in gamed.KINDS.items()]
            texts += [
                (HONEST, text) for text in source.chance.sample(honest, min(len(honest), HONEST_A_QUESTION))
            ]
            answers = [
                Answer(id=kind, question=question.id, text=text) for kind, text in texts if text is not None
            ]
            for result in scorer.score([question], answers):
                yield result.id, result.proposed / question.max_score, result.flags
            advance(1)


def row(name: str, outcomes: list[bool]) -> list[str]:
    return [name, str(len(outcomes)), f"{sum(outcomes) / len(outcomes):.1%}"]


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--only", multiple=True, default=TEST_SETS, help="Use these English sets alone.")
@click.option("--method", type=click.Choice(list(STAGES)), default="auto")
def main(data: Path, only: tuple[str, ...], method: str) -> None:
    """DATA holds a folder for each graded set. Exits non-zero when a target is missed."""
    scorer = Scorer(last_stage=STAGES[method])
    passed, flagged, alarms = defaultdict(list), defaultdict(list), Counter()
    for name in only:
        for kind, share, flags in trials(data / name, scorer):
            if kind == HONEST:
                flagged[name].append(bool(flags))
                alarms.update(flags)
            else:
                passed[kind].append(share > 0.5 and not flags)
    swaps = passed["model answer, roles swapped"]
    missed = sum(swaps) > MOST_SWAPS_PASSING * len(swaps)
    for title, table, target in (
        ("Gamed: over half marks, unflagged", passed, MOST_PASSING),
        ("Honest full marks: flagged", flagged, MOST_FLAGGED),
    ):
        everything = [outcome for outcomes in table.values() for outcome in outcomes]
        rows = [*(row(*item) for item in table.items()), row(f"All (target: under {target:.0%})", everything)]
        print_table([title, "Answers", "Share"], rows, [1, 2])
        click.echo()
        missed |= sum(everything) >= target * len(everything)
    click.echo("False alarms: " + ", ".join(f"{flag} {count}" for flag, count in alarms.most_common()))
    sys.exit(1 if missed else 0)


if __name__ == "__main__":
    main()
