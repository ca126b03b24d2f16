"""Reading back through a campaign's exchanges, a page at a time."""

from collections.abc import Iterator
from itertools import islice

from awen_api.visit import Visit
from awen_core.exchange.exchanges import Exchange, ExchangeView
from awen_core.refusals import InvalidInput
from awen_core.values import Value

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


def latest_exchanges(visit: Visit, last: int, before: str | None) -> ExchangePage:
    check_page_size(last)
    start = _END if before is None else _ordinal(before)
    found = list(islice(_newest_first(visit, start, last + 1), last + 1))
    page = found[:last][::-1]
    return ExchangePage(
        nodes=tuple(exchange.view(visit.table) for exchange in page),
        cursor=str(page[0].ordinal) if len(found) > last else None,
    )


def _ordinal(cursor: str) -> int:
    if not (cursor.isascii() and cursor.isdigit() and len(cursor) < len(str(_END))):
        raise InvalidInput(f'"{cursor}" is not a cursor from an earlier page.')
    return int(cursor)


def _newest_first(visit: Visit, before: int, batch: int) -> Iterator[Exchange]:
    while exchanges := visit.campaign.latest(Exchange, before, batch):
        yield from (exchange for exchange in exchanges if exchange.seen_by(visit.table))
        before = exchanges[-1].ordinal
