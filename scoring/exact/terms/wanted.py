"""A term of the teacher's, and where an answer has it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from propcache.api import cached_property

from scoring.exact.terms import names
from scoring.exact.terms.chemistry import element_of
from scoring.exact.terms.mentions import Mention, Passage, Setting, are_joined
from scoring.exact.terms.rivals import is_form_of, is_specific
from scoring.records import Kind
from scoring.text.spelling import could_be_slip
from scoring.text.thesaurus import Senses, are_akin
from scoring.text.word_list import senses
from scoring.text.words import Word

# A wife's title is all that tells her name from her husband's.
TELLING_TITLES = ("lady", "mrs")


@dataclass(frozen=True, eq=False)
class Wanted:
    mention: Mention
    setting: Setting

    @cached_property
    def words(self) -> list[Word]:
        """Without glue or initials."""
        words = self.mention.words
        return [w for w in words if w.is_content and (len(w.text) > 1 or not self.is_person)] or [*words]

    @cached_property
    def text(self) -> str:
        return " ".join(word.text for word in self.words) if self.is_person else self.mention.text

    @cached_property
    def senses(self) -> Senses:
        return senses(self.text, self.setting.language)

    @cached_property
    def short_form(self) -> Word | None:
        """The word that is enough alone: a surname, or "endothermic" where the question says "reaction"."""
        first, last = self.words[0], self.words[-1]
        if first is not last and self.is_person:
            return None if first.text in TELLING_TITLES or last.stem in self.setting.given else last
        if len(self.words) == 2 and self.mention.words[1].text == "of":
            return last if first.stem in self.setting.given else None
        return first if len(self.words) == 2 and last.stem in self.setting.given else None

    @cached_property
    def is_alone(self) -> bool:
        return self.setting.is_all_of_wording(self.mention.span)

    @cached_property
    def is_name(self) -> bool:
        return names.is_name(self.mention, self.setting)

    @cached_property
    def is_person(self) -> bool:
        return names.is_person(self.mention, self.setting)

    @cached_property
    def around(self) -> frozenset[str]:
        return self.setting.wording.around(self.mention)

    @cached_property
    def beside(self) -> tuple[frozenset[str], frozenset[str]]:
        return self.setting.wording.beside(self.mention)

    @cached_property
    def forms(self) -> list[str]:
        """What a rival is set against."""
        return [self.text, *([self.short_form.text] if self.short_form and not self.is_person else [])]

    @cached_property
    def is_chosen(self) -> bool:
        """The teacher asked for this very term."""
        return self.setting.context.rule.kind is Kind.TERM

    @cached_property
    def is_specific(self) -> bool:
        return self.is_chosen or len(self.words) > 1 or is_specific(self.text, self.setting.language)

    def matches(self, said: Word, wanted: Word) -> bool:
        language = self.mention.language
        # No word list holds enough names to say what else a misspelt one might be.
        is_slip = wanted.start in self._capitals and could_be_slip(said.text, wanted.text, language)
        return is_slip or is_form_of(said.text, wanted.text, language)

    @cached_property
    def _capitals(self) -> set[int]:
        """Where a word with one starts, if it is one word of several: "Richter scale"."""
        typed, words = self.setting.wording.typed, self.words if len(self.words) > 1 else []
        return {word.start for word in words if self.is_name or (word.start > 0 and typed(word).istitle())}

    def lacking_in(self, said: Passage) -> list[Word]:
        return [word for word in self.words if not any(self.matches(each, word) for each in said.text.words)]

    def found_in(self, said: Passage) -> Iterator[Mention]:
        """Other than inside the name of something else, as "carbon" is in "carbon dioxide"."""
        first, has_other_names = self.words[0], self.short_form or self._has_synonyms
        for at, (word, mention) in enumerate(said.placed):
            may_start = word.text in self._openings or self.matches(word, first)
            following = said.placed[at : at + len(self.words) + 1] if may_start else ()
            if following and (words := self._spelt_by(tuple(each for each, _ in following), said)):
                if not any(self._names_another(holder) for _, holder in following[: len(words)]):
                    yield Mention(words, mention.language, mention.clause, mention.is_denied)
            elif has_other_names and word is mention.words[0] and self._is_other_name(mention, said):
                yield mention

    @cached_property
    def _joined(self) -> str:
        return self.mention.text.replace(" ", "")

    @cached_property
    def _initials(self) -> str:
        """Unless the question gave them, to be spelt out."""
        initials = "".join(word.text[0] for word in self.words)
        return (
            initials
            if len(initials) > 1 and initials not in self.setting.given and not self.is_chosen
            else ""
        )

    @cached_property
    def _openings(self) -> set[str]:
        return {each[: at + 1] for each in (self._joined, self._initials) for at in range(len(each))}

    @cached_property
    def _has_synonyms(self) -> bool:
        """As "trachea" has. Not "speed", which a subject may tell from "velocity"."""
        return bool(self.senses) and self.senses[0].is_natural and not self.is_chosen

    def _spelt_by(self, run: tuple[Word, ...], said: Passage) -> tuple[Word, ...]:
        """The first words of `run`, if they are the term."""
        for words in (run[:1], run[:2]):
            letters, span = "".join(word.text for word in words), (words[0].start, words[-1].end)
            if letters == self._joined and all(are_joined(*pair) for pair in pairwise(words)):
                return words
            if letters == self._initials and self.is_alone and self.setting.is_all_of(said, span):
                return words
        if len(run) < len(self.words) or not self.matches(run[0], self.words[0]):
            return ()
        if all(map(self.matches, run, self.words)):
            words = run[: len(self.words)]
            return () if any({",", "."} & set(word.trailing) for word in words[:-1]) else words
        has_middle_name = self.is_person and len(run) == 3 and self.matches(run[2], self.words[-1])
        return run if has_middle_name and all(are_joined(*pair) for pair in pairwise(run)) else ()

    def _names_another(self, holder: Mention) -> bool:
        # Asked for a branch, "executive branch" is still "executive".
        is_longer = len(holder.words) > 1 and not holder.stems <= self.mention.stems | self.setting.given
        return (
            is_longer and self.is_specific and bool(self.senses) and not are_akin(holder.senses, self.senses)
        )

    def _is_other_name(self, mention: Mention, said: Passage) -> bool:
        if self.short_form and is_form_of(mention.text, self.short_form.text, mention.language):
            return all(word in mention.words for word in self.setting.new_words(said))
        if (
            not self._has_synonyms
            or senses(element_of(mention.text), mention.language)[:1] != self.senses[:1]
        ):
            return False
        is_short_word = len(mention.text) <= 2 and mention.text.isalpha()
        # "Give the scientific name of the windpipe."
        return not is_short_word and not mention.stems <= self.setting.given
