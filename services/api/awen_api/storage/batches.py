"""Cutting work into batches that are small both in number and in bytes."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

BATCH_ITEMS = 1000
BATCH_BYTES = 1024**2


def batches(items: Iterable[T], size_of: Callable[[T], int]) -> Iterator[list[T]]:
    """A batch ends with the item that takes it to either limit."""
    batch: list[T] = []
    size = 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if len(batch) == BATCH_ITEMS or size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
