"""Learns from a teacher's decisions on single points."""

import numpy as np

from scoring.arrays import Doubles
from scoring.learning.likeness import likeness
from scoring.learning.reading_table import ReadingTable
from scoring.weights import LearningParameters


def point_credits(
    table: ReadingTable, decided: ReadingTable, decisions: Doubles, parameters: LearningParameters
) -> Doubles:
    """Credits moved towards the teacher's decisions on alike answers. NaN marks an undecided point."""
    credits = table.credits.copy()
    known = ~np.isnan(decisions)
    among, towards = (likeness(each, decided, parameters) + parameters.question for each in (decided, table))
    # One linear step, at the noise of an even chance, so that points decided together share one solution.
    for rows in np.unique(known.T, axis=0):
        points = np.flatnonzero((rows == known.T).all(axis=1))
        noisy = among[np.ix_(rows, rows)] + 4 * parameters.dispersion * np.eye(rows.sum())
        misses = (decisions - decided.credits)[np.ix_(rows, points)]
        credits[:, points] += towards[:, rows] @ np.linalg.solve(noisy, misses)
    return np.clip(credits, 0, 1)
