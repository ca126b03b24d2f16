"""The fields that run an evening: the scene, and what an open exchange is waiting for."""

from awen_api.graph.types import Info, field_of
from awen_core.campaign.campaigns import CampaignView
from awen_core.exchange import exchanges, next_steps
from awen_core.exchange.exchanges import Exchange
from awen_core.exchange.views import ExchangeView
from awen_core.injuries import series
from awen_core.odds.report import OddsReport
from awen_core.scenes.scene import Scene, SceneView


@field_of(CampaignView)
def scene(info: Info) -> SceneView:
    """The scene in progress."""
    return Scene.at(info.context.table).view(info.context.table)


@field_of(CampaignView, SceneView)
def due_series(info: Info) -> list[series.DueSeries]:
    """The series of injuries that are owed a turn this round."""
    return list(series.due_series(info.context.table))


@field_of(CampaignView)
def open_exchanges(info: Info) -> list[ExchangeView]:
    """The exchanges that someone has yet to finish, oldest first."""
    table = info.context.table
    return [e.view(table) for e in exchanges.open_exchanges(table) if e.seen_by(table)]


def _current(root: ExchangeView, info: Info) -> Exchange:
    return exchanges.current_exchange(info.context.table, root.id)


@field_of(ExchangeView)
def turns(root: ExchangeView, info: Info) -> list[next_steps.Turn]:
    """Who may do what next, with the calls open to them. Empty once it is over."""
    return (
        list(next_steps.turns(info.context.table, _current(root, info)))
        if root.stage.is_open
        else []
    )


@field_of(ExchangeView)
def obstacle(root: ExchangeView, info: Info) -> str | None:
    """Why it cannot go on as things stand."""
    return (
        next_steps.obstacle(info.context.table, _current(root, info))
        if root.stage.is_open
        else None
    )


@field_of(ExchangeView)
def odds(root: ExchangeView, info: Info) -> OddsReport | None:
    """The exact odds of the hands as they stand, in successes after boosts, doubling and blocks.

    None after the roll, or if a side is concealed.
    """
    table, reckon = info.context.table, info.context.odds_budget.odds
    chances = next_steps.odds(table, _current(root, info), reckon) if root.stage.is_open else None
    return OddsReport.from_odds(chances) if chances else None


@field_of(ExchangeView)
def room(root: ExchangeView, info: Info) -> next_steps.Room | None:
    """While injuries wait to be placed: where they can go."""
    return next_steps.room(info.context.table, _current(root, info)) if root.stage.is_open else None
