"""Collecting garbage by its bytes. Python goes by the number of objects, however large they are.

A request that fails leaves a reference cycle, through its traceback, that holds all that it read.
"""

import gc
from sys import getallocatedblocks
from time import monotonic, thread_time

from awen_api.base.allocator import release_free_memory

_BYTES_BETWEEN_COLLECTIONS = 16 * 1024**2
_OBJECTS_BETWEEN_COLLECTIONS = 10_000  # Most garbage goes by reference counting.
_IDLE_FOR_EACH_SECOND = 20


def collect_only_the_young() -> None:
    """For start-up, which keeps nearly all that survives one collection."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS, 2**30)


class Collector:
    """Any thread may use it. A race only brings a collection forward, or puts one off."""

    def __init__(self) -> None:
        self._bytes, self._frozen_blocks, self._next_full_collection = 0, 0, 0.0

    def start(self) -> None:
        """Exempt all that start-up made from collection, and collect the old again."""
        gc.freeze()
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS, 10)
        self._frozen_blocks = getallocatedblocks()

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
        started, before = thread_time(), self._blocks()
        gc.collect()
        seconds = (thread_time() - started) * min(self._blocks() / before, 1)
        self._next_full_collection = monotonic() + _IDLE_FOR_EACH_SECOND * seconds

    def _blocks(self) -> int:
        """Counting with `gc.get_objects` would break a tuple that another thread is building."""
        return max(getallocatedblocks() - self._frozen_blocks, 1)


_collector = Collector()
start_collecting, count_garbage = _collector.start, _collector.count
