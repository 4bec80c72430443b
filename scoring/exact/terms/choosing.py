"""Which an answer gives as its answer, where it names both the term and a rival."""

import re

from scoring.exact.clauses import Span, clauses, overlap
from scoring.exact.parts import Outcome, Verdict
from scoring.exact.terms.mentions import FRAME, Mention, Passage
from scoring.exact.terms.replacements import MOST_READ, rivalry_of
from scoring.exact.terms.rivals import Rivalry, is_form_of, is_other_term, is_specific
from scoring.exact.terms.wanted import Wanted
from scoring.text.languages import ARTICLES

REACH = 120
MOST_RIVALS = 20
_BREAK = re.compile(
    r"[,;:.!?()/\n]|\s[-–—]\s|\b(?:because|since|as|so|but|while|whereas|and|or|which)\b", re.IGNORECASE
)
_CONTRASTED = re.compile(r"\b(?:than|instead of|opposed to|opposite of|unlike)(?: an?| the| in)? $", re.I)
_HEDGES = frozenset(("maybe", "perhaps", "possibly", "either", "it's", "its"))
_REFERS_BACK = frozenset(
    ("it", "it's", "its", "this", "that", "they", "these", "which", "who", "where", "because")
)
_COPULAS = frozenset(("is", "are", "was", "were"))
_DESCRIBED = re.compile(r",? which (?!.*\b(?:not|but|while|whereas|and)\b)")
_RELATED = re.compile(r"\b(?:from|to|with|by|after|before|into|of|then)(?: an?| the)? $", re.IGNORECASE)


def chosen_in(said: Passage, wanted: Wanted, found: list[Mention]) -> Outcome | None:
    """None where no rival puts the term in doubt. In "A (B is ...)" and "B is ..., so A", the answer is A."""
    if not wanted.is_alone:
        return Outcome(Verdict.UNREADABLE, found[0].span) if _is_turned_down(wanted, found) else None
    if not found and wanted.short_form and not wanted.is_person:
        found = [each for each in said.mentions[:MOST_READ] if each.stems == {wanted.short_form.stem}]
    if all(each.is_denied for each in found):
        return None
    others = [each for each in said.mentions[:MOST_READ] if _is_other(each, said, wanted, found)]
    has_points = bool(wanted.setting.context.others)
    least = Rivalry.OPPOSITE if has_points or not wanted.is_specific else Rivalry.SIBLING
    rivals = [each for each in others if rivalry_of(each, wanted) >= least][:MOST_RIVALS]
    if not rivals and not has_points:
        # A distant one counts only where the answer opens with it, and then turns to the term.
        opening = [
            each
            for each in others[:1]
            if each.words[0] is said.text.content[0]
            and _BREAK.search(said.raw, each.span[1], found[0].span[0])
        ]
        rivals = [
            each
            for each in opening
            if is_specific(each.text, each.language) and is_other_term(each.text, wanted.text, each.language)
        ]
        least = Rivalry.DISTANT
    if not rivals:
        return None
    offered = [each for each in rivals if _stands_alone(each, said, wanted)]
    own = next((each for each in found[:MOST_RIVALS] if _stands_alone(each, said, wanted)), None)
    # It may be no rival after all, or a try at another point.
    if has_points or least is Rivalry.DISTANT:
        return Outcome(Verdict.UNREADABLE, offered[0].span) if offered and not own else None
    if own:
        return Outcome(Verdict.UNREADABLE if offered else Verdict.RIGHT, own.span)
    if offered:
        return Outcome(Verdict.WRONG, offered[0].span)
    is_doubtful = rivals[0].span < found[0].span or rivalry_of(rivals[0], wanted) >= Rivalry.OPPOSITE
    # In "glucagon, which breaks down glycogen", the rest is said of the term.
    is_doubtful &= rivals[0].span < found[0].span or not _DESCRIBED.match(said.raw, found[0].span[1])
    is_doubtful &= not _answers_the_question(found[0], rivals, said, wanted)
    return Outcome(Verdict.UNREADABLE if is_doubtful else Verdict.UNSTATED, found[0].span)


def answers_with_another(said: Passage, span: Span, known: frozenset[str]) -> bool:
    """One clause says what was asked of some other term, and the term's own clause says something else.

    That shows a rival which no thesaurus lists. `known` has the stems of the question and the scheme.
    """
    own = next((each for each in said.mentions if overlap(each.span, span)), None)
    if not own:
        return False
    words = clauses(said.text)
    frame = frozenset(map(own.language.stem, FRAME))
    about = {
        w.stem for w in words[own.clause] if w.is_content and not overlap((w.start, w.end), span)
    } - frame
    if not about - known or any(word.text in _REFERS_BACK for word in words[own.clause]):
        return False
    for at, mentions in said.by_clause.items():
        new = [each for each in mentions if not each.stems <= known | frame]
        if (
            at == own.clause
            or not 0 < len(new) <= 2
            or any(w.negates or w.text in _REFERS_BACK for w in words[at])
        ):
            continue
        before = [word for word in words[at] if word.end <= new[0].span[0] and word.text not in ARTICLES]
        is_named = not before or before[-1].text in _COPULAS
        asked = said.stems_by_clause[at] & known - frame - own.stems - new[0].stems
        is_nearer = len(asked) > len(about & known) + (at > own.clause)
        if is_named and is_nearer and all(is_specific(each.text, each.language) for each in new):
            return True
    return False


def _answers_the_question(own: Mention, rivals: list[Mention], said: Passage, wanted: Wanted) -> bool:
    """What the question asks is said of the term, and far less of it of any rival."""
    asked = wanted.setting.prompt.text.stems
    if any(each.is_denied for each in said.by_clause[own.clause]):
        return False
    return all(len(said.around(own) & asked) > len(said.around(each) & asked) + 1 for each in rivals)


def _is_turned_down(wanted: Wanted, found: list[Mention]) -> bool:
    """The wording ends by naming what was asked for, and the answer only denies it."""
    setting = wanted.setting
    is_named = setting.asks_for_a_name and wanted.mention.span[1] == setting.wording.text.words[-1].end
    is_denied = bool(found) and all(each.is_denied for each in found)
    return is_named and is_denied and not any(word.negates for word in setting.wording.text.words)


def _is_other(mention: Mention, said: Passage, wanted: Wanted, found: list[Mention]) -> bool:
    setting = wanted.setting
    if mention.is_denied or any(overlap(each.span, mention.span) for each in found):
        return False
    if mention.stems <= setting.wording.text.stems | setting.others.text.stems:
        return False
    if any(
        is_form_of(mention.text, each.text, each.language) for each in setting.others.mentions[:MOST_RIVALS]
    ):
        return False
    # A question may offer both as a choice.
    is_given = mention.stems <= setting.given
    if is_given and not wanted.mention.stems <= setting.given:
        return False
    return not _CONTRASTED.search(_before(mention, said))


def _stands_alone(mention: Mention, said: Passage, wanted: Wanted) -> bool:
    """Its clause says nothing of it that the question and the wording do not."""
    (start, end), before = mention.span, _before(mention, said)
    if mention.is_denied or (mention.words[0] is not said.text.content[0] and _RELATED.search(before)):
        return False
    first, last = start - len(before), end + len(_BREAK.split(said.raw[end : end + REACH])[0])
    known = wanted.setting.given | wanted.setting.wording.text.stems | mention.stems
    return all(
        word.stem in known or word.text in _HEDGES for word in said.text.content if first <= word.start < last
    )


def _before(mention: Mention, said: Passage) -> str:
    start = mention.span[0]
    return _BREAK.split(said.raw[max(start - REACH, 0) : start])[-1]
