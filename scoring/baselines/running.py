"""Runs a published method over questions and their answers."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from gensim.models import KeyedVectors

from scoring.baselines.comparison import Compare
from scoring.baselines.document_methods import DocumentBatch, train
from scoring.baselines.options import WORD_METHODS, Options
from scoring.baselines.results import credit_points, results_of, weighted_average
from scoring.baselines.tokens import open_class_words
from scoring.baselines.vectors import encoder_vectors, load_vectors
from scoring.baselines.word_methods import WordBatch
from scoring.by_question import OnProgress, by_question, in_order
from scoring.records import Answer, Question, Result

# Bounds the matrix of cosines between a reference's words and the answers'.
BATCH = 500

Comparer = Callable[[Question, Sequence[str]], Compare]


def comparer_for(
    method: str, options: Options, questions: Sequence[Question], answers: Sequence[Answer]
) -> Comparer:
    """Loads the word vectors, or trains the space, that the method needs for these texts."""
    if method in WORD_METHODS:
        return word_comparer(method, word_vectors(questions, answers, options.vectors))
    by_language = _texts_by_language(questions, answers)
    spaces = {language: train(method, own, language, options) for language, own in by_language.items()}
    return lambda question, texts: DocumentBatch(spaces[question.language], texts).cosine


def word_comparer(method: str, vectors: dict[str, KeyedVectors]) -> Comparer:
    """Takes the word vectors for each language."""

    def comparer(question: Question, texts: Sequence[str]) -> Compare:
        batch = WordBatch(vectors[question.language], texts, question.language)
        compare: Compare = getattr(batch, method.replace("-", "_"))
        return compare

    return comparer


def score_with(
    comparer: Comparer, questions: Sequence[Question], answers: Sequence[Answer], progress: OnProgress
) -> list[Result]:
    def score_class(question: Question, class_answers: list[Answer]) -> Iterator[Result]:
        for start in range(0, len(class_answers), BATCH):
            batch = class_answers[start : start + BATCH]
            credits = credit_points(
                question, comparer(question, [answer.text for answer in batch]), len(batch)
            )
            yield from results_of(question, batch, credits, weighted_average(question, credits.table))
            progress(len(batch))

    return list(in_order(answers, (list(score_class(*pair)) for pair in by_question(questions, answers))))


def word_vectors(
    questions: Sequence[Question], answers: Sequence[Answer], file: Path | None
) -> dict[str, KeyedVectors]:
    """For each language, vectors for the words that it uses."""
    words = {
        language: {word for text in texts for word in open_class_words(text, language)}
        for language, texts in _texts_by_language(questions, answers).items()
    }
    if file:
        return dict.fromkeys(words, load_vectors(file, set().union(*words.values())))
    return {language: encoder_vectors(own, language) for language, own in words.items()}


def _texts_by_language(questions: Sequence[Question], answers: Sequence[Answer]) -> dict[str, set[str]]:
    texts: dict[str, set[str]] = {}
    for question, class_answers in by_question(questions, answers):
        own = texts.setdefault(question.language, set())
        own.update(question.references, (answer.text for answer in class_answers))
        own.update(text for point in question.points for text in point.wordings)
    return texts
