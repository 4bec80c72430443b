"""The spreadsheets: each is a header, and rows that are made as they are written."""

from collections.abc import Callable, Iterator

from flask_babel import gettext as _

from coursework.reports.downloads import current_work
from coursework.reports.history import history
from coursework.tables import Answer, Submission
from coursework.visibility import Viewer
from exchange.writing.spreadsheets import Cell
from views.common.filters import name_of
from views.history.sentences import Sentences

Spreadsheet = tuple[list[str], Iterator[list[Cell]]]


class _RowSource:
    """What every row needs, worked out once: translating a word for each of a million rows is slow."""

    def __init__(self, viewer: Viewer) -> None:
        self.viewer, self.visible = viewer, viewer.marks()
        self.numbers = viewer.activity.question_numbers
        self.who = [_("Name"), _("Email address"), _("ID number")]
        self.stages: tuple[str, ...] = (_("Not scored yet"), _("Proposed"), _("Marked"), _("Approved"))

    def work(self) -> Iterator[tuple[list[Cell], Submission]]:
        for submission in current_work(self.viewer):
            member = submission.member
            yield [name_of(member), member.email, member.sourced_id], submission

    def answers(self) -> Iterator[tuple[list[Cell], Answer, Submission]]:
        for who, submission in self.work():
            for answer in sorted(submission.answers, key=lambda answer: self.numbers[answer.question_id]):
                stage = self.stage(submission, bool(self.visible.marking(answer)), bool(answer.decision))
                yield [*who, self.numbers[answer.question_id], stage], answer, submission

    def stage(self, submission: Submission, scored: bool, decided: bool) -> str:
        return self.stages[scored + decided + (decided and submission.approved_at is not None)]


def marks(viewer: Viewer) -> Spreadsheet:
    source = _RowSource(viewer)

    def rows() -> Iterator[list[Cell]]:
        for who, submission in source.work():
            given = {
                a.question_id: shown.mark for a in submission.answers if (shown := source.visible.marking(a))
            }
            grade = source.visible.grade(submission)
            stage = source.stage(submission, bool(grade), bool(grade and grade.decided))
            total = [grade.score, grade.out_of] if grade else [None, None]
            yield [*who, stage, *total, *map(given.get, source.numbers), submission.approved_at]

    questions = [_("Question %(number)s", number=number) for number in source.numbers.values()]
    return [*source.who, _("Status"), _("Total"), _("Out of"), *questions, _("Approved (UTC)")], rows()


def points(viewer: Viewer) -> Spreadsheet:
    source = _RowSource(viewer)
    shares: dict[float | None, str] = {None: "", 0: _("No"), 1: _("Yes")}
    partly, as_a_whole = _("Partly"), _("(The answer as a whole)")

    def rows() -> Iterator[list[Cell]]:
        for start, answer, _submission in source.answers():
            points = shown.points if (shown := source.visible.marking(answer)) else []
            for point in points:
                evidence = " … ".join(span.text for span in point.evidence)
                awarded = None if point.made is None else point.awarded
                yield [*start, point.text, awarded, point.weight, evidence, shares.get(point.made, partly)]
            if shown and (rest := shown.mark - sum(point.awarded for point in points)):
                yield [*start, as_a_whole, rest, None, "", ""]

    header = [_("Question"), _("Status"), _("Point"), _("Awarded"), _("Worth"), _("Evidence"), _("Made")]
    return [*source.who, *header], rows()


def feedback(viewer: Viewer) -> Spreadsheet:
    source = _RowSource(viewer)

    def rows() -> Iterator[list[Cell]]:
        for start, answer, submission in source.answers():
            mark = [shown.mark, shown.out_of] if (shown := source.visible.marking(answer)) else [None, None]
            comment = answer.decision.comment if answer.decision else ""
            yield [*start, answer.text, *mark, comment, submission.comment]

    header = [_("Question"), _("Status"), _("Answer"), _("Mark"), _("Out of"), _("Comment")]
    return [*source.who, *header, _("Overall comment")], rows()


def events(viewer: Viewer) -> Spreadsheet:
    sentences = Sentences(viewer.activity)
    rows: Iterator[list[Cell]] = (
        [line.at, sentences.actor(line), sentences.student(line), line.kind, sentences.words(line)]
        for line in history(viewer)
    )
    return [_("When (UTC)"), _("By"), _("Student"), _("Kind"), _("What happened")], rows


REPORTS: dict[str, Callable[[Viewer], Spreadsheet]] = {
    "marks": marks,
    "points": points,
    "feedback": feedback,
    "history": events,
}
