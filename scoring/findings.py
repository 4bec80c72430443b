"""What each judge found in one answer. Findings are stored, so weighing them afresh runs no model."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum

from pydantic import ConfigDict, TypeAdapter

Spans = tuple[tuple[int, int], ...]


class Stage(IntEnum):
    """Judges of a later stage are slower, and read only what the earlier ones leave open."""

    QUICK = 1
    CLOSE = 2
    LANGUAGE_MODEL = 3


class JudgeName(StrEnum):
    ALIGNMENT = "alignment"
    EXACT = "exact"
    REVERSAL = "reversal"
    FLAGGING = "flagging"
    ENTAILMENT = "entailment"
    CLOSE_READING = "close-reading"
    LANGUAGE_MODEL = "language-model"


@dataclass(frozen=True, slots=True)
class PointFinding:
    values: Mapping[str, float]
    spans: Spans = ()
    """The start and end of the answer's words that it rests on."""
    texts: tuple[str, ...] = ()
    """Tidied for a later judge, whose process then needs none of this one's models."""
    basis: str = ""
    """A slow judge's digest of what it read, so that an edit to another point does not repeat the work."""


@dataclass(frozen=True, slots=True)
class Finding:
    points: tuple[PointFinding | None, ...] = ()
    """For each of `Question.points`. None where the judge did not read it."""
    values: Mapping[str, float] = field(default_factory=dict)
    """About the answer as a whole."""
    flags: tuple[str, ...] = ()
    vector: bytes = b""
    version: str = ""
    """Of the judge, and of what it read in the question."""


Findings = Mapping[str, Finding]
"""By the judge's name."""

_STORED = TypeAdapter(dict[str, Finding], config=ConfigDict(ser_json_bytes="base64", val_json_bytes="base64"))


def point_finding(findings: Findings, judge: str, point: int) -> PointFinding | None:
    points = findings[judge].points if judge in findings else ()
    return points[point] if point < len(points) else None


def to_bytes(findings: Findings) -> bytes:
    return zlib.compress(_STORED.dump_json(dict(findings), exclude_defaults=True))


def from_bytes(data: bytes) -> Findings:
    return _STORED.validate_json(zlib.decompress(data))
