"""Sorts a wording's statements into the things that an answer must give."""

import re
from collections.abc import Iterator
from dataclasses import replace

from scoring.exact.algebra.asked import Asked
from scoring.exact.algebra.formulae import Formula
from scoring.exact.algebra.regions import Region
from scoring.exact.algebra.relations import as_inequality
from scoring.exact.algebra.runs import UNITS
from scoring.exact.algebra.solutions import Solutions
from scoring.exact.algebra.statements import UNNAMED, Statement
from scoring.exact.algebra.trees import both_signs

Target = Formula | Solutions | Region

_UNIT = re.compile(rf" ?(?:%|(?:{'|'.join(sorted(UNITS))})\b)")


def targets_of(group: list[Statement], asked: Asked) -> Iterator[tuple[list[Statement], Target]]:
    """`group` is linked by "and", "or" and commas. Each target comes with the statements that make it."""
    group = [as_inequality(each, UNNAMED) if _is_interval(each, asked) else each for each in group]
    if inequalities := [each for each in group if each.is_inequality and each.letters]:
        yield inequalities, Region(tuple(inequalities), asked)
    sets = _by_subject([each for each in group if not each.is_inequality])
    unknowns = tuple(sorted({members[0].subject or "" for members in sets}))
    for members in sets:
        unsolved = [each for each in group if each not in members and not _is_solved(each)]
        beside = replace(asked, elsewhere=(*asked.elsewhere, *unsolved))
        if not _is_solved(members[0]):
            yield members, Formula(members[0], beside)
        elif not _is_quantity(members, len(group), asked):
            values = tuple(value for each in members for value in both_signs(each.value))
            yield members, Solutions(members[0], values, beside, unknowns)


def _is_interval(statement: Statement, asked: Asked) -> bool:
    value = statement.value
    return value.text != "()" or value.has("∞") or asked.says(r"interval|domain|range|inequalit")


def _is_solved(statement: Statement) -> bool:
    """It gives a value with no letters in it."""
    is_named = statement.subject or not statement.letters or statement.value.kind == "list"
    return bool(is_named) and not statement.value.letters


def _is_quantity(members: list[Statement], linked: int, asked: Asked) -> bool:
    """As "R = 12 Ω" is, and "n = 30" where no equation is to be solved."""
    first = members[0]
    if not first.subject or asked.rule.kind or first.value.has("constant", "either", "list", "sqrt"):
        return False
    is_unknown = any(first.subject in each.letters and each.relations for each in asked.given)
    is_alone = linked == 1 and not is_unknown and first.subject not in ("x", "y")
    return is_alone or (len(members) == 1 and bool(_UNIT.match(first.tail)))


def _by_subject(group: list[Statement]) -> list[list[Statement]]:
    """Keeps "x = 2 or -3" together, but not "x = 2, y = 3"."""
    sets: list[list[Statement]] = []
    for each in group:
        alike = [one for one in sets if one[0].subject == each.subject] if each.subject else sets[-1:]
        if alike and _is_solved(each) and _is_solved(alike[0][0]):
            alike[0].append(each)
        else:
            sets.append([each])
    return sets
