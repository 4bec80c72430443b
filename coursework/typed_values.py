"""Text and marks as people type them into a page, and marks as pages show them."""

import re
from decimal import Decimal

from runtime.database import MARK_PLACES

MARK = re.compile(r"[+-]?(\d{1,6}([.,]\d*)?|[.,]\d+)")


def storable(text: str) -> str:
    # PostgreSQL cannot store a NUL, and browsers send each line break as two characters.
    return text.replace("\0", "").replace("\r\n", "\n")


def parse_mark(text: str) -> Decimal | None:
    """A number with a decimal point or a decimal comma, to as many places as are stored; else None."""
    text = text.strip()
    if not MARK.fullmatch(text):
        return None
    mark = Decimal(text.replace(",", "."))
    return mark if mark == round(mark, MARK_PLACES) else round(mark, MARK_PLACES)


def format_mark(mark: Decimal) -> str:
    """2.5 and 10, never 2.500000 or 1E+1."""
    return f"{mark.normalize() + 0:f}"
