"""The loaded models for one family of languages, with memories of what they have read."""

from pathlib import Path
from threading import Lock

from cachetools import LRUCache, cached

from scoring import models
from scoring.alignment import Alignment, Embedded, embed
from scoring.encoder import Encoder
from scoring.entailment import Entailment, Verdict
from scoring.text.languages import Language
from scoring.text.words import parse, plain

# About 130 MB: a thousand answers of 100 words.
REMEMBERED_WORDS = 110_000
# About 55 MB.
REMEMBERED_VERDICTS = 8_000


class Toolkit:
    def __init__(self, language: str, models_dir: Path | None = None) -> None:
        self._encoder = Encoder(language, models_dir)
        self.entailment = Entailment(models_dir) if models.ENTAILMENT in models.needed([language]) else None
        # The larger vocabulary doubles as a word list.
        self._vocabulary = (self.entailment or self._encoder).tokenizer
        texts: LRUCache[object, Embedded] = LRUCache(REMEMBERED_WORDS, lambda item: len(item.text.words) + 3)
        verdicts: LRUCache[object, Verdict] = LRUCache(REMEMBERED_VERDICTS)
        self.embed = cached(texts, lock=Lock())(self._embed)
        self._verdict = cached(verdicts, lock=Lock())(self._judge)

    def is_word(self, word: str) -> bool:
        forms = (word, word.title(), word.removesuffix("s"))
        return any(self._vocabulary.token_to_id(f"▁{form}") is not None for form in forms)

    def verdict(self, alignment: Alignment) -> Verdict | None:
        point = plain(alignment.wording.embedded.text.words)
        return self._verdict(plain(alignment.passage, alignment.mended), point)

    def forget(self) -> None:
        self.embed.cache_clear()
        self._verdict.cache_clear()

    def _embed(self, text: str, language: Language) -> Embedded:
        return embed(parse(text, language), self._encoder)

    def _judge(self, passage: str, point: str) -> Verdict | None:
        return self.entailment.judge(passage, point) if self.entailment else None
