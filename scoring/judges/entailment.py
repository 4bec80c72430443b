"""Whether the answer's passage says what the point says, or the opposite, by the small entailment model."""

from scoring.alignment.vecalign import Alignment
from scoring.findings import JudgeName
from scoring.judges.case import Case
from scoring.judges.model_judge import ModelJudge
from scoring.models.entailment import Inference
from scoring.text.words import plain


class EntailmentJudge(ModelJudge):
    name = JudgeName.ENTAILMENT

    def pair(self, case: Case, alignment: Alignment) -> tuple[str, str]:
        return alignment.text_of(alignment.passage), plain(alignment.wording.embedded.text.words)

    def infer(self, case: Case, pair: tuple[str, str]) -> Inference:
        return case.prepared.models.infer(*pair)
