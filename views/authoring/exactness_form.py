"""The editor's control for how a point is judged, exactly as typed."""

from dataclasses import asdict, dataclass, fields
from typing import Self

from werkzeug.datastructures import MultiDict

from exchange.formats.tolerances import format_tolerance, read_tolerance
from scoring.records import Exactness, Kind
from scoring.text.numbers import has_decimal_comma
from views.common.fields import tidy

# Stands where a point's id would, in the names of the model answers' fields. No saved point can have it.
MODEL_ANSWERS = "model.answers"
TICKED = "yes"


def _decimal_mark(language: str) -> str:
    return "," if has_decimal_comma(language) else "."


@dataclass
class ExactnessForm:
    """An option that does not apply is hidden but kept, so that retyping a point loses nothing."""

    judged_as: str = ""
    tolerance: str = ""
    needs_unit: str = ""
    needs_form: str = ""

    @classmethod
    def of(cls, rule: Exactness, language: str) -> Self:
        tolerance = format_tolerance(rule, _decimal_mark(language))
        return cls(rule.kind or "", tolerance, TICKED * rule.needs_unit, TICKED * rule.needs_form)

    @classmethod
    def posted(cls, sent: MultiDict[str, str], key: str) -> Self:
        return cls(*(tidy(sent.get(f"{field.name}-{key}", "")) for field in fields(cls)))

    def named(self, key: str) -> dict[str, str]:
        return {f"{name}-{key}": typed for name, typed in asdict(self).items()}

    def has_wrong_tolerance(self, language: str) -> bool:
        return bool(self.tolerance) and self.rule(language).tolerance is None

    def rule(self, language: str) -> Exactness:
        """The rule so far, even while the tolerance is wrong."""
        within = read_tolerance(self.tolerance, _decimal_mark(language)) or Exactness()
        return Exactness(
            kind=next((kind for kind in Kind if kind == self.judged_as), None),
            tolerance=within.tolerance,
            is_percent=within.is_percent,
            needs_unit=bool(self.needs_unit),
            needs_form=bool(self.needs_form),
        )
