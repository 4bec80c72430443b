"""What the exact judge's finding means for a point's credit. Loads no library."""

from typing import NamedTuple

from scoring.findings import PointFinding


class CreditRange(NamedTuple):
    least: float = 0
    most: float = 1


def credit_range(finding: PointFinding | None) -> CreditRange:
    """The other judges have a say only within it. Where it is narrow, the slow ones are not asked."""
    return CreditRange()
