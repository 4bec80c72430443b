"""Filters that put marks, flags, prompts and evidence into words and markup for every page."""

from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache, partial
from itertools import pairwise
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

import nh3
from flask import Flask, g
from flask_babel import Babel, format_datetime, get_locale, get_translations
from flask_babel import gettext as _
from latex2mathml.converter import convert as latex_to_mathml
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin

from coursework.tables import Member
from coursework.typed import format_mark
from scoring.flags import Flag
from scoring.records import PointResult

TIMEZONES = available_timezones()
MATHML = {"math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mfrac", "msqrt", "mroot", "mstyle", "mover"}
MATHML |= {"munder", "munderover", "msub", "msup", "msubsup", "mtable", "mtr", "mtd"}


def install_wording(app: Flask) -> None:
    catalogues = Path(app.root_path, "translations").glob("*/LC_MESSAGES/messages.mo")
    shipped = [catalogue.parts[-3] for catalogue in catalogues]
    Babel(app, locale_selector=partial(_locale, shipped), timezone_selector=visitor_timezone)
    app.jinja_env.filters.update(
        marks=format_mark,
        moment=moment,
        formatted=formatted,
        highlighted=highlighted,
        flag=flag,
        name=name_of,
    )
    app.jinja_env.globals["_"] = _translated
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.context_processor(lambda: {"visitor": g.get("visitor"), "locale": get_locale()})


def _locale(shipped: Sequence[str]) -> str:
    """The translation for the LMS's locale or its language; failing that, which English, for dates."""
    asked = (g.visitor.visit.locale or "" if "visitor" in g else "").lower().replace("-", "_")
    known = {name.lower(): name for name in (*shipped, "en_US")}
    return known.get(asked) or known.get(asked.partition("_")[0], "en_GB")


def _translated(message: str, **values: object) -> Markup:
    """As Jinja's own `_`, which finds the catalogue afresh for each of a page's dozens of messages."""
    catalogue = g.get("catalogue") or g.setdefault("catalogue", get_translations())
    words = catalogue.gettext(message)
    return Markup(words) % values if "%" in words else Markup(words)


def visitor_timezone() -> ZoneInfo:
    name = g.visitor.visit.timezone if "visitor" in g else None
    return ZoneInfo(name if name and name in TIMEZONES else "UTC")


def moment(when: datetime) -> Markup:
    """With its zone named; app.js rewrites it in the browser's own."""
    words = format_datetime(when, "d MMM y, HH:mm zzz")
    return Markup('<local-time><time datetime="{}">{}</time></local-time>').format(when.isoformat(), words)


def name_of(member: Member) -> str:
    return member.name or member.email or _("Student %(number)s", number=member.id)


def flag(code: str) -> str:
    """Why a score may be unreliable. Never a claim about the student."""
    reasons: dict[str, str] = {
        Flag.BLANK: _("the answer is blank"),
        Flag.OFF_TOPIC: _("it seems to be about something else"),
        Flag.WRONG_LANGUAGE: _("it seems to be in another language"),
        Flag.KEYWORD_LIST: _("it has the right words but may not make a statement"),
        Flag.COPIED_QUESTION: _("it mostly repeats the question"),
        Flag.HEDGED: _("it offers more than one answer"),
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
        (span.start, span.end, number, point.weight < 0)
        for number, point in enumerate(points, start=1)
        if near_misses or point.awarded or point.credit >= 0.5
        for span in point.evidence
    ]
    edges = sorted({0, len(text), *(edge for span in spans for edge in span[:2])})
    parts = []
    for start, end in pairwise(edges):
        over = [span for span in spans if span[0] <= start and end <= span[1]]
        numbers = " ".join(dict.fromkeys(str(span[2]) for span in over))
        # Where evidence overlaps it comes in pieces, and only a point's last piece shows its number.
        ending = " ".join(dict.fromkeys(str(span[2]) for span in over if span[1] == end))
        kind = "penalty" if any(span[3] for span in over) else "evidence"
        mark = Markup('<mark class="{}" data-points="{}" data-ending="{}">{}</mark>')
        words = text[start:end]
        parts.append(mark.format(kind, numbers, ending, words) if over else escape(words))
    return Markup("").join(parts)


def _mathml(latex: str, options: dict[str, Any]) -> str:
    try:
        return latex_to_mathml(latex, display="block" if options["display_mode"] else "inline")
    except Exception:  # Its errors share no base class, and a typo must not take the page down.
        return str(Markup("<code>{}</code>").format(latex))


MARKDOWN = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table")
MARKDOWN.disable(["image", "heading", "lheading"])
MARKDOWN.use(dollarmath_plugin, allow_space=False, allow_digits=False, allow_labels=False, renderer=_mathml)


@lru_cache(maxsize=2048)
def formatted(source: str) -> Markup:
    """A prompt's Markdown, code and $maths$, as safe HTML."""
    attributes = {"a": {"href"}, "ol": {"start"}, "math": {"display"}, "mi": {"mathvariant"}}
    html = nh3.clean(
        MARKDOWN.render(source),
        tags=nh3.ALLOWED_TAGS | MATHML,
        attributes=attributes,
        set_tag_attribute_values={"a": {"target": "_blank"}},
    )
    return Markup(html)
