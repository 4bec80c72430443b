"""The marking desk: its pages, and the calls that its script makes."""

from typing import Any, TypeVar

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from pydantic import BaseModel, Field, ValidationError
from sqlalchemy import select

from coursework import lookups
from coursework.authoring.schemes import MAX_QUESTIONS
from coursework.desk import cards, progress, reservations, samples, saving
from coursework.desk.saving import MarkedCard, RowId
from coursework.errors import RefusedError
from coursework.marking import ticks
from coursework.tables import Answer, Member, Passback, Submission
from views.common.access import STAFF, allow
from views.common.context import change, db, visitor
from views.common.filters import name_of

blueprint = Blueprint("desk", __name__)

Body = TypeVar("Body", bound=BaseModel)


class Some(BaseModel):
    answers: list[RowId] = Field(default=[], max_length=MAX_QUESTIONS)


class Wanted(Some):
    """More cards: of one `question`, of the given `answers`, or else of the next student."""

    question: RowId | None = None
    holding: list[RowId] = Field(default=[], max_length=3 * MAX_QUESTIONS)
    count: int = Field(default=1, ge=0, le=2)


def closed_in_practice() -> ResponseReturnValue | None:
    if visitor().activity.passback is not Passback.PRACTICE:
        return None
    if request.method == "POST":
        raise RefusedError(_("This is a practice activity, so there is nothing to mark."))
    return render_template("desk/practice.html")


blueprint.before_request(closed_in_practice)


@blueprint.get("/desk")
@allow(*STAFF)
def start() -> str:
    tallies = progress.by_question(db(), visitor().activity)
    return render_template(
        "desk/start.html",
        tallies=tallies,
        resume=progress.where_to_resume(db(), visitor().actor.member_id, tallies),
        ready=progress.ready_count(db(), visitor().activity),
    )


@blueprint.get("/desk/question/<int:question_id>")
@allow(*STAFF)
def question(question_id: int) -> str:
    return render_template("desk/desk.html", question=lookups.question_in(visitor().activity, question_id))


@blueprint.get("/desk/students")
@allow(*STAFF)
def students() -> str:
    return render_template("desk/desk.html")


@blueprint.get("/desk/answers")
@allow(*STAFF)
def answers() -> str:
    ids = list(dict.fromkeys(_checked(Some, {"answers": request.args.getlist("answer")}).answers))
    found = lookups.answers_in(db(), visitor().activity, ids)
    if not found:
        abort(404)
    return render_template("desk/desk.html", answer_ids=ids, came_from=found[0].question)


@blueprint.post("/desk/deal")
@allow(*STAFF)
def deal() -> dict[str, Any]:
    wanted, session, activity = _checked(Wanted, request.get_json()), db(), visitor().activity
    stack = standing = None
    with change() as c:
        if wanted.question is not None:
            asked = lookups.question_in(c.activity, wanted.question)
            stack, dealt = reservations.next_cards(c, asked, wanted.holding, wanted.count)
            faces = [cards.show_card(c, asked, card) for card in dealt]
        else:
            held = [answer.id for answer in lookups.answers_in(session, c.activity, wanted.holding)]
            ids = wanted.answers or (reservations.next_students_answers(c, held) if wanted.count else [])
            faces = cards.show_singly(c, ids)
            reservations.reserve_only(c, [*held, *ids])
    if stack and stack.auditing:
        standing = samples.sample_progress(session, stack)
    tallies = progress.by_question(session, activity, stack.question if stack and faces else None)
    state = {"stack": stack, "standing": standing, "tallies": tallies}
    return {
        "cards": [render_template("desk/card.html", face=face, ticks=ticks) for face in faces],
        "comments": cards.reusable_comments(session, [face.question.id for face in faces]),
        "progress": render_template("desk/progress.html", **state),
        "end": "" if faces else render_template("desk/end.html", **state),
        "learning": bool(stack and stack.unsettled),
    }


@blueprint.post("/desk/save")
@allow(*STAFF)
def save() -> dict[str, Any]:
    card = _checked(MarkedCard, request.get_json())
    with change() as c:
        return {"marked": [answer.id for answer in saving.save(c, card)]}


@blueprint.post("/desk/undo")
@allow(*STAFF)
def undo() -> dict[str, Any]:
    card = _checked(MarkedCard, request.get_json())
    with change() as c:
        saving.undo(c, card)
    return {}


@blueprint.post("/desk/skip")
@allow(*STAFF)
def skip() -> dict[str, Any]:
    ids = _checked(Some, request.get_json()).answers
    with change() as c:
        reservations.skip(c, lookups.answers_in(c.session, c.activity, ids))
    return {}


@blueprint.get("/desk/names")
@allow(*STAFF)
def names() -> dict[str, str]:
    """Names reach the browser only when the marker asks for them."""
    ids = _checked(Some, {"answers": request.args.getlist("answer")}).answers
    rows = db().execute(
        select(Answer.id, Member)
        .join(Answer.submission)
        .join(Submission.member)
        .where(Answer.id.in_(ids), Submission.activity_id == visitor().activity.id)
    )
    return {str(answer_id): name_of(member) for answer_id, member in rows}


def _checked(model: type[Body], given: object) -> Body:
    try:
        return model.model_validate(given)
    except ValidationError:
        abort(400)
