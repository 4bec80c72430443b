"""Where the pretrained models come from: Hugging Face by name, or a folder that the operator chooses."""

import logging
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

FOLDER_VARIABLE = "MARKALIGN_MODELS_DIR"
FILES = ("config.json", "tokenizer.json", "model.safetensors")

log = logging.getLogger(__name__)


class ModelError(Exception):
    """A model is missing or damaged. The message says what the operator can do about it."""


@dataclass(frozen=True)
class Model:
    name: str
    # Pinned, because the shipped weights are fitted to exactly these numbers.
    revision: str


ENGLISH = Model("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41")
ENTAILMENT = Model("cross-encoder/nli-deberta-v3-xsmall", "a150876415327c80daeff35ca6f68f5ed8cf5c24")
MULTILINGUAL = Model(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
)


def base_language(language: str) -> str:
    """`en` for `en-GB` or `EN_us`."""
    return language.strip().lower().replace("_", "-").partition("-")[0] or "en"


def encoder_for(language: str) -> Model:
    return ENGLISH if base_language(language) == "en" else MULTILINGUAL


def needed(languages: Iterable[str]) -> list[Model]:
    encoders = list(dict.fromkeys(map(encoder_for, languages)))
    return [*encoders, ENTAILMENT] if ENGLISH in encoders else encoders


def find(model: Model, models_dir: Path | None = None) -> Path | None:
    """The folder that holds the model's files, if they are all here. Never uses the network."""
    if chosen := _chosen(models_dir):
        folder = chosen / model.name
        return folder if all((folder / name).is_file() for name in FILES) else None
    from huggingface_hub import try_to_load_from_cache  # Slow to import, and the web app never needs it.

    paths = [try_to_load_from_cache(model.name, name, revision=model.revision) for name in FILES]
    return Path(str(paths[0])).parent if all(isinstance(path, str) for path in paths) else None


def locate(model: Model, models_dir: Path | None = None) -> Path:
    """The model's folder, downloaded on first use unless the operator has chosen a folder of their own."""
    if folder := find(model, models_dir):
        return folder
    if chosen := _chosen(models_dir):
        raise ModelError(
            f"{chosen / model.name} must hold {', '.join(FILES)}. Fill the folder with "
            "`markalign models --into FOLDER` on a machine that can reach Hugging Face."
        )
    return _fetch(model)


def download(languages: Iterable[str] = ("en",), into: Path | None = None) -> list[Path]:
    """Make ready the models for these languages, or copy them `into` a folder for a closed network."""
    if into is None:
        return [locate(model) for model in needed(languages)]
    return [_copy(model, into / model.name) for model in needed(languages)]


@contextmanager
def loading(folder: Path) -> Iterator[None]:
    """Reports a file that will not load as the operator's problem, with its cure."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:  # tokenizers raises bare Exception.
        raise ModelError(
            f"The model in {folder} is damaged ({error}). Delete its files and download it again."
        ) from error


def _chosen(models_dir: Path | None) -> Path | None:
    chosen = models_dir or os.environ.get(FOLDER_VARIABLE)
    return Path(chosen) if chosen else None


def _fetch(model: Model) -> Path:
    from huggingface_hub import hf_hub_download

    log.info("Downloading %s", model.name)
    try:
        paths = [hf_hub_download(model.name, name, revision=model.revision) for name in FILES]
    except Exception as error:  # The hub's client lets its HTTP library's errors through.
        raise ModelError(
            f"Could not download {model.name} from Hugging Face ({error}). "
            f"On a closed network, set {FOLDER_VARIABLE} to a folder filled by `markalign models --into`."
        ) from error
    return Path(paths[0]).parent


def _copy(model: Model, target: Path) -> Path:
    source = _fetch(model)
    target.mkdir(parents=True, exist_ok=True)
    for name in FILES:
        # Renamed into place, so that an interrupted copy never looks like a model.
        shutil.copyfile(source / name, target / f"{name}.part").replace(target / name)
    return target
