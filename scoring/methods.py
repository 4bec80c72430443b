"""Every scoring method behind one call. A method's libraries are imported only when it runs."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from scoring.baselines.options import DOCUMENT_METHODS, WORD_METHODS, Options
from scoring.by_question import OnProgress, Propose, by_question, in_order
from scoring.findings import Stage
from scoring.records import Answer, Question

if TYPE_CHECKING:
    from scoring.judges.judge import Judge

# The product's scorer, and the last stage that each of its names runs.
STAGES = {"auto": Stage.CLOSE, "quick": Stage.QUICK}
METHODS = (*STAGES, *WORD_METHODS, *DOCUMENT_METHODS)


def proposer(
    method: str,
    options: Options,
    questions: Sequence[Question],
    answers: Sequence[Answer],
    progress: OnProgress,
    language_model: "Judge | None" = None,
) -> Propose:
    """Does the costly reading once, for proposals that follow a teacher's marks as they arrive.

    Results come in the order of the answers.
    """
    if method in STAGES:
        from scoring.scorer import Scorer

        scorer = Scorer(last_stage=STAGES[method])
        if language_model:
            scorer = Scorer(last_stage=language_model.stage, judges=[*scorer.judges, language_model])
        return scorer.proposer(questions, answers, progress)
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
    return lambda marked: in_order(
        marked, (nearest[q.id].propose(own) for q, own in by_question(questions, marked))
    )


def without_scheme(question: Question) -> Question:
    """Marked against its model answers. Without any, its source text will do, or else its points joined."""
    joined = " ".join(point.text for point in question.points if point.weight > 0)
    references = tuple(text for text in question.references if text.strip())
    if not references and not question.source.strip():
        references = (joined,)
    kept = question.model_dump(exclude={"scheme", "groups"})
    return Question.model_validate(kept | {"references": references, "step": question.mark_step})
