"""Which words are proper names, and whose."""

from scoring.exact.terms.mentions import Mention, Passage, Setting, are_joined
from scoring.text.thesaurus import Field
from scoring.text.word_list import senses
from scoring.text.words import Word

# These write every noun with a capital.
_CAPITALISING = ("de", "lb")
_INSIDE_NAMES = frozenset(("of", "de", "da", "van", "von"))


def names_in(setting: Setting) -> list[Mention]:
    """Each run of two or more words with capitals, such as "Treaty of Versailles"."""
    wording = setting.wording
    if setting.language.code in _CAPITALISING:
        return []
    clause_of = {word.start: each.clause for each in wording.mentions for word in each.words}
    runs: list[list[Word]] = [[]]
    for word in wording.text.words:
        is_part = (word.is_content and wording.typed(word)[0].isupper()) or word.text in _INSIDE_NAMES
        if runs[-1] and not (is_part and are_joined(runs[-1][-1], word)):
            runs.append([])
        if is_part and (runs[-1] or word.is_content):
            runs[-1].append(word)
    trimmed = (run[: max(at for at, word in enumerate(run) if word.is_content) + 1] for run in runs if run)
    named = (Mention(tuple(run), setting.language, clause_of.get(run[0].start, 0)) for run in trimmed)
    return [each for each in named if len(each.words) > 1 and is_name(each, setting)]


def is_name(mention: Mention, setting: Setting) -> bool:
    """Not merely a term in capitals, as "Natural Selection" is."""
    words = [word for word in mention.words if word.is_content]
    if setting.language.code in _CAPITALISING or not all(
        setting.wording.typed(w)[0].isupper() for w in words
    ):
        return False
    if mention.senses:
        return any(sense.is_name for sense in mention.senses)
    return _asks_who(setting) or any(_can_be_name(word, setting.wording) for word in words)


def is_person(mention: Mention, setting: Setting) -> bool:
    if not is_name(mention, setting):
        return False
    if mention.senses:
        return mention.senses[0].field == Field.PERSON
    first = senses(mention.words[0].text, setting.language)
    return _asks_who(setting) or not first or any(sense.field == Field.PERSON for sense in first[:2])


def is_other_name(said: Word, wanted: Word, answer: Passage) -> bool:
    """Whether `said` names someone else. A title, an initial or a short form such as "Ben" does not."""
    if wanted.text.startswith(said.text) or said.text.startswith(wanted.text):
        return {said.text, wanted.text} == {"mr", "mrs"}
    known = senses(said.text, answer.text.language)
    if known and known[0].field == Field.PERSON and not known[0].is_name:
        return {said.text, wanted.text} in ({"king", "queen"}, {"lord", "lady"})
    return _can_be_name(said, answer) or (said.start > 0 and answer.typed(said).istitle())


def _can_be_name(word: Word, text: Passage) -> bool:
    known = senses(word.text, text.text.language)
    return word.text.isalpha() and (not known or any(sense.is_name for sense in known[:3]))


def _asks_who(setting: Setting) -> bool:
    return any(word.text in ("who", "whom", "whose") for word in setting.prompt.text.words)
