"""Where the pretrained models come from: Hugging Face by name, or a folder that the operator chooses."""

import hashlib
import logging
import os
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from scoring.findings import Stage
from scoring.text.languages import base_language

FOLDER_VARIABLE = "MARKALIGN_MODELS_DIR"
FILES = ("config.json", "tokenizer.json", "model.safetensors")

log = logging.getLogger(__name__)


class ModelError(Exception):
    """A model is missing or damaged. The message says what the operator can do about it."""


@dataclass(frozen=True)
class PretrainedModel:
    name: str
    # Pinned, because the shipped weights are fitted to exactly these numbers.
    revision: str

    digests: tuple[str, str, str]
    """How the SHA-256 of each of `FILES` begins. Damaged weights would load, and give wrong marks."""


ENGLISH = PretrainedModel(
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    (
        "953f9c0d463486b10a6871cc2fd59f22",
        "be50c3628f2bf5bb5e3a7f17b1f74611",
        "53aa51172d142c89d9012cce15ae4d6c",
    ),
)
ENTAILMENT = PretrainedModel(
    "cross-encoder/nli-deberta-v3-xsmall",
    "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    (
        "8d9f07bf7ba54a6fc3b1962483056f94",
        "5124ef2ead1a10a717703bc436de7f35",
        "4e4fc4977f8d29d2a164255c8f69b9d6",
    ),
)
MULTILINGUAL = PretrainedModel(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    (
        "6300193cb75e01cf80c96decef7187df",
        "2c3387be76557bd40970cec13153b3bb",
        "eaa086f0ffee582aeb45b36e34cdd1fe",
    ),
)
CLOSE_ENGLISH = PretrainedModel(
    "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
    "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
    (
        "7f9d420b616691c5b575bab8839719ae",
        "7aa118770f066a74530d161c7d0b994d",
        "c03cd208bf920b4fbbb182a0535859a5",
    ),
)
CLOSE_MULTILINGUAL = PretrainedModel(
    "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
    "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    (
        "bc7b85f164a17c1b007d87fb99d3676f",
        "e23095eb61ba944c7be3a5d3e8ec19e3",
        "7c8e29f1115986d032e92b0fbaa0bdef",
    ),
)


def encoder_for(language: str) -> PretrainedModel:
    return ENGLISH if base_language(language) == "en" else MULTILINGUAL


def close_reader_for(language: str) -> PretrainedModel:
    return CLOSE_ENGLISH if base_language(language) == "en" else CLOSE_MULTILINGUAL


def needed(languages: Iterable[str], last_stage: Stage = Stage.CLOSE) -> list[PretrainedModel]:
    languages = list(languages)
    models = [encoder_for(language) for language in languages]
    if ENGLISH in models:
        models.append(ENTAILMENT)
    if last_stage >= Stage.CLOSE:
        models += map(close_reader_for, languages)
    return list(dict.fromkeys(models))


def find(model: PretrainedModel, models_dir: Path | None = None) -> Path | None:
    """The folder that holds the model's files, if they are all here. Never uses the network."""
    if chosen := _chosen(models_dir):
        folder = chosen / model.name
        return folder if all((folder / name).is_file() for name in FILES) else None
    from huggingface_hub import try_to_load_from_cache  # Slow to import, and the web app never needs it.

    paths = [try_to_load_from_cache(model.name, name, revision=model.revision) for name in FILES]
    return Path(str(paths[0])).parent if all(isinstance(path, str) for path in paths) else None


def locate(model: PretrainedModel, models_dir: Path | None = None) -> Path:
    """The model's folder, checked, and downloaded on first use unless the operator has chosen a folder."""
    if folder := find(model, models_dir):
        return _checked(model, folder)
    if chosen := _chosen(models_dir):
        raise ModelError(
            f"{chosen / model.name} must hold {', '.join(FILES)}. Fill the folder with "
            "`markalign models --into FOLDER` on a machine that can reach Hugging Face."
        )
    return _fetch(model)


def _checked(model: PretrainedModel, folder: Path) -> Path:
    for name, digest in zip(FILES, model.digests, strict=True):
        path = (folder / name).resolve()
        try:
            with path.open("rb") as file:
                found = hashlib.file_digest(file, "sha256").hexdigest()
        except OSError as error:
            raise ModelError(f"Could not read {path}: {error.strerror}.") from error
        if not found.startswith(digest):
            raise ModelError(
                f"{name} of {model.name} is damaged. Delete {path} and run `markalign models` again."
            )
    return folder


def download(
    languages: Iterable[str] = ("en",), into: Path | None = None, last_stage: Stage = Stage.CLOSE
) -> list[Path]:
    """Make ready the models for these languages, or copy them `into` a folder for a closed network."""
    if into is None:
        return [locate(model) for model in needed(languages, last_stage)]
    return [_copy(model, into / model.name) for model in needed(languages, last_stage)]


def _chosen(models_dir: Path | None) -> Path | None:
    chosen = models_dir or os.environ.get(FOLDER_VARIABLE)
    return Path(chosen) if chosen else None


def _fetch(model: PretrainedModel) -> Path:
    from huggingface_hub import hf_hub_download

    log.info("Downloading %s", model.name)
    try:
        paths = [hf_hub_download(model.name, name, revision=model.revision) for name in FILES]
    except Exception as error:  # The hub's client lets its HTTP library's errors through.
        raise ModelError(
            f"Could not download {model.name} from Hugging Face ({error}). "
            f"On a closed network, set {FOLDER_VARIABLE} to a folder filled by `markalign models --into`."
        ) from error
    return _checked(model, Path(paths[0]).parent)


def _copy(model: PretrainedModel, target: Path) -> Path:
    source = _fetch(model)
    target.mkdir(parents=True, exist_ok=True)
    for name in FILES:
        # Renamed into place, so that an interrupted copy never looks like a model.
        shutil.copyfile(source / name, target / f"{name}.part").replace(target / name)
    return target
