"""Which numbers of a wording are exact parts, and which of an answer's numbers is its answer."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import ClassVar

from scoring.exact.amounts import CLOCK, MOST_AMOUNTS, RATIO, Amount, Form, Role, Value, amounts_in
from scoring.exact.clauses import blanked
from scoring.exact.parts import Context, Outcome, Verdict
from scoring.exact.rounding import Leeway, agrees, measures_the_same
from scoring.exact.units import PERCENT, Unit, convert, read_unit, unit_text
from scoring.records import Kind
from scoring.text.languages import base_language, language_of
from scoring.text.numbers import has_decimal_comma
from scoring.text.words import parse

# In a wording with more words of its own than this, one number is seldom what the mark is for.
LONG_WORDING = 12
_FORMS_TO_KEEP = (Form.FRACTION, Form.POWER, Form.COLON)

_ABOUT = re.compile(r"(?:\b(?:about|around|approx\w*|roughly|nearly|almost|circa|etwa|ca?)\.?|[~≈]) *$", re.I)
_EXAMPLE = re.compile(r"\b(?:e\.?g\b|for (?:example|instance)|such as)[^;]*$", re.I)
_BOUND = re.compile(
    r"(?:\b(?:(?:more|less|fewer|greater) than|under|at least|at most)|[<>≤≥≠]=?|!=) *$", re.I
)
_PLACES = re.compile(r"decimal place|\b\d ?(?:d\.?p|s\.?f)\b|\bsig\w*\.? fig|to the nearest|\bround \d", re.I)
_REWRITING = re.compile(
    r"\b(?:convert|change|express|write|simplify|round|as an?|simplest|lowest terms|standard form|wandle)\b",
    re.I,
)
_FORM_ASKED = re.compile(
    r"as a (?:fraction|decimal|percentage)|simpl(?:est|ify)|lowest terms|standard form", re.I
)
_UNIT_ASKED = re.compile(r"\b(?:in|into|to|many|en|viele)(?= [^\W\d]| [°%])", re.I)
_BOTH_ENDS = re.compile(r"\b(?:range|interval|between wh|limits|dates)", re.I)
_RANGE_LINK = re.compile(r" ?[-−–—] ?| (?:to|bis|à) ")
_LIST_LINK = re.compile(r"\s*(?:[,;/?\n–-]|to|and|,? ?(?:or )?(?:maybe|perhaps|possibly)|,? ?or)?\s*", re.I)
_EQUALS = re.compile(r" *[=≈] *")
_CONCLUDES = re.compile(
    r"(?:[=≈]|\b(?:so|therefore|thus|hence|answer|actually|i mean|wait)\b[^\d.;]{0,25}) *$", re.I
)
_EXPLAINS = re.compile(r"\b(?:because|since|as|check\w*|if|when|where|from|which|not)\b|\(", re.I)
_STATES = re.compile(r"(?:\b(?:is|are|was|were|in)(?: about)?|[=:]) *$", re.I)
_CLAUSE_BREAK = re.compile(r"[,;.\n]\s|\b(?:and|but|while|whereas|so|because)\b")


@dataclass(frozen=True)
class Quantity:
    kind: ClassVar[Kind] = Kind.QUANTITY
    span: tuple[int, int]
    amount: Amount
    leeway: Leeway
    context: Context
    topic: frozenset[str]
    """The stems that say what it is of."""
    explained: tuple[Amount, ...]
    """The scheme's other amounts, which are no rivals."""
    is_the_answer: bool
    """The wording is little else."""
    is_only: bool
    """The scheme wants no other result."""
    may_go_unsaid: bool
    keeps_unit: bool
    keeps_form: bool

    @property
    def shown(self) -> str:
        value, bounds = self.amount.value, self.leeway.bounds
        if value.unit in (CLOCK, RATIO):
            return f"{self.amount.written} ({'a time' if value.unit == CLOCK else 'a ratio'})"
        mark = "," if has_decimal_comma(self.context.language) else "."
        ends = dict.fromkeys(f"{float(end):.12g}" for end in bounds or (value.number.value,))
        return f"{' to '.join(ends).replace('.', mark)} {unit_text(value.unit)}".strip()

    @property
    def options(self) -> set[str]:
        """Which of a teacher's changes the editor offers for it."""
        unit = self.amount.value.unit
        offered = {
            "tolerance": unit not in (CLOCK, RATIO),
            "needs_unit": unit not in ((), CLOCK, RATIO),
            "needs_form": self.amount.form in _FORMS_TO_KEEP,
        }
        return {option for option, applies in offered.items() if applies}

    def check(self, answer: str) -> Outcome:
        amounts = amounts_in(answer, self.context.language)
        right = [each for each in amounts if self._is_right(each)]
        if answer == self.context.prompt:
            return Outcome(Verdict.RIGHT, right[0].span) if right else Outcome(Verdict.MISSING)
        if len(amounts) >= MOST_AMOUNTS // 2:
            return Outcome(Verdict.UNREADABLE)
        others = [each for each in amounts if each not in right and not self._is_explained(each)]
        # A step on the way may earn its own mark, but it is not a final answer.
        stated = [each for each in right if each.role is not Role.OPERAND or not self.is_only]
        if not stated:
            return self._without_it(others, answer)
        last = max(stated, key=lambda each: (each.role is Role.STATED, bool(each.value.unit), each.span))
        rival = next((each for each in others if self._overrides(each, last, answer)), None)
        return Outcome(Verdict.WRONG, rival.span) if rival else Outcome(Verdict.RIGHT, last.span)

    def _is_right(self, given: Amount) -> bool:
        wanted = self.amount
        if given.role in (Role.LABEL, Role.PASSING) and wanted.role is Role.STATED:
            is_ordinal = given.role is Role.LABEL or given.written.lower().endswith(("st", "nd", "rd", "th"))
            is_alone = not given.before.strip() and not given.after.strip(" .")
            is_alike = any(a and a == b for a, b in zip(given.neighbours, wanted.neighbours, strict=True))
            if (
                wanted.value.unit
                and wanted.value.number.value
                or (is_ordinal and not is_alone and not is_alike)
            ):
                return False
        if self.is_the_answer and _BOUND.search(given.before) and not _BOUND.search(wanted.before):
            return False
        if self.keeps_form and _way_written(given) != _way_written(wanted):
            return False
        values = given.values
        if self.keeps_unit:
            values = tuple(
                v for v in values if not v.unit or convert(Fraction(1), v.unit, wanted.value.unit) == 1
            )
        return any(agrees(own, value, self.leeway) for own in wanted.values for value in values)

    def _is_explained(self, given: Amount) -> bool:
        return any(agrees(other.value, value) for other in self.explained for value in given.values)

    def _is_given(self, amount: Amount) -> bool:
        given = amounts_in(self.context.prompt, self.context.language)
        return any(agrees(each.value, amount.value) for each in given)

    def _competes(self, other: Amount, right: Amount) -> bool:
        """Whether the two could be answers to the same question."""
        if other.role is not Role.STATED or not measures_the_same(other.value, right.value):
            return False
        counted = (other.neighbours[1], right.neighbours[1])
        glue = {word.removesuffix("s") for word in language_of(self.context.language).glue} | {"", "maybe"}
        return bool(other.value.unit) or counted[0] in glue or counted[0] == counted[1]

    def _overrides(self, other: Amount, right: Amount, answer: str) -> bool:
        """Whether the answer offers the other amount as well, or instead."""
        first, second = sorted((other, right), key=lambda each: each.span)
        link = answer[first.span[1] : second.span[0]]
        if other is second and other.role is Role.STATED and _EQUALS.fullmatch(link):
            is_rounding = agrees(right.value, other.value, Leeway(is_rough=True))
            return not is_rounding and (not right.value.unit or measures_the_same(other.value, right.value))
        if (
            not self._competes(other, right)
            or self.amount.role is Role.LABEL
            or self.amount.value.unit == RATIO
        ):
            return False
        is_result = bool(_CONCLUDES.search(right.before))
        if _LIST_LINK.fullmatch(link) and len(link) < 20:
            is_row = self.is_only and second.neighbours[1] in ("", "or", "and", first.neighbours[1])
            is_choice = is_row or link.strip() not in ("", ",", "and", ";")
            return is_choice and not (is_result and "or" not in link) and not _is_date(first, second)
        if not self.is_the_answer or other is first:
            return False
        own, theirs = self._subject(right, answer), self._subject(other, answer)
        if self.is_only and _CONCLUDES.search(other.before) and not _EXPLAINS.search(link):
            return not self._is_given(other) and not own & self.topic
        # "The war began in 1945 and ended in 1950", where its end was asked for.
        return bool(
            own - self.topic and theirs - own and theirs <= self.topic and _STATES.search(other.before)
        )

    def _subject(self, amount: Amount, answer: str) -> frozenset[str]:
        clause = _CLAUSE_BREAK.split(answer[max(amount.span[0] - 80, 0) : amount.span[0]])[-1]
        words = parse(clause, language_of(self.context.language)).words
        return frozenset(word.stem for word in words if word.is_content and word.text.isalpha())

    def _without_it(self, others: Sequence[Amount], answer: str) -> Outcome:
        wanted = self.amount
        for other in reversed(others):
            if self._stands_in(other) and (not self._is_given(other) or self.is_the_answer):
                return Outcome(Verdict.WRONG, other.span)
        if self.may_go_unsaid:
            return Outcome(Verdict.UNSTATED)
        sums = [each for each in others if each.role is Role.OPERAND]
        if self.is_the_answer and sums:
            return Outcome(Verdict.UNREADABLE, (sums[0].span[0], sums[-1].span[1]))
        is_foreign = base_language(self.context.language) != "en" and not wanted.value.unit
        if self.is_the_answer and is_foreign and len(answer.split()) == 1 and not others:
            return Outcome(Verdict.UNREADABLE)  # Perhaps a number in words.
        return Outcome(Verdict.MISSING)

    def _stands_in(self, other: Amount) -> bool:
        """Whether an amount that is not right is where the right one should be."""
        wanted = self.amount
        glue = {word.removesuffix("s") for word in language_of(self.context.language).glue} | {""}
        before, after = (
            a == b and a not in glue for a, b in zip(other.neighbours, wanted.neighbours, strict=True)
        )
        if wanted.role is Role.LABEL:
            return other.role is not Role.OPERAND and (before or (after and not wanted.written.isalpha()))
        if other.role is not Role.STATED:
            return (
                other.role is Role.PASSING and other.written.lower() == "one" and after and self.is_the_answer
            )
        if self.is_the_answer:
            return True
        if not wanted.value.unit:
            return before or after or (_is_year(wanted) and _is_year(other))
        same_number = other.value.number.value == wanted.value.number.value
        return same_number or measures_the_same(other.value, wanted.value)


def _is_year(amount: Amount) -> bool:
    return bool(re.fullmatch(r"1\d{3}|20\d\d", amount.written)) and not amount.value.unit


def _is_date(first: Amount, second: Amount) -> bool:
    return _is_year(second) and first.value.number.value <= 31


def _way_written(amount: Amount) -> object:
    if amount.form is Form.POWER:
        return amount.form, re.split("[ x×*·e^⁰¹²³⁴-⁹]", amount.written)[0].rstrip("0.")
    if amount.form in (Form.FRACTION, Form.COLON):
        return re.findall(r"\d+", unicodedata.normalize("NFKC", re.sub("(?=[¼-¾⅐-⅞])", " ", amount.written)))
    return amount.form, amount.value.number.value


def parts_in(wording: str, context: Context) -> list[Quantity]:
    amounts = amounts_in(wording, context.language)
    if not amounts:
        return []
    language = language_of(context.language)
    asked = parse(context.prompt, language)
    words = parse(blanked(wording, (each.span for each in amounts)), language).words
    said = {word.stem for word in words if word.is_content and word.text.isalpha() and not word.is_aside}
    own_words = len(said - asked.stems)
    elsewhere = [each for text in context.others for each in amounts_in(text, context.language)]
    wanted = list(_wanted(wording, amounts, context, is_bare=not said))
    topic = said or {word.stem for sentence in asked.sentences[-1:] for word in sentence if word.is_content}
    parts = []
    for span, amount, bounds in wanted:
        amount = _as_asked(amount, wording, context)
        rewrites = _rewrites(amount, context)
        is_the_answer = own_words <= 1 and amount.role is Role.STATED
        is_slight = amount.role is Role.LABEL or (amount.form is Form.WORDS and not amount.value.unit)
        parts.append(
            Quantity(
                span,
                amount,
                _leeway(amount, bounds, context),
                context,
                frozenset(topic),
                explained=(*(each for each in amounts if not span[0] <= each.span[0] < span[1]), *elsewhere),
                is_the_answer=is_the_answer,
                is_only=not context.others and len(wanted) == 1 and is_the_answer,
                may_go_unsaid=own_words > LONG_WORDING
                or (own_words > 0 and not is_the_answer and (is_slight or not amount.value.number.value)),
                keeps_unit=rewrites and amount.value.unit not in ((), PERCENT),
                keeps_form=context.rule.needs_form
                and amount.form in _FORMS_TO_KEEP
                or (amount.value.unit in ((), PERCENT, RATIO) or amount.form is Form.POWER)
                and (
                    rewrites or bool(_FORM_ASKED.search(context.prompt) and amount.form is not Form.DECIMAL)
                ),
            )
        )
    return parts


Bounds = tuple[Fraction, Fraction] | None


def _wanted(
    wording: str, amounts: Sequence[Amount], context: Context, is_bare: bool
) -> Iterator[tuple[tuple[int, int], Amount, Bounds]]:
    """Leaves out the teacher's working and examples, and joins the two ends of a range."""
    remaining = list(amounts)
    while remaining:
        amount = remaining.pop(0)
        if amount.role is Role.PASSING and is_bare and amount.written.lower() == "one":
            amount = replace(amount, role=Role.STATED)
        following = remaining[0] if remaining else None
        link = wording[amount.span[1] : following.span[0]] if following else ""
        is_working = following and following.role is Role.STATED and _EQUALS.fullmatch(link)
        if amount.role in (Role.OPERAND, Role.PASSING) or is_working or _EXAMPLE.search(amount.before):
            continue
        if following and (bounds := _range(amount, link, following, context)):
            between = re.search(r"between $", amount.before, re.IGNORECASE)
            span = (amount.span[0] - len(between[0] if between else ""), remaining.pop(0).span[1])
            yield (
                span,
                amount if amount.value.unit else replace(amount, values=_in_unit(amount, following)),
                bounds,
            )
        elif following and link in (" or ", " / ") and agrees(amount.value, following.value):
            yield (amount.span[0], remaining.pop(0).span[1]), amount, None
        else:
            yield amount.span, amount, None


def _in_unit(amount: Amount, other: Amount) -> tuple[Value, ...]:
    unit = () if other.value.unit == PERCENT and amount.value.number.value > 100 else other.value.unit
    return (amount.value._replace(unit=unit),)


def _range(first: Amount, link: str, second: Amount, context: Context) -> Bounds:
    """The values that the scheme accepts. None where each end is a thing to be said, as in 1914-18."""
    start = first.value.number.value
    if link.strip() in ("±", "+/-", "+-"):
        margin = second.value.number.value
        margin *= abs(start) / 100 if second.value.unit == PERCENT != first.value.unit else 1
        return start - margin, start + margin
    is_between = link == " and " and first.before.lower().endswith("between ")
    if not is_between and (not _RANGE_LINK.fullmatch(link) or first.before.lower().endswith("from ")):
        return None
    end = convert(second.value.number.value, second.value.unit, first.value.unit)
    if end is None or (end <= start and start >= 0) or _is_year(first) or _BOTH_ENDS.search(context.prompt):
        return None
    return (min(start, end), max(start, end)) if first.role is second.role is Role.STATED else None


def _as_asked(amount: Amount, wording: str, context: Context) -> Amount:
    """Settles what the teacher meant, and supplies a unit that only the question names."""
    values = [each for each in amount.values if each.number == amount.value.number and each.unit != RATIO]
    ratios = [each for each in amount.values if each.unit == RATIO]
    if ratios and (amount.value.unit == RATIO or "ratio" in f"{context.prompt} {wording}".lower()):
        values = ratios
    elif amount.value.unit == CLOCK:
        values = [each for each in amount.values if each.unit == CLOCK]
    elif not amount.value.unit and wording.strip(" .") == amount.written and (units := _asked_units(context)):
        values = [amount.value._replace(unit=units[-1])]
    elif len(values) > 1 and values[0].unit:
        values = [each for each in values if each.unit]
    return replace(amount, values=tuple(values))


def _asked_units(context: Context) -> list[Unit]:
    """As in "in metres" and "how many hours"."""
    prompt = context.prompt
    found = (read_unit(prompt, cue.end(), context.language) for cue in _UNIT_ASKED.finditer(prompt))
    return [
        units[0] for units, end in found if units and not re.match(r"[ (]?[A-Z\d]", prompt[end : end + 2])
    ]


def _rewrites(amount: Amount, context: Context) -> bool:
    """Whether the question gives this very quantity, and asks for it in another unit or form."""
    equal = [
        each
        for each in amounts_in(context.prompt, context.language)
        if measures_the_same(each.value, amount.value) and agrees(each.value, amount.value)
    ]
    if not equal or any((e.written, e.value.unit) == (amount.written, amount.value.unit) for e in equal):
        return False
    return bool(_REWRITING.search(context.prompt)) or amount.value.unit in _asked_units(context)


def _leeway(amount: Amount, bounds: Bounds, context: Context) -> Leeway:
    rule, value = context.rule, amount.value.number.value
    if rule.tolerance is not None:
        margin = Fraction(rule.tolerance) * (abs(value) / 100 if rule.is_percent else 1)
        low, high = bounds or (value, value)
        bounds = (low - margin, high + margin)
    elif not bounds and _PLACES.search(context.prompt):
        bounds = (value, value)
    return Leeway(bounds, bool(_ABOUT.search(amount.before)), rule.needs_unit)
