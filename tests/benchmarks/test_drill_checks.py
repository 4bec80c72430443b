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
from coursework.tables import DeliveryState, Passback
from sandbox.canvas import CanvasSite
from sandbox.canvas_grades import EXTENSION
from sandbox.records import RefusalError
from tests.world import PLANTS

START = datetime(2025, 1, 1, tzinfo=UTC)


class Case:
    """A student on Canvas whose mark of 4 out of 10 was approved, and shows as 28 out of 70."""

    def __init__(self, passback=Passback.HOLD):
        self.site = CanvasSite("http://127.0.0.1:1", "canvas", "School", 0)
        self.site.add_tool()
        course = self.site.add_course("Biology")
        self.person, self.lms_activity = course.enrol("Ana"), course.add_activity("Plants", 70)
        questions = dict.fromkeys(range(5), PLANTS)
        self.room = Classroom(
            self.lms_activity, course.enrol("Tess", "teacher"), [], 1, passback, questions, 70
        )
        self.story = Story(self.room, self.person, handed_in=[{1: "Oxygen"}], notes=2, approved=Decimal(4))
        self.stored = Stored(
            [{1: "Oxygen"}], score=Decimal(4), approved=True, delivery=DeliveryState.CONFIRMED
        )
        self.story.marks = {1: Decimal(4), 2: Decimal(4)}
        self.page, self.elsewhere = "Confirmed", ""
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
        page = f"<div>Gradebook: <span>{self.page}</span></div><p>{self.elsewhere}</p>"
        return " | ".join(breaches({self.story: self.stored}, lambda story: page))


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
        ({"delivery": DeliveryState.CONFLICT}, "its delivery is conflict"),
        ({"delivery": None}, "its delivery is None"),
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
    assert "has 21.0, not 28.0" in case.found()


@pytest.mark.parametrize(
    ("doubtful", "posted", "kept"),
    [
        (False, 4, True),
        (False, 3, False),
        (False, None, False),
        (True, None, True),
        (True, 4, False),
        (True, 99, False),
    ],
)
def test_unapproved_work_has_exactly_its_provisional_number_or_if_doubtful_none(doubtful, posted, kept):
    case = Case(Passback.PROVISIONAL)
    case.lms_activity.posts.clear()
    case.story.approved, case.stored.approved, case.stored.doubtful = None, False, doubtful
    case.post(11, posted, progress="PendingManual")
    assert (case.found() == "") is kept


def test_a_mark_that_was_not_scaled(case):
    case.story.cell.score = 4
    assert "has 4, not 28.0" in case.found()


def test_a_column_with_the_wrong_maximum(case):
    case.lms_activity.column.set_maximum(10)
    assert "out of 10, not 70" in case.found()


def test_a_locked_grade_excuses_only_the_number_that_it_held_and_only_if_its_state_says_so(case):
    case.story.locked, case.story.frozen = True, 28
    case.story.approved = case.stored.score = Decimal(5)
    case.elsewhere = "Refused"
    assert "does not say why" in case.found()
    case.page = "In conflict"
    assert "does not say why" in case.found()
    case.page = "Refused"
    assert case.found() == ""
    case.story.cell.score = 99
    assert "has 99, not 28" in case.found()


@pytest.mark.parametrize(
    ("score", "comment", "progress"), [(3, "Note 2.", "FullyGraded"), (99, None, "PendingManual")]
)
def test_a_wrong_number_that_was_later_put_right(case, score, comment, progress):
    case.post(11, score, comment, progress)
    case.post(12, 4)
    assert f"{score} of 10 was posted" in case.found()


def test_a_grade_approved_since_the_backup_must_stand_and_be_shown():
    case = Case(Passback.PROVISIONAL)
    case.story.approved, case.stored.approved, case.stored.score = None, False, Decimal(1)
    case.story.changed_since_backup, case.story.frozen = True, 28
    assert "does not say why" in case.found()
    case.page = "In conflict"
    assert case.found() == ""
    case.post(11, 1, progress="PendingManual")
    assert "has 7.0, not 28" in case.found()


def test_a_difference_with_a_cause_must_be_shown(case):
    case.type_in_lms(7.37)
    assert "does not say why" in case.found()
    case.page = "In conflict"
    assert case.found() == ""


def test_a_teachers_grade_is_replaced_only_at_their_word(case):
    case.type_in_lms(7.37)
    case.post(11, 4)
    assert "7.37 in the gradebook became 28" in case.found()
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
    assert "has 28.0, not None" in case.found()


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
