"""Weighs what the judges found into the credit for one point. Loads no model."""

from typing import NamedTuple

from scoring.exact.limits import credit_range
from scoring.findings import Findings, JudgeName, point_finding
from scoring.records import Question
from scoring.weights import chance, shipped

VERBATIM = 0.995
REFUTED = 0.15
HOPELESS = 0.12


class Estimate(NamedTuple):
    credit: float
    jumble: float = 0
    lost_to_reversal: bool = False
    values: dict[str, float] = {}  # noqa: RUF012


def _values(findings: Findings, at: int) -> dict[str, float]:
    judges = (JudgeName.ALIGNMENT, JudgeName.REVERSAL, JudgeName.ENTAILMENT)
    return {k: v for j in judges if (f := point_finding(findings, j, at)) for k, v in f.values.items()}


def _first(question: Question, values: dict[str, float]) -> float:
    fitted = shipped().english if question.is_english else shipped().multilingual
    return (fitted.part if "own_recall" in values else fitted.credit).odds(values)


def worth_entailing(question: Question, findings: Findings) -> list[int]:
    if not question.is_english:
        return []
    each = [_values(findings, at) for at in range(len(question.points))]
    return [
        at
        for at, v in enumerate(each)
        if "recall" in v and not v["verbatim"] and chance(_first(question, v)) > HOPELESS
    ]


def worth_close_reading(question: Question, findings: Findings) -> list[int]:
    return worth_entailing(question, findings)


def estimate(question: Question, findings: Findings, at: int) -> Estimate:
    found = _estimate(question, findings, at)
    least, most = credit_range(point_finding(findings, JudgeName.EXACT, at))
    return found._replace(credit=min(max(found.credit, least), most))


def _estimate(question: Question, findings: Findings, at: int) -> Estimate:
    values, point = _values(findings, at), question.points[at]
    if "recall" not in values:
        return Estimate(0)
    if values["verbatim"]:
        return Estimate(VERBATIM, values=values | {"entailment": 1})
    plain = shipped().english if question.is_english else shipped().multilingual
    odds = _first(question, values)
    jumble = plain.jumble.odds(values) if "glue" in values else -99
    if "entailment" in values:
        fitted = shipped().english_entailment
        closer = (
            fitted.part.odds(values)
            if "own_recall" in values
            else fitted.credit.odds(values) + values["meaning"]
        )
        odds = 0.25 * odds + 0.75 * closer
        jumble = fitted.jumble.odds(values) + values["grammar"] if "glue" in values else -99
    whole = findings[JudgeName.ALIGNMENT].values
    if point.weight < 0:
        unsaid = max(0.0, 0.65 - values["best_new"])
        odds = -4 if values["denied"] else 2 * odds - 2 * (1 - values.get("entailment", 0.5)) - 20 * unsaid
    elif "recall" in whole:
        odds += 0.3 * plain.credit.odds(whole)
    credit = min(chance(odds), 0.98)
    refuted = values["reversed"] or (values.get("contradiction", 0) > 0.98 and values["word_recall"] > 0.3)
    lost = bool(values["reversed"]) and credit > 0.5 and point.weight > 0
    return Estimate(min(credit, REFUTED) if refuted else credit, chance(jumble), lost, values)
