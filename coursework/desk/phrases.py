"""Phrases that many students use and no point covers, and adopting one into the scheme."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from flask_babel import gettext as _
from sqlalchemy import select
from sqlalchemy.orm import Session

from coursework.changes import Change
from coursework.errors import OvertakenError, RefusedError
from coursework.schemes import revise_scheme
from coursework.tables import Answer, Decision, Question
from scoring import records
from scoring.text.languages import Language, language_of

LONGEST_PHRASE, MOST_PHRASES, FEWEST_ANSWERS = 4, 8, 3
LONGEST_WORDING = 300
# A frequent phrase shows itself within this many words; it is then counted in every answer.
WORDS_SEARCHED = 6_000
# A longer phrase says more than a part of it, so it is preferred while it keeps this share of the answers.
LONGER_KEEPS = 0.6
TOKEN = re.compile(r"\w+(?:['’]\w+)?|[.,;:!?\n]")

Words = tuple[str, ...]


@dataclass(frozen=True)
class Phrase:
    text: str
    answers: int
    example: str
    mean_mark: Decimal | None


def uncovered_phrases(session: Session, question: Question) -> list[Phrase]:
    query = select(Answer.text, Decision.mark).outerjoin(Answer.decision)
    query = query.where(Answer.question_id == question.id, Answer.current).order_by(Answer.id)
    return find_phrases(question.scheme, session.execute(query).tuples().all())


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


def penalty_for(scheme: records.Question) -> Decimal:
    """A misconception costs as much as the smallest point earns, and never more than one mark."""
    return min(Decimal(1), *(point.weight for point in scheme.points if point.weight > 0))


def adopt(change: Change, question: Question, seen_version: int, wording: str, point: int | None) -> None:
    """Add `wording` as another way to make the point at that place or, with none, as a misconception."""
    scheme, wording = question.scheme, " ".join(wording.split())
    if seen_version != question.version:
        raise OvertakenError(_("The marking scheme changed while you had this open. Please look again."))
    if not 0 < len(wording) <= LONGEST_WORDING:
        raise RefusedError(_("Give a wording of up to %(limit)s characters.", limit=LONGEST_WORDING))
    points, references = list(scheme.scheme), scheme.references
    if point is None:
        points.append(records.Point(text=wording, weight=-penalty_for(scheme)))
    elif not 0 <= point < len(scheme.points) or scheme.points[point].weight <= 0:
        raise RefusedError(_("Choose a point that earns marks."))
    elif len(scheme.points) > len(points):
        references += (wording,)
    else:
        points[point] = points[point].model_copy(
            update={"alternatives": (*points[point].alternatives, wording)}
        )
    revised = {**scheme.model_dump(), "scheme": points, "references": references}
    revise_scheme(change, question, records.Question.model_validate(revised))


def _frequent(scheme: records.Question, tokens: Sequence[Sequence[str]]) -> list[Words]:
    language = language_of(scheme.language)
    wordings = [text for point in scheme.points for text in (point.text, *point.alternatives)]
    given = " ".join([scheme.prompt, *scheme.references, *wordings])
    known = {language.stem(word) for word in TOKEN.findall(given.lower())}
    counts, searched = Counter[Words](), 0
    for words in tokens:
        counts.update(set(_phrases_in(words[:WORDS_SEARCHED], language)))
        if (searched := searched + len(words)) > WORDS_SEARCHED:
            break
    repeated = sorted((words for words, count in counts.items() if count > 1), key=lambda w: (-counts[w], w))
    chosen: list[Words] = []
    for words in repeated:
        if not _new_stems(words, known, language):
            continue
        longer = (w for w in repeated if counts[w] >= LONGER_KEEPS * counts[words] and set(words) <= set(w))
        chosen.append(max(longer, key=len))
        known |= _new_stems(chosen[-1], known, language)
        if len(chosen) == MOST_PHRASES:
            break
    return chosen


def _phrases_in(words: Sequence[str], language: Language) -> Iterator[Words]:
    """Runs of words inside a clause that neither start nor end with glue."""
    for start, first in enumerate(words):
        if first in language.glue:
            continue
        for end in range(start, min(start + LONGEST_PHRASE, len(words))):
            if not words[end][0].isalnum():
                break
            if words[end] not in language.glue and words[end] not in language.negations:
                yield tuple(words[start : end + 1])


def _new_stems(words: Words, known: set[str], language: Language) -> set[str]:
    content = (word for word in words if word not in language.glue and word not in language.negations)
    return {language.stem(word) for word in content} - known
