"""Closed-class words and stemmers. A language that is not listed still works, through vectors alone."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

from scoring.text.american import american
from scoring.text.caches import text_cache

# For each language: NLTK's name for it, the words that only hold a sentence together, and its negations.
# Words such as "before", "more" and "all" can be the whole point of an answer, so they are not glue.
_LISTS = {
    "en": (
        "english",
        "a an the this that these those it its it's they them their they're he she his her him we us our "
        "you your i i'm me my is are was were be been being am do does did has have had having will would "
        "shall should can could may might of to in on at by for from with as into and or but so because "
        "since if then than which who whom whose what when where why how there here that's there's also "
        "just very really such while thus therefore hence about",
        "not no never none nothing neither nor cannot without nobody isn't aren't wasn't weren't don't "
        "doesn't didn't won't wouldn't can't couldn't shouldn't hasn't haven't hadn't isnt arent wasnt "
        "dont doesnt didnt wont cant wouldnt mustn't needn't shan't mightn't couldnt shouldnt mustnt werent "
        "hasnt havent hadnt",
    ),
    "de": (
        "german",
        "der die das den dem des ein eine einen einem einer eines ich du er sie es wir ihr man mich mir "
        "sich mein meine sein seine ihre ist sind war waren bin wird werden wurde hat haben habe kann "
        "können soll sollen muss von vom zu zum zur in im an am auf bei beim für mit aus und oder aber "
        "dass weil wenn dann als wie was wer wo auch so da dies diese dieser dieses um",
        "nicht kein keine keinen keinem keiner nie niemals nichts ohne weder",
    ),
    "fr": (
        "french",
        "le la les un une des du de ce cet cette ces il elle ils elles on je tu nous vous se son sa ses "
        "leur leurs est sont était être a ont avoir à au aux en dans sur par pour avec et ou mais donc "
        "car parce que qui quoi dont où si comme y ne c'est qu'il",
        "pas non jamais aucun aucune rien sans ni",
    ),
    "es": (
        "spanish",
        "el la los las un una unos unas lo este esta estos estas ese esa él ella ellos yo se su sus le "
        "les es son era fue ser está están ha han hay de del a al en por para con y e o u pero porque "
        "que qué quien cual como cuando donde si",
        "no nunca jamás ningún ninguna ninguno nada sin ni tampoco",
    ),
    "it": (
        "italian",
        "il lo la i gli le un uno una questo questa quello lui lei loro io si suo sua è sono era essere "
        "ha hanno di del della dei delle a al alla da dal in nel nella su per con e ed o ma perché che "
        "chi cui come quando dove se",
        "non no mai nessun nessuno nessuna niente nulla senza né",
    ),
    "pt": (
        "portuguese",
        "o a os as um uma este esta esse essa isso ele ela eles elas eu se seu sua é são era foi ser "
        "está estão tem têm de do da dos das ao à em no na nos nas por pelo pela para com e ou mas "
        "porque que quem qual como quando onde",
        "não nunca jamais nenhum nenhuma nada sem nem",
    ),
    "nl": (
        "dutch",
        "de het een dit dat deze die ik je jij hij zij ze we wij zich zijn haar hun is was waren wordt "
        "worden heeft hebben kan van te in op aan bij voor met uit door naar en of maar omdat want dus "
        "als dan wat wie waar hoe er ook om",
        "niet geen nooit niets niemand zonder noch",
    ),
    "ar": (
        "arabic",
        "في من على إلى الى عن مع و أو او ثم أن ان إن هو هي هم هذا هذه ذلك تلك التي الذي الذين كان كانت "
        "يكون تكون قد كما حيث لأن لان أي اي به بها له لها فيه فيها يتم",
        "لا لم لن ليس ليست غير بدون دون عدم",
    ),
}
ARTICLES = frozenset(("a", "an", "the"))
# Glue that can end a sentence, and words that seldom start or end one.
_CLOSING = {"en": "it them this that these those him her us you me there here"}
_JOINING = {
    "en": "is are was were be been has have had does do did will would can could than of to from by with "
    "into as and or but because which not more less"
}


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    glue: frozenset[str]
    negations: frozenset[str]
    stem: Callable[[str], str]
    respell: Callable[[str], str] = str
    """Gives one spelling for a word that has several."""
    closing: frozenset[str] = frozenset()
    joining: frozenset[str] = frozenset()


def base_language(language: str) -> str:
    """`en` for `en-GB` or `EN_us`."""
    return language.strip().lower().replace("_", "-").partition("-")[0] or "en"


def language_of(tag: str) -> Language:
    return _language(base_language(tag))


def known_languages() -> list[Language]:
    return [_language(code) for code in _LISTS]


@cache
def _language(code: str) -> Language:
    if code not in _LISTS:
        return Language(code, frozenset(), frozenset(), str)
    name, glue, negations = _LISTS[code]
    respell = american if code == "en" else str
    stem = text_cache(maxsize=20_000)(partial(_stem, name, respell))
    closing, joining = (frozenset(words.get(code, "").split()) for words in (_CLOSING, _JOINING))
    return Language(
        code, frozenset(glue.split()), frozenset(negations.split()), stem, respell, closing, joining
    )


def _stem(language: str, respell: Callable[[str], str], word: str) -> str:
    from nltk.stem.snowball import SnowballStemmer  # Slow to import, and the web app needs only the lists.

    return str(SnowballStemmer(language).stem(respell(word)))
