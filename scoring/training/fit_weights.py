"""From examples to weights. A fold holds whole topics or subjects, so its figures are for unseen questions.

Each model judge's probes are fitted on that judge's own output, so refitting one leaves the others' findings
good. The regressions then weigh all the judges, on values from probes that never saw the example's fold.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from scoring.arrays import Doubles
from scoring.credit import Values, values_of
from scoring.findings import Finding, Findings, JudgeName, PointFinding
from scoring.judges.model_judge import ModelJudge
from scoring.scorer import Scorer
from scoring.training.examples import Example, Origin, topic
from scoring.training.fit_learning import fit_learning
from scoring.training.held_out import HeldOut, report_figures
from scoring.training.measuring import Measured, measure
from scoring.training.regression import FOLDS, fit_logistic, fit_probes
from scoring.weighing import weigh
from scoring.weights import LanguageWeights, Logistic, Probe, Regressions, Weights

# The few of the alignment's values that carry over from one subject to another.
ALONE = ("recall", "named", "new_recall", "best_new", "new_precision", "new_cosine", "shortfall")
# More of them fitted our own schemes better, and human-marked schemes worse.
AMONG_OTHERS = ("recall", "named", "own_recall", "new_cosine")
MISCONCEPTION = ("new_recall", "best_new", "new_precision", "new_cosine")
WORD_ORDER = ("glue", "no_glue", "ends_in_glue", "commas", "broken_pairs", "kept_pairs", "disorder", "length")
# What each model judge adds to them.
ADDED = {
    JudgeName.ALIGNMENT: (),
    JudgeName.ENTAILMENT: ("partly", "wholly", "entailment_odds", "contradiction_odds"),
    JudgeName.CLOSE_READING: ("close_partly", "close_wholly"),
}
# The same for a misconception, which is never half made.
VERDICTS = {
    JudgeName.ALIGNMENT: (),
    JudgeName.ENTAILMENT: ("wholly", "entailment"),
    JudgeName.CLOSE_READING: ("close_wholly", "close_entailment", "close_entailment_odds"),
}
JUMBLE_VERDICTS = {JudgeName.ENTAILMENT: "jumbled", JudgeName.CLOSE_READING: "close_jumbled"}
LEVELS = ("partly", "wholly")
# Our own labels count for less than people's. At full weight they cost accuracy on the human-marked sets.
MODEL_LABELS_SHARE = 0.3
# The labelled misconceptions are all hard cases, so ordinary points show what an unrelated answer looks like.
ORDINARY_POINTS_SHARE = 0.03
PENALTY = 10
# For each probe: the hidden vector that it reads, and its penalty.
PROBES = {"partly": ("meaning", 6000), "wholly": ("meaning", 6000), "jumbled": ("grammar", 300)}

Report = Callable[[str], None]


class _Point(NamedTuple):
    measured: Measured
    at: int
    fold: int

    def target(self, name: str) -> float | None:
        example = self.measured.example
        if name == "jumbled":
            return (
                example.jumbled
                if "glue" in values_of(self.measured.findings, self.at, JudgeName.ALIGNMENT)
                else None
            )
        credit = example.credits[self.at] if example.credits else None
        return None if credit is None else float(np.clip(2 * credit - (name == "wholly"), 0, 1))

    @property
    def regression(self) -> str:
        """The field of `Regressions` that weighs it."""
        if self.measured.example.question.points[self.at].weight < 0:
            return "misconception"
        aligned = values_of(self.measured.findings, self.at, JudgeName.ALIGNMENT)
        return "among_others" if "own_recall" in aligned else "alone"

    @property
    def share(self) -> float:
        return MODEL_LABELS_SHARE if self.measured.example.origin is Origin.MODEL else 1


def fit_weights(examples: Sequence[Example], scorer: Scorer, credit: str, report: Report) -> Weights:
    """`credit` says whose answers these are. `report` is given lines of progress and of figures."""
    english, held_out = _fit_language("en", examples, scorer, report)
    # There is no fit set in another language, so the multilingual models are fitted on English.
    multilingual, _ = _fit_language("de", examples, scorer, report)
    learning = fit_learning([each for each in held_out if each.example.origin is Origin.HUMAN], report)
    return Weights(credit=credit, english=english, multilingual=multilingual, learning=learning)


def _fit_language(
    language: str, examples: Sequence[Example], scorer: Scorer, report: Report
) -> tuple[LanguageWeights, list[HeldOut]]:
    # What a model makes of English word order says little of another language's.
    is_english = language == "en"
    judges = [judge for judge in scorer.judges if is_english or judge.name != JudgeName.ENTAILMENT]
    model_judges = [judge for judge in judges if isinstance(judge, ModelJudge)]
    measured = list(measure(examples, judges, scorer.models_for(language), is_english, report))
    topics = Counter(topic(example.question) for example in examples)
    places = {name: place % FOLDS for place, (name, _) in enumerate(topics.most_common())}
    folds = [places[topic(example.question)] for example in examples]
    points = [
        _Point(each, at, fold) for each, fold in zip(measured, folds, strict=True) for at in each.inferences
    ]
    probes = {judge: _fit_probes(judge.name, points, is_english) for judge in model_judges}
    findings = {
        id(each): _with_models(each, probes, fold) for each, fold in zip(measured, folds, strict=True)
    }
    order = [JudgeName.ALIGNMENT, *(judge.name for judge in model_judges)]
    rows = [(point, values_of(findings[id(point.measured)], point.at, *order)) for point in points]

    def without(fold: int) -> LanguageWeights:
        kept = [row for row in rows if row[0].fold != fold]
        return LanguageWeights(
            probes={judge.name: each[fold] for judge, each in probes.items()},
            after={judge: _fit_regressions(order[: place + 1], kept) for place, judge in enumerate(order)},
        )

    *by_fold, final = map(without, range(FOLDS + 1))
    for last, judge in enumerate(order):
        held_out = [
            _held_out(each.example, findings[id(each)], by_fold[fold], order[last + 1 :])
            for each, fold in zip(measured, folds, strict=True)
            if each.example.credits
        ]
        report_figures(f"{language}, up to {judge}", held_out, report)
    return final, held_out


def _fit_probes(judge: JudgeName, points: Sequence[_Point], reads_jumbles: bool) -> list[dict[str, Probe]]:
    """Without each fold, and then on everything."""
    fitted = {}
    for name, (hidden, penalty) in PROBES.items():
        if name != "jumbled" or reads_jumbles:
            known = [point for point in points if point.target(name) is not None]
            vectors = np.array([point.measured.inferences[point.at][judge].hidden[hidden] for point in known])
            folds = np.array([point.fold for point in known])
            fitted[name] = fit_probes(hidden, vectors, *_targets_and_shares(name, known), folds, penalty)
    return [{name: each[fold] for name, each in fitted.items()} for fold in range(FOLDS + 1)]


def _with_models(measured: Measured, probes: dict[ModelJudge, list[dict[str, Probe]]], fold: int) -> Findings:
    findings = dict(measured.findings)
    for judge, its in probes.items():
        each = (measured.inferences.get(at, {}) for at in range(len(measured.example.question.points)))
        found = (
            PointFinding(judge.values(i[judge.name], its[fold])) if judge.name in i else None for i in each
        )
        findings[judge.name] = Finding(tuple(found))
    return findings


def _fit_regressions(judges: Sequence[JudgeName], rows: Sequence[tuple[_Point, Values]]) -> Regressions:
    def fit(target: str, names: Sequence[str], regression: str | None = None, others: float = 0) -> Logistic:
        """The points that belong to another regression count for `others` times their share."""
        known = [
            (point, values, 1 if regression in (None, point.regression) else others) for point, values in rows
        ]
        points, values, says = zip(
            *(r for r in known if r[2] and r[0].target(target) is not None), strict=True
        )
        targets, shares = _targets_and_shares(target, points)
        return fit_logistic(names, values, targets, shares * says, PENALTY)

    added = [name for judge in judges for name in ADDED[judge]]
    verdicts = [name for judge in judges for name in VERDICTS[judge]]
    heard = [JUMBLE_VERDICTS[judge] for judge in judges[1:] if JUMBLE_VERDICTS[judge] in rows[0][1]]
    return Regressions(
        alone=[fit(level, [*ALONE, *added], "alone") for level in LEVELS],
        among_others=[fit(level, [*AMONG_OTHERS, *added], "among_others") for level in LEVELS],
        misconception=fit("wholly", [*MISCONCEPTION, *verdicts], "misconception", ORDINARY_POINTS_SHARE)
        if verdicts
        else None,
        jumble=fit("jumbled", [*WORD_ORDER, *heard]),
    )


def _targets_and_shares(name: str, points: Sequence[_Point]) -> tuple[Doubles, Doubles]:
    return np.array([p.target(name) for p in points], dtype=np.float64), np.array(
        [p.share for p in points], dtype=np.float64
    )


def _held_out(
    example: Example, findings: Findings, fitted: LanguageWeights, unheard: Sequence[JudgeName]
) -> HeldOut:
    heard = {name: finding for name, finding in findings.items() if name not in unheard}
    return HeldOut(example, weigh(example.question, heard, fitted))
