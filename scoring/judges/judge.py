"""The interface that every source of evidence has."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from hashlib import blake2b

from scoring.findings import Finding, Findings, Stage, point_finding
from scoring.judges.case import Case
from scoring.records import Question

# Raise this when a change to how texts are split or aligned alters what every judge finds.
TEXT_REVISION = 2


class Judge(ABC):
    name: str
    stage = Stage.QUICK
    revision = "1"
    """Changes whenever the judge would find something else in the same answer."""

    @abstractmethod
    def examine(self, case: Case) -> Finding:
        """Depends on the question and this one answer, never on the batch."""

    def wanted(self, question: Question, findings: Findings) -> Sequence[int]:
        """For a judge that reads only some points: which, given what those before it found."""
        return ()

    def version(self, question: Question) -> str:
        return f"{self.revision}.{digest(TEXT_REVISION, question.read_parts)}"

    def is_owed(self, question: Question, findings: Findings) -> bool:
        if self.name not in findings or findings[self.name].version != self.version(question):
            return True
        return not all(point_finding(findings, self.name, at) for at in self.wanted(question, findings))

    def update(self, case: Case) -> None:
        if self.is_owed(case.question, case.findings):
            case.findings[self.name] = replace(self.examine(case), version=self.version(case.question))


def digest(*parts: object) -> str:
    return blake2b(ascii(parts).encode(), digest_size=6).hexdigest()


def rounded(values: Mapping[str, float]) -> dict[str, float]:
    return {name: round(float(value), 3) for name, value in values.items()}
