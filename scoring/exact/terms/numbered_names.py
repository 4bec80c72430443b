"""Names that a numeral or letter tells apart: Henry VIII, the Second World War, type 1, vitamin C."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from propcache.api import cached_property

from scoring.exact.clauses import Span
from scoring.exact.parts import Outcome, Part, Verdict
from scoring.exact.terms.mentions import Passage, Setting, are_joined, passage
from scoring.exact.terms.rivals import Rivalry, is_form_of, rivalry
from scoring.records import Kind
from scoring.text.numbers import ORDINALS
from scoring.text.words import Word

_CARDINALS = "one two three four five six seven eight nine ten eleven twelve"
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN = {"x" * (value // 10) + _ROMAN_UNITS[value % 10]: value for value in range(1, 40)}
_VALUES = _ROMAN | ORDINALS | {word: value for value, word in enumerate(_CARDINALS.split(), start=1)}
_TENS = {"twenty": 20, "thirty": 30, "forty": 40}
_ORDINAL_ENDING = re.compile(r"(?:st|nd|rd|th)\b", re.IGNORECASE)
# After these a number is a label, and not a quantity.
_LABELLED = "act article chapter class factor grade group layer period phase scene section stage type vitamin"
_SHORTENED = {"art": "article", "ch": "chapter", "sec": "section", "vit": "vitamin"}
_COUNTED = "amendment century crusade estate law republic"
LONGEST_NAME = 2


class _Numeral(NamedTuple):
    value: str
    is_ordinal: bool
    span: Span
    before: tuple[Word, ...]
    """The words joined on to its left, nearest last."""
    after: tuple[Word, ...]


@dataclass(frozen=True)
class NumberedName:
    name: tuple[Word, ...]
    numeral: _Numeral
    setting: Setting
    kind = Kind.TERM

    @property
    def span(self) -> Span:
        return _covering(self.name, self.numeral)

    @property
    def shown(self) -> str:
        return self.setting.wording.raw[slice(*self.span)]

    def check(self, answer: str) -> Outcome:
        said = passage(answer, self.setting.language)
        outcomes = [*self._abbreviated(said), *filter(None, (self._judge(n, said) for n in _numerals(said)))]
        if outcomes:
            return min(outcomes, key=lambda each: each.verdict is not Verdict.RIGHT)
        # "Henry" alone does not say which.
        is_bare = self._is_alone and self.setting.is_all_of(said, (0, 0))
        return Outcome(Verdict.MISSING if is_bare else Verdict.UNSTATED)

    @cached_property
    def _is_alone(self) -> bool:
        return self.setting.is_all_of_wording(self.span)

    @cached_property
    def _also_written(self) -> set[str]:
        """Its other numerals in the wording, and for a point that is a sentence, in the question."""
        texts = (self.setting.wording,) if self._is_alone else (self.setting.wording, self.setting.prompt)
        return {each.value for text in texts for each in _numerals(text)} - {self.numeral.value}

    def _judge(self, numeral: _Numeral, said: Passage) -> Outcome | None:
        is_same = numeral.value == self.numeral.value
        sides = (numeral.before[-len(self.name) :], numeral.after[: len(self.name)] * numeral.is_ordinal)
        if name := next((side for side in sides if self._is_name(side)), None):
            if not is_same and numeral.value in self._also_written:
                return None
            return Outcome(Verdict.RIGHT if is_same else Verdict.WRONG, _covering(name, numeral))
        if not self._is_alone:
            return None
        if self.setting.is_all_of(said, numeral.span) and said.raw[slice(*numeral.span)] not in self._asked:
            is_named = all(word.stem in self.setting.given for word in self.name)
            verdict = (Verdict.RIGHT if is_named else Verdict.UNSTATED) if is_same else Verdict.WRONG
            return Outcome(verdict, numeral.span)
        other = numeral.before[-1:]
        if other and self.setting.is_all_of(said, _covering(other, numeral)) and self._is_other(other[0]):
            return Outcome(Verdict.WRONG, _covering(other, numeral))
        return None

    @cached_property
    def _asked(self) -> set[str]:
        prompt = self.setting.prompt
        is_choice = any(each.value == self.numeral.value for each in _numerals(prompt))
        return set() if is_choice else {prompt.raw[slice(*each.span)] for each in _numerals(prompt)}

    def _is_name(self, words: tuple[Word, ...]) -> bool:
        """The word nearest the numeral is enough: "Henry VIII" for "King Henry VIII"."""
        language = self.setting.language
        said = (_SHORTENED.get(word.text, word.text) for word in words)
        return any(is_form_of(each, self.name[-1].text, language) for each in said)

    def _is_other(self, word: Word) -> bool:
        """As "Edward" is to "Henry"."""
        if word.stem in self.setting.given:
            return False
        is_proper = self.name[-1].text not in _LABELLED.split()
        return is_proper or rivalry(word.text, self.name[-1].text, self.setting.language) > Rivalry.DISTANT

    def _abbreviated(self, said: Passage) -> Iterator[Outcome]:
        """Such as "WW2" and "type2"."""
        starts = {self.name[-1].text, *(["".join(w.text[0] for w in self.name)] * (len(self.name) > 1))}
        words = said.text.words
        for word, following in zip(words, [*words[1:], None], strict=False):
            for start in (each for each in starts if word.text.startswith(each)):
                last = following if following and word.text == start != self.name[-1].text else word
                rest = last.text if last is not word else word.text.removeprefix(start)
                if rest.isdigit() or (rest in _ROMAN and start != self.name[-1].text):
                    is_same = str(_ROMAN.get(rest, rest)) == self.numeral.value
                    yield Outcome(Verdict.RIGHT if is_same else Verdict.WRONG, (word.start, last.end))


def parts_in(setting: Setting) -> list[Part]:
    return [
        NumberedName(name, numeral, setting)
        for numeral in _numerals(setting.wording)
        if (name := _name_of(numeral, setting))
    ]


def _name_of(numeral: _Numeral, setting: Setting) -> tuple[Word, ...]:
    wording = setting.wording
    typed = wording.raw[slice(*numeral.span)]

    def capitalised(words: tuple[Word, ...]) -> tuple[Word, ...]:
        return tuple(word for word in words if wording.typed(word).istitle() and len(word.text) > 1)

    if numeral.is_ordinal and (after := numeral.after):
        if after[0].text in _COUNTED.split():
            return after[:1]
        if capitalised(after[:1]) and setting.language.code == "en":
            return capitalised(after)
    if not numeral.before:
        return ()
    last = numeral.before[-1:]
    is_label = last[0].text in _LABELLED.split() and (not numeral.is_ordinal and typed != "a")
    is_roman = typed.isupper() and typed.lower() in _ROMAN
    # One letter may be a pronoun, a unit or a variable.
    is_plain = len(typed) > 1 or (
        typed == "I" and setting.is_all_of_wording(_covering(numeral.before, numeral))
    )
    is_proper = bool(capitalised(last)) and (
        is_roman or numeral.is_ordinal or len(capitalised(numeral.before)) > 1
    )
    if is_proper and (is_plain or typed != "I" or not numeral.after):
        return capitalised(numeral.before)
    return last if is_label or (is_roman and is_plain) else ()


def _numerals(text: Passage) -> Iterator[_Numeral]:
    words = text.text.words
    for at, word in enumerate(words):
        is_small = word.text.isascii() and word.text.isdigit() and len(word.text) <= 2
        ending = _ORDINAL_ENDING.match(text.raw, word.end) if is_small else None
        before = _joined(words[max(at - LONGEST_NAME - 1, 0) : at + 1], -1)
        is_labelled = len(words) == 1 or (
            bool(before) and before[-1].text in (*_LABELLED.split(), *_SHORTENED)
        )
        tens = _TENS.get(words[at - 1].text, 0) if at and are_joined(words[at - 1], word) else 0
        if word.text in _VALUES:
            value = str(tens + _VALUES[word.text])
        elif is_small or (is_labelled and re.fullmatch(r"[a-z]\d{0,2}", word.text)):
            value = word.text
        else:
            continue
        if text.typed(word) in ("a", "i") and words[at + 1 : at + 2] and not is_labelled and not before:
            continue
        last = at + bool(ending)
        after = _joined(words[last : last + LONGEST_NAME + 1], 1)
        span = words[at - bool(tens)].start, ending.end() if ending else word.end
        yield _Numeral(value, bool(ending) or word.text in ORDINALS, span, before, after)


def _joined(words: tuple[Word, ...], direction: int) -> tuple[Word, ...]:
    """The content words that run on from the numeral, which is at one end of `words`."""
    found: list[Word] = []
    outwards = words[::direction]
    for near, far in pairwise(outwards):
        first, second = (near, far)[::direction]
        if not (are_joined(first, second) or first.trailing.strip() == "("):
            break
        if far.is_content and far.text.replace("'", "").isalpha():
            found.append(far)
        elif far.text != "the" or found or direction > 0:
            break
    return tuple(found[:LONGEST_NAME][::direction])


def _covering(words: tuple[Word, ...], numeral: _Numeral) -> Span:
    return min(words[0].start, numeral.span[0]), max(words[-1].end, numeral.span[1])
