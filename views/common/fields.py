"""Reading what was typed into a set-up form, and keeping a message for each field that is wrong."""

import re
from decimal import Decimal

from flask_babel import gettext as _

from coursework.errors import RefusedError
from coursework.typed import storable

AMOUNT = re.compile(r"\d{1,6}([.,]\d{0,6})?|[.,]\d{1,6}")


class FieldsError(RefusedError):
    """`messages` is keyed by the ids of the fields."""

    def __init__(self, messages: dict[str, str]) -> None:
        super().__init__(" ".join(messages.values()))
        self.messages = messages


def tidy(typed: str) -> str:
    return storable(typed).strip()


def amount(typed: str) -> Decimal | None:
    """A number of marks, written with a decimal point or a decimal comma."""
    return Decimal(typed.replace(",", ".")) if AMOUNT.fullmatch(typed) else None


class Checker:
    """Gathers every fault, so that the form comes back once with all of them."""

    def __init__(self) -> None:
        self.messages: dict[str, str] = {}

    def fault(self, field: str, message: str) -> None:
        self.messages.setdefault(field, message)

    def whole(self, field: str, typed: str, label: str, least: int, most: int) -> int:
        if typed.isdecimal() and len(typed) < 10 and least <= int(typed) <= most:
            return int(typed)
        message = _("give a whole number from %(least)s to %(most)s.", least=least, most=f"{most:,}")
        self.fault(field, f"{label}: {message}")
        return least

    def marks(self, field: str, typed: str, label: str, may_be_zero: bool = False) -> Decimal:
        value = amount(typed)
        if value is not None and (value or may_be_zero):
            return value
        self.fault(field, f"{label}: " + _("give a number above 0, such as 1 or 0.5."))
        return Decimal(1)

    def text(self, field: str, typed: str, label: str, most: int) -> str:
        if len(typed) > most:
            self.fault(field, f"{label}: " + _("keep it to %(most)s characters.", most=f"{most:,}"))
        return typed

    def finish(self) -> None:
        if self.messages:
            raise FieldsError(self.messages)
