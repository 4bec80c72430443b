"""Proposals of a test's own choosing, and the work page's form as a browser would send it."""

from html.parser import HTMLParser

from coursework.passback.deliveries import owe_grades
from coursework.tables import Proposal
from scoring.marks import award, total
from scoring.records import PointResult, Span


def propose(maker, answer, credits, flags=()):
    with maker.change(answer.question.activity) as change:
        scheme = answer.question.scheme
        awards = award(scheme, credits)
        words = [Span(start=0, end=len(first), text=first) for first in answer.text.split()[:1]]
        points = [
            PointResult(
                text=p.text,
                weight=p.weight,
                made=credit,
                awarded=got,
                credit=credit,
                evidence=words if got else (),
            )
            for p, got, credit in zip(scheme.points, awards, credits, strict=True)
        ]
        fields = {"model_version": "test", "reading": b"", "score": 0, "confidence": 1, "priority": 0}
        answer.proposal = None
        change.session.flush()
        answer.proposal = Proposal(
            version=answer.question.version,
            mark=total(scheme, credits),
            out_of=scheme.max_score,
            awards=[point.model_dump(mode="json") for point in points],
            flags=list(flags),
            flagged=bool(flags),
            **fields,
        )
        answer.unscored = False
        owe_grades(change, [answer.submission_id])


class Form(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.fields, self._textarea = {}, None
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "textarea":
            self._textarea = attrs["name"]
            self.fields[self._textarea] = ""
        elif tag == "input" and (attrs.get("type") not in ("radio", "checkbox") or "checked" in attrs):
            self.fields[attrs["name"]] = attrs.get("value", "on")

    def handle_data(self, data):
        if self._textarea:
            self.fields[self._textarea] += data.replace("\n", "\r\n")

    def handle_endtag(self, tag):
        self._textarea = None


def form_of(response):
    return Form(response.text).fields
