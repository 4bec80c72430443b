"""The one definition of identical answers."""

import unicodedata


def same_words(text: str) -> str:
    """Equal for answers that must get the same mark."""
    return " ".join(unicodedata.normalize("NFC", text).split())
