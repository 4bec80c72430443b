"""When a point counts as made: by its credit, even if a cap leaves it no marks; or by its marks."""

from scoring.records import PointResult


def is_made(credit: float) -> bool:
    return credit >= 0.75


def is_half_made(credit: float) -> bool:
    """Enough to show the words that make it, and for Insight to count it."""
    return credit >= 0.5


def is_earned(point: PointResult) -> bool:
    return 0 < point.weight <= point.awarded
