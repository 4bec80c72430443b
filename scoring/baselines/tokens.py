"""Words, stems and paragraphs, with nothing from NLTK that needs a download."""

import re
from functools import lru_cache

from nltk.tokenize import RegexpTokenizer

from scoring.text.languages import language_of
from scoring.text.words import fold

# Like the Treebank tokens of the Vecalign paper, "run-time" and "1.5" are one word each.
WORDS = RegexpTokenizer(r"\w+(?:(?:[-'’]|(?<=\d)[.,](?=\d))\w+)*")
BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
# English words that are not nouns, main verbs, adjectives or adverbs. The paper drops them all. The product's
# scorer keeps many, since "before" can be the point of an answer.
_CLOSED_CLASS = """
a an the this that these those each every either neither some any no all both another such
i me my mine myself we us our ours ourselves you your yours yourself he him his himself she her hers herself
it its itself they them their theirs themselves who whom whose which what whatever whichever whoever there
about above across after against along among around as at before behind below beneath beside between beyond
by despite down during except for from in inside into like near of off on onto out outside over per since than
through throughout to toward towards under unless until up upon via with within without
and but or nor so yet if because although though while whereas whether when where why how
am is are was were be been being do does did have has had having
can cannot could may might must shall should will would
i'm i've i'd i'll we're we've we'll you're you've you'll they're they've they'll it'll
isn't aren't wasn't weren't don't doesn't didn't haven't hasn't hadn't can't couldn't shouldn't won't wouldn't
"""
ENGLISH_CLOSED_CLASS = frozenset(_CLOSED_CLASS.split())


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
