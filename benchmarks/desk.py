"""Plays a teacher through the marking desk's own rules, and counts what it costs them.

    python -m benchmarks.desk DATA

Every key press or click is an action: opening a question, setting a mark, pulling an answer out, accepting,
and each step of an audit. The teacher reads every answer on a card and knows `gold` for those alone, so an
identical answer or one accepted in bulk can end up with the wrong mark. As at the desk, each card is chosen
while the one before it is still on screen.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from random import Random

import click

from commands.terminal import print_table
from coursework.desk import choices, sampling
from coursework.desk.dealing import Card, Dealer, Pile, lessons_wanted
from coursework.submissions import fingerprint
from exchange.loading.graded_sets import read_graded_set
from scoring.evaluation.graded import GradedAnswer
from scoring.learning.strictness import Strictness
from scoring.proposing import propose, strictness_of
from scoring.reading import Reading
from scoring.records import Answer, Question
from scoring.scorer import Scorer

AUDIT_ACTIONS = 3  # Follow the link, draw the sample, and accept or set aside the rest.


@dataclass(frozen=True)
class Plan:
    folder: str
    name: str
    audits: bool = False
    right_or_wrong: bool = False


PLANS = (
    Plan("powergrading", "reads every group"),
    Plan("powergrading", "audits when offered", audits=True),
    Plan("scientsbank-test", "marks 0 or 1", right_or_wrong=True),
    Plan("scientsbank-test", "marks 0, 0.5 or 1"),
)


@dataclass
class Sitting:
    """One question, marked from start to finish."""

    scheme: Question
    answers: Sequence[GradedAnswer]
    readings: Sequence[Reading]
    elsewhere: Sequence[Strictness]
    chance: Random
    actions: int = 1
    read: int = 0
    marks: dict[str, Decimal] = field(default_factory=dict)
    lessons: dict[str, Answer] = field(default_factory=dict)
    covered: dict[Pile, Decimal] = field(default_factory=dict)
    sample: list[Pile] = field(default_factory=list)
    audited: bool = False

    def __post_init__(self) -> None:
        self.piles: dict[str, Pile] = {}
        for place, answer in enumerate(self.answers):
            key = fingerprint(answer.text)
            self.piles.setdefault(key, Pile(place, key, answer.text, copies=0)).copies += 1
        self.dealer = Dealer(self.scheme)

    @property
    def unmarked(self) -> list[Pile]:
        return [pile for key, pile in self.piles.items() if key not in self.marks]

    def play(self, audits: bool) -> None:
        self._learn()
        card = self._deal(None)
        while card:
            waiting = self._deal(card)
            self._mark(card)
            self._learn()
            if audits and self._audit(waiting):
                waiting = None
            card = waiting or self._deal(None)

    def strictness(self) -> Strictness:
        readings = [self.readings[self.piles[key].id] for key in self.lessons]
        return strictness_of(self.scheme, list(self.lessons.values()), readings)

    def _lessons_left(self) -> int:
        return max(lessons_wanted(len(self.answers)) - len(self.lessons), 0)

    def _coverable(self, on_screen: Card | None) -> list[Pile]:
        shown = on_screen.piles if on_screen else ()
        return sampling.coverable(p for p in self.unmarked if p not in shown and p not in self.covered)

    def _deal(self, on_screen: Card | None) -> Card | None:
        shown = on_screen.piles if on_screen else []
        spare = bool(self.sample or sampling.sizes_for(len(self._coverable(on_screen))))
        free = [pile for pile in self.unmarked if pile not in shown]
        return self.dealer.next_card(free, shown, self._lessons_left(), spare)

    def _learn(self) -> None:
        unmarked = [
            (pile, self.answers[pile.id].ungraded()) for pile in self.unmarked for _ in range(pile.copies)
        ]
        piles = [*(self.piles[key] for key in self.lessons), *(pile for pile, _answer in unmarked)]
        answers = [*self.lessons.values(), *(answer for _pile, answer in unmarked)]
        results = propose(self.scheme, answers, [self.readings[pile.id] for pile in piles], self.elsewhere)
        for pile, result in dict(zip(piles, results, strict=True)).items():
            pile.awards = [point.model_dump(mode="json") for point in result.points]
            pile.mark, pile.score, pile.flags = result.proposed, result.score, result.flags
            pile.confidence, pile.priority = result.confidence, result.priority

    def _mark(self, card: Card) -> None:
        """The teacher keeps the card's mark or changes it, whichever leaves less to press."""
        gold = {pile: self.answers[pile.id].gold or Decimal(0) for pile in card.piles}
        shown, counts = card.choice.mark if card.choice else None, Counter(gold.values())
        mark = max(counts, key=lambda each: (counts[each] + (each == shown), each == shown))
        self.read += len(card.piles)
        self.actions += 1 + (mark != shown) + len(card.piles) - counts[mark]
        for pile in card.piles:
            if gold[pile] != mark:
                pile.refused = [*pile.refused, mark]
                continue
            self.marks[pile.key] = mark
            decided = {"mark": mark, "credits": choices.direct(self.scheme, mark).credits}
            self.lessons[pile.key] = self.answers[pile.id].ungraded().model_copy(update=decided)

    def _audit(self, waiting: Card | None) -> bool:
        """Takes the first offer of the smallest sample, and acts on its result. True if the page changed."""
        if not self.audited and not self._lessons_left():
            covered = self._coverable(waiting)
            if sizes := sampling.sizes_for(len(covered)):
                self.audited, self.covered = True, {pile: pile.mark for pile in covered}
                self.sample = sampling.draw(covered, sizes[0], self.chance)
                self.actions += AUDIT_ACTIONS
                for pile in self.sample:
                    pile.blind = True
                return True
        if not self.sample or any(pile.key not in self.marks for pile in self.sample):
            return False
        wrong = sum(self.marks[pile.key] != self.covered[pile] for pile in self.sample)
        if sampling.Finding(len(self.sample), wrong, len(self.covered) - len(self.sample)).passes:
            for pile in self.unmarked:
                if pile in self.covered and sampling.still_as_audited(pile, self.covered[pile]):
                    self.marks[pile.key] = pile.mark
        self.sample = []
        return True


def run(plan: Plan, data: Path, scorer: Scorer, seed: int) -> list[str]:
    questions, graded = read_graded_set(data / plan.folder)
    elsewhere: list[Strictness] = []
    chance, totals = Random(seed), Counter[str]()
    for scheme in questions:
        answers = [answer for answer in graded if answer.question == scheme.id and answer.gold is not None]
        readings = scorer.read(scheme, [answer.text for answer in answers])
        most = scheme.max_score
        if plan.right_or_wrong:
            scheme = Question(**{**scheme.model_dump(), "step": most})
            answers = [a.model_copy(update={"gold": most * (a.gold == most)}) for a in answers]
        sitting = Sitting(scheme, answers, readings, elsewhere, chance)
        sitting.play(plan.audits)
        elsewhere = [*elsewhere, sitting.strictness()]
        given = [(sitting.marks[fingerprint(answer.text)], answer.gold) for answer in answers]
        totals.update(answers=len(answers), actions=sitting.actions, read=sitting.read)
        totals.update(same=sum(mark == gold for mark, gold in given))
        totals.update(two_way=sum((mark == most) == (gold == most) for mark, gold in given))
    actions, read, same, two_way = (
        totals[name] / totals["answers"] for name in ("actions", "read", "same", "two_way")
    )
    return [plan.folder, plan.name, f"{actions:.3f}", f"{read:.2f}", f"{same:.1%}", f"{two_way:.1%}"]


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--seed", default=0, show_default=True, help="For the audits' samples.")
def main(data: Path, seed: int) -> None:
    scorer = Scorer()
    header = ["Set", "The teacher", "Actions an answer", "Read an answer", "Same mark", "Two-way"]
    print_table(header, [run(plan, data, scorer, seed) for plan in PLANS], [2, 3, 4, 5])


if __name__ == "__main__":
    main()
