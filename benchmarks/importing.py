"""How long an import takes, and for how much of that it keeps others from writing to SQLite.

Run: python -m benchmarks.importing [--sizes 50000 250000]
"""

import argparse
import secrets
import tempfile
import time
from decimal import Decimal
from pathlib import Path

from rich.console import Console
from rich.table import Table
from sqlalchemy import Connection, event, func, select
from sqlalchemy.orm import Session

from benchmarks.reading import QUESTIONS, made_up_answers
from coursework.authoring.schemes import add_question
from coursework.changes import changing
from coursework.imports import uploads
from coursework.imports.records import ImportChoices
from coursework.tables import Activity, Answer, Course, ImportState, Member, Role
from exchange.writing.spreadsheets import write_csv
from jobs.imports.job import run_import
from jobs.services import Services
from lti.tables import Registration
from runtime.database import transaction
from runtime.schema import upgrade
from runtime.settings import Settings
from scoring.records import Point, Question

SCHEME = Question(id="", max_score=Decimal(2), scheme=(Point(text="by osmosis"), Point(text="it bursts")))


def spreadsheet(answers: int, marked: bool) -> bytes:
    header = ["Email", *(f"Q{n + 1}{tail}" for n in range(QUESTIONS) for tail in ("", " mark"))]
    rows = (
        [f"s{n}@example.com", *(cell for t in texts for cell in (t, len(t) % 5 / 2 if marked else None))]
        for n, texts in enumerate(made_up_answers(answers))
    )
    return write_csv(header, rows)


def new_activity(session: Session, students: int) -> Activity:
    with transaction(session):
        session.add(school := Registration(name="school", platform="moodle", issuer="school", client_id="1"))
        session.flush()
        course = Course(registration_id=school.id, context_id="1")
        session.add(activity := Activity(course=course))
        session.add_all(
            Member(course=course, sub=str(n), email=f"s{n}@example.com", role=Role.STUDENT)
            for n in range(students)
        )
    with changing(session, activity) as change:
        for _ in range(QUESTIONS):
            add_question(change, SCHEME)
    return activity


def locks_held(session: Session) -> list[tuple[float, float]]:
    """Seconds on the clock and of CPU for each later writing transaction, its commit included."""
    began: list[tuple[float, float]] = []
    held: list[tuple[float, float]] = []

    def begin(_session: Session, _transaction: object, connection: Connection) -> None:
        if connection.get_execution_options().get("writing"):
            began.append((time.perf_counter(), time.process_time()))

    def commit(_session: Session) -> None:
        clock, cpu = began.pop()
        held.append((time.perf_counter() - clock, time.process_time() - cpu))

    event.listen(session, "after_begin", begin)
    event.listen(session, "after_commit", commit)
    return held


def measure(folder: Path, answers: int, marked: bool) -> list[str]:
    settings = Settings(
        public_url="http://localhost", secret_key=secrets.token_hex(32), data_dir=folder, database_url=None
    )
    services = Services(settings)
    upgrade(services.database)
    with services.session() as session:
        activity = new_activity(session, answers // QUESTIONS)
        compressed = uploads.compress(spreadsheet(answers, marked))
        held = locks_held(session)
        with changing(session, activity) as change:
            row = uploads.begin(change, "answers.csv", compressed)
        started = time.process_time()
        run_import(session, row.id)
        previewed = time.process_time()
        with changing(session, activity) as change:
            uploads.choose(change, row, ImportChoices(), ImportState.STORING)
        run_import(session, row.id)
        stored = time.process_time()
        if session.scalar(select(func.count(Answer.id))) != answers:
            raise SystemExit(f"not every answer was stored: {row.problem}")
    services.close()
    clock, cpu = max(held)
    return [f"{seconds:.1f} s" for seconds in (previewed - started, stored - previewed, cpu, clock)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[50_000, 250_000])
    table = Table("Answers", "Marks", "Preview, CPU", "Import, CPU", "Lock, CPU", "Lock, clock")
    for answers in parser.parse_args().sizes:
        for marked in (False, True):
            with tempfile.TemporaryDirectory() as folder:
                table.add_row(
                    f"{answers:,}", "all" if marked else "none", *measure(Path(folder), answers, marked)
                )
    Console(width=110).print(table)


if __name__ == "__main__":
    main()
