"""Splits a text into words and sentences, keeping each word's place for evidence."""

import unicodedata
from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate

import regex
from propcache.api import cached_property

from scoring.text.caches import text_cache
from scoring.text.languages import Language
from scoring.text.line_breaks import runs_on
from scoring.text.numbers import NUMBER, read_number

# A run-on is cut here, so that every part of it can be read closely.
LONGEST_SENTENCE = 60
LONGEST_WORD = 60
LONGEST_LINE = 200

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}"
_LETTER = rf"[[\p{{L}}\p{{M}}]--[{_UNSPACED}]]"
_TOKEN = regex.compile(
    rf"(?P<stop><br\s*/?>|(?<=^|\n)[ \t]*(?:[-*•–]|\d{{1,2}}[.)])[ \t]+(?=\p{{L}})|\n"
    r"|[.?!;؟](?=\s|$)|[。？！])"
    rf"|(?P<number>{NUMBER})"
    rf"|(?P<word>e\.g\.|i\.e\.|°[cf]\b|[{_UNSPACED}]"
    rf"|{_LETTER}(?:{_LETTER}|\d|\p{{Cf}}|['’](?={_LETTER})){{0,{LONGEST_WORD}}})"
    r"|(?P<symbol>[-=]+>|[\p{Sm}\p{Sc}\p{No}%&*^#]{1,3})"
    r"|(?P<mark>\S)",
    regex.IGNORECASE | regex.VERSION1,
)
_ASIDE = regex.compile(r"(?<!\S)\([^()]{1,200}\)")
_INVISIBLE = regex.compile(r"\p{Cf}|[\u064b-\u0652\u0640]|\p{Cs}")


@dataclass(slots=True)
class Word:
    start: int
    end: int
    text: str
    """In lower case and plain characters."""
    stem: str
    sentence: int
    is_content: bool
    negates: bool
    is_number: bool = False
    """Its stem is then its value, so that "four" is "4"."""
    is_aside: bool = False
    """In brackets, as teachers write what is optional."""
    trailing: str = ""
    """The punctuation and space that follow."""


@dataclass(frozen=True)
class Text:
    words: tuple[Word, ...]
    language: Language

    @cached_property
    def content(self) -> tuple[Word, ...]:
        """The words that carry meaning. When the answer is "because", that is all of them."""
        return tuple(word for word in self.words if word.is_content) or self.words

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(word.stem for word in self.content)

    @cached_property
    def initials(self) -> tuple[str, str]:
        """Of every word, and of the content words alone."""
        return "".join([word.text[0] for word in self.words]), "".join(
            [word.text[0] for word in self.content]
        )

    def spanning(self, places: list[int]) -> list[Word]:
        """The content words at these places, with the glue between them."""
        start, end = self.content[places[0]].start, self.content[places[-1]].end
        return [word for word in self.words if start <= word.start < end]

    @cached_property
    def sentences(self) -> list[list[Word]]:
        grouped: dict[int, list[Word]] = {}
        for word in self.words:
            grouped.setdefault(word.sentence, []).append(word)
        return list(grouped.values())


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    return _INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).lower().replace("’", "'")


def opening(text: str, most: int) -> str:
    """As much as is `most` characters long once folded, which turns one ligature into as many as 18."""
    text = text[:most]
    if text.isascii():
        return text
    lengths = accumulate(len(unicodedata.normalize("NFKC", character)) for character in text)
    return text[: bisect_right(list(lengths), most)]


# The encoder and the exact judge read the same answer in turn.
@text_cache(maxsize=16)
def parse(text: str, language: Language) -> Text:
    """The words are shared, and must not be changed."""
    words: list[Word] = []
    sentence = length = 0
    asides = {place for aside in _ASIDE.finditer(text) for place in range(*aside.span())}
    for match in _TOKEN.finditer(text):
        kind, folded = match.lastgroup, fold(match[0])
        if folded == "\n" and length and _runs_on(text, words[-length].start, match.start(), language):
            continue
        if kind in ("stop", "mark") or not folded.strip():
            if words:
                _punctuate(words[-1], folded, kind == "stop", text[match.end() : match.end() + 1].isspace())
            if kind == "stop":
                sentence, length = sentence + 1, 0
            continue
        if length == LONGEST_SENTENCE:
            sentence, length = sentence + 1, 0
        length += 1
        word = _word(match, folded, sentence, language)
        word.is_aside = word.start in asides
        if words:
            _join(words[-1], word, language)
        if text[word.end : word.end + 1].isspace():
            word.trailing = " "
        words.append(word)
    if words and words[-1].text == "a":
        words[-1].is_content = True
    # Only punctuation, as in "Which character ends a statement?"
    return Text(tuple(words or _bare_marks(text)), language)


def _runs_on(text: str, sentence_start: int, line_end: int, language: Language) -> bool:
    before = text[max(sentence_start, line_end - LONGEST_LINE) : line_end]
    after = text[line_end : line_end + LONGEST_LINE].lstrip().partition("\n")[0]
    return runs_on(before.split(), after.split(), language)


def _word(match: regex.Match[str], folded: str, sentence: int, language: Language) -> Word:
    negates = folded in language.negations
    stem = "not" if negates else language.stem(folded)
    word = Word(match.start(), match.end(), folded, stem, sentence, folded not in language.glue, negates)
    if match.lastgroup == "number" and (number := read_number(match[0], language.code)):
        word.is_number, word.stem = True, f"{float(number.value):.15g}"
    return word


def _punctuate(word: Word, mark: str, ends_sentence: bool, spaced: bool) -> None:
    if ends_sentence:
        if not word.trailing.endswith(". "):
            word.trailing = word.trailing.rstrip(" ,.")[:2] + ". "
    elif len(word.trailing) < 4 and mark.isprintable():
        word.trailing += mark + " " * spaced


def _join(previous: Word, word: Word, language: Language) -> None:
    """What a word reveals about the one before it."""
    # "Bulb A is lit": no article comes before glue or a comma.
    if language.code == "en" and previous.text == "a" and (not word.is_content or previous.trailing != " "):
        previous.is_content = True


def _bare_marks(text: str) -> list[Word]:
    marks = regex.finditer(r"[\p{P}\p{S}]{1,3}", text)
    return [Word(mark.start(), mark.end(), mark[0], mark[0], 0, True, False) for mark in marks]


def plain(words: list[Word] | tuple[Word, ...], mended: dict[str, str] | None = None) -> str:
    """The words as a tidy sentence, so that case, spacing and a last full stop cannot change a mark."""
    mended = mended or {}
    joined = "".join(mended.get(word.text, word.text) + word.trailing for word in words).rstrip(" .,")
    return f"{joined[:1].upper()}{joined[1:]}."
