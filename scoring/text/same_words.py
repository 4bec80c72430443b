"""The one definition of identical answers."""

import unicodedata


def same_words(text: str) -> str:
    """Equal where only spacing differs. Case, signs and stops are kept: CO is not Co, nor 5! 5."""
    return " ".join(unicodedata.normalize("NFC", text).split())
