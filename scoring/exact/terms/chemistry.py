"""Reads chemical formulae and equations."""

import re
from collections import Counter
from fractions import Fraction
from typing import NamedTuple

_ELEMENTS = (
    "H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge As Se Br Kr Rb "
    "Sr Y Zr Nb Mo Tc Ru Rh Pd Ag Cd In Sn Sb Te I Xe Cs Ba La Ce Pr Nd Pm Sm Eu Gd Tb Dy Ho Er Tm Yb Lu "
    "Hf Ta W Re Os Ir Pt Au Hg Tl Pb Bi Po At Rn Fr Ra Ac Th Pa U Np Pu Am Cm Bk Cf Es Fm Md No Lr Rf Db "
    "Sg Bh Hs Mt Ds Rg Cn Nh Fl Mc Lv Ts Og"
)
ELEMENTS = frozenset(_ELEMENTS.split())
_PLAIN = str.maketrans("₀₁₂₃₄₅₆₇₈₉⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻−–·•*", "01234567890123456789+---...", "_^{} $")
_GROUP = r"\((?!(?:s|l|g|aq)\))[A-Za-z\d₀-₉]{1,12}\)(?=_?\{?[\d₀-₉])"
_WATER = r" ?[.·•*] ?\d{0,2} ?[Hh][2₂][Oo]"
_BODY = (
    rf"(?:[A-Za-z]|{_GROUP})(?:[A-Za-z\d₀-₉]|_\{{?\d{{1,2}}\}}?|{_GROUP}){{0,30}}"
    rf"(?:(?<=[A-Za-z][\d₀-₉])(?!\. ){_WATER})?"
)
# A sign that a letter or digit follows is a plus or a hyphen.
_CHARGE = (
    r"(?:\^\{?\d?[-+−]\d?\}?|\^?\(\d?[-+−]\)|[²³⁴]?[⁺⁻]|(?: \d)?[-+−–]{1,3}(?![\w>(=-])"
    r"|(?:\+\d|(?<=O\d)-[1-3])(?![\w(]|\.\d))"
)
SYMBOL = rf"(?P<body>{_BODY})(?P<charge>{_CHARGE})?"
_SPECIES = rf"(?P<count>\d{{1,2}}(?:[/.]\d)? ?|½ ?)?{SYMBOL}(?: ?\((?P<state>s|l|g|aq)\))?"
_ARROW = r" {0,4}(?:<?[-=–—]{0,5}>|[→⟶⇌⇄↔=]|\\(?:to|rightarrow)) {0,4}"
_ONE = re.sub(r"\?P<\w+>", "?:", _SPECIES)
_SIDE = rf"{_ONE}(?: {{0,4}}\+ {{0,4}}{_ONE}){{0,5}}"
EQUATION = re.compile(rf"(?<![\w.])(?P<left>{_SIDE}){_ARROW}(?P<right>{_SIDE})(?!\w)")
_PIECE = re.compile(r"([A-Z][a-z]?|\(|\))(\d*)")


class Species(NamedTuple):
    amount: Fraction
    formula: str
    state: str


def plain(match: re.Match[str]) -> str:
    """One spelling for "SO₄²⁻", "SO4 2-" and "SO_4^{2-}", from a match of `SYMBOL`."""
    body, charge = match["body"].translate(_PLAIN), (match["charge"] or "").translate(_PLAIN)
    size, signs = charge.strip("(+-)"), re.sub(r"[\d()]", "", charge)
    return body + (size or str(len(signs)) * (len(signs) > 1)).removeprefix("1") + signs[:1]


def atoms(formula: str) -> Counter[str] | None:
    """None unless it is made of elements. An ion's last digit may be its charge, and is counted too."""
    body = re.sub(r"\.(\d*)H2O", r"(H2O)\1", formula.rstrip("+-"))
    if not body or _PIECE.sub("", body):
        return None
    groups: list[Counter[str]] = [Counter()]
    for symbol, digits in _PIECE.findall(body):
        if symbol == "(":
            groups.append(Counter())
            continue
        if symbol not in ELEMENTS and (symbol != ")" or len(groups) == 1):
            return None
        inner = groups.pop() if symbol == ")" else Counter([symbol])
        groups[-1].update({element: count * int(digits or 1) for element, count in inner.items()})
    return groups[0]


def element_of(formula: str) -> str:
    """As "o" for "o2", since a gas goes by its element's name."""
    return formula.removesuffix("2") if formula in ("h2", "n2", "o2", "f2", "cl2", "br2", "i2") else formula


def is_molecular(formula: str) -> bool:
    """Each element is written once, so that it shows no structure."""
    written = re.findall(r"[A-Z][a-z]?", formula)
    return len(written) == len(set(written))


def species_in(side: str) -> list[Species]:
    return [
        Species(_count(each["count"]), "e-" if each["body"] == "e" else plain(each), each["state"] or "")
        for each in re.finditer(_SPECIES, side)
    ]


def _count(written: str | None) -> Fraction:
    top, _, bottom = (written or "1").strip().replace("½", "1/2").partition("/")
    return Fraction(top) / (int(bottom or 1) or 1)
