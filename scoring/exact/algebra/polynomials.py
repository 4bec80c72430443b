"""Fractions of polynomials, in SymPy. Each step is refused before it can grow past a limit."""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from math import prod
from operator import add, mul
from typing import Any

import numpy as np

from scoring.exact.algebra.trees import Node, UnreadableError, form

# The most terms that a polynomial of some degrees could have, which is what a common divisor costs.
MOST_TERMS = 1500
MOST_WRITTEN_TERMS = 40
HIGHEST_DEGREE = 12
MOST_UNKNOWNS = 12
LARGEST_BITS = 300


def as_fractions(nodes: Sequence[Node]) -> list[Any]:
    """In lowest terms. Whatever is no polynomial, such as sin x, counts as one more unknown."""
    from sympy import QQ
    from sympy.polys.fields import field

    unknowns = sorted({form(each) for node in nodes for each in _unknowns(node)})
    if len(unknowns) > MOST_UNKNOWNS:
        raise UnreadableError
    fractions, *symbols = field([f"u{at}" for at in range(len(unknowns) or 1)], QQ)
    named = dict(zip(unknowns, symbols, strict=False))

    def convert(node: Node) -> Any:
        if node.kind == "number":
            return fractions(QQ(*Fraction(node.text).as_integer_ratio()))
        if not _is_arithmetic(node):
            return named[form(node)]
        if node.kind == "power":
            base = convert(node.args[0])
            base = 1 / base if node.args[1].kind == "minus" else base
            return _combined(mul, [fractions.one, *[base] * int(node.args[1].unsigned.text)])
        args = [convert(arg) for arg in node.args]
        if node.kind in ("minus", "inverse"):
            return -args[0] if node.kind == "minus" else 1 / args[0]
        return _combined(add if node.kind == "sum" else mul, args)

    try:
        return [convert(node) for node in nodes]
    except ZeroDivisionError as error:
        raise UnreadableError from error


def have_same_zeros(first: Node, second: Node) -> bool:
    """Once denominators are cleared, one is a multiple of the other."""
    one, other = (fraction.numer for fraction in as_fractions([first, second]))
    return not one.is_ground and not other.is_ground and bool(one.monic() == other.monic())


def share_factor(first: Node, second: Node) -> bool:
    one, other = (fraction.numer for fraction in as_fractions([first, second]))
    return bool(one and other) and not one.gcd(other).is_ground


def sign_changes(node: Node) -> list[float]:
    """Roughly where a fraction in one letter is zero or undefined. Empty for any other expression."""
    if len({form(each) for each in _unknowns(node)}) != 1 or _unknowns(node)[0].kind != "letter":
        return []
    (fraction,) = as_fractions([node])
    polynomials = (each.sqf_part().to_dense() for each in (fraction.numer, fraction.denom) if each)
    roots = (root for each in polynomials for root in np.roots([float(c) for c in each]))
    return [float(root.real) for root in roots if abs(root.imag) < 1e-9]


def _is_arithmetic(node: Node) -> bool:
    if node.kind == "power":
        exponent = node.args[1].args[0] if node.args[1].kind == "minus" else node.args[1]
        return exponent.kind == "number" and exponent.text.isdigit() and int(exponent.text) <= HIGHEST_DEGREE
    return node.kind in ("number", "sum", "product", "minus", "inverse")


def _unknowns(node: Node) -> list[Node]:
    return [each for arg in node.args for each in _unknowns(arg)] if _is_arithmetic(node) else [node]


def _combined(operation: Any, fractions: list[Any]) -> Any:
    def step(first: Any, second: Any) -> Any:
        halves = [(each.numer, each.denom) for each in (first, second)]
        one, other = (
            np.maximum(*(np.maximum(half.degrees(), 0) for half in each)).astype(int) for each in halves
        )
        is_plain_sum = operation is add and first.denom.is_ground and second.denom.is_ground
        degrees = (np.maximum(one, other) if is_plain_sum else one + other).tolist()
        largest = max(abs(c) for each in halves for half in each for c in half.coeffs())
        if (
            max(degrees) > HIGHEST_DEGREE
            or prod(d + 1 for d in degrees) > MOST_TERMS
            or largest > 2**LARGEST_BITS
            or any(len(half) > MOST_WRITTEN_TERMS for each in halves for half in each)
        ):
            raise UnreadableError
        return operation(first, second)

    return reduce(step, fractions)
