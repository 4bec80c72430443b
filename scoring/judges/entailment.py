"""Whether the answer's passage says what the point says, or the opposite, by the small entailment model."""

from scoring.findings import JudgeName
from scoring.judges.case import Case
from scoring.judges.model_judge import ModelJudge
from scoring.models.entailment import Inference


class EntailmentJudge(ModelJudge):
    name = JudgeName.ENTAILMENT

    def texts(self, case: Case, at: int) -> tuple[str, ...]:
        alignment = case.alignments[at]
        assert alignment
        return alignment.text_of(alignment.passage), alignment.wording.text

    def infer(self, case: Case, texts: tuple[str, ...]) -> Inference:
        return case.prepared.models.infer(*texts)
