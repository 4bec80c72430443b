"""Whether a run of tokens in a teacher's wording is algebra, or only looks like it. Loads no library."""

import re
from itertools import pairwise

from scoring.exact.algebra.runs import OPERAND_ENDS, UNITS
from scoring.exact.algebra.tokens import Token

ABOUT_ALGEBRA = re.compile(
    r"simplif|expand|factori[sz]|differentiate|derivative|integra[lt]"
    r"|\bsolve|in terms of|\bexpression|nth term"
    r"|\bequation|\bformula for|coordinates|inequalit|gradient|\b[a-z] ?[=^²]",
    re.IGNORECASE,
)
_SPECIES = (
    r"\d* ?(?:[A-Z][a-z]?[\d₀-₉]*|\((?:[A-Z][a-z]?\d*)+\)\d*)+ ?(?:\((?:s|l|g|aq)\))?(?:\^?\d?[-+⁺⁻²³]+)?"
)
_REACTION = re.compile(rf"(?:{_SPECIES}|\d*e[-⁻]?)(?: ?[+=] ?(?:{_SPECIES}|\d*e[-⁻]?))*")
_CHEMISTRY = re.compile(r"[HOCN][2-9₂-₉]|Cl|Na|Mg|Fe|Cu|Zn|OH|\((?:s|l|g|aq)\)|[⁺⁻]")
_ARROW = re.compile("->|[→⇌⟶]")
LONGEST_REACTION = 80


def is_algebra(run: list[Token], wording: str, is_expected: bool) -> bool:
    """`is_expected` where the question is about algebra or has the run's letters, or the run is LaTeX."""
    text = wording[run[0].start : run[-1].end]
    if _is_chemistry(text, wording) or run[0].kind == "postfix" or run[0].text in "*/^<>≤≥≠":
        return False
    letters = [token.text for token in run if token.kind == "letter"]
    signs = {after.text for before, after in pairwise(run) if before.kind in OPERAND_ENDS} & set(
        "+-±*/^=<>≤≥≠"
    )
    if any(token.kind in ("function", "constant") and token.text != "frac" for token in run):
        # Unlike "log 5" or "cos I said so".
        is_plain = signs or re.search(r"[(√π\\xθ]|\d ?pi", text)
        return (len(run) > 1 or run[0].text == "π") and bool(is_expected or (is_plain and len(run) > 1))
    if not letters:
        return _is_numeric_form(run, signs, is_expected)
    if (
        is_expected
        and len(run) > 1
        and not (_is_unit(text, run) and not re.search("[a-z]", "".join(letters)))
    ):
        return not re.fullmatch(r"[A-Z]+\d*|\(\w+\)|\d+[A-Z]", text) or text == wording.strip(" .$")
    is_capitals = all(letter[0].isupper() for letter in letters)
    if signs & set("=<>≤≥≠"):
        # "MC = MR" and "A > B" are shorthand for sentences.
        return (
            not is_capitals
            or bool(signs & set("+-*/^"))
            or re.search(r"\d|\b[A-Z] ?= ?[A-Z]{2}", text) is not None
        )
    if _is_unit(text, run):
        return False
    is_subtraction = "-" in signs and bool(re.search(r"\d[a-z]|[a-z] [-−–] \d", text))
    return "^" in signs or is_subtraction or (bool(signs & set("+*±")) and not is_capitals)


def _is_numeric_form(run: list[Token], signs: set[str], is_expected: bool) -> bool:
    """Coordinates, intervals and powers such as 2³ × 5. Other numbers are quantities."""
    if any(token.kind == "comma" for token in run):
        return (
            run[0].kind == "open"
            and run[-1].kind == "close"
            and all(len(t.text) < 4 or "." in t.text for t in run)
        )
    bases = [before.text for before, after in pairwise(run) if after.text == "^"]
    return "=" not in signs and ((bool(bases) and "10" not in bases) or (is_expected and run[0].text == "±"))


def _is_unit(text: str, run: list[Token]) -> bool:
    words = re.findall(r"[^\W\d_²³¹]+", text)
    is_sum = any(a.kind in OPERAND_ENDS and b.text in "+=<>≤≥" for a, b in pairwise(run)) or " - " in text
    return not is_sum and all(word in UNITS or set(word) <= UNITS for word in words)


def _is_chemistry(text: str, wording: str) -> bool:
    is_likely = _CHEMISTRY.search(text) or _ARROW.search(wording)
    return bool(is_likely) and len(text) < LONGEST_REACTION and bool(_REACTION.fullmatch(text))
