"""The fields of play: the scene, and what an open exchange is waiting for."""

from collections.abc import Callable
from functools import cache
from typing import TypeVar

from awen_api.base.odds_budget import OddsBudget
from awen_api.graph.campaign import table_playing
from awen_api.graph.loading import loader
from awen_api.graph.types import Fields, Info
from awen_core.advice.roll_warnings import RollWarning, exchange_warnings
from awen_core.campaign.campaigns import CampaignView
from awen_core.campaign.rulesets import Ruleset
from awen_core.campaign.table import Table, remembered
from awen_core.characters.character import Character
from awen_core.characters.gear import Gear
from awen_core.exchange import exchanges, next_steps
from awen_core.exchange.record.calls import Call, Source
from awen_core.exchange.record.state import Bonus
from awen_core.exchange.resolving.successes import OddsFunction
from awen_core.exchange.views import ExchangeView
from awen_core.injuries import series
from awen_core.odds.report import OddsReport
from awen_core.scenes.scene import Scene, SceneView

T = TypeVar("T")


def scene(info: Info) -> SceneView | None:
    """The scene in progress. Null unless the table plays Awen."""
    table = table_playing(info, Ruleset.AWEN)
    return Scene.at(table).view(table) if table else None


def due_series(info: Info) -> list[series.DueSeries]:
    """The series of injuries that are owed a turn this round."""
    return list(series.due_series(info.context.table))


def open_exchanges(info: Info) -> list[ExchangeView]:
    """The exchanges that someone has yet to finish, oldest first."""
    table = info.context.table
    return loader(table).views(exchanges.open_exchanges(table))


def _if_open(root: ExchangeView, info: Info, work_out: Callable[..., T], *more: object) -> T | None:
    """Call `work_out(table, exchange, *more)`, unless the exchange is over."""
    table = info.context.table
    if not root.stage.is_open:
        return None
    return work_out(table, exchanges.current_exchange(table, root.id), *more)


def turns(root: ExchangeView, info: Info) -> list[next_steps.Turn]:
    """Who may do what next, with the calls open to them. Empty once it is over."""
    return list(_if_open(root, info, next_steps.turns) or ())


def obstacle(root: ExchangeView, info: Info) -> str | None:
    """Why it cannot go on as things stand."""
    return _if_open(root, info, next_steps.obstacle)


def odds(root: ExchangeView, info: Info) -> OddsReport | None:
    """The exact odds of the hands as they stand, in successes after boosts, doubling and blocks.

    None after the roll, or if a side is concealed.
    """
    chances = _if_open(root, info, next_steps.odds, info.context.odds_budget.odds)
    return OddsReport.from_odds(chances) if chances else None


def warnings(root: ExchangeView, info: Info) -> list[RollWarning]:
    """Whom the roll can put out of play, at once or by leaving a series. Empty once rolled."""
    return list(
        _if_open(root, info, exchange_warnings, _odds_for_warnings(info.context.table)) or ()
    )


@remembered()
def _odds_for_warnings(table: Table) -> OddsFunction:
    """A request's warnings share a budget of their own, so that they leave `odds` all of its."""
    return cache(OddsBudget().odds)


def room(root: ExchangeView, info: Info) -> next_steps.Room | None:
    """While injuries wait to be placed: where they can go."""
    return _if_open(root, info, next_steps.room)


def item(root: Bonus, info: Info) -> Gear | None:
    """The gear whose id is in `gear`, as it is now, unless that is null, hidden or used up."""
    return _gear(info.context.table, root.gear)


def flask(root: Call, info: Info) -> Gear | None:
    """The flask whose id is in `sourceId`, unless that is null, hidden or used up."""
    return _gear(info.context.table, root.id) if root.source is Source.GEAR else None


def _gear(table: Table, id: str | None) -> Gear | None:
    owners = loader(table).views(table.having(Character, _gear_ids, id)) if id else []
    return next((gear for owner in owners for gear in owner.gear if gear.id == id), None)


def _gear_ids(character: Character) -> list[str]:
    return [gear.id for gear in character.gear]


FIELDS: Fields = {
    Bonus: (item,),
    Call: (flask,),
    CampaignView: (scene, due_series, open_exchanges),
    SceneView: (due_series,),
    ExchangeView: (turns, obstacle, odds, warnings, room),
}
