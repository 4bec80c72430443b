"""Science tells its terms apart by an affix, and no word list holds them all."""

import re

_PREFIX = re.compile(r"^(?:hyper|hypo|inter|intra|endo|exo|ecto|micro|macro|homo|hetero|mono|oligo|poly)")
_ENDINGS = (
    re.compile(r"(ane|ene|yne|ate|ite|ide|ose|ase|anol|anal|anone|ous|ic)s?$"),
    re.compile(r"(troph|trop)isms?$"),
    re.compile(r"(ectom|ostom|otom)(?:y|ies)$"),
    re.compile(r"(itis|osis|blast|clast|cyte|phagia|phasia|philic|phobic|gram|graph|trophic|tropic)s?$"),
)
# These sound alike, so that one is a slip for the other, except in the name of a salt.
_ALIKE_ENDINGS = ({"ate", "ite"}, {"ose", "ous"}, {"ase", "ous"})
_SALT = re.compile(r"(?:sulf|sulph|nitr|chlor|brom|iod|phosph|carbon|fluor|selen|arsen)[ai]te")
NEGATIVE_PREFIXES = ("a", "an", "anti", "de", "dis", "il", "im", "in", "ir", "non", "un")
SHORTEST_ROOT = 5


def has_telling_prefix(word: str) -> bool:
    return bool(_PREFIX.match(word))


def names_a_compound(phrase: str) -> bool:
    """As "carbon dioxide" and "sodium nitrate" do."""
    return " " in phrase and phrase.removesuffix("s").endswith(("ide", "ate", "ite"))


def differ_in_affix(word: str, term: str) -> bool:
    """As "hypotonic" and "hypertonic" do, or "heptyne" and "heptane". Their roots are not compared."""
    if len({*_PREFIX.findall(word), *_PREFIX.findall(term)}) == 2:
        return True
    endings = ({*each.findall(word), *each.findall(term)} for each in _ENDINGS)
    return any(len(both) == 2 and (both not in _ALIKE_ENDINGS or _SALT.search(term)) for both in endings)


def is_negative_of(first: str, second: str) -> bool:
    """As "anaerobic" and "aerobic" are, in either order."""
    root, longer = sorted((first, second), key=len)
    return len(root) >= SHORTEST_ROOT and any(longer == prefix + root for prefix in NEGATIVE_PREFIXES)
