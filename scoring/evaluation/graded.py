"""An answer with the marks that people gave it. Only evaluation and training read these."""

from pydantic import Field

from scoring.records import Answer, Marks, Question


class GradedAnswer(Answer):
    gold: Marks | None = Field(default=None, description="The human mark.")
    graders: tuple[Marks | None, ...] = Field(default=(), description="Each grader's own mark.")

    def ungraded(self) -> Answer:
        """What a method is allowed to see."""
        return Answer(**{name: getattr(self, name) for name in Answer.model_fields})

    def gold_share(self, question: Question) -> float:
        """The human mark, as a share of full marks."""
        if self.gold is None:
            raise ValueError(f"answer {self.id} has no human mark")
        return float(self.gold / question.max_score)


GradedQuestion = tuple[Question, list[GradedAnswer]]
