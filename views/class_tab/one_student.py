"""One student's work. SpeedGrader and Moodle's grade analysis open this page too."""

from collections.abc import Mapping
from decimal import Decimal

from flask import Blueprint, Response, abort, jsonify, redirect, render_template, request, url_for
from sqlalchemy import select
from werkzeug import Response as Redirect

from coursework.desk.samples import blind_answer_ids
from coursework.errors import MissingError, RefusedError
from coursework.grades import grade_of
from coursework.lookups import submission_in
from coursework.marking.approval import approve
from coursework.marking.one_student import AnswerEdit, SeenMarking, save_comment, save_edits, sum_for
from coursework.passback import conflicts, gradebook
from coursework.reports import class_tab
from coursework.tables import ConflictChoice, Member, Submission
from coursework.typed import format_mark, storable
from views.common.access import STAFF, allow
from views.common.context import change, db, visitor
from views.common.errors import STATUSES


def add_routes(blueprint: Blueprint) -> None:
    path = "/work/<int(max=2147483647):submission_id>"
    blueprint.get(path)(work)
    blueprint.post(path)(save_work)
    blueprint.post(f"{path}/total")(total_work)
    blueprint.post(f"{path}/gradebook")(settle_work)


@allow(*STAFF)
def work(submission_id: int) -> str:
    return _page(submission_in(db(), visitor().activity, submission_id), {})


@allow(*STAFF)
def save_work(submission_id: int) -> Redirect | tuple[str, int]:
    """Moving to another student comes through here too, so that it loses nothing."""
    action, entries = request.form.get("action", "save"), _entries(submission_id)
    try:
        with change() as current:
            submission = submission_in(db(), current.activity, submission_id)
            save_edits(current, submission, entries, accept_rest=action in ("marked", "approved"))
            save_comment(current, submission, _typed("comment"), _typed("seen-comment"))
            if action == "approved":
                approve(current, [submission])
    except MissingError:
        raise
    except RefusedError as error:
        submission = submission_in(db(), visitor().activity, submission_id)
        return _page(submission, entries, str(error)), STATUSES.get(type(error), 422)
    if other := request.form.get("go", type=int):
        return redirect(url_for(".work", submission_id=other), 303)
    return redirect(url_for(".work", submission_id=submission_id, done=action), 303)


@allow(*STAFF)
def total_work(submission_id: int) -> Response:
    """The sums for a form that has not been saved, by the arithmetic that saving will use."""
    entries = _entries(submission_id)
    answers = submission_in(db(), visitor().activity, submission_id).answers
    sums = {answer.id: sum_for(answer, entries[answer.id]) for answer in answers if answer.id in entries}
    marks = [each.mark for each in sums.values() if each.mark is not None]
    return jsonify(
        answers={
            answer_id: {
                "mark": None if each.mark is None else format_mark(each.mark),
                "most": format_mark(each.out_of),
                "awards": [format_mark(awarded) for awarded in each.awards],
            }
            for answer_id, each in sums.items()
        },
        total=format_mark(sum(marks, Decimal(0))) if len(marks) == len(answers) else None,
        most=format_mark(sum((each.out_of for each in sums.values()), Decimal(0))),
    )


@allow(*STAFF)
def settle_work(submission_id: int) -> Redirect:
    ruling = request.form.get("ruling", type=ConflictChoice)
    with change() as current:
        submission = submission_in(db(), current.activity, submission_id)
        if ruling is None:
            gradebook.retry(current, [submission.member_id])
        else:
            conflicts.settle(current, submission, ruling, request.form.get("seen", ""))
    if request.form.get("from") == "class":
        return redirect(url_for(".show", only=class_tab.TROUBLE), 303)
    return redirect(url_for(".work", submission_id=submission_id), 303)


def _typed(name: str) -> str:
    return storable(request.form.get(name, "")).strip()


def _entries(submission_id: int) -> dict[int, AnswerEdit]:
    answers = submission_in(db(), visitor().activity, submission_id).answers
    sizes = {question.id: len(question.scheme.points) for question in visitor().activity.questions}
    try:
        return {a.id: _entry(a.id, sizes[a.question_id]) for a in answers if f"seen-{a.id}" in request.form}
    except ValueError:
        abort(400)


def _entry(answer_id: int, points: int) -> AnswerEdit:
    seen = SeenMarking.model_validate_json(request.form[f"seen-{answer_id}"])
    shares = [request.form.get(f"point-{answer_id}-{index}") for index in range(len(seen.shares) or points)]
    return AnswerEdit(
        seen,
        [float(share or 0) for share in shares] if any(shares) else seen.shares,
        _typed(f"mark-{answer_id}"),
        _typed(f"comment-{answer_id}"),
        afresh=f"afresh-{answer_id}" in request.form,
    )


def _page(submission: Submission, typed: Mapping[int, AnswerEdit], error: str | None = None) -> str:
    activity = visitor().activity
    numbers = {question.id: number for number, question in enumerate(activity.questions, start=1)}
    answers = sorted(submission.answers, key=lambda answer: numbers[answer.question_id])
    attempts = select(Submission).filter_by(activity_id=activity.id, member_id=submission.member_id)
    markers = {answer.decision.by_id for answer in answers if answer.decision} | {submission.approved_by_id}
    classmates = class_tab.submissions_in_order(db(), activity)
    place = next(index for index, row in enumerate(classmates) if row.id == submission.member_id)
    handed_in = {} if submission.imported else {submission.member_id: submission.submitted_at}
    recommented = error and _typed("comment") != _typed("seen-comment")
    blind = blind_answer_ids(db(), answers)
    fresh = {answer.id: AnswerEdit.untouched(answer, answer.id in blind) for answer in answers}
    return render_template(
        "class_tab/one_student.html",
        submission=submission,
        grade=None if blind else grade_of(submission),
        blind=blind,
        answers=answers,
        numbers=numbers,
        entries={key: typed[key].over(entry) if key in typed else entry for key, entry in fresh.items()},
        overtaken={a.id for a in answers if a.id in typed and typed[a.id].seen.revision != a.revision},
        comment=_typed("comment") if recommented else submission.comment,
        error=error,
        markers={member.id: member for member in db().scalars(select(Member).where(Member.id.in_(markers)))},
        attempts=db().scalars(attempts.order_by(Submission.attempt)).all(),
        late=class_tab.late_members(db(), activity, handed_in),
        delivery=gradebook.delivery_of(db(), submission),
        classmates=classmates,
        place=place,
        waiting=next((r for r in classmates[place + 1 :] + classmates[:place] if not r.approved_at), None),
    )
