"""Whether a student's value is the teacher's, once converted and rounded."""

from fractions import Fraction
from typing import NamedTuple

from scoring.exact.quantities.amounts import CLOCK, MONEY, RATIO, Value
from scoring.exact.quantities.units import PERCENT, Unit, convert
from scoring.text.numbers import Number

# The most that a rounding may change a value by: to one figure, to a whole number, and otherwise.
SLIGHT = Fraction(5, 1000)
TO_WHOLE = Fraction(12, 1000)
ORDINARY = Fraction(2, 100)
ROUGH = Fraction(5, 100)

Bounds = tuple[Fraction, Fraction] | None


class Leeway(NamedTuple):
    bounds: Bounds = None
    """In the teacher's unit. With these, no rounding is allowed for."""
    is_rough: bool = False
    """The teacher wrote "about"."""
    needs_unit: bool = False
    widest_step: Fraction | None = None
    """What an answer's last digit may be worth, as a multiple of the teacher's last."""


_USUAL = Leeway()


def agrees(wanted: Value, given: Value, leeway: Leeway = _USUAL) -> bool:
    """A unit left off is forgiven, unless it is required. A wrong one never is."""
    if {wanted.unit, given.unit} & {CLOCK, RATIO}:
        return (wanted.unit, wanted.number.value, wanted.rest) == (given.unit, given.number.value, given.rest)
    if not given.unit and wanted.unit and leeway.needs_unit:
        return False
    return any(_fits(wanted, given.number, units, leeway) for units in _unit_pairs(wanted, given))


def measures_the_same(first: Value, second: Value) -> bool:
    if not first.unit or not second.unit:
        return {first.unit, second.unit} <= {(), PERCENT}
    return convert(Fraction(1), first.unit, second.unit) is not None


def _unit_pairs(wanted: Value, given: Value) -> list[tuple[Unit, Unit]]:
    if wanted.unit and given.unit:
        return [(wanted.unit, given.unit)]
    as_written: list[tuple[Unit, Unit]] = [((), ())]
    if PERCENT not in (wanted.unit, given.unit):
        return as_written
    # 25 may be 25%, but a chance of 0.25 is not 0.25%.
    is_share = not wanted.unit and abs(wanted.number.value) <= 1
    return [(wanted.unit, given.unit), *as_written * (not is_share)]


def _fits(wanted: Value, given: Number, units: tuple[Unit, Unit], leeway: Leeway) -> bool:
    value, step = wanted.number
    low, high = (convert(end, *units) for end in leeway.bounds or (value, value + step))
    if low is None or high is None:
        return False
    if leeway.bounds:
        return low <= given.value <= high
    if low == given.value:
        return True
    converted = Number(low, high - low)
    if (
        not low
        or not given.value
        or (leeway.widest_step and given.step > leeway.widest_step * converted.step)
    ):
        return False
    is_money = any(name in MONEY for name, _ in wanted.unit)
    is_count = not wanted.unit or wanted.unit[0][0] in ("BC", "AD")
    if (is_money and given.step <= 1 and max(step, given.step) == 1) and not leeway.is_rough:
        return False
    if is_count and step == 1 and (not leeway.is_rough or 1000 <= value <= 2100):
        return False
    change = abs(given.value - low) / abs(low)
    if leeway.is_rough:
        return change <= ROUGH and (
            _rounds_to(low, _coarsest(given)) or _rounds_to(given.value, _coarsest(converted))
        )
    if converted.step > given.step:
        most = SLIGHT if abs(value) < 10 * step else TO_WHOLE if step == 1 else ORDINARY
        return _rounds_to(given.value, converted) and change <= most
    if _rounds_to(low, given):
        most = SLIGHT if abs(given.value) < 10 * given.step else ORDINARY if given.step == 1 else ROUGH
        return change <= most
    return given.step >= 1 and _rounds_to(low, _coarsest(given)) and change <= SLIGHT


def _rounds_to(value: Fraction, rounded: Number) -> bool:
    gap = abs(value) - abs(rounded.value)
    return (value < 0) == (rounded.value < 0) and -rounded.step <= 2 * gap < rounded.step


def _coarsest(number: Number) -> Number:
    """With the noughts at its end taken as rounding."""
    value, step = number
    while step and value % (10 * step) == 0:
        step *= 10
    return Number(value, step)
