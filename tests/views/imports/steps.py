"""A teacher at the Files tab, and the files that they bring."""

import io
import re
from html.parser import HTMLParser

from sqlalchemy import select

from coursework.tables import Answer, Role, Submission
from runtime.queue import Lane
from tests.world import PLANTS

ICE = PLANTS.model_copy(update={"prompt": "Why does ice float?"})


class _Fields(HTMLParser):
    """What a browser would send for the page's form, untouched."""

    def __init__(self, html):
        super().__init__()
        self.values, self.open = {}, None
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "input" and (attrs.get("type") not in ("checkbox", "radio") or "checked" in attrs):
            self.values[attrs["name"]] = attrs.get("value", "on")
        elif tag in ("select", "textarea"):
            self.open = (tag, attrs["name"])
            if tag == "textarea":
                self.values[attrs["name"]] = ""
        elif tag == "option" and ("selected" in attrs or self.open[1] not in self.values):
            self.values[self.open[1]] = attrs["value"]

    def handle_data(self, data):
        if self.open and self.open[0] == "textarea":
            self.values[self.open[1]] += data

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self.open = None


def words(response):
    return " ".join(re.sub(r"<[^>]+>", " ", response.text).split())


class Importer:
    def __init__(self, world, activity=None):
        self.world, self.activity = world, activity or world.activity()
        self.teacher = world.member(self.activity.course, Role.INSTRUCTOR, name="Tess Teacher")
        self.visitor = world.visit(self.activity, self.teacher)

    def enrol(self, name, **fields):
        usual = {"name": name, "email": f"{name.split()[0].lower()}@example.com"}
        return self.world.member(self.activity.course, **usual | fields)

    def send(self, data, name="answers.csv"):
        data = data.encode() if isinstance(data, str) else data
        self.path = self.visitor.post("/files", {"file": (io.BytesIO(data), name)}).request.path

    def upload(self, data, name="answers.csv"):
        self.send(data, name)
        return self.wait()

    def wait(self):
        self.world.work([Lane.CHORES])
        self.page = self.visitor.get(self.path)
        return words(self.page)

    def submit(self, **changes):
        """Field names take _ for -. None clears a tick."""
        fields = _Fields(self.page.text).values
        fields |= {re.sub(r"_(\d)", r"-\1", name): value for name, value in changes.items()}
        self.visitor.post(self.path, {name: value for name, value in fields.items() if value is not None})

    def check(self, **changes):
        self.submit(**changes)
        return self.wait()

    def store(self, **changes):
        return self.check(store="yes", **changes)

    def bring(self, data, **changes):
        self.upload(data)
        return self.store(**changes)

    def answers(self, member=None):
        query = (
            select(Answer)
            .join(Answer.submission)
            .where(Answer.current)
            .order_by(Answer.question_id, Answer.id)
        )
        return self.world.session.scalars(
            query.where(Submission.member_id == member.id) if member else query
        ).all()

    def texts(self, member=None):
        return [answer.text for answer in self.answers(member)]

    def count(self, table):
        return len(self.world.session.scalars(select(table)).all())
