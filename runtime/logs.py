"""One JSON object a line, free of answers, names, tokens and query strings.

Libraries quote their input in exceptions and warnings, so neither is trusted: an exception is logged as its
type, code and stack, and a library's message without the text that it filled in.
"""

import errno
import json
import logging
import sys
import threading
import traceback
from datetime import UTC, datetime
from typing import Any

OUR_PACKAGES = ("commands", "coursework", "exchange", "jobs", "lti", "runtime", "scoring", "views")
GUNICORN = "gunicorn.error"
MAX_CAUSES = 5

log = logging.getLogger(__name__)


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "process": record.process,
            "message": _message(record),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and record.exc_info[1]:
            line["errors"] = _errors(record.exc_info[1])
        return json.dumps(line)


def start_logging(level: str) -> None:
    """Send everything to standard error, including what would otherwise be printed raw."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    for name in OUR_PACKAGES:
        logging.getLogger(name).setLevel(level.upper())
    # The logging manual's way to spare each line the search for its caller and thread, which we do not print.
    logging._srcfile, logging.logThreads, logging.logMultiprocessing = None, False, False
    logging.captureWarnings(True)
    sys.excepthook = lambda _type, error, _stack: log.critical("the process failed", exc_info=error)
    threading.excepthook = lambda failure: log.critical("a thread failed", exc_info=failure.exc_value)


def error_code(error: BaseException) -> str | None:
    """The system's or the database's own name for a failure, such as ENOSPC, SQLITE_FULL or 57P01."""
    if isinstance(error, OSError) and error.errno:
        return errno.errorcode.get(error.errno)
    return getattr(error, "sqlite_errorname", None) or getattr(error, "sqlstate", None)


def _message(record: logging.LogRecord) -> str:
    ours = record.name.partition(".")[0] in OUR_PACKAGES
    if ours or (record.name == GUNICORN and record.levelno == logging.INFO):
        return record.getMessage()
    if not isinstance(record.msg, str):
        return type(record.msg).__name__
    message = record.msg
    if isinstance(record.args, tuple) and record.args:
        message %= tuple(value if isinstance(value, int | float) else "…" for value in record.args)
    # What a library has already put into its message comes after a colon.
    return message.partition(": ")[0].partition("?")[0]


def _errors(error: BaseException | None) -> list[dict[str, Any]]:
    """The exception, and then its causes."""
    found: list[dict[str, Any]] = []
    while error is not None and len(found) < MAX_CAUSES:
        frames = traceback.walk_tb(error.__traceback__)
        stack = [f"{frame.f_globals.get('__name__')}:{line} {frame.f_code.co_name}" for frame, line in frames]
        kind = type(error)
        found.append(
            {"type": f"{kind.__module__}.{kind.__name__}", "code": error_code(error), "stack": stack}
        )
        error = error.__cause__ or error.__context__
    return found
