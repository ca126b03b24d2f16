"""The limit on a process's open files, against which every connection counts."""

import logging
import os
import sys
import time

# Older releases of macOS refuse more, though they report no hard limit.
_WANTED = 10_240 if sys.platform == "darwin" else 65_536
_QUIET_SECONDS = 60

logger = logging.getLogger(__name__)


def raise_file_limit() -> None:
    """The usual soft limit is 1,024, for the sake of programs that use `select()`."""
    if sys.platform != "win32":
        import resource

        limits = resource.getrlimit(resource.RLIMIT_NOFILE)
        soft, hard = (_WANTED if limit == resource.RLIM_INFINITY else limit for limit in limits)
        if soft < _WANTED:
            resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, _WANTED), limits[1]))


class FileWatch:
    """With no file to spare, uvloop drops new connections without a word."""

    def __init__(self) -> None:
        self._quiet_until = 0.0

    def warn_if_exhausted(self) -> None:
        try:
            os.close(os.open(os.devnull, os.O_RDONLY))
        except OSError as error:
            if time.monotonic() >= self._quiet_until:
                self._quiet_until = time.monotonic() + _QUIET_SECONDS
                logger.error(
                    "%s, so new connections are being dropped. "
                    "Raise the hard limit (ulimit -Hn), or add API processes.",
                    error.strerror,
                )
