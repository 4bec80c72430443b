"""Names of compounds in which a number says where a group is: propan-2-ol, or 2-propanol."""

import re
from dataclasses import dataclass

from scoring.exact.clauses import Span
from scoring.exact.parts import Outcome, Part, Verdict
from scoring.exact.terms.mentions import Setting
from scoring.records import Kind

_PLACES = r"\d(?:, ?\d){0,3}"
_NAME = re.compile(
    rf"(?<![\w-])(?:{_PLACES}[- ])?[a-z]{{3,30}}(?:[- ]{_PLACES}[- ][a-z]{{2,30}}){{0,3}}"
    r"(?<=ane|ene|yne|one|oic|ine|ate|.ol|.al)\b",
    re.IGNORECASE,
)
_CHAIN = re.compile(r"meth|eth|prop|but|pent|hex|hept|oct|benz|phen")


@dataclass(frozen=True)
class OrganicName:
    shown: str
    span: Span
    is_alone: bool
    kind = Kind.TERM

    def check(self, answer: str) -> Outcome:
        letters, places = _read(self.shown)
        rival = None
        for match in _NAME.finditer(answer):
            said, said_places = _read(match[0])
            if (said, said_places) == (letters, places):
                return Outcome(Verdict.RIGHT, match.span())
            # "Isopropanol" says in letters what the number does.
            is_other = said == letters or (
                self.is_alone and _CHAIN.search(said) and not said.startswith("iso")
            )
            rival = rival or (match.span() if is_other else None)
        return Outcome(Verdict.WRONG if rival else Verdict.UNSTATED, rival)


def parts_in(setting: Setting) -> list[Part]:
    return [
        OrganicName(match[0], match.span(), setting.is_all_of_wording(match.span()))
        for match in _NAME.finditer(setting.wording.raw)
        if re.search(r"\d-", match[0]) and _CHAIN.search(match[0].lower())
    ]


def _read(name: str) -> tuple[str, list[str]]:
    """Its letters and its numbers. The "e" of "ethane-1,2-diol" comes and goes."""
    letters = re.sub(r"[^a-z]", "", name.lower())
    return re.sub(r"(?<=an)e(?=di|tri)", "", letters), re.findall(r"\d", name)
