"""Which words of a translation were left in another language. A multilingual model would credit them."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from scoring.records import Question
from scoring.text.languages import Language, known_languages, language_of
from scoring.text.word_list import has_word_list, is_word
from scoring.text.words import Word, parse

# So many of the source's words in a row were copied, even if each is a word in both languages.
COPIED_RUN = 3
# In an answer this short, words that are in no list are more likely misspelt than of a third language.
MOST_MISSPELT = 3
# These write every noun with a capital.
CAPITALISED_NOUNS = ("de", "lb")


class SourceText:
    """Names and numbers may stay as they are, and so may any word of the teacher's own translation."""

    def __init__(self, question: Question) -> None:
        self._source = question.source
        self._language = language_of(question.language)
        self._source_language = language_of(question.source_language)
        words = _spelt(parse(question.source, self._source_language).words)
        self._vocabulary = set(map(_bare, words))
        self._run = min(COPIED_RUN, len(words))
        self._runs = set(_runs(words, self._run))
        openers = {word.sentence: word.start for word in reversed(words)}.values()
        self._names = {_bare(word) for word in words if self._is_name(word, word.start in openers)}
        wordings = {*question.references, *(text for point in question.points for text in point.wordings)}
        own = (parse(text, self._language).words for text in wordings - {question.source})
        self._accepted = {_bare(word) for words in own for word in words}

    def translated_part(self, text: str) -> str | None:
        """`text`, with a gap for each word copied from the source. None if most of it is untranslated."""
        words = _spelt(parse(text, self._language).words)
        ordinary = {at: word for at, word in enumerate(words) if _bare(word) not in self._names}
        judged = {at: word for at, word in ordinary.items() if _bare(word) not in self._accepted}
        shared = {at for at, word in ordinary.items() if _bare(word) in self._vocabulary}
        foreign = {at for at, word in judged.items() if self._is_foreign(word, len(ordinary))}
        copied = shared & foreign
        for start, run in enumerate(_runs(words, self._run)):
            places = set(range(start, start + self._run))
            # Not "Ludwig van Beethoven".
            if run in self._runs and 2 * len(places & judged.keys()) > self._run:
                copied |= places
        is_copy = bool(judged) and len(shared) == len(ordinary)
        left = (copied | foreign) & ordinary.keys()
        # A word that two languages have, such as "car" or "hat", is no sign of either.
        own = [at for at in ordinary.keys() - left if at not in judged or not self._is_elsewhere(words[at])]
        if is_copy or (len(left) > len(own) and len(left) >= min(2, len(ordinary))):
            return None
        letters = list(text)
        for word in map(words.__getitem__, copied):
            # A stop, so that no evidence runs on across the gap.
            letters[word.start : word.end] = ";".ljust(word.end - word.start)
        return "".join(letters)

    def _is_foreign(self, word: Word, words_in_all: int) -> bool:
        if _is_listed(word, self._language):
            return False
        if not has_word_list(self._language):
            return _is_listed(word, self._source_language)
        is_sources = _bare(word) in self._vocabulary or _is_listed(word, self._source_language)
        return is_sources or words_in_all > MOST_MISSPELT

    def _is_elsewhere(self, word: Word) -> bool:
        if word.text in self._language.glue:
            return False
        is_glue = any(word.text in language.glue for language in known_languages())
        return is_glue or _is_listed(word, self._source_language)

    def _is_name(self, word: Word, opens_sentence: bool) -> bool:
        if not self._source[word.start].isupper() or self._source.isupper() or self._source.istitle():
            return False
        if opens_sentence or self._source_language.code in CAPITALISED_NOUNS:
            return has_word_list(self._source_language) and not _is_listed(word, self._source_language)
        return True


def _is_listed(word: Word, language: Language) -> bool:
    """The lists have "enfant" but not "l'enfant"."""
    return is_word(word.text, language) or is_word(max(word.text.split("'"), key=len), language)


def _spelt(words: Iterable[Word]) -> list[Word]:
    return [word for word in words if word.text[0].isalpha()]


def _runs(words: Sequence[Word], length: int) -> Iterator[tuple[str, ...]]:
    bare = list(map(_bare, words))
    return zip(*(bare[step:] for step in range(length)), strict=False)


def _bare(word: Word) -> str:
    """Without accents, as a copy may be typed."""
    return "".join(
        each for each in unicodedata.normalize("NFD", word.text) if not unicodedata.combining(each)
    )
