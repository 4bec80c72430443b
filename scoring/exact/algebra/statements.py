"""The expressions, equations and inequalities of a text, each with the words that lead up to it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from scoring.exact.algebra.grammar import parse
from scoring.exact.algebra.runs import with_x_as_times
from scoring.exact.algebra.tokens import Token
from scoring.exact.algebra.trees import Node, UnreadableError, substituted, written

MOST_SIDES = 12
UNNAMED = "…"
"""Stands for the letter that "less than 10" and [2, 5) leave out."""
_OR = r"or|oder|ou|o|of|∪|\\cup|U|u|\|\|"
_AND = r"and|und|et|y|e|en|&&?"
_CONCLUDING = re.compile(
    r"\n|\b(?:so|therefore|hence|thus|answer|gives?|giving|get|becomes|simplif\w+|actually|mean|final\w*"
    r"|which is|then)\b|=>|->|[⇒→∴]|\\(?:Rightarrow|implies|therefore)",
    re.IGNORECASE,
)
_ASIDE = re.compile(r"\b(?:check\w*:?|because|since|where|using|let|when|with)(?!\w)", re.IGNORECASE)
_ASIDE_ENDS = re.compile(r"[,;.\n]|\b(?:so|therefore|hence|thus|answer|gives|get|is)\b|[⇒∴]", re.IGNORECASE)
_GOES_ON = re.compile(r" ?d[a-zθ] ?[-+*/^] ?[\w(]")
_DELIMITERS = re.compile(r"\$|\\[()\[\],;]|\\(?:text|q?quad)|[{}]")


@dataclass(frozen=True)
class Statement:
    sides: tuple[Node, ...]
    """Empty where it could not be read."""
    relations: tuple[str, ...]
    span: tuple[int, int]
    lead: str = ""
    """The text since the statement before."""
    tail: str = ""
    """The next few characters."""
    is_aside: bool = False
    """It gives a reason or a check, after a word such as "because"."""
    other_reading: "Statement | None" = None

    @property
    def is_concluded(self) -> bool:
        return not self.is_aside and bool(_CONCLUDING.search(self.lead))

    @property
    def readings(self) -> list["Statement"]:
        return [self, self.other_reading] if self.other_reading else [self]

    @property
    def equations(self) -> list["Statement"]:
        """Its first side with its last. A longer chain may also start with a name, as "P = 2x + 6 = 20"."""
        firsts = self.sides[:-1][: 2 if self.subject else 1]
        return [replace(self, sides=(first, self.sides[-1]), relations=("=",)) for first in firsts]

    @property
    def letters(self) -> frozenset[str]:
        return frozenset(letter for side in self.sides for letter in side.letters)

    @property
    def is_inequality(self) -> bool:
        return any(relation != "=" for relation in self.relations)

    @property
    def subject(self) -> str | None:
        """The y of "y = 2x" or "2x = y"."""
        return self._solved[0]

    @property
    def value(self) -> Node:
        """What it comes to, after any working."""
        return self._solved[1]

    @property
    def _solved(self) -> tuple[str | None, Node]:
        first, last = self.sides[0], self.sides[-1]
        if self.relations and not self.is_inequality:
            if first.kind == "letter" and first.text not in last.letters:
                return first.text, last
            if last.kind == "letter" and last.text not in self.sides[-2].letters:
                return last.text, self.sides[-2]
        return None, last

    @property
    def link(self) -> str | None:
        """Gives "or", "and" or "," where nothing else stands between it and the statement before."""
        lead = _DELIMITERS.sub("", self.lead).strip()
        if re.fullmatch(rf"[,;]? *(?:{_OR}|OR)(?: maybe| possibly| perhaps)?", lead):
            return "or"
        return "and" if re.fullmatch(rf"[,;]? *(?:{_AND}|AND)", lead) else "," if lead in (",", ";") else None

    @property
    def shown(self) -> str:
        rest = (f" {sign} {written(side)}" for sign, side in zip(self.relations, self.sides[1:], strict=True))
        return written(self.sides[0]) + "".join(rest)


def statements_of(text: str, runs: list[list[Token]]) -> list[Statement]:
    found: list[Statement] = []
    for run in runs:
        start, end = run[0].start, run[-1].end
        lead = text[max(found[-1].span[1] if found else 0, start - 60) : start]
        *earlier, latest = _ASIDE.split(lead)
        is_aside = bool(earlier or (found and found[-1].is_aside)) and not _ASIDE_ENDS.search(latest)
        is_aside |= bool(found and re.search(r" \([^()]*$", text[max(start - 60, 0) : start]))
        unread = Statement((), (), (start, end), lead, text[end : end + 30], is_aside)
        try:
            statement = _read(run, unread, False)
            if any(token.text == "/" for token in run) and (other := _read(run, unread, True)) != statement:
                statement = replace(statement, other_reading=other)
            elif (with_times := with_x_as_times(run)) != run:
                statement = replace(statement, other_reading=_read(with_times, unread, False))
        except UnreadableError:
            statement = unread
        if run[0].text == "=" and found and not lead.strip() and found[-1].sides and statement.sides:
            statement = _continued(found.pop(), statement)
        found.append(statement)
    return found


def with_own_letters(statements: list[Statement], letters: frozenset[str]) -> list[Statement]:
    """Reads "npq where q = 1 - p" as np(1 - p). `letters` are those that only the answer defines."""
    values = {
        each.subject: each.value
        for each in statements
        if each.sides and each.is_aside and each.subject and each.subject in letters
    }
    return [
        replace(each, sides=tuple(substituted(side, values) for side in each.sides), other_reading=None)
        if each.sides and not each.is_aside and each.value.letters & values.keys()
        else each
        for each in statements
    ]


def linked(statements: list[Statement]) -> Iterator[list[Statement]]:
    """In groups such as "x = 2 or x = -3"."""
    group: list[Statement] = []
    for statement in statements:
        if group and not statement.link:
            yield group
            group = []
        group.append(statement)
    if group:
        yield group


def _continued(above: Statement, line: Statement) -> Statement:
    """A line of working that starts with "="."""
    sides, relations = above.sides + line.sides, (*above.relations, "=", *line.relations)
    return replace(
        above,
        sides=sides,
        relations=relations,
        span=(above.span[0], line.span[1]),
        tail=line.tail,
        other_reading=None,
    )


def _read(run: list[Token], unread: Statement, is_other_reading: bool) -> Statement:
    # "6x" is only a piece of "6x dx + 1".
    if _GOES_ON.match(unread.tail):
        raise UnreadableError
    sides: list[list[Token]] = [[]]
    relations = []
    for token in run:
        if token.kind == "relation":
            relations.append(token.text)
            sides.append([])
        else:
            sides[-1].append(token)
    # Words stand on the other side in "area = πr^2".
    if not sides[0] and relations[0] == "=":
        sides, relations = sides[1:], relations[1:]
    elif not sides[0]:
        sides[0] = [run[0]._replace(kind="letter", text=UNNAMED)]
    if relations and not sides[-1] and relations[-1] == "=":
        sides, relations = sides[:-1], relations[:-1]
    if len(sides) > MOST_SIDES:
        raise UnreadableError
    # Working that the grammar lacks, such as a limit, does not hide the result.
    while relations[:1] == ["="] and any(token.kind == "unknown" for token in sides[0]):
        sides, relations = sides[1:], relations[1:]
    trees = [parse(side, is_other_reading) for side in sides]
    if set(relations) <= {"="}:
        constants = {
            name: Node("constant", text=name)
            for name in "ei"
            if [name] != [t.text for t in sides[0]] or not relations
        }
        trees = [substituted(tree, constants) for tree in trees]
    else:
        trees = [substituted(tree, {"e": Node("constant", text="e")}) for tree in trees]
    return replace(unread, sides=tuple(trees), relations=tuple(relations))
