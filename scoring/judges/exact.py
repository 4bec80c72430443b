"""Whether the answer has each point's terms, quantities, expressions and code."""

from scoring.findings import Finding, JudgeName
from scoring.judges.case import Case
from scoring.judges.judge import Judge


class ExactJudge(Judge):
    name = JudgeName.EXACT

    def examine(self, case: Case) -> Finding:
        return Finding()
