"""Every method scores a question at a time: gathers its answers, and puts the results back in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence

from scoring.records import Answer, AnyAnswer, Question, Result

# Told how many more answers have been read.
OnProgress = Callable[[int], None]
# Results for answers that have been read already, given the marks that they now carry.
Propose = Callable[[Sequence[Answer]], Iterable[Result]]


def by_question(
    questions: Sequence[Question], answers: Sequence[AnyAnswer]
) -> list[tuple[Question, list[AnyAnswer]]]:
    """Each question that has answers, with them."""
    gathered: dict[str, list[AnyAnswer]] = {question.id: [] for question in questions}
    for answer in answers:
        gathered[answer.question].append(answer)
    return [(question, gathered[question.id]) for question in questions if gathered[question.id]]


def in_order(answers: Sequence[Answer], results: Iterable[Sequence[Result]]) -> Iterator[Result]:
    """Undoes `by_question`, given the results of each question in turn. Takes each only when it is needed."""
    batches = iter(results)
    queues: dict[str, deque[Result]] = {}
    for answer in answers:
        while answer.question not in queues:
            batch = next(batches)
            queues[batch[0].question] = deque(batch)
        yield queues[answer.question].popleft()
