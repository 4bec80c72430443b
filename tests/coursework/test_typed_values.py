from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coursework.typed_values import format_mark, parse_mark


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.decimals(-999_999, 999_999, places=6), st.sampled_from(".,"))
def test_a_mark_as_shown_is_read_back_with_either_decimal_sign(mark, sign):
    assert parse_mark(format_mark(mark).replace(".", sign)) == mark


@pytest.mark.parametrize(
    ("typed", "mark"), [(" 2 ", "2"), (",5", "0.5"), ("3.", "3"), ("+1", "1"), ("0.33333349", "0.333333")]
)
def test_marks_as_people_type_them(typed, mark):
    assert parse_mark(typed) == Decimal(mark)


@pytest.mark.parametrize("typed", ["", ".", "two", "NaN", "inf", "1e9", "1,000.5", "1_0", "1234567"])
def test_anything_else_is_no_mark(typed):
    assert parse_mark(typed) is None
