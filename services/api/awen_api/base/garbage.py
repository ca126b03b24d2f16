"""Collecting garbage by its bytes. Python goes by the number of objects, however large they are.

A request that fails leaves a reference cycle, through its traceback, that holds all that it read.
"""

import gc
from time import monotonic, thread_time

from awen_api.base.allocator import release_free_memory

_BYTES_BETWEEN_COLLECTIONS = 16 * 1024**2
_IDLE_FOR_EACH_SECOND = 20


class Collector:
    """Any thread may use it. A race only brings a collection forward, or puts one off."""

    def __init__(self) -> None:
        self._bytes, self._next_full_collection = 0, 0.0

    def count(self, size: int) -> None:
        """Note memory that may be left in a cycle."""
        self._bytes += size
        if self._bytes >= _BYTES_BETWEEN_COLLECTIONS:
            self._bytes = 0
            self._collect()
            release_free_memory()

    def _collect(self) -> None:
        """With thousands of subscribers a full collection is slow, so it has a share of time.

        Only the time spent on live objects counts. Otherwise more garbage would wait for longer.
        """
        if monotonic() < self._next_full_collection:
            gc.collect(1)
            return
        started = thread_time()
        freed, live = gc.collect(), len(gc.get_objects())
        seconds = (thread_time() - started) * live / (live + freed)
        self._next_full_collection = monotonic() + _IDLE_FOR_EACH_SECOND * seconds


count_garbage = Collector().count
