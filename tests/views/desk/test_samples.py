from decimal import Decimal

import pytest
from sqlalchemy import select

from coursework.tables import Answer, Event, How, Role, SampleItem
from tests.views.desk.marker import Marker, proposed_class, wordings

FULL, NOTHING = {"credits": [1, 1], "mark": 2}, {"credits": [0, 0], "mark": 0}


@pytest.fixture
def activity(world):
    return world.activity()


@pytest.fixture
def answers(world, activity):
    return proposed_class(world, activity, wordings(50))


@pytest.fixture
def teacher(world, activity, answers):
    teacher = Marker(world, activity)
    for answer in answers[:3]:
        teacher.mark(answer)
    return teacher


def draw(teacher):
    return teacher.browser.post(f"{teacher.page}/sample", {"size": 20})


def accept(teacher):
    return teacher.browser.post(f"{teacher.page}/sample/accept", {"count": 27})


def sample(world):
    return set(world.session.scalars(select(SampleItem.answer_id).filter_by(sampled=True)))


def mark_sample(teacher, wrong=0, count=20):
    for number in range(count):
        card = teacher.next()
        assert card.data("kind") == "sample"
        teacher.save(card, **NOTHING if number < wrong else FULL)
    return card


def test_a_good_sample_lets_the_confident_rest_be_accepted_and_nothing_else(
    world, activity, answers, teacher
):
    unsure = proposed_class(world, activity, ["Unsure"], confidence=0.6)
    flagged = proposed_class(world, activity, ["Flagged"], flags=["hedged"])
    common = proposed_class(world, activity, ["Common"] * 3)
    draw(teacher)
    mark_sample(teacher, wrong=1)
    late = proposed_class(world, activity, ["Late"])
    moved = next(answer for answer in answers if answer.decision is None)
    world.set(moved.proposal, mark=Decimal(1))
    result = teacher.browser.get(f"{teacher.page}/sample").text
    assert "You agreed with 19 of 20" in result and "no more than 7 of them" in result
    accept(teacher)
    hows = [answer.decision.how for answer in answers if answer.decision]
    assert (hows.count(How.SAMPLE), hows.count(How.BULK)) == (20, 26)
    assert not any(answer.decision for answer in [*unsure, *flagged, *common, *late, moved])
    told = world.session.scalars(select(Event).filter_by(kind="accepted in bulk")).one()
    assert (told.actor_id, told.detail["answers"], told.detail["wrong"]) == (teacher.member.id, 26, 1)


def test_no_way_to_a_sampled_answer_shows_its_proposal(world, teacher):
    draw(teacher)
    cards = [teacher.next(), *teacher.cards(answers=list(sample(world)))]
    for card in cards:
        assert card.data("kind") == "sample" and card.data("mark") is card.data("credits") is None
        assert "<mark" not in card.html and "confident" not in card.html


def test_an_answer_whose_proposal_was_shown_is_not_covered(world, teacher):
    seen = teacher.cards(count=1)[0].ids
    draw(teacher)
    covered = set(world.session.scalars(select(SampleItem.answer_id)))
    assert len(covered) == 46 and not covered & set(seen)


def test_the_rest_cannot_be_accepted_without_a_whole_sample(teacher):
    assert accept(teacher).status_code == 422
    draw(teacher)
    mark_sample(teacher, count=19)
    assert accept(teacher).status_code == 422


def test_a_sample_cannot_be_drawn_again(world, teacher):
    draw(teacher)
    first = sample(world)
    draw(teacher)
    teacher.browser.post(f"{teacher.page}/sample/set-aside")
    assert draw(teacher).status_code == 422
    assert sample(world) == first and teacher.next().data("kind") == "group"


def test_a_poor_sample_cannot_be_mended_by_changing_ones_marks(world, teacher):
    draw(teacher)
    mark_sample(teacher, wrong=3)
    for answer_id in sample(world):
        teacher.mark(world.session.get(Answer, answer_id), **FULL)
    assert "not good enough" in teacher.browser.get(f"{teacher.page}/sample").text
    assert accept(teacher).status_code == 422


def test_a_slip_can_be_undone_only_before_the_result_is_known(teacher):
    def undo(card):
        after = [seen | {"revision": seen["revision"] + 1} for seen in card.answers]
        assert teacher.call("undo", card.marked(answers=after, **NOTHING)).status_code == 200

    draw(teacher)
    undo(mark_sample(teacher, wrong=1, count=1))
    mark_sample(teacher, count=19)
    undo(mark_sample(teacher, wrong=1, count=1))
    assert "You agreed with 19 of 20" in teacher.browser.get(f"{teacher.page}/sample").text


def test_assistants_mark_a_sample_but_accept_only_if_allowed(world, activity, teacher):
    assistant = Marker(world, activity, Role.ASSISTANT)
    assert draw(assistant).status_code == 403
    draw(teacher)
    mark_sample(assistant)
    assert accept(assistant).status_code == 403
    world.set(activity, assistants_approve=True)
    assert accept(assistant).status_code == 200


def test_the_desk_offers_a_sample_only_if_one_can_be_drawn_after_the_cards(teacher):
    assert (
        "Check a sample" in teacher.call("cards", {"question": teacher.question, "count": 0}).json["progress"]
    )
    offer = teacher.call("cards", {"question": teacher.question}).json["progress"]
    assert ("Check a sample" in offer, draw(teacher).status_code) == (False, 422)


def test_cards_fetched_ahead_leave_the_answers_that_a_sample_needs(world, activity):
    proposed_class(world, activity, wordings(43))
    teacher = Marker(world, activity)
    wanted = {"question": teacher.question, "count": 2, "stop_for_sample": True}
    for _ in range(3):
        cards = teacher.cards(**wanted)
        assert {card.data("kind") for card in cards} == {"teaching"}
        teacher.save(cards[0])
    reply = teacher.call("cards", wanted).json
    assert reply["cards"] == [] and "40 confident answers are left" in reply["end"]
    draw(teacher)
    assert teacher.cards(**wanted)[0].data("kind") == "sample"


def test_the_desk_stops_only_for_what_this_marker_could_sample(world, activity, teacher):
    wanted = {"question": teacher.question, "count": 2, "stop_for_sample": True}
    unsure = proposed_class(world, activity, ["Unsure"], confidence=0.6)
    common = proposed_class(world, activity, ["Common"] * 3)
    assert [card.ids for card in teacher.cards(**wanted)] == [[unsure[0].id], [common[0].id]]
    assistant = Marker(world, activity, Role.ASSISTANT)
    assert [card.data("kind") for card in assistant.cards(**wanted)] == ["group", "group"]


def test_the_desk_says_why_many_confident_answers_bring_no_sample(teacher):
    progress = teacher.call("cards", {"question": teacher.question}).json["progress"]
    assert "47 confident" in progress and "Why is there no sample?" in progress
    why = teacher.browser.get(f"{teacher.page}/sample").text
    assert "needs 40 different confident answers to cover, and this question has 35." in why
