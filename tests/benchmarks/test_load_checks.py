"""Each of the load drill's own checks must notice the breach that it is there for."""

from dataclasses import replace

import pytest

from benchmarks import load
from benchmarks.drills.client import FailedError
from benchmarks.drills.people import Crowd
from benchmarks.drills.report import Report
from tests.benchmarks.test_drill_checks import Case

SOUND = load.Rush(2_000, 60, True, handed_in=2_000, seconds_taken=58, scored=900, read_closely=9)


def found(judge, *arguments):
    judge(report := Report(), *arguments)
    return report.breaches


@pytest.mark.parametrize(
    ("planted", "breaches"),
    [
        ({}, []),
        ({"handed_in": 1_999}, ["not everyone could hand in"]),
        ({"seconds_taken": 60.1}, ["the last student was not served within 60 s"]),
        ({"scored": 0}, ["scoring stood still during the rush"]),
        ({"read_closely": 0}, ["the close reading stood still during the rush"]),
        ({"read_closely": 0, "has_close_reading": False}, []),
    ],
)
def test_the_rush(planted, breaches):
    assert found(load.judge_rush, replace(SOUND, **planted)) == breaches


def test_a_student_who_gave_up():
    def give_up():
        raise FailedError("launch: no reply")

    crowd = Crowd()
    crowd.seconds["submit"] = [0.1]
    crowd.arrive([(0, give_up)])
    assert found(load.judge_service, crowd) == ["launch: no reply"]


@pytest.mark.parametrize(
    ("delay", "notes", "is_late"),
    [(29, 2, False), (31, 2, True), (0, 3, True)],
    ids=["in time", "late", "never posted"],
)
def test_an_approved_grade(delay, notes, is_late):
    case = Case()
    case.story.notes = notes
    seen = replace(SOUND, approved_at={case.story: case.lms_activity.posts[-1].at - delay})
    assert found(load.judge_approvals, seen) == ["1 approved grades took over 30 s to arrive"] * is_late


def test_a_rush_in_which_nothing_was_approved():
    assert found(load.judge_approvals, SOUND) == ["no work was approved during the rush"]


@pytest.mark.parametrize(
    ("stored", "seconds", "breaches"),
    [
        (500, [0.1, 4.9], []),
        (499, [0.1], ["the import stored 499 answers of 500"]),
        (1_000, [0.1], ["the import stored 1,000 answers of 500"]),
        (500, [0.1, 5.1], ["the import held up practice for 5.1 s"]),
        (500, [], ["the import held up practice for inf s"]),
    ],
)
def test_the_import(stored, seconds, breaches):
    assert found(load.judge_import, stored, 500, seconds) == breaches
