import json
import logging
import warnings

import psycopg
import pytest
from pydantic import TypeAdapter, ValidationError
from sqlalchemy import text
from sqlalchemy.exc import DBAPIError

from runtime.logs import JsonLines

# Built at run time, so that it cannot reach a log as a line of source.
PRIVATE = "zq" + "private"


@pytest.fixture
def logged(caplog):
    caplog.handler.setFormatter(JsonLines())

    def lines():
        assert PRIVATE not in caplog.text
        return [json.loads(line) for line in caplog.text.splitlines()]

    return lines


def test_a_database_error_is_logged_as_its_type_code_and_stack(logged, database):
    with pytest.raises(DBAPIError, match=PRIVATE) as caught, database.engine.connect() as connection:
        connection.execute(text(f"SELECT {PRIVATE}"))
    logging.getLogger("jobs.worker").error("SCORE failed for row %s", 7, exc_info=caught.value)
    (line,) = logged()
    assert line["message"] == "SCORE failed for row 7"
    assert line["errors"][1]["code"] in ("SQLITE_ERROR", "42703")
    assert any("test_a_database_error" in frame for frame in line["errors"][0]["stack"])


def test_no_exceptions_message_is_logged(logged):
    with pytest.raises(ValidationError, match=PRIVATE) as invalid:
        TypeAdapter(int).validate_python(PRIVATE)
    duplicate = psycopg.errors.UniqueViolation(f"DETAIL: Key (email)=({PRIVATE}) already exists.")
    for error in (invalid.value, duplicate, KeyError(PRIVATE), OSError(28, "full", PRIVATE)):
        logging.getLogger("huey").error("Unhandled exception in task %s.", PRIVATE, exc_info=error)
    assert [line["errors"][0]["code"] for line in logged()] == [None, "23505", None, "ENOSPC"]


@pytest.mark.parametrize(
    ("logger", "message", "values", "kept"),
    [
        (
            "gunicorn.error",
            "Error handling request %s",
            [f"/?id_token={PRIVATE}"],
            "Error handling request …",
        ),
        (
            "gunicorn.error",
            f"Invalid request from ip=::1: Bad line {PRIVATE}",
            [],
            "Invalid request from ip=::1",
        ),
        (
            "gunicorn.error",
            "Worker (pid:%s) exited with code %d.",
            [12, 1],
            "Worker (pid:12) exited with code 1.",
        ),
        ("gunicorn.error", ValueError(PRIVATE), [], "ValueError"),
        ("urllib3", f"Retrying /results?user_id={PRIVATE}", [], "Retrying /results"),
        ("py.warnings", warnings.formatwarning(PRIVATE, UserWarning, "main.py", 3), [], "main.py:3"),
    ],
    ids=["address", "malformed request", "numbers stay", "bare exception", "query", "warning"],
)
def test_a_librarys_message_loses_what_was_filled_in(logged, logger, message, values, kept):
    logging.getLogger(logger).warning(message, *values)
    assert [line["message"] for line in logged()] == [kept]
