"""`markalign models`: fetch the pretrained models ahead of time."""

from pathlib import Path

import click

from commands.helpers.scoring_option import scoring_option
from scoring.methods import STAGES
from scoring.models.pretrained import FOLDER_VARIABLE, ModelError, download


@click.command()
@click.option(
    "--language",
    "languages",
    multiple=True,
    default=["en"],
    show_default=True,
    help="A language that questions will use. Repeat it for several.",
)
@click.option(
    "--into",
    type=click.Path(file_okay=False, path_type=Path),
    help=f"Copy the models to this folder, for a server without internet to name in {FOLDER_VARIABLE}.",
)
@scoring_option
def models(languages: tuple[str, ...], into: Path | None, scoring: str) -> None:
    """Download the scoring models, and print where they are."""
    try:
        for folder in download(languages, into, STAGES[scoring]):
            click.echo(folder)
    except (ModelError, OSError) as error:
        raise click.ClickException(str(error)) from error
