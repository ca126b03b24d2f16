"""Ending a span of time, once every exchange has paid what it owes (ruling 44)."""

from awen_core.campaign.commands import Command
from awen_core.campaign.table import Table
from awen_core.catalog.costs import Span
from awen_core.exchange.exchanges import open_exchanges, save_exchange
from awen_core.exchange.record.state import Stage
from awen_core.exchange.resolving.allocating import allocate_by_default
from awen_core.passing_time import pass_time
from awen_core.refusals import InvalidInput
from awen_core.scenes.scene import Scene


class EndTime(Command):
    """End a span of time, and with it every shorter one.

    Ending more than a round first allocates any successes that are waiting, placing injuries high.
    """

    span: Span
    """What has ended."""

    def apply(self, table: Table) -> Scene:
        if self.span is Span.EVER:
            raise InvalidInput("For ever does not end. Use bringBack for a character who is gone.")
        for exchange in open_exchanges(table) if self.span is not Span.ROUND else ():
            if exchange.stage is Stage.ALLOCATING:
                save_exchange(table, allocate_by_default(table, exchange))
        return pass_time(table, self.span)
