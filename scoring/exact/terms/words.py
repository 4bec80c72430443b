"""Terms made of words. A rival in a term's place is wrong. With neither, the other judges decide."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise

from scoring.exact.clauses import Span
from scoring.exact.parts import Outcome, Part, Verdict
from scoring.exact.terms.chemistry import element_of
from scoring.exact.terms.mentions import Mention, Passage, Setting, are_joined, passage
from scoring.exact.terms.names import is_name, is_other_name, is_person, names_in
from scoring.exact.terms.rivals import Rivalry, is_form_of, is_same_thing, is_specific, is_technical, rivalry
from scoring.records import Kind
from scoring.text.affixes import has_telling_prefix, names_a_compound
from scoring.text.thesaurus import NOUNS, VERBS, Field, Senses, are_akin, are_synonyms, senses_of
from scoring.text.word_list import lemma, senses
from scoring.text.words import Word

LONGEST_TERM = 3
LONGEST_CHOSEN_TERM = 4
# An answer with no more words of its own than this is naming something.
FEW_WORDS = 4
# A term's rivals are sought among so many of an answer's mentions.
MOST_MENTIONS = 400
MOST_FOUND = 20


@dataclass(frozen=True)
class Term:
    mention: Mention
    setting: Setting
    kind = Kind.TERM

    @property
    def span(self) -> Span:
        return self.mention.span

    @property
    def shown(self) -> str:
        return self.setting.wording.raw[slice(*self.span)]

    def check(self, answer: str) -> Outcome:
        said = passage(answer, self.mention.language)
        found = list(islice(self._found(said), MOST_FOUND))
        if rival := self._rival(said, found):
            return Outcome(Verdict.WRONG, rival)
        if found:
            telling = next((each for each in found if self._settles(each, said)), None)
            return (
                Outcome(Verdict.RIGHT, telling.span) if telling else Outcome(Verdict.UNSTATED, found[0].span)
            )
        if self.setting.context.rule.kind is Kind.TERM or self._is_incomplete(said):
            return Outcome(Verdict.MISSING)
        return Outcome(Verdict.UNSTATED)

    @cached_property
    def _words(self) -> list[Word]:
        """Without glue or initials."""
        words = self.mention.words
        return [w for w in words if w.is_content and (len(w.text) > 1 or not self._is_person)] or [*words]

    @cached_property
    def _is_alone(self) -> bool:
        return self.setting.is_all_of_wording(self.span)

    @cached_property
    def _is_person(self) -> bool:
        return is_person(self.mention, self.setting)

    @cached_property
    def _is_specific(self) -> bool:
        is_chosen = self.setting.context.rule.kind is Kind.TERM
        return is_chosen or len(self._words) > 1 or is_specific(self.mention.text, self.mention.language)

    @cached_property
    def _names(self) -> list[str]:
        """The term, and its modifier alone where the question gives the rest: "endothermic"."""
        is_enough = len(self._words) == 2 and self._words[1].stem in self.setting.given
        whole = " ".join(word.text for word in (self._words if self._is_person else self.mention.words))
        return [whole, self._words[0].text] if is_enough and not self._is_person else [whole]

    @cached_property
    def _senses(self) -> Senses:
        return senses(self._names[0], self.mention.language)

    def _settles(self, found: Mention, said: Passage) -> bool:
        """An everyday word can turn up by chance, and any term can be said of something else."""
        wording = self.setting.wording
        if not self._is_specific and not self.setting.is_all_of(said, found.span):
            return False
        added = said.around(found) - wording.text.stems - self.setting.frame
        return not (
            wording.around(self.mention) and added & (self.setting.given if self._is_alone else added)
        )

    def _matches(self, said: Word, wanted: Word) -> bool:
        return is_form_of(said.text, wanted.text, self.mention.language)

    def _found(self, said: Passage) -> Iterator[Mention]:
        """Where the answer has the term, other than inside the name of something else."""
        language, letters = self.mention.language, self.mention.text.replace(" ", "")
        placed = [(word, each) for each in said.mentions for word in each.words if word.is_content]
        for at, (word, mention) in enumerate(placed):
            run = tuple(each for each, _ in placed[at : at + len(self._words) + 1])
            if words := self._spelt_by(run, letters):
                found = Mention(words, language, mention.clause, mention.is_denied)
                holders = {
                    each for _, each in placed[at : at + len(words)] if each.stems - self.mention.stems
                }
                if not any(self._names_another(each) for each in holders):
                    yield found
            elif word is mention.words[0] and self._is_other_name_for(mention, said):
                yield mention

    def _spelt_by(self, run: tuple[Word, ...], letters: str) -> tuple[Word, ...]:
        """The first words of `run`, if they are the term."""
        wanted = self._words
        if run[0].text == letters:
            return run[:1]
        if len(run) > 1 and run[0].text + run[1].text == letters and are_joined(*run[:2]):
            return run[:2]
        if len(run) < len(wanted) or not self._matches(run[0], wanted[0]):
            return ()
        if all(map(self._matches, run, wanted)) and run[len(wanted) - 1].sentence == run[0].sentence:
            return (
                run[: len(wanted)] if all("," not in word.trailing for word in run[: len(wanted) - 1]) else ()
            )
        has_middle_name = self._is_person and len(run) == 3 and self._matches(run[2], wanted[-1])
        return run if has_middle_name and all(are_joined(*pair) for pair in pairwise(run)) else ()

    def _names_another(self, longer: Mention) -> bool:
        """As "carbon dioxide" does, which holds "carbon"."""
        known = self._senses
        return bool(known and longer.senses) and self._is_specific and not are_akin(longer.senses, known)

    def _is_other_name_for(self, mention: Mention, said: Passage) -> bool:
        if self._names[1:] and is_form_of(mention.text, self._names[1], mention.language):
            return self.setting.is_all_of(said, mention.span)
        # "Give the scientific name of the windpipe."
        if mention.stems <= self.setting.given or self.setting.context.rule.kind is Kind.TERM:
            return False
        return (len(mention.text) > 2 or not mention.text.isalpha()) and is_same_thing(
            element_of(mention.text), self._names[0], self.mention.language
        )

    def _rival(self, said: Passage, found: list[Mention]) -> Span | None:
        if found and self._is_alone:
            return None
        if not found and any(self._is_synonym(each) for each in said.mentions):
            return None
        if not found and len(self._words) > 1 and (changed := self._changed_word(said)):
            return changed
        best = max((self._fit(each, said) for each in found), default=-1)
        for each in said.mentions[:MOST_MENTIONS]:
            strength = self._rivalry(each)
            if (
                strength
                and self._fit(each, said) > best
                and self._stands_in(each, strength, said, bool(found))
            ):
                return each.span
        return None

    def _rivalry(self, mention: Mention) -> Rivalry:
        words, own = ({word.text for word in each.words} for each in (mention, self.mention))
        if not mention.text[0].isalpha() or (len(words) == 1 and words <= own):
            return Rivalry.NONE
        # A "carbon atom" is still carbon.
        is_narrower = len(words) > len(own) and self.mention.stems <= mention.stems
        if is_narrower and not (names_a_compound(mention.text) or any(s.is_name for s in self._senses[:1])):
            return Rivalry.NONE
        return max(rivalry(mention.text, name, mention.language) for name in self._names)

    def _is_synonym(self, mention: Mention) -> bool:
        is_new = not mention.stems <= self.setting.given | self.mention.stems
        return is_new and are_synonyms(mention.senses, self._senses)

    def _fit(self, mention: Mention, said: Passage) -> int:
        """How much of what the wording says of the term the answer says of this."""
        return len(said.around(mention) & self.setting.wording.around(self.mention))

    def _stands_in(self, rival: Mention, strength: Rivalry, said: Passage, has_term: bool) -> bool:
        setting, wording = self.setting, self.setting.wording
        if not self._is_alone and (rival.is_denied or self.mention.is_denied):
            return False
        sides = [
            (ours, theirs)
            for ours, theirs in zip(wording.beside(self.mention), said.beside(rival), strict=True)
        ]
        agreeing = sum(bool(ours & theirs) for ours, theirs in sides)
        if strength is Rivalry.OPPOSITE and all(sides[0]) and not agreeing:
            return False
        if has_term or rival.stems <= wording.text.stems - self.mention.stems:
            is_swapped = has_term and not rival.stems & wording.around(self.mention)
            return is_swapped and strength >= Rivalry.SIBLING and agreeing > 0 and self._fit(rival, said) > 1
        is_given = rival.stems <= setting.given
        if setting.is_all_of(said, rival.span) and (not is_given or len(said.mentions) == 1):
            is_in_place = (agreeing or len(said.mentions) == 1) and not rival.stems & wording.text.stems
            return self._is_alone or strength >= Rivalry.SIBLING or bool(is_in_place)
        is_known = is_given or rival.stems <= setting.others.text.stems
        if self._is_alone:
            is_naming = len(setting.new_words(said)) <= FEW_WORDS
            is_strong = strength >= Rivalry.OPPOSITE and self._is_specific
            return not is_known and (is_strong or (strength >= Rivalry.SIBLING and is_naming))
        if strength is Rivalry.LOOK_ALIKE and not is_known:
            return self._fit(rival, said) > 0
        if strength is Rivalry.SIBLING:
            return not is_known and 0 < agreeing == sum(bool(ours) for ours, _ in sides)
        return strength >= Rivalry.OPPOSITE and agreeing > 0

    def _changed_word(self, said: Passage) -> Span | None:
        """Where the answer has one of the term's words, and another in the place of the one beside it."""
        words = [
            word
            for word in said.text.words[:MOST_MENTIONS]
            if word.text != "of" or len(self._words) == len(self.mention.words)
        ]
        absent = [w for w in self._words if not any(self._matches(each, w) for each in said.text.words)]
        for first, second in pairwise(words):
            if not (first.is_content and second.is_content and first.trailing in (" ", "-")):
                continue
            for before, after in pairwise(self._words):
                is_first = before in absent and self._matches(second, after)
                if is_first or (after in absent and self._matches(first, before)):
                    other, wanted = (first, before) if is_first else (second, after)
                    if self._replaces(other, wanted, is_first, said):
                        return first.start, second.end
        return None

    def _replaces(self, other: Word, wanted: Word, is_modifier: bool, said: Passage) -> bool:
        language = self.mention.language
        if other.negates or other.stem in self.setting.wording.text.stems:
            return False
        if is_name(self.mention, self.setting) and is_other_name(other, wanted, said):
            return True
        strength = rivalry(other.text, wanted.text, language)
        if not self._is_alone or other.stem in self.setting.given or wanted.stem in self.setting.given:
            return strength >= Rivalry.SIBLING and other.stem not in self.setting.others.text.stems
        if strength >= Rivalry.SIBLING:
            return True
        known = senses(other.text, language)
        if not is_modifier or self._is_person or are_akin(known, senses(wanted.text, language)):
            return False
        # "Manchester encoding" is another kind. "Using encoding" is no kind at all.
        is_kind = bool(known) and known[0].field not in VERBS and lemma(other.text, language) == other.text
        return is_kind and (
            is_technical(other.text, language) or self.setting.is_all_of(said, (other.start, other.end))
        )

    def _is_incomplete(self, said: Passage) -> bool:
        """The answer is only a piece of it: "encoding" for "binary encoding", "carbon" for its dioxide."""
        *modifiers, head = self._words
        if not self._is_alone or not self.setting.is_all_of(said, (0, 0)):
            return False
        has = [any(self._matches(each, word) for each in said.text.words) for word in self._words]
        if names_a_compound(self.mention.text) and any(has) and not has[-1]:
            return head.stem not in self.setting.given
        needed = [at for at, word in enumerate(modifiers) if word.stem not in self.setting.given]
        if not needed or not has[-1] or any(has[at] for at in needed):
            return False
        if self._is_person:
            return modifiers[0].text in ("lady", "mrs")
        known = senses(head.text, self.mention.language)
        if is_name(self.mention, self.setting):
            # "Everest" is Mount Everest, and "Africa" is not South Africa.
            whole = self._senses
            return (
                bool(whole and known) and not are_synonyms(known, whole) and self.mention.words[-2].is_content
            )
        return not are_synonyms(known[:1], self._senses)


def parts_in(setting: Setting) -> list[Part]:
    return [Term(mention, setting) for mention in _terms_in(setting)]


def _terms_in(setting: Setting) -> list[Mention]:
    wording = setting.wording
    if whole := _as_one_term(setting):
        return [whole]
    names = names_in(setting)
    rest = [
        mention
        for mention in wording.mentions
        if not any(name.span[0] <= mention.span[0] < name.span[1] for name in names) and _is_term(mention)
    ]
    found = [each for each in (*names, *rest) if not each.words[0].is_aside]
    # A question may offer its terms as a choice.
    return [each for each in found if not each.stems <= setting.given or not setting.new_words(wording)]


def _as_one_term(setting: Setting) -> Mention | None:
    """Where all that the wording adds to the question is one word, or one noun with its modifiers."""
    wording, language = setting.wording, setting.language
    stated = [word for word in wording.text.words if word.is_content and not word.is_aside]
    if (
        setting.context.rule.kind is Kind.TERM
        and 0 < len(stated) <= LONGEST_CHOSEN_TERM
        and len(wording.by_clause) == 1
    ):
        return Mention(
            tuple(w for w in wording.text.words if stated[0].start <= w.start <= stated[-1].start), language
        )
    if not stated or not all(word.text.replace("'", "").isalpha() and not word.negates for word in stated):
        return None
    if len(stated) == 1:
        return Mention((stated[0],), language) if len(stated[0].text) > 1 else None
    phrase = [word for word in stated if word.stem not in setting.given]
    phrase += stated[stated.index(phrase[-1]) + 1 :][:1] if len(phrase) == 1 else []
    words = stated if len(stated) == 2 or wording.text.words[0] is stated[0] else phrase
    if not 1 < len(words) <= LONGEST_TERM or not all(are_joined(*pair) for pair in pairwise(words)):
        return None
    *modifiers, head = (senses(word.text, language) for word in words)
    is_kind = all(
        known and known[0].field not in VERBS and lemma(word.text, language) == word.text
        for word, known in zip(words, modifiers, strict=False)
    )
    is_telling = any(is_specific(word.text, language) for word in words[:-1])
    is_thing = bool(head) and head[0].field in NOUNS and not _is_verb(words[-1], setting)
    return Mention(tuple(words), language) if is_kind and is_telling and is_thing else None


def _is_verb(word: Word, setting: Setting) -> bool:
    """As "rises" is in "inflation rises"."""
    is_inflected = word.text.endswith(("s", "ed")) and lemma(word.text, setting.language) != word.text
    return is_inflected and any(sense.field in VERBS for sense in senses(word.text, setting.language))


def _is_term(mention: Mention) -> bool:
    """Among other words."""
    if not mention.text.replace(" ", "").isalpha() or len(mention.text) < 3:
        return False
    known = mention.senses
    if has_telling_prefix(mention.text) and not known:
        return True
    if not is_specific(mention.text, mention.language):
        return False
    if not known:
        return len(mention.text) > 5
    is_telling = known[0].field in (*NOUNS, Field.RELATIONAL_ADJECTIVE) and not mention.text.endswith("ed")
    return is_telling or (
        known[0].field not in VERBS and known == senses_of(mention.text) and bool(known[0].opposites)
    )
