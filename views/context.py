"""What a view can reach: the process's services, the request's session, and who is here."""

from contextlib import AbstractContextManager
from dataclasses import dataclass

from flask import current_app, g
from sqlalchemy.orm import Session

from coursework.changes import Actor, Change, changing
from coursework.tables import Assignment, Visit
from jobs.services import Services


@dataclass(frozen=True)
class Here:
    visit: Visit
    actor: Actor
    assignment: Assignment
    form_token: str


def services() -> Services:
    found: Services = current_app.extensions["markalign"]
    return found


def db() -> Session:
    if "session" not in g:
        g.session = services().session()
    session: Session = g.session
    return session


def close_db(_error: BaseException | None) -> None:
    if session := g.pop("session", None):
        session.close()


def here() -> Here:
    found: Here = g.here
    return found


def change() -> AbstractContextManager[Change]:
    """Open the visitor's change to their assignment. Look rows up inside it."""
    return changing(db(), here().assignment, here().actor)
