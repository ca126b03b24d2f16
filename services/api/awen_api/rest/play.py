"""Routes for playing Awen: rolls, what an open exchange is waiting for, and advice."""

from starlette.responses import Response

from awen_api.context import RequestContext
from awen_api.features.mutations import mutate
from awen_api.rest.commands import Guard
from awen_api.rest.operations import Operations, Work
from awen_core.advice.purchases import PurchaseAdvice, PurchaseQuestion, best_purchases
from awen_core.advice.roll_warnings import RollWarning, exchange_warnings
from awen_core.advice.rolls import PlannedOdds, RollQuestion, planned_odds
from awen_core.advice.threats import ThreatAdvice, ThreatQuestion, nearest_threat
from awen_core.exchange import next_steps
from awen_core.exchange.exchanges import current_exchange
from awen_core.exchange.one_step import RollExchange
from awen_core.exchange.views import ExchangeView
from awen_core.injuries.series import DueSeries, due_series
from awen_core.odds.report import OddsReport
from awen_core.power_plays.plays import PowerPlay
from awen_core.power_plays.sheet.markdown import as_markdown
from awen_core.simulation.fight_advice import PlacementAdvice, PlacementQuestion, placement_advice
from awen_core.values import Value

operations = Operations("Play")


class _Markdown(Response):
    media_type = "text/markdown"


class NextSteps(Value):
    """What can be done with an exchange now."""

    turns: tuple[next_steps.Turn, ...]
    """Who may do what next, with the calls open to them. Empty once it is over."""
    obstacle: str | None
    """Why it cannot go on as things stand."""
    room: next_steps.Room | None
    """While injuries wait to be placed: where they can go."""


@operations.post("/campaigns/{id}/exchanges", status=201, tag="Campaigns")
def roll_exchange(
    context: RequestContext, body: RollExchange, query: Guard, idempotency_key: str | None
) -> ExchangeView:
    """Play a whole exchange in one step."""
    exchange: ExchangeView = mutate(context, body, idempotency_key, query.expected_revision)
    return exchange


@operations.get("/exchanges/{id}/turns")
def get_turns(context: RequestContext, id: str) -> NextSteps:
    """Who may do what next in an exchange."""
    table, exchange = context.table, current_exchange(context.table, id)
    return NextSteps(
        turns=tuple(next_steps.turns(table, exchange)),
        obstacle=next_steps.obstacle(table, exchange),
        room=next_steps.room(table, exchange),
    )


@operations.get("/exchanges/{id}/odds")
def get_exchange_odds(context: RequestContext, id: str) -> OddsReport | None:
    """The exact odds of the hands as they stand, in successes after boosts, doubling and blocks.

    Null before the response, after the roll, or if a side is concealed.
    """
    exchange = current_exchange(context.table, id)
    odds = next_steps.odds(context.table, exchange, context.odds_budget.odds)
    return OddsReport.from_odds(odds) if odds else None


@operations.get("/exchanges/{id}/warnings")
def list_warnings(context: RequestContext, id: str) -> list[RollWarning]:
    """Whom the roll can put out of play, at once or by leaving a series. Empty once rolled."""
    exchange = current_exchange(context.table, id)
    return list(exchange_warnings(context.table, exchange, context.odds_budget.odds))


@operations.get("/campaigns/{id}/due-series")
def list_due_series(context: RequestContext) -> list[DueSeries]:
    """The series of injuries that are owed a turn this round."""
    return list(due_series(context.table))


@operations.post("/advice/odds", Work.READ)
def get_planned_odds(context: RequestContext, body: RollQuestion) -> PlannedOdds:
    """The exact odds of a roll before it is declared. It changes nothing."""
    return planned_odds(context.table, body, context.odds_budget.odds)


@operations.post("/advice/threat", Work.READ)
def get_threat_advice(context: RequestContext, body: ThreatQuestion) -> ThreatAdvice:
    """The threat that gives a roll the chance nearest to the one wanted. It changes nothing."""
    return nearest_threat(context.table, body, context.odds_budget.odds)


@operations.post("/advice/purchase", Work.READ)
def get_purchase_advice(context: RequestContext, body: PurchaseQuestion) -> PurchaseAdvice:
    """What to buy for a roll, within a budget. It changes nothing."""
    return best_purchases(context.table, body, context.odds_budget.odds)


@operations.post("/advice/placement", Work.READ)
def get_placement_advice(context: RequestContext, body: PlacementQuestion) -> PlacementAdvice:
    """Where to place the injuries just won. It changes nothing."""
    budget = context.odds_budget
    return placement_advice(context.table, body, budget.odds, budget.for_fights())


@operations.get("/power-plays/{id}/sheet.md")
def get_power_play_markdown(context: RequestContext, id: str) -> _Markdown:
    """As much of a power play as the viewer may see, written out for their notes."""
    play = context.table.get(PowerPlay, id).view(context.table)
    return _Markdown(as_markdown(play))
