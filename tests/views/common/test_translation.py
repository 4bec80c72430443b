from pathlib import Path
from types import SimpleNamespace

import pytest
from babel.messages import Catalog
from babel.messages.frontend import CommandLineInterface
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from flask import Flask, g, render_template_string

from lti.errors import Problem
from views.common.filters import install_filters
from views.common.locales import install_locales

ROOT = Path(__file__).parents[3]


def test_text_is_extracted_from_code_and_templates(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    folders = ["coursework", "lti", "views", "templates"]
    command = ["pybabel", "-q", "extract", "-F", "babel.cfg", "-k", "N_", "-o", str(tmp_path / "pot"), "."]
    CommandLineInterface().run(command)
    with (tmp_path / "pot").open("rb") as file:
        catalogue = read_po(file)
    assert {place.split("/")[0] for message in catalogue for place, _ in message.locations} >= set(folders)
    assert "Back to the activity" in catalogue
    assert Problem.NOT_REGISTERING.value in catalogue


@pytest.mark.parametrize(
    ("asked", "shown"),
    [
        ("fr-CA", "fr Oui"),
        ("pt_br", "pt_BR Sim"),
        ("de", "en_GB Yes"),
        ("en-US", "en_US Yes"),
        (None, "en_GB Yes"),
    ],
)
def test_the_lmss_locale_picks_a_shipped_translation(tmp_path, asked, shown):
    for locale, word in (("fr", "Oui"), ("pt_BR", "Sim")):
        (folder := tmp_path / "translations" / locale / "LC_MESSAGES").mkdir(parents=True)
        (catalogue := Catalog(locale, fuzzy=False)).add("Yes", word)
        with (folder / "messages.mo").open("wb") as file:
            write_mo(file, catalogue)
    install_locales(app := Flask(__name__, root_path=str(tmp_path)))
    install_filters(app)
    with app.test_request_context():
        g.visitor = SimpleNamespace(visit=SimpleNamespace(locale=asked))
        assert render_template_string("{{ locale }} {{ _('Yes') }}") == shown
