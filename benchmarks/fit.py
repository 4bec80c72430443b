"""Fits scoring/weights.json on the two SemEval-2013 training sets, and prints cross-validated figures.

python -m benchmarks.fit DATA
"""

from pathlib import Path

import click

from exchange.loading.graded_sets import read_graded_set
from scoring.by_question import by_question
from scoring.training.fit_weights import fit_weights
from scoring.weights import WEIGHTS_FILE

FIT_SETS = ("scientsbank-train", "beetle-train")
CREDIT = "Fitted on the SemEval-2013 Task 7 training sets (Dzikovska et al. 2013, CC BY-SA 3.0)."


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), default=WEIGHTS_FILE)
def main(data: Path, output: Path) -> None:
    """DATA holds the folders scientsbank-train and beetle-train."""
    graded = [each for name in FIT_SETS for each in by_question(*read_graded_set(data / name))]
    output.write_text(fit_weights(graded, CREDIT, click.echo).model_dump_json() + "\n")


if __name__ == "__main__":
    main()
