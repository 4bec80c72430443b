"""The phrases that teachers and examiners use in marking notes."""

import re
from collections.abc import Iterator
from decimal import Decimal

_COUNTS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_AMOUNTS = {word: str(n) for n, word in enumerate(_COUNTS)}
_AMOUNTS |= {"a": "1", "no": "0", "½": "0.5", "1/2": "0.5", "half": "0.5", "half a": "0.5"}
_DIGITS = r"(?:1/2|[0-9]{1,3}(?:[.,][0-9]{1,2})?|[.][0-9]{1,2}|½)"
_N = rf"(?:{_DIGITS}|(?:half a|half|{'|'.join(_COUNTS)}|a|no)\b)"
_UNIT = r"(?:marks?|points?|pts?|mks?)\b"
# "Reject the null hypothesis" and "Allow the solution to cool" are answers, not instructions to a marker.
_TO_MARKER = r"\b(?! (?:the (?!converse|reverse|term|word)|null|H[0₀1₁]\b|it\b))"
_ACCEPT = rf"(?:also )?(?:accept|allow){_TO_MARKER}(?: also\b)?"
_REJECT = (
    rf"(?:(?:do not|don['’]t|never) (?:accept|allow|credit)|reject{_TO_MARKER}|no (?:marks?|credit) for)\b"
)
_IGNORE = r"(?:ignore|note|nb|n\.b\.)(?=[ :])"


def _pattern(expression: str) -> re.Pattern[str]:
    return re.compile(expression, re.IGNORECASE)


BULLET = _pattern(r"(?:[•●◦▪‣·] ?|[-*–—] |\(?(?:[0-9]{1,2}|[a-h]|[ivx]{2,4}|i)[.)] |MP ?[0-9]+[:.]? )")
_BRACKETED = rf"[(\[](?P<n>[-+−–]?{_DIGITS}) ?(?:{_UNIT})?[)\]]"
WEIGHTED = (
    _pattern(rf"(?:award |give )?(?P<n>\+?{_N}) ?{_UNIT} ?(?:[:=–—-]|for\b|if\b) ?(?P<text>.+)"),
    _pattern(rf"(?P<n>\+?{_DIGITS}) ?(?:marks?|pts?) (?P<text>.+)"),
    _pattern(rf"(?P<text>.+?) {_BRACKETED}[.;,]?"),
    _pattern(rf"{_BRACKETED}:? ?(?P<text>.+)"),
    _pattern(rf"(?P<text>.+?)(?: ?[:=,]| [–—-]| for) ?(?P<n>-?{_N}) ?{_UNIT}[.;]?"),
)
PENALTY = _pattern(
    rf"(?:[-−–]|(?:deduct|subtract|minus|lose|take off) )(?P<n>{_N}) ?"
    rf"(?:{_UNIT} ?(?:for\b|if\b|:)?|for\b|if\b|:) ?(?P<text>.+)"
)
_ANY = _pattern(
    rf"(?:\bany (?P<n>{_N})(?: \w+){{0,2}}? ?(?:of\b|from\b|:|$)"
    rf"|^(?P<m>{_N}) (?:of|from)(?= ?:| the following| these))"
    r"(?: the following| these)?(?: points| reasons)?"
)
_EACH = _pattern(rf"(?P<n>{_N}) ?{_UNIT},? (?:for )?(?:each|per)\b")
_LEADS_TO_INSTRUCTION = _pattern(
    rf"(?:^|[(\[:,.–—-]|{_UNIT}(?: each)?(?: for)?"
    r"|\b(?:accept|allow|award|give|credit|mention|state|name|list|include|describe|explain|identify)) ?$"
)
MAXIMUM = _pattern(rf"\b(?:max(?:imum)?\.?(?: of)?|up to(?: a maximum of)?):? (?P<n>{_DIGITS})")
TOTAL = _pattern(
    rf"[(\[]?(?:(?:total|max(?:imum)?)\.?:? {_N}(?: {_UNIT})?|{_N} {_UNIT}(?: total| max)?)[)\].]?"
)
MODEL = _pattern(r"(?:model|sample|example|ideal|expected|suggested) (?:answer|response) ?: ?(?P<text>.*)")
RULE = _pattern(
    rf"[(\[]?(?:(?P<reject>{_REJECT})|(?P<accept>{_ACCEPT}|(?-i:OR)\b)|{_IGNORE}):? ?(?P<text>.*)"
)
_BREAK = _pattern(
    rf"(?<=[.;,]) (?=(?:[-−]?{_DIGITS}|one|two) ?{_UNIT} ?(?::|for\b)|[-−]{_DIGITS} for\b)"
    rf"|(?<=[.;,)\]]) (?={_ACCEPT}|{_REJECT}|{_IGNORE})"
)
_ASIDE = _pattern(rf" [(\[]((?:{_ACCEPT}|{_REJECT}|{_IGNORE})[^()\[\]]*)[)\]]")
_AFTER_WEIGHT = _pattern(rf"(?<=\S) {_BRACKETED}[.;,]?(?= |$)")
SENTENCE = re.compile(r"(?<!e\.g\.)(?<!i\.e\.)(?<! vs\.)(?<!approx\.)(?<=[.!?]) (?![a-z])|; |(?<=。)")
CLAUSE = _pattern(r",? (?:because|so that|therefore) |, (?:so|and|but|which means(?: that)?) ")


def any_of(statement: str) -> re.Match[str] | None:
    return _instruction(_ANY.search(statement), statement)


def marks_each(statement: str) -> re.Match[str] | None:
    return _instruction(_EACH.search(statement.partition(":")[0]), statement)


def _instruction(found: re.Match[str] | None, statement: str) -> re.Match[str] | None:
    """Nothing for "one path between any two nodes" or "three points for each win", which are answers."""
    if found is None:
        return None
    introduces = re.search(r"(?i):|\bmarks?\b|the following|these", statement[found.start() :])
    return found if introduces or _LEADS_TO_INSTRUCTION.search(statement[: found.start()][-40:]) else None


def statements(line: str) -> Iterator[str]:
    """One line may hold several: "It is denatured (1) and changes shape (1). Do not accept killed"."""
    for part in _BREAK.split(line):
        start = 0
        ends = [] if any_of(part) else [weight.end() for weight in _AFTER_WEIGHT.finditer(part)]
        for end in (*ends, len(part)):
            if statement := part[start:end].strip():
                statement = re.sub(r"^(?:and|so|then) ", "", statement) if start else statement
                yield _ASIDE.sub("", statement)
                yield from _ASIDE.findall(statement)
            start = end


def amount(text: str) -> Decimal:
    text = re.sub("[−–]", "-", text.lower()).lstrip("+")
    size = Decimal(_AMOUNTS.get(text.lstrip("-"), text.lstrip("-")).replace(",", "."))
    return -size if text.startswith("-") else size


def weight_in(heading: str, needed: int) -> Decimal | None:
    """In "2 marks for any two of", each is worth one."""
    stated = re.search(rf"(?<!any )(?<![\w.])({_N}) ?{_UNIT}|[(\[]({_DIGITS})[)\]]", heading, re.IGNORECASE)
    return round(amount(stated[1] or stated[2]) / needed, 2).normalize() if stated and needed else None


def tidy(text: str) -> str:
    text = re.sub(r"(?i)^(?:saying|stating|mentioning|noting|explaining)(?: that)? ", "", text.strip())
    text = text.rstrip(".;, ").lstrip(":;, ")
    whole = re.fullmatch(r"[\"“'‘]([^\"“”]*)[\"”'’]", text)
    return whole[1].strip() if whole else text


def wordings_in(text: str) -> list[str]:
    parts = re.findall(r"[\"“]([^\"“”]+)[\"”]", text) or re.split(r"(?i),? or | / |; ", text)
    return [wording for wording in map(tidy, parts) if wording]
