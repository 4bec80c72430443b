"""Puts the examples before the very judges that scoring uses."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from scoring.credit import is_open
from scoring.findings import Findings, JudgeName
from scoring.judges.case import Case, PreparedQuestion
from scoring.judges.judge import Judge
from scoring.judges.model_judge import ModelJudge
from scoring.models.entailment import Inference
from scoring.models.loaded import LoadedModels
from scoring.threads import in_parallel
from scoring.training.examples import Example

EXAMPLES_BETWEEN_REPORTS = 1_000


class Measured(NamedTuple):
    example: Example
    findings: Findings
    """Of the judges that have nothing to fit."""
    inferences: dict[int, dict[JudgeName, Inference]]
    """For each point that is a matter of meaning, however hopeless."""


def measure(
    examples: Sequence[Example],
    judges: Sequence[Judge],
    models: LoadedModels,
    reads_jumbles: bool,
    report: Callable[[str], None],
) -> Iterator[Measured]:
    prepared = {id(each.question): PreparedQuestion(each.question, lambda: models) for each in examples}

    def measure_one(example: Example) -> Measured:
        asked = [j for j in judges if example.credits or reads_jumbles or not isinstance(j, ModelJudge)]
        return _measure(example, Case(prepared[id(example.question)], example.text), asked)

    for start in range(0, len(examples), EXAMPLES_BETWEEN_REPORTS):
        batch = examples[start : start + EXAMPLES_BETWEEN_REPORTS]
        yield from in_parallel(measure_one, batch, None)
        report(f"Reading: {start + len(batch):,} of {len(examples):,}")


def _measure(example: Example, case: Case, judges: Sequence[Judge]) -> Measured:
    fitted = [judge for judge in judges if isinstance(judge, ModelJudge)]
    for judge in judges:
        if judge not in fitted:
            judge.update(case)
    inferences = {
        at: {judge.name: judge.infer(case, judge.texts(case, at)) for judge in fitted}
        for at in range(len(case.question.points))
        if is_open(case.findings, at)
    }
    return Measured(example, case.findings, inferences)
