from datetime import timedelta

import pytest
from sqlalchemy import select

from coursework.imports import storing, uploads
from coursework.tables import Import, Member, Question, Submission, Upload
from jobs.imports import job
from jobs.sweep import sweep
from runtime.database import now, transaction
from tests.views.imports.steps import Importer
from tests.world import HALF, RIGHT

DATA = f"Name,Email,Q1\nAna García,ana@example.com,{RIGHT}\n"


class Killed(BaseException):
    """Like a kill, it gives the job no chance to tidy up."""


def raising(error):
    def fail(*_arguments):
        raise error

    return fail


@pytest.fixture
def files(world):
    files = Importer(world)
    files.ana = files.enrol("Ana García")
    return files


def time_passes(world):
    world.set(world.session.scalar(select(Import)), held_until=now())
    sweep(world.services)


def test_a_worker_killed_while_storing_leaves_nothing_and_another_finishes(world, files, monkeypatch):
    files.upload(f"{DATA}Visitor,,{HALF}\n")
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(storing, "_record", raising(Killed))
        files.store(student_0="new", question_0="new", prompt_0="Why?", notes_0="Because.", max_score_0="1")
    assert (files.count(Submission), files.count(Question), files.count(Member)) == (0, 1, 2)

    sweep(world.services)
    assert "Importing the answers" in files.wait()
    time_passes(world)
    assert "2 answers were added" in files.wait()


def test_a_file_that_kills_every_worker_is_given_up(world, files, monkeypatch):
    monkeypatch.setattr(job, "load_table", raising(Killed))
    files.send(DATA)
    for _ in range(job.MAX_TRIES):
        with pytest.raises(Killed):
            files.wait()
        time_passes(world)

    assert "stopped each time it was tried" in files.wait()
    assert files.count(Upload) == 0


def test_work_handed_in_while_the_file_is_read_is_not_overwritten(world, files, monkeypatch):
    read_import = job.read_import

    def and_then_ana_submits(*arguments):
        understood = read_import(*arguments)
        world.submit(files.activity, HALF, student=files.ana)
        return understood

    files.upload(DATA)
    monkeypatch.setattr(job, "read_import", and_then_ana_submits)

    assert "work changed while the file was being read" in files.store()
    assert files.texts() == [HALF]


def test_a_file_discarded_while_it_is_read_is_not_stored(files, monkeypatch):
    read_import = job.read_import

    def and_then_discard(*arguments):
        understood = read_import(*arguments)
        files.visitor.post(f"{files.path}/discard")
        return understood

    files.upload(DATA)
    monkeypatch.setattr(job, "read_import", and_then_discard)
    files.store()

    assert (files.texts(), files.count(Upload)) == ([], 0)


def test_an_abandoned_file_is_deleted(world, files):
    files.upload(DATA)
    world.set(
        world.session.scalar(select(Import)), created_at=now() - uploads.KEPT_FOR - timedelta(minutes=1)
    )

    sweep(world.services)
    world.work()

    assert (files.count(Import), files.count(Upload)) == (0, 0)


def test_erasure_can_drop_one_courses_waiting_files(world, files):
    files.upload(DATA)
    Importer(world).upload(DATA)

    with transaction(world.session):
        uploads.discard_unimported(world.session, files.activity.course_id)

    assert files.count(Upload) == 1


@pytest.mark.parametrize("ending", ["read", "failed", "overdue"])
def test_an_import_waits_for_the_first_reading_of_the_class_list(world, files, ending):
    course = files.activity.course
    world.set(course, class_list_url="https://lms.example/members")
    assert "Reading the file" in files.upload(DATA)

    if ending == "overdue":
        world.set(world.session.scalar(select(Import)), created_at=now() - job.WAITS_FOR_CLASS_LIST)
    else:
        world.set(
            course, **{"class_list_read_at": now()} if ending == "read" else {"class_list_problem": "refused"}
        )
    sweep(world.services)
    assert "Check before importing" in files.wait()
