"""The loaded models for one family of languages, with a cache of their outputs."""

from functools import cached_property, partial
from pathlib import Path
from threading import Lock
from typing import Any

from cachetools import LRUCache, cached
from cachetools.keys import hashkey

from scoring.models import pretrained
from scoring.models.encoder import Embedded, Encoder
from scoring.models.entailment import EntailmentModel, Inference
from scoring.text.languages import Language
from scoring.text.words import parse

# About 130 MB: a thousand answers of 100 words.
CACHED_WORDS = 110_000
# About 35 MB.
CACHED_INFERENCES = 5_000


class OutputCache:
    """What has been read lately, in any language."""

    def __init__(self) -> None:
        self.texts: LRUCache[Any, Embedded] = LRUCache(CACHED_WORDS, lambda item: len(item.text.words) + 3)
        self.inferences: LRUCache[Any, Inference] = LRUCache(CACHED_INFERENCES)
        self.lock = Lock()

    def clear(self) -> None:
        with self.lock:
            self.texts.clear()
            self.inferences.clear()


class LoadedModels:
    def __init__(self, language: str, models_dir: Path | None, cache: OutputCache) -> None:
        self._encoder = Encoder(language, models_dir)
        is_english = pretrained.ENTAILMENT in pretrained.needed([language])
        self._models_dir, self._loading = models_dir, Lock()
        by_encoder = partial(hashkey, pretrained.encoder_for(language).name)
        self.embed = cached(cache.texts, key=by_encoder, lock=cache.lock)(self._embed)
        self.infer = cached(cache.inferences, lock=cache.lock)(self._infer) if is_english else None

    @cached_property
    def _entailment(self) -> EntailmentModel:
        """On first use, since the close reading's process needs the memory and never asks for it."""
        return EntailmentModel(self._models_dir)

    def _infer(self, passage: str, point: str) -> Inference:
        with self._loading:
            model = self._entailment
        return model.infer(passage, point)

    def _embed(self, text: str, language: Language, in_full: bool = False) -> Embedded:
        return self._encoder.embed(parse(text, language), in_full)
