"""Reading through a long list, a page at a time."""

from collections.abc import Callable, Iterable
from typing import Generic, NamedTuple, TypeVar

from pydantic_core import to_json

from awen_core.refusals import InvalidInput
from awen_core.values import Value

T = TypeVar("T")
V = TypeVar("V", bound=Value)

MAX_PAGE = 200
PAGE_BYTES = 1024**2
DEFAULT_PAGE = 50
END = 2**63 - 1


class CursorPage(Value, Generic[T]):
    nodes: tuple[T, ...]
    """The items, oldest first."""
    cursor: str | None
    """Pass this as `before` for the page before. None where there are no earlier items."""


class Window(NamedTuple):
    """Which page to read: forwards with `first` and `after`, or back with `last` and `before`."""

    first: int | None = None
    after: str | None = None
    last: int | None = None
    before: str | None = None

    @property
    def is_backwards(self) -> bool:
        backwards = (self.last, self.before) != (None, None)
        if backwards and (self.first, self.after) != (None, None):
            raise InvalidInput(
                "Page with `first` and `after` or with `last` and `before`, not both."
            )
        return backwards

    @property
    def size(self) -> int:
        size = self.last if self.is_backwards else self.first
        return DEFAULT_PAGE if size is None else size

    @property
    def start(self) -> int | None:
        cursor = self.before if self.is_backwards else self.after
        return None if cursor is None else _position(cursor)


def check_page_size(size: int) -> None:
    if not 1 <= size <= MAX_PAGE:
        raise InvalidInput(f"A page holds 1 to {MAX_PAGE} items, not {size}.")


def page_before(
    items: Callable[[int, int], Iterable[tuple[int, V | None]]], last: int, before: str | None
) -> tuple[tuple[V, ...], str | None]:
    """A page, oldest first, and its cursor. `items(start, batch)` reads back from `start`."""
    check_page_size(last)
    page, cursor = fill_page(items(END if before is None else _position(before), last + 1), last)
    return page[::-1], cursor


def fill_page(items: Iterable[tuple[int, V | None]], most: int) -> tuple[tuple[V, ...], str | None]:
    """The first items, and their cursor. There are fewer than `most` if they are large.

    Each comes with its position. `None` in place of an item ends the page there.
    """
    check_page_size(most)
    page: list[V] = []
    size = reached = 0
    for position, item in items:
        if item is None:
            return tuple(page), str(position)
        size += len(to_json(item))
        if len(page) == most or (page and size > PAGE_BYTES):
            return tuple(page), str(reached)
        page.append(item)
        reached = position
    return tuple(page), None


def _position(cursor: str) -> int:
    if not (cursor.isascii() and cursor.isdigit() and len(cursor) < len(str(END))):
        raise InvalidInput(f'"{cursor}" is not a cursor from an earlier page.')
    return int(cursor)
