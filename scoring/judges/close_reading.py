"""A larger model's reading of the points that the quick judges leave open, in the light of the question."""

from collections.abc import Mapping

from scoring.findings import JudgeName, Stage, point_finding
from scoring.judges.case import Case
from scoring.judges.model_judge import ModelJudge
from scoring.models.entailment import Inference
from scoring.weights import Probe

# The end of a prompt is where it asks. Without it, "they got paid more" says too little.
PROMPT_WORDS = 30
PROMPT_CHARACTERS = 300


class CloseReadingJudge(ModelJudge):
    name = JudgeName.CLOSE_READING
    stage = Stage.CLOSE

    def texts(self, case: Case, at: int) -> tuple[str, ...]:
        asked = " ".join(case.prepared.asked.split()[-PROMPT_WORDS:])[-PROMPT_CHARACTERS:]
        aligned = point_finding(case.findings, JudgeName.ALIGNMENT, at)
        assert aligned
        said, *wordings = aligned.texts
        return f"Question: {asked} Answer: {said}", *(f"Answer: {wording}" for wording in wordings)

    def infer(self, case: Case, texts: tuple[str, ...]) -> Inference:
        """The wording that is closest word by word is not always the one that the answer means."""
        premise, *hypotheses = texts
        read = []
        for hypothesis in hypotheses:
            read.append(case.prepared.models.infer_closely(premise, hypothesis))
            if read[-1].values["entailment"] >= 0.5:
                break
        return max(read, key=lambda inference: inference.values["entailment"])

    def values(self, inference: Inference, probes: Mapping[str, Probe]) -> dict[str, float]:
        return {f"close_{name}": value for name, value in super().values(inference, probes).items()}
