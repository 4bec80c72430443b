"""Writes scoring/text/thesaurus.txt.xz from WordNet 3.0, which Debian ships as `wordnet-base`.

python -m scoring.training.make_thesaurus /usr/share/wordnet
"""

import lzma
import sys
from collections.abc import Iterator
from pathlib import Path

from scoring.text.thesaurus import FILE, LONGEST_PHRASE

PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
# WordNet's pointers to what a sense is a kind of, to the senses akin to it, and to its opposites.
POINTERS = (("@", "@i"), ("+", "\\", "&"), ("!",))


def _records(folder: Path, prefix: str) -> Iterator[tuple[str, list[str]]]:
    for letter, name in PARTS_OF_SPEECH.items():
        lines = (folder / f"{prefix}.{name}").read_text().splitlines()
        yield from ((letter, line.partition("|")[0].split()) for line in lines if not line.startswith(" "))


def _sense(fields: list[str], numbers: dict[str, int]) -> str:
    count_at = 4 + 2 * int(fields[3], 16)
    pointers = [fields[at : at + 3] for at in range(count_at + 1, count_at + 4 * int(fields[count_at]), 4)]
    links = (
        sorted({numbers[letter + offset] for sign, offset, letter in pointers if sign in signs})
        for signs in POINTERS
    )
    own, is_name = numbers[fields[2].replace("s", "a") + fields[0]], any(p[0] == "@i" for p in pointers)
    # Linked senses mostly lie close together, so their distances compress well.
    distances = (" ".join(str(each - own) for each in linked) for linked in links)
    return ",".join((fields[1], "1" * is_name, *distances))


def thesaurus_from(folder: Path) -> str:
    """The licence, the words in order with their senses' numbers, and the senses."""
    licence = [line for line in (folder / "data.noun").read_text().splitlines() if line.startswith(" ")]
    senses = list(_records(folder, "data"))
    numbers = {letter + fields[0]: number for number, (letter, fields) in enumerate(senses)}
    words: dict[str, list[str]] = {}
    for letter, fields in _records(folder, "index"):
        word = fields[0].replace("_", " ").replace("-", " ").replace(".", "")
        if word.count(" ") < LONGEST_PHRASE and "," not in word:
            words.setdefault(word, []).extend(str(numbers[letter + at]) for at in fields[-int(fields[2]) :])
    index = sorted(f"{word},{' '.join(dict.fromkeys(own))}" for word, own in words.items())
    return "\n\n".join(map("\n".join, (licence, index, [_sense(fields, numbers) for _, fields in senses])))


if __name__ == "__main__":
    FILE.write_bytes(lzma.compress(thesaurus_from(Path(sys.argv[1])).encode()))
