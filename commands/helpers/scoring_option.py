"""MARKALIGN_SCORING, for the commands that run without an install's other settings."""

import click

from scoring.methods import STAGES

scoring_option = click.option(
    "--scoring",
    type=click.Choice(list(STAGES)),
    default="auto",
    envvar="MARKALIGN_SCORING",
    help="`quick` does without the close reading's large model. The default is MARKALIGN_SCORING, or `auto`.",
)
