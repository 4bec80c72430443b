import gzip
from decimal import Decimal

import pytest
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import save_facebook_model
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.baselines import running
from scoring.baselines.options import WORD_METHODS, UnusableInputError
from scoring.methods import without_scheme
from tests.scoring.baselines.examples import GLOVE, VECTORS, near, question, results, scores, vector_file

CAT_AND_MOUSE = question(references=["The cat and the mouse."])
SCHEME = [{"text": "cat", "weight": 3}, {"text": "milk", "weight": 1}]


@pytest.fixture(scope="module")
def vectors(tmp_path_factory):
    return vector_file(tmp_path_factory.mktemp("vectors"))


@pytest.mark.parametrize(
    ("method", "text", "expected"),
    [
        ("vecalign-asym", "A Kitten!", (0.8 + 0.6) / 2),
        ("vecalign-asym", "cat, mouse and milk", 1),
        ("vecalign-asym", "the cat's aardvark", (1 + 0) / 2),
        ("vecalign", "kitten", (0.7 + 0.8) / 2),
        ("vecalign", "cat, mouse and milk", (1 + 2 / 3) / 2),
        ("vector-sum", "kitten", (2 * 0.8 + 0.6) / 5**0.5),
        ("vector-sum", "milk", 0),
        ("wmd", "kitten", 1 / (1 + (0.4**0.5 + 0.8**0.5) / 2)),
        ("wmd", "mouse cat", 1),
    ],
)
def test_worked_examples(vectors, method, text, expected):
    assert scores(method, CAT_AND_MOUSE, [text], vectors=vectors) == near([expected])


@pytest.mark.parametrize("method", WORD_METHODS)
@pytest.mark.parametrize("texts", [["", "the", "aardvark"], ["", "the", "aardvark", "cat mouse"]])
def test_answers_without_a_known_word_get_nothing(vectors, method, texts):
    found = results(method, CAT_AND_MOUSE, texts, vectors=vectors)
    assert [result.score for result in found] == near([0, 0, 0, 1][: len(texts)])
    assert found[0].flags == ("blank",)


@pytest.mark.parametrize("method", WORD_METHODS)
def test_a_reference_without_a_known_word_is_flagged(vectors, method):
    (result,) = results(method, question(references=["aardvark"]), ["aardvark cat"], vectors=vectors)
    assert (result.score, result.flags) == (0, ("unknown-reference",))


def test_a_scheme_gives_the_weighted_average(vectors):
    asked = question(max_score=4, scheme=SCHEME, references=["mouse"])
    (result,) = results("vecalign-asym", asked, ["kitten and milk"], vectors=vectors)
    assert result.score == near(3 * 0.8 + 1)
    assert [point.awarded for point in result.points] == [Decimal("2.4"), 1]
    assert scores("vecalign-asym", without_scheme(asked), ["kitten and milk"], vectors=vectors) == near([2.4])


def test_weights_beyond_the_maximum_shrink_alike(vectors):
    (result,) = results("vecalign-asym", question(max_score=2, scheme=SCHEME), ["cat milk"], vectors=vectors)
    assert [point.awarded for point in result.points] == [Decimal("1.5"), Decimal("0.5")]


def test_groups_count_their_best_points_and_penalties_come_off(vectors):
    scheme = [
        {"text": "cat", "group": "g"},
        {"text": "mouse", "group": "g"},
        {"text": "milk", "weight": -0.5},
    ]
    asked = question(scheme=scheme, groups={"g": 1})
    assert scores("vecalign-asym", asked, ["kitten", "kitten milk", "milk"], vectors=vectors) == near(
        [0.8, 0.3, 0]
    )


def test_the_best_reference_counts_and_gives_the_evidence(vectors):
    asked = question(references=["mouse", "cat"])
    (result,) = results("vecalign-asym", asked, ["😀 milk for the Kitten"], vectors=vectors)
    assert result.score == near(0.8)
    assert [(span.start, span.end, span.text) for span in result.points[0].evidence] == [(15, 21, "Kitten")]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    method=st.sampled_from(WORD_METHODS),
    texts=st.lists(
        st.lists(st.sampled_from([*VECTORS, "zzz"]), max_size=5).map(" ".join), min_size=1, max_size=5
    ),
    weights=st.lists(st.sampled_from([-1, 0.25, 1, 2]), max_size=3),
)
def test_points_add_up_and_classmates_change_nothing(vectors, method, texts, weights):
    scheme = [{"text": text, "weight": weight} for text, weight in zip(VECTORS, [1, *weights], strict=False)]
    asked = question(max_score=2, step="0.5", scheme=scheme)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(running, "BATCH", 3)
        together = results(method, asked, texts, vectors=vectors)
    for text, result in zip(texts, together, strict=True):
        assert sum(point.awarded for point in result.points) == result.proposed
        assert abs(result.score - float(result.proposed)) <= 0.25
        assert results(method, asked, [text], vectors=vectors)[0].points == result.points


@pytest.mark.parametrize("name", ["words.bin", "words.vec", "words.bin.gz", "glove.txt.gz"])
def test_every_kind_of_vector_file_gives_the_same_score(tmp_path, name):
    path = tmp_path / name
    if name.startswith("glove"):
        path.write_bytes(gzip.compress(GLOVE.encode()))
    else:
        keyed = KeyedVectors(3)
        keyed.add_vectors(list(VECTORS), list(VECTORS.values()))
        keyed.save_word2vec_format(str(path), binary=".bin" in name)
    assert scores("vecalign-asym", CAT_AND_MOUSE, ["kitten"], vectors=path) == near([0.7])


def test_a_fasttext_model_knows_words_that_it_never_saw(tmp_path):
    model = FastText([["cat", "mouse"]], vector_size=8, min_count=1, bucket=500, workers=1, epochs=1)
    save_facebook_model(model, str(tmp_path / "model.bin"))
    asked = question(references=["mousetrap"])
    assert scores("vecalign-asym", asked, ["mousetrap"], vectors=tmp_path / "model.bin") == near([1])


@pytest.mark.parametrize(
    "content",
    [b"", b"hello\n", b"not vectors at all\n", b"3 2\ncat 1 0\n", b"\x80\x04\x95\xff", b"cat 1 nan\n"],
)
def test_a_damaged_vector_file_is_named(tmp_path, content):
    (tmp_path / "bad.txt").write_bytes(content)
    with pytest.raises(UnusableInputError, match=r"bad\.txt"):
        scores("vecalign", CAT_AND_MOUSE, ["cat"], vectors=tmp_path / "bad.txt")


def test_without_a_file_the_encoder_gives_the_vectors():
    same, alike, unlike = scores(
        "vecalign-asym", question(references=["car"]), ["a car", "automobile", "soup"]
    )
    assert same == near(1)
    assert same > alike > unlike + 0.3
