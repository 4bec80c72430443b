"""Tells the mathematics in a text from the prose around it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from scoring.exact.algebra.tokens import NAMES, Token, tokens_of
from scoring.text.languages import language_of
from scoring.text.word_list import is_word

_UNITS_LIST = (
    "m s g h l L N J V A W K C F T Pa Hz Ω mm cm dm km kg mg ml mL ms kJ kN kW kV kPa MJ MW mA mol min hr "
    "rad sec mph eV ft lb"
)
UNITS = frozenset(_UNITS_LIST.split())
OPERAND_ENDS = ("number", "letter", "constant", "close", "postfix")
OPERAND_STARTS = ("number", "letter", "constant", "open", "function")
_JOINS = ("operator", "relation")
_SHORT_WORDS_LIST = "or no ie eg ok up pH st nd rd th dx dy du dθ oe vs"
_SHORT_WORDS = frozenset(_SHORT_WORDS_LIST.split())
# Names such as "eta" and "asin" are left out, because "beta" and "a sin x" are likelier inside a word.
_INNER_NAMES = [
    name for name in NAMES if not re.fullmatch("a(sin|cos|tan)|inf|.?[Eex]ta|[mnMN]u|[xX]i", name)
]
_PIECE = re.compile("|".join(sorted(_INNER_NAMES, key=len, reverse=True)) + "|.")
_ENERGIES = frozenset(("KE", "PE", "GPE", "EPE", "Ek", "Ep", "Ee"))
_NOTHING = Token("stop", "", 0, 0, True)
LONGEST_WORD = 16


@dataclass(frozen=True)
class Notation:
    """What the question leads a reader to expect."""

    language: str
    letters: frozenset[str] = frozenset()
    is_answer: bool = False
    """Then `letters` has all of the teacher's, and operators may be said in words."""

    def expects(self, letters: Iterable[str]) -> bool:
        return set(letters) <= {
            "e",
            *(letter for name in self.letters for letter in name[: 1 + (name[0] == "Δ")]),
        }


def runs_in(text: str, notation: Notation) -> Iterator[list[Token]]:
    """Each stretch of tokens with no prose in it. Many are no more than a number or a letter."""
    run: list[Token] = []
    depth = 0
    tokens = _without_words(list(tokens_of(text, notation.language, notation.is_answer)), notation)
    for token, after in pairwise([*tokens, _NOTHING]):
        is_break = token.kind in ("word", "stop") or (token.kind == "comma" and depth <= 0)
        if is_break or (run and token.is_spaced and _starts_afresh(run, token, after, depth)):
            yield from _trimmed(run)
            run, depth = [], 0
        if not is_break:
            run.append(token)
            depth += (token.kind == "open") - (token.kind == "close")
    yield from _trimmed(run)


def letters_of(runs: list[list[Token]]) -> frozenset[str]:
    return frozenset(token.text for run in runs for token in run if token.kind == "letter")


def with_x_as_times(run: list[Token]) -> list[Token]:
    """The other way to read an x that stands apart, where x is a letter too: "2x x e^x"."""
    run = list(run)
    for at in range(1, len(run) - 1):
        before, token, after = run[at - 1 : at + 2]
        is_between = before.kind in OPERAND_ENDS and after.kind in OPERAND_STARTS
        if token.text == "x" and is_between and token.is_spaced and after.is_spaced:
            run[at] = token._replace(kind="operator", text="*")
    return run


def _starts_afresh(run: list[Token], token: Token, after: Token, depth: int) -> bool:
    """After a label such as "b)", or at the second equation of "3x=15 x=5"."""
    if token.kind == "letter" and after.kind == "relation" and run[-1].kind == "number":
        return any(each.kind == "relation" for each in run[-4:])
    if run[-1].kind != "close" or len(run) > 3:
        return False
    return depth < 0 or (len(run) == 3 and run[1].text in tuple("abcdi") and token.kind not in _JOINS)


def _trimmed(run: list[Token]) -> Iterator[list[Token]]:
    """Without the punctuation of the sentence around it."""
    # A remark in brackets may start with algebra and go on in words.
    opened = [at for at, token in enumerate(run) if token.kind == "open" and token.is_spaced]
    is_remark = opened and opened[-1] > 0 and all(token.kind != "close" for token in run[opened[-1] :])
    if is_remark and run[opened[-1] - 1].kind in OPERAND_ENDS:
        run = run[: opened[-1]]
    start, end = 0, len(run)
    unclosed = sum((token.kind == "open") - (token.kind == "close") for token in run)
    while start < end:
        first, last = run[start], run[end - 1]
        if last.kind in ("open", "function", "comma") or (last.text == "!" and _is_exclaimed(run[start:end])):
            end, unclosed = end - 1, unclosed - (last.kind == "open")
        elif last.text == "-" and last.is_spaced:
            end -= 1
        elif unclosed > 0 and first.kind == "open" and all(token.kind != "close" for token in run[:20]):
            start, unclosed = start + 1, unclosed - 1
        elif unclosed < 0 and last.kind == "close":
            end, unclosed = end - 1, unclosed + 1
        else:
            yield run[start:end]
            return


def _is_exclaimed(run: list[Token]) -> bool:
    return (
        len(run) < 2
        or run[-2].text == "!"
        or not (
            run[-2].text in ("n", "r", "k")
            or run[-1].end - run[-1].start > 1
            or any(token.text == "!" for token in run[:-2])
        )
    )


def _without_words(tokens: list[Token], notation: Notation) -> list[Token]:
    """Words that are products of letters become letters, and prose stays words."""
    found = [_NOTHING, _NOTHING]
    bars = 0
    for token, after in pairwise([*tokens, _NOTHING]):
        before = found[-1]
        if token.kind == "bar":
            is_closing = bars > 0 and before.kind in OPERAND_ENDS
            bars += -1 if is_closing else 1
            found.append(token._replace(kind="close" if is_closing else "open"))
        elif before.kind == "word" and _continues_word(before, token, after, found[-2]):
            found.append(token._replace(kind="word", text=before.text))
        elif before.kind == "letter" and token.kind in ("lowered", "number") and not token.is_spaced:
            found[-1:] = _with_digits(before, token, after, notation)
        elif before.text.lower() in ("answer", "ans") and token.text == "-" and after.is_spaced:
            found.append(token._replace(kind="stop"))
        elif token.kind == "word":
            found += _word(token, found[-2:], after, notation)
        else:
            found.append(token)
    return _without_asides(_with_times(_with_changes(found), notation))


def _continues_word(word: Token, token: Token, after: Token, before: Token) -> bool:
    """The rest of "COVID-19" or "m/s^2"."""
    if token.is_spaced or token.kind in ("relation", "comma", "stop"):
        return False
    return (
        word.text in UNITS
        or token.kind == "lowered"
        or (token.text == "-" and not after.is_spaced)
        or (token.kind in ("number", "word") and word.start > before.start and word.end - word.start == 1)
    )


def _with_digits(letter: Token, digits: Token, after: Token, notation: Notation) -> list[Token]:
    name = f"{letter.text}_{digits.text}"
    is_name = not notation.is_answer or name in notation.letters or after.kind == "relation"
    if digits.kind == "lowered" or is_name or digits.text in ("0", "1"):
        return [letter._replace(text=name, end=digits.end)]
    if letter.text == "x" and "x" not in notation.letters:
        return [letter, digits]
    # A pasted x² often arrives as x2.
    return [letter, digits._replace(kind="operator", text="^"), digits]


def _word(word: Token, earlier: list[Token], after: Token, notation: Notation) -> list[Token]:
    text, before = word.text, earlier[-1]
    if text == "is" and before.kind == "letter" and earlier[0].kind in ("word", "stop", "comma"):
        is_equals = notation.is_answer and (after.kind == "number" or after.text == "-")
        return [word._replace(kind="relation", text="=") if is_equals else word]
    if text.lower() in ("constant", "const") and before.text == "+":
        return [word._replace(kind="letter", text="C")]
    if (
        text in _ENERGIES or (len(text) > 1 and text.isupper() and text in notation.letters)
    ) and after.text == "=":
        return [word._replace(kind="letter")]
    if text in "Uu" and before.kind == "close" and after.kind == "open" and word.is_spaced:
        return [word]
    if len(text) > LONGEST_WORD or not re.fullmatch("[A-Za-zΑ-Ωα-ω]+", text):
        return [word]
    if _is_unit(word, earlier, notation):
        return [word]
    if text == "delta" and notation.expects("Δ"):
        text = "Delta"
    if named := NAMES.get(text) or NAMES.get(text.lower()):
        return [word._replace(kind=named[0], text=named[1])]
    pieces = [(found.start(), NAMES.get(found[0], ("letter", found[0]))) for found in _PIECE.finditer(text)]
    letters = [name for _, (kind, name) in pieces if kind == "letter"]
    if not _is_product(word, letters, before, after, notation):
        return [word]
    return [
        Token(kind, name, word.start + at, word.end, word.is_spaced and not at) for at, (kind, name) in pieces
    ]


def _is_unit(word: Token, earlier: list[Token], notation: Notation) -> bool:
    if word.text not in UNITS or earlier[-1].kind not in OPERAND_ENDS or notation.expects(word.text):
        return False
    if word.text == "sec":
        return earlier[-1].kind == "number" and word.is_spaced and not notation.letters & set("xθ")
    if len(word.text) > 1:
        return word.is_spaced or earlier[-1].kind == "number"
    is_amount = earlier[-1].kind == "number" and earlier[0].text not in ("/", "^")
    return word.is_spaced and (notation.is_answer or is_amount)


def _is_product(word: Token, letters: list[str], before: Token, after: Token, notation: Notation) -> bool:
    text, language = word.text, language_of(notation.language)
    is_expected = notation.expects(letters)
    is_led = before.kind in (*_JOINS, "function") or (before.kind in OPERAND_ENDS and not word.is_spaced)
    is_followed = after.kind in (*_JOINS, "lowered") or (after.kind == "number" and not after.is_spaced)
    if len(text) == 1:
        is_prose = text.lower() in language.glue and after.is_spaced and after.kind in ("word", "number")
        return not is_prose or is_led or (is_expected and before.kind in OPERAND_ENDS)
    if text.lower() in language.glue or text in _SHORT_WORDS:
        # "at" is a product in "u + at", but not in "= at most 3" or "at -3".
        is_joined = (is_led and after.kind != "word") or (is_followed and after.text not in "-±=<>≤≥")
        is_short = text in ("at", "as", "am", "an", "by") and not notation.is_answer
        return (is_expected and (is_joined or is_led)) or (is_short and is_joined)
    if not (is_expected or len(letters) <= (3 if text.istitle() else 4)):
        return False
    if is_led or is_followed:
        return is_expected or len(text) == 2 or not _is_real_word(text, notation)
    is_plausible = (
        is_expected
        or (len(letters) < len(text) and set(letters) <= set("xyθ"))
        or (before.kind in OPERAND_ENDS and len(text) <= 3)
    )
    return is_plausible and ((is_expected and len(text) == 2) or not _is_real_word(text, notation))


def _is_real_word(text: str, notation: Notation) -> bool:
    is_spelt_as_one = text[1:].islower() and re.search("[aeiouy]", text.lower())
    return bool(is_spelt_as_one) and is_word(text.lower(), language_of(notation.language))


def _with_changes(tokens: list[Token]) -> list[Token]:
    """ΔT is one letter."""
    found = tokens[:1]
    for token in tokens[1:]:
        if found[-1].text == "Δ" and token.kind == "letter":
            token = found.pop()._replace(text=f"Δ{token.text}", end=token.end)
        found.append(token)
    return found


def _without_asides(tokens: list[Token]) -> list[Token]:
    """Brackets that hold a whole equation are the sentence's, as in "if (n < 10)"."""
    opened: list[int] = []
    for at, token in enumerate(tokens):
        if token.kind == "open":
            opened.append(at)
        elif token.kind == "relation" and opened:
            tokens[opened[-1]] = tokens[opened[-1]]._replace(kind="stop")
        elif token.kind == "close" and opened and tokens[opened.pop()].kind == "stop":
            tokens[at] = token._replace(kind="stop")
    return tokens


def _with_times(tokens: list[Token], notation: Notation) -> list[Token]:
    """Reads the x of "2 x 3" and "m x a" as a multiplication."""
    is_letter = "x" in notation.letters
    for at in range(1, len(tokens) - 1):
        before, token, after = tokens[at - 1 : at + 2]
        is_between = before.kind in OPERAND_ENDS and after.kind in OPERAND_STARTS
        if token.kind == "letter" and token.text in ("x", "X") and is_between:
            is_apart = token.is_spaced and after.is_spaced
            is_likely = (notation.is_answer and not is_letter) or (is_apart and after.kind == "number")
            if is_likely or (is_apart and not is_letter and after.kind != "function"):
                tokens[at] = token._replace(kind="operator", text="*")
    return tokens
