"""Runs a published method over questions and their answers."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from gensim.models import KeyedVectors

from scoring.baselines.comparison import Compare
from scoring.baselines.document_methods import DocumentBatch, TextSpace, train, train_across
from scoring.baselines.options import LSA_METHODS, WORD_METHODS, Options, UnusableInputError
from scoring.baselines.results import credit_points, results_of, weighted_average
from scoring.baselines.tokens import open_class_words
from scoring.baselines.vectors import encoder_vectors, load_vectors
from scoring.baselines.word_methods import WordBatch
from scoring.by_question import OnProgress, by_question, in_order
from scoring.records import Answer, Question, Result
from scoring.untranslated import SourceText

# Bounds the matrix of cosines between a reference's words and the answers'.
BATCH = 500

Comparer = Callable[[Question, Sequence[str]], Compare]
Answered = tuple[Question, list[Answer]]


def comparer_for(
    method: str, options: Options, questions: Sequence[Question], answers: Sequence[Answer]
) -> Comparer:
    """Loads the word vectors, or trains the space, that the method needs for these texts."""
    if method in WORD_METHODS:
        return word_comparer(method, word_vectors(questions, answers, options.vectors))
    spaces = {
        languages: _space(method, options, own)
        for languages, own in _by_languages(questions, answers).items()
    }
    return lambda question, texts: (
        DocumentBatch(spaces[_languages(question)], _translated(question, texts)).cosine
    )


def word_comparer(method: str, vectors: dict[str, KeyedVectors]) -> Comparer:
    """Takes the word vectors for each `Question.models_language`."""

    def comparer(question: Question, texts: Sequence[str]) -> Compare:
        batch = WordBatch(vectors[question.models_language], _translated(question, texts), question)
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
    """For each `Question.models_language`, vectors for the words that its questions use."""
    words: dict[str, set[str]] = defaultdict(set)
    for question, own in by_question(questions, answers):
        for text in _texts(question, own):
            words[question.models_language].update(open_class_words(text, question.wording_language(text)))
    if file:
        return dict.fromkeys(words, load_vectors(file, set().union(*words.values())))
    return {language: encoder_vectors(own, language) for language, own in words.items()}


def _space(method: str, options: Options, asked: Sequence[Answered]) -> TextSpace:
    """For questions that have the same languages."""
    language, source_language = _languages(asked[0][0])
    if not source_language:
        return train(method, {text for each in asked for text in _texts(*each)}, language, options)
    if method not in LSA_METHODS:
        raise UnusableInputError(
            f"{method} cannot score against a source text, as it learns one language at a time. "
            f"Give question {asked[0][0].id} a reference translation, or use --method quick"
        )
    return train_across(language, source_language, {question.source for question, _ in asked}, options)


def _by_languages(
    questions: Sequence[Question], answers: Sequence[Answer]
) -> dict[tuple[str, str], list[Answered]]:
    gathered = defaultdict(list)
    for question, own in by_question(questions, answers):
        gathered[_languages(question)].append((question, own))
    return gathered


def _languages(question: Question) -> tuple[str, str]:
    return question.language, question.source_language if question.is_marked_against_source else ""


def _texts(question: Question, answers: Sequence[Answer]) -> set[str]:
    wordings = (text for point in question.points for text in point.wordings)
    return {*question.references, *wordings, *(answer.text for answer in answers)}


def _translated(question: Question, texts: Sequence[str]) -> Sequence[str]:
    """Words copied from the source would match it perfectly."""
    if not question.is_marked_against_source:
        return texts
    source = SourceText(question)
    return [source.translated_part(text) or "" for text in texts]
