"""Finds the code in a teacher's wording."""

import re
from collections.abc import Iterator
from itertools import pairwise

from scoring.exact.algebra.tokens import CONCENTRATION
from scoring.exact.clauses import Span
from scoring.exact.programs.tokens import COMPOUND_OPERATORS, OPERATORS, QUOTE, Token, tokens_of
from scoring.text.languages import Language
from scoring.text.words import parse

LONGEST_INTRODUCTION = 80

_ABOUT_CODE = re.compile(
    r"\b(?:python|java(?:script)?|typescript|php|kotlin|matlab|sql|html|css|bash|linux|unix|git|spreadsheet"
    r"|haskell|ocaml|pseudo-?code|programming|regex\w*|regular expression|escape (?:sequence|character)"
    r"|(?:for|while|if)[- ](?:loop|statement)|operator"
    r"|(?:line of|the|write|this) code|(?:which|what|the|a) command\b(?! economy|er| word))\b"
    r"|(?-i:\bC\+\+|\bC#|\b(?:[Ii]n|[Aa]n?|[Ww]hich|the) [CR] (?=str|prog|func|stat|decl|expr|lib|key|line)"
    r"|\b[Ii]n [CR]\b"
    r"|\bExcel\b)|`",
    re.IGNORECASE,
)
# A string may hold a pendulum, and a shell electrons, so it takes two of these.
_HINTS = re.compile(
    r"\b(array|list|string|variable|statement|assign|declar|increment|loop"
    r"|program|code|command|shell|terminal"
    r"|file|director|query|table|database|pointer|method|integer|boolean)",
    re.IGNORECASE,
)
SQL = re.compile(
    r"\b(?:select\s.{1,300}?\sfrom\s|insert\s+into\s|delete\s+from\s"
    r"|update\s+\w+\s+set\s|(?:order|group)\s+by\b"
    r"|(?:create|drop|alter)\s+(?:table|index|view|database)\b|(?:where"
    r"|having)\s+[\w.()*]+\s*(?:[=<>!]|like|is|in\b|between)"
    r"|(?:count|sum|avg|max|min)\s?\("
    r"|(?-i:(?:[a-z_][\w.]*(?<!\bis)(?<!use)(?<!with)(?<!condition)(?<!write) )?"
    r"(?:IS (?:NOT )?NULL|(?:NOT )?(?:LIKE ['\"]|IN ?\(|BETWEEN \S+ AND ))"
    r"|(?:(?:INNER|LEFT|RIGHT) )?JOIN \w+ ON |LIMIT \d))",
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
    "for in if then else elif endif while do to def function return class"
    " extends import from as with try except "
    "catch raise throw lambda not and or del int long float double char"
    " bool boolean string void let var const "
    "new public private static final struct print echo include mod div"
)
KEYWORDS = frozenset(_KEYWORDS_LIST.split())
_QUOTED = re.compile(r"```(?:[a-z+#]+\n)?(.+?)```|`([^`\n]+)`", re.DOTALL)
_MATHS = r"(?:a|arc)?(?:sin|cos|tan|sec|csc|cot|cosec)h?|ln|log\d*|exp|sqrt|abs|pi"
_SURELY = re.compile(
    # A call, but not "cell(s)", "iron(III)", "Ca(OH)2" or "sin(x)".
    rf"(?<![\w\\])(?!(?:{_MATHS})\()(?:[a-z_]\w{{2,}}|[A-Z][a-z]{{2,}}\w*"
    rf"|\w+\.\w+)\((?!(?:e?s|l|g|aq|[A-Z][A-Z]+|[IV])\))"
    # An index, but not the concentration in "k[A]".
    rf"|\b(?!k\w?{CONCENTRATION})[a-z_]\w*\[(?!e?s\](?!\S))[^\]]*\]"
    r"|\w(?:\+\+|--)(?!\w)(?<![A-Z]\+\+)(?<![A-Z][a-z]\+\+)|(?<!\w)\+\+[a-z]"
    r"|==(?!>)|!=|&&|\|\||[-+*/%]=(?!>)|:=|\w::\w|\b[a-z]{2,}_\w+ ?[=<>]|\b[a-z]{2,}[A-Z][a-z]{2,}\w* ?[=<>]"
    r"|\b__[a-z]\w*__\b|(?<![^\s\"'])\\[nt0](?![\w{])"
    r"|\b([a-z]\w*) ?= ?\1 ?[-+*/] ?\w+$|^#include|\{[^{}]*:[^{}]*;\s*\}|^[a-z-]+: ?[#\w]+;$"
)
_LIKELY = re.compile(
    r"[=<\[{←]|(?<!-)>|\w->\w|[a-z] ?(?:[%*+]|/ ) ?(?:[a-z]\b|\d)|[a-z]{2}\(| is (?:not )?None"
    r"|[a-z]_[a-z]|;$|\\[a-z0\\](?!\w)|\$[A-Z]\$?\d|[A-Z]\$\d"
    r"|^(?:else|try|finally|(?:except|class|while|if)(?: not)? \w+(?: as \w+)?):$"
)
_IN_WORDS = re.compile(
    r"(?:from [\w.]+ )?import (?:\*|[\w.]*\w)(?:, ?\w+)*(?: as \w+)?;?"
    r"|(?:return|raise|global|del|yield) (?!(?:it|statement|keyword|values?|types?)$)\w+"
    r"|(?:(?:while|if) )?(?:not )?\w+ is (?:not )?None:?|(?:while|if) \w+ (?:not )?in \w+:"
    r"|for \w+ in \w+:|while True|[a-z-]+: ?[^;]+;|#include ?[<\"]\S+"
    r"|(?:not )?[a-z] (?:and|or) (?:not )?[a-z]"
)
# The plain words that a sentence puts before and after its code.
_INTRODUCES = re.compile(
    r"(?i)(?:\b(?:use|using|put|add|set|write|type|run|enter|with|as|is|be|by|line|statement|command):?|:) "
)
_PLAIN = re.compile(r"[A-Za-z ,']*:? ?")
_CLOSES = re.compile(
    r",? (?:(?:at|on|in|for|inside|before|after) (?:the|an?|your)|to|which|so|does|will) [A-Za-z ,']*$"
)
_NAMED_THINGS = (
    "keyword|command|function|method|module|attribute|property|clause|exception|statement|modifier"
)
_LABELLED = re.compile(rf"^(?:(?:Use|It is|It is in|With|Call) the|The) (\w+) (?:{_NAMED_THINGS})\b")
_DESCRIBING = ("first", "second", "last", "same", "correct", "right", "best", "SQL", "Python", "Java")
_LITERALS = ("void", "None", "null", "NULL", "nil", "undefined", "NaN")
_ASKS_FOR_A_WORD = re.compile(
    r"(?i)\b(?:(?:which|what) (?!is |are |does )|name (?:of )?the )(?:[\w+#-]+ ){0,2}"
    rf"(?:{_NAMED_THINGS})\b(?! of)"
)
_PRESENTING = "call name keyword command function method statement need do"
# Such as &x, #menu, -r and items.length.
_MARKED_NAME = re.compile(r"(?<!\S)(?:[&*#$@!.%]|--?)[a-zA-Z_]\w*|\b[a-zA-Z]\w*\.[a-zA-Z]\w{2,}")
_OPENING = re.compile(r"\b(?:for \w+ in|def|int|float|char|String|let|var|const) $")
_VERBS = "use uses using used write written type call run enter set put add then operator sign symbol keyword"
# Such as (x:xs) and [x:_]. A remark has a space only after its colon: "(note: approximate)".
_ITEM = r"(?:[a-z_]\w{0,11}|\[\]|\([a-z_]\w{0,11}, ?[a-z_]\w{0,11}\))"
_JOINED_BY_COLONS = re.compile(rf"[(\[] ?{_ITEM}(?:(?:::?| ::? ){_ITEM}){{1,4}} ?[)\]]")
_ABOUT_RATIOS = re.compile(r"(?i)\b(?:ratios?|proportions?|odds|scale)\b")
_DECLARATION = re.compile(r"[A-Z]\w+(?:<.*>|\[\])? [a-z]\w* ?=[^=]")


def code_in(wording: str, prompt: str, language: Language) -> list[Span]:
    if quoted := [found.span(found.lastindex or 0) for found in _QUOTED.finditer(wording)]:
        return quoted
    if _JOINED_BY_COLONS.fullmatch(wording, *trimmed(wording)) and not _ABOUT_RATIOS.search(prompt):
        return [trimmed(wording)]
    is_expected = bool(_ABOUT_CODE.search(prompt)) or len(set(_HINTS.findall(prompt.lower()))) > 1
    found = _spans(wording, is_expected, language)
    if not is_expected or found == [trimmed(wording)]:
        return found
    if line := _presented(wording, language):
        return [line]
    return found or _named(wording, prompt, language)


def _presented(wording: str, language: Language) -> Span | None:
    """A whole line inside a sentence: "Put import math at the top"."""
    last = trimmed(wording)[1]
    for start in [0, *(each.end() for each in _INTRODUCES.finditer(wording[:LONGEST_INTRODUCTION]))]:
        if not _PLAIN.fullmatch(wording, 0, start):
            break
        closing = _CLOSES.search(wording, max(start, last - LONGEST_INTRODUCTION), last)
        text = wording[start : closing.start() if closing else last]
        is_prose = re.match(r"[a-z]+(?:ed|en) (?:as|with|in) ", text)
        if " " in text and not is_prose and _spans(text, True, language) == [(0, len(text))]:
            return start, start + len(text)
    return None


def _named(wording: str, prompt: str, language: Language) -> list[Span]:
    """The one word that a sentence adds to a question such as "Which keyword leaves a loop?"."""
    is_asked = _ASKS_FOR_A_WORD.search(prompt)
    if is_asked and (labelled := _LABELLED.search(wording)) and labelled[1] not in _DESCRIBING:
        return [labelled.span(1)]
    words, known = parse(wording, language).words, parse(f"{prompt} {_VERBS} {_PRESENTING}", language).stems
    typed = [(word, wording[word.start : word.end]) for word in words]
    new = [
        (w, text)
        for w, text in typed
        if text in _LITERALS or (w.stem not in known and (w.is_content or text[1:].isupper()))
    ]
    if len(new) == 1 < len(words) and (is_asked or new[0][1] in _LITERALS):
        # With the rest of "font-size".
        return [
            next(each.span() for each in re.finditer(r"[\w-]+|.", wording) if each.end() > new[0][0].start)
        ]
    return []


def _spans(wording: str, is_expected: bool, language: Language) -> list[Span]:
    start, end = trimmed(wording)
    text = wording[start:end]
    if re.fullmatch(r"[^\w°√∞]{1,5}", text) and (is_expected or text.strip(".?!…-")):
        return [(start, end)]
    if _is_one_line(text, is_expected) or (is_expected and _IN_WORDS.fullmatch(text)):
        return [(start, end)]
    if command := _query(text, is_expected) or _command(text, is_expected):
        return [(start + command[0], start + command[1])]
    if not (is_expected or _SURELY.search(text)):
        return []
    prose = {word for word in language.glue if len(word) > 1 and word != "this"} | set(_VERBS.split())
    stretches = list(_stretches([token for token in tokens_of(wording) if token.start < end], prose))
    if stretches and _is_statement(wording, stretches, prose) and _looks_like_code(text, is_expected):
        return [(start, end)]
    return [span for stretch in stretches if (span := _embedded(wording, stretch, is_expected))]


def trimmed(wording: str) -> Span:
    """Without a sentence's full stop."""
    text = wording.rstrip()
    return len(wording) - len(wording.lstrip()), len(text) - bool(re.search(r"(?:[^\s.\\]|\\\\)\.$", text))


def _is_one_line(text: str, is_expected: bool) -> bool:
    """A pattern, markup or a spreadsheet's formula, with no words around it."""
    is_pattern = REGEX.search(text) and not re.search(r"[a-z]{2} |\s[a-z]{2}", text)
    could_be_latex = "{" in text or text.startswith("$")
    is_markup = MARKUP.match(text) and text.endswith(">")
    return bool(FORMULA.match(text) or is_markup or (is_pattern and (is_expected or not could_be_latex)))


def _query(text: str, is_expected: bool) -> Span | None:
    """Up to the first word that follows a name and is not SQL's."""
    found = SQL.search(text)
    if not found or re.match(r" (?:is|are|clause|keyword|to|and|\w+s the)\b", text[found.end() :]):
        return None
    is_in_capitals = bool(re.search("[A-Z]{2}", found[0])) and (is_expected or found[0].startswith("SELECT"))
    is_in_small = is_expected and not found.start() and not re.search(r"(?i) (?:the|a|to|it|each) ", text)
    if not (is_in_capitals or is_in_small):
        return None
    words = list(re.compile(r"(?:'[^']*'|\"[^\"]*\"|\S)+").finditer(text, found.start()))
    for word, after in pairwise(words):
        is_name = word[0].lower() not in SQL_WORDS - {"asc", "desc", "null"} and word[0][-1] not in ",=<>(+-/"
        is_prose = re.fullmatch("[a-z]{2,}", after[0]) and (is_in_capitals or after[0] not in SQL_WORDS)
        if is_name and is_prose and word.end() >= found.end() and not text.endswith(";"):
            return found.start(), word.end()
    return found.start(), len(text)


def _command(text: str, is_expected: bool) -> Span | None:
    """A line for a shell, up to the words that explain it."""
    found = SHELL.search(text)
    if not found or text[: found.start()].lower().strip() not in ("", "the command is", *_VERBS.split()):
        return None
    line = re.compile(
        r"(?:'[^']*'|\"[^\"]*\"|(?! (?:the|an?|is|to|of|and|in|which|\w+s (?:the|all|an?)) ).)+"
    )
    command = line.match(text, found.start())
    if not command or " " not in command[0]:
        return None
    return command.span() if is_expected or re.search(" --?[A-Za-z]", command[0]) else None


def _looks_like_code(text: str, is_expected: bool) -> bool:
    is_likely = is_expected and any(each.search(text) for each in (_LIKELY, _MARKED_NAME, REGEX))
    return bool(is_likely or _SURELY.search(text))


def _stretches(tokens: list[Token], prose: set[str]) -> Iterator[list[Token]]:
    """Split at each space that code would not have outside brackets and quotes."""
    stretch: list[Token] = []
    depth, is_quoted = 0, False
    for at, token in enumerate(tokens):
        if stretch and token.is_spaced and depth <= 0 and not is_quoted and _is_gap(tokens, at, prose):
            yield stretch
            stretch = []
        stretch.append(token)
        depth += (token.text in "([{") - (token.text in ")]}")
        is_apostrophe = not token.is_spaced and tokens[at - 1].is_word and tokens[at - 1].text not in "rf"
        is_quoted ^= token.text == QUOTE and (is_quoted or not is_apostrophe)
    if stretch:
        yield stretch


def _is_gap(tokens: list[Token], at: int, prose: set[str]) -> bool:
    before, token = tokens[at - 1 : at + 1]
    if before.text.lower() in prose or token.text.lower() in prose:
        return True
    # As in "the strict operator, ===, converts nothing".
    is_set_off = all(each.is_spaced or each.text in ",." for each in tokens[at + 1 : at + 2])
    if before.text in ",:" and token.text in OPERATORS and is_set_off:
        return True
    if before.text in OPERATORS:
        # The operator of "use == here" is only spoken of.
        is_mentioned = before.is_spaced and (at == 1 or tokens[at - 2].text.lower() in prose)
        return (
            is_mentioned
            or before.text in ("++", "--")
            or (token.is_word and not before.is_spaced and before.text != "=")
        )
    if token.text in OPERATORS and at + 1 < len(tokens) and tokens[at + 1].text in prose - KEYWORDS | {"to"}:
        return True
    is_prefix = at + 1 == len(tokens) or (not tokens[at + 1].is_spaced and len(before.text) > 1)
    return token.is_word or token.text in '("' or (before.is_word and is_prefix and token.text not in "={:;")


def _is_statement(wording: str, stretches: list[list[Token]], prose: set[str]) -> bool:
    """All of it is code: only keywords and the ends of lines stand between its stretches."""
    first = stretches[0][0].text
    if first.lower() in prose and first not in KEYWORDS and not first.isupper():
        return False
    if any(len(stretch) == 1 and stretch[0].text in OPERATORS for stretch in stretches):
        return False
    is_declaration = bool(_DECLARATION.match(wording.strip()))
    return all(
        {one[-1].text, one[-1].text.isupper() and one[-1].text.lower(), other[0].text.lower()} & KEYWORDS
        or (one[-1].text, other[0].text) in (("is", "None"), ("is", "not"))
        or other[0].text == "is"
        or one[-1].text in ";{}←"
        or (one[-1].text in ",?:" and len(other[0].text) == 1 and other[0].text not in prose)
        or (one[-1].text in ",:)]" and len(other) > 1 and max(len(one), len(other)) > 2)
        or "\n" in wording[one[-1].end : other[0].start]
        or (is_declaration and one is stretches[0])
        for one, other in pairwise(stretches)
    )


def _embedded(wording: str, stretch: list[Token], is_expected: bool) -> Span | None:
    """The code in one stretch of a sentence."""
    start, end = stretch[0].start, stretch[-1].end
    text = wording[start:end]
    text = "$?" if text.startswith("$?") else text.rstrip(".,;:?") or text[0]
    if text.count(")") > text.count("("):
        text = text.removesuffix(")")
    if is_expected and text[0] + text[-1] in ("()", '""', "''") and text[1:-1] in OPERATORS:
        return start + 1, start + len(text) - 1
    if text in COMPOUND_OPERATORS:
        is_code = is_expected or text not in ("->", "=>", "--", "//")
    elif not re.search(r"\w", text):
        is_code = is_expected and len(text) <= 2 and text not in ("-", "&", "(")
    elif re.search(r"[a-z]{2} [a-z]{2}", re.sub(r"[\"'].*[\"']", "", text)) or text[0] == "(":
        is_code = is_expected and bool(_JOINED_BY_COLONS.fullmatch(text))
    else:
        is_between_words = re.fullmatch(
            r"[A-Za-z]{3,} [-+=<>/] (?:[A-Za-z]{3,}|an?)|(?!print)[a-z]{4,}\((?:s|[A-Z]{2,})\)", text
        )
        is_code = _looks_like_code(text, is_expected) and not is_between_words
    opening = _OPENING.search(wording, max(start - 30, 0), start)
    return (opening.start() if opening else start, start + len(text)) if is_code else None
