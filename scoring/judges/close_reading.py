"""A larger model's reading of the points that the quick judges leave open, in the light of the question."""

from collections.abc import Mapping

from scoring.alignment.vecalign import Alignment
from scoring.findings import JudgeName, Stage
from scoring.judges.case import Case
from scoring.judges.model_judge import ModelJudge
from scoring.models.entailment import Inference
from scoring.text.words import Word, plain
from scoring.weights import Probe

# The end of a prompt is where it asks. Without it, "they got paid more" says too little.
PROMPT_WORDS = 30
PROMPT_CHARACTERS = 300
PASSAGE_WORDS = 50


class CloseReadingJudge(ModelJudge):
    name = JudgeName.CLOSE_READING
    stage = Stage.CLOSE

    def pair(self, case: Case, alignment: Alignment) -> tuple[str, str]:
        asked = " ".join(case.prepared.asked.split()[-PROMPT_WORDS:])[-PROMPT_CHARACTERS:]
        said, point = alignment.text_of(_passage(alignment)), plain(alignment.wording.embedded.text.words)
        return f"Question: {asked} Answer: {said}", f"Answer: {point}"

    def infer(self, case: Case, pair: tuple[str, str]) -> Inference:
        return case.prepared.models.infer_closely(*pair)

    def values(self, inference: Inference, probes: Mapping[str, Probe]) -> dict[str, float]:
        return {f"close_{name}": value for name, value in super().values(inference, probes).items()}


def _passage(alignment: Alignment) -> list[Word]:
    """The aligned passage, and then the sentences next closest to the point, while there is room."""
    sentences, words = alignment.answer.text.sentences, list(alignment.passage)
    taken = {word.sentence for word in words}
    for at in (-alignment.by_sentence @ alignment.wording.weights).argsort(kind="stable"):
        if sentences[at][0].sentence not in taken and len(words) + len(sentences[at]) <= PASSAGE_WORDS:
            words += sentences[at]
    return sorted(words, key=lambda word: word.start)
