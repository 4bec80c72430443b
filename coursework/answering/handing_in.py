"""Deciding whether a student's sheet becomes an attempt."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import replace

from flask_babel import gettext as _
from sqlalchemy import select

from coursework.answering.drafts import Sheet, close_draft, draft_of, unseen_texts
from coursework.answering.terms import obstacle, terms_for
from coursework.changes import Change
from coursework.errors import OvertakenError, RefusedError
from coursework.submissions import store_submission
from coursework.tables import Answer, Assignment, Passback, Question, Submission

MAX_ANSWER_CHARACTERS = 20_000


class BlanksError(RefusedError):
    """Some answers are blank, and the student has not said that they mean it."""


def questions_digest(assignment: Assignment) -> str:
    """Changes with what the student was asked, and not with how it is marked."""
    asked = sorted((question.id, question.prompt) for question in assignment.questions)
    return hashlib.blake2b(json.dumps(asked).encode(), digest_size=8).hexdigest()


def excess(question: Question, text: str) -> str | None:
    """How an answer is too long, if it is."""
    if len(text) > MAX_ANSWER_CHARACTERS:
        return str(
            _(
                "This answer has %(count)s characters; the most is %(limit)s.",
                count=f"{len(text):,}",
                limit=f"{MAX_ANSWER_CHARACTERS:,}",
            )
        )
    if question.word_limit and (words := len(text.split())) > question.word_limit:
        return str(
            _(
                "This answer has %(count)s words; the limit is %(limit)s.",
                count=words,
                limit=question.word_limit,
            )
        )
    return None


def hand_in(change: Change, sheet: Sheet, asked: str, blanks_meant: bool = False) -> None:
    """Store the sheet as its attempt. Sending the same sheet again changes nothing."""
    session, assignment = change.session, change.assignment
    terms = replace(terms_for(session, assignment, sheet.member_id), at=sheet.arrived_at)
    if sheet.attempt != terms.next_attempt:
        if _is_stored(change, sheet):
            return
        raise OvertakenError(_("You have handed in since this page was opened, so this text was not sent."))
    if reason := obstacle(assignment, terms):
        raise RefusedError(reason)
    if asked != questions_digest(assignment):
        raise OvertakenError(
            _("Your teacher changed the questions while you were writing. Read them, then send again.")
        )
    if unseen_texts(draft_of(session, assignment.id, sheet.member_id), sheet, sheet.attempt):
        raise OvertakenError(_("Check that this is the version you want, then send it again."))
    texts = {question.id: sheet.texts.get(question.id, "") for question in assignment.questions}
    _check_lengths(assignment, texts, blanks_meant or assignment.passback is Passback.PRACTICE)
    store_submission(change, sheet.member_id, texts, sheet.arrived_at)
    close_draft(session, sheet)


def _is_stored(change: Change, sheet: Sheet) -> bool:
    query = select(Answer.question_id, Answer.text).join(Answer.submission)
    query = query.where(
        Submission.assignment_id == sheet.assignment_id,
        Submission.member_id == sheet.member_id,
        Submission.attempt == sheet.attempt,
    )
    rows = change.session.execute(query).all()
    return bool(rows) and all(row.text == sheet.texts.get(row.question_id, "") for row in rows)


def _check_lengths(assignment: Assignment, texts: Mapping[int, str], blanks_meant: bool) -> None:
    numbered = [(str(n), question, texts[question.id]) for n, question in enumerate(assignment.questions, 1)]
    if too_long := [number for number, question, text in numbered if excess(question, text)]:
        raise RefusedError(_("Shorten your answer to question %(numbers)s.", numbers=", ".join(too_long)))
    blank = [number for number, _question, text in numbered if not text.strip()]
    if blank and not blanks_meant:
        raise BlanksError(_("You have not answered question %(numbers)s.", numbers=", ".join(blank)))
