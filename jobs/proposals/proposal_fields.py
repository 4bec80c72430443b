"""The scorer's result, as a proposal stores it."""

from decimal import Decimal
from typing import Any

from jobs.proposals.reader import UNREADABLE
from scoring import records

LOOKS_CUT = "looks-cut"


def proposal_fields(result: records.Result, looks_cut: bool) -> dict[str, Any]:
    unreadable = UNREADABLE in result.flags
    flags = [UNREADABLE] if unreadable else [*map(str, result.flags), *([LOOKS_CUT] if looks_cut else [])]
    return {
        "mark": Decimal(result.proposed),
        "awards": [point.model_dump(mode="json") for point in result.points],
        "score": result.score,
        "confidence": 0.0 if unreadable else result.confidence,
        "priority": result.priority,
        "flags": flags,
        "flagged": bool(flags),
    }
