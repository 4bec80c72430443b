"""What the editor says of how each point will be judged. It asks the exact judge's own reader."""

from collections.abc import Sequence
from dataclasses import dataclass

from flask import get_template_attribute
from flask_babel import gettext as _

from coursework.authoring.limits import refuse_excess
from coursework.errors import RefusedError
from coursework.tables import Scheme
from exchange.formats.tolerances import format_tolerance
from scoring.exact.parts import Context, Part
from scoring.records import Kind, Point
from views.authoring.exactness_form import MODEL_ANSWERS, decimal_mark
from views.authoring.question_form import QuestionForm


@dataclass(frozen=True)
class Judging:
    label: str
    html: str = ""
    kinds: tuple[Kind, ...] = ()
    """Those whose options apply."""


def judging_of(form: QuestionForm) -> dict[str, Judging]:
    """By point id. The model answers have an entry only while answers are marked against them."""
    from scoring.exact.understanding import understand  # Its libraries are slow to import.

    points = _marked_points(form)
    keys = [*(row.id for row in form.rows), *(point.id for point in points)]
    found = dict.fromkeys(keys, Judging(_("How it is judged")))
    if _is_too_long(form):
        return found
    typed = {row.id: row.exact for row in form.rows} | {MODEL_ANSWERS: form.exact}
    for point in points:
        others = tuple(text for other in points if other is not point for text in other.wordings)
        context = Context(form.prompt, form.language, point.exact, others)
        understood = {wording: understand(wording, context) for wording in point.wordings}
        found[point.id] = _judging(understood, context, typed[point.id].has_wrong_tolerance(form.language))
    return found


def _marked_points(form: QuestionForm) -> tuple[Point, ...]:
    points, references = form.points(), tuple(filter(None, form.references))
    if not references or any(point.weight > 0 for point in points):
        return points
    rule = form.exact.rule(form.language)
    return (Point(id=MODEL_ANSWERS, text=references[0], alternatives=references[1:], exact=rule), *points)


def _is_too_long(form: QuestionForm) -> bool:
    """What could not be saved is not read, which bounds the work."""
    texts = {"prompt": form.prompt, "references": tuple(form.references), "scheme": form.points()}
    try:
        refuse_excess(Scheme.model_construct(id="", max_score=form.max_score(), **texts))
    except RefusedError:
        return True
    return False


def _judging(understood: dict[str, Sequence[Part]], context: Context, has_wrong_tolerance: bool) -> Judging:
    rule = context.rule
    kinds = {part.kind for parts in understood.values() for part in parts} | {rule.kind}
    if kinds <= {None, Kind.MEANING}:
        return Judging(_("Judged by meaning"))
    lines = get_template_attribute("authoring/judging_lines.html", "lines")
    html = lines(
        understood, rule, format_tolerance(rule, decimal_mark(context.language)), has_wrong_tolerance
    )
    return Judging(_("Change how it is judged"), html.strip(), tuple(kind for kind in Kind if kind in kinds))
