"""Finds the values of an unknown, or a point's coordinates, among an answer's working."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from scoring.exact.algebra.asked import Asked, surely
from scoring.exact.algebra.statements import Statement, linked
from scoring.exact.algebra.tasks import task_of
from scoring.exact.algebra.trees import Node, both_signs
from scoring.exact.algebra.values import are_equal, exactly
from scoring.exact.parts import Outcome, Verdict

AXES = "xyz"
FEWEST_FIGURES = 3
# So that a value at the very edge is not lost to floating point.
_SLACK = 1 + 1e-9
_EXACT = r"\bexact|surd|in terms of|fraction"
_REJECTED = re.compile(
    r"\W*(?:(?:which )?is )?(?:reject|discard|ignore|impossible|invalid"
    r"|extraneous|not (?:possible|valid|a sol))",
    re.IGNORECASE,
)
_REJECTING = re.compile(r"\b(?:reject\w*|discard\w*|ignor\w+|not|check\w*|when|if)\W*$", re.IGNORECASE)


@dataclass(frozen=True)
class Solutions:
    wanted: Statement
    """The first of them, with its subject if it has one."""
    values: tuple[Node, ...]
    asked: Asked
    unknowns: tuple[str, ...] = ()
    """The wording's subjects, in the order that a pair such as (2, 3) gives them."""

    def find(self, statements: list[Statement]) -> Outcome:
        groups = [found for group in linked(statements) if (found := list(self._offered(group)))]
        # The numbers of the working count only where nothing is plainer.
        for is_plainer in (
            self.is_attempt,
            lambda each: each.subject,
            lambda each: not each.is_aside,
            _is_announced,
        ):
            groups = [group for group in groups if any(map(is_plainer, group))] or groups
        if not groups:
            unread = [each for each in statements if not each.sides]
            tried = unread or [each for each in statements if each.relations]
            verdict = Verdict.UNREADABLE if unread else Verdict.WRONG
            return Outcome(verdict, tried[-1].span) if tried else Outcome(Verdict.MISSING)
        # Each root may have its own line of working.
        for start in range(len(groups) - 1, -1, -1):
            offered = [each for group in groups[start:] for each in group]
            if self._are_all(offered):
                return Outcome(Verdict.RIGHT, (offered[0].span[0], offered[-1].span[1]))
        return Outcome(Verdict.WRONG, (groups[-1][0].span[0], groups[-1][-1].span[1]))

    def is_attempt(self, statement: Statement) -> bool:
        return bool(statement.sides and statement.subject) and statement.subject == self.wanted.subject

    def _offered(self, group: list[Statement]) -> Iterator[Statement]:
        subject, is_named = None, any(map(self.is_attempt, group))
        for each in self._as_points(group):
            if not each.sides or each.is_inequality or _is_working(each):
                continue
            subject = each.subject or subject
            is_rejected = _REJECTED.match(each.tail) or _REJECTING.search(each.lead)
            if is_rejected or not each.value.letters <= self.wanted.value.letters:
                continue
            if self._is_own(subject, is_named):
                yield from self._unpacked(each)

    def _is_own(self, subject: str | None, is_named: bool) -> bool:
        """`is_named` where the teacher's own letter stands beside it, as in "m = 3 and c = 5"."""
        if subject is None or subject == self.wanted.subject:
            return True
        if subject.partition("_")[0] == self.wanted.subject and subject not in self.asked.letters:
            return True
        return not is_named and subject not in self.unknowns and self.asked.could_name(subject, self.wanted)

    def _as_points(self, group: list[Statement]) -> list[Statement]:
        """Reads "x = 2, y = 3" as (2, 3), where a point is wanted."""
        if self.values[0].kind != "list":
            return group
        size = len(self.values[0].args)
        named = [each for each in group if each.sides and each.subject and each.value.kind != "list"]
        rows = [
            sorted(named[at : at + size], key=lambda each: each.subject or "")
            for at in range(0, len(named), size)
        ]
        points = [
            Statement((Node("list", tuple(each.value for each in row), "()"),), (), _around(row))
            for row in rows
            if "".join(each.subject or "" for each in row) == AXES[:size]
        ]
        written = [
            replace(each, sides=(each.value,), relations=())
            for each in group
            if each.sides and each.value.kind == "list"
        ]
        return written or points

    def _unpacked(self, statement: Statement) -> Iterator[Statement]:
        value = statement.value
        if value.kind != "list" or self.values[0].kind == "list":
            yield statement
        elif len(self.unknowns) == len(value.args) and self.wanted.subject:
            own = value.args[self.unknowns.index(self.wanted.subject)]
            yield replace(statement, sides=(self.wanted.sides[0], own), relations=("=",))
        elif value.text == "{}":
            yield from (replace(statement, sides=(each,), relations=()) for each in value.args)

    def _are_all(self, offered: list[Statement]) -> bool:
        values = [value for each in offered for value in both_signs(each.value)]
        found = [[surely(self._is_same, value, wanted) for wanted in self.values] for value in values]
        are_wanted = (
            any(row) or self.asked.is_for_another_point(v) for v, row in zip(values, found, strict=True)
        )
        return all(map(any, zip(*found, strict=True))) and all(are_wanted)

    def _is_same(self, answer: Node, wanted: Node) -> bool:
        if answer.kind == wanted.kind == "list":
            return len(answer.args) == len(wanted.args) and all(map(self._is_same, answer.args, wanted.args))
        if are_equal(answer, wanted):
            is_any_form = (
                self.wanted.subject and not self.asked.rule.needs_form and not wanted.has("function")
            )
            return bool(is_any_form) or self.asked.is_finished(answer, wanted)
        return _is_near(answer, wanted, self.asked)


def _is_near(answer: Node, wanted: Node, asked: Asked) -> bool:
    """Within the teacher's tolerance, or else one is the other correctly rounded."""
    given, true = exactly(answer), exactly(wanted)
    if given is None or true is None or asked.rule.needs_form:
        return False
    if (tolerance := asked.rule.tolerance) is not None:
        allowed = float(tolerance) * (abs(true) / 100 if asked.rule.is_percent else 1)
        return bool(abs(given - true) <= allowed * _SLACK)
    if asked.says(_EXACT) or task_of(asked.prompt):
        return False
    decimals = [
        Decimal(each.unsigned.text).as_tuple() for each in (answer, wanted) if "." in each.unsigned.text
    ]
    if len(decimals) == 2 and len(decimals[0].digits) > len(decimals[1].digits) < FEWEST_FIGURES:
        return False
    if not decimals or (answer.unsigned.kind == wanted.unsigned.kind == "number" and len(decimals) == 1):
        return False
    coarsest = max(decimals, key=lambda each: int(each.exponent))
    allowed = 0.5 * 10 ** int(coarsest.exponent)
    return len(coarsest.digits) >= FEWEST_FIGURES and bool(abs(given - true) <= allowed * _SLACK)


def _is_announced(statement: Statement) -> bool:
    is_first = statement.span[0] == 0 and not statement.relations and not statement.tail.startswith(". ")
    return is_first or bool(
        statement.subject or re.search(r"\b(?:answer|so|or)\b", statement.lead, re.IGNORECASE)
    )


def _is_working(statement: Statement) -> bool:
    is_named = statement.subject or statement.value.kind == "list"
    return bool(statement.relations and statement.letters and not is_named)


def _around(statements: list[Statement]) -> tuple[int, int]:
    return min(each.span[0] for each in statements), max(each.span[1] for each in statements)
