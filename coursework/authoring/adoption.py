"""Taking a phrase that students use into a question's scheme, in one step."""

from decimal import Decimal

from flask_babel import gettext as _

from coursework.authoring.limits import refuse_excess
from coursework.authoring.schemes import revise_scheme
from coursework.changes import Change
from coursework.errors import ForbiddenError, OvertakenError, RefusedError
from coursework.tables import Question, Role, Scheme
from scoring import records
from scoring.exact.parts import Context, Verdict


def adopt_alternative(change: Change, question: Question, point_id: str, phrase: str) -> None:
    """Accept `phrase` as another wording of one of `question.scheme.points`."""
    scheme = question.scheme
    phrase = _new_wording(change, scheme, phrase)
    if all(point.id != point_id for point in scheme.points):
        raise OvertakenError(_("That point is no longer in the scheme. Please look again."))
    if all(point.id != point_id for point in scheme.scheme):
        if scheme.is_marked_against_source:
            # As the only model answer, the phrase would take the place of the whole source text.
            raise RefusedError(_("This question has no model answer yet. Write one in the editor first."))
        # The point stands for the model answers.
        _revise(change, question, references=(*scheme.references, phrase))
        return
    points = tuple(
        point.model_copy(update={"alternatives": (*point.alternatives, phrase)})
        if point.id == point_id
        else point
        for point in scheme.scheme
    )
    _revise(change, question, scheme=points)


def adopt_misconception(change: Change, question: Question, phrase: str, cost: Decimal | None = None) -> None:
    """Take marks off for saying `phrase`: by default, as many as the lightest point earns, up to one."""
    scheme = question.scheme
    phrase = _new_wording(change, scheme, phrase)
    if cost is None:
        cost = min(Decimal(1), *(point.weight for point in scheme.points if point.weight > 0))
    if not (cost.is_finite() and 0 < round(cost, 6) <= scheme.max_score):
        raise RefusedError(
            _("A misconception costs more than nothing, and no more than the question's total.")
        )
    _revise(change, question, scheme=(*scheme.scheme, records.Point(text=phrase, weight=-round(cost, 6))))


def _new_wording(change: Change, scheme: records.Question, phrase: str) -> str:
    if change.actor is None or change.actor.role is not Role.INSTRUCTOR:
        raise ForbiddenError(_("Only an instructor can change the marking scheme."))
    phrase = " ".join(phrase.replace("\0", "").split())
    if not phrase:
        raise RefusedError(_("Give the phrase to add."))
    if any(_is_same(phrase, text, scheme) for point in scheme.points for text in point.wordings):
        raise RefusedError(_("The scheme already has that wording."))
    return phrase


def _is_same(phrase: str, wording: str, scheme: records.Question) -> bool:
    """Case makes no difference, except where it does to the exact judge, as in 5 mW and 5 MW."""
    if phrase == wording or phrase.casefold() != wording.casefold():
        return phrase == wording
    from scoring.exact.understanding import understand  # Slow to import, and seldom needed here.

    parts = understand(wording, Context(scheme.prompt, scheme.language, records.Exactness()))
    return all(part.check(phrase).verdict is Verdict.RIGHT for part in parts)


def _revise(change: Change, question: Question, **fields: object) -> None:
    revised = Scheme.model_validate(question.scheme.model_dump() | fields)
    refuse_excess(revised)
    revise_scheme(change, question, revised)
