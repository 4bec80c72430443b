"""The published methods against a source text, with no reference translation."""

import pytest

from scoring.baselines.options import WORD_METHODS, UnusableInputError
from tests.scoring.baselines.examples import GLOVE, near, question, results, scores

SOURCE = "Le chaton boit du lait."
ASKED = question(source=SOURCE, source_language="fr")
TEXTS = ["The kitten drinks milk.", "A mouse hides.", SOURCE]
MATERIAL = {
    "material": ("The kitten sleeps.\nHe drinks milk.\nA mouse hides.",),
    "source_material": ("Le chaton dort.\nIl boit du lait.\nUne souris se cache.",),
}


def test_vecalign_with_vectors_for_both_languages(tmp_path):
    (path := tmp_path / "both.txt").write_text(f"{GLOVE}chaton 1 0 0\nlait 0 0 1\n")
    right, wrong, copy = results("vecalign-asym", ASKED, TEXTS, vectors=path)
    assert [right.score, wrong.score, copy.score] == near([(0.8 + 1) / 2, 0, 0])
    assert [span.text for span in right.points[0].evidence] == ["kitten", "milk"]


@pytest.mark.parametrize("method", WORD_METHODS[:3])
def test_word_methods_take_vectors_from_the_multilingual_encoder(method):
    right, wrong, copy = scores(method, ASKED, TEXTS)
    assert right > wrong > copy == 0


@pytest.mark.parametrize("method", ["lsa", "lsa-nearest"])
def test_lsa_learns_both_languages_from_translated_material(method):
    assert scores(method, ASKED, TEXTS, **MATERIAL) == near([1, 0, 0])


@pytest.mark.parametrize(
    ("method", "options", "cause"),
    [
        ("paragraph-vectors", MATERIAL, "cannot score against a source text"),
        ("lsa", {}, "paragraphs in both languages"),
        ("lsa", MATERIAL | {"source_material": ("Le chaton dort.",)}, "as many paragraphs"),
    ],
)
def test_a_method_that_cannot_cross_languages_says_so(method, options, cause):
    with pytest.raises(UnusableInputError, match=cause):
        scores(method, ASKED, TEXTS, **options)
