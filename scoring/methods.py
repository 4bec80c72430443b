"""Every scoring method behind one call. A method's libraries are imported only when it runs."""

from collections.abc import Iterable, Sequence

from scoring.by_question import OnProgress, Propose, by_question, in_order
from scoring.published.options import DOCUMENT_METHODS, WORD_METHODS, Options
from scoring.records import Answer, Question, Result

METHODS = ("auto", *WORD_METHODS, *DOCUMENT_METHODS)


def score_answers(
    method: str,
    options: Options,
    questions: Sequence[Question],
    answers: Sequence[Answer],
    progress: OnProgress,
) -> Iterable[Result]:
    """Results in the order of the answers."""
    if method == "auto":
        from scoring.scorer import Scorer

        return Scorer().score(questions, answers, progress)
    return proposer(method, options, questions, answers, progress)(answers)


def proposer(
    method: str,
    options: Options,
    questions: Sequence[Question],
    answers: Sequence[Answer],
    progress: OnProgress,
) -> Propose:
    """Does the costly reading once, for proposals that follow a teacher's marks as they arrive."""
    if method == "auto":
        return _auto_proposer(questions, answers, progress)
    from scoring.published.running import published_proposer

    return published_proposer(method, options, questions, answers, progress)


def _auto_proposer(questions: Sequence[Question], answers: Sequence[Answer], progress: OnProgress) -> Propose:
    from scoring.proposing import propose, strictness_of
    from scoring.scorer import Scorer

    scorer = Scorer()
    readings = {}
    for question, own in by_question(questions, answers):
        readings[question.id] = scorer.read(question, [answer.text for answer in own])
        progress(len(own))

    def propose_all(marked: Sequence[Answer]) -> list[Result]:
        gathered = [
            (question, own, readings[question.id]) for question, own in by_question(questions, marked)
        ]
        strictness = {
            question.id: strictness_of(question, own, read)
            for question, own, read in gathered
            if any(answer.mark is not None for answer in own)
        }
        results = (
            propose(question, own, read, [seen for name, seen in strictness.items() if name != question.id])
            for question, own, read in gathered
        )
        return list(in_order(marked, results))

    return propose_all


def without_scheme(question: Question) -> Question:
    """Marked against its model answers. A question that has none joins its points into one."""
    joined = " ".join(point.text for point in question.points if point.weight > 0)
    references = tuple(text for text in question.references if text.strip()) or (joined,)
    kept = question.model_dump(exclude={"scheme", "groups"})
    return Question.model_validate(kept | {"references": references, "step": question.mark_step})
