import numpy as np
import pytest
from scipy.special import expit

from scoring.training.regression import FOLDS, fit_logistic, fit_probes

VALUES = np.random.default_rng(0).normal(3, 2, size=(300, 2))


def test_the_weights_behind_the_marks_are_found():
    rows = [{"recall": first, "cosine": second} for first, second in VALUES]
    fitted = fit_logistic(["recall", "cosine"], rows, expit(VALUES @ [0.8, -0.5] - 1), np.ones(300), 0)
    assert (fitted.bias, *fitted.named.values()) == pytest.approx((-1, 0.8, -0.5), abs=0.01)


def test_a_folds_probe_learns_nothing_from_that_fold():
    folds = np.arange(300) % FOLDS
    vectors = np.c_[VALUES, folds == 0].astype(np.float32)
    # Only the first fold rewards the second value.
    targets = VALUES[:, 0] + 5 * (VALUES[:, 1] - 3) * (folds == 0)
    first, *_, final = fit_probes("meaning", vectors, targets, np.ones(300), folds, 0.001)
    assert first.weights[:2] == pytest.approx((1, 0), abs=0.01)
    assert final.weights[1] > 0.5
