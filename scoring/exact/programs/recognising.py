"""Finds the code in a teacher's wording."""

import re
from collections.abc import Iterator
from itertools import pairwise

from scoring.exact.programs.tokens import COMPOUND_OPERATORS, OPERATORS, QUOTE, Token, tokens_of
from scoring.text.languages import Language

Span = tuple[int, int]

ABOUT_CODE = re.compile(
    r"\b(?:python|java(?:script)?|typescript|php|ruby|kotlin|matlab|sql"
    r"|html|css|bash|shell|linux|unix|git|excel"
    r"|spreadsheet|(?:pseudo-?)?code|coding|program(?:s|ming)?|regex\w*"
    r"|regular expression|array|boolean|operator"
    r"|command|syntax|(?:for|while|do)[- ]loop|if[- ]statement|the loop"
    r"|string|declar\w+|assign\w*|increment\w*)\b"
    r"|\bC(?:\+\+|#)|\b[Ii]n (?-i:C|R)\b|`",
    re.IGNORECASE,
)
SQL = re.compile(
    r"\b(?:select\s.{1,300}?\sfrom\s|insert\s+into\s|delete\s+from\s"
    r"|update\s+\w+\s+set\s|(?:order|group)\s+by\b"
    r"|(?:create|drop|alter)\s+(?:table|index|view|database)\b|(?:where"
    r"|having)\s+[\w.()*]+\s*(?:[=<>!]|like|is|in\b|between)"
    r"|(?:count|sum|avg|max|min)\s?\()",
    re.IGNORECASE | re.DOTALL,
)
_SQL_WORDS_LIST = (
    "select distinct from where and or not null is in like between order"
    " group by having limit asc desc as join "
    "inner left right outer on union insert into values update set delete create drop alter add table"
)
SQL_WORDS = frozenset(_SQL_WORDS_LIST.split())
SHELL = re.compile(
    r"(?:sudo )?\b(?:ls|cd|rm|cp|mv|mkdir|rmdir|chmod|chown|grep|cat|tar|ps"
    r"|kill|wc|head|tail|sort|find|ssh|sed|awk"
    r"|du|df|ln|curl|ping|gcc|echo|touch|git|pip|npm|docker|apt) (?=\S)"
)
REGEX = re.compile(r"\\[dwsbDWS](?![a-z]{2})|\[\^?(?:\w-\w)+[^\]\s]*\]|^\^\S+\$$|\.[*+]")
MARKUP = re.compile(r"</?[a-zA-Z][a-zA-Z0-9]*(?: [^<>]*=[^<>]*)? ?/?>")
FORMULA = re.compile(r"=\s?(?:[A-Za-z]{2,}\(|\$?[A-Z]\$?\d)")
_KEYWORDS_LIST = (
    "for in of if then else elif endif while do to def function return class"
    " extends import from as with try except "
    "catch raise throw lambda not and or is del int long float double char"
    " bool boolean string void let var const "
    "new public private static final struct print echo include mod div"
)
KEYWORDS = frozenset(_KEYWORDS_LIST.split())
_QUOTED = re.compile(r"```(?:[a-z+#]+\n)?(.+?)```|`([^`\n]+)`", re.DOTALL)
_MATHS = r"(?:a|arc)?(?:sin|cos|tan|sec|csc|cot|cosec)h?|ln|log\d*|exp|sqrt|abs|pi"
_SURELY = re.compile(
    # A call, but not "cell(s)", "iron(III)", "Ca(OH)2" or "sin(x)".
    rf"(?<![\w\\])(?!(?:{_MATHS})\()(?:[a-z_]\w{{2,}}|[A-Z][a-z]{{2,}}\w*"
    rf"|\w+\.\w+)\((?!(?:e?s|l|g|aq|[IV]+|OH)\))"
    r"|\b[a-z_]\w*\[[^\]]*\]|\w(?:\+\+|--)(?!\w)(?<![A-Z]\+\+)(?<![A-Z][a-z]\+\+)|(?<!\w)\+\+[a-z]"
    r"|==(?!>)|!=|&&|\|\||[-+*/%]=(?!>)|:=|\w::\w|\b[a-z]{2,}_\w+ ?[=<>]|\b[a-z]{2,}[A-Z][a-z]{2,}\w* ?[=<>]"
    r"|^#include|\{[^{}]*:[^{}]*;\s*\}|^[a-z-]+: ?[#\w]+;$"
)
_LIKELY = re.compile(
    r"[=<>%*\[{#$+]|\w\(|\w\w\.[a-z]\w|[a-z]_[a-z]|;$|^(?:import|from \w+ import|return) \w+$|^[a-z].*:$"
)


def code_in(wording: str, prompt: str, language: Language) -> list[Span]:
    if quoted := [found.span(found.lastindex or 0) for found in _QUOTED.finditer(wording)]:
        return quoted
    is_expected = bool(ABOUT_CODE.search(prompt))
    whole = trimmed(wording)
    text = wording[slice(*whole)]
    if text and len(text) <= 5 and not re.search(r"[\w°√∞]", text) and (is_expected or text.strip(".?!…-")):
        return [whole]
    if _is_one_command(text, is_expected):
        return [whole]
    found = SQL.search(text)
    if found and re.match(r"[A-Z]+\s", found[0]) and (is_expected or found[0].startswith("SELECT")):
        return [_query(wording, whole[0] + found.start(), whole[1])]
    if not (
        _SURELY.search(text)
        or (is_expected and (_LIKELY.search(text) or MARKUP.search(text) or REGEX.search(text)))
    ):
        return []
    tokens = [token for token in tokens_of(wording) if token.start < whole[1]]
    stretches = list(_stretches(tokens))
    if _is_statement(wording, stretches, language):
        return [whole]
    return [span for stretch in stretches for span in _embedded(wording, stretch, is_expected, language)]


def trimmed(wording: str) -> Span:
    """Without a sentence's full stop."""
    text = wording.rstrip()
    return len(wording) - len(wording.lstrip()), len(text) - bool(re.search(r"[\w)\]\"'+=]\.$", text))


def _is_one_command(text: str, is_expected: bool) -> bool:
    """A line for a shell, a query, a pattern, markup or a spreadsheet's formula."""
    is_one_word = not re.search(r"[a-z]{2} [a-z]{2}", text)
    if SHELL.match(text):
        has_flag = bool(re.match(r"(?:\S+ ){1,3}--?[A-Za-z]", text))
        return has_flag or (
            is_expected
            and not re.search(r" (?:the|an?|is|to|of|and|\w+s the) ", re.sub(r"[\"'].*", "", text))
        )
    if SQL.match(text):
        return (
            is_expected and not re.search(r" (?:the|a|to) ", text)
            if text[0].islower() or text[1].islower()
            else True
        )
    is_pattern = REGEX.search(text) and is_one_word and (is_expected or "$" not in text[:1] + text[1:-1])
    return bool(
        FORMULA.match(text)
        or (MARKUP.match(text) and text.endswith(">"))
        or (is_pattern and (is_expected or "{" not in text))
    )


def _query(wording: str, start: int, end: int) -> Span:
    """Up to the first two words in a row that are not SQL's."""
    words = list(re.finditer(r"'[^']*'|\"[^\"]*\"|\S+", wording[start:end]))
    for word, after in pairwise(words):
        is_name = word[0].lower() not in SQL_WORDS or word[0].lower() in ("by", "asc", "desc")
        if is_name and word[0][-1] not in ",=<>(" and re.fullmatch("[a-z]+", after[0]) and word[0] != "BY":
            return start, start + word.end()
    return start, end


def _stretches(tokens: list[Token]) -> Iterator[list[Token]]:
    """Split where a space alone, or a sentence's punctuation, stands between two words."""
    stretch: list[Token] = []
    depth, is_quoted = 0, False
    for at, token in enumerate(tokens):
        last = stretch[-1] if stretch else None
        is_after_operand = last is not None and (last.is_word or last.text in (*')]}".,;:?', "++", "--"))
        if (
            is_after_operand
            and token.is_spaced
            and depth <= 0
            and not is_quoted
            and (token.is_word or token.text in '("')
        ):
            yield stretch
            stretch = []
        stretch.append(token)
        depth += (token.text in "([{") - (token.text in ")]}")
        is_apostrophe = (
            not is_quoted
            and not token.is_spaced
            and tokens[at - 1].is_word
            and tokens[at - 1].text not in "rf"
        )
        is_quoted ^= token.text == QUOTE and not is_apostrophe
    if stretch:
        yield stretch


def _is_statement(wording: str, stretches: list[list[Token]], language: Language) -> bool:
    """All of it is code: only keywords and the ends of lines stand between its stretches."""
    first, last = stretches[0][0], stretches[-1][-1]
    if first.text in OPERATORS - set("!*&-") - {"++", "--"} or last.text in OPERATORS - {"++", "--", ">"}:
        return False
    if any(_is_mention(stretch, at, language) for stretch in stretches for at in range(len(stretch))):
        return False
    if len(stretches) > 1 and first.text.istitle() and first.text.lower() in KEYWORDS - {"string"}:
        return False
    return all(
        {one[-1].text.lower(), other[0].text.lower()} & KEYWORDS
        or one[-1].text in ";}]"
        or (one[-1].text in ",:)" and len(other) > 1 and max(len(one), len(other)) > 2)
        or "\n" in wording[one[-1].end : other[0].start]
        for one, other in pairwise(stretches)
    )


def _is_mention(stretch: list[Token], at: int, language: Language) -> bool:
    """An operator that a sentence speaks of, as in "use the == operator"."""
    token, beside = stretch[at], [each.text.lower() for each in stretch[max(at - 1, 0) : at + 2]]
    prose = {word for word in language.glue if len(word) > 1} | {
        "use",
        "uses",
        "using",
        "operator",
        "sign",
        "symbol",
    }
    return token.text in OPERATORS and token.is_spaced and bool(prose & set(beside) - {"this"})


def _embedded(wording: str, stretch: list[Token], is_expected: bool, language: Language) -> Iterator[Span]:
    while stretch and (
        stretch[-1].text in ".,;:?" or (stretch[-1].text == ")" and all(t.text != "(" for t in stretch))
    ):
        stretch = stretch[:-1]
    if not stretch:
        return
    text = wording[stretch[0].start : stretch[-1].end]
    is_among_words = bool(re.fullmatch(r"(?:[A-Za-z]{2,} )?\W{1,3}(?: [A-Za-z]{2,})?", text))
    if is_among_words or any(_is_mention(stretch, at, language) for at in range(len(stretch))):
        for token in stretch:
            is_sure = token.text in COMPOUND_OPERATORS and token.text not in ("->", "=>", "--", "//")
            is_named = re.match(r" (?:operator|sign|symbol)", wording[token.end :]) and not token.is_word
            if token.is_spaced and (is_sure or (is_expected and is_named)):
                yield token.start, token.end
    elif _SURELY.search(text) or (is_expected and (MARKUP.fullmatch(text) or REGEX.search(text))):
        is_aside = (
            stretch[0].text == "(" and stretch[-1].text == ")" and re.search(r"[a-z]{2} [a-z]{2}", text)
        )
        yield from [] if is_aside else [(stretch[0].start, stretch[-1].end)]
