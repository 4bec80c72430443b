"""Which exact things a teacher's wording holds."""

from collections.abc import Callable, Sequence

from scoring.exact import code, expressions, notations, quantities, terms
from scoring.exact.clauses import overlap
from scoring.exact.parts import Context, Part
from scoring.records import Kind

Finder = Callable[[str, Context], Sequence[Part]]

# Where two read the very same characters, the earlier wins: "5m" is no length after "Simplify 2m + 3m".
PRECEDENCE = (Kind.CODE, Kind.EXPRESSION, Kind.QUANTITY, Kind.TERM)
FINDERS: tuple[tuple[Kind, Finder], ...] = (
    (Kind.CODE, code.parts_in),
    (Kind.EXPRESSION, expressions.parts_in),
    (Kind.QUANTITY, notations.figures_in),
    (Kind.QUANTITY, quantities.parts_in),
    (Kind.TERM, notations.strands_in),
    (Kind.TERM, terms.parts_in),
)


def understand(wording: str, context: Context) -> list[Part]:
    """In order, and none overlapping. Empty for a wording that is judged by its meaning alone.

    Of two that overlap, the longer is kept. Where the teacher has chosen a kind, only its finder is asked.
    """
    found = [
        part
        for kind, finder in FINDERS
        if context.rule.kind in (None, kind)
        for part in finder(wording, context)
    ]
    written = [part.span for part in found if part.kind is Kind.CODE]
    # "The math module" is no term.
    found = [
        p for p in found if p.kind is not Kind.TERM or not any(overlap(p.span, each) for each in written)
    ]
    kept: list[Part] = []
    for part in sorted(found, key=lambda part: (part.span[0] - part.span[1], PRECEDENCE.index(part.kind))):
        if not any(overlap(part.span, other.span) for other in kept):
            kept.append(part)
    return sorted(kept, key=lambda part: part.span)
