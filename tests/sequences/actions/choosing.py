"""Choosing what somebody does next. Each action uses the pages, and then tells the model."""

from collections.abc import Callable
from typing import NamedTuple

from tests.sequences.model import HALF

ACTIONS = []
COMMENTS = ("Good start.", "Say why.", "T<Topt & more")


class Action(NamedTuple):
    do: Callable
    subjects: Callable
    weight: float
    leads_to: tuple


def action(subjects, weight=1, leads_to=()):
    """`subjects` lists what it could be done to, given the school. It is called with one of them."""

    def register(do):
        ACTIONS.append(Action(do, subjects, weight, leads_to))
        return do

    return register


def act(school, done):
    """Kinds that have not been `done` yet come sooner, as do those that lead to them."""
    chance = school.chance
    if chance.random() < 0.1:
        school.activity = chance.choice(school.activities)
    possible = {each: subjects for each in ACTIONS if (subjects := list(each.subjects(school)))}
    weights = [each.weight * (1 if done >= {each.do.__name__, *each.leads_to} else 8) for each in possible]
    (chosen,) = chance.choices(list(possible), weights)
    school.tell(f"\n{chosen.do.__name__} in activity {school.activities.index(school.activity) + 1}:")
    chosen.do(school, chance.choice(possible[chosen]))
    school.install.settle()
    done.add(chosen.do.__name__)


def graded(subjects):
    """Practice has nothing to mark or approve."""
    return lambda school: subjects(school.activity) if school.activity.mode != "practice" else ()


def some_ticks(chance, scheme):
    return {
        point.word: chance.choice((0, 0, 1, 1, 1, HALF) if point.weight in (1, 2) else (0, 1))
        for point in scheme.points
    }


def some_total(chance, scheme):
    return chance.randint(0, int(2 * scheme.total)) * HALF


def name(answer):
    return f"{answer.work.student}'s {answer.work.attempt}.{answer.question.number}"
