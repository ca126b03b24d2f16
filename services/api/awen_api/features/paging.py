"""Reading back through a long list, a page at a time."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import TypeVar

from awen_api.context import RequestContext
from awen_core.campaign.entities import Entity
from awen_core.exchange.views import ExchangeView
from awen_core.refusals import InvalidInput
from awen_core.values import Value

T = TypeVar("T")

MAX_PAGE = 200
_END = 2**63 - 1


class ExchangePage(Value):
    """A run of exchanges."""

    nodes: tuple[ExchangeView, ...]
    """The exchanges, oldest first."""
    cursor: str | None
    """Pass this as `before` for the page before. None where there are no earlier exchanges."""


def check_page_size(size: int) -> None:
    if not 1 <= size <= MAX_PAGE:
        raise InvalidInput(f"A page holds 1 to {MAX_PAGE} items, not {size}.")


def newest_first(
    items: Callable[[int, int], Iterator[tuple[int, T]]], last: int, before: str | None
) -> tuple[tuple[T, ...], str | None]:
    """A page, oldest first, and its cursor. `items(start, batch)` counts down from a position."""
    check_page_size(last)
    found = list(islice(items(_END if before is None else _position(before), last + 1), last + 1))
    page = found[:last][::-1]
    return tuple(item for _, item in page), str(page[0][0]) if len(found) > last else None


def _position(cursor: str) -> int:
    if not (cursor.isascii() and cursor.isdigit() and len(cursor) < len(str(_END))):
        raise InvalidInput(f'"{cursor}" is not a cursor from an earlier page.')
    return int(cursor)


def latest_of(
    context: RequestContext, kind: type[Entity], last: int, before: str | None
) -> dict[str, object]:
    """The `nodes` and `cursor` of a page of the latest entities that the viewer may see."""

    def seen(start: int, batch: int) -> Iterator[tuple[int, Entity]]:
        while entities := context.campaign.latest(kind, start, batch):
            yield from ((e.ordinal, e) for e in entities if e.seen_by(context.table))
            start = entities[-1].ordinal

    entities, cursor = newest_first(seen, last, before)
    return {"nodes": [entity.view(context.table) for entity in entities], "cursor": cursor}
