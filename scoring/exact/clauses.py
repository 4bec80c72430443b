"""Splits a text where it may turn from one value to another."""

import re
from collections.abc import Iterable

from scoring.text.words import Text, Word

Span = tuple[int, int]

AND = frozenset(("and", "&", "und", "et", "و"))
OR = frozenset(("or", "oder", "ou", "oppure", "أو"))
# What other languages wrap round a term, as English does "it is called".
_PRESENTING = (
    "durch heißt heisst nennt genannt bezeichnet handelt begriff vorgang prozess appelle appelé appelée "
    "s'appelle s'agit agit nomme ça ca processus phénomène llama denomina trata proceso chiama "
    "tratta processo chama heet noemt genoemd proces"
)
PRESENTING = frozenset(_PRESENTING.split())
_BREAKS = AND | {"but", "while", "whereas", "so", "aber", "mais", "pero"}
_OTHER_THEN_REASON = re.compile(
    r"\s*(?i:(?:use|the|it's|it is) )*(?!(?i:yes|no)\b)[^\s,]+(?: [A-Z]+| clause| keyword| loop| function)?"
    r"(?:,? (?:because|since|whereas|but) |, as )"
)


def clauses(text: Text) -> list[list[Word]]:
    found: list[list[Word]] = []
    for sentence in text.sentences:
        found.append([])
        for word in sentence:
            if word.text not in _BREAKS:
                found[-1].append(word)
            if word.text in _BREAKS or "," in word.trailing:
                found.append([])
    return [clause for clause in found if clause]


def only_explains_another(answer: str, span: Span) -> bool:
    """As "HAVING" does in "WHERE, because HAVING filters rows"."""
    other = _OTHER_THEN_REASON.match(answer)
    return other is not None and other.end() <= span[0]


def within(word: Word, span: Span) -> bool:
    return word.start < span[1] and span[0] < word.end


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def blanked(text: str, spans: Iterable[Span]) -> str:
    """With spaces in those places, so that the rest keeps its offsets."""
    letters = list(text)
    for start, end in spans:
        letters[start:end] = " " * len(letters[start:end])
    return "".join(letters)
