"""Whether two equations, or two inequalities, say the same."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from scoring.exact.algebra.polynomials import have_same_zeros, sign_changes
from scoring.exact.algebra.statements import Statement
from scoring.exact.algebra.trees import Node, UnreadableError, difference, minus, number, substituted
from scoring.exact.algebra.values import are_equal, differ_by_constant, exactly, is_real, ratio, value_at

# Bounds are found in floating point, so a test at one allows this much.
NEAR = 1e-11
MOST_BOUNDS = 24
_MIRRORED = {">": "<", "≥": "≤"}
_SIGNS = {"<": (-1,), "≤": (-1, 0), "=": (0,), "≠": (-1, 1)}
_ELSEWHERE = (-1000.37, -31.7, -7.3, -2.6, -0.43, 0.37, 1.7, 4.3, 11.9, 53.1, 1000.73)


def are_same_equation(first: Statement, second: Statement) -> bool:
    if first.letters != second.letters or not first.relations or not second.relations:
        return False
    one, other = (difference(each.sides[0], each.sides[-1]) for each in (first, second))
    if differ_by_constant(one, number(0)):
        return are_equal(one, other)
    if ratio(one, other) is not None or have_same_zeros(one, other):
        return True
    # Squaring both sides, or taking logarithms, is beyond fractions of polynomials.
    undone = [each for each in (first, second) if each.subject and each.value.has("function", "e")]
    return bool(undone) and all(_satisfies(each, second if each is first else first) for each in undone)


def _satisfies(solved: Statement, other: Statement) -> bool:
    left, right = (substituted(other.sides[at], {solved.subject or "": solved.value}) for at in (0, -1))
    return are_equal(left, right)


def are_same_region(first: Sequence[Statement], second: Sequence[Statement]) -> bool:
    """Each is one inequality, or several that "and" and "or" link."""
    letters = {letter for each in (*first, *second) for letter in each.letters}
    if len(letters) != 1:
        one, other = ([c for each in group for c in _comparisons(each)] for group in (first, second))
        is_linked_alike = _is_either(first) == _is_either(second)
        return is_linked_alike and _covers(one, other) and _covers(other, one)
    (letter,) = letters
    bounds = sorted({bound for each in (*first, *second) for bound in _bounds(each)})
    if len(bounds) > MOST_BOUNDS:
        raise UnreadableError
    beside = [bound + side * 1e-6 * (abs(bound) or 1e-9) for bound in bounds for side in (-1, 1)]
    points = [
        {letter: x} for x in (*bounds, *beside, *((a + b) / 2 for a, b in pairwise(bounds)), *_ELSEWHERE)
    ]
    return _holds(first, points) == _holds(second, points)


def as_inequality(statement: Statement, letter: str) -> Statement:
    """An interval, such as [2, 5), as the inequality that it stands for. Anything else is unchanged."""
    interval = statement.value
    if statement.is_inequality or interval.kind != "list" or len(interval.args) != 2:
        return statement
    relations = tuple("≤" if bracket in "[]" else "<" for bracket in interval.text)
    sides = (interval.args[0], Node("letter", text=letter), interval.args[1])
    start, end = int(sides[0].has("∞")), 3 - sides[2].has("∞")
    return replace(statement, sides=sides[start:end], relations=relations[start : end - 1])


def _comparisons(statement: Statement) -> list[tuple[Node, str]]:
    """Each as an expression and how it compares with zero."""
    return [
        (difference(right, left), _MIRRORED[sign]) if sign in _MIRRORED else (difference(left, right), sign)
        for sign, (left, right) in zip(statement.relations, pairwise(statement.sides), strict=True)
        if not (left.has("∞") or right.has("∞"))
    ]


def _covers(first: list[tuple[Node, str]], second: list[tuple[Node, str]]) -> bool:
    def is_same(one: Node, other: Node, sign: str) -> bool:
        scale = ratio(one, other)
        return scale is not None and is_real(scale) and (sign in "=≠" or scale.real > 0)

    return all(any(sign == its and is_same(one, other, sign) for other, its in second) for one, sign in first)


def _is_either(group: Sequence[Statement]) -> bool:
    return any(each.link == "or" for each in group[1:])


def _bounds(statement: Statement) -> list[float]:
    values = [exactly(side) for side in statement.sides if not side.has("∞")]
    found = [float(value.real) for value in values if value is not None and abs(value) < 1e100]
    for node, _ in _comparisons(statement):
        for sign in (1, -1) if node.has("abs") else (1,):
            found += sign_changes(_without_bars(node, sign))
    return found


def _without_bars(node: Node, sign: int) -> Node:
    args = tuple(_without_bars(arg, sign) for arg in node.args)
    if node.kind == "function" and node.text == "abs":
        return args[0] if sign > 0 else minus(args[0])
    return Node(node.kind, args, node.text)


def _holds(group: Sequence[Statement], points: list[dict[str, float]]) -> list[bool]:
    each = [[all(_is_met(*c, point) for c in _comparisons(one)) for one in group] for point in points]
    both = [all(found) for found in each]
    # Nobody means "x < 1, x > 3" to have no solution.
    is_listed = not any(both) and all(one.link != "and" for one in group[1:])
    return [any(found) for found in each] if _is_either(group) or is_listed else both


def _is_met(node: Node, sign: str, point: dict[str, float]) -> bool:
    left, right = (value_at(arg, point) for arg in node.args)
    if left is None or right is None or not is_real(left + right):
        return False
    (x,) = point.values()
    gap = (left + right).real
    return (0 if abs(gap) <= NEAR * max(abs(left), abs(x)) else 1 if gap > 0 else -1) in _SIGNS[sign]
