"""Whether a run of tokens in a teacher's wording is algebra, or only looks like it. Loads no library."""

import re
from dataclasses import dataclass
from itertools import pairwise

from propcache.api import cached_property

from scoring.exact.algebra.runs import OPERAND_ENDS, UNITS, letters_of
from scoring.exact.algebra.tokens import Token

ABOUT_ALGEBRA = re.compile(
    r"simplif|expand|factori[sz]|differentiate|derivative|integra(?:l|te)\b|in terms of \W*\w\b|nth term"
    r"|\b(?:an|the) expression|\bsolve\b.*[=<>≤≥]|\b(?:equation|formula) for|inequality (?:for|to|that)",
    re.IGNORECASE,
)
_STANDARD_FORM = re.compile(r"\d ?(?:[x×*·]|\\times) ?10(?:\^[({]?[-−]?\d|[⁻⁰¹²³⁴-⁹])|\de[-+]?\d")
_LATEX = re.compile(r"\$\$?(?!\s|\d[\d,.]*\b[^$\\^=]*\$\d)[^$]{1,500}\$|\\[(\[].{1,500}?\\[)\]]", re.DOTALL)
_SPECIES = r"\d* ?(?:[A-Z][a-z]?[\d₀-₉]*|\([A-Za-z\d]+\)\d*|e)++(?:\^?\d?[-+⁺⁻²³]+(?![\w(]))?"
_REACTION = re.compile(rf"{_SPECIES}(?: ?[+=] ?{_SPECIES})*")
_ELEMENTS = re.compile(r"[HOCN][2-9₂-₉]|Cl|Na|Mg|Fe|Cu|Zn|OH|\((?:s|l|g|aq)\)|[⁺⁻](?![¹²³])|->|[→⇌⟶]")
_ORBITALS = re.compile(r"sp\^?[23²³]|1s\^?[2²](?: ?\d[spdf]\^?[\d¹²³⁰-⁹]{1,2})+")
_RELATIONS = frozenset("=<>≤≥≠")
LONGEST_REACTION = 80


@dataclass(frozen=True)
class Recogniser:
    wording: str
    prompt: str
    prompt_runs: list[list[Token]]
    is_chosen: bool
    """The teacher has said that the wording is an expression."""

    def is_algebra(self, run: list[Token]) -> bool:
        text = self.wording[run[0].start : run[-1].end]
        is_whole = not re.search(r"\w", self.wording[: run[0].start] + self.wording[run[-1].end :])
        if self.is_chosen and (is_whole or len(run) > 1):
            return True
        is_in_word = run[0].kind != "relation" and self.wording[: run[0].start][-1:].isalpha()
        is_fragment = run[0].kind == "postfix" or run[0].text in {*"*/^", *_RELATIONS} - {"="}
        if is_fragment or is_in_word or self._is_chemistry(text.lstrip("= ")):
            return False
        return self._has_algebra(run, text, is_whole)

    def _has_algebra(self, run: list[Token], text: str, is_whole: bool) -> bool:
        is_name = re.fullmatch(r"[a-z]{2,}-\d", text) and not ABOUT_ALGEBRA.search(self.prompt)  # "beta-2"
        if is_name or _STANDARD_FORM.search(text):
            return False
        signs = {after.text for before, after in pairwise(run) if before.kind in OPERAND_ENDS}
        is_latex = any(found.start() <= run[0].start < found.end() for found in _LATEX.finditer(self.wording))
        is_asked = is_latex or bool(ABOUT_ALGEBRA.search(self.prompt))
        if any(token.kind == "unknown" for token in run):
            return is_latex or "{" in text
        if any(token.kind in ("function", "constant") and token.text != "frac" for token in run):
            # Unlike "log 5" or "π bond".
            is_plain = len(run) > 1 and (
                signs & {*"+-*/^=", *_RELATIONS} or re.search(r"[(√π\\xθ]|\d ?pi", text)
            )
            return bool(is_plain) or (is_asked and (len(run) > 1 or is_whole))
        if not (letters := letters_of([run])):
            return _is_numeric_form(run, signs)
        if len(run) == 1:
            return False
        if (
            letters <= self._variables
            and (is_asked or not text.isupper())
            and not re.fullmatch(r"\(\w\)|\d+ .*", text)
        ):
            return True
        if _is_unit(text, run):
            return False
        # As "4 + 6Q" is, though it has only capitals.
        is_sum = re.search(r"\d[A-Za-z(]", text) and re.search(r"\w ?\+ ?\w|\w [-−–] \w", text)
        if is_sum and (letters <= self._variables or (is_asked and not letters & UNITS)):
            return True
        is_small = re.fullmatch(r"[^A-Z_]+", text) and not re.search(r"[a-z]\d|^\(\w+\)$", text)
        return (
            is_latex or bool(is_asked and is_whole and is_small) or _is_plainly_algebra(text, letters, signs)
        )

    @cached_property
    def _variables(self) -> frozenset[str]:
        """The prompt's letters, but not the m of "a 5m rope"."""
        is_asked = ABOUT_ALGEBRA.search(self.prompt)
        return letters_of([run for run in self.prompt_runs if is_asked or run[0].kind != "number"])

    def _is_chemistry(self, text: str) -> bool:
        if len(text) > LONGEST_REACTION:
            return False
        return bool(
            _ORBITALS.fullmatch(text) or (_ELEMENTS.search(self.wording) and _REACTION.fullmatch(text))
        )


def _is_plainly_algebra(text: str, letters: frozenset[str], signs: set[str]) -> bool:
    # "MC = MR", "A > B" and "A + B" are shorthand for sentences.
    has_small = any(not letter[0].isupper() or "(" in letter for letter in letters)
    if signs & _RELATIONS:
        return has_small or bool(signs & set("+-*/^") or re.search(r"\d|\b[A-Z] ?= ?[A-Z]{2}", text))
    is_difference = "-" in signs and re.search(r"\d[a-z]|[a-z] [-−–] ?\d|[\d)]\([a-z]", text)
    is_fraction = "/" in signs and re.search(r"\d", text)
    return "^" in signs or (has_small and bool(signs & set("+*±!") or is_difference or is_fraction))


def _is_numeric_form(run: list[Token], signs: set[str]) -> bool:
    """Coordinates, intervals, ±3 and powers such as 2³ × 5. Other numbers are quantities."""
    if any(token.kind == "comma" for token in run):
        has_year = any(re.fullmatch(r"[12]\d{3}", token.text) for token in run)
        return run[0].kind == "open" and run[-1].kind == "close" and not has_year
    bases = [before.text for before, after in pairwise(run) if after.text == "^"]
    return "=" not in signs and ((bool(bases) and "10" not in bases) or run[0].text == "±")


def _is_unit(text: str, run: list[Token]) -> bool:
    words = re.findall(r"[^\W\d_²³¹]+", re.sub(r"\\[a-z]+", " ", text))
    is_sum = (
        any(a.kind in OPERAND_ENDS and b.text in {"+", *_RELATIONS} for a, b in pairwise(run))
        or " - " in text
    )
    is_compound = bool(re.search(r"[\d/^⁻]", text))
    return not is_sum and all(word in UNITS or (is_compound and set(word) <= UNITS) for word in words)
