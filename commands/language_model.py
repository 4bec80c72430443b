"""`markalign language-model`: check the school's own language model."""

import click

from commands.helpers.language_model_check import connected_client, described, run_check
from commands.helpers.startup import open_database
from commands.helpers.terminal import one_line_errors
from coursework.proposals.stages import last_stage
from jobs.language_model.checks import CheckedModel
from scoring.models.pretrained import ModelError
from scoring.scorer import Scorer


@click.command("language-model")
def language_model() -> None:
    """Check the connected language model on labelled answers, and set its say.

    A worker does this by itself when the address or the model's name changes. Run it when another model has
    been put behind the same name. It exits with 1 if the model earns no say.
    """
    model = CheckedModel(connected_client())
    settings, database = open_database()
    with one_line_errors(ModelError):
        standing = run_check(model.client, Scorer(settings.models_dir, last_stage=last_stage(settings)))
    with database.reading() as session:
        model.save(session, standing)
    click.echo(described(standing))
    if not standing.say:
        raise SystemExit(1)
