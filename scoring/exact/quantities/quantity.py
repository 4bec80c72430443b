"""A quantity that a wording asks for, and which of an answer's numbers answers it."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from propcache.api import cached_property

from scoring.exact.parts import Context, Outcome, Verdict
from scoring.exact.quantities.amounts import (
    CLOCK,
    MONEY,
    MOST_AMOUNTS,
    RATIO,
    Amount,
    Form,
    Role,
    Value,
    amounts_in,
    as_time,
    with_pi,
)
from scoring.exact.quantities.rounding import Leeway, agrees, measures_the_same
from scoring.exact.quantities.units import PERCENT, convert, unit_text
from scoring.exact.terms.rivals import Rivalry, rivalry
from scoring.records import Kind
from scoring.text.languages import base_language, language_of
from scoring.text.numbers import has_decimal_comma
from scoring.text.words import parse

SMALL_COUNT = 12
# With so many words that neither the question nor the wording has, a clause is about something else.
OTHER_MATTER = 2
LONG_ANSWER = 4
WIDE = Fraction(1, 4)
FORMS_TO_KEEP = (Form.FRACTION, Form.POWER, Form.COLON)
EQUALS = re.compile(r" *[=≈] *")
RANGE_LINK = re.compile(r" ?[-−–—] ?| (?:to|bis|à) ")
ABOUT = re.compile(r"(?i)(?:\b(?:about|around|approx\w*|roughly|nearly|almost|circa|etwa|ca?)\.?|[~≈]) *$")
_BOUND = re.compile(
    r"(?i)(?:\b(?:(?:more|less|fewer|greater) than|under|above|below|at (?:least|most))"
    r"|(?<![-=])[<>≤≥≠]=?|!=) *$"
)
_LIST_LINK = re.compile(r"(?i)[,;/?–-]?(?:to|and|(?:or)?(?:maybe|perhaps|possibly)?)")
_CONCLUDES = re.compile(
    r"(?i)(?:[=≈] *|\b(?:so|therefore|thus|hence|answer|actually|i mean|wait)\b[^\d.;]{0,25})$"
)
_ARROW = re.compile(r" *(?:-{1,2}>|=>|[→⇒]) *")
_FURTHER_STEP = re.compile(
    r"(?i) (?:\w+ )?(?:minus|plus|take away|(?:divided|multiplied) by|times the) "
    r"[^,;.()]{1,60}(?:\b(?:leaves|gives|makes|equals|is)|=) *"
)
_CHANGES = r"sav(?:e[sd]?|ings?)|discount|reduction|(?:in|de)crease|difference|change|by"
_CHANGE_BEFORE = re.compile(rf"(?i)\b(?:{_CHANGES})(?: is| was| of)? $")
_CHANGE_AFTER = re.compile(r"(?i) (?:off|more|less|fewer|extra)\b")
_ABOUT_A_CHANGE = re.compile(
    rf"(?i)\b(?:{_CHANGES}|off|more|less|fewer|extra|profit|loss|interest|gain|rise|fall|drop|\w+er)\b"
)
_EXPLAINS = re.compile(r"(?i)\b(?:because|since|as|check\w*|if|when|where|from|which|not)\b|\(")
_CLAUSE_BREAK = re.compile(r"[,;.]\s|\n|\b(?:and|but|while|whereas|so|because)\b")
_PLURAL = re.compile(r"(?i) ([a-z]{2,}[^\Wsu])s\b")
_HOW_MANY = re.compile(r"(?i)\b(?:how many|number of)(?= )")
_ASKS_FOR_A_NUMBER = re.compile(r"(?i)\b(?:how (?:many|much)|calculate|work out|solve)\b|\d ?[-+×x*÷/] ?\d")
_COUNTS_LINK = re.compile(r"(?i) \w+,? (?:and |but )?")
_ENDS_WITH_ITS_NOUN = re.compile(r"(?i) \w+\s*(?:[.,;!]|and\b|but\b|$)")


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
            return self.amount.written
        ends = dict.fromkeys(f"{float(end):.12g}" for end in bounds or (value.number.value,))
        if self.amount.form is Form.FRACTION and not bounds:
            ends = {str(value.number.value): None}
        mark = "," if has_decimal_comma(self.context.language) else "."
        return f"{' to '.join(ends).replace('.', mark)} {unit_text(value.unit)}".strip()

    @property
    def options(self) -> set[str]:
        """Which of a teacher's changes the editor offers for it."""
        unit = self.amount.value.unit
        offered = {
            "tolerance": unit not in (CLOCK, RATIO),
            "needs_unit": unit not in ((), CLOCK, RATIO),
            "needs_form": self.amount.form in FORMS_TO_KEEP,
        }
        return {option for option, applies in offered.items() if applies}

    def check(self, answer: str) -> Outcome:
        language = self.context.language
        amounts = [with_pi(each, language) for each in amounts_in(answer, language)]
        right = [each for each in amounts if self._is_right(each)]
        if right and answer == self.context.prompt:  # The question gives it, among whatever else.
            return Outcome(Verdict.RIGHT, right[0].span)
        if len(amounts) >= MOST_AMOUNTS:
            return Outcome(Verdict.UNREADABLE)
        others = [each for each in amounts if each not in right and not _is_among(each, self.explained)]
        # A step on the way may earn its own mark, but it is not a final answer.
        stated = [each for each in right if each.role is not Role.OPERAND or not self.is_only]
        if not stated:
            return self._without_it(others, answer)
        if self._narrows_the_range(stated, answer):
            return Outcome(Verdict.WRONG, (stated[0].span[0], stated[1].span[1]))
        last = max(stated, key=lambda each: (each.role is Role.STATED, each.span))
        rival = next((each for each in others if self._overrides(each, last, answer)), None)
        if rival:
            return Outcome(Verdict.WRONG, rival.span)
        is_doubtful = any(self._may_be_the_one_asked_for(each, last, answer) for each in others)
        is_doubtful |= all(self._is_only_the_change(each, others) for each in stated)
        is_doubtful |= all(self._counts_another_thing(each, others, answer) for each in stated)
        if self.is_the_answer and all(self._is_stray(each, answer) for each in stated):
            return Outcome(Verdict.UNSTATED)
        return Outcome(Verdict.UNREADABLE if is_doubtful else Verdict.RIGHT, last.span)

    @cached_property
    def _known(self) -> frozenset[str]:
        return self.topic | self._stems(self.context.prompt)

    def _is_stray(self, amount: Amount, answer: str) -> bool:
        """A small number turns up by chance, as in "frogs both live in water"."""
        value = amount.value
        if value.unit or value.number.value not in range(SMALL_COUNT + 1) or _CONCLUDES.search(amount.before):
            return False
        before, after = self._sides(amount, answer)
        if (
            len((before | after) - self._known) < OTHER_MATTER
            or self._stems(amount.neighbours[1]) & self._known
        ):
            return False
        is_apart = not (before | after) & self._known and len(self._stems(answer) - self._known) > LONG_ANSWER
        return is_apart or amount.role is Role.PASSING

    @cached_property
    def _glue(self) -> frozenset[str]:
        return frozenset(word.removesuffix("s") for word in language_of(self.context.language).glue) | {""}

    @cached_property
    def _counts_things(self) -> bool:
        """ "4 tablets" is not "4 mg"."""
        noun = re.match(r" ([a-z]+)s\b", self.amount.after)
        return (
            bool(noun)
            and self.amount.neighbours[1] not in (*self._glue, "unit", "time")
            and self.amount.value.number.step >= 1
        )

    @cached_property
    def _counted(self) -> str:
        """As "neutron" is, in "30 neutrons" or after "how many"."""
        asked = _HOW_MANY.search(self.context.prompt)
        in_question = self.context.prompt[asked.end() :] if asked and self.is_only else ""
        return self._noun(self.amount.after) or self._noun(in_question)

    def _noun(self, after: str) -> str:
        """The plural that the text begins with, without its ending."""
        plural = _PLURAL.match(after)
        return plural[1].lower() if plural and plural[1].lower() not in self._glue else ""

    def _counts_another_thing(self, right: Amount, others: Sequence[Amount], answer: str) -> bool:
        """As 30 does in "30 protons" and in "30 protons and 26 neutrons", where neutrons were asked for."""
        if not self.is_the_answer or self.amount.value.unit or not self._counted:
            return False
        if (noun := self._noun(right.after)) in ("", self._counted):
            return False
        if self._counted not in answer.lower():
            language = language_of(self.context.language)
            return rivalry(f"{noun}s", f"{self._counted}s", language) >= Rivalry.SIBLING
        return any(
            _COUNTS_LINK.fullmatch(answer, min(right.span, other.span)[1], max(right.span, other.span)[0])
            for other in others
            if self._noun(other.after) == self._counted and _ENDS_WITH_ITS_NOUN.match(other.after)
        )

    def _is_only_the_change(self, right: Amount, others: Sequence[Amount]) -> bool:
        """As £68 is in "you save £68 and pay £12", where the price was asked for."""
        if not self.is_only or not _is_change(right) or _is_change(self.amount):
            return False
        asked = re.split(r"[.?] (?=.)", self.context.prompt)[-1]
        return not _ABOUT_A_CHANGE.search(asked) and any(
            each.role is Role.STATED
            and self._competes(each, right)
            and not (_is_change(each) or self._is_given(each))
            for each in others
        )

    def _is_given(self, amount: Amount) -> bool:
        return _is_among(amount, amounts_in(self.context.prompt, self.context.language))

    def _shares_a_neighbour(self, other: Amount) -> bool:
        pairs = zip(other.neighbours, self.amount.neighbours, strict=True)
        return any(theirs == own and own not in self._glue for theirs, own in pairs)

    def _is_right(self, given: Amount) -> bool:
        wanted, values = self.amount, (*given.values, *as_time(given, self.amount.value.unit))
        if _is_money(wanted) and given.symbol == "m" and not _is_money(given):
            values = (Value(given.value.number.times(10**6)),)
        if given.role is Role.PASSING and wanted.value.unit and wanted.value.number.value:
            return False
        if given.role is Role.LABEL and wanted.role is not Role.LABEL and not self._is_named_by(given):
            return False
        if self.is_the_answer and _BOUND.search(given.before) and not _BOUND.search(wanted.before):
            return False
        # "ML" may be "ml" in capitals, but it is not "mL".
        if wanted.symbol.startswith("mL") and given.symbol.startswith("ML"):
            return False
        if self.keeps_form and _way_written(given) != _way_written(wanted):
            return False
        if self.keeps_unit:
            values = tuple(
                v for v in values if not v.unit or convert(Fraction(1), v.unit, wanted.value.unit) == 1
            )
        if given.value.unit and not wanted.value.unit and self._counts_things:
            return False
        leeway = self.leeway._replace(is_rough=True) if ABOUT.search(given.before) else self.leeway
        return any(agrees(own, value, leeway) for own in wanted.values for value in values)

    def _is_named_by(self, label: Amount) -> bool:
        """ "Group 7" answers "Which group?", and "14th" is 14 in a date, but "step 2" is no count."""
        noun = label.neighbours[0]
        if self.amount.value.unit:
            return False
        is_ordinal = label.span[1] - label.span[0] > len(label.written) or label.written.isalpha()
        if is_ordinal and _ASKS_FOR_A_NUMBER.search(self.context.prompt):
            return False
        return is_ordinal or noun in self.context.prompt.lower() or self._shares_a_neighbour(label)

    def _overrides(self, other: Amount, right: Amount, answer: str) -> bool:
        """Whether the answer offers the other amount as well, or instead."""
        if other.role is not Role.STATED or self.amount.role is Role.LABEL or self.amount.value.unit == RATIO:
            return False
        first, second = sorted((other, right), key=lambda each: each.span)
        link = answer[first.span[1] : second.span[0]]
        if other is second and EQUALS.fullmatch(link):
            is_rounding = agrees(right.value, other.value, Leeway(is_rough=True))
            return not is_rounding and (not right.value.unit or measures_the_same(other.value, right.value))
        if self.is_only and other is second and _FURTHER_STEP.fullmatch(link):
            return not self._is_given(other)
        if self.is_only and other is second and _ARROW.fullmatch(link):
            return not right.value.unit or measures_the_same(other.value, right.value)
        if not self._competes(other, right):
            return False
        if _LIST_LINK.fullmatch(joiner := "".join(link.split())):
            return self._is_choice(first, joiner.lower(), second, right)
        if (
            self.is_only
            and other is second
            and _CONCLUDES.search(other.before)
            and not _EXPLAINS.search(link)
        ):
            is_result = self._subject(right, answer) & self.topic and not self._is_given(right)
            is_displaced = not is_result or self._is_the_one_asked_for(other, right, answer)
            return is_displaced and not self._is_given(other)
        if other is first and (self._is_given(other) or _CONCLUDES.search(right.before)):
            return False
        return self.is_the_answer and self._is_the_one_asked_for(other, right, answer)

    def _competes(self, other: Amount, right: Amount) -> bool:
        """Whether the two could answer the same question. "2 atria" is no rival to "4 chambers"."""
        counted = other.neighbours[1]
        counts_the_same = counted in self._glue or counted in ("maybe", right.neighbours[1])
        return measures_the_same(other.value, right.value) and (bool(other.value.unit) or counts_the_same)

    def _is_choice(self, first: Amount, joiner: str, second: Amount, right: Amount) -> bool:
        """Of two that stand side by side, as in "5 or 6", "5-6" and "4, 5, 6"."""
        if "or" in joiner or "maybe" in joiner:
            return True
        if _CONCLUDES.search(right.before) and "=" in right.before:
            return False
        if second is right and first.before.lower().endswith("from ") and self._is_given(first):
            return False
        if second.is_year and first.value.number.value <= 31:
            return False
        if joiner in ("", ",", "and", ";"):
            # A list of the teacher's has no room for one more.
            is_listed = self.is_the_answer and len(self.explained) > 1 and not self.context.others
            is_spare = is_listed and not self._is_given(second if first is right else first)
            return (self.is_only or is_spare) and second.neighbours[1] in (
                "",
                "or",
                "and",
                first.neighbours[1],
            )
        return self.is_the_answer

    def _is_the_one_asked_for(self, other: Amount, right: Amount, answer: str) -> bool:
        """As 1950 is in "the war began in 1945 and ended in 1950", where its end was asked for."""
        own, theirs = self._subject(right, answer), self._subject(other, answer)
        return bool(own - self.topic) and own & self.topic < theirs <= self.topic

    def _may_be_the_one_asked_for(self, other: Amount, right: Amount, answer: str) -> bool:
        """The other is said of what the question names, and the right one of something that it does not."""
        if not (self.is_the_answer and self.is_only and other.role is Role.STATED):
            return False
        if not measures_the_same(other.value, right.value):
            return False
        own, theirs = self._subject(right, answer), self._subject(other, answer)
        if _CONCLUDES.search(right.before) or self._only_repeats(other, theirs):
            return False
        return bool(own - self.topic and theirs - own) and theirs <= self.topic

    def _only_repeats(self, amount: Amount, subject: frozenset[str]) -> bool:
        """The question gives it, and not of something else: "30% are adenine" is not "guanine is 30%"."""
        prompt = self.context.prompt
        given = (each for each in amounts_in(prompt, self.context.language) if _is_among(amount, [each]))
        # A unit says what a value is of, whatever the words round it.
        has_unit = amount.value.unit not in ((), PERCENT)
        return any(has_unit or subject & frozenset.union(*self._sides(each, prompt)) for each in given)

    def _subject(self, amount: Amount, answer: str) -> frozenset[str]:
        """The stems that say what it is of: those of its clause before it, or else after it."""
        before, after = self._sides(amount, answer)
        return before or after

    def _sides(self, amount: Amount, answer: str) -> tuple[frozenset[str], frozenset[str]]:
        start, end = amount.span
        before = _CLAUSE_BREAK.split(answer[max(start - 80, 0) : start])[-1]
        return self._stems(before), self._stems(_CLAUSE_BREAK.split(answer[end : end + 80])[0])

    def _stems(self, clause: str) -> frozenset[str]:
        words = parse(clause, language_of(self.context.language)).words
        return frozenset(word.stem for word in words if word.is_content and word.text.isalpha())

    def _narrows_the_range(self, right: Sequence[Amount], answer: str) -> bool:
        """A wide range is a fact to be known, such as a normal pulse. A narrow one allows for error."""
        if not self.leeway.bounds or len(right) != 2 or self.context.rule.tolerance is not None:
            return False
        (low, high), (first, second) = self.leeway.bounds, right
        if high - low <= WIDE * abs(high) or not RANGE_LINK.fullmatch(answer[first.span[1] : second.span[0]]):
            return False
        ends = [
            convert(
                each.value.number.value, each.value.unit or self.amount.value.unit, self.amount.value.unit
            )
            for each in right
        ]
        return ends != [low, high]

    def _without_it(self, others: Sequence[Amount], answer: str) -> Outcome:
        for other in reversed(others):
            if self._stands_in(other) and (self.is_the_answer or not self._is_given(other)):
                return Outcome(Verdict.WRONG, other.span)
        if self.may_go_unsaid:
            return Outcome(Verdict.UNSTATED)
        sums = [each for each in others if each.role is Role.OPERAND]
        if self.is_the_answer and sums:
            return Outcome(Verdict.UNREADABLE, (sums[0].span[0], sums[-1].span[1]))
        # Few number words are known outside English.
        may_be_spelt = base_language(self.context.language) != "en" and len(answer.split()) == 1
        return Outcome(Verdict.UNREADABLE if self.is_the_answer and may_be_spelt else Verdict.MISSING)

    def _stands_in(self, other: Amount) -> bool:
        """Whether an amount that is not right is where the right one should be."""
        wanted = self.amount
        if other.role is Role.OPERAND:
            return False
        if Role.STATED is not other.role or wanted.role is Role.LABEL:
            return self._shares_a_neighbour(other) and (self.is_the_answer or wanted.role is Role.LABEL)
        if self.is_the_answer:
            return True
        if not wanted.value.unit:
            return self._shares_a_neighbour(other) or (wanted.is_year and other.is_year)
        is_same_number = other.value.number.value == wanted.value.number.value
        return is_same_number or measures_the_same(other.value, wanted.value)


def _is_change(amount: Amount) -> bool:
    return not amount.is_year and bool(
        _CHANGE_BEFORE.search(amount.before) or _CHANGE_AFTER.match(amount.after)
    )


def _is_money(amount: Amount) -> bool:
    return any(name in MONEY for name, _ in amount.value.unit)


def _is_among(amount: Amount, others: Sequence[Amount]) -> bool:
    return any(agrees(other.value, value) for other in others for value in amount.values)


def _way_written(amount: Amount) -> object:
    if amount.form is Form.POWER:
        return amount.form, re.split("[ x×*·e^⁰¹²³⁴-⁹]", amount.written)[0].rstrip("0.")
    if any(each.unit == RATIO for each in amount.values[1:]) and amount.form is Form.DECIMAL:  # "2 to 3"
        return [amount.written, *re.findall(r"\d+", amount.after)[:1]]
    if amount.form in (Form.FRACTION, Form.COLON):
        return re.findall(r"\d+", unicodedata.normalize("NFKC", re.sub("(?=[¼-¾⅐-⅞])", " ", amount.written)))
    return amount.form, amount.value.number.value
