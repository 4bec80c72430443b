"""How an answer's code may differ from the teacher's: harmlessly, by a slip, or beyond our judging."""

import re

from rapidfuzz.distance import Levenshtein

from scoring.exact.programs.tokens import QUOTE

# Shorter code, such as a name, has no other way to be written.
SHORTEST_LINE = 2
LONGEST_COMPARED = 2000
_BINDS = re.compile(
    r"\b(?:for|lambda) (\w+(?: , \w+){0,3}) (?:in|:) |\bfor \( (?:\w+ )(\w+) (?:=|:|of|in) | (\w+) => "
)


def own_names(texts: list[str], prompt: str) -> frozenset[str]:
    """The variables of its loops and lambdas, whose names are free unless the question gives them."""
    found = _BINDS.findall(" ".join(["", *texts, ""]))
    names = {name for groups in found for name in "".join(groups).split(" , ")}
    return frozenset(names - set(re.findall(r"\w+", prompt)))


def pattern_of(texts: list[str], renamable: frozenset[str], ignores_case: bool) -> list[str]:
    """For each token. A variable may have any one name that nothing else in the code has."""
    taken = [re.escape(text) for text in set(texts) - renamable if text.isidentifier()]
    groups: dict[str, str] = {}
    quotes, patterns = 0, []
    for before, text in zip(["", *texts], texts, strict=False):
        quotes += text == QUOTE
        if text not in renamable or before == "." or (quotes % 2 and before != "{"):
            patterns.append(f"(?i:{re.escape(text)})" if ignores_case and not quotes % 2 else re.escape(text))
        elif text in groups:
            patterns.append(groups[text])
        else:
            name = f"v{len(groups)}"
            patterns.append(rf"(?!(?:{'|'.join([*taken, *groups.values()])}) )(?P<{name}>[^\W\d]\w*)")
            groups[text] = f"(?P={name})"
    return patterns


def is_plain_slip(said: list[str], wanted: list[str]) -> bool:
    """The same code cut short, or with a sign, constant or name changed. Other code may do the same job."""
    if wanted == ["(", *said, ")"]:
        return False
    if len(wanted) < SHORTEST_LINE or " ".join(said) in " ".join(wanted):
        return True
    if len(said) > LONGEST_COMPARED or sorted(said) == sorted(wanted):
        return False
    changes = [
        (wanted[each.src_start : each.src_end], said[each.dest_start : each.dest_end])
        for each in Levenshtein.opcodes(wanted, said)
        if each.tag != "equal"
    ]
    if all(not re.search(r"[\w()]", "".join(old + new)) for old, new in changes):
        return True
    return all(len(old) == len(new) == 1 for old, new in changes) and 2 * len(changes) <= len(wanted)
