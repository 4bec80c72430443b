"""A language model may reply otherwise on another day, so identical answers share its first reply."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from coursework.tables import Answer, Proposal
from jobs.proposals.reader import Reader, opened
from scoring.findings import to_bytes


def with_shared_verdicts(session: Session, reader: Reader, answer: Answer, own: bytes | None) -> bytes | None:
    """The answer's `own` findings, with the verdicts of any identical answer that has them."""
    if (judge := reader.language_model) is None:
        return own
    identical = select(Answer.text, Proposal.findings).join(Answer.proposal)
    identical = identical.where(
        Answer.question_id == answer.question_id, Answer.fingerprint == answer.fingerprint
    )
    scheme = answer.question.scheme
    for text, stored in session.execute(identical.distinct()).all():
        if shared := judge.recalled(scheme, answer.text, text, opened(stored)):
            return to_bytes({**opened(own), judge.name: shared})
    return own
