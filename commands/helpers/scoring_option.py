"""MARKALIGN_SCORING, for the commands that run without an install's other settings."""

import click

from coursework.proposals.stages import LAST_STAGES

scoring_option = click.option(
    "--scoring",
    type=click.Choice(list(LAST_STAGES)),
    default="auto",
    envvar="MARKALIGN_SCORING",
    help="`quick` does without the close reading's large model. The default is MARKALIGN_SCORING, or `auto`.",
)
