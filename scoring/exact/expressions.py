"""The expressions, equations and inequalities in a teacher's wording."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from scoring.exact.algebra.asked import Asked
from scoring.exact.algebra.formulae import Formula
from scoring.exact.algebra.recognising import ABOUT_ALGEBRA, is_algebra
from scoring.exact.algebra.regions import Region
from scoring.exact.algebra.relations import as_inequality
from scoring.exact.algebra.runs import UNITS, Notation, runs_in
from scoring.exact.algebra.solutions import Solutions
from scoring.exact.algebra.statements import UNNAMED, Statement, linked, statements_of
from scoring.exact.algebra.tokens import Token
from scoring.exact.algebra.trees import both_signs
from scoring.exact.parts import Context, Outcome, Verdict
from scoring.records import Kind

# Of a long text, only so many are read: the last, where working ends.
MOST_STATEMENTS = 40
LONGEST_TEXT = 6000
_ANY_SIGN = re.compile(r"[-+−–±*×÷/^=<>≤≥≠√π\\(\[²³]|\d[a-z]|\b(?:sin|cos|tan|ln|log|pi)")
_LATEX = re.compile(r"\$\$?(?!\s|\d[\d,.]*\b[^$\\^=]*\$\d)[^$]{1,500}\$|\\[(\[].{1,500}?\\[)\]]", re.DOTALL)
_UNIT = re.compile(
    rf" ?(?:%|°|(?:{'|'.join(UNITS)})\b|(?!(?:or|and|is|when|so|because|if|at|as|only)\b)[^\W\d]{{2}})"
)


@dataclass(frozen=True)
class Expression:
    span: tuple[int, int]
    shown: str
    target: Formula | Solutions | Region
    notation: Notation
    kind: Kind = Kind.EXPRESSION

    def check(self, answer: str) -> Outcome:
        skipped = max(len(answer.rstrip()) - LONGEST_TEXT, 0)
        text = " " * skipped + answer[skipped:].rstrip()
        runs = [run for run in runs_in(text, self.notation) if any(t.kind not in _SIGNS for t in run)]
        outcome = self.target.find(statements_of(text, runs[-MOST_STATEMENTS:]))
        is_all_read = not skipped and len(runs) <= MOST_STATEMENTS
        return (
            outcome
            if is_all_read or outcome.verdict is Verdict.RIGHT
            else Outcome(Verdict.UNREADABLE, outcome.span)
        )


_SIGNS = ("operator", "relation", "postfix", "open", "close", "comma")


@dataclass(frozen=True)
class UnreadExpression:
    """One that the grammar lacks, such as a matrix. Only the same characters are surely right."""

    span: tuple[int, int]
    shown: str
    kind: Kind = Kind.EXPRESSION

    def check(self, answer: str) -> Outcome:
        same = r"\s*".join(map(re.escape, "".join(self.shown.split())))
        found = re.search(rf"(?<![-+*/^\w])(?<![-+*/^] ){same}(?! ?[-+*/^]|\w)", answer)
        return Outcome(Verdict.RIGHT, found.span()) if found else Outcome(Verdict.UNREADABLE)


def parts_in(wording: str, context: Context) -> list[Expression | UnreadExpression]:
    is_chosen = context.rule.kind is Kind.EXPRESSION
    if (
        not is_chosen
        and not _ANY_SIGN.search(wording)
        and (" " in wording or not ABOUT_ALGEBRA.search(context.prompt))
    ):
        return []
    wording, prompt = wording[:LONGEST_TEXT], context.prompt[:LONGEST_TEXT]
    prompt_runs = list(runs_in(prompt, Notation(context.language)))
    notation = Notation(context.language, _letters(prompt_runs))
    latex = [found.span() for found in _LATEX.finditer(wording)]
    runs = list(runs_in(wording, notation))[:MOST_STATEMENTS]

    def is_wanted(run: list[Token]) -> bool:
        is_whole = not re.search(r"\w", wording[: run[0].start] + wording[run[-1].end :])
        is_expected = (
            is_chosen
            or any(start <= run[0].start < end for start, end in latex)
            or (bool(ABOUT_ALGEBRA.search(prompt)) and (is_whole or _letters([run]) <= notation.letters))
        )
        return (is_chosen and is_whole) or is_algebra(run, wording, is_expected)

    starts = {run[0].start for run in runs if is_wanted(run)}
    if not starts:
        return []
    statements = statements_of(wording, runs)
    given = _readable(prompt, prompt_runs)
    others = [
        each
        for text in context.others
        for each in _readable(text, list(runs_in(text[:LONGEST_TEXT], notation)))
    ]
    notation = Notation(context.language, notation.letters | _letters(runs), is_answer=True)
    parts: list[Expression | UnreadExpression] = []
    for group in linked(statements):
        if any(each.span[0] in starts for each in group):
            rest = [
                each for each in statements if each not in group and each.sides and each.span[0] in starts
            ]
            asked = Asked(prompt, context.rule, tuple(given), (*others, *rest))
            parts += _parts(group, starts, asked, notation)
    for each in statements:
        written = wording[slice(*each.span)]
        if not each.sides and each.span[0] in starts and (is_chosen or "\\" in written):
            parts.append(UnreadExpression(each.span, written))
    return sorted(parts, key=lambda part: part.span)


def _letters(runs: list[list[Token]]) -> frozenset[str]:
    return frozenset(token.text for run in runs for token in run if token.kind == "letter")


def _readable(text: str, runs: list[list[Token]]) -> list[Statement]:
    return [each for each in statements_of(text, runs[:MOST_STATEMENTS]) if each.sides]


def _parts(
    group: list[Statement], starts: set[int], asked: Asked, notation: Notation
) -> Iterator[Expression]:
    def part(members: list[Statement], target: Formula | Solutions | Region) -> Expression:
        shown = members[0].shown + "".join(f" {each.link} {each.shown}" for each in members[1:])
        return Expression(
            (members[0].span[0], members[-1].span[1]), shown.replace(" ,", ","), target, notation
        )

    is_interval = asked.says(r"interval|domain|range|inequalit|[<>≤≥]")
    group = [each for each in group if each.sides]
    group = [
        as_inequality(each, UNNAMED)
        if is_interval or each.value.has("∞") or "[" in each.value.text or "]" in each.value.text
        else each
        for each in group
    ]
    inequalities = [each for each in group if each.is_inequality and each.letters and each.span[0] in starts]
    if inequalities:
        yield part(inequalities, Region(tuple(inequalities), asked))
    sets = _by_subject([each for each in group if not each.is_inequality])
    unknowns = tuple(sorted({members[0].subject or "" for members in sets}))
    for members in sets:
        first, last = members[0], members[-1]
        if not any(each.span[0] in starts for each in members):
            continue
        beside = replace(
            asked,
            elsewhere=(
                *asked.elsewhere,
                *(each for each in group if each not in members and not _is_solved(each)),
            ),
        )
        if not _is_solved(first):
            yield part(members, Formula(first, beside))
        elif not (
            first.subject
            and len(members) == 1
            and not first.value.has("function", "constant")
            and _UNIT.match(last.tail)
        ):
            values = tuple(value for each in members for value in both_signs(each.value))
            yield part(members, Solutions(first, values, beside, unknowns))


def _is_solved(statement: Statement) -> bool:
    """It gives a value with no letters in it."""
    is_named = statement.subject or not statement.letters or statement.value.kind == "list"
    return bool(is_named) and not statement.value.letters


def _by_subject(group: list[Statement]) -> list[list[Statement]]:
    """ "x = 2 or -3" stays together, and "x = 2, y = 3" does not."""
    sets: list[list[Statement]] = []
    for each in group:
        alike = [
            one for one in sets if _is_solved(one[0]) and each.subject and one[0].subject == each.subject
        ]
        if not each.subject and sets and _is_solved(sets[-1][0]):
            alike = sets[-1:]
        if alike and _is_solved(each):
            alike[0].append(each)
        else:
            sets.append([each])
    return sets
