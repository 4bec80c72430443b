"""Files with mistakes in them, and putting those right."""

import re

import pytest

from coursework.tables import Delivery, Member, Submission
from tests.views.imports.steps import Importer, words
from tests.world import HALF, RIGHT

HEAD = "Name,Email,Q1\n"
AMARA = f"Amara Okafor,amara@example.com,{RIGHT}\n"
MISTYPED = f"{HEAD}{AMARA}Ben O'Neil,bne@example.com,{HALF}\n"


@pytest.fixture
def files(world):
    files = Importer(world)
    files.amara, files.ben = files.enrol("Amara Okafor"), files.enrol("Ben O'Neil")
    return files


def unlinked_work(files):
    files.bring(MISTYPED, student_0="new")
    files.world.work()
    return next(answer for answer in files.answers() if answer.submission.member.sub is None)


def delete(files, path, meanwhile=lambda: None):
    (seen,) = re.findall(r'name="seen" value="(\w+)"', files.visitor.get(f"{path}/delete").text)
    meanwhile()
    return words(files.visitor.post(f"{path}/delete", {"seen": seen}))


def test_a_mended_email_links_the_work_that_is_here_with_its_mark(world, files):
    world.decide(unlinked_work(files), files.teacher, [0, 1])
    assert "Here as Ben O&#39;Neil (bne@example.com)" in files.upload(MISTYPED.replace("bne@", "ben@"))
    assert "earlier work gains a link" in files.store()
    assert [(answer.text, answer.decision.mark) for answer in files.answers(files.ben)] == [(HALF, 1)]
    assert (files.count(Submission), files.count(Member)) == (2, 3)


def test_an_email_mistyped_in_another_way_is_not_stored_twice(files):
    unlinked_work(files)
    files.bring(MISTYPED.replace("bne@", "bem@"))
    assert files.count(Submission) == 2


@pytest.mark.parametrize(("choice", "sets"), [("yes", 2), ("no", 3)])
def test_a_name_alone_is_left_to_the_teacher(files, choice, sets):
    unlinked_work(files)
    assert "Say whether the work" in files.bring(f"{HEAD}Ben O'Neil,ben@example.com,Something else\n")
    files.check(same_0=choice)
    assert "Imported" in files.store(changed="keep")
    assert files.count(Submission) == sets
    assert files.texts(files.ben) == [HALF if choice == "yes" else "Something else"]


def test_an_empty_row_is_not_handed_in(files):
    assert "nothing submitted: Ben" in files.upload(f"{HEAD}{AMARA}Ben O'Neil,ben@example.com,\n")
    files.store()
    assert (files.texts(), files.count(Submission)) == ([RIGHT], 1)


def test_an_empty_row_with_a_mark_is(files):
    files.bring(f"Name,Email,Q1,Q1 mark\n{AMARA.strip()},2\nBen O'Neil,ben@example.com,,0\n")
    assert [(answer.text, answer.decision.mark) for answer in files.answers(files.ben)] == [("", 0)]


def test_a_row_with_one_students_name_and_anothers_email_is_asked_about(files):
    mixed = f'{HEAD}"O\'Neil, Ben",amara@example.com,{HALF}\n'
    assert "name and the email address belong to different people" in files.bring(mixed)
    assert files.texts() == []
    files.store(student_0=files.ben.id)
    assert files.texts(files.ben) == [HALF]
    assert "Everyone was matched" in files.upload(mixed)


def test_unlinked_work_is_not_called_refused_and_is_graded_once_linked(world, files):
    answer = unlinked_work(files)
    world.decide(answer, files.teacher, [0, 1])
    world.approve(answer.submission, files.teacher)
    for path in ("/class", f"/work/{answer.submission_id}"):
        assert "not linked to a student" in words(files.visitor.get(path))
    assert [delivery.member_id for delivery in world.session.query(Delivery)] == [files.amara.id]
    files.bring(MISTYPED.replace("bne@", "ben@"))
    assert world.session.query(Delivery).filter_by(member_id=files.ben.id).one().score == 1


def test_one_students_work_can_be_deleted_and_imported_afresh(files):
    assert "is deleted" in delete(files, f"/files/work/{unlinked_work(files).submission_id}")
    assert (files.texts(), files.count(Member)) == ([RIGHT], 3)
    assert "1 answer was added" in files.bring(MISTYPED.replace("bne@", "ben@"))


def test_deleting_a_files_work_spares_other_files_and_typed_answers(world, files):
    cy = files.enrol("Cy Third")
    files.bring(HEAD + AMARA)
    files.bring(f"{HEAD}{AMARA}Ben O'Neil,ben@example.com,{HALF}\nCy Third,cy@example.com,Imported\n")
    world.submit(files.activity, "Typed", student=cy)
    assert "is deleted" in delete(files, files.path)
    assert files.texts() == [RIGHT, "Typed"]
    assert "An erased student" not in words(files.visitor.get("/history"))


def test_a_mark_given_after_the_question_was_put_stops_the_deletion(world, files):
    answer = unlinked_work(files)
    refusal = delete(files, files.path, lambda: world.decide(answer, files.teacher, [0, 1]))
    assert "Nothing was deleted" in refusal
    assert files.count(Submission) == 2
