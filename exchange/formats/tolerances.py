"""A quantity's tolerance as a teacher types it, in the editor or in a file."""

import re

from pydantic import ValidationError

from scoring.records import Exactness

_TOLERANCE = re.compile(r"(?:±|\+/?-)?\s*+(?P<number>[\d.,]{1,50}(?:[eE][+-]?\d{1,3})?)\s*+(?P<percent>%)?")
_MAY_BE_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def read_tolerance(typed: str, decimal_mark: str = ".") -> Exactness | None:
    """From "0.5", "±0,5", "1e-21" or "2%". Either decimal mark will do, unless it could part thousands."""
    found = _TOLERANCE.fullmatch(typed.strip())
    if not found or (_MAY_BE_THOUSANDS.fullmatch(found["number"]) and decimal_mark not in typed):
        return None
    try:
        return Exactness(tolerance=found["number"].replace(",", "."), is_percent=bool(found["percent"]))
    except ValidationError:
        return None


def format_tolerance(rule: Exactness, decimal_mark: str = ".") -> str:
    if rule.tolerance is None:
        return ""
    amount = rule.tolerance.normalize()
    number = f"{amount:f}" if -7 < amount.adjusted() < 7 else f"{amount:e}"
    return number.replace(".", decimal_mark) + "%" * rule.is_percent
