import numpy as np
import pytest
from scipy.special import expit

from scoring.training.regression import FOLDS, FeatureTable, cross_validate


def test_the_weights_behind_the_marks_are_found_with_the_penalty_that_suits_them():
    values = np.random.default_rng(0).normal(3, 2, size=(300, 2))
    table = FeatureTable(
        names=["recall"],
        values=values,
        targets=expit(values @ [0.8, -0.5] - 1),
        shares=np.ones(300),
        folds=np.arange(300) % FOLDS,
        named_penalty=0,
    )
    *held_out, final = cross_validate(table, penalties=(1000, 0), report=lambda line: None)
    assert len(held_out) == FOLDS
    assert (final.bias, final.named["recall"], *final.probe) == pytest.approx((-1, 0.8, -0.5), abs=0.01)
