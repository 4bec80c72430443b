import lzma

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.text.languages import language_of
from scoring.text.thesaurus import FILE, are_akin, are_opposites, are_siblings, are_synonyms
from scoring.text.word_list import senses

ENGLISH = language_of("en")


@pytest.mark.parametrize(
    ("first", "second", "relations"),
    [
        ("adrenaline", "epinephrine", {are_synonyms, are_akin, are_siblings}),
        ("cell membranes", "plasma membrane", {are_synonyms, are_akin, are_siblings}),
        ("insulin", "hormone", {are_akin}),
        ("thermal", "heat", {are_akin}),
        ("arteries", "vein", {are_siblings}),
        ("haemoglobin", "myoglobin", {are_siblings}),
        ("convex", "concave", {are_opposites}),
        ("artery", "sonnet", set()),
    ],
)
def test_how_two_words_are_related(first, second, relations):
    both = senses(first, ENGLISH), senses(second, ENGLISH)
    assert {
        each for each in (are_synonyms, are_akin, are_siblings, are_opposites) if each(*both)
    } == relations


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(max_size=12))
def test_any_text_can_be_looked_up_and_only_english_has_senses(text):
    found = senses(text, ENGLISH)
    assert are_synonyms(found, found) == bool(found)
    assert senses(text, language_of("de")) == ()


def test_the_file_carries_the_notice_that_its_licence_requires():
    assert b"WordNet 3.0 Copyright 2006 by Princeton University" in lzma.decompress(FILE.read_bytes())[:3000]
