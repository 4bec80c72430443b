"""Bytes to text, and text to the form in which it is compared."""

import logging
import re
import unicodedata
from collections.abc import Iterator

from bs4.dammit import UnicodeDammit

from exchange.errors import UnreadableFile, quoted

# No Western word has five accented letters in a row: that is another alphabet, misread.
_NOT_WESTERN = re.compile("[À-ÿ]{5}")
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ufeff\ud800-\udfff]")
_NOT_WORD = re.compile(r"[\W_]+")
# These bytes are other letters in Central Europe's code page, and in Turkish, Cyrillic and Arabic ones.
_DOUBTFUL = re.compile("[¡-¯²-ÿŒœŸ]")
# What it would log reaches the user as our own refusal.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


class _Western(str):
    """Read as Windows-1252, which no detector can tell from its neighbours on a few accented letters."""


def decode(data: bytes) -> str:
    # Not charset-normalizer: its guess garbles valid UTF-8 that has only a few accents or an emoji.
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    if not (text and decoded.contains_replacement_characters) and "\0" not in text[:4]:
        if encoding.startswith("utf-"):
            return text
        if encoding == "cp1252" and not _NOT_WESTERN.search(text):
            return _Western(text)
    raise UnreadableFile("it is not text in a known encoding, nor a spreadsheet. Save it as CSV UTF-8")


def encoding_doubts(content: str | bytes) -> list[str]:
    """A warning, with some of the text as it was read, where `decode` may have given the wrong letters."""
    if not isinstance(content, _Western) or not (found := _DOUBTFUL.search(content)):
        return []
    sample = quoted(content[max(found.start() - 15, 0) : found.end() + 15])
    return [
        f"The file is not in UTF-8, so it was read as Western European: {sample}. "
        "If its letters look wrong, save it as CSV UTF-8."
    ]


def lines(text: str) -> Iterator[str]:
    """With their endings, and lazily: `io.StringIO` would copy the text at four bytes a character."""
    return (line[0] for line in re.finditer(r"[^\r\n]++(?:\r\n?|\n)?|\r\n?|\n", text))


def clean(text: str) -> str:
    """The same words are the same string, whichever system saved them."""
    if not text.isprintable():
        text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
        text = _CONTROLS.sub("", text)
    return unicodedata.normalize("NFC", text).strip()


def decomposed(text: str) -> str:
    """NFKD, but for two Arabic signs that stand for whole phrases and would multiply the text by up to 18."""
    return unicodedata.normalize("NFKD", text.replace("\ufdfa", "\u0635").replace("\ufdfb", "\u062c"))


def fold(text: str) -> str:
    """Letters and digits alone, without case or accents: how headings and names are compared."""
    return _NOT_WORD.sub("", decomposed(text).casefold())


def folded(words: str) -> frozenset[str]:
    """A vocabulary, written with commas between its entries."""
    return frozenset(fold(word) for word in words.split(","))
