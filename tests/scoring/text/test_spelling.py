import pytest

from scoring.text.languages import language_of
from scoring.text.spelling import is_same_word, mend

ENGLISH = language_of("en")


def pairs(text):
    return [tuple(pair.split("/")) for pair in text.split()]


@pytest.mark.parametrize(
    ("written", "wanted"),
    pairs(
        "photosinthesis/photosynthesis fotosinthesis/photosynthesis recieve/receive meiosiss/meiosis "
        "meosis/meiosis alkeenes/alkenes glycogin/glycogen hypotention/hypotension abducktion/abduction "
        "stalagmight/stalagmite metonomy/metonymy onomatopeia/onomatopoeia slovinia/slovenia watter/water "
        "conected/connected disolve/dissolve circut/circuit nucleas/nucleus evaperate/evaporate "
        "seperate/separate buisness/business sulphaet/sulfate clorofyll/chlorophyll oxigen/oxygen "
        "valtage/voltage wirte/write"
    ),
)
def test_a_plain_misspelling_is_mended(written, wanted):
    assert mend([written], [wanted], ENGLISH) == {written: wanted}


@pytest.mark.parametrize(
    ("written", "wanted"),
    pairs(
        "affect/effect trail/trial hypotonic/hypertonic alkene/alkane sulfite/sulfate adduction/abduction "
        "ilium/ileum tyrosine/thyroxine ethyne/ethene peroneal/perineal propanal/propanol miosis/meiosis "
        "meitosis/meiosis meitosis/mitosis alkines/alkenes stalagtite/stalagmite adducktion/abduction "
        "thyrosine/thyroxine heptyne/heptane ileotomy/ileostomy aphagia/aphasia cystosis/cystitis "
        "streptolysin/streptomycin refrection/reflection refrection/refraction"
    ),
)
def test_another_word_or_a_misspelling_as_near_another_is_left(written, wanted):
    assert mend([written], [wanted], ENGLISH) == {}


@pytest.mark.parametrize(
    ("british", "american"),
    pairs(
        "sulphate/sulfate haemoglobin/hemoglobin oesophagus/esophagus colours/colors centre/center "
        "ionisation/ionization foetus/fetus anaemia/anemia analysed/analyzed aluminium/aluminum"
    ),
)
def test_british_and_american_spellings_are_one_word(british, american):
    assert ENGLISH.stem(british) == ENGLISH.stem(american)


@pytest.mark.parametrize(("first", "second"), pairs("four/for prise/prize poet/pet tour/tor"))
def test_other_words_are_not_respelt_into_each_other(first, second):
    assert not is_same_word(first, second, ENGLISH)


def test_other_languages_have_their_own_lists():
    wanted = ["verdunstung", "leiter"]
    assert mend(["verdunstnug", "leiten", "liter"], wanted, language_of("de")) == {
        "verdunstnug": "verdunstung"
    }


def test_nothing_is_mended_without_a_word_list():
    assert mend(["amanzl"], ["amanzi"], language_of("zu")) == {}
