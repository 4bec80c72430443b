"""Tells a line break inside a sentence from one between the items of a list."""

from scoring.text.languages import Language

# A line as long as this was wrapped by whatever it was pasted from.
WRAPPED = 60
# A line with fewer words is an item, whatever they are: "could", "would", "should".
SHORTEST_CLAUSE = 2


def runs_on(before: list[str], after: list[str], language: Language) -> bool:
    """Given the words of the sentence so far and of the next line, as typed and split at spaces."""
    if not before or not after:
        return False
    last, first = before[-1].lower(), after[0].lower()
    if len(before) >= SHORTEST_CLAUSE and _needs_more(before[-1], language):
        return True
    if after[0][0].isupper() or after[0][0].isdigit():
        return False
    if max(len(before), len(after)) < SHORTEST_CLAUSE:
        return False
    if first != before[0].lower() and (first in language.joining or last in language.joining):
        return True
    # The items of a list are written alike, so a capital or a full stop on just one line shows a sentence.
    is_marked = before[0][0].isupper() or after[-1].endswith((".", "?", "!"))
    return (is_marked and len(before) + len(after) > 2 * SHORTEST_CLAUSE - 1) or len(
        " ".join(before)
    ) >= WRAPPED


def _needs_more(word: str, language: Language) -> bool:
    if len(word) == 1 and word.isupper():  # "Bulb A"
        return False
    word = word.lower().replace("’", "'")
    return word.endswith(",") or word in language.negations or word in language.glue - language.closing
