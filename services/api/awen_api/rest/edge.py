"""Routes for Edge's tables and odds."""

from awen_api.context import RequestContext
from awen_api.features.edge import default_dice
from awen_api.rest.operations import Operations, Work
from awen_core.edge.harm import EdgeHarm, EdgeHarmStage
from awen_core.edge.odds import (
    ActionTerms,
    EdgeHarmOdds,
    EdgeOdds,
    HarmTerms,
    action_odds,
    harm_odds,
)
from awen_core.edge.tables import EdgeTables, edge_tables
from awen_core.edge.throws import Amount
from awen_core.values import Value

operations = Operations("Edge", needs_token=False)


class _Resisting(Value):
    edge: Amount = 0
    """The edge spent against it."""
    resistance: bool = False
    """Whether the resistance roll is made."""
    bonus: bool = False
    """Whether the bonus roll is made."""


@operations.get("/edge/tables", Work.QUICK_READ)
def get_edge_tables() -> EdgeTables:
    """The tables of Edge."""
    return edge_tables()


@operations.get("/edge/odds")
def get_edge_odds(context: RequestContext, query: ActionTerms) -> EdgeOdds:
    """The exact odds of an action. With a token, the dice are by default its campaign's."""
    usual, given = default_dice(context), query.model_dump(exclude_unset=True)
    return action_odds(query.but(**{"dice": usual.count, "sides": usual.sides} | given))


@operations.get("/edge/harm-odds")
def get_edge_harm_odds(query: HarmTerms) -> EdgeHarmOdds:
    """The exact chance of each wound."""
    return harm_odds(query)


@operations.get("/edge-harms/{id}/odds", needs_token=True)
def get_resistance_odds(context: RequestContext, id: str, query: _Resisting) -> EdgeHarmOdds | None:
    """The chance of each wound if what is left is resisted like this. Null once it is settled."""
    harm = context.table.get(EdgeHarm, id).view(context.table)
    is_pending = harm.stage is EdgeHarmStage.PENDING
    return harm_odds(HarmTerms.of(query, harm=harm.unresisted)) if is_pending else None
