"""Filters that put marks, flags, prompts and evidence into words and markup for every page."""

from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise

from flask import Flask, g
from flask_babel import format_datetime, get_locale
from flask_babel import gettext as _
from markupsafe import Markup, escape

from coursework.tables import How, Member
from coursework.typed_values import format_mark
from scoring.flags import Flag
from scoring.records import PointResult
from views.common.markdown import formatted, with_code


def install_filters(app: Flask) -> None:
    app.jinja_env.filters.update(
        marks=format_mark,
        moment=moment,
        formatted=formatted,
        with_code=with_code,
        highlighted=highlighted,
        flag=flag,
        name=name_of,
        how=how_marked,
    )
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.context_processor(lambda: {"visitor": g.get("visitor"), "locale": get_locale()})


def moment(when: datetime) -> Markup:
    """With its zone named; app.js rewrites it in the browser's own."""
    words = format_datetime(when, "d MMM y, HH:mm zzz")
    return Markup('<local-time><time datetime="{}">{}</time></local-time>').format(when.isoformat(), words)


def name_of(member: Member) -> str:
    return member.name or member.email or _("Student %(number)s", number=member.id)


def how_marked(how: How) -> str:
    ways: dict[How, str] = {
        How.SINGLY: _("Singly"),
        How.IDENTICAL: _("As an identical answer"),
        How.GROUP: _("In a group"),
        How.SAMPLE: _("In a blind sample"),
        How.BULK: _("In bulk, unread"),
        How.APPEAL: _("On appeal"),
        How.IMPORTED: _("Imported"),
    }
    return ways[how]


def flag(code: str) -> str:
    """Why a score may be unreliable. Never a claim about the student."""
    reasons: dict[str, str] = {
        Flag.BLANK: _("the answer is blank"),
        Flag.OFF_TOPIC: _("it seems to be about something else"),
        Flag.UNTRANSLATED: _("it seems not to have been translated"),
        Flag.WRONG_LANGUAGE: _("it seems to be in another language"),
        Flag.KEYWORD_LIST: _("it has the right words but may not make a statement"),
        Flag.COPIED_QUESTION: _("it mostly repeats the question"),
        Flag.HEDGED: _("it offers more than one answer"),
        Flag.UNREADABLE: _(
            "a value, formula, term or piece of code in it could not be compared with the scheme's"
        ),
        Flag.SELF_CONTRADICTING: _("it seems to contradict itself"),
        Flag.REVERSED: _("it uses the scheme's words but may say something different"),
        Flag.REPETITIVE: _("it repeats itself"),
        Flag.ODD_CHARACTERS: _("it mixes letters of different alphabets"),
        Flag.ADDRESSES_MARKER: _("it talks about its own mark"),
        Flag.TOO_LONG: _("it is longer than the scorer reads"),
        "unreadable": _("the scorer could not read it"),
        "looks-cut": _("the export may have dropped part of it"),
    }
    return reasons.get(code, _("it is unlike the answers that the scorer knows"))


def highlighted(text: str, points: Sequence[PointResult], near_misses: bool = False) -> Markup:
    """The answer with each point's evidence marked, and numbered so that colour is not the only sign."""
    spans = [
        (span.start, span.end, number, counts, point.weight < 0)
        for number, point in enumerate(points, start=1)
        if (counts := bool(point.made)) or near_misses
        for span in point.evidence
    ]
    edges = sorted({0, len(text), *(edge for span in spans for edge in span[:2])})
    parts = []
    for start, end in pairwise(edges):
        over = [span for span in spans if span[0] <= start and end <= span[1]]
        numbers = " ".join(dict.fromkeys(str(span[2]) for span in over))
        # Where evidence overlaps it comes in pieces, and only a point's last piece shows its number.
        ending = " ".join(dict.fromkeys(str(span[2]) for span in over if span[1] == end))
        # A misconception that was only nearly made must not colour words that earn a point.
        kind = "penalty" if over and max(span[3:] for span in over)[1] else "evidence"
        mark = Markup('<mark class="{}" data-points="{}" data-ending="{}">{}</mark>')
        words = text[start:end]
        parts.append(mark.format(kind, numbers, ending, words) if over else escape(words))
    return Markup("").join(parts)
