"""Whether the answer's passage says what the point says, or the opposite, by the small entailment model."""

from scoring.credit import worth_entailing
from scoring.findings import Finding, Findings, JudgeName, PointFinding
from scoring.judges.case import Case
from scoring.judges.judge import Judge, rounded
from scoring.records import Question
from scoring.text.words import plain
from scoring.weights import shipped


class EntailmentJudge(Judge):
    name = JudgeName.ENTAILMENT

    def wanted(self, question: Question, findings: Findings) -> list[int]:
        return worth_entailing(question, findings)

    def examine(self, case: Case) -> Finding:
        wanted = self.wanted(case.question, case.findings)
        return Finding(
            tuple(self._read(case, at) if at in wanted else None for at in range(len(case.question.points)))
        )

    def _read(self, case: Case, at: int) -> PointFinding:
        alignment, infer = case.alignments[at], case.prepared.models.infer
        assert alignment and infer
        point = plain(alignment.wording.embedded.text.words)
        inference = infer(alignment.passage_text, point)
        fitted = shipped().english_entailment
        probes = {
            "meaning": fitted.credit.vector @ inference.meaning,
            "grammar": fitted.jumble.vector @ inference.grammar,
            "reversal": inference.features["contradiction"] * alignment.recall**2,
        }
        return PointFinding(rounded(inference.features | probes))
