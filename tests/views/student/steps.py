"""Filling in the student's form as a browser without scripts would."""

import html
import re


def words(response):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", response.text)).split())


class Tab:
    """One open copy of the answer form."""

    def __init__(self, visitor, page=None):
        self.visitor = visitor
        markup = (page or visitor.get("/answer/again")).text
        self.hidden = dict(re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)">', markup))
        boxes = re.findall(r'<textarea id="(answer-\d+)"[^>]*>\n(.*?)</textarea>', markup, re.DOTALL)
        self.names, self.texts = [name for name, _ in boxes], [html.unescape(text) for _, text in boxes]

    def _form(self, texts, fields):
        return self.hidden | dict(zip(self.names, texts, strict=True)) | fields

    def save(self, *texts, **fields):
        self.hidden["sequence"] = int(self.hidden["sequence"]) + 1
        form = self._form(texts, fields)
        return self.visitor.post("/answer/draft", form, headers={"Accept": "application/json"})

    def hand_in(self, *texts, **fields):
        return self.visitor.post("/answer", self._form(texts, fields))


def enter(world, **fields):
    """A new activity, a student of its course, and their visit."""
    activity = world.activity(**fields)
    student = world.member(activity.course)
    return activity, student, world.visit(activity, student)
