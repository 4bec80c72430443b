"""The loaded models for one family of languages, with memories of what they have read."""

from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any

from cachetools import LRUCache, cached
from cachetools.keys import hashkey

from scoring import models
from scoring.alignment import Alignment, Embedded, embed
from scoring.encoder import Encoder
from scoring.entailment import Entailment, Verdict
from scoring.text.languages import Language
from scoring.text.words import parse, plain

# About 130 MB: a thousand answers of 100 words.
REMEMBERED_WORDS = 110_000
# About 35 MB.
REMEMBERED_VERDICTS = 5_000


class Memory:
    """What has been read lately, in any language."""

    def __init__(self) -> None:
        self.texts: LRUCache[Any, Embedded] = LRUCache(
            REMEMBERED_WORDS, lambda item: len(item.text.words) + 3
        )
        self.verdicts: LRUCache[Any, Verdict] = LRUCache(REMEMBERED_VERDICTS)
        self.lock = Lock()

    def clear(self) -> None:
        with self.lock:
            self.texts.clear()
            self.verdicts.clear()


class Toolkit:
    def __init__(self, language: str, models_dir: Path | None, memory: Memory) -> None:
        self._encoder = Encoder(language, models_dir)
        self.entailment = Entailment(models_dir) if models.ENTAILMENT in models.needed([language]) else None
        # The larger vocabulary doubles as a word list.
        self._vocabulary = (self.entailment or self._encoder).tokenizer
        by_encoder = partial(hashkey, models.encoder_for(language).name)
        self.embed = cached(memory.texts, key=by_encoder, lock=memory.lock)(self._embed)
        self._judge = (
            cached(memory.verdicts, lock=memory.lock)(self.entailment.judge) if self.entailment else None
        )

    def is_word(self, word: str) -> bool:
        forms = (word, word.title(), word.removesuffix("s"))
        return any(self._vocabulary.token_to_id(f"▁{form}") is not None for form in forms)

    def verdict(self, alignment: Alignment) -> Verdict | None:
        if self._judge is None:
            return None
        return self._judge(
            plain(alignment.passage, alignment.mended), plain(alignment.wording.embedded.text.words)
        )

    def _embed(self, text: str, language: Language) -> Embedded:
        return embed(parse(text, language), self._encoder)
