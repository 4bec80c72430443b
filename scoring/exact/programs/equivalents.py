"""Other ways to write a piece of code that surely do the same."""

import re
from collections.abc import Iterable, Iterator

from scoring.exact.programs.tokens import QUOTE, tokens_of

MOST_WAYS = 24
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "==": "==", "!=": "!=", "===": "===", "!==": "!=="}
# These bind less tightly than a comparison in every language.
_BOUNDS_LIST = (
    "if elif else while until for return then do and or && || where having on order group , ; : = ? {"
)
_BOUNDS = frozenset(_BOUNDS_LIST.split())
_IN_OPERANDS = frozenset(("+", "-", "*", "/", "//", "%", "**", "."))
# In a shell or a selector, ">" compares nothing.
_HAS_NO_COMPARISONS = re.compile(
    r"(?i)\b(?:shell|bash|linux|unix|command|terminal|redirect\w*|css|html|reg(?:ex|ular))\b"
)
_ASKS_FOR_A_FORM = re.compile(
    r"(?i)\b(?:augmented|compound|short\w*|p(?:re|ost)\w*(?:fix|crement)|operator|without)\b"
)
_HAS_INCREMENT = re.compile(r"(?i:\b(?:java(?:script)?|typescript|php|kotlin)\b)|\bC\b")
_STEP = re.compile(
    r"(?:^|(?<=[;{] ))(?=(?:\+\+ |-- )?(?P<name>[^\W\d]\w*))"
    r"(?:(?P=name) (?:(?P<short>[-+*/])=|= (?P=name) (?P<long>[-+*/])) (?P<by>\w+)"
    r"|(?P=name) (?P<after>[-+])(?P=after)|(?P<before>[-+])(?P=before) (?P=name))(?=$| [;})])"
)
_OPENS = r"(?:^|(?<=^if )|(?<=^while )|(?<=^return ))"
_ENDS = r"(?= :$|$)"
# Each is a pattern of tokens, and what may be written for it.
_SAME = (
    (r"^(\w+) -> (?=\w+(?: = |$))", r"( * \1 ) . "),
    (r"^\( \* (\w+) \) \. ", r"\1 -> "),
)
_SAME_IN_PYTHON = (
    # With a step, a slice may start from the other end.
    (r"(?<=\[ ):(?= [^:\[\]]+ \])", "0 :"),
    (r"(?<=\[ )0 :(?= [^:\[\]]+ \])", ":"),
    (r"(?<=\brange \( )0 , (?=\w+ \))", ""),
    (r"(?<=\brange \( )(?=\w+ \))", "0 , "),
    (rf"{_OPENS}(\w+) <(=?) (\w+) <(=?) (\w+){_ENDS}", r"\5 >\4 \3 >\2 \1"),
    (rf"{_OPENS}(\w+ <=?) (\w+) (<=? \w+){_ENDS}", r"\1 \2 and \2 \3"),
    (rf"{_OPENS}(\w+ <=?) (\w+) (<=? \w+){_ENDS}", r"\2 \3 and \1 \2"),
    (rf"{_OPENS}(\w+) >(=?) (\w+) and \1 (<=? \w+){_ENDS}", r"\3 <\2 \1 \4"),
    (rf"{_OPENS}(\w+ <=? (\w+)) and \2 (<=? \w+){_ENDS}", r"\1 \3"),
)
_COPIES = re.compile(r"(?i)\b(?:cop(?:y|ied)|fill|drag|replicat|relative|absolute|mixed)")
_FIXED_CELL = re.compile(r"\$?\b[A-Za-z]{1,3}\$?\d+\b")


def equivalents(texts: list[str], prompt: str, is_sql: bool) -> list[list[str]]:
    """Its own tokens come first. A way that the question gives would only restate it."""
    ways = [texts, *_steps(texts, prompt), *_rewritten(texts, prompt)]
    if is_sql or not _HAS_NO_COMPARISONS.search(prompt):
        for way in ways:
            if len(ways) < MOST_WAYS:
                ways += [each for each in _flipped(way, is_sql) if each not in ways]
    given = f" {' '.join(token.text for token in tokens_of(prompt))} "
    return [texts, *(way for way in ways[1:MOST_WAYS] if way != texts and f" {' '.join(way)} " not in given)]


def with_relative_cells(text: str, formula: str, prompt: str) -> str:
    """$B$2 is B2 until the formula is copied. The text keeps its length."""
    if "$" in formula or _COPIES.search(prompt):
        return text
    return _FIXED_CELL.sub(lambda cell: cell[0].replace("$", "").rjust(len(cell[0])), text)


def _steps(texts: list[str], prompt: str) -> Iterator[list[str]]:
    """For a statement such as "n += 1", in the forms that the language is known to have."""
    line = " ".join(texts)
    step = _STEP.search(line)
    if not step or _ASKS_FOR_A_FORM.search(prompt):
        return
    name, by = step["name"], step["by"] or "1"
    sign = step["short"] or step["long"] or step["after"] or step["before"]
    has_increment = not step["by"] or _HAS_INCREMENT.search(prompt)
    forms = [f"{name} = {name} {sign} {by}"]
    if by.isdigit() and sign in "+*":
        forms.append(f"{name} = {by} {sign} {name}")
    if has_increment or step["short"] or "python" in prompt.lower():
        forms.append(f"{name} {sign}= {by}")
    if has_increment and by == "1" and sign in "+-":
        forms += [f"{name} {sign * 2}", f"{sign * 2} {name}"]
    yield from ((line[: step.start()] + form + line[step.end() :]).split(" ") for form in forms)


def _rewritten(texts: list[str], prompt: str) -> Iterator[list[str]]:
    line = " ".join(texts)
    if QUOTE in texts or _ASKS_FOR_A_FORM.search(prompt):
        return
    for pattern, form in _SAME + _SAME_IN_PYTHON * ("python" in prompt.lower()):
        if re.search(pattern, line):
            yield re.sub(pattern, form, line).split(" ")


def _flipped(texts: list[str], is_sql: bool) -> Iterator[list[str]]:
    """With one comparison turned round."""
    is_query = is_sql and texts[0].lower() != "update"
    for at, text in enumerate(texts):
        sign = text if is_query and text == "=" else _MIRRORED.get(text)
        if not sign or texts[:at].count(QUOTE) % 2:
            continue
        start, end = (
            at - _operand(reversed(texts[:at]), ")]", "(["),
            at + 1 + _operand(texts[at + 1 :], "([", ")]"),
        )
        if start < at < end - 1:
            yield [*texts[:start], *texts[at + 1 : end], sign, *texts[start:at], *texts[end:]]


def _operand(texts: Iterable[str], openers: str, closers: str) -> int:
    """How many tokens it has, read away from the comparison. Nought where its end is in doubt."""
    count, depth, is_quoted, last = 0, 0, False, ""
    for text in texts:
        if is_quoted or text == QUOTE:
            is_quoted ^= text == QUOTE
        elif not depth and (text in closers or text.lower() in _BOUNDS):
            break
        elif text in openers + closers:
            depth += 1 if text in openers else -1
        elif not depth and text not in _IN_OPERANDS and (not re.match(r"\w", text) or re.match(r"\w", last)):
            return 0
        count, last = count + 1, text
    return count
