"""Phrases that many students use and no point covers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from coursework.tables import Answer, Decision, Proposal, Question
from coursework.trial_work import counted
from coursework.visibility import Viewer
from scoring import records
from scoring.text.languages import Language, language_of

LONGEST_PHRASE, MOST_PHRASES, FEWEST_ANSWERS = 4, 8, 3
# A frequent phrase shows itself within this many words; it is then counted in every answer.
WORDS_SEARCHED = 6_000
# A longer phrase says more than a part of it, so it is preferred while it keeps this share of the answers.
LONGER_KEEPS = 0.6
ROOT_LENGTH = 5
TOKEN = re.compile(r"\w+(?:['’]\w+)?|[.,;:!?\n]")

Words = tuple[str, ...]


@dataclass(frozen=True)
class Phrase:
    text: str
    answers: int
    example: str
    mean_mark: Decimal | None


def uncovered_phrases(viewer: Viewer, question: Question) -> list[Phrase]:
    """Among the answers that the scorer, or else a marker, found something missing from."""
    wanting = (Proposal.mark < Proposal.out_of) | (Decision.mark < Decision.out_of)
    query = viewer.answers(Answer.text, Decision.mark, to=question).join(Answer.proposal)
    query = (
        query.outerjoin(Answer.decision)
        .where(wanting, counted(viewer), ~viewer.is_blind())
        .order_by(Answer.id)
    )
    return find_phrases(question.scheme, viewer.session.execute(query).all())


def find_phrases(scheme: records.Question, answers: Sequence[tuple[str, Decimal | None]]) -> list[Phrase]:
    """The most frequent first. `answers` has each text with its mark, where it has one."""
    tokens = [TOKEN.findall(text.lower()) for text, _mark in answers]
    spaced = [f" {' '.join(words)} " for words in tokens]
    phrases = []
    for words in _frequent(scheme, tokens):
        text = " ".join(words)
        using = [answer for answer, line in zip(answers, spaced, strict=True) if f" {text} " in line]
        marks = [mark for _text, mark in using if mark is not None]
        mean = sum(marks, Decimal(0)) / len(marks) if marks else None
        phrases.append(Phrase(text, len(using), min((text for text, _mark in using), key=len), mean))
    frequent = [phrase for phrase in phrases if phrase.answers >= FEWEST_ANSWERS]
    return sorted(frequent, key=lambda phrase: -phrase.answers)


def _frequent(scheme: records.Question, tokens: Sequence[Sequence[str]]) -> list[Words]:
    language = language_of(scheme.language)
    wordings = [text for point in scheme.points for text in point.wordings]
    given = " ".join([scheme.prompt, *scheme.references, *wordings])
    known = {_root(word) for word in TOKEN.findall(given.lower())}
    counts, searched = Counter[Words](), 0
    for words in tokens:
        counts.update(set(_phrases_in(words[:WORDS_SEARCHED], language)))
        if (searched := searched + len(words)) > WORDS_SEARCHED:
            break
    repeated = sorted((words for words, count in counts.items() if count > 1), key=lambda w: (-counts[w], w))
    chosen: list[Words] = []
    for words in repeated:
        if not _new_roots(words, known, language):
            continue
        longer = (w for w in repeated if counts[w] >= LONGER_KEEPS * counts[words] and set(words) <= set(w))
        chosen.append(max(longer, key=len))
        known |= _new_roots(chosen[-1], known, language)
        if len(chosen) == MOST_PHRASES:
            break
    return chosen


def _phrases_in(words: Sequence[str], language: Language) -> Iterator[Words]:
    """Runs of words inside a clause that neither start nor end with glue.

    One word of a longer answer is seldom what it says, and as a wording would earn marks too easily.
    """
    weak = language.glue | language.negations
    shortest = 1 if len(words) <= LONGEST_PHRASE else 2
    for start, first in enumerate(words):
        if first in language.glue:
            continue
        for end in range(start, min(start + LONGEST_PHRASE, len(words))):
            if not words[end][0].isalnum():
                break
            if end - start + 1 >= shortest and words[end] not in weak:
                yield tuple(words[start : end + 1])


def _new_roots(words: Words, known: set[str], language: Language) -> set[str]:
    content = (word for word in words if word not in language.glue and word not in language.negations)
    return {_root(word) for word in content} - known


def _root(word: str) -> str:
    """Near enough for a suggestion, and it spares the web process a second's wait for a real stemmer."""
    return word.removesuffix("s")[:ROOT_LENGTH]
