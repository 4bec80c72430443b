"""Every scoring method behind one call. A method's libraries are imported only when it runs."""

from collections.abc import Iterable, Sequence

from scoring.baselines.options import DOCUMENT_METHODS, WORD_METHODS, Options
from scoring.by_question import OnProgress, Propose, by_question, in_order
from scoring.findings import Stage
from scoring.records import Answer, Question, Result

# The product's scorer, and the last stage that each of its names runs.
STAGES = {"auto": Stage.CLOSE, "quick": Stage.QUICK}
METHODS = (*STAGES, *WORD_METHODS, *DOCUMENT_METHODS)


def score_answers(
    method: str,
    options: Options,
    questions: Sequence[Question],
    answers: Sequence[Answer],
    progress: OnProgress,
) -> Iterable[Result]:
    """Results in the order of the answers."""
    if method in STAGES:
        from scoring.scorer import Scorer

        return Scorer(last_stage=STAGES[method]).score(questions, answers, progress)
    return proposer(method, options, questions, answers, progress)(answers)


def proposer(
    method: str,
    options: Options,
    questions: Sequence[Question],
    answers: Sequence[Answer],
    progress: OnProgress,
) -> Propose:
    """Does the costly reading once, for proposals that follow a teacher's marks as they arrive."""
    if method in STAGES:
        return _auto_proposer(STAGES[method], questions, answers, progress)
    from scoring.baselines.nearest import NearestMarks
    from scoring.baselines.running import comparer_for, score_with

    comparer = comparer_for(method, options, questions, answers)
    if method != "lsa-nearest":
        results = score_with(comparer, questions, answers, progress)
        # Unsupervised: a teacher's marks change nothing.
        return lambda _marked: results
    nearest = {}
    for question, own in by_question(questions, answers):
        texts = [answer.text for answer in own]
        nearest[question.id] = NearestMarks(question, comparer(question, texts), len(own), options.neighbours)
        progress(len(own))
    return lambda marked: list(
        in_order(marked, (nearest[q.id].propose(own) for q, own in by_question(questions, marked)))
    )


def _auto_proposer(
    stage: Stage, questions: Sequence[Question], answers: Sequence[Answer], progress: OnProgress
) -> Propose:
    from scoring.proposing import propose_together
    from scoring.scorer import Scorer

    scorer = Scorer(last_stage=stage)
    readings = {}
    for question, own in by_question(questions, answers):
        readings[question.id] = scorer.read(question, [answer.text for answer in own])
        progress(len(own))

    def propose(marked: Sequence[Answer]) -> list[Result]:
        read = [(question, own, readings[question.id]) for question, own in by_question(questions, marked)]
        with_marks = [each for each in read if any(answer.mark is not None for answer in each[1])]
        return list(in_order(marked, propose_together(read, with_marks)))

    return propose


def without_scheme(question: Question) -> Question:
    """Marked against its model answers. A question that has none joins its points into one."""
    joined = " ".join(point.text for point in question.points if point.weight > 0)
    references = tuple(text for text in question.references if text.strip()) or (joined,)
    kept = question.model_dump(exclude={"scheme", "groups"})
    return Question.model_validate(kept | {"references": references, "step": question.mark_step})
