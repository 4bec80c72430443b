"""What an answer has in a term's place."""

import re
from itertools import pairwise

from scoring.exact.clauses import Span
from scoring.exact.terms.mentions import Mention, Passage, are_joined
from scoring.exact.terms.names import is_other_name
from scoring.exact.terms.rivals import (
    SHARED_ROOT,
    Rivalry,
    are_other_compounds,
    is_homophone,
    is_modifier,
    is_other_term,
    is_technical,
    may_look_alike,
    rivalry,
)
from scoring.exact.terms.wanted import TELLING_TITLES, Wanted
from scoring.text.affixes import names_a_compound
from scoring.text.thesaurus import are_akin, are_synonyms
from scoring.text.word_list import lemma, senses
from scoring.text.words import Word

# An answer with no more words of its own than this is naming something.
FEW_WORDS = 4
# Rivals are sought among so many of an answer's words.
MOST_READ = 400
_ASKS_FOR_ANY = re.compile(r"\b(?:(?:name|identify) (?:one|an?)|example)\b", re.IGNORECASE)


def rival_in(said: Passage, wanted: Wanted, found: list[Mention]) -> Span | None:
    """Where the answer has `found` the term too, only a rival that has changed places with it."""
    if found:
        best = max(_fit(each, said, wanted) for each in found)
        return None if wanted.is_alone else _rival_mention(said, wanted, best + 1, has_term=True)
    rival = (
        _changed_word(said, wanted)
        or _rival_mention(said, wanted, int(not wanted.is_alone), has_term=False)
        or _look_alike_phrase(said, wanted)
        or _other_compound(said, wanted)
    )
    return (
        rival if rival and not any(_is_synonym(each, wanted) for each in said.mentions[:MOST_READ]) else None
    )


def falls_short(said: Passage, wanted: Wanted) -> bool:
    """Asked for a term, the answer gives only a piece of it, or only another that is not its synonym."""
    setting = wanted.setting
    if not wanted.is_alone:
        return False
    if setting.is_all_of(said, (0, 0)) and _is_a_piece(said, wanted):
        return True
    new = [each for each in said.mentions if not each.stems <= setting.given]
    if len(new) != 1 or new[0].stems & wanted.mention.stems or not setting.asks_for_a_name:
        return False
    # Of the many that would do, it may be another name for one that the thesaurus lacks.
    if not wanted.senses and _ASKS_FOR_ANY.search(setting.context.prompt):
        return False
    # Half of "short-sightedness" says nothing.
    if said.raw[: new[0].span[0]].endswith("-"):
        return False
    # "It is glucagon" gives a name. "The bulb will light" makes a statement.
    mentions = setting.wording.mentions
    is_named = len(mentions) <= FEW_WORDS and mentions[-1].span[1] == wanted.mention.span[1]
    return is_named and is_other_term(new[0].text, wanted.text, setting.language)


def _look_alike_phrase(said: Passage, wanted: Wanted) -> Span | None:
    """Asked for a name, the answer is only a phrase that begins like it: "monopolistic competition"."""
    setting = wanted.setting
    new = [word for word in setting.new_words(said) if word.stem not in setting.wording.text.stems]
    if not setting.asks_for_a_name or len(new) != 2 or len(wanted.words) > 1 or not are_joined(*new):
        return None
    is_rival = any(
        word.text[:SHARED_ROOT] == wanted.text[:SHARED_ROOT]
        and senses(word.text, setting.language)
        and is_other_term(word.text, wanted.text, setting.language)
        for word in new
    )
    return (new[0].start, new[1].end) if is_rival else None


def _other_compound(said: Passage, wanted: Wanted) -> Span | None:
    """Found by its letters, since "propanal" has the stem of the question's "propan-2-ol"."""
    setting = wanted.setting
    if not (wanted.is_alone or setting.asks_for_a_name):
        return None
    written = {w.text for each in (setting.prompt, setting.wording, setting.others) for w in each.text.words}
    new = (word for word in said.text.words[:MOST_READ] if word.text not in written)
    # "Sulfate(IV)" is sulfite.
    plain = (word for word in new if not said.raw.startswith(("(I", "(V"), word.end))
    return next(((w.start, w.end) for w in plain if are_other_compounds(w.text, wanted.text)), None)


def _is_a_piece(said: Passage, wanted: Wanted) -> bool:
    """As "encoding" is of "binary encoding", or "carbon" of "carbon dioxide"."""
    *modifiers, head = wanted.words
    lacking, given = wanted.lacking_in(said), wanted.setting.given
    if head in lacking:
        return names_a_compound(wanted.text) and len(lacking) < len(wanted.words) and head.stem not in given
    needed = [word for word in modifiers if word.stem not in given]
    if not needed or any(word not in lacking for word in needed):
        return False
    if wanted.is_person:
        return modifiers[0].text in TELLING_TITLES or head.stem in given
    known = senses(head.text, wanted.setting.language)
    if wanted.is_name:
        # "Everest" is Mount Everest, and "Africa" is not South Africa.
        is_listed = bool(known and wanted.senses) and wanted.mention.words[-2].is_content
        return is_listed and not are_synonyms(known, wanted.senses)
    return not are_synonyms(
        known if is_technical(head.text, wanted.setting.language) else known[:1], wanted.senses
    )


def _is_synonym(mention: Mention, wanted: Wanted) -> bool:
    is_new = not mention.stems <= wanted.setting.given | wanted.mention.stems
    return is_new and are_synonyms(mention.senses, wanted.senses)


def _rival_mention(said: Passage, wanted: Wanted, least_fit: int, has_term: bool) -> Span | None:
    is_short = not has_term and wanted.setting.adds_one_thing(said)
    fitting = {at for at, stems in said.stems_by_clause.items() if len(stems & wanted.around) >= least_fit}
    for each in said.mentions[:MOST_READ]:
        is_all = is_short and wanted.setting.is_all_of(said, each.span)
        if is_all or (each.clause in fitting and _may_stand_in(each, said, wanted, least_fit)):
            strength = rivalry_of(each, wanted)
            if strength and _stands_in(each, strength, said, wanted, has_term):
                return each.span
    return None


def _may_stand_in(mention: Mention, said: Passage, wanted: Wanted, least_fit: int) -> bool:
    """Spares most of an answer's words the search of the thesaurus."""
    is_possible = (
        wanted.is_alone
        or _agreeing(mention, said, wanted) > 0
        or any(may_look_alike(mention.text, form, mention.language) for form in wanted.forms)
    )
    return is_possible and _fit(mention, said, wanted) >= least_fit


def rivalry_of(mention: Mention, wanted: Wanted) -> Rivalry:
    if not mention.text[0].isalpha() or any(mention.text == word.text for word in wanted.words):
        return Rivalry.NONE
    # A piece of a term may fall short of it, but is nothing else.
    if mention.stems < wanted.mention.stems and not wanted.is_name:
        return Rivalry.NONE
    # A carbon atom is still carbon.
    is_narrower = len(mention.words) > len(wanted.words) and wanted.mention.stems <= mention.stems
    if is_narrower and not (names_a_compound(mention.text) or wanted.is_name):
        return Rivalry.NONE
    strength = max(rivalry(mention.text, form, mention.language) for form in wanted.forms)
    is_slip = strength and not wanted.is_alone and is_homophone(mention.text, wanted.text, mention.language)
    return Rivalry.NONE if is_slip else strength


def _fit(mention: Mention, said: Passage, wanted: Wanted) -> int:
    """How much of what the wording says of the term the answer says of this."""
    return len(said.around(mention) & wanted.around)


def _agreeing(mention: Mention, said: Passage, wanted: Wanted) -> int:
    """On how many sides it has the neighbour that the term has."""
    (before, after), (own_before, own_after) = said.beside(mention), wanted.beside
    return bool(before & own_before) + bool(after & own_after)


def _stands_in(rival: Mention, strength: Rivalry, said: Passage, wanted: Wanted, has_term: bool) -> bool:
    """The weaker the rivalry, the more of the wording must stand round it."""
    setting, wording = wanted.setting, wanted.setting.wording
    if not wanted.is_alone and (rival.is_denied or wanted.mention.is_denied):
        return False
    ours, theirs, agreeing = wanted.beside, said.beside(rival), _agreeing(rival, said, wanted)
    # "The cell is hypotonic" may be "the solution is hypertonic".
    if strength is Rivalry.OPPOSITE and ours[0] and theirs[0] and not agreeing:
        return False
    if has_term or rival.stems <= wording.text.stems - wanted.mention.stems:
        is_swapped = has_term and not rival.stems & wanted.around
        return is_swapped and strength >= Rivalry.SIBLING and agreeing > 0 and _fit(rival, said, wanted) > 1
    is_choice = wanted.mention.stems <= setting.given and strength >= Rivalry.OPPOSITE
    is_given, is_only = rival.stems <= setting.given and not is_choice, len(said.mentions) == 1
    if setting.is_all_of(said, rival.span) and (is_only or not is_given):
        is_in_place = (is_only or agreeing > 0) and not rival.stems & wording.text.stems
        return wanted.is_alone or strength >= Rivalry.SIBLING or is_in_place
    is_expected = is_given or rival.stems <= setting.others.text.stems
    if wanted.is_alone:
        is_naming = strength >= Rivalry.SIBLING and len(setting.new_words(said)) <= FEW_WORDS
        return not is_expected and (is_naming or (strength >= Rivalry.OPPOSITE and wanted.is_specific))
    if strength is Rivalry.SIBLING:
        return not is_expected and 0 < agreeing == sum(map(bool, ours))
    if strength is Rivalry.LOOK_ALIKE and not is_expected:
        return _fit(rival, said, wanted) > 0
    return strength >= Rivalry.OPPOSITE and agreeing > 0


def _changed_word(said: Passage, wanted: Wanted) -> Span | None:
    """Where the answer has one of the term's words, and another in the place of the one beside it."""
    if len(wanted.words) == 1:
        return None
    inner = {word.text for word in wanted.mention.words if not word.is_content}
    words = [word for word in said.text.words[:MOST_READ] if word.text not in inner]
    lacking = wanted.lacking_in(said)
    for first, second in pairwise(words):
        if not (first.is_content and second.is_content and first.trailing in (" ", "-")):
            continue
        for before, after in pairwise(wanted.words):
            if before in lacking and wanted.matches(second, after) and _replaces(first, before, said, wanted):
                return first.start, second.end
            if after in lacking and wanted.matches(first, before) and _replaces(second, after, said, wanted):
                return first.start, second.end
    return None


def _replaces(other: Word, word: Word, said: Passage, wanted: Wanted) -> bool:
    setting, language = wanted.setting, wanted.setting.language
    if other.negates or other.stem in setting.wording.text.stems:
        return False
    if wanted.is_name and is_other_name(other, word, said):
        return True
    if rivalry(other.text, word.text, language) >= Rivalry.SIBLING:
        return wanted.is_alone or other.stem not in setting.others.text.stems
    if not wanted.is_alone or wanted.is_person or word is wanted.words[-1] or other.stem in setting.given:
        return False
    if word.stem in setting.given or are_akin(senses(other.text, language), senses(word.text, language)):
        return False
    # "Manchester encoding" is another kind. "Using encoding" is no kind at all.
    is_all = setting.is_all_of(said, (other.start, other.end))
    is_plain = is_modifier(other.text, language) or (is_all and lemma(other.text, language) == other.text)
    return is_plain and bool(senses(other.text, language)) and (is_all or is_technical(other.text, language))
