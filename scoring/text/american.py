"""Spells a British word the American way, so that the two count as one."""

import re

from scoring.text.caches import text_cache

_OUR = (
    "arb|ard|arm|behavi|cand|clam|col|endeav|fav|ferv|flav|harb|hon|hum|lab|neighb|od|parl|rig|rum|savi"
    "|splend|tum|val|vap|vig"
)
_RE = "calib|cent|fib|lit|lust|meag|met|sab|somb|spect|theat"
_RULES = {
    "sulph": "sulf",
    r"^(?:a(?=etio|eon)|o(?=esoph|estr|edem))": "",
    r"(?:(?<=h)a(?=em)|(?<=p)a(?=ed)|(?<=an)a(?=es)|(?<=[cfn])a(?=ec|esi))": "",
    r"(?<=pal)a(?=eo)|a(?=emi[ac]|eval)": "",
    r"(?:(?<=f)o(?=et)|(?<=rrh)o(?=e)|(?<=pn)o(?=e)|(?<=am)o(?=eb)|(?<=^c)o(?=eli)|(?<=hom)o(?=eo))": "",
    rf"({_OUR})our": r"\1or",
    rf"({_RE})re(s?)$": r"\1er\2",
    r"(?<=\w{3})(?<![cv])(?<!pr|ra|no|gu|ru|po)(?<!prom)(?<!w)is(e[drs]?|ers|ing|ations?|able)$": r"iz\1",
    r"(?<=\w{2}l)ys(e[dr]?|ing)$": r"yz\1",
    r"^(def|off|lic|pret)ence": r"\1ense",
    r"^(travel|label|model|cancel|signal|fuel|level|counsel|channel)l(?=ed|ing|er|or)": r"\1",
    r"^(catal|dial|anal|homol)ogue(?=s?$)": r"\1og",
    r"^(program|\w*gram)me(?=s?$)": r"\1",
    r"^aluminium": "aluminum",
    r"^artefact": "artifact",
    r"^grey(?=$|ish|er)": "gray",
    r"^leuco": "leuko",
    r"^manoeuvre": "maneuver",
    r"^moul(?=[dt])": "mol",
    r"^neurone(?=s?$)": "neuron",
    r"^plough": "plow",
    r"^sceptic": "skeptic",
    r"^tyre(?=s?$)": "tire",
}
_COMPILED = [(re.compile(british), spelling) for british, spelling in _RULES.items()]
_ANY = re.compile("|".join(_RULES))


@text_cache(maxsize=20_000)
def american(word: str) -> str:
    """`word` is in lower case."""
    if _ANY.search(word):
        for british, spelling in _COMPILED:
            word = british.sub(spelling, word)
    return word
