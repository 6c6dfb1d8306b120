"""Plain log lines that hold no client's text and no secret."""

import logging
import re
import traceback
from typing import Any

from django.http import HttpRequest

KEY_PREFIX = "tbk_"
KEY_PATTERN = re.compile(rf"{KEY_PREFIX}\w+")


class KeylessHandler(logging.StreamHandler):
    """Some keys stand in addresses, which the web server and the debug log quote."""

    def format(self, record: logging.LogRecord) -> str:
        return KEY_PATTERN.sub(f"{KEY_PREFIX}…", super().format(record))


class DiscreetFormatter(logging.Formatter):
    """An exception's message may quote a corpus, and an address may hold an invitation's token: neither is written."""

    def format(self, record: logging.LogRecord) -> str:
        record = logging.makeLogRecord(vars(record) | {"exc_text": None})
        request = getattr(record, "request", None)
        if isinstance(request, HttpRequest):
            route = f"/{request.resolver_match.route}" if request.resolver_match else "(no page)"
            record.msg, record.args = "%s %s %s", (getattr(record, "status_code", ""), request.method, route)
        return super().format(record)

    def formatException(self, ei: Any) -> str:
        error = ei[1]
        parts: list[str] = []
        while error and len(parts) < 5:
            code = getattr(error, "pgcode", None) or getattr(error, "sqlite_errorname", None)
            detail = code or getattr(error, "strerror", None) or ""
            frames = "".join(traceback.format_tb(error.__traceback__))
            parts.append(f"{frames}{type(error).__module__}.{type(error).__qualname__} {detail}".rstrip())
            error = error.__cause__
        return "Traceback:\n" + "\nCaused by:\n".join(parts)
