from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exchange.formats.tolerances import format_tolerance, read_tolerance
from scoring.records import Exactness
from tests.exactness import rules


@pytest.mark.parametrize(
    ("typed", "mark", "amount", "is_percent"),
    [
        ("0.5", ",", "0.5", False),
        ("± 0,5", ".", "0.5", False),
        ("+/-2,5 %", ",", "2.5", True),
        ("1,125", ",", "1.125", False),
        ("0,125", ".", "0.125", False),
        ("1e7", ".", "10000000", False),
        ("2E-21", ".", "2e-21", False),
    ],
)
def test_either_decimal_mark_is_read(typed, mark, amount, is_percent):
    assert read_tolerance(typed, mark) == Exactness(tolerance=Decimal(amount), is_percent=is_percent)


@pytest.mark.parametrize(
    ("typed", "mark"), [("1,000", "."), ("1.000", ","), ("1,000.5", "."), ("1 000", ",")]
)
def test_thousands_are_never_taken_for_decimals(typed, mark):
    assert read_tolerance(typed, mark) is None


@pytest.mark.parametrize("typed", ["", ".", "%", "-1", "5 kW", "nan", "1e999", "1e-999", "2%%"])
def test_anything_else_is_no_tolerance(typed):
    assert read_tolerance(typed) is None


@settings(derandomize=True, deadline=None)
@given(rule=rules.filter(lambda rule: rule.tolerance is not None), mark=st.sampled_from(".,"))
def test_what_is_shown_reads_back_the_same(rule, mark):
    back = read_tolerance(format_tolerance(rule, mark), mark)
    assert (back.tolerance, back.is_percent) == (rule.tolerance, rule.is_percent)
