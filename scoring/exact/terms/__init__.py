"""Terms, names, symbols and the forms of words."""

from scoring.exact.clauses import overlap
from scoring.exact.parts import Context, Part
from scoring.exact.terms import lettered_names, numbered_names, organic_names, phrases, symbols, word_forms
from scoring.exact.terms.mentions import setting_of

# In a longer wording, one term is too small a share of the point to decide it.
LONGEST_WORDING = 30


def parts_in(wording: str, context: Context) -> list[Part]:
    setting = setting_of(wording, context)
    equations = symbols.equations_in(setting)
    if equations or len(setting.wording.text.words) > LONGEST_WORDING:
        return equations
    if notes := lettered_names.notes_in(setting):
        return notes
    found = [part for kind in (symbols, numbered_names, organic_names) for part in kind.parts_in(setting)]
    found = found or word_forms.parts_in(setting)
    # A term that stands alone is better judged with its synonyms.
    is_alone = all(setting.is_all_of_wording(each.span) for each in lettered_names.parts_in(setting))
    for kind in (phrases, lettered_names) if is_alone else (lettered_names, phrases):
        found += [
            new for new in kind.parts_in(setting) if not any(overlap(new.span, old.span) for old in found)
        ]
    return found
