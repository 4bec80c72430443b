"""Terms made of words. A rival in a term's place is wrong. With neither, the other judges decide."""

from dataclasses import dataclass
from itertools import islice, pairwise

from scoring.exact.clauses import Span, only_explains_another, within
from scoring.exact.parts import Outcome, Part, Verdict
from scoring.exact.terms.choosing import chosen_in
from scoring.exact.terms.mentions import Mention, Passage, Setting, are_joined, passage
from scoring.exact.terms.names import names_in
from scoring.exact.terms.replacements import falls_short, rival_in
from scoring.exact.terms.rivals import is_modifier, is_specific, may_look_alike
from scoring.exact.terms.wanted import Wanted
from scoring.records import Kind
from scoring.text.affixes import has_telling_prefix
from scoring.text.spelling import SHORTEST, is_misspelt
from scoring.text.thesaurus import NOUNS, VERBS, Field
from scoring.text.word_list import commonness, is_word, lemma, senses
from scoring.text.words import Word

LONGEST_TERM = 3
LONGEST_CHOSEN_TERM = 4
SHORTEST_UNLISTED = 6
MOST_FOUND = 20
# A modifier that is used more than this describes, as "high" does. One such as "primary" names a kind.
DESCRIPTIVE = 30_000
_ARTICLES_LIST = "le la les un une du des el los las una il lo gli o a os as um uma de het een"
_ARTICLES = frozenset(_ARTICLES_LIST.split())


@dataclass(frozen=True)
class Term:
    wanted: Wanted
    kind = Kind.TERM

    @property
    def span(self) -> Span:
        return self.wanted.mention.span

    @property
    def shown(self) -> str:
        return self.wanted.setting.wording.raw[slice(*self.span)]

    def check(self, answer: str) -> Outcome:
        said = passage(answer, self.wanted.setting.language)
        found = list(islice(self.wanted.found_in(said), MOST_FOUND))
        if chosen := chosen_in(said, self.wanted, found):
            return chosen
        if rival := rival_in(said, self.wanted, found):
            return Outcome(Verdict.WRONG, rival)
        is_asked = self.wanted.is_alone and self.wanted.setting.asks_for_a_name
        if found and is_asked and only_explains_another(answer, found[0].span):
            return Outcome(Verdict.UNREADABLE, found[0].span)
        if found:
            telling = next((each for each in found if self._settles(each, said)), None)
            return Outcome(Verdict.RIGHT if telling else Verdict.UNSTATED, (telling or found[0]).span)
        if other := self._other_noun(said):
            return Outcome(Verdict.UNREADABLE, (other.start, other.end))
        is_missing = self.wanted.is_chosen or falls_short(said, self.wanted)
        return Outcome(Verdict.MISSING if is_missing else Verdict.UNSTATED)

    def _other_noun(self, said: Passage) -> Word | None:
        """The one word that the answer gives. With no thesaurus, it may be a synonym or a rival."""
        wanted, setting = self.wanted, self.wanted.setting
        if wanted.is_chosen or setting.context.others or not _is_foreign_noun(wanted.words[0], setting):
            return None
        new = setting.new_words(said) if wanted.is_alone else []
        if len(new) != 1:
            return None
        text, language = new[0].text, setting.language
        return None if is_misspelt(text, language) and may_look_alike(text, wanted.text, language) else new[0]

    def _settles(self, found: Mention, said: Passage) -> bool:
        """An everyday word can turn up by chance, and any term can be said of something else."""
        wanted, setting = self.wanted, self.wanted.setting
        if not wanted.is_specific and not setting.is_all_of(said, found.span):
            return False
        if not wanted.around:
            return True
        added = said.around(found) - setting.wording.text.stems - setting.frame
        return not (added & setting.given if wanted.is_alone else added)


def parts_in(setting: Setting) -> list[Part]:
    return [Term(Wanted(mention, setting)) for mention in _terms_in(setting)]


def _terms_in(setting: Setting) -> list[Mention]:
    if words := _as_one_term(setting):
        return [Mention(tuple(words), setting.language)]
    names = names_in(setting)
    rest = (
        each for each in setting.wording.mentions if not any(within(each.words[0], n.span) for n in names)
    )
    found = [each for each in (*names, *filter(_is_term, rest)) if not each.words[0].is_aside]
    # A question may offer its terms as a choice.
    is_choice = not setting.new_words(setting.wording)
    return [each for each in found if is_choice or not each.stems <= setting.given]


def _as_one_term(setting: Setting) -> list[Word]:
    """Where all that the wording adds to the question is one word, or one noun with its modifiers."""
    words = setting.wording.text.words
    stated = [word for word in words if word.is_content and not word.is_aside]
    is_short = 0 < len(stated) <= LONGEST_CHOSEN_TERM and len(setting.wording.by_clause) == 1
    if is_short and setting.context.rule.kind is Kind.TERM:
        return [word for word in words if stated[0].start <= word.start <= stated[-1].start]
    if not stated or not all(word.text.replace("'", "").isalpha() and not word.negates for word in stated):
        return []
    if len(stated) == 1:
        return stated if len(stated[0].text) > 1 else []
    new = [word for word in stated if word.stem not in setting.given]
    if len(new) == 1 and _is_foreign_noun(new[0], setting):
        return new
    with_head = new + stated[stated.index(new[0]) + 1 :][:1] if len(new) == 1 else new
    phrase = next((each for each in (stated, with_head) if _is_noun_phrase(each, setting)), [])
    return phrase or (new if len(new) == 1 and _is_named_quality(new[0], setting) else [])


def _is_named_quality(word: Word, setting: Setting) -> bool:
    """As "translucent" is in "The material is translucent", where the word for it was asked."""
    is_telling = setting.asks_for_a_term or (
        setting.asks_for_a_name and is_specific(word.text, setting.language)
    )
    *_, before, last = setting.wording.text.words
    is_stated = last is word and before.text in ("is", "are", "was", "were", "be")
    return is_telling and is_stated and is_modifier(word.text, setting.language)


def _is_foreign_noun(word: Word, setting: Setting) -> bool:
    """With no thesaurus, its article tells one, or in German its capital."""
    if setting.language.code == "en" or len(word.text) < SHORTEST:
        return False
    if setting.language.code == "de":
        return setting.wording.typed(word)[0].isupper()
    before = [each for each in setting.wording.text.words if each.end <= word.start][-1:]
    is_elided = setting.wording.raw[: word.start].endswith(("'", "’"))
    return is_elided or any(each.text in _ARTICLES or each.stem in setting.frame for each in before)


def _is_noun_phrase(words: list[Word], setting: Setting) -> bool:
    if not 1 < len(words) <= LONGEST_TERM or not all(are_joined(*pair) for pair in pairwise(words)):
        return False
    *modifiers, head = (word.text for word in words)
    language = setting.language
    known = senses(head, language)
    # The thesaurus lacks most phrases from Latin.
    if language.code == "en" and not known and not is_word(head, language):
        return setting.asks_for_a_name and len(words) == len(setting.wording.text.words) == 2
    # "Inflation rises" is a sentence.
    is_verb = (
        lemma(head, language) != head and not head.endswith("ing") and any(s.field in VERBS for s in known)
    )
    if not known or known[0].field not in NOUNS or is_verb:
        return False
    return all(is_modifier(each, language) for each in modifiers) and any(
        is_specific(each, language) or (setting.asks_for_a_name and commonness(each, language) < DESCRIPTIVE)
        for each in modifiers
    )


def _is_term(mention: Mention) -> bool:
    """Among other words."""
    text, known = mention.text, mention.senses
    if not text.replace(" ", "").isalpha() or len(text) <= 2:
        return False
    if not known:
        return has_telling_prefix(text) or (
            is_specific(text, mention.language) and len(text) >= SHORTEST_UNLISTED
        )
    is_thing = known[0].field in (*NOUNS, Field.RELATIONAL_ADJECTIVE) and not text.endswith("ed")
    has_opposite = any(sense.opposites for sense in known)
    return (is_thing or has_opposite) and is_specific(text, mention.language)
