"""Each of the drills' checks must notice the breach that it is there for."""

from collections import Counter
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from click.testing import CliRunner

from benchmarks.drills.checks import breaches
from benchmarks.drills.people import Crowd, Story
from benchmarks.drills.report import Report, drill, percentile
from benchmarks.drills.school import Classroom
from benchmarks.drills.stored import Stored
from benchmarks.drills.waiting import wait_until
from benchmarks.faults import IN_THE_LMS, ON_THE_MACHINE, judge_faults
from benchmarks.load import judge_service
from coursework.tables import Passback
from sandbox.canvas import CanvasSite
from sandbox.canvas_grades import EXTENSION
from sandbox.records import RefusalError

START = datetime(2025, 1, 1, tzinfo=UTC)


class Case:
    """A student on Canvas who handed in, and whose mark of 4 was approved and delivered."""

    def __init__(self):
        self.site = CanvasSite("http://127.0.0.1:1", "canvas", "School", 0)
        self.site.add_tool()
        course = self.site.add_course("Biology")
        self.person, self.lms_activity = course.enrol("Ana"), course.add_activity("Plants", 10)
        self.room = Classroom(self.lms_activity, course.enrol("Tess", "teacher"), [], 1, Passback.HOLD, {})
        self.story = Story(self.room, self.person, handed_in=[{1: "Oxygen"}], notes=2, approved=Decimal(4))
        self.stored = Stored([{1: "Oxygen"}], score=Decimal(4), approved=True)
        self.page = "Confirmed"
        self.post(10, 4, "Note 2.", new_attempt=True)

    def post(self, second, score, comment=None, progress="FullyGraded", new_attempt=False):
        stamp = (START + timedelta(seconds=second)).isoformat()
        body = {"userId": self.person.sub, "timestamp": stamp, "scoreGiven": score, "scoreMaximum": 10}
        body |= {"activityProgress": "Completed", "gradingProgress": progress, "comment": comment}
        body[EXTENSION] = {"new_submission": new_attempt, "submitted_at": stamp}
        self.site.gradebook.receive(self.lms_activity.column, body)

    def type_in_lms(self, score):
        self.story.typed_in_lms, self.story.typed_at = score, self.site.clock()
        self.lms_activity.override(self.person, score)

    def found(self):
        return " | ".join(breaches({self.story: self.stored}, lambda story: self.page))


@pytest.fixture
def case():
    case = Case()
    assert case.found() == ""
    return case


@pytest.mark.parametrize(
    ("changes", "breach"),
    [
        ({"attempts": []}, "answer is missing"),
        ({"attempts": [{1: "Oxy"}]}, "answer is missing or altered"),
        ({"attempts": [{1: "Oxygen"}] * 2}, "2 attempts are stored"),
        ({"score": None}, "never scored"),
        ({"unreadable": True}, "given up as unreadable"),
        ({"score": Decimal(3)}, "not what is stored"),
        ({"approved": False}, "not what is stored"),
    ],
)
def test_lost_or_doubled_work(case, changes, breach):
    vars(case.stored).update(changes)
    assert breach in case.found()


def test_a_lost_draft(case):
    case.story.draft = {1: "Oxy"}
    assert "draft is missing" in case.found()


def test_a_wrong_grade_is_not_excused_by_an_explanation_without_a_cause(case):
    case.post(11, 3)
    case.page = "In conflict"
    assert "not the approved 4" in case.found()


def test_a_difference_with_a_cause_must_be_shown(case):
    case.type_in_lms(7.37)
    assert "does not say why" in case.found()
    case.page = "In conflict"
    assert case.found() == ""


def test_a_teachers_grade_is_replaced_only_at_their_word(case):
    case.type_in_lms(7.37)
    case.post(11, 4)
    assert "7.37 in the gradebook became 4" in case.found()
    case.story.replaced = True
    assert case.found() == ""


@pytest.mark.parametrize(
    ("read", "excused"),
    [(99.9, True), (100.1, False), (90, False)],
    ids=["read just before the edit", "read after the edit", "read long before the post"],
)
def test_only_an_edit_that_no_reading_could_have_shown_is_excused(case, read, excused):
    case.lms_activity.posts.clear()
    case.lms_activity.column.read_at.append(START.timestamp() + read)
    case.site.clock = lambda: START.timestamp() + 100
    case.type_in_lms(7.37)
    case.site.clock = lambda: START.timestamp() + 100.2
    case.post(11, 4)
    assert (case.found() == "") is excused


def test_a_missing_comment(case):
    case.story.notes = 3
    assert "lacks the teacher's last comment" in case.found()


def test_a_doubled_comment(case):
    case.post(11, 4, "Note 2.")
    assert "comment is doubled" in case.found()


def test_a_doubled_attempt(case):
    case.post(11, 4, new_attempt=True)
    assert "counts 2 attempts" in case.found()


def test_an_older_grade_with_a_newer_timestamp(case):
    case.post(11, 4, "Note 1.")
    assert "out of order" in case.found()


def test_a_stale_post_counts_even_if_the_lms_refuses_it(case):
    with pytest.raises(RefusalError):
        case.post(9, 4)
    assert "out of order" in case.found()


def test_a_held_mark_that_was_posted(case):
    case.story.approved, case.stored.approved = None, False
    case.post(11, 4, progress="PendingManual")
    assert "held mark was posted" in case.found()
    assert "for unapproved work" in case.found()


@pytest.mark.parametrize(
    ("seconds", "statuses", "kept"),
    [
        ([0.1] * 19 + [9], [200, 303], True),
        ([0.1] * 18 + [0.31] * 2, [200], False),
        ([0.1], [200, 503], False),
        ([], [], False),
    ],
    ids=["one slow in twenty", "two slow in twenty", "a server error", "nothing measured"],
)
def test_the_rush_is_judged_by_its_p95_and_its_errors(seconds, statuses, kept):
    crowd, report = Crowd(), Report()
    crowd.seconds["submit"], crowd.statuses = seconds, statuses
    judge_service(report, crowd)
    assert (not report.breaches) is kept


def test_faults_that_never_struck_do_not_count():
    report = Report()
    judge_faults(report, Counter({**ON_THE_MACHINE, **IN_THE_LMS, "drop_reply": 0}), 200)
    assert report.breaches[0] == "drop_reply never struck"
    assert "faults struck" in report.breaches[1]


def test_percentiles_are_by_nearest_rank():
    assert [percentile(range(100, 0, -1), share) for share in (0.5, 0.95, 1)] == [50, 95, 100]


@pytest.mark.parametrize(
    ("run", "status"),
    [
        (lambda report, database, **_: None, 0),
        (lambda report, database, **_: report.require(database != "sqlite", "lost"), 1),
        (lambda report, database, **_: wait_until(lambda: False, 0, "nothing", pause=0), 1),
    ],
    ids=["no breach", "a breach on one database", "a wait that runs out"],
)
def test_the_exit_status(run, status):
    result = CliRunner().invoke(drill(run), catch_exceptions=False)
    assert (result.exit_code, "BREACH" in result.output) == (status, bool(status))
