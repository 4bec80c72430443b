"""Saving unsent answers: one statement, without the activity's lock."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache

from flask_babel import gettext as _
from sqlalchemy import and_, bindparam, or_, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Session
from sqlalchemy.sql.dml import ReturningInsert

from coursework.errors import RefusedError
from coursework.tables import Draft
from runtime.database import now

# Well above what may be handed in, so that an answer which is too long is kept while it is cut down.
MAX_DRAFT_CHARACTERS = 500_000

_DRAFT = (
    select(Draft)
    .filter_by(activity_id=bindparam("activity_id"), member_id=bindparam("member_id"))
    .execution_options(populate_existing=True)
)


@dataclass(frozen=True)
class TypedAnswers:
    """What one open page holds, and what it knew of the saved draft."""

    activity_id: int
    member_id: int
    attempt: int
    texts: Mapping[int, str]
    tab: str
    seen: int = 0
    sequence: int = 0
    # Waiting its turn in a rush must not make work late.
    arrived_at: datetime = field(default_factory=now)

    @property
    def can_be_kept(self) -> bool:
        return sum(map(len, self.texts.values())) <= MAX_DRAFT_CHARACTERS


def save_draft(session: Session, typed: TypedAnswers) -> int | None:
    """The draft's new revision, or None where it holds something newer."""
    if not typed.can_be_kept:
        raise RefusedError(_("That is too long to save as a draft. Shorten it, or keep a copy of your own."))
    return _write(session, typed, only_if_newer=True)


def close_draft(session: Session, typed: TypedAnswers) -> None:
    _write(session, replace(typed, attempt=typed.attempt + 1, texts={}, tab=""), only_if_newer=False)


def draft_of(session: Session, activity_id: int, member_id: int) -> Draft | None:
    return session.scalar(_DRAFT, {"activity_id": activity_id, "member_id": member_id})


def texts_in(draft: Draft | None, attempt: int) -> dict[int, str]:
    if draft is None or draft.attempt != attempt:
        return {}
    return {int(question_id): text for question_id, text in draft.texts.items()}


def unseen_texts(draft: Draft | None, typed: TypedAnswers, attempt: int) -> dict[int, str]:
    """What another tab has saved for `attempt` since this page last looked, where it differs."""
    if draft is None or draft.tab == typed.tab or draft.revision == typed.seen:
        return {}
    saved = texts_in(draft, attempt)
    return {key: text for key, text in saved.items() if text.strip() and text != typed.texts.get(key, "")}


def _write(session: Session, typed: TypedAnswers, only_if_newer: bool) -> int | None:
    connection = session.connection()
    texts = {str(question_id): text for question_id, text in typed.texts.items()}
    return connection.scalar(_upsert(connection.dialect.name, only_if_newer), vars(typed) | {"texts": texts})


@cache
def _upsert(dialect: str, only_if_newer: bool) -> ReturningInsert[int]:
    """Built once: that costs more than running it, and it is the commonest write of a rush."""
    insert = sqlite.insert if dialect == "sqlite" else postgresql.insert
    changing = ("attempt", "texts", "tab", "sequence")
    values: dict[str, object] = {name: bindparam(name) for name in ("activity_id", "member_id", *changing)}
    statement = insert(Draft).values(revision=1, **values)
    sent = statement.excluded
    later_edit = and_(Draft.tab == sent.tab, Draft.sequence < sent.sequence)
    up_to_date = and_(Draft.tab != sent.tab, Draft.revision == bindparam("seen"))
    newer = or_(Draft.attempt < sent.attempt, and_(Draft.attempt == sent.attempt, later_edit | up_to_date))
    return statement.on_conflict_do_update(
        index_elements=[Draft.activity_id, Draft.member_id],
        set_={name: sent[name] for name in changing} | {"revision": Draft.revision + 1},
        where=newer if only_if_newer else None,
    ).returning(Draft.revision)
