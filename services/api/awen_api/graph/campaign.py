"""The fields through which everything in a campaign is read."""

from typing import Annotated

from awen_api.context import view_type
from awen_api.features.history import HistoryPage, latest_history
from awen_api.features.paging import ExchangePage, latest_of
from awen_api.features.search import Found
from awen_api.features.search import search as search_table
from awen_api.graph.types import Info, add_field, described, field_of
from awen_core.campaign.campaigns import CampaignView
from awen_core.campaign.entities import Entity
from awen_core.campaign.factions import Faction
from awen_core.campaign.groups import Group
from awen_core.campaign.notes import Note
from awen_core.campaign.players import Player
from awen_core.campaign.regions import Region
from awen_core.characters.character import Character
from awen_core.creation.drafts import Draft
from awen_core.creation.ties import Tie
from awen_core.edge.character import EdgeCharacter
from awen_core.edge.clocks import EdgeClock
from awen_core.exchange.exchanges import Exchange
from awen_core.injuries.curses import Curse
from awen_core.power_plays.plays import PowerPlay
from awen_core.projects.projects import Project
from awen_core.projects.rune_duels import RuneDuel
from awen_core.scenes.conditions import Condition


def _list_every(kind: type[Entity]) -> None:
    def resolve(info: Info) -> object:
        table = info.context.table
        return [entity.view(table) for entity in table.visible(kind)]

    resolve.__name__ = f"{kind.kind.replace(' ', '_')}s"
    resolve.__doc__ = f"Every {kind.kind} that the viewer may see, in order of creation."
    resolve.__annotations__["return"] = list[view_type(kind)]  # type: ignore[misc]
    add_field(CampaignView, resolve)


for _kind in (
    Player,
    Character,
    Region,
    Faction,
    Draft,
    Group,
    Tie,
    Condition,
    Project,
    RuneDuel,
    Curse,
    Note,
    EdgeCharacter,
    EdgeClock,
    PowerPlay,
):
    _list_every(_kind)


Last = Annotated[int, described("How many, up to 200.")]
Before = Annotated[str | None, described("A page's `cursor`, for the one before.")]


@field_of(CampaignView)
def history(info: Info, last: Last = 20, before: Before = None) -> HistoryPage:
    """The latest actions, oldest first, including those that were undone."""
    return latest_history(info.context, last, before)


@field_of(CampaignView)
def exchanges(info: Info, last: Last = 20, before: Before = None) -> ExchangePage:
    """The latest exchanges, oldest first."""
    return ExchangePage.model_validate(latest_of(info.context, Exchange, last, before))


@field_of(CampaignView)
def search(info: Info, name: Annotated[str, described("Part of a name.")]) -> list[Found]:
    """Up to 200 things by name, whatever its case and accents. The closest come first."""
    return search_table(info.context.table, name)
