"""Spots a point that cannot work. A false alarm costs trust, so each check asks for clear signs."""

import re
from enum import StrEnum
from functools import lru_cache

from scoring.text.languages import Language, language_of


class PointProblem(StrEnum):
    REPEATS_QUESTION = "repeats-question"
    TWO_IDEAS = "two-ideas"
    TOPIC_ONLY = "topic-only"


WORD = re.compile(r"\w+(?:['’]\w+)?|[+=<>*/^%]|-(?=\d)")
SENTENCE_END = re.compile(r"(?<=\w{3})(?<!\betc)(?<!approx)[.!?؟]\s+(?![a-z])|[.!?:]?\n")
STATEMENT_END = re.compile(rf"{SENTENCE_END.pattern}|;\s")
BRACKETED = re.compile(r"\([^()]*\)")
AUXILIARY = r"(?:is|are|was|were|has|have|had|does|do|did|can|cannot|could|will|would|must|may|should)"
FINITE = re.compile(rf"\b{AUXILIARY}(?:n['’]t)?\b")
INSTRUCTION = re.compile(
    r"(?:explain|describe|discuss|define|state|name|give|list|outline|briefly|please|happens?|meant?)"
)
# The right answer to such a question is made of the question's own words.
OFFERS_CHOICE = re.compile(rf"^\W*{AUXILIARY}\b|\b(?:or|oder|ou|which|whether|true)\b")

JOIN = re.compile(r"\s(?:and|but|whereas)\s")
OWN_SUBJECT = re.compile(
    rf"(?:also |then )?(?:it|they|there|he|she|we|you) \w+ \w|(?:[\w-]+ ){{0,3}}{AUXILIARY} \w"
)
SECOND_VERB = re.compile(
    r"(?:also |then )?[a-z]{2,}[^\Wsui]s "
    r"(?!(?:of|in|on|for|to|at|from|with|that|which|as|and|or)\b)\w"
)
FIRST_VERB = re.compile(r"(?:it|(?:the|a|an) [\w-]+) [a-z]{2,}[^\Wsui]s \w")
# After these, "and" belongs to a condition or a list rather than starting a second idea.
SUBORDINATE = re.compile(r"\b(?:if|when|because|since|as|that|which|where|between|both|unless)\b")

MARKER_TALK = re.compile(
    r"(?:(?:the )?(?:student|answer|response|candidate)s? )?(?:(?:should|must) )?(?:(?:correctly|clearly) )?"
    r"(?:(?P<opens>explains?|describes?|discuss(?:es)?|talks? about|understands?|demonstrates? understanding)"
    r"|mentions?|identif(?:y|ies)|names?|states?|gives?|lists?|defines?|outlines?|refers? to|shows?) "
    r"(?P<rest>.+)"
)
HEADING = (
    r"(?:definition|role|importance|purpose|explanation|description|discussion|understanding|knowledge"
    r"|significance|(?:dis)?advantages?|examples?|reasons?|comparison|causes|effects?|differences?)"
)
TOPIC = re.compile(
    rf"(?:(?:the|an?|one|two|three|any|some|main) ){{0,2}}(?:{HEADING} (?:of|for|between|why)\b|{HEADING}\W*$"
    r"|(?:correct|valid|suitable|appropriate|relevant|good|clear|accurate) "
    rf"(?:{HEADING}|answer|formula|equation|units?|method|terms?|terminology|use)\b)"
)
QUESTION_WORD = re.compile(r"(?:how|why|what|whether)\b")
STATES_SOMETHING = re.compile(r"[:=(]|\b(?:that|as|because|by|such|e\.g|i\.e)\b")


def problem_in(point: str, prompt: str, language: str = "en") -> PointProblem | None:
    """The first problem found. Wording is judged in English only; other checks suit any language."""
    known = language_of(language)
    english = known.code == "en"
    if english and _names_a_topic(" ".join(point.lower().split())):
        return PointProblem.TOPIC_ONLY
    if _repeats(point, prompt, known):
        return PointProblem.REPEATS_QUESTION
    bare = BRACKETED.sub("", point)
    statements = [part for part in STATEMENT_END.split(bare) if len(_meaning(part, known)) >= 3]
    if len(statements) > 1 or (english and _joins_two_clauses(" ".join(bare.lower().split()))):
        return PointProblem.TWO_IDEAS
    return None


def _meaning(text: str, language: Language) -> set[str]:
    words = WORD.findall(text.lower())
    return {_root(word) for word in words if word not in language.glue and not INSTRUCTION.fullmatch(word)}


def _root(word: str) -> str:
    return re.sub(r"(?<=[a-z]{3})(?:ing|e[sd]?|s)$", "", word)


def _repeats(point: str, prompt: str, language: Language) -> bool:
    said = _meaning(point, language)
    return len(said) > 1 and any(
        said <= asked and len(said) >= 0.6 * len(asked) for asked in _asked(prompt, language)
    )


@lru_cache(maxsize=16)
def _asked(prompt: str, language: Language) -> list[set[str]]:
    sentences = SENTENCE_END.split(prompt)
    return [_meaning(each, language) for each in sentences if not OFFERS_CHOICE.search(each.lower())]


def _joins_two_clauses(text: str) -> bool:
    for join in JOIN.finditer(text):
        left, right = text[: join.start()], text[join.end() :]
        if SUBORDINATE.search(left):
            return False
        if (FINITE.search(left) or FIRST_VERB.match(left)) and OWN_SUBJECT.match(right):
            return True
        if FIRST_VERB.match(left) and not FINITE.search(left) and SECOND_VERB.match(right):
            return True
    return False


def _names_a_topic(text: str) -> bool:
    if STATES_SOMETHING.search(text):
        return False
    if talk := MARKER_TALK.fullmatch(text):
        rest = talk["rest"]
        return bool(
            QUESTION_WORD.match(rest) or ((talk["opens"] or TOPIC.match(rest)) and not FINITE.search(rest))
        )
    return bool(TOPIC.match(text) or QUESTION_WORD.match(text)) and not FINITE.search(text)
