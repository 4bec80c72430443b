"""Readings of the examples by weights that were fitted without their topic, and how well they agree."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from scoring.reading import Reading
from scoring.training.examples import Example


class HeldOut(NamedTuple):
    example: Example
    reading: Reading


def report_figures(title: str, held_out: Sequence[HeldOut], report: Callable[[str], None]) -> None:
    groups = defaultdict(list)
    for example, reading in held_out:
        own = zip(example.credits, reading.credits, reading.wholes or reading.credits, strict=True)
        for point, row in zip(example.question.points, own, strict=True):
            groups[example.origin if point.weight >= 0 else "misconceptions"].append(row)
    for origin, rows in groups.items():
        given, credits, wholes = np.array(rows).T
        two_way, pearson = np.mean((given > 0.75) == (wholes > 0.5)), np.corrcoef(given, credits)[0, 1]
        report(f"{title}: two-way {two_way:.3f}, Pearson {pearson:.3f} on {len(rows):,} points, {origin}")
