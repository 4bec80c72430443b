"""Compares expressions by their values at fixed points, so that the work is bounded and repeatable."""

from collections.abc import Iterator, Mapping
from functools import cache
from random import Random
from threading import Lock
from typing import Any

from scoring.exact.algebra.trees import Node, UnreadableError
from scoring.text.caches import text_cache

Number = Any
"""One of mpmath's, real or complex."""

DIGITS = 50
TOLERANCE = 1e-25
LARGEST_BITS = 2000
LARGEST_FACTORIAL = 200
# The points spread over these sizes, so that ln(x - 20) and √(1 - x²) are real at some.
SIZES = (1, 2, 0.5, 3, 5, 0.3, 1.5, 9, 0.8, 30, 0.1, 4)
FEWEST_POINTS = 3
_ANGLES = frozenset(("sin", "cos", "tan", "sec", "csc", "cot"))
# mpmath changes its precision and fills its caches as it works.
_WORKING = Lock()


@cache
def _arithmetic() -> Any:
    from mpmath import MPContext

    context = MPContext()
    context.dps = DIGITS
    return context


def value_at(node: Node, point: Mapping[str, Number]) -> Number | None:
    """None where it is undefined or too large."""
    with _WORKING:
        try:
            return _value(node, point, _arithmetic())
        except (ArithmeticError, ValueError):
            return None


def exactly(node: Node) -> Number | None:
    """The value of one that has no letters."""
    return None if node.letters else samples(node)[0]


@text_cache(maxsize=1024)
def samples(node: Node, is_signed: bool = False) -> tuple[Number | None, ...]:
    """Letters are positive unless `is_signed`, as lengths and masses are."""
    if not node.letters:
        return (value_at(node, {}),) * len(SIZES)
    return tuple(value_at(node, point) for point in _points(node.letters, is_signed))


def _points(letters: frozenset[str], is_signed: bool) -> Iterator[dict[str, float]]:
    for at, size in enumerate(SIZES):
        draws = {letter: Random(f"{letter} {at}") for letter in letters}
        yield {
            letter: size * draw.uniform(0.4, 1.2) * (-1 if is_signed and (at + ord(letter[0])) % 2 else 1)
            for letter, draw in draws.items()
        }


def is_close(first: Number, second: Number) -> bool:
    if first == second:
        return True
    gap, size = abs(first - second), min(abs(first), abs(second))
    return bool(gap <= TOLERANCE * size or (size == 0 and gap < TOLERANCE**1.8))


def is_real(value: Number | None) -> bool:
    return value is not None and bool(abs(value.imag) <= TOLERANCE * abs(value))


def are_equal(first: Node, second: Node) -> bool:
    if "list" in (first.kind, second.kind):
        is_alike = first.kind == second.kind and len(first.args) == len(second.args)
        return is_alike and all(map(are_equal, first.args, second.args))
    return first == second or all(is_close(a, b) for a, b in _pairs(first, second))


def differ_by_constant(first: Node, second: Node) -> bool:
    (a, b), *others = _pairs(first, second)
    return all(is_close(c + b, d + a) for c, d in others)


def ratio(first: Node, second: Node) -> Number | None:
    """The constant, other than zero, that the first is of the second."""
    pairs = _pairs(first, second)
    if any(is_close(value, 0) for pair in pairs for value in pair):
        return None
    found, *others = (a / b for a, b in pairs)
    return found if all(is_close(found, other) for other in others) else None


def _pairs(first: Node, second: Node) -> list[tuple[Number, Number]]:
    """Where both are real, if that is often enough, since ln(x²) is 2 ln x only there."""
    is_signed = first.has("abs") or second.has("abs")
    both = zip(samples(first, is_signed), samples(second, is_signed), strict=True)
    defined = [(a, b) for a, b in both if a is not None and b is not None]
    real = [(a, b) for a, b in defined if is_real(a) and is_real(b)]
    if len(defined) < FEWEST_POINTS:
        raise UnreadableError
    return real if len(real) >= FEWEST_POINTS else defined


def _value(node: Node, point: Mapping[str, Number], mp: Any) -> Number:
    if node.kind == "number":
        return mp.mpf(node.text)
    if node.kind == "letter":
        return mp.mpmathify(point[node.text])
    if node.kind == "constant":
        return +{"π": mp.pi, "e": mp.e, "i": mp.j, "∞": mp.inf}[node.text]
    args = [_value(arg, point, mp) for arg in node.args]
    if node.kind == "minus":
        return -args[0]
    if node.kind == "function" and node.text in _ANGLES and node.args[0].has("degrees"):
        args = [mp.radians(args[0])]
    found = _operation(node.text if node.kind == "function" else node.kind, args, mp)
    if not mp.isfinite(found) or (found and abs(mp.mag(found)) > LARGEST_BITS):
        raise OverflowError
    return found


def _operation(name: str, args: list[Number], mp: Any) -> Number:
    first = args[0]
    match name:
        case "sum":
            total = mp.fsum(args)
            # What is left when terms cancel is only rounding.
            return total if abs(total) > TOLERANCE**1.8 * max(map(abs, args)) else mp.zero
        case "product" | "degrees":
            return mp.fprod(args)
        case "inverse":
            return 1 / first
        case "power":
            return _power(first, args[1], mp)
        case "sqrt" | "cbrt" | "root":
            degree = args[1] if name == "root" else mp.mpf(2 if name == "sqrt" else 3)
            is_odd = not first.imag and first.real < 0 and degree.real % 2 == 1
            return -_power(-first, 1 / degree, mp) if is_odd else _power(first, 1 / degree, mp)
        case "ln" | "log":
            return mp.ln(first) / (1 if name == "ln" else mp.ln([*args, 10][1]))
        case "abs":
            return abs(first)
    # What remains is mpmath's under the same name, unless it is a list or a derivative left undone.
    if (
        name in ("list", "either")
        or "/" in name
        or abs(first) > (LARGEST_FACTORIAL if name == "factorial" else LARGEST_BITS)
    ):
        raise OverflowError
    return getattr(mp, name)(first)


def _power(base: Number, exponent: Number, mp: Any) -> Number:
    if abs(exponent) > 10 * LARGEST_BITS:
        raise OverflowError
    return mp.power(base, exponent)
