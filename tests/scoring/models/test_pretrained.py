import pytest
from click.testing import CliRunner

from commands.models import models as models_command
from scoring.findings import Stage
from scoring.models import pretrained
from scoring.models.encoder import Encoder


def test_english_has_its_own_models_and_other_languages_share_theirs():
    assert pretrained.needed(["en-GB"]) == [
        pretrained.ENGLISH,
        pretrained.ENTAILMENT,
        pretrained.CLOSE_ENGLISH,
    ]
    assert pretrained.needed(["de", "ar"]) == [pretrained.MULTILINGUAL, pretrained.CLOSE_MULTILINGUAL]


def test_quick_scoring_needs_no_large_model():
    assert pretrained.needed(["en", "de"], Stage.QUICK) == [
        pretrained.ENGLISH,
        pretrained.MULTILINGUAL,
        pretrained.ENTAILMENT,
    ]


def test_a_chosen_folder_is_never_filled_behind_the_operators_back(tmp_path, monkeypatch):
    monkeypatch.setenv(pretrained.FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(pretrained.ModelError, match="markalign models --into"):
        Encoder()
    assert not list(tmp_path.iterdir())


def test_a_cached_model_needs_no_network(monkeypatch):
    folder = pretrained.locate(pretrained.ENGLISH)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", None)
    assert pretrained.locate(pretrained.ENGLISH) == folder


def test_a_filled_folder_works_until_its_weights_are_damaged(tmp_path):
    assert CliRunner().invoke(models_command, ["--into", str(tmp_path)]).exit_code == 0
    assert Encoder(models_dir=tmp_path).encode("a cell").vectors.shape == (2, 384)
    with (tmp_path / pretrained.ENGLISH.name / "model.safetensors").open("r+b") as weights:
        weights.seek(60_000_000)
        weights.write(bytes(4096))
    with pytest.raises(pretrained.ModelError, match="damaged"):
        Encoder(models_dir=tmp_path)
    for copy in tmp_path.rglob("*.safetensors"):
        copy.unlink()
