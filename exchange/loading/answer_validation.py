"""Checks an answer record against its question as it is read, so that an error can name the row."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from pydantic import create_model, model_validator

from exchange.errors import listed, quoted
from scoring.records import AnyAnswer


def checked_against(model: type[AnyAnswer], maximums: Mapping[str, Decimal]) -> type[AnyAnswer]:
    """The model, but refusing an unknown question or an impossible mark. Takes each question's maximum."""

    def check(answer: AnyAnswer) -> AnyAnswer:
        if answer.question not in maximums:
            known = listed([quoted(name, 30) for name in maximums])
            raise ValueError(f"question {quoted(answer.question)} is not among the questions ({known})")
        maximum = maximums[answer.question]
        for name, value in answer:
            for mark in value if isinstance(value, tuple) else (value,):
                if isinstance(mark, Decimal) and not 0 <= mark <= maximum:
                    raise ValueError(f"{name}: a mark must be from 0 to {maximum}")
        return answer

    validators: dict[str, Any] = {"fits_its_question": model_validator(mode="after")(check)}
    return create_model(model.__name__, __base__=model, __validators__=validators)
