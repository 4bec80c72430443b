import pytest

from coursework.privacy.erasure import erase_members
from coursework.privacy.export import person_records
from coursework.tables import Appeal, Delivery, FormerAppeal, Member, Submission
from tests.views.imports.steps import Importer, words
from tests.views.student.steps import Tab
from tests.world import HALF, RIGHT

FILE = f"Name,What does a plant do in photosynthesis?\nA. Smith,{HALF}\n"


def wrongly_matched(world):
    files = Importer(world)
    adam, alice = files.enrol("Adam Smith"), files.enrol("Alice Smith")
    files.bring(FILE, student_0=adam.id)
    (answer,) = files.answers(adam)
    world.decide(answer, files.teacher, [0, 1])
    world.approve(answer.submission, files.teacher)
    return files, adam, alice, answer.submission


def move(files, work, to, seen=None):
    return files.visitor.post(f"/files/work/{work.id}", {"from": seen or work.member_id, "to": to})


def test_work_moves_with_its_marks_and_the_next_import_follows_it(world):
    files, adam, alice, work = wrongly_matched(world)
    adams = world.visit(files.activity, adam)
    point = files.activity.questions[0].scheme.points[0]
    adams.post("/answer/appeals", {"answer": work.answers[0].id, "point": point.id, "reason": "Not mine"})
    assert files.count(Appeal) == 1
    assert "takes this work’s grade out of the gradebook" in words(
        files.visitor.get(f"/files/work/{work.id}")
    )

    assert "has been moved" in words(move(files, work, alice.id))

    assert (work.member_id, work.approved_at, work.answers[0].decision.mark) == (alice.id, None, 1)
    assert {d.member_id: d.score for d in world.session.query(Delivery)} == {adam.id: None, alice.id: None}
    assert files.count(Appeal) == 0
    assert HALF not in adams.get("/answer").text
    assert Tab(adams).save(RIGHT).status_code == 200
    assert "taken off them" in words(files.visitor.get("/history"))
    files.bring(FILE)
    assert (files.texts(adam), files.texts(alice)) == ([], [HALF])


def test_work_can_wait_without_a_link(world):
    files, _adam, alice, work = wrongly_matched(world)
    members = files.count(Member)
    move(files, work, "new")
    assert work.member.sub is None
    move(files, work, alice.id)
    assert (work.member_id, files.count(Member), files.count(Submission)) == (alice.id, members, 1)


def test_typed_work_strangers_and_old_pages_are_refused(world):
    files, adam, alice, work = wrongly_matched(world)
    typed, free = world.submit(files.activity, RIGHT, student=alice), files.enrol("Cy Free")
    refused = [
        move(files, typed, free.id),
        move(files, work, alice.id),
        move(files, work, files.teacher.id),
        move(files, work, world.member(world.course()).id),
        move(files, work, free.id, seen=alice.id),
        move(files, work, ""),
    ]
    assert [response.status_code for response in refused] == [422, 409, 409, 409, 409, 422]
    assert (work.member_id, typed.member_id) == (adam.id, alice.id)


def appealed(world):
    files, adam, alice, work = wrongly_matched(world)
    adams, point = world.visit(files.activity, adam), files.activity.questions[0].scheme.points[0]
    adams.post("/answer/appeals", {"answer": work.answers[0].id, "point": point.id, "reason": "Not mine"})
    return files, adams, alice, work


def test_an_appeal_stays_with_its_writer_and_comes_back_with_the_work(world):
    files, adams, alice, work = appealed(world)
    adam_id = work.member_id
    move(files, work, alice.id)
    world.approve(work, files.teacher)
    assert "Not mine" in adams.get("/answer").text
    assert "Adam Smith asked about" in words(files.visitor.get("/appeals?answered=1"))
    assert "Not mine" not in world.visit(files.activity, alice).get("/answer").text
    exports = [str(list(person_records(world.session, [each]))) for each in (adam_id, alice.id)]
    assert ["Not mine" in export for export in exports] == [True, False]

    move(files, work, adam_id)
    assert (files.count(Appeal), files.count(FormerAppeal)) == (1, 0)
    assert "Not mine" in words(files.visitor.get("/appeals"))


@pytest.mark.parametrize("with_marking", [False, True])
def test_the_next_owners_export_has_none_of_the_last_ones_history(world, with_marking):
    files, _adams, alice, work = appealed(world)
    move(files, work, alice.id)
    world.approve(work, files.teacher)
    records = person_records(world.session, [alice.id], with_marking)
    kinds = [record["kind"] for record in records if record["record"] == "events"]
    assert kinds == ["work moved"] * with_marking + ["approved"]


def test_it_outlives_the_next_owner_and_is_erased_with_its_writer(world):
    files, _adams, alice, work = appealed(world)
    adam_id, course_id = work.member_id, files.activity.course_id
    move(files, work, alice.id)
    erase_members(world.session, course_id, [alice.id])
    assert files.count(FormerAppeal) == 1
    erase_members(world.session, course_id, [adam_id])
    assert files.count(FormerAppeal) == 0
