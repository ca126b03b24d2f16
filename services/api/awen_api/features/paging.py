"""Reading back through a long list, a page at a time."""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from pydantic_core import to_json

from awen_core.refusals import InvalidInput
from awen_core.values import Value

T = TypeVar("T")
V = TypeVar("V", bound=Value)

MAX_PAGE = 200
PAGE_BYTES = 1024**2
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
    items: Callable[[int, int], Iterable[tuple[int, V | None]]], last: int, before: str | None
) -> tuple[tuple[V, ...], str | None]:
    """A page, oldest first, and its cursor. It has fewer than `last` items if they are large.

    `items(start, batch)` reads back from `start`. It can end the page at a position, with `None`.
    """
    check_page_size(last)
    page: list[V] = []
    size, reached = 0, _END if before is None else _position(before)
    for position, item in items(reached, last + 1):
        if item is None:
            return tuple(reversed(page)), str(position)
        size += len(to_json(item))
        if len(page) == last or (page and size > PAGE_BYTES):
            return tuple(reversed(page)), str(reached)
        page.append(item)
        reached = position
    return tuple(reversed(page)), None


def _position(cursor: str) -> int:
    if not (cursor.isascii() and cursor.isdigit() and len(cursor) < len(str(_END))):
        raise InvalidInput(f'"{cursor}" is not a cursor from an earlier page.')
    return int(cursor)
