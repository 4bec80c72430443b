import pytest
from playwright.sync_api import expect

from sandbox import Browser


def visit(school, person, rest=""):
    return Browser().open(school.site.page_url(person, school.course, rest))


def test_the_front_page_sets_apart_those_who_have_not_answered(lms, moodle):
    moodle.course.enrol("Ben O'Neil")
    moodle.post(5)
    moodle.activity.override(moodle.ana, 9)
    front = Browser().open(lms.url)
    waiting, answered = front.words.split("Students who have answered")
    assert "Ben O'Neil" in waiting and "Ana García" in answered
    assert "Tess Teacher, teacher" in front.click("Enter as teacher").words


def test_a_teacher_overrides_and_hides_a_grade(school):
    school.post(5, comment="<b>Good</b> &lt;i&gt;")
    cell = visit(school, school.teacher, "/grades").click("Ana García: 5. Change")
    assert cell.submit({"score": "11"}, "Save grade").status == 400
    gradebook = cell.submit({"score": "9"}, "Save grade")
    assert (school.grade.score, school.grade.set_by) == (9, "teacher")
    # Moodle takes a comment as text, and Canvas as HTML.
    shown = {"moodle": "<b>Good</b> &lt;i&gt;", "canvas": "Good <i>"}[school.site.kind]
    assert shown in visit(school, school.ana, "/grades").words
    gradebook.submit(button="Hide from students")
    assert "9 / 10" not in visit(school, school.ana, "/grades").words


def test_a_teacher_adds_duplicates_and_copies(school):
    visit(school, school.teacher).submit({"title": "Seasons", "maximum": "3"})
    visit(school, school.teacher).submit(button="Duplicate Seasons")
    school.post(5)
    visit(school, school.teacher).submit(button="Copy this course")
    copy = school.site.courses[2]
    assert [activity.title for activity in copy.activities] == ["Osmosis", "Seasons", "Seasons (copy)"]
    assert copy.activities[0].grade(school.ana).score is None


ASK = """([frame, message]) => new Promise((resolve) => {
    addEventListener("message", (event) => resolve(event.data), { once: true });
    (frame ? parent.frames[frame] : parent).postMessage(message, "*");
})"""


@pytest.mark.browser
def test_canvas_stores_resizes_and_refreshes_in_chromium(canvas, chromium):
    with chromium.new_context() as context:
        page = context.new_page()
        page.goto(canvas.site.page_url(canvas.ana, canvas.course, "/activities/1"))
        expect(page.frame_locator("#tool").locator("body")).to_contain_text(
            "LtiResourceLinkRequest", timeout=30_000
        )
        tool, storage = page.frame("tool"), "post_message_forwarding"
        tool.evaluate(
            ASK, [storage, {"subject": "lti.put_data", "message_id": "1", "key": "k", "value": "v"}]
        )
        reply = tool.evaluate(ASK, [storage, {"subject": "lti.get_data", "message_id": "2", "key": "k"}])
        assert reply == {"subject": "lti.get_data.response", "message_id": "2", "key": "k", "value": "v"}
        tool.evaluate(ASK, [None, {"subject": "lti.frameResize", "height": 1500}])
        expect(page.locator("#tool")).to_have_css("height", "1500px")

        page.goto(canvas.site.page_url(canvas.teacher, canvas.course, "/grades"))
        canvas.post(7.5)
        expect(page.locator(".score")).to_have_text("7.5", timeout=30_000)
