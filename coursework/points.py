"""How much credit for a point counts as having made it, whether or not a cap or a group leaves it marks."""


def is_made(credit: float) -> bool:
    return credit >= 0.75


def is_half_made(credit: float) -> bool:
    """Enough to show the words that make it, and for Insight to count it."""
    return credit >= 0.5
