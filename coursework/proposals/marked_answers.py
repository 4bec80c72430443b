"""What the scorer learns from: people's decisions on a question, on its ancestors and on its neighbours."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from sqlalchemy import select
from sqlalchemy.orm import Session, contains_eager

from coursework.current_work import current_answers
from coursework.lookups import schemes_by_version
from coursework.tables import Activity, Answer, Course, Decision, How, Member, Question, Submission
from scoring import records
from scoring.credit import VERBATIM
from scoring.marks import ZERO, total
from scoring.reading import Reading

MAX_MARKED_ANSWERS = 1_000
MAX_INHERITED = 60
MAX_GENERATIONS = 10
MAX_NEIGHBOURS = 50
NOT_READ_BY_A_PERSON = (How.BULK, How.IDENTICAL)
# Differences in a point's credit: between scorer and teacher, and between two wordings of the point.
DISAGREES, MOVED = 0.4, 0.1


def decided_answers(
    session: Session, question_ids: Sequence[int], limit: int = MAX_MARKED_ANSWERS
) -> list[Answer]:
    """The latest decision on each distinct answer.

    Marks accepted in bulk are the scorer's own, and teach nothing. Nor does a teacher's trial as a student.
    """
    query = (
        current_answers(question_ids)
        .join(Answer.decision)
        .join(Answer.submission)
        .join(Submission.member)
        .where(Member.in_the_class())
        .where(Decision.how.not_in(NOT_READ_BY_A_PERSON))
        .order_by(Decision.decided_at.desc(), Answer.id)
        .options(contains_eager(Answer.decision))
        .limit(limit)
    )
    latest: dict[str, Answer] = {}
    for answer in session.scalars(query):
        latest.setdefault(answer.fingerprint, answer)
    return sorted(latest.values(), key=lambda answer: answer.id)


def inherited_answers(session: Session, question: Question) -> list[Answer]:
    """Decided answers to the questions that this one was copied from, while they still ask the same."""
    ancestors: list[int] = []
    parent_id = question.copied_from_id
    while parent_id and len(ancestors) < MAX_GENERATIONS:
        parent = session.get_one(Question, parent_id)
        if _marking_terms(parent.scheme) != _marking_terms(question.scheme):
            break
        ancestors.append(parent.id)
        parent_id = parent.copied_from_id
    return decided_answers(session, ancestors, MAX_INHERITED) if ancestors else []


def as_marked_answers(
    session: Session,
    scheme: records.Question,
    answers: Sequence[Answer],
    readings: Mapping[int, Reading],
    read_under: Callable[[records.Question, str], Reading],
) -> dict[int, records.Answer]:
    """By answer id, decisions restated for `scheme`, whichever version each was made under."""
    schemes = schemes_by_version(session, {answer.question_id for answer in answers})
    marked = {}
    for answer in answers:
        decision, reading = answer.decision, readings[answer.id]
        assert decision is not None
        then = schemes[answer.question_id, decision.version]
        given = {
            p.id: share for p, share in zip(then.points, decision.made, strict=True) if share is not None
        }
        if _is_overtaken(given, then, scheme, reading, partial(read_under, then, answer.text)):
            continue
        credits = tuple(given.get(point.id) for point in scheme.points)
        mark = decision.mark * scheme.max_score / decision.out_of
        # An imported mark says nothing of which points earned it.
        is_by_point = decision.how is not How.IMPORTED and any(credit is not None for credit in credits)
        if is_by_point and _weights(then) != _weights(scheme):
            # A mark that was typed outright keeps its distance from its points' total.
            beyond = mark - total(then, decision.made) * scheme.max_score / then.max_score
            filled = [r if c is None else c for c, r in zip(credits, reading.credits, strict=True)]
            mark = min(max(total(scheme, filled) + beyond, ZERO), scheme.max_score)
        marked[answer.id] = records.Answer(
            id=str(answer.id),
            question=scheme.id,
            text=answer.text,
            mark=mark,
            credits=credits if is_by_point else None,
        )
    return marked


def strictness_elsewhere(session: Session, question: Question) -> list[dict[str, object]]:
    """How strictly the same teacher marked their other questions, newest first."""
    activity = question.activity
    same_teacher = Activity.id == activity.id
    if author := session.get(Member, activity.author_id or 0):
        same_person = select(Member.id).join(Member.course).where(Member.sub == author.sub)
        same_person = same_person.where(Course.registration_id == author.course.registration_id)
        same_teacher |= Activity.author_id.in_(same_person)
    query = (
        select(Question.strictness)
        .join(Question.activity)
        .where(same_teacher, Question.id != question.id, Question.changes_learnt > 0)
        .order_by(Question.id.desc())
        .limit(MAX_NEIGHBOURS)
    )
    return [strictness for strictness in session.scalars(query) if strictness]


def _is_overtaken(
    given: Mapping[str, float],
    then: records.Question,
    scheme: records.Question,
    reading: Reading,
    read_then: Callable[[], Reading],
) -> bool:
    """Whether a point has since been reworded against the decision, which then says nothing of the teacher.

    A correction that the new wording has no bearing on still teaches.
    """
    before = {point.id: (at, (point.wordings, point.exact)) for at, point in enumerate(then.points)}
    for point, credit in zip(scheme.points, reading.credits, strict=True):
        if point.id not in given or abs(credit - given[point.id]) < DISAGREES:
            continue
        at, worded = before[point.id]
        if worded != (point.wordings, point.exact):
            earlier = read_then().credits[at]
            moved_away = abs(credit - given[point.id]) - abs(earlier - given[point.id])
            if moved_away > MOVED or earlier < VERBATIM <= credit:
                return True
    return False


def _weights(scheme: records.Question) -> tuple[object, ...]:
    return scheme.max_score, scheme.groups, [(p.id, p.weight, p.group) for p in scheme.points]


def _marking_terms(scheme: records.Question) -> tuple[object, ...]:
    """What must be unchanged for last year's marks to hold. Feedback and further wordings may change."""
    return scheme.full_prompt, scheme.max_score, scheme.groups, [(p.text, p.weight) for p in scheme.points]
