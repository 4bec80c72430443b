import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from scoring.evaluation.agreement import MarkPair, agreement


def pairs(first, second, maximum=4):
    return [MarkPair(a, round(a), b, round(b), maximum) for a, b in zip(first, second, strict=True)]


def kappa_from_table(first, second):
    observed = np.histogram2d(first, second, bins=np.arange(6) - 0.5)[0]
    by_chance = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / observed.sum()
    weights = np.subtract.outer(np.arange(5), np.arange(5)) ** 2
    return 1 - (weights * observed).sum() / (weights * by_chance).sum()


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), max_size=20))
def test_measures_match_their_definitions(marks):
    first, second = zip((0, 1), (4, 3), *marks, strict=True)
    found = agreement(pairs(first, second))
    assert found.spearman == pytest.approx(stats.spearmanr(first, second).statistic, abs=1e-9)
    assert found.pearson == pytest.approx(stats.pearsonr(first, second).statistic, abs=1e-9)
    assert found.kappa == pytest.approx(kappa_from_table(first, second), abs=1e-9)


def test_error_takes_exact_marks_and_accuracy_those_on_the_step():
    found = agreement(pairs([3.8, 2, 4, 0], [4, 1, 3, 0]))
    assert found.rmse == pytest.approx((2.04 / 4) ** 0.5)
    assert (found.accuracy, found.two_way) == (0.5, 0.75)


def test_undefined_measures_are_none():
    found = agreement(pairs([4, 4], [4, 4]))
    assert (found.spearman, found.pearson, found.kappa, found.accuracy) == (None, None, None, 1)
    assert agreement([]).rmse is None


def test_questions_of_different_sizes_do_not_make_a_correlation():
    mixed = pairs([0.6, 1], [1, 0.6], maximum=1) + pairs([60, 100], [100, 60], maximum=100)
    assert agreement(mixed).pearson == pytest.approx(-1)
