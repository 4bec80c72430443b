"""`Viewer.sees` alone decides whose work a page may show, so narrowing it narrows every page."""

import pytest
from sqlalchemy import true

from coursework.tables import Delivery, DeliveryState, Role
from coursework.visibility import Viewer
from tests.views.routes import NAME, calls, private_class, rows_about
from views.common import limits

ANSWER, COMMENT = "they release oxygen zqwork", "good zqwork"


@pytest.fixture
def private(world, monkeypatch):
    monkeypatch.setattr(limits, "BURST", 10**6)
    return private_class(world)


def pages_showing_the_student(world, private, method):
    visitor = world.visit(private.activity, world.member(private.activity.course, Role.INSTRUCTOR))
    showing = set()
    for route, used, path, options in calls(world.app):
        # Deleting the question is no way of seeing its answers, and would leave none to see.
        if used == method and route.endpoint != "authoring.delete":
            response = (visitor.post if method == "POST" else visitor.get)(path, **options)
            assert response.status_code < 500, route.endpoint
            text = response.get_data().decode(errors="ignore").lower()
            if any(marker in text for marker in (NAME.lower(), ANSWER, COMMENT, "zqwork</p>")):
                showing.add(route.endpoint)
    return showing


def test_staff_reach_a_student_by_many_pages(world, private):
    assert pages_showing_the_student(world, private, "GET") >= {
        "appeals.show",
        "class_tab.show",
        "class_tab.work",
        "desk.names",
        "desk_review.marked",
        "downloads.report",
        "extensions.show",
        "history.show",
        "imports.owner",
    }
    assert "desk.next_cards" in pages_showing_the_student(world, private, "POST")


def test_a_student_whom_the_viewer_leaves_out_is_on_no_page_and_cannot_be_changed(
    world, private, monkeypatch
):
    hidden = private.student.id
    monkeypatch.setattr(
        Viewer, "sees", lambda viewer, member_id: member_id != hidden if viewer.actor else true()
    )
    world.submit(private.activity, "It releases oxygen.")
    world.work()
    world.set(world.session.get(Delivery, 1), state=DeliveryState.REFUSED, reason="refused")
    before = rows_about(world, {"members", "answers", "appeals"})

    # An upload's own name and error, which this class fills with its marker, are not a student's work.
    assert pages_showing_the_student(world, private, "GET") <= {"imports.show"}
    assert pages_showing_the_student(world, private, "POST") <= {"imports.choose"}
    assert rows_about(world, {"members", "answers", "appeals"}) == before
