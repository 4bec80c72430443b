"""Identical answers are marked once, whether they are there already or arrive later."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session, contains_eager, joinedload

from coursework.changes import Change
from coursework.lookups import WITH_MARKINGS
from coursework.marking.decisions import NewDecision, decide
from coursework.tables import Answer, Decision, How, Member, Passback, Submission

# These marks were given to one student, for reasons that may lie outside the words.
PERSONAL = (How.APPEAL, How.IMPORTED)


def identical_to(session: Session, answers: Sequence[Answer]) -> dict[int, list[Answer]]:
    """For each answer, the identical ones that its next mark would cover too."""
    query = (
        select(Answer)
        .where(Answer.question_id.in_({answer.question_id for answer in answers}), Answer.current)
        .where(Answer.fingerprint.in_({answer.fingerprint for answer in answers}))
        .where(Answer.id.not_in([answer.id for answer in answers]))
        .options(*WITH_MARKINGS, joinedload(Answer.submission, innerjoin=True))
    )
    twins = defaultdict(list)
    for twin in session.scalars(query):
        twins[twin.question_id, twin.fingerprint].append(twin)
    return {
        a.id: [twin for twin in twins[a.question_id, a.fingerprint] if _shares_mark(twin, a)] for a in answers
    }


def mark_like_identical(change: Change, arrivals: Sequence[Answer]) -> None:
    """Give new answers the mark that people have already given to the same words, if they all agree."""
    unmarked = [
        a for a in arrivals if a.current and a.decision is None and a.revision == 0 and not a.looks_cut
    ]
    if not unmarked or change.activity.passback is Passback.PRACTICE:
        return
    precedents = _earlier_decisions(change.session, unmarked)
    verdicts = defaultdict(list)
    for answer in unmarked:
        earlier = [d for d in precedents[answer.question_id, answer.fingerprint] if _stands(d, answer)]
        if len({decision.mark for decision in earlier}) != 1:
            continue
        first = earlier[0]
        # A comment written to one student may be meant for them alone.
        shared = len(earlier) > 1 and all(decision.comment == first.comment for decision in earlier)
        credits = [point["credit"] for point in first.awards]
        how = How.BULK if all(decision.how is How.BULK for decision in earlier) else How.IDENTICAL
        verdicts[how].append(
            NewDecision(answer, 0, first.version, credits, first.mark, first.comment * shared)
        )
    for how, alike in verdicts.items():
        decide(change, alike, how)


def _shares_mark(twin: Answer, answer: Answer) -> bool:
    if twin.looks_cut or answer.looks_cut:
        return False
    if twin.decision is None:
        return True
    mine, theirs = answer.decision, twin.decision
    return mine is not None and theirs.mark == mine.mark and theirs.how not in PERSONAL


def _stands(decision: Decision, answer: Answer) -> bool:
    return decision.version == answer.question.version and decision.how not in PERSONAL


def _earlier_decisions(session: Session, answers: Sequence[Answer]) -> dict[tuple[int, str], list[Decision]]:
    query = (
        select(Answer)
        .join(Answer.decision)
        .join(Answer.submission)
        .join(Submission.member)
        .where(Member.in_the_class())
        .where(Answer.question_id.in_({answer.question_id for answer in answers}), Answer.current)
        .where(Answer.fingerprint.in_({answer.fingerprint for answer in answers}), ~Answer.looks_cut)
        .options(contains_eager(Answer.decision))
        .order_by(Answer.id)
    )
    found = defaultdict(list)
    for answer in session.scalars(query):
        assert answer.decision is not None
        found[answer.question_id, answer.fingerprint].append(answer.decision)
    return found
