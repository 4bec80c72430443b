"""`markalign privacy`: answering a request to see or erase someone's data."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click
from pydantic_core import to_json
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from commands.helpers.startup import explaining_database_errors, open_database
from commands.helpers.terminal import one_line, one_line_errors, print_table
from coursework.errors import RefusedError
from coursework.privacy.erasure import finish_erasures
from coursework.privacy.erasure_records import order_erasure
from coursework.privacy.export import course_records, person_records
from coursework.privacy.people import memberships
from coursework.tables import Course, Member

ROW_ID = click.IntRange(1, 2**31 - 1)
# For others to finish reading what has been erased.
PATIENCE_SECONDS = 60


@click.group()
def privacy() -> None:
    """Export or erase one person or one course."""


def _choosing(command: Callable[..., None]) -> Callable[..., None]:
    options = (
        click.option("--person", help="An email address or LMS user id; with --course, an imported name."),
        click.option("--course", "course_id", type=ROW_ID, help="From `privacy courses`. Alone: all of it."),
        click.option("--lms", "lms_id", type=ROW_ID, help="From `lms list`, where several know the person."),
    )
    for option in reversed(options):
        command = option(command)
    return command


@privacy.command()
def courses() -> None:
    """List the courses, with their ids."""
    people = select(func.count()).where(Member.course_id == Course.id).scalar_subquery()
    with _session() as session:
        rows = [
            [str(course.id), str(course.registration_id), course.title, str(count), f"{course.visited_at:%F}"]
            for course, count in session.execute(select(Course, people).order_by(Course.id))
        ]
    print_table(["Course", "LMS", "Title", "People", "Last opened"], rows, numbers=(0, 1, 3))


@privacy.command()
@_choosing
@click.option("--with-marking", is_flag=True, help="Add a person's proposals and unapproved marks.")
def export(with_marking: bool, **choice: Any) -> None:
    """Print what is held, as JSON Lines."""
    with _session() as session:
        chosen = _chosen(session, **choice)
        if isinstance(chosen, Course):
            records = course_records(session, chosen.id)
        else:
            records = person_records(session, [member.id for member in chosen], with_marking)
        sys.stdout.buffer.writelines(to_json(record, bytes_mode="base64") + b"\n" for record in records)


@privacy.command()
@_choosing
@click.option("--yes", is_flag=True, help="Do not ask first.")
def erase(yes: bool, **choice: Any) -> None:
    """Erase for good. Grades already in the LMS stay there."""
    with _session() as session:
        # One that was interrupted may have left nobody to find.
        finish_erasures(session)
        chosen = _chosen(session, **choice)
        if isinstance(chosen, Course):
            what = f"the course {chosen.title!r}, its questions and all its students' work"
        else:
            what = "; ".join(f"{member.name or member.sub} in {member.course.title!r}" for member in chosen)
        if not yes:
            # A question can wait for hours, and must not hold a snapshot of the database meanwhile.
            session.commit()
            click.confirm(f"Erase {one_line(what)}? This cannot be undone.", abort=True)
        order_erasure(session, chosen)
        if not finish_erasures(session, PATIENCE_SECONDS):
            raise click.ClickException(
                "The rows are erased, but the database's log keeps them until a backup or another long "
                "reading has ended. A worker will empty it then."
            )
    click.echo("Erased. Backups made before now still hold the data, though a restore leaves it out.")


@contextmanager
def _session() -> Iterator[Session]:
    _settings, database = open_database()
    with explaining_database_errors(), one_line_errors(RefusedError), database.reading() as session:
        yield session


def _chosen(
    session: Session, person: str | None, course_id: int | None, lms_id: int | None
) -> Course | list[Member]:
    if person is not None:
        return memberships(session, person, lms_id, course_id)
    if course_id is None:
        raise click.UsageError("Give --person, --course or both.")
    course = session.get(Course, course_id)
    if course is None or lms_id not in (None, course.registration_id):
        raise click.ClickException(f"There is no course {course_id}. `markalign privacy courses` lists them.")
    return course
