import os
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

from scoring.baselines.document_methods import lsa_space
from scoring.baselines.options import DOCUMENT_METHODS, UnusableInputError
from scoring.baselines.tokens import paragraphs, stems
from tests.scoring.baselines.examples import near, question, results, scores

MATERIAL = ("car engine road\n\nautomobile engine road\n\nflower garden soil\n\nrose garden soil",)
PLANTS = question(max_score=4, references=["Plants make sugar from light."])
TEXTS = ["Plants make sugar from light.", "A plant makes sugars.", "Roots drink water.", "Stones sink.", ""]


def test_lsa_is_the_truncated_svd_of_log_entropy_weights():
    corpus = [tuple(text.split()) for text in ("a a b", "b c", "c d d d", "a d e", "e e b c")]
    counts = np.array([[Counter(document)[word] for word in "abcde"] for document in corpus], dtype=float)
    shares = counts / counts.sum(axis=0)
    entropy = (shares * np.log(np.where(shares, shares, 1))).sum(axis=0)
    weighted = np.log1p(counts) * (1 + entropy / np.log(len(corpus) + 1))
    weighted /= np.linalg.norm(weighted, axis=1, keepdims=True)
    expected = weighted @ np.linalg.svd(weighted)[2][:2].T
    expected /= np.linalg.norm(expected, axis=1, keepdims=True)
    found = lsa_space(corpus, 2)(corpus)
    assert found @ found.T == near(expected @ expected.T)


def test_few_dimensions_join_words_that_keep_the_same_company_in_the_material():
    asked = question(references=["car"])
    assert scores("lsa", asked, ["automobile", "rose"], material=MATERIAL, dimensions=2) == near([1, 0])
    assert scores("lsa", asked, ["automobile"], material=MATERIAL, dimensions=4)[0] < 0.5
    assert scores("lsa", asked, ["automobile", "rose"]) == near([0, 0])


def test_by_paragraph_each_part_of_the_reference_must_be_met():
    asked = question(references=["car engine\n\nflower garden"])
    texts = ["rose\n\nautomobile", "automobile"]
    assert scores("lsa", asked, texts, material=MATERIAL, dimensions=2, by_paragraph=True) == near([1, 0.5])
    assert scores("lsa", asked, texts[1:], material=MATERIAL, dimensions=2) == near([0.5**0.5])


def test_a_translation_may_match_any_reference():
    asked = question(prompt="Translate: Il pleut.", references=["It is raining.", "Rain is falling."])
    assert scores("lsa", asked, ["Rain falls", "it rains", "The sun shines"]) == near([1, 1, 0])


def test_material_of_one_paragraph_is_refused():
    with pytest.raises(UnusableInputError, match="two different paragraphs"):
        scores("lsa", PLANTS, TEXTS, material=("Plants make sugar.",))


@pytest.mark.parametrize("method", DOCUMENT_METHODS)
def test_the_order_and_repeats_of_answers_change_nothing(method):
    forwards = scores(method, PLANTS, TEXTS)
    assert scores(method, PLANTS, TEXTS[::-1] * 2) == forwards[::-1] * 2
    assert (forwards[0], forwards[-1]) == (4, 0)


@pytest.mark.parametrize("method", DOCUMENT_METHODS)
def test_nothing_to_learn_from_is_flagged(method):
    (result,) = results(method, question(references=["the"]), ["of the"])
    assert (result.score, result.flags) == (0, ("unknown-reference",))


def test_paragraph_vectors_put_texts_on_one_topic_together():
    topics = (["leaf", "light", "sugar", "chlorophyll", "sun"], ["volt", "wire", "bulb", "battery", "switch"])
    chance = np.random.default_rng(0)
    texts = [" ".join(chance.choice(words, 12)) for words in topics for _ in range(20)]
    found = scores("paragraph-vectors", question(references=[" ".join(topics[0] * 2)]), texts, dimensions=20)
    assert min(found[:20]) > max(found[20:])


def test_paragraph_vectors_are_the_same_in_another_process():
    code = f"from {__name__} import *; print(scores('paragraph-vectors', PLANTS, TEXTS))"
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    other = subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, text=True, check=True
    )
    assert other.stdout.strip() == str(scores("paragraph-vectors", PLANTS, TEXTS))


def test_nearest_weighs_marks_by_cosine():
    texts = ["red green", "blue", "red green blue", "zebra"]
    marks = {"red green": 4, "blue": 1}
    to_first, to_second = (scores("lsa", question(references=[text, "Plants"]), texts)[2] for text in marks)
    asked = question(max_score=4, references=["Plants"])
    found = results("lsa-nearest", asked, texts, marks)
    mixed = (4 * to_first + to_second) / (to_first + to_second)
    assert [result.score for result in found] == near([4, 1, mixed, 0])
    assert found[3].flags == ("no-near-answer",)
    assert found[3].priority > found[2].priority > found[0].priority
    assert scores("lsa-nearest", asked, texts, marks, neighbours=1)[2] == near(4)


def test_nearest_counts_the_model_answer_as_full_marks():
    assert scores("lsa-nearest", PLANTS, TEXTS, {"Stones sink.": 0})[0] == near(4)
    assert scores("lsa-nearest", PLANTS, TEXTS) == scores("lsa", PLANTS, TEXTS)


def test_stems_and_paragraphs():
    assert stems("The run-time of 1.5 loops isn’t growing", "en-GB") == ("run-tim", "1.5", "loop", "grow")
    assert stems("Die Katzen", "de") == ("katz",)
    assert paragraphs("one\nline\n \ntwo\n") == ["one\nline", "two"]
    assert paragraphs("one\ntwo") == ["one", "two"]
