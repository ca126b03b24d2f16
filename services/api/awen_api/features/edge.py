"""Edge's odds, where they depend on a campaign."""

from awen_api.context import RequestContext
from awen_core.edge.settings import EdgeSettings
from awen_core.edge.throws import EdgeDice


def default_dice(context: RequestContext) -> EdgeDice:
    """Those of the caller's campaign, if they have one."""
    caller = context.identity[0]
    return EdgeSettings.at(context.table).dice if caller and caller.campaign else EdgeDice()
