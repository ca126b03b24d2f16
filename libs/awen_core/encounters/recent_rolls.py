"""What a viewer has seen of the latest rolls: who fought whom, over what, and with which hand."""

from collections.abc import Iterator
from itertools import islice

from awen_core.campaign.table import Table
from awen_core.exchange.exchanges import Exchange
from awen_core.exchange.record.state import Stage
from awen_core.exchange.views import HandView

ROLLS_READ = 100

_PAST_ANY_ORDINAL = 10**14


def recent_hands(table: Table) -> list[tuple[HandView, HandView]]:
    """Each hand of the latest rolls, newest first, with the hand that it faced.

    Only rolls in sight are counted, so that hidden ones cannot push any out of reach.
    """
    rolled = (e for e in _newest_first(table) if e.stage in (Stage.ALLOCATING, Stage.DONE))
    views = [e.view(table) for e in islice((e for e in rolled if e.seen_by(table)), ROLLS_READ)]
    return [pair for v in views for pair in ((v.actor, v.opposition), (v.opposition, v.actor))]


def _newest_first(table: Table) -> Iterator[Exchange]:
    before = _PAST_ANY_ORDINAL
    while page := table.state.latest(Exchange, before, ROLLS_READ):
        yield from page
        before = page[-1].ordinal
