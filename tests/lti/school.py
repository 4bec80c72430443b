"""A site of the practice LMS, connected to the tool, with a course, two people and an activity."""

import json
from decimal import Decimal
from itertools import count

from lti.platforms import dialect_of
from lti.registrations import Connection, connect
from lti.scores import ScoreMessage, ScoreStage
from runtime.database import now
from sandbox import Browser

_ticks = count()


def message(sub, stage=ScoreStage.FINAL, score=7, **fields):
    """Each is stamped later than the last, by more than any LMS's grain."""
    fields.setdefault("timestamp", now() + next(_ticks) * dialect_of("moodle").timestamp_grain)
    score = None if score is None else Decimal(score)
    return ScoreMessage(stage=stage, sub=sub, score=score, **{"maximum": Decimal(10)} | fields)


def composed(dialect, message):
    """The JSON that this dialect would post, or None."""
    score = dialect.compose(message)
    return score and json.loads(score.get_value())


class School:
    def __init__(self, practice, kind, database, settings, arrivals, deployments=(), **tool):
        self.site = site = practice.add_site(kind)
        self.tool = site.add_tool(settings.public_url, custom=dict(dialect_of(kind).variables), **tool)
        addresses = (site.auth_url, site.token_url, site.jwks_url)
        self.connection = Connection(
            site.name, kind, site.issuer, self.tool.client_id, *addresses, deployments=deployments
        )
        self.id = connect(database, settings, self.connection).id
        self.course = site.add_course("Biology")
        self.teacher = self.course.enrol("Tess Teacher", "teacher")
        self.student = self.course.enrol("Ana García")
        self.activity = self.course.add_activity("Osmosis")
        self.column_url = site.column_url(self.activity.column)
        self.roster_url = site.roster_url(self.course, self.tool)
        self._arrivals = arrivals

    @property
    def grade(self):
        return self.activity.grade(self.student)

    def open(self, person=None):
        return Browser().launch(self.activity, person or self.student)

    def launch(self, person=None):
        return self.arrived(self.open(person))

    def arrived(self, page):
        assert "Arrived" in page.words, page.words
        return self._arrivals[-1][0]

    def post(self, lms, *args, **fields):
        return lms.post_score(self.id, self.column_url, message(self.student.sub, *args, **fields))


def assert_refused(page, problem):
    assert page.status == 400
    assert problem in page.words
    assert "can fix this" in page.words
