"""Cutting work into batches that are small both in number and in bytes."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import TypeVar

T = TypeVar("T")

BATCH_ITEMS = 1000
BATCH_BYTES = 1024**2


def batches(items: Iterable[T], size_of: Callable[[T], int]) -> Iterator[list[T]]:
    """A batch ends with the item that takes it to either limit."""
    return iter(partial(_take_batch, iter(items), size_of), [])


def _take_batch(items: Iterator[T], size_of: Callable[[T], int]) -> list[T]:
    batch, size = [], 0
    for item in islice(items, BATCH_ITEMS):
        batch.append(item)
        if (size := size + size_of(item)) >= BATCH_BYTES:
            break
    return batch
