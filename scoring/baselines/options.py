"""What a user may choose about the published methods. Importing this loads no library."""

from dataclasses import dataclass
from pathlib import Path

WORD_METHODS = ("vecalign-asym", "vecalign", "vector-sum", "wmd")
LSA_METHODS = ("lsa", "lsa-nearest")
DOCUMENT_METHODS = ("paragraph-vectors", *LSA_METHODS)


class UnusableInputError(ValueError):
    """A method cannot work with what it was given. The message is written for the user."""


@dataclass(frozen=True)
class Options:
    vectors: Path | None = None
    # The LSA paper's best runs kept 200 factors, and averaged the two nearest documents.
    dimensions: int = 200
    neighbours: int = 2
    material: tuple[str, ...] = ()
    source_material: tuple[str, ...] = ()
    by_paragraph: bool = False
