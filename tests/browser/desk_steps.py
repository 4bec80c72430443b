"""Opening the desk in the practice LMS's frame, and marking from the keyboard."""

from scoring.records import Question
from tests.browser.pages import follow
from tests.views.desk.marker import proposed_class
from tests.world import PLANTS

WHOLE = Question(id="", prompt="Why?", references=["Because of osmosis"], max_score=5)


def open_desk(live, page, texts, questions=(PLANTS,), link="Start question 1"):
    live.worker.stop()  # It would score the answers afresh, and these tests rely on known proposals.
    lms_activity, teacher, activity = live.classroom(questions=questions)
    answers = proposed_class(live, activity, texts)
    frame = live.open(page, lms_activity, teacher)
    follow(frame, "Mark", exact=True)
    follow(frame, link)
    frame.locator(".desk-card").wait_for()
    return frame, {answer.id: answer for answer in answers}


def on_screen(frame):
    return int(frame.locator("[data-answer]").first.get_attribute("data-answer"))


def accept(page, frame, *keys):
    """Presses the keys and Enter, and waits for the next card."""
    frame.locator("[data-stage][aria-busy=false]").wait_for()
    answer_id = on_screen(frame)
    for key in (*keys, "Enter"):
        page.keyboard.press(key)
    frame.locator(f'[data-answer="{answer_id}"]').wait_for(state="detached")
    return answer_id
