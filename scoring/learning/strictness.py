"""What is kept of a question's marks, to carry over to the same teacher's other questions."""

import numpy as np
from pydantic import ValidationInfo, field_validator

from scoring.reading import TRAITS
from scoring.records import Record

# A constant for strictness, the proposal's own log odds, and the traits.
PREFERENCES = 2 + TRAITS


class Strictness(Record):
    """What one question's marks say about their teacher. It holds nothing of any answer."""

    marks: int = 0
    pull: tuple[float, ...] = (0.0,) * PREFERENCES
    weight: tuple[float, ...] = (0.0,) * PREFERENCES**2
    """With `pull`, a Gaussian likelihood for the teacher's preferences, in information form."""
    part_marks: float = 0
    """How many points were given a part of their marks."""
    expected_part_marks: float = 0
    say: dict[str, tuple[float, float]] = {}  # noqa: RUF012
    """By language model: a pull and a weight for the say that it deserves."""

    @field_validator("pull", "weight")
    @classmethod
    def _for_every_preference(cls, stored: tuple[float, ...], field: ValidationInfo) -> tuple[float, ...]:
        """Another release may have known more traits or fewer. What it learnt of the rest still holds."""
        sides = 1 if field.field_name == "pull" else 2
        known = np.reshape(stored, (round(len(stored) ** (1 / sides)),) * sides)
        return tuple(np.pad(known, (0, PREFERENCES))[(slice(PREFERENCES),) * sides].ravel().tolist())
