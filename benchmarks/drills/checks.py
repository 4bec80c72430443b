"""The promises that a drill holds the tool to. Each takes one student's story, and yields its breaches."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal

from benchmarks.drills.people import Story
from benchmarks.drills.stored import Stored
from coursework.tables import Passback
from sandbox.records import Post, parse_time

INSTANT_SECONDS = 2
# What the page of a student's work must say, for each thing that can keep a mark out of the gradebook.
EXPLANATIONS = {
    "typed_in_lms": ("In conflict", "which was kept"),
    "locked": ("Refused", "keeps trying"),
    "left": ("Refused", "Left the course"),
}


def breaches(stored: Mapping[Story, Stored], page_of: Callable[[Story], str]) -> list[str]:
    return [
        f"{story}: {breach}"
        for story, held in stored.items()
        for breach in (
            *work_is_kept(story, held),
            *gradebook_agrees(story, held, page_of),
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
    """A difference needs a true cause, and the teacher's page must name it."""
    shown, causes = story.cell.score, [cause for cause in EXPLANATIONS if getattr(story, cause)]
    if story.replaced and story.room.lms_activity.course.site.kind == "canvas":
        # Moodle's override outlasts any post. On Canvas the teacher's choice must take effect.
        causes.remove("typed_in_lms")
    if story.approved is None:
        if not causes and not _fits_unapproved(shown, story, stored):
            yield f"the gradebook has {shown} for unapproved work that scored {stored.score}"
    elif _equal(shown, story.approved):
        if not causes and f"Note {story.notes}." not in (story.cell.comment or ""):
            yield "the gradebook lacks the teacher's last comment"
    elif not causes:
        yield f"the gradebook has {shown}, not the approved {story.approved} (delivery: {stored.delivery})"
    elif not any(words in page_of(story) for cause in causes for words in EXPLANATIONS[cause]):
        yield f"the gradebook has {shown}, not {story.approved}, and the tool does not say why ({causes})"


def _fits_unapproved(shown: float | None, story: Story, stored: Stored) -> bool:
    if story.room.passback is not Passback.PROVISIONAL or stored.score is None:
        return shown is None
    # Doubt sends no number, and takes back none that was sent before it arose.
    return stored.doubtful or stored.settling or _equal(shown, stored.score)


def persons_grade_stands(story: Story) -> Iterator[str]:
    forgotten = story.left and story.room.lms_activity.course.site.kind == "moodle"
    if story.typed_in_lms not in (None, story.cell.score) and not (
        story.replaced or forgotten or raced(story)
    ):
        yield f"the teacher's {story.typed_in_lms} in the gradebook became {story.cell.score}"


def raced(story: Story) -> bool:
    """The teacher typed in the instant between a reading and its post, which LTI gives no way to see."""
    column, typed = story.room.lms_activity.column, story.typed_at
    posted = next((p.at for p in column.posts if p.person is story.person and p.at > typed), math.inf)
    read = max((moment for moment in column.read_at if moment < posted), default=-math.inf)
    return read < typed and posted - read < INSTANT_SECONDS and story.cell.set_by == "tool"


def nothing_is_doubled(story: Story) -> Iterator[str]:
    cell = story.cell
    if len(set(cell.comments)) < len(cell.comments):
        yield "a comment is doubled"
    if cell.attempts > len(story.handed_in):
        yield f"the LMS counts {cell.attempts} attempts, for {len(story.handed_in)} handed in"


def posts_are_in_order(story: Story) -> Iterator[str]:
    """Refused posts count too: the order must not rest on the LMS turning a stale one away."""
    posts = [post for post in story.room.lms_activity.posts if post.person is story.person]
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


def _equal(shown: float | None, mark: Decimal) -> bool:
    return shown is not None and math.isclose(shown, mark, abs_tol=1e-4)
