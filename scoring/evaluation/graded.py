"""An answer with the marks that people gave it. Only evaluation reads these."""

from pydantic import Field

from scoring.records import Answer, Marks


class GradedAnswer(Answer):
    gold: Marks | None = Field(default=None, description="The human mark.")
    graders: tuple[Marks | None, ...] = Field(default=(), description="Each grader's own mark.")

    def ungraded(self) -> Answer:
        """What a method is allowed to see."""
        return Answer(**{name: getattr(self, name) for name in Answer.model_fields})
