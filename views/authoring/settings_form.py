"""The settings form: from an activity's choices to what its fields show, and back."""

from collections.abc import Mapping
from dataclasses import asdict
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from flask_babel import gettext as _

from coursework.authoring.limits import MAX_PROMPT
from coursework.authoring.settings import ActivitySettings
from coursework.tables import Passback
from views.common.fields import Checker, tidy
from views.common.filters import TIMEZONES, visitor_timezone

MAX_TITLE = 200
MAX_ATTEMPTS = 100
MAX_APPEAL_DAYS = 365
MAX_APPEALS = 100
YEARS = range(2000, 2200)


def shown(choices: ActivitySettings) -> dict[str, str]:
    zone = visitor_timezone()
    fields = {
        name: "" if value is None or value is False else str(value) for name, value in asdict(choices).items()
    }
    if choices.due_at:
        fields["due_at"] = f"{choices.due_at.astimezone(zone):%Y-%m-%dT%H:%M}"
        fields["due_moment"] = choices.due_at.isoformat()
    return fields | {"zone": zone.key, "seen": choices.digest}


def passback_in(typed: str | None) -> Passback | None:
    return next((choice for choice in Passback if choice == typed), None)


def chosen(form: Mapping[str, str], finishing: bool) -> ActivitySettings:
    def typed(name: str) -> str:
        return tidy(form.get(name, ""))

    check = Checker()
    if not typed("title"):
        check.fault("title", _("Give the activity a title."))
    if finishing and passback_in(typed("passback")) is None:
        check.fault("passback", _("Choose what happens to grades before you approve them."))
    choices = ActivitySettings(
        title=check.text("title", " ".join(typed("title").split()), _("Title"), MAX_TITLE),
        instructions=check.text("instructions", typed("instructions"), _("Instructions"), MAX_PROMPT),
        passback=passback_in(typed("passback")),
        show_provisional=bool(typed("show_provisional")),
        takes_answers=bool(typed("takes_answers")),
        attempts=check.whole("attempts", typed("attempts"), _("Attempts"), 1, MAX_ATTEMPTS),
        due_at=due_in(check, typed("due_at"), typed("zone")),
        accepts_late=bool(typed("accepts_late")),
        assistants_approve=bool(typed("assistants_approve")),
        appeal_days=check.whole("appeal_days", typed("appeal_days"), _("Days to ask"), 0, MAX_APPEAL_DAYS),
        appeal_cap=check.whole("appeal_cap", typed("appeal_cap"), _("Requests each"), 0, MAX_APPEALS),
    )
    check.finish()
    return choices


def due_in(check: Checker, typed: str, zone: str) -> datetime | None:
    if not typed:
        return None
    if zone not in TIMEZONES:
        check.fault("due_at", _("Due date: your time zone is not one that Markalign knows."))
        return None
    try:
        local = datetime.strptime(typed, "%Y-%m-%dT%H:%M").replace(tzinfo=ZoneInfo(zone))
    except ValueError:
        local = None
    if local is None or local.year not in YEARS:
        check.fault("due_at", _("Due date: give a date, with a four-digit year, and a time."))
        return None
    return local.astimezone(UTC)
