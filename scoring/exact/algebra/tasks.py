"""What a question asks to be done to an expression, and whether an equivalent answer has done it."""

import re
from collections import Counter
from collections.abc import Iterator
from enum import Enum
from fractions import Fraction
from itertools import combinations
from math import gcd

from scoring.exact.algebra.polynomials import share_factor
from scoring.exact.algebra.trees import Node, form, joined, minus
from scoring.exact.algebra.values import are_equal


class Task(Enum):
    """By the words that ask for it, in the order in which they are looked for."""

    FACTORISE = (
        r"fa[ck]tori[sz]|^factor\b|\bfactor (?:the|fully|completely|out|\W|\d|\w\b)|product of|ontbind"
    )
    RESHAPE = (
        r"complet\w+ the square|in the form|(?:vertex|square) form|partial fractions|as a (?:single )?power"
    )
    EXPAND = r"expand|expansion|multiply out|remove the brackets|d[ée]velopp|ausmultipl|desarroll|svilupp"
    SIMPLIFY = (
        r"simpl[ie]f|simplest|lowest terms|as a single|rationali[sz]e|collect"
        r"|vereinfach|semplific|vereenvoudig"
    )


def task_of(prompt: str) -> Task | None:
    return next((task for task in Task if re.search(task.value, prompt, re.IGNORECASE)), None)


def task_between(given: Node, wanted: Node) -> Task:
    """Where the question's words do not say, what the teacher did to its expression does."""
    if len(given.terms) > 1 and len(wanted.terms) == 1 and _bracketed(wanted) and not given.has("inverse"):
        return Task.FACTORISE
    return Task.EXPAND if _brackets(given) and not _brackets(wanted) else Task.SIMPLIFY


def is_done(task: Task, answer: Node, wanted: Node) -> bool:
    """The teacher's own answer sets how far the work must go."""
    if form(answer) == form(wanted):
        return True
    if task is Task.FACTORISE and wanted.letters:
        return _has_factors_of(answer, wanted)
    if task is Task.FACTORISE:
        return _numbers(answer) == _numbers(wanted)
    if task is Task.EXPAND and _brackets(answer) > _brackets(wanted):
        return False
    if task is Task.RESHAPE and _outline(answer) != _outline(wanted):
        return False
    return Counter(_undone(answer)) <= Counter(_undone(wanted)) and _size(answer) <= 2 * _size(wanted)


def _has_factors_of(answer: Node, wanted: Node) -> bool:
    found = _bracketed(answer)
    for factor in _bracketed(wanted):
        same = [each for each in found if are_equal(each, factor) or are_equal(each, minus(factor))]
        if not same:
            # The teacher stopped short, if the answer has more factors.
            return len(answer.terms) == 1 and len(_bracketed(answer)) > len(_bracketed(wanted))
        found.remove(same[0])
    return len(answer.terms) == len(wanted.terms)


def _repeated(node: Node) -> Iterator[Node]:
    """Its factors, with a square given twice."""
    for factor in node.factors:
        times = factor.args[1].text if factor.kind == "power" else ""
        if times.isdigit() and int(times) <= 12:
            yield from factor.args[0].factors * int(times)
        else:
            yield from _repeated(factor.args[0]) if factor.kind == "inverse" else [factor]


def _bracketed(node: Node) -> list[Node]:
    return [factor for factor in _repeated(node) if factor.kind == "sum"]


def _numbers(node: Node) -> list[Node]:
    return sorted(map(form, _repeated(node)))


def _brackets(node: Node) -> int:
    return sum(len(_bracketed(term)) for term in node.terms)


def _outline(node: Node) -> tuple[int, int, bool]:
    count = sum(each.kind == "letter" for each in node.walk())
    return len(node.terms) if node.letters or node.has("power") else 0, count, node.has("power")


def _size(node: Node) -> int:
    return sum(each.kind in ("letter", "function", "constant") for each in node.walk())


def _undone(tree: Node) -> Iterator[str]:
    """A name for each step of simplifying that is still to take."""
    for node in tree.walk():
        if node.kind == "sum":
            kinds = [tuple(sorted(form(f) for f in term.factors if not _is_numeric(f))) for term in node.args]
            yield from ["like terms"] * (len(kinds) - len(set(kinds)))
            yield from ("bracket in a sum" for term in node.args if _bracketed(term))
            yield from (
                "fraction in a sum"
                for term in node.args
                if any(f.kind == "inverse" and f.letters for f in term.factors)
            )
        elif node.kind == "product":
            yield from _undone_in_product(node)
        elif node.kind == "power" and node.args[0].unsigned.kind in ("number", "product", "power"):
            yield "power"
        elif node.kind == "power" and (
            node.args[1].text in ("0", "1") or node.args[0] == Node("constant", text="i")
        ):
            yield "needless power"
        elif node.kind == "function":
            yield from _undone_in_function(node)
        elif node.kind == "inverse" and any(
            f.has("sqrt", "i") and not f.letters for f in node.args[0].factors
        ):
            yield "root in a denominator"


def _undone_in_function(node: Node) -> Iterator[str]:
    inner = node.args[0]
    if node.text != "sqrt":
        yield "function"
    elif inner.text.isdigit():
        yield from ("square under a root" for n in range(2, 100) if int(inner.text) % n**2 == 0)
    elif not inner.letters and not inner.has("function", "constant"):
        yield "working under a root"


def _undone_in_product(node: Node) -> Iterator[str]:
    above = [factor for factor in node.factors if factor.kind != "inverse"]
    below = [factor.args[0] for factor in node.factors if factor.kind == "inverse"]
    tops, bottoms = ([Fraction(f.text) for f in side if f.kind == "number"] for side in (above, below))
    if len([n for n in tops if n != 1]) > 1 or len(bottoms) > 1:
        yield "numbers to multiply"
    if below and gcd(_content(above), _content(below)) > 1:
        yield "numbers to cancel"
    bases = [form(f.args[0] if f.kind == "power" else f) for f in above + below if f.kind != "number"]
    yield from ("like factors" for one, other in combinations(bases, 2) if one == other and one.kind != "sum")
    if sum(f.text == "sqrt" and not f.letters for f in above + below) > 1:
        yield "roots to multiply"
    if above and below and share_factor(joined("product", above), joined("product", below)):
        yield "factors to cancel"


def _content(factors: list[Node]) -> int:
    """The whole number that can be taken out of their product."""
    found = 1
    for factor in factors:
        if factor.kind == "sum":
            found *= gcd(*(_content(list(term.factors)) for term in factor.args))
        elif factor.kind == "number" and factor.text.isdigit():
            found *= int(factor.text)
    return found


def _is_numeric(node: Node) -> bool:
    return not node.has("letter", "constant", "function")
