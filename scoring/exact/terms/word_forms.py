"""Points where the very form of a word is what is asked: "could", "they're", a plural, a spelling."""

import re
from dataclasses import dataclass

from propcache.api import cached_property
from rapidfuzz.distance import OSA

from scoring.exact.clauses import Span
from scoring.exact.parts import Outcome, Part, Verdict
from scoring.exact.terms.mentions import Passage, Setting, passage
from scoring.exact.terms.rivals import SOMEWHAT_ALIKE
from scoring.records import Kind
from scoring.text.spelling import is_same_word
from scoring.text.words import Word

_ASKS_FOR_FORM = re.compile(
    r"\b(?:(?:past|present|future|perfect|imperfect) (?:tense|simple|participle)|simple past|apostrophes?"
    r"|(?:plural|singular|comparative|superlative|possessive)(?: form)? (?:of|for)|correct (?:form|spelling)"
    r"|spelling of|spelt|spelled|conjugate the|homophones?)\b|(?:^|[.:] |you )spell\b",
    re.IGNORECASE,
)
_ASKS_ABOUT_USE = re.compile(
    r"^(?:(?:when|why) (?:do|does|is|are|would|should)|explain|describe)\b|\b(?:used for|show)\?",
    re.IGNORECASE,
)
_ASKS_TO_MEND = re.compile(r"^(?:correct|fix|punctuate)\b|__", re.IGNORECASE)
_CONTRACTION = re.compile(r"\w+(?:n't|'re|'ve|'ll|'d|'m)|(?:it|he|she|that|there|who|what|let|here)'s")
_IN_FULL = {"can't": "cannot", "won't": "will not", "shan't": "shall not", "let's": "let us"}
_ENDINGS = {"n't": " not", "'re": " are", "'ve": " have", "'ll": " will", "'m": " am", "'s": " is"}
# An answer's own sentence has these whatever it says: "I think it is the word ...".
_FRAME = frozenset(("a", "an", "and", "be", "i", "is", "it", "it's", "should", "the"))
LONGEST_FORM = 3


@dataclass(frozen=True)
class WordForm:
    words: tuple[Word, ...]
    setting: Setting
    kind = Kind.TERM

    @property
    def span(self) -> Span:
        return self.words[0].start, self.words[-1].end + _form(self.words[-1]).endswith("s'")

    @property
    def shown(self) -> str:
        return self.setting.wording.raw[slice(*self.span)]

    def check(self, answer: str) -> Outcome:
        said = passage(answer, self.setting.language)
        words = said.text.words
        found = [span for forms in self._accepted for span in _runs(said, forms)]
        rivals = [word for word in words if self._is_rival(word, said)]
        is_framing = len(words) > LONGEST_FORM and all(word.text in _FRAME for word in self.words)
        # "It is its": the last is the one that is meant.
        if found and not (is_framing and rivals and rivals[-1].start > found[-1][0]):
            is_short = len(self.setting.new_words(said)) <= LONGEST_FORM * (
                1 + len(self.setting.context.others)
            )
            return Outcome(Verdict.RIGHT if is_short else Verdict.UNSTATED, found[-1 if is_framing else 0])
        if rivals:
            return Outcome(Verdict.WRONG, (rivals[-1].start, rivals[-1].end))
        return Outcome(Verdict.MISSING if _asks_for_form(self.setting) else Verdict.UNSTATED)

    @cached_property
    def _accepted(self) -> list[list[str]]:
        """A contraction is as good in full, unless the question gave one to be turned into the other."""
        forms = [_form(word) for word in self.words]
        in_full = " ".join(map(_in_full, forms)).split()
        is_asked = _asks_for_form(self.setting) or _runs(self.setting.prompt, in_full)
        return [forms] if is_asked or forms == in_full else [forms, in_full]

    @cached_property
    def _teachers_forms(self) -> frozenset[str]:
        return frozenset(map(_form, (*self.words, *self.setting.others.text.words)))

    def _is_rival(self, word: Word, said: Passage) -> bool:
        language, form = self.setting.language, _form(word)
        if form in self._teachers_forms:
            return False
        if any(
            is_same_word(form.replace("'", ""), own.text.replace("'", ""), language) for own in self.words
        ):
            return True
        if len(said.text.words) > LONGEST_FORM and (word.text in _FRAME or word.stem in self.setting.given):
            return False
        if any(OSA.normalized_similarity(form, _form(own)) >= SOMEWHAT_ALIKE for own in self.words):
            return True
        return _is_small(word) and all(_is_small(each) for each in self.setting.new_words(said))


def parts_in(setting: Setting) -> list[Part]:
    words = tuple(word for word in setting.wording.text.words if not word.is_aside)
    if not words or not all(word.text.replace("'", "").isalpha() for word in words):
        return []
    is_one = (
        len(words) <= LONGEST_FORM
        and len(setting.wording.text.sentences) == 1
        and "," not in setting.wording.raw
    )
    if (
        is_one
        and (all(map(_is_small, words)) or _asks_for_form(setting))
        and not setting.wording.raw.isupper()
    ):
        return [WordForm(words, setting)]
    # In a sentence to be put right, the words that were changed.
    asked = {_form(word) for word in setting.prompt.text.words}
    changed = [word for word in words if _form(word) not in asked]
    if len(changed) > 2 or len(words) <= 2 * len(changed):
        return []
    is_exercise = bool(_ASKS_TO_MEND.search(setting.context.prompt))
    return [
        WordForm((word,), setting)
        for word in changed
        if _asks_for_form(setting) or (is_exercise and _is_small(word))
    ]


def _asks_for_form(setting: Setting) -> bool:
    prompt = setting.context.prompt
    return bool(_ASKS_FOR_FORM.search(prompt)) and not _ASKS_ABOUT_USE.search(prompt)


def _is_small(word: Word) -> bool:
    return not word.is_content or bool(_CONTRACTION.fullmatch(word.text))


def _form(word: Word) -> str:
    """With the apostrophe of "the dogs' bowls"."""
    return word.text + "'" * (word.text.endswith("s") and word.trailing.startswith("'"))


def _in_full(form: str) -> str:
    ending = next((each for each in _ENDINGS if form.endswith(each) and _CONTRACTION.fullmatch(form)), None)
    return _IN_FULL.get(form) or (form.removesuffix(ending) + _ENDINGS[ending] if ending else form)


def _runs(text: Passage, forms: list[str]) -> list[Span]:
    words, respell = text.text.words, text.text.language.respell
    # A closing quotation mark is no apostrophe.
    said = [w.text if text.raw[w.start - 1 : w.start] in ("'", "‘") else _form(w) for w in words]
    return [
        (words[at].start, words[at + len(forms) - 1].end)
        for at in range(len(words))
        if list(map(respell, said[at : at + len(forms)])) == list(map(respell, forms))
    ]
