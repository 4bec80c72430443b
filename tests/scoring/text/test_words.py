import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.text.languages import language_of
from scoring.text.words import LONGEST_SENTENCE, parse, plain

ENGLISH = language_of("en-GB")


def content(text):
    return [word.text for word in parse(text, ENGLISH).content]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("The bulb is not lit", ["bulb", "not", "lit"]),
        ("Bulb A is in a path", ["bulb", "a", "path"]),
        ("O(n^2)", ["o", "n", "^", "2"]),
        ("1. heat\n2. light<br>", ["heat", "light"]),
        ("because", ["because"]),
        (";", [";"]),
        ("ＤＮＡ he\u200blix", ["dna", "helix"]),
    ],
)
def test_content_words(text, words):
    assert content(text) == words


def test_case_spacing_and_a_last_full_stop_are_tidied_away():
    assert plain(parse("the  CELL, it divides", ENGLISH).words) == plain(
        parse("The cell, it divides.", ENGLISH).words
    )


def test_a_run_on_is_cut_into_sentences_and_loses_nothing():
    text = parse("word " * 200, ENGLISH)
    assert max(map(len, text.sentences)) == LONGEST_SENTENCE
    assert len(text.words) == 200


@settings(derandomize=True, deadline=None, database=None)
@given(st.text() | st.text("0123456789.,-/ex^ aone\n"))
def test_words_lie_in_order_within_any_text(text):
    edges = [edge for word in parse(text, ENGLISH).words for edge in (word.start, word.end)]
    assert edges == sorted(edges)
    assert all(0 <= edge <= len(text) for edge in edges)


@pytest.mark.parametrize(
    "text",
    [
        "Ice is not\nless dense than water",
        "ice is not\r\n\r\nless dense than water",
        "ice is not less\ndense than water",
        "ice\nis not less dense than water",
        "Ice is not less dense\nthan water",
        "The potato loses\nwater by osmosis",
        "It was written by\nJane Austen",
        "the potato loses\nwater by osmosis.",
    ],
)
def test_a_line_break_inside_a_sentence_reads_as_a_space(text):
    broken, whole = parse(text, ENGLISH), parse(" ".join(text.split()), ENGLISH)
    assert len(broken.sentences) == 1
    assert plain(broken.words) == plain(whole.words)


@pytest.mark.parametrize(
    "text",
    [
        "heat\nlight\nwater",
        "Heat\nlight\nwater",
        "could\nwould\nshould",
        "carbon dioxide\nwater vapour\nmethane",
        "It is not hot\nIt is wet\nIt is dark",
        "plants need it\nanimals eat them\nfungi rot",
        "- it is not\n- it is\n- it may be",
        "Bulb A\nBulb B\nBulb C",
        "to keep warm\nto hide\nto find a mate",
    ],
)
def test_each_line_of_a_list_is_a_sentence(text):
    assert len(parse(text, ENGLISH).sentences) == 3
