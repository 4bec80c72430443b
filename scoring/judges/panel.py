"""The local judges, in the order in which they read. Importing them loads no model."""

from collections.abc import Sequence

from scoring.findings import Findings
from scoring.judges.alignment import AlignmentJudge
from scoring.judges.close_reading import CloseReadingJudge
from scoring.judges.entailment import EntailmentJudge
from scoring.judges.exact import ExactJudge
from scoring.judges.flagging import FlaggingJudge
from scoring.judges.judge import Judge
from scoring.judges.reversal import ReversalJudge
from scoring.records import Question


def local_judges() -> tuple[Judge, ...]:
    return (
        AlignmentJudge(),
        ExactJudge(),
        ReversalJudge(),
        FlaggingJudge(),
        EntailmentJudge(),
        CloseReadingJudge(),
    )


def current(judges: Sequence[Judge], question: Question, findings: Findings) -> Findings:
    """Without those that another version of a judge made, or that were made for other wordings."""
    versions = {judge.name: judge.version(question) for judge in judges}
    return {name: finding for name, finding in findings.items() if versions.get(name) == finding.version}
