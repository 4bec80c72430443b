"""A mistyped email address, mended and then deleted, inside the LMS's frame."""

import pytest
from playwright.sync_api import expect

from tests.browser.pages import follow, submit
from tests.live import assert_accessible
from tests.world import HALF

pytestmark = pytest.mark.browser


def test_mending_an_email_address_and_deleting_the_work(live, page, tmp_path):
    lms_activity, teacher, _activity = live.classroom()
    frame = live.open(page, lms_activity, teacher)
    ben = lms_activity.course.enrol("Ben Late")

    def upload(email):
        follow(frame, "Files", exact=True)
        data = f"Name,Email,Q1\nBen Late,{email},{HALF}\n".encode()
        frame.get_by_label("File of answers").set_input_files(
            {"name": "a.csv", "mimeType": "text/csv", "buffer": data}
        )
        frame.get_by_role("button", name="Upload and preview").click()
        expect(frame.get_by_role("heading", name="Check before importing")).to_be_visible()

    def store():
        frame.get_by_role("button", name="Import", exact=True).click()
        expect(frame.get_by_role("heading", name="Imported")).to_be_visible()

    upload("mistyped@example.com")
    frame.get_by_label("Ben Late (mistyped@example.com)").select_option("new")
    store()
    follow(frame, "See the class")
    expect(frame.get_by_text("No link", exact=True)).to_be_visible()
    page.screenshot(path=tmp_path / "class.png")

    upload(ben.email)
    expect(frame.get_by_label("Here as Ben Late")).to_have_value("yes")
    assert_accessible(page, frame)
    frame.get_by_label("Here as Ben Late").scroll_into_view_if_needed()
    page.screenshot(path=tmp_path / "preview.png")
    store()
    follow(frame, "See the class")
    expect(frame.get_by_role("row", name="Ben Late")).to_have_count(1)

    follow(frame, "Ben Late")
    follow(frame, "Not this student’s work?")
    follow(frame, "Delete it instead")
    assert_accessible(page, frame)
    page.screenshot(path=tmp_path / "delete.png")
    submit(frame, "Delete the work")
    follow(frame, "Class", exact=True)
    expect(frame.get_by_role("row", name="Ben Late")).to_contain_text("Not handed in")
