"""What a student may see of their work. Until approval, nothing here carries any of the scheme."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Row, select
from sqlalchemy.orm import Session

from coursework.grades import Grade, grade_of
from coursework.lookups import WITH_MARKED_ANSWERS, found, schemes_by_version
from coursework.passback.gradebook import delivery_of
from coursework.tables import Activity, Answer, Decision, DeliveryState, Passback, Scheme, Submission


@dataclass(frozen=True)
class ReturnedAnswer:
    """An answer as its writer sees it. `decision` and `scheme` are there only once it is approved."""

    id: int
    number: int
    prompt: str
    text: str
    decision: Decision | None = None
    scheme: Scheme | None = None

    @property
    def notes(self) -> list[str]:
        """Each point's feedback, but none for a misconception that the answer avoided."""
        if self.decision is None or self.scheme is None:
            return []
        pairs = zip(self.scheme.points, self.decision.points, strict=True)
        return [point.feedback if point.weight >= 0 or got.awarded else "" for point, got in pairs]

    @property
    def groups(self) -> list[tuple[int, list[int]]]:
        """For each "any N of" group, its N and its points' numbers."""
        if self.scheme is None:
            return []
        numbered = list(enumerate(self.scheme.points, start=1))
        members = {name: [n for n, point in numbered if point.group == name] for name in self.scheme.groups}
        return [(needed, members[name]) for name, needed in self.scheme.groups.items() if members[name]]

    @property
    def model_answers(self) -> list[str]:
        """Those that are not on show already as a point."""
        if self.scheme is None:
            return []
        shown = {point.text for point in self.scheme.points}
        return [text for text in self.scheme.references if text.strip() and text not in shown]


def returned_answers(session: Session, submission: Submission) -> list[ReturnedAnswer]:
    questions = submission.activity.questions
    answers: dict[int, Answer] = {answer.question_id: answer for answer in submission.answers}
    schemes = schemes_by_version(session, answers) if submission.approved_at else {}
    returned = []
    for number, question in enumerate(questions, start=1):
        if (answer := answers.get(question.id)) is None:
            continue
        decision = answer.decision if submission.approved_at else None
        scheme = schemes[question.id, decision.version] if decision else None
        prompt = scheme.prompt if scheme else question.prompt
        returned.append(ReturnedAnswer(answer.id, number, prompt, answer.text, decision, scheme))
    return returned


def visible_grade(submission: Submission) -> Grade | None:
    """The approved grade, or a provisional one that the teacher shows and the scorer has no doubt of."""
    grade = grade_of(submission)
    if grade is None or submission.approved_at:
        return grade
    return grade if _shows_provisional(submission) and not grade.doubtful else None


def provisional_to_come(submission: Submission) -> bool:
    return _shows_provisional(submission) and grade_of(submission) is None


def _shows_provisional(submission: Submission) -> bool:
    activity = submission.activity
    return submission.current and activity.passback is Passback.PROVISIONAL and activity.show_provisional


def overruled(session: Session, submission: Submission) -> bool:
    """Whether the teacher chose to keep another grade, set in the LMS, for this approved attempt."""
    delivery = delivery_of(session, submission) if submission.approved_at else None
    return delivery is not None and delivery.state is DeliveryState.KEPT


def attempts_of(session: Session, activity: Activity, member_id: int) -> Sequence[Row]:  # type: ignore[type-arg]
    """Each attempt's number and times, newest first."""
    query = select(Submission.attempt, Submission.submitted_at, Submission.approved_at)
    query = query.filter_by(activity_id=activity.id, member_id=member_id)
    return session.execute(query.order_by(Submission.attempt.desc())).all()


def attempt_in(session: Session, activity: Activity, member_id: int, attempt: int) -> Submission:
    query = select(Submission).filter_by(activity_id=activity.id, member_id=member_id, attempt=attempt)
    return found(session.scalar(query.options(WITH_MARKED_ANSWERS)))
