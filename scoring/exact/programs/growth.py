"""Orders of growth, such as O(n log n), which have many spellings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from scoring.exact.algebra.asked import surely
from scoring.exact.algebra.runs import Notation, runs_in
from scoring.exact.algebra.statements import statements_of
from scoring.exact.algebra.trees import Node
from scoring.exact.algebra.values import ratio
from scoring.exact.parts import Outcome, Verdict
from scoring.records import Kind

MOST_READ = 20
_INSIDE = r" ?\(((?:[^()]|\([^()]{0,30}\)){1,60})\)"
_WRITTEN = re.compile(rf"(?<!\w)[OΘ]{_INSIDE}")
_ANSWERED = re.compile(rf"(?<![^\W_])(?:[OoΘθ0]|[Tt]heta|[Oo]rder|mathcal\{{O\}}){_INSIDE}")
_NAMES = {
    r"constant(?: time|(?=\W*$))": "1",
    "linearithmic|log-?linear": "n log n",
    "logarithmic": "log n",
    "linear(?! search)": "n",
    "quadratic": "n^2",
    "cubic": "n^3",
    "exponential": "2^n",
}


@dataclass(frozen=True)
class Growth:
    span: tuple[int, int]
    shown: str
    order: Node
    kind: Kind = Kind.CODE

    def check(self, answer: str) -> Outcome:
        found = [(each.span(), each[1]) for each in _ANSWERED.finditer(answer)] or list(_in_words(answer))
        orders = [(span, _order(text)) for span, text in found[:MOST_READ]]
        right = [span for span, order in orders if order and surely(_is_multiple, order, self.order)]
        for (one, _), (other, _) in pairwise(orders):
            if (one in right) != (other in right) and answer[one[1] : other[0]].strip(" ,") in ("or", "/"):
                return Outcome(Verdict.WRONG, (one[0], other[1]))
        if right:
            return Outcome(Verdict.RIGHT, right[0])
        if not orders:
            return Outcome(Verdict.MISSING)
        return Outcome(Verdict.WRONG if orders[0][1] else Verdict.UNREADABLE, orders[0][0])


def growths_in(wording: str) -> list[Growth]:
    found = [(each, _order(each[1])) for each in _WRITTEN.finditer(wording)]
    return [Growth(each.span(), each[0], order) for each, order in found if order]


def _is_multiple(first: Node, second: Node) -> bool:
    return ratio(first, second) is not None


def _in_words(answer: str) -> Iterator[tuple[tuple[int, int], str]]:
    """Without the O."""
    for words, order in _NAMES.items():
        if found := re.search(rf"\b(?:{words})\b", answer, re.IGNORECASE):
            yield found.span(), order
    for run in runs_in(answer[:1000], Notation("en", frozenset("nN"), is_answer=True)):
        span = (run[0].start, run[-1].end)
        if any(token.text in "nN" for token in run) and (len(run) > 1 or len(answer.split()) <= 3):
            yield span, answer[slice(*span)]


def _order(text: str) -> Node | None:
    text = re.sub(r"lg|log_?[2₂]", "log", text.lower()).replace("!", "!*1")
    runs = list(runs_in(text, Notation("en", frozenset("nmkve"), is_answer=True)))
    statements = statements_of(text, runs)
    return statements[0].value if len(statements) == 1 and statements[0].sides else None
