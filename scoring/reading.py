"""What the models made of one answer: all that proposing a mark needs, in under a kilobyte or so."""

import json
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

MEANING_SIZE = 384
SPELLING_SIZE = 256
VECTOR_SIZE = MEANING_SIZE + SPELLING_SIZE
TRAITS = 7


@dataclass(frozen=True, slots=True)
class Reading:
    credits: tuple[float, ...]
    """The expected credit for each of `Question.points`, before any teacher's marks."""
    evidence: tuple[tuple[tuple[int, int], ...], ...]
    """For each point, the start and end of each run of matching words."""
    flags: tuple[str, ...]
    traits: tuple[float, ...]
    """Qualities that teachers value differently, such as length and wording close to the scheme's."""
    vector: bytes
    """The answer's meaning and then its spelling, as signed bytes, to find answers that are alike."""

    @classmethod
    def of_nothing(cls, points: int, flags: tuple[str, ...]) -> Self:
        """Earns nothing, and is like no other answer."""
        return cls((0.0,) * points, ((),) * points, flags, (0.0,) * TRAITS, bytes(VECTOR_SIZE))

    def to_bytes(self) -> bytes:
        rest = [self.credits, self.evidence, self.flags, self.traits]
        return self.vector + json.dumps(rest, separators=(",", ":")).encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """Raises ValueError for bytes that `to_bytes` did not write."""
        credits, evidence, flags, traits = json.loads(bytes(data[VECTOR_SIZE:]).decode())
        spans = tuple([tuple([(start, end) for start, end in point]) for point in evidence])
        return cls(tuple(credits), spans, tuple(flags), tuple(traits), bytes(data[:VECTOR_SIZE]))


def packed(vector: NDArray[np.float32]) -> bytes:
    """A vector's direction, a byte for each number."""
    scaled = np.rint(vector * (127 / max(float(np.abs(vector).max()), 1e-9)))
    return bytes(scaled.astype(np.int8))
