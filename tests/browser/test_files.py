import pytest
from playwright.sync_api import expect

from tests.browser.pages import follow
from tests.live import assert_accessible
from tests.world import HALF, RIGHT
from views.launching import launch

pytestmark = pytest.mark.browser


@pytest.mark.parametrize("cookies", [True, False])
def test_a_file_goes_in_and_its_marks_come_out(live, page, tmp_path, monkeypatch, cookies):
    lms_activity, teacher, activity = live.classroom("moodle" if cookies else "canvas")
    live.until(lambda: activity.course.class_list_read_at)  # Or the worker might add these two as we do.
    ana, ben = (lms_activity.course.enrol(name, "student") for name in ("Ana García", "Ben Roy"))
    ben_id = live.member_of(activity, ben).id
    live.member_of(activity, ana)
    check = assert_accessible if cookies else lambda page, frame: None
    upload = tmp_path / "answers.csv"
    upload.write_text(
        f"Name,Email,Q1,Q1 mark,Why is the sky blue?\nAna García,{ana.email},{RIGHT},2,Scattering\n"
        f"Ben Roy,,{HALF},,لا أعرف\n",
        "utf-8",
    )
    if not cookies:
        monkeypatch.setattr(launch, "_cookie", lambda login: None)
    frame = live.open(page, lms_activity, teacher)

    follow(frame, "Files", exact=True)
    frame.get_by_label("File of answers").set_input_files(upload)
    check(page, frame)
    frame.get_by_role("button", name="Upload and preview").click()
    frame.get_by_label("Why is the sky blue?", exact=True).select_option("new")
    frame.get_by_role("textbox", name="Model answer").fill("Air scatters blue light most.")
    frame.get_by_role("textbox", name="Marks").fill("1")
    frame.get_by_label("Ben Roy").select_option(str(ben_id))
    frame.get_by_text("Change how the columns are read").click()
    check(page, frame)
    frame.get_by_role("button", name="Import", exact=True).click()
    frame.get_by_text("4 answers were added").wait_for()
    check(page, frame)

    for tab, words in (("Insight", "Who made each point"), ("History", "A file was imported")):
        follow(frame, tab, exact=True)
        expect(frame.get_by_text(words)).to_be_visible()
        check(page, frame)
    follow(frame, "Files", exact=True)
    with page.expect_download() as download:
        frame.get_by_role("link", name="Marks: CSV").click()
    assert "Ana García" in download.value.path().read_text("utf-8-sig")
    check(page, frame)
