"""Plays a teacher through the marking desk's own rules, and counts what it costs them.

    python -m benchmarks.desk DATA

Every key press or click is an action: opening a question, setting a mark, pulling an answer out, accepting,
and each step of a blind sample. The teacher reads every answer on a card and knows `gold` for those alone,
so an identical answer or one accepted in bulk can end up with the wrong mark. As at the desk, each card is
chosen while the one before it is still on screen.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from random import Random

import click

from commands.helpers.terminal import print_table
from coursework.answering.submissions import fingerprint
from coursework.desk import blind_sample_rules
from coursework.desk.blind_sample_rules import CoveredAnswer, SampleProgress
from coursework.desk.dealing import UnmarkedAnswers, deal
from coursework.desk.next_card import Card, DistinctAnswer
from coursework.marking import ticks
from exchange.loading.graded_sets import read_graded_set
from scoring.evaluation.graded import GradedAnswer
from scoring.learning.strictness import Strictness
from scoring.proposing import propose, strictness_of
from scoring.reading import Reading
from scoring.records import Answer, Question
from scoring.scorer import Scorer

DRAWING_ACTIONS = 2  # Follow the link, and draw the sample.


@dataclass(frozen=True)
class Plan:
    folder: str
    name: str
    samples: bool = False
    right_or_wrong: bool = False


PLANS = (
    Plan("powergrading", "reads every group"),
    Plan("powergrading", "samples when offered", samples=True),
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
    taught: dict[str, Answer] = field(default_factory=dict)
    covered: dict[str, CoveredAnswer] = field(default_factory=dict)
    sample_round: int | None = None

    def __post_init__(self) -> None:
        self.by_key: dict[str, DistinctAnswer] = {}
        self.keys = [fingerprint(answer.text) for answer in self.answers]
        for place, (key, answer) in enumerate(zip(self.keys, self.answers, strict=True)):
            self.by_key.setdefault(key, DistinctAnswer(place, key, answer.text, copies=0)).copies += 1

    @property
    def unmarked(self) -> list[DistinctAnswer]:
        return [distinct for key, distinct in self.by_key.items() if key not in self.marks]

    def play(self, samples: bool) -> None:
        self._learn()
        card = None
        while self.unmarked:
            card = card or self._next_card(None, samples)
            waiting = card and self._next_card(card, samples)
            if card:
                self._mark(card)
                self._learn()
            card = None if samples and self._sample() else waiting

    def strictness(self) -> Strictness:
        readings = [self.readings[self.by_key[key].id] for key in self.taught]
        return strictness_of(self.scheme, list(self.taught.values()), readings)

    def _as_found(self) -> UnmarkedAnswers:
        """What the desk would read from its database."""
        distinct = {each.key: each for each in self.unmarked}
        key_of = {place: key for place, key in enumerate(self.keys) if key in distinct}
        found = UnmarkedAnswers(distinct, key_of, len(self.answers) - len(key_of), len(self.taught))
        found.covered_before = set(self.covered)
        if self.sample_round is not None:
            found.sample = SampleProgress(0, self.sample_round, list(self.covered.values()), 0, distinct)
        return found

    def _next_card(self, on_screen: Card | None, samples: bool) -> Card | None:
        shown = on_screen.answers if on_screen else []
        cards = deal(self.scheme, self._as_found(), shown, 1, takes_samples=True, stop_for_sample=samples)
        return next(iter(cards), None)

    def _learn(self) -> None:
        unmarked = [
            (distinct, self.answers[distinct.id].ungraded())
            for distinct in self.unmarked
            for _ in range(distinct.copies)
        ]
        known = [*(self.by_key[key] for key in self.taught), *(distinct for distinct, _answer in unmarked)]
        answers = [*self.taught.values(), *(answer for _distinct, answer in unmarked)]
        results = propose(
            self.scheme, answers, [self.readings[distinct.id] for distinct in known], self.elsewhere
        )
        for distinct, result in dict(zip(known, results, strict=True)).items():
            distinct.awards = [point.model_dump(mode="json") for point in result.points]
            distinct.mark, distinct.score, distinct.flags = result.proposed, result.score, result.flags
            distinct.confidence, distinct.priority = result.confidence, result.priority

    def _mark(self, card: Card) -> None:
        """The teacher keeps the card's mark or changes it, whichever leaves less to press."""
        gold = {distinct: self.answers[distinct.id].gold or Decimal(0) for distinct in card.answers}
        shown, counts = card.ticks.mark if card.ticks else None, Counter(gold.values())
        mark = max(counts, key=lambda each: (counts[each] + (each == shown), each == shown))
        self.read += len(card.answers)
        self.actions += 1 + (mark != shown) + len(card.answers) - counts[mark]
        for distinct in card.answers:
            if gold[distinct] != mark:
                distinct.refused = [*distinct.refused, mark]
                continue
            self.marks[distinct.key] = mark
            if distinct.blind:
                drawn = self.covered[distinct.key]
                self.covered[distinct.key] = drawn._replace(agreed=mark == drawn.mark)
            decided = {"mark": mark, "credits": ticks.direct(self.scheme, mark).credits}
            self.taught[distinct.key] = self.answers[distinct.id].ungraded().model_copy(update=decided)

    def _sample(self) -> bool:
        """Takes the first offer of a sample, and sees it through. True if the page changed."""
        found = self._as_found()
        if size := found.sample_size:
            self.actions += DRAWING_ACTIONS
            self.covered = {each.key: CoveredAnswer.of(each) for each in found.coverable}
            self._draw(found.coverable, size, round_number=0)
        elif (sample := found.sample) is None or sample.waiting:
            return False
        elif sample.growth:
            self.actions += 1
            self._draw(sample.acceptable, sample.growth.more, sample.growth.round_number)
        else:
            self.actions += 1
            self.marks |= {each.key: each.mark for each in sample.acceptable if sample.passes}
            self.sample_round = None
        return True

    def _draw(self, among: Sequence[DistinctAnswer], size: int, round_number: int) -> None:
        self.sample_round = round_number
        for distinct in blind_sample_rules.draw(among, size, self.chance):
            distinct.blind = True
            self.covered[distinct.key] = self.covered[distinct.key]._replace(drawn=True)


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
        sitting.play(plan.samples)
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
@click.option("--seed", default=0, show_default=True, help="For the blind samples.")
def main(data: Path, seed: int) -> None:
    scorer = Scorer()
    header = ["Set", "The teacher", "Actions an answer", "Read an answer", "Same mark", "Two-way"]
    print_table(header, [run(plan, data, scorer, seed) for plan in PLANS], [2, 3, 4, 5])


if __name__ == "__main__":
    main()
