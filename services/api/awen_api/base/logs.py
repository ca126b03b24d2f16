"""The service's log: a JSON object a line, or plain lines on a terminal. It holds no secrets."""

import json
import logging
import sys
import time
from contextlib import suppress
from contextvars import ContextVar
from functools import cache, lru_cache

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)

_service = logging.getLogger("awen_api")


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": _timestamp(record.created),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
            "request_id": request_id.get(),
            "error": self.formatException(record.exc_info) if record.exc_info else None,
        }
        return json.dumps({name: value for name, value in line.items() if value is not None})


def start_logging(level: str) -> None:
    handler = logging.StreamHandler()
    if not _is_terminal():
        handler.setFormatter(_JsonLines())
    logging.basicConfig(handlers=[handler], format="%(message)s")
    _service.setLevel(level.upper())


def log_request(method: str, path: str, status: int, seconds: float, token_id: str | None) -> None:
    """`path` is URL-encoded. Through `logging`, this line would cost as much as a small read."""
    if not _service.isEnabledFor(logging.INFO):
        return
    line = f"{method} {path} {status}"
    if not _is_terminal():
        token = f', "token_id": "{token_id}"' if token_id else ""
        line = (
            f'{{"time": "{_timestamp(time.time())}", "level": "info", "message": "{line}", '
            f'"request_id": "{request_id.get()}", "method": "{method}", "path": "{path}", '
            f'"status": {status}, "ms": {1000 * seconds:.1f}{token}}}'
        )
    with suppress(OSError):
        sys.stderr.write(f"{line}\n")


def _timestamp(now: float) -> str:
    return f"{_to_the_second(int(now))}.{int(now % 1 * 1000):03}+00:00"


@lru_cache(maxsize=1)
def _to_the_second(second: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(second))


@cache
def _is_terminal() -> bool:
    return sys.stderr.isatty()
