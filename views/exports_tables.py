"""The spreadsheets: each is a header, and rows that are made as they are written."""

from collections.abc import Callable, Iterator

from flask_babel import gettext as _
from sqlalchemy.orm import Session

from coursework.desk.piles import awaiting_blind_mark
from coursework.grades import grade_of
from coursework.reports.history import history
from coursework.reports.marks import current_work
from coursework.tables import Answer, Assignment, Decision, Proposal, Submission
from exchange.writing.spreadsheets import Cell
from views.history_words import Narrator
from views.wording import name_of

Report = tuple[list[str], Iterator[list[Cell]]]


class _Sheet:
    """What every row needs, worked out once: translating a word for each of a million rows is slow."""

    def __init__(self, session: Session, assignment: Assignment) -> None:
        self.session, self.assignment = session, assignment
        self.numbers = {question.id: n for n, question in enumerate(assignment.questions, start=1)}
        self.who = [_("Name"), _("Email address"), _("ID number")]
        self.stages: tuple[str, ...] = (_("Not scored yet"), _("Proposed"), _("Marked"), _("Approved"))
        self.blind = set(session.execute(awaiting_blind_mark(self.numbers)))

    def marking(self, answer: Answer) -> Decision | Proposal | None:
        """A sample that is being marked blind must stay so."""
        return answer.decision if (answer.question_id, answer.fingerprint) in self.blind else answer.marking

    def work(self) -> Iterator[tuple[list[Cell], Submission]]:
        for submission in current_work(self.session, self.assignment):
            member = submission.member
            yield [name_of(member), member.email, member.sourced_id], submission

    def answers(self) -> Iterator[tuple[list[Cell], Answer, Submission]]:
        for who, submission in self.work():
            for answer in sorted(submission.answers, key=lambda answer: self.numbers[answer.question_id]):
                stage = self.stage(submission, bool(self.marking(answer)), bool(answer.decision))
                yield [*who, self.numbers[answer.question_id], stage], answer, submission

    def stage(self, submission: Submission, scored: bool, decided: bool) -> str:
        return self.stages[scored + decided + (decided and submission.approved_at is not None)]


def marks(session: Session, assignment: Assignment) -> Report:
    sheet = _Sheet(session, assignment)

    def rows() -> Iterator[list[Cell]]:
        for who, submission in sheet.work():
            given = {a.question_id: shown.mark for a in submission.answers if (shown := sheet.marking(a))}
            grade = grade_of(submission) if len(given) == len(submission.answers) else None
            stage = sheet.stage(submission, bool(grade), bool(grade and grade.decided))
            total = [grade.score, grade.out_of] if grade else [None, None]
            yield [*who, stage, *total, *map(given.get, sheet.numbers), submission.approved_at]

    questions = [_("Question %(number)s", number=number) for number in sheet.numbers.values()]
    return [*sheet.who, _("Status"), _("Total"), _("Out of"), *questions, _("Approved (UTC)")], rows()


def points(session: Session, assignment: Assignment) -> Report:
    sheet = _Sheet(session, assignment)

    def rows() -> Iterator[list[Cell]]:
        for start, answer, _submission in sheet.answers():
            for point in shown.points if (shown := sheet.marking(answer)) else ():
                evidence = " … ".join(span.text for span in point.evidence)
                yield [*start, point.text, point.awarded, point.weight, evidence]

    header = [_("Question"), _("Status"), _("Point"), _("Awarded"), _("Worth"), _("Evidence")]
    return [*sheet.who, *header], rows()


def feedback(session: Session, assignment: Assignment) -> Report:
    sheet = _Sheet(session, assignment)

    def rows() -> Iterator[list[Cell]]:
        for start, answer, submission in sheet.answers():
            mark = [shown.mark, shown.out_of] if (shown := sheet.marking(answer)) else [None, None]
            comment = answer.decision.comment if answer.decision else ""
            yield [*start, answer.text, *mark, comment, submission.comment]

    header = [_("Question"), _("Status"), _("Answer"), _("Mark"), _("Out of"), _("Comment")]
    return [*sheet.who, *header, _("Overall comment")], rows()


def events(session: Session, assignment: Assignment) -> Report:
    narrator = Narrator(assignment)
    rows: Iterator[list[Cell]] = (
        [line.at, narrator.actor(line), narrator.student(line), line.kind, narrator.words(line)]
        for line in history(session, assignment)
    )
    return [_("When (UTC)"), _("By"), _("Student"), _("Kind"), _("What happened")], rows


REPORTS: dict[str, Callable[[Session, Assignment], Report]] = {
    "marks": marks,
    "points": points,
    "feedback": feedback,
    "history": events,
}
