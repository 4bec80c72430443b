"""Checking the school's language model at the terminal."""

import click

from commands.helpers.startup import explaining_settings
from commands.helpers.terminal import progress_bar
from jobs.language_model.client import LanguageModelClient
from runtime.settings import LanguageModelSettings
from scoring.findings import Stage
from scoring.language_model.check import check_answer, labelled_answers
from scoring.language_model.judge import LanguageModelJudge
from scoring.language_model.standing import Standing
from scoring.scorer import Scorer


def connected_client() -> LanguageModelClient:
    with explaining_settings():
        settings = LanguageModelSettings()
    if not settings.language_model_url:
        raise click.ClickException(
            "No language model is connected. Set MARKALIGN_LANGUAGE_MODEL_URL and "
            "MARKALIGN_LANGUAGE_MODEL_NAME, as docs/language-model.md describes."
        )
    return LanguageModelClient(settings)


def run_check(client: LanguageModelClient, scorer: Scorer) -> Standing:
    checked = []
    with progress_bar("Checking the language model", len(labelled_answers())) as advance:
        for answer in labelled_answers():
            checked += check_answer(answer, client.ask, scorer.read)
            advance(1)
    return Standing.earned_on(checked)


def checked_judge(last_stage: Stage) -> LanguageModelJudge:
    """For a command that has no install in which to find an earlier check."""
    client = connected_client()
    standing = run_check(client, Scorer(last_stage=last_stage))
    click.echo(described(standing), err=True)
    return LanguageModelJudge(client.model, client.ask, standing)


def described(standing: Standing) -> str:
    found = f"The language model gave a usable verdict on {standing.usable} of {standing.points} points."
    if standing.usable:
        found += f" It got {standing.right} of those right, and the local models {standing.right_locally}."
    if standing.say:
        return f"{found} It starts with {standing.say:.0%} of its full say."
    return f"{found} It has earned no say, so it is sent no student's answer."
