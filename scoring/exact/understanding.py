"""Which exact things a teacher's wording holds."""

from scoring.exact.parts import Context, Part


def understand(wording: str, context: Context) -> list[Part]:
    """In order, and none overlapping. Empty for a wording that is judged by its meaning alone."""
    return []
