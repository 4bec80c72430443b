"""Fits scoring/weights.json, and prints cross-validated figures. It takes about half an hour on two cores.

python -m benchmarks.fit DATA
"""

import tomllib
from collections.abc import Iterator
from pathlib import Path

import click

from benchmarks.labelled import labelled_question
from exchange.loading.graded_sets import read_graded_set
from scoring.by_question import by_question
from scoring.scorer import Scorer
from scoring.training.examples import (
    Example,
    jumble_examples,
    labelled_examples,
    marked_examples,
    scheme_examples,
)
from scoring.training.fit_weights import fit_weights
from scoring.training.made_up_answers import sources
from scoring.weights import WEIGHTS_FILE

FIT_SETS = ("scientsbank-train", "beetle-train")
TRAINING_SET = Path(__file__).with_name("training_set")
CREDIT = (
    "Fitted on the SemEval-2013 Task 7 training sets (Dzikovska et al. 2013, CC BY-SA 3.0), "
    "and on Markalign's own model-labelled training set."
)


def examples(data: Path, scorer: Scorer) -> Iterator[Example]:
    graded = [each for name in FIT_SETS for each in by_question(*read_graded_set(data / name))]
    for (question, answers), source in zip(graded, sources(graded), strict=True):
        yield from marked_examples(question, answers)
        yield from jumble_examples(question, source)
    yield from scheme_examples(graded, scorer)
    for file in sorted(TRAINING_SET.glob("*/*.toml")):
        for number, written in enumerate(tomllib.loads(file.read_text(encoding="utf-8"))["questions"]):
            # A subject is one topic. The other files mix subjects, and must reach every fold.
            name = f"{file.stem}_{number}" if file.parent.name == "subjects" else f"{file.stem}{number}"
            yield from labelled_examples(*labelled_question(name, written))


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), default=WEIGHTS_FILE)
def main(data: Path, output: Path) -> None:
    """DATA holds the folders scientsbank-train and beetle-train."""
    scorer = Scorer()
    weights = fit_weights(list(examples(data, scorer)), scorer, CREDIT, click.echo)
    output.write_text(weights.model_dump_json() + "\n")


if __name__ == "__main__":
    main()
