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
from coursework.desk.next_card import Card, CardChooser, DistinctAnswer, answers_to_teach_with
from coursework.marking import ticks
from exchange.loading.graded_sets import read_graded_set
from scoring.evaluation.graded import GradedAnswer
from scoring.learning.strictness import Strictness
from scoring.proposing import propose, strictness_of
from scoring.reading import Reading
from scoring.records import Answer, Question
from scoring.scorer import Scorer

SAMPLE_ACTIONS = 3  # Follow the link, draw the sample, and accept or set aside the rest.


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
    covered: dict[DistinctAnswer, Decimal] = field(default_factory=dict)
    sample: list[DistinctAnswer] = field(default_factory=list)
    sampled: bool = False

    def __post_init__(self) -> None:
        self.by_key: dict[str, DistinctAnswer] = {}
        for place, answer in enumerate(self.answers):
            key = fingerprint(answer.text)
            self.by_key.setdefault(key, DistinctAnswer(place, key, answer.text, copies=0)).copies += 1
        self.chooser = CardChooser(self.scheme)

    @property
    def unmarked(self) -> list[DistinctAnswer]:
        return [distinct for key, distinct in self.by_key.items() if key not in self.marks]

    def play(self, samples: bool) -> None:
        self._learn()
        card = self._next_card(None)
        while card:
            waiting = self._next_card(card)
            self._mark(card)
            self._learn()
            if samples and self._sample(waiting):
                waiting = None
            card = waiting or self._next_card(None)

    def strictness(self) -> Strictness:
        readings = [self.readings[self.by_key[key].id] for key in self.taught]
        return strictness_of(self.scheme, list(self.taught.values()), readings)

    def _teaching_left(self) -> int:
        return max(answers_to_teach_with(len(self.answers)) - len(self.taught), 0)

    def _coverable(self, on_screen: Card | None) -> list[DistinctAnswer]:
        shown = on_screen.answers if on_screen else ()
        return blind_sample_rules.coverable(
            p for p in self.unmarked if p not in shown and p not in self.covered
        )

    def _next_card(self, on_screen: Card | None) -> Card | None:
        shown = on_screen.answers if on_screen else []
        spare = bool(self.sample or blind_sample_rules.sizes_for(len(self._coverable(on_screen))))
        free = [distinct for distinct in self.unmarked if distinct not in shown]
        return self.chooser.next_card(free, shown, self._teaching_left(), spare)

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
            decided = {"mark": mark, "credits": ticks.direct(self.scheme, mark).credits}
            self.taught[distinct.key] = self.answers[distinct.id].ungraded().model_copy(update=decided)

    def _sample(self, waiting: Card | None) -> bool:
        """Takes the first offer of the smallest sample, and acts on its result. True if the page changed."""
        if not self.sampled and not self._teaching_left():
            covered = self._coverable(waiting)
            if sizes := blind_sample_rules.sizes_for(len(covered)):
                self.sampled, self.covered = True, {distinct: distinct.mark for distinct in covered}
                self.sample = blind_sample_rules.draw(covered, sizes[0], self.chance)
                self.actions += SAMPLE_ACTIONS
                for distinct in self.sample:
                    distinct.blind = True
                return True
        if not self.sample or any(distinct.key not in self.marks for distinct in self.sample):
            return False
        wrong = sum(self.marks[distinct.key] != self.covered[distinct] for distinct in self.sample)
        if blind_sample_rules.SampleResult(
            len(self.sample), wrong, len(self.covered) - len(self.sample)
        ).passes:
            for distinct in self.unmarked:
                if distinct in self.covered and blind_sample_rules.still_as_drawn(
                    distinct, self.covered[distinct]
                ):
                    self.marks[distinct.key] = distinct.mark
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
