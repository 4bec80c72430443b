"""A larger model's reading of the points that the quick judges leave open."""

from scoring.credit import worth_close_reading
from scoring.findings import Finding, Findings, JudgeName, PointFinding, Stage
from scoring.judges.case import Case
from scoring.judges.judge import Judge
from scoring.records import Question


class CloseReadingJudge(Judge):
    name = JudgeName.CLOSE_READING
    stage = Stage.CLOSE

    def wanted(self, question: Question, findings: Findings) -> list[int]:
        return worth_close_reading(question, findings)

    def examine(self, case: Case) -> Finding:
        wanted = self.wanted(case.question, case.findings)
        return Finding(
            tuple(PointFinding({}) if at in wanted else None for at in range(len(case.question.points)))
        )
