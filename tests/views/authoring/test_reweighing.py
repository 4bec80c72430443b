"""What a change of weights does to marks, proposals and grades, and that the preview says so first."""

from decimal import Decimal

import pytest
from sqlalchemy import select

from coursework.reports.insight import detail_of, summaries
from coursework.tables import Delivery, How, Passback
from coursework.visibility import Viewer
from tests.views.authoring.steps import Tab
from tests.views.class_tab.steps import form_of
from tests.views.student.steps import words
from tests.world import HALF, RIGHT, WRONG

GAS = "It takes in carbon dioxide"


class Room:
    def __init__(self, world):
        self.world, self.activity = world, world.activity(passback=Passback.PROVISIONAL)
        (self.question,) = self.activity.questions
        self.tab = Tab(world, self.activity, f"/setup/questions/{self.question.id}")
        self.gas, self.oxygen = (point.id for point in self.question.scheme.points)

    def answer(self, text, made=None, **chosen):
        (answer,) = self.world.submit(self.activity, text).answers
        self.world.work()
        if made:
            self.world.decide(answer, self.tab.teacher, made, **chosen)
            self.world.work()
        return answer

    def preview(self, **typed):
        self.tab.press("Save question", **typed or {f"weight-{self.gas}": "4"})
        self.world.work()
        return self.tab.open(self.tab.path).words

    def save(self, reweigh):
        self.send(self.offer() if reweigh else None)

    def offer(self):
        """The value of the first choice, which is to work the marks out again."""
        return self.tab.visitor.get(self.tab.path).text.split('name="reweigh" value="')[1].split('"')[0]

    def send(self, choice):
        self.tab.press("Save the change", reweigh=choice)
        self.world.work()

    def owed(self, answer):
        owed = select(Delivery.score, Delivery.out_of).filter_by(submission_id=answer.submission_id)
        return tuple(self.world.session.execute(owed).one())


@pytest.fixture
def room(world):
    return Room(world)


def test_marks_by_points_are_worked_out_again_as_foretold_and_totals_stay(world, room):
    gas = room.answer(GAS, [1, 0], comment="Good")
    total = room.answer(HALF, [None, None], mark=Decimal("1.5"))
    world.approve(gas.submission, room.tab.teacher)
    shown = room.preview()
    assert "1 is approved. Its new mark goes straight to the student and the gradebook." in shown
    assert "1 1 / 2 4 / 5" in shown and "1 mark was given as a total, and stays as it was given." in shown
    room.save(reweigh=True)
    assert "1 mark that a person gave was worked out again. 1 was approved, so its new" in room.tab.words
    assert "unchanged" not in room.tab.words
    assert (room.owed(gas), room.owed(total)) == ((4, 5), (Decimal("1.5"), 2))
    assert (gas.decision.made, gas.decision.comment, gas.decision.how) == ([1, 0], "Good", How.SINGLY)
    told = words(world.visit(room.activity, gas.submission.member).get("/answer"))
    assert "your teacher confirmed it. Your teacher later changed what the points are worth" in told
    assert "went from 1 of 2 to 4 of 5" in room.tab.open("/history").words
    assert summaries(Viewer(world.session, room.activity))[room.question.id].kept == 1


def test_no_mark_is_reweighed_unasked(room):
    gas = room.answer(GAS, [1, 0])
    room.preview()
    assert "reweigh" not in room.tab.fields
    room.save(reweigh=False)
    assert "scored again. Marks that people gave are unchanged." in room.tab.words
    assert (room.question.version, gas.decision.mark, gas.decision.out_of) == (2, 1, 2)


def test_a_mark_given_since_the_preview_is_not_reweighed_unseen(world, room):
    gas = room.answer(GAS, [1, 0])
    room.preview()
    seen = room.offer()
    room.answer(HALF, [0, 1])
    room.send(seen)
    assert "Nothing is saved" in room.tab.words and "2 marks that a person gave" in room.tab.words
    assert (room.question.version, gas.decision.mark) == (1, 1)


def test_reweighing_sent_twice_happens_once(room):
    gas = room.answer(GAS, [1, 0])
    room.preview()
    path, seen = room.tab.path, room.offer()
    for _ in range(2):
        sent = room.tab.visitor.post(path, {"reweigh": seen})
        assert sent.status_code == 200
    assert (gas.decision.mark, gas.revision) == (4, 2)


@pytest.mark.parametrize("made", [[1, 0], [None, None]], ids=["by points", "as a total"])
def test_a_points_own_words_are_proposed_its_new_weight(room, made):
    room.answer(GAS, made, mark=Decimal(1))
    room.preview()
    room.save(reweigh=False)
    same = room.answer(GAS)
    assert (same.proposal.mark, same.proposal.made, room.owed(same)) == (4, [1, 0], (4, 5))


@pytest.mark.parametrize("made", [[1, 0], [None, None]], ids=["by points", "as a total"])
def test_a_deleted_points_credit_goes_with_it(room, made):
    room.answer(GAS, made, mark=Decimal(1))
    room.preview(point=[room.oxygen])
    room.save(reweigh=False)
    same = room.answer(GAS)
    assert (same.proposal.mark, same.proposal.made) == (0, [0])


def test_a_point_that_is_typed_over_with_another_takes_none_of_its_ticks(world, room):
    gas = room.answer(GAS, [1, 0])
    assert "nobody has judged that answer" in room.preview(**{f"text-{room.gas}": "Sugar is made"})
    room.save(reweigh=False)
    shares = detail_of(Viewer(world.session, room.activity), room.question).points
    assert [(share.made, share.of) for share in shares] == [(0, 0), (0, 1)]
    assert (gas.decision.mark, room.answer(GAS).proposal.made) == (1, [0, 0])


def test_reordering_moves_no_mark_and_the_ticks_follow_their_points(room):
    gas = room.answer(WRONG, [1, 0])
    assert "1 mark that a person gave stays the same" in room.preview(point=[room.oxygen, room.gas])
    room.save(reweigh=False)
    assert room.answer(WRONG).proposal.made == [0, 1]
    fields = form_of(room.tab.visitor.get(f"/work/{gas.submission_id}"))
    assert [value for name, value in fields.items() if name.startswith("point-")] == ["0.0", "1.0"]


def test_a_new_total_is_said_to_move_the_grades_that_it_moves(room):
    half, _wrong = room.answer(HALF), room.answer(WRONG)
    shown = room.preview()
    assert "No proposed mark would move" not in shown
    assert "1 provisional grade in the gradebook would become another percentage: 0 up, 1 down." in shown
    assert "from 1 / 2 to 1 / 5" in shown
    room.save(reweigh=False)
    assert room.owed(half) == (1, 5)


def test_a_lower_cap_hides_no_point(world, room):
    right = room.answer(RIGHT, [1, 1])
    room.preview(total="1")
    room.save(reweigh=True)
    assert (right.decision.mark, right.decision.made) == (1, [1, 1])
