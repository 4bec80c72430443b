"""From the judges' findings to a reading. Loads no model, so new weights need no answer read again."""

from scoring.credit import REFUTED, VERBATIM, Estimate, estimate, worth_close_reading
from scoring.findings import Findings, JudgeName, Spans, point_finding
from scoring.flags import EARN_NOTHING, Flag
from scoring.language_model.opinion import with_opinion
from scoring.reading import Reading
from scoring.records import Question

JUMBLED = 0.5


def weigh(question: Question, findings: Findings) -> Reading:
    """`findings` must hold at least the quick stage's, and none that is out of date."""
    aligned, places = findings[JudgeName.ALIGNMENT], range(len(question.points))
    if EARN_NOTHING.intersection(aligned.flags):
        return Reading.of_nothing(len(places), aligned.flags)
    estimates = [estimate(question, findings, at) for at in places]
    flags = {flag for finding in findings.values() for flag in finding.flags} | _flags_from(estimates)
    credits = [each.credit for each in estimates]
    if aligned.values.get("verbatim"):
        credits, flags = [VERBATIM * (point.weight >= 0) for point in question.points], set()
    elif Flag.COPIED_QUESTION in flags:
        credits = [min(credit, REFUTED) for credit in credits]
    local = Reading(
        credits=tuple(round(credit, 3) for credit in credits),
        evidence=tuple(_evidence(findings, at) for at in places),
        flags=tuple(flag.value for flag in Flag if flag in flags),
        traits=_traits(question, estimates, aligned.values["answer_length"]),
        vector=aligned.vector,
    )
    return with_opinion(question, findings, local)


def awaits_close_reading(question: Question, findings: Findings) -> bool:
    """Whether the close reading could still change the mark or the confidence."""
    wanted = worth_close_reading(question, findings)
    return not all(point_finding(findings, JudgeName.CLOSE_READING, at) for at in wanted)


def _evidence(findings: Findings, at: int) -> Spans:
    found = (point_finding(findings, judge, at) for judge in (JudgeName.ALIGNMENT, JudgeName.EXACT))
    joined: list[tuple[int, int]] = []
    for start, end in sorted(span for each in found if each for span in each.spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return tuple(joined)


def _flags_from(estimates: list[Estimate]) -> set[str]:
    flags: set[str] = set()
    if sum(each.jumble * each.credit for each in estimates) > JUMBLED * sum(
        each.credit for each in estimates
    ):
        flags.add(Flag.KEYWORD_LIST)
    if any(each.lost_to_reversal for each in estimates):
        flags.add(Flag.REVERSED)
    return flags


def _traits(question: Question, estimates: list[Estimate], length: float) -> tuple[float, ...]:
    """Each is about zero for a middling answer, and seldom beyond one either way."""
    shares = [max(float(point.weight), 0) for point in question.points]

    def mean(name: str) -> float:
        values = (each.values.get(name, 0) for each in estimates)
        return sum(share * value for share, value in zip(shares, values, strict=True)) / sum(shares)

    traits = (
        4 * (mean("recall") - 0.55),
        4 * (mean("precision") - 0.55),
        4 * (mean("cosine") - 0.55),
        4 * (mean("question_cosine") - 0.45),
        2 * (mean("entailment") - 0.25),
        2 * (mean("contradiction") - 0.25),
        length,
    )
    return tuple(round(trait, 2) for trait in traits)
