"""The visitor's language and time zone."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

from flask import Flask, g
from flask_babel import Babel, get_translations
from markupsafe import Markup

TIMEZONES = available_timezones()


def install_locales(app: Flask) -> None:
    catalogues = Path(app.root_path, "translations").glob("*/LC_MESSAGES/messages.mo")
    shipped = [catalogue.parts[-3] for catalogue in catalogues]
    Babel(app, locale_selector=partial(_locale, shipped), timezone_selector=visitor_timezone)
    app.jinja_env.globals["_"] = partial(_gettext, bool(shipped))


def _gettext(has_translations: bool, text: str, /, **values: object) -> Markup:
    """As Jinja's own, whose layers of calls take a third of the time that a page is drawn in."""
    words = Markup(get_translations().gettext(text) if has_translations else text)
    return words % values if "%" in words else words


def _locale(shipped: Sequence[str]) -> str:
    """The translation for the LMS's locale or its language; failing that, which English, for dates."""
    asked = (g.visitor.visit.locale or "" if "visitor" in g else "").lower().replace("-", "_")
    known = {name.lower(): name for name in (*shipped, "en_US")}
    return known.get(asked) or known.get(asked.partition("_")[0], "en_GB")


def visitor_timezone() -> ZoneInfo:
    name = g.visitor.visit.timezone if "visitor" in g else None
    return ZoneInfo(name if name and name in TIMEZONES else "UTC")
