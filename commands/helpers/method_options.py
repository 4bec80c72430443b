"""The options with which `score` and `evaluate` choose a method."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from commands.helpers.terminal import one_line_errors
from exchange.errors import UnreadableFile
from exchange.formats.text import clean, decode
from scoring.baselines.options import DOCUMENT_METHODS, LSA_METHODS, WORD_METHODS, Options, UnusableInputError
from scoring.by_question import OnProgress, Propose
from scoring.methods import METHODS, STAGES, proposer, without_scheme
from scoring.models.pretrained import ModelError
from scoring.records import Answer, Question

if TYPE_CHECKING:
    from scoring.judges.judge import Judge

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
USED_BY = {
    "vectors": WORD_METHODS,
    "dimensions": DOCUMENT_METHODS,
    "material": DOCUMENT_METHODS,
    "source_material": LSA_METHODS,
    "by_paragraph": DOCUMENT_METHODS,
    "neighbours": ("lsa-nearest",),
}
OPTIONS = (
    click.option("--method", type=click.Choice(METHODS), default="auto", show_default=True,
                 help="auto is the product's scorer. quick is its first stage alone, without the large "
                      "model. The others are baselines, as published."),
    click.option("--vectors", type=FILE,
                 help="A word2vec, GloVe or fastText file. Without one, word vectors come from the encoder."),
    click.option("--no-scheme", is_flag=True, help="Mark against the model answers, and not the scheme."),
    click.option("--language-model", is_flag=True,
                 help="With auto or quick, also send the answers to the model at "
                      "MARKALIGN_LANGUAGE_MODEL_URL, if it passes its check."),
    click.option("--dimensions", type=click.IntRange(1, 2000), default=Options.dimensions, show_default=True,
                 help="LSA's K, or the size of paragraph vectors."),
    click.option("--material", type=FILE, multiple=True,
                 help="Plain-text course material for LSA or paragraph vectors. May be repeated."),
    click.option("--source-material", type=FILE, multiple=True,
                 help="For LSA against a source text: each --material file in the source's language, "
                      "paragraph for paragraph."),
    click.option("--by-paragraph", is_flag=True,
                 help="With LSA or paragraph vectors, compare paragraphs and not whole texts."),
    click.option("--neighbours", type=click.IntRange(1, 1000), default=Options.neighbours, show_default=True,
                 help="How many marked answers lsa-nearest averages."),
)  # fmt: skip


@dataclass(frozen=True)
class Method:
    name: str
    options: Options
    no_scheme: bool
    language_model: "Judge | None" = None

    def proposer(self, questions: list[Question], answers: list[Answer], progress: OnProgress) -> Propose:
        seen = [without_scheme(question) for question in questions] if self.no_scheme else questions
        return proposer(self.name, self.options, seen, answers, progress, self.language_model)


def with_method(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the options as one `method` argument, and turns bad input into a line of error."""

    @functools.wraps(command)
    def run(method: str, no_scheme: bool, language_model: bool, **arguments: Any) -> None:
        _note_unused(method)
        chosen = {name: arguments.pop(name) for name in USED_BY}
        with one_line_errors(UnreadableFile, UnusableInputError, ModelError):
            for name in ("material", "source_material"):
                chosen[name] = tuple(map(_read_material, chosen[name]))
            judge = _language_model(method) if language_model else None
            command(method=Method(method, Options(**chosen), no_scheme, judge), **arguments)

    for option in reversed(OPTIONS):
        run = option(run)
    return run


def _language_model(method: str) -> "Judge":
    if method not in STAGES:
        raise click.UsageError("--language-model works with --method auto or quick.")
    # Slow to import, and most runs never need it.
    from commands.helpers.language_model_check import checked_judge

    return checked_judge(STAGES[method])


def _note_unused(method: str) -> None:
    context = click.get_current_context()
    for name, methods in USED_BY.items():
        if method not in methods and context.get_parameter_source(name) is not ParameterSource.DEFAULT:
            click.echo(f"Note: {method} does not use --{name.replace('_', '-')}.", err=True)


def _read_material(path: Path) -> str:
    try:
        return clean(decode(path.read_bytes()))
    except UnreadableFile:
        raise UnreadableFile("course material must be saved as plain text", file=path.name) from None
