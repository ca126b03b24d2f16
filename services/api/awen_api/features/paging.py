"""Reading back through a long list, a page at a time."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Generic, TypeVar

from awen_core.refusals import InvalidInput
from awen_core.values import Value

T = TypeVar("T")

MAX_PAGE = 200
_END = 2**63 - 1


class CursorPage(Value, Generic[T]):
    nodes: tuple[T, ...]
    """The items, oldest first."""
    cursor: str | None
    """Pass this as `before` for the page before. None where there are no earlier items."""


def check_page_size(size: int) -> None:
    if not 1 <= size <= MAX_PAGE:
        raise InvalidInput(f"A page holds 1 to {MAX_PAGE} items, not {size}.")


def page_before(
    items: Callable[[int, int], Iterable[tuple[int, T]]], last: int, before: str | None
) -> tuple[tuple[T, ...], str | None]:
    """A page, oldest first, and its cursor. `items(start, batch)` reads back from `start`."""
    check_page_size(last)
    found = list(islice(items(_END if before is None else _position(before), last + 1), last + 1))
    page = found[:last][::-1]
    return tuple(item for _, item in page), str(page[0][0]) if len(found) > last else None


def _position(cursor: str) -> int:
    if not (cursor.isascii() and cursor.isdigit() and len(cursor) < len(str(_END))):
        raise InvalidInput(f'"{cursor}" is not a cursor from an earlier page.')
    return int(cursor)
