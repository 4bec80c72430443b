"""The timed work of each side. Each function runs in a new process, so every cache starts empty.

A side loads its models and warms them on other words before its clock starts. Each returns seconds.
"""

import statistics
import time
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

from benchmarks.workloads import Workload
from scoring.models import pretrained
from scoring.records import Answer, Point, Question

WARM_QUESTION = Question(
    id="warm", prompt="Why do leaves wilt?", max_score=1, references=("They lose water.",)
)
WARM_TEXTS = ["Their cells dry out in the sun.", "The leaves lose water faster than roots supply it."]
MARKS_GIVEN = 20


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _wordings(question: Question) -> list[str]:
    return [text for point in question.points for text in point.wordings]


def _warm_scorer(method: str = "quick"):
    from scoring.methods import STAGES
    from scoring.scorer import Scorer

    scorer = Scorer(last_stage=STAGES[method])
    scorer.read(WARM_QUESTION, WARM_TEXTS)
    return scorer


def our_alignment(workload: Workload) -> float:
    scorer, gathered = _warm_scorer(), workload.texts_by_question
    return _seconds(lambda: [len(scorer.align(question, texts)) for question, texts in gathered])


def our_scoring(workload: Workload, method: str) -> float:
    scorer = _warm_scorer(method)
    return _seconds(lambda: list(scorer.score(*workload)))


def our_single_answers(workload: Workload) -> list[float]:
    """Each answer by itself, as a practice try comes."""
    scorer, asked = _warm_scorer("auto"), {question.id: question for question in workload.questions}
    return [_seconds(lambda a=a: list(scorer.score([asked[a.question]], [a]))) for a in workload.answers]


def _peer_encoder():
    from sentence_transformers import SentenceTransformer

    encoder = SentenceTransformer(pretrained.ENGLISH.name, revision=pretrained.ENGLISH.revision, device="cpu")
    encoder.encode(WARM_TEXTS)
    return encoder


def peer_encoding(workload: Workload) -> float:
    """All the answers in one call, which lets it sort them by length and pad the least."""
    encoder, texts = _peer_encoder(), [answer.text for answer in workload.answers]
    return _seconds(lambda: encoder.encode(texts))


def peer_scoring(workload: Workload, method: str) -> float:
    """Encodes each answer and point once, and runs each entailment model once on each pair of them.

    The pairs are sorted by length, and the large model is given the same end of the prompt as ours is.
    """
    import torch
    from sentence_transformers import CrossEncoder

    from scoring.judges.close_reading import PROMPT_WORDS

    rows = [
        (" ".join(question.prompt.split()[-PROMPT_WORDS:]), text, point.text)
        for question, texts in workload.texts_by_question
        for text in texts
        for point in question.points
    ]
    pairs = {pretrained.ENTAILMENT: [row[1:] for row in rows]}
    if method == "auto":
        pairs[pretrained.CLOSE_ENGLISH] = [(f"Question: {q} Answer: {a}", f"Answer: {p}") for q, a, p in rows]
    encoder, runs = _peer_encoder(), []
    for model, its in pairs.items():
        # The large model is published in float16, which a CPU runs far more slowly.
        options = {"revision": model.revision, "device": "cpu", "model_kwargs": {"dtype": torch.float32}}
        runs.append((CrossEncoder(model.name, **options), sorted(its, key=lambda pair: len("".join(pair)))))
        runs[-1][0].predict([WARM_TEXTS])
    texts = list(dict.fromkeys(text for row in rows for text in row[1:]))
    return _seconds(lambda: (encoder.encode(texts), [model.predict(its) for model, its in runs]))


def _word_vectors(workload: Workload, file: Path | None):
    from scoring.baselines.running import word_vectors
    from scoring.baselines.tokens import open_class_word

    vectors = word_vectors(*workload, file)["en"]
    open_class_word.cache_clear()
    return vectors


def our_vecalign(workload: Workload, file: Path | None) -> float:
    """From text to a number for each answer and point, as the peer gives."""
    from scoring.baselines.word_methods import WordBatch

    vectors, gathered = _word_vectors(workload, file), workload.texts_by_question

    def work() -> None:
        for question, texts in gathered:
            batch = WordBatch(vectors, texts, question)
            for wording in _wordings(question):
                batch.vecalign_asym(wording)

    return _seconds(work)


def our_vecalign_results(workload: Workload, file: Path | None) -> float:
    """The same, and then evidence, marks and Result records."""
    from scoring.baselines.running import score_with, word_comparer

    read = word_comparer("vecalign-asym", {"en": _word_vectors(workload, file)})
    return _seconds(lambda: score_with(read, *workload, lambda _count: None))


def peer_wmd(workload: Workload, file: Path | None) -> float:
    """Given the same vectors and the same words, with each text split once."""
    from scoring.baselines.tokens import open_class_words

    vectors, gathered = _word_vectors(workload, file), workload.texts_by_question
    vectors.wmdistance(vectors.index_to_key[:2], vectors.index_to_key[2:4])

    def words_of(texts: list[str]) -> list[list[str]]:
        known = ([word for word in open_class_words(text, "en") if word in vectors] for text in texts)
        return [words for words in known if words]

    def work() -> None:
        for question, texts in gathered:
            references = words_of(_wordings(question))
            for answer in words_of(texts):
                for reference in references:
                    vectors.wmdistance(reference, answer)

    return _seconds(work)


def after_a_mark_and_an_edit(workload: Workload) -> tuple[float, int]:
    """For one question: the median seconds to propose after a new mark, and answers re-encoded by an edit."""
    from scoring.models.encoder import Encoder

    scorer, ((question, texts),) = _warm_scorer(), workload.texts_by_question
    scorer.read(question, WARM_TEXTS)
    edited = Point(text=f"{question.points[0].text} in every case", weight=question.points[0].weight)
    with patch.object(Encoder, "encode", autospec=True, side_effect=Encoder.encode) as encode:
        readings = scorer.read(question, texts)
        before = {call.args[1] for call in encode.call_args_list}
        encode.reset_mock()
        fields = question.model_dump() | {"scheme": (edited, *question.points[1:])}
        scorer.read(Question.model_validate(fields), texts)
        again = before & {call.args[1] for call in encode.call_args_list}
    if not before:
        raise RuntimeError("no encoding was seen, so none could be counted")
    return _median_seconds_a_mark(question, workload.answers, readings), len(again)


def _median_seconds_a_mark(question: Question, answers: list[Answer], readings) -> float:
    from scoring.proposing import propose

    seconds = []
    for number in range(min(MARKS_GIVEN, len(answers))):
        answers[number] = answers[number].model_copy(update={"mark": question.max_score * (number % 3) / 2})
        seconds.append(_seconds(lambda: propose(question, answers, readings)))
    return statistics.median(seconds)
