"""Steps that a server repeats in threads of their own, through outages of Redis or the database."""

import logging
from collections.abc import Callable, Mapping
from threading import Event, Thread
from typing import Self

from redis import RedisError

from awen_api.storage.engines import Unavailable

_RETRY_SECONDS = 1

logger = logging.getLogger(__name__)


class Background:
    """Runs for the length of a `with`. The key of each step is what the log calls it."""

    def __init__(self, steps: Mapping[str, Callable[[], None]]) -> None:
        self.stopping = Event()
        self._threads = [
            Thread(target=self._repeat, args=step, daemon=True) for step in steps.items()
        ]

    def __enter__(self) -> Self:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        for thread in self._threads:
            thread.join()

    def stop(self) -> None:
        self.stopping.set()

    def _repeat(self, doing: str, step: Callable[[], None]) -> None:
        """Of failures in a row, only the first is logged."""
        failing = False
        while not self.stopping.is_set():
            try:
                step()
            except Exception as error:
                if not failing:
                    unexpected = not isinstance(error, RedisError | Unavailable)
                    logger.warning("%s is on hold: %s", doing, error, exc_info=unexpected)
                failing = True
                self.stopping.wait(_RETRY_SECONDS)
            else:
                if failing:
                    logger.info("%s has resumed.", doing)
                failing = False
