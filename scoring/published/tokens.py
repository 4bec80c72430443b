"""Words, stems and paragraphs, with nothing from NLTK that needs a download."""

import re
from functools import lru_cache

from nltk.tokenize import RegexpTokenizer

from scoring.published.closed_class import ENGLISH_CLOSED_CLASS
from scoring.text.languages import language_of
from scoring.text.words import fold

# Like the Treebank tokens of the Vecalign paper, "run-time" and "1.5" are one word each.
WORDS = RegexpTokenizer(r"\w+(?:(?:[-'’]|(?<=\d)[.,](?=\d))\w+)*")
BLANK_LINE = re.compile(r"\n[^\S\n]*\n")


@lru_cache(maxsize=100_000)
def open_class_word(token: str, language: str) -> str:
    """The token in lower case, or "" for a word that only does grammatical work."""
    word, known = fold(token), language_of(language)
    if known.code != "en":
        return "" if word in known.glue else word
    word = word.removesuffix("'s")
    return "" if word in ENGLISH_CLOSED_CLASS else word


def open_class_words(text: str, language: str) -> list[str]:
    return [word for token in WORDS.tokenize(text) if (word := open_class_word(token, language))]


def stems(text: str, language: str) -> tuple[str, ...]:
    return tuple(map(language_of(language).stem, open_class_words(text, language)))


def paragraphs(text: str) -> list[str]:
    """Passages between blank lines, or single lines in a text that has no blank one."""
    text = text.strip()
    parts = BLANK_LINE.split(text) if BLANK_LINE.search(text) else text.splitlines()
    return [part.strip() for part in parts if part.strip()]
