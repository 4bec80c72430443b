"""Using the set-up pages as a browser does: each post carries what the page's own form holds."""

from types import SimpleNamespace

from werkzeug.datastructures import MultiDict

from coursework.tables import Role
from sandbox.page import Page

NOTES = "1 mark: It takes in carbon dioxide\n1 mark: It releases oxygen"
PROMPT = "What does a plant do in photosynthesis?"


def write_question(page, prompt=PROMPT, notes=NOTES):
    """In the practice LMS's browser, from the set-up page and back to it."""
    page = page.click("Write a question").submit({"prompt": prompt, "notes": notes}, "Draft the points")
    return page.submit(button="Save question")


class Tab:
    """One open page of an instructor's visit, in a `world`."""

    def __init__(self, world, activity, path="/setup", teacher=None):
        self.teacher = teacher or world.member(activity.course, Role.INSTRUCTOR)
        self.visitor = world.visit(activity, self.teacher)
        self.open(path)

    def open(self, path):
        return self.show(self.visitor.get(path))

    def press(self, button, **typed):
        return self.show(self.visitor.post(*self.sending(button, typed)))

    def sending(self, button, typed):
        """The address and the fields that pressing the button would send."""
        form = next(f for f in self.page.forms if any(each.matches(button) for each in f.buttons))
        pressed = min((b for b in form.buttons if b.matches(button)), key=lambda b: len(b.text)).attributes
        data = self.filled(form, typed)
        if "name" in pressed:
            data.add(pressed["name"], pressed.get("value", ""))
        return pressed.get("formaction", form.attributes["action"]), data

    def filled(self, form, typed):
        data = MultiDict(form.fields)
        for name, value in typed.items():
            data.setlist(name, [] if value is None else value if isinstance(value, list) else [value])
        return data

    @property
    def fields(self):
        return MultiDict(self.page.forms[-1].fields)

    def show(self, response):
        reply = SimpleNamespace(
            text=response.text, status_code=response.status_code, url="", headers=response.headers
        )
        self.status, self.page = response.status_code, Page(None, reply)
        self.path, self.words = response.request.path.removeprefix(self.visitor.root), self.page.words
        return self
