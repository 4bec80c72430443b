"""The promises that a drill holds the tool to. Each takes one student's story, and yields its breaches."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from html import unescape

from benchmarks.drills.people import Story
from benchmarks.drills.stored import Stored
from coursework.tables import DeliveryState, Passback
from sandbox.records import Post, parse_time

INSTANT_SECONDS = 2
# On the page of a student's work: the state of their grade, and the words after it.
STATUS = re.compile(r"Gradebook:\s*<span[^>]*>([^<]*)</span>(.*?)</div>", re.DOTALL)


def breaches(stored: Mapping[Story, Stored], page_of: Callable[[Story], str]) -> list[str]:
    """`page_of` is asked only about a student to whom something happened in the LMS."""
    return [
        f"{story}: {breach}"
        for story, held in stored.items()
        for breach in (
            *work_is_kept(story, held),
            *gradebook_agrees(story, held, page_of),
            *posted_numbers_are_sound(story),
            *persons_grade_stands(story),
            *nothing_is_doubled(story),
            *posts_are_in_order(story),
        )
    ]


def work_is_kept(story: Story, stored: Stored) -> Iterator[str]:
    if len(stored.attempts) > len(story.handed_in):
        yield f"{len(stored.attempts)} attempts are stored, for {len(story.handed_in)} handed in"
    elif stored.attempts != story.handed_in:
        yield "an acknowledged answer is missing or altered"
    if story.draft and stored.draft != story.draft:
        yield "an acknowledged draft is missing or altered"
    if stored.attempts and stored.score is None:
        yield "an answer was never scored"
    if stored.unreadable:
        yield "a sound answer was given up as unreadable"
    if story.approved != (stored.score if stored.approved else None):
        yield f"the teacher approved {story.approved}, which is not what is stored"


def gradebook_agrees(story: Story, stored: Stored, page_of: Callable[[Story], str]) -> Iterator[str]:
    """Each student has exactly one right number. Where that is not the tool's, their page must say why."""
    room, shown = story.room, story.cell.score
    if room.lms_activity.column.maximum != room.maximum:
        yield f"the column is out of {room.lms_activity.column.maximum}, not {room.maximum}"
    owed = room.scaled(_owed(story, stored))
    stuck, typed = story.locked or story.left, _typed_grade_stands(story)
    right = story.frozen if stuck or story.changed_since_backup else story.typed_in_lms if typed else owed
    has_comment = story.approved is None or f"Note {story.notes}." in (story.cell.comment or "")
    if not equal(shown, right):
        yield f"the gradebook has {shown}, not {right} (delivery: {stored.delivery})"
    elif not (stuck or typed or story.changed_since_backup):
        if not has_comment:
            yield "the gradebook lacks the teacher's last comment"
        if stored.delivery is not (DeliveryState.CONFIRMED if story.handed_in else None):
            yield f"the gradebook is right, but its delivery is {stored.delivery}"
    elif story.handed_in and not (equal(shown, owed) and has_comment) and not _was_unseen(story):
        match = STATUS.search(page_of(story))
        status, words = map(unescape, match.groups()) if match else ("", "")
        named = status in ("In conflict", "Gradebook's stands") or (owed is None and "gradebook has" in words)
        if not ((stuck and status == "Refused") or ((typed or story.changed_since_backup) and named)):
            yield f"the gradebook has {shown}, not {owed}, and the tool does not say why ({status})"


def _owed(story: Story, stored: Stored) -> Decimal | None:
    if story.approved is not None:
        return story.approved
    return stored.score if story.room.passback is Passback.PROVISIONAL and not stored.doubtful else None


def _typed_grade_stands(story: Story) -> bool:
    # Moodle's override outlasts any post. On Canvas the teacher's choice must take effect.
    gave_way = story.replaced and story.platform == "canvas" and not (story.locked or story.left)
    return story.typed_in_lms is not None and not (gave_way or raced(story))


def posted_numbers_are_sound(story: Story) -> Iterator[str]:
    """A locked grade keeps whatever came last, so each number on the way must have been right too."""
    for post in _posts(story):
        if (given := post.body.get("scoreGiven")) is None:
            continue
        number = given / post.body["scoreMaximum"] * story.room.maximum
        if _is_provisional(post):
            sound = 0 <= number <= story.room.maximum
        else:
            marks = [mark for note, mark in story.marks.items() if _note(post) in (None, note)]
            sound = any(equal(number, story.room.scaled(mark)) for mark in marks)
        if not sound:
            yield f"{given} of {post.body['scoreMaximum']} was posted, which was never the mark"


def persons_grade_stands(story: Story) -> Iterator[str]:
    forgotten = story.left and story.platform == "moodle"
    if _typed_grade_stands(story) and not forgotten and story.cell.score != story.typed_in_lms:
        yield f"the teacher's {story.typed_in_lms} in the gradebook became {story.cell.score}"


def raced(story: Story) -> bool:
    return _was_unseen(story) and story.cell.set_by == "tool"


def _was_unseen(story: Story) -> bool:
    """The teacher typed into Canvas between a reading and its post, which LTI gives no way to see."""
    typed = story.typed_at
    posted = next((post.at for post in _posts(story) if post.at > typed), math.inf)
    read = max((at for at in story.room.lms_activity.column.read_at if at < posted), default=-math.inf)
    return story.platform == "canvas" and read < typed and posted - read < INSTANT_SECONDS


def approval_arrived_at(story: Story) -> float:
    return next((post.at for post in _posts(story) if _note(post) == story.notes), math.inf)


def _posts(story: Story) -> list[Post]:
    return [post for post in story.room.lms_activity.posts if post.person is story.person]


def nothing_is_doubled(story: Story) -> Iterator[str]:
    cell = story.cell
    if len(set(cell.comments)) < len(cell.comments):
        yield "a comment is doubled"
    if cell.attempts > len(story.handed_in):
        yield f"the LMS counts {cell.attempts} attempts, for {len(story.handed_in)} handed in"


def posts_are_in_order(story: Story) -> Iterator[str]:
    """Refused posts count too: the order must not rest on the LMS turning a stale one away."""
    posts = _posts(story)
    stamps, notes = [parse_time(post.body["timestamp"]) or 0 for post in posts], list(_notes(posts))
    if stamps != sorted(stamps) or notes != sorted(notes):
        yield f"grades were posted out of order (notes {notes})"
    early = [post for post in posts if post.body.get("scoreGiven") is not None and _is_provisional(post)]
    if early and story.room.passback is Passback.HOLD:
        yield "a held mark was posted before approval"


def _notes(posts: list[Post]) -> Iterator[int]:
    """The number of the teacher's note in each post, and 0 for one from before approval."""
    for post in posts:
        if _is_provisional(post):
            yield 0
        elif note := _note(post):
            yield note


def _note(post: Post) -> int | None:
    match = re.match(r"Note (\d+)\.", post.body.get("comment") or "")
    return int(match[1]) if match else None


def _is_provisional(post: Post) -> bool:
    # Canvas keeps comments, so a final grade that is sent again leaves its comment out.
    commented = bool(post.body.get("comment"))
    return post.body["gradingProgress"] != "FullyGraded" or (commented and _note(post) is None)


def equal(one: float | None, other: float | None) -> bool:
    return one is other if one is None or other is None else math.isclose(one, other, abs_tol=1e-4)
