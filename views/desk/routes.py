"""The marking desk: its pages, and the calls that its script makes."""

from typing import Any, TypeVar

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from pydantic import BaseModel, Field, ValidationError

from coursework import lookups
from coursework.authoring.schemes import MAX_QUESTIONS
from coursework.desk import blind_samples, cards, progress, reservations, saving
from coursework.desk.blind_sample_rules import FEWEST_COVERED
from coursework.desk.saving import MarkedCard, RowId
from coursework.errors import RefusedError
from coursework.marking import ticks
from coursework.marking.approval import ready_count
from coursework.proposals.language_model import language_model_use
from coursework.proposals.stages import close_reading_wait
from coursework.tables import Passback
from views.common.access import STAFF, allow
from views.common.context import change, viewer, visitor
from views.common.filters import name_of

blueprint = Blueprint("desk", __name__)

Body = TypeVar("Body", bound=BaseModel)


class AnswerIds(BaseModel):
    answers: list[RowId] = Field(default=[], max_length=MAX_QUESTIONS)


class WantedCards(AnswerIds):
    """More cards: of one `question`, of the given `answers`, or else of the next student."""

    question: RowId | None = None
    in_hand: list[RowId] = Field(default=[], max_length=3 * MAX_QUESTIONS)
    count: int = Field(default=1, ge=0, le=2)
    stop_for_sample: bool = False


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
    questions = progress.by_question(viewer())
    return render_template(
        "desk/start.html",
        questions=questions,
        resume=progress.where_to_resume(viewer(), questions),
        ready=ready_count(viewer()),
        wait=close_reading_wait(viewer()),
        language_model=language_model_use(viewer()),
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
    ids = list(dict.fromkeys(_checked(AnswerIds, {"answers": request.args.getlist("answer")}).answers))
    found = lookups.answers_in(viewer(), ids)
    if not found:
        abort(404)
    return render_template("desk/desk.html", answer_ids=ids, came_from=found[0].question)


@blueprint.post("/desk/cards")
@allow(*STAFF)
def next_cards() -> dict[str, Any]:
    wanted, unmarked = _checked(WantedCards, request.get_json()), None
    with change() as c:
        if wanted.question is not None:
            asked = lookups.question_in(c.activity, wanted.question)
            stop = wanted.stop_for_sample and visitor().may_approve
            unmarked, chosen = reservations.next_cards(c, asked, wanted.in_hand, wanted.count, stop)
            shown = [cards.show_card(c, asked, card) for card in chosen]
        else:
            ids = reservations.next_answers(c, wanted.in_hand, wanted.answers, more=wanted.count > 0)
            shown = cards.show_singly(c, ids)
    wait = close_reading_wait(viewer(), unmarked.question if unmarked else None)
    state = {
        "wait": wait,
        "unmarked": unmarked,
        "fewest_covered": FEWEST_COVERED,
        "sample": unmarked and blind_samples.sample_progress(viewer(), unmarked),
        "questions": progress.by_question(viewer(), unmarked.question if unmarked and shown else None),
    }
    return {
        "cards": [render_template("desk/card.html", card=card, ticks=ticks) for card in shown],
        "comments": cards.reusable_comments(viewer(), [card.question.id for card in shown]),
        "progress": render_template("desk/progress.html", **state),
        "end": "" if shown else render_template("desk/end.html", **state),
        "learning": bool(unmarked and unmarked.awaits_scorer),
        # Asking again renews the marker's reservations, so it must not go on for ever.
        "reading": wait.answers > 0 and not wait.has_stopped,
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
    ids = _checked(AnswerIds, request.get_json()).answers
    with change() as c:
        reservations.skip(c, lookups.answers_in(c, ids))
    return {}


@blueprint.get("/desk/names")
@allow(*STAFF)
def names() -> dict[str, str]:
    """Names reach the browser only when the marker asks for them."""
    ids = _checked(AnswerIds, {"answers": request.args.getlist("answer")}).answers
    return {str(answer_id): name_of(member) for answer_id, member in cards.writers(viewer(), ids).items()}


def _checked(model: type[Body], given: object) -> Body:
    try:
        return model.model_validate(given)
    except ValidationError:
        abort(400)
