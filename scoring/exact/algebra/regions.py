"""Finds an inequality, or several that are linked, among an answer's working."""

from dataclasses import dataclass, replace
from itertools import pairwise

from scoring.exact.algebra.asked import Asked, surely
from scoring.exact.algebra.relations import are_same_region, as_inequality
from scoring.exact.algebra.statements import UNNAMED, Statement, linked
from scoring.exact.algebra.trees import Node, UnreadableError, form, substituted
from scoring.exact.parts import Outcome, Verdict


@dataclass(frozen=True)
class Region:
    wanted: tuple[Statement, ...]
    asked: Asked

    def find(self, statements: list[Statement]) -> Outcome:
        groups = [found for group in linked(statements) if (found := self._offered(group))]
        if not groups:
            tried = [each for each in statements if not each.sides or each.relations]
            if not tried:
                return Outcome(Verdict.MISSING)
            return Outcome(Verdict.WRONG if tried[-1].sides else Verdict.UNREADABLE, tried[-1].span)
        finished = [found for group in groups if (found := list(filter(self._is_finished, group)))]
        span = (groups[-1][0].span[0], groups[-1][-1].span[1])
        # A scheme's points may be steps of the working, and otherwise the last word counts.
        for group in reversed(finished if self.asked.elsewhere else finished[-1:]):
            span = (group[0].span[0], group[-1].span[1])
            try:
                if self._is_right(group):
                    return Outcome(Verdict.RIGHT, span)
            except UnreadableError:
                return Outcome(Verdict.UNREADABLE, span)
        return Outcome(Verdict.WRONG, span)

    def is_attempt(self, statement: Statement) -> bool:
        return statement.is_inequality and _forms(statement) == _forms(self.wanted[0])

    @property
    def _letters(self) -> frozenset[str]:
        return frozenset(letter for each in self.wanted for letter in each.letters)

    def _is_right(self, group: list[Statement]) -> bool:
        # An interval has no letter of its own, so it takes the answer's.
        wanted = [_named(each, min(group[0].letters)) for each in self.wanted]
        alone = [are_same_region([each], wanted) for each in group]
        if any(alone):
            # Otherwise it is one of two guesses, as in "x > 3 or x ≥ 3".
            return all(alone) or bool(self.asked.elsewhere)
        return are_same_region(group, wanted)

    def _offered(self, group: list[Statement]) -> list[Statement]:
        letter = min(self._letters)
        found = [_named(as_inequality(each, letter), letter) for each in group if each.sides]
        # A range is written with y or with f(x).
        if self._letters <= {"y", "f(x)"}:
            found = [_named(_named(each, letter, "y"), letter, "f(x)") for each in found]
        is_own = self._letters == {UNNAMED}
        return [
            each
            for each in found
            if each.is_inequality and each.letters and (is_own or each.letters & self._letters)
        ]

    def _is_finished(self, statement: Statement) -> bool:
        if any(_forms(statement) <= _forms(each) for each in self.wanted):
            return True
        if self.asked.rule.needs_form or any(_forms(statement) == _forms(each) for each in self.asked.given):
            return False
        is_given = any(
            surely(are_same_region, [each], self.wanted) for each in self.asked.given if each.is_inequality
        )
        must_be_solved = all(map(_is_solved, self.wanted)) and (is_given or self.asked.says("solve"))
        # "|x| ≤ 3" is a solution, unless the bars were the thing to be undone.
        if not any(side.has("abs") for each in self.asked.given for side in each.sides):
            statement = replace(statement, sides=tuple(map(_without_bars, statement.sides)))
        return _is_solved(statement) or not must_be_solved


def _without_bars(side: Node) -> Node:
    return side.args[0] if side.kind == "function" and side.text == "abs" else side


def _named(statement: Statement, letter: str, name: str = UNNAMED) -> Statement:
    sides = (substituted(side, {name: Node("letter", text=letter)}) for side in statement.sides)
    return replace(statement, sides=tuple(sides))


def _forms(statement: Statement) -> set[Node]:
    return set(map(form, statement.sides))


def _is_solved(statement: Statement) -> bool:
    return all(
        any(one.kind == "letter" and one.text not in other.letters for one, other in (pair, pair[::-1]))
        for pair in pairwise(statement.sides)
    )
