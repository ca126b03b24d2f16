"""Routes for pictures. Only views are handed on to be drawn."""

from enum import auto
from functools import partial

from pydantic import Field

from awen_api.base.ranges import numbers
from awen_api.context import RequestContext
from awen_api.features.characters import find_character
from awen_api.features.pictures.charts import draw_odds, draw_odds_table
from awen_api.features.pictures.map.drawing import draw_map
from awen_api.features.pictures.map.layouts import find_layout
from awen_api.features.pictures.rendering import Drawing, Page
from awen_api.features.pictures.sheets import character_sheet, power_play_sheet
from awen_api.features.pictures.web import draw_web
from awen_api.rest.operations import LooseQuery, Operations
from awen_core.campaign.campaigns import CampaignView, campaign_of
from awen_core.campaign.factions import Faction
from awen_core.campaign.players import Player
from awen_core.campaign.regions import Region, RegionView
from awen_core.campaign.table import Table
from awen_core.campaign.viewers import SPECTATOR, Role, Viewer
from awen_core.characters.character import Character
from awen_core.creation.drafts import Draft
from awen_core.creation.party import party
from awen_core.creation.ties import Tie
from awen_core.odds import Side, estimated_table_seconds, odds_table
from awen_core.odds.request import OddsRequest
from awen_core.power_plays.plays import PowerPlay
from awen_core.refusals import AgainstTheRules, TooLarge
from awen_core.values import Id, Word

MAX_HEADINGS = 30

operations = Operations("Pictures")


class Copy(Word):
    """Whom a picture is for. The Guide's copy has the secrets, and a handout has none."""

    HANDOUT = auto()
    GUIDE = auto()


class _WhichCopy(LooseQuery):
    copy_for: Copy | None = Field(None, alias="copy")
    """By default, whatever the token can see."""


class _HandoutFirst(LooseQuery):
    copy_for: Copy = Field(Copy.HANDOUT, alias="copy")
    """By default, a handout."""


class _Hands(LooseQuery):
    dice: str = Field("1-8", max_length=200)
    """The actor's numbers of dice, such as 1-8 or 2,4,6."""
    against: str = Field("1-8", max_length=200)
    """The opposition's numbers of dice."""


@operations.get("/characters/{id}/sheet.html")
def get_sheet_page(context: RequestContext, id: str, query: _HandoutFirst) -> Page:
    """A character's sheet, of either game, to read on a phone or print on one page.

    It holds only what its player can see, unless the Guide asks for their own copy.
    """
    game, character = find_character(context.table, id)
    reader = Viewer(Role.PLAYER, character.player) if character.player else SPECTATOR
    table = _table_for(context, query.copy_for, reader)
    campaign, player = _campaign(table), _player_name(table, character.player)
    return character_sheet(game.sheet, character.view(table), campaign, player)


@operations.get("/campaigns/{id}/map.svg")
async def get_map(context: RequestContext, query: _WhichCopy) -> Drawing:
    """The water and the regions. Only a change of regions, borders or coasts moves anything."""

    def read() -> tuple[CampaignView, list[RegionView]]:
        table = _table_for(context, query.copy_for)
        return _campaign(table), [region.view(table) for region in table.visible(Region)]

    campaign, regions = await context.run_read(read)
    layout = await find_layout(context.scheduler, campaign.id, regions)
    return await context.run_read(partial(draw_map, campaign, regions, layout))


@operations.get("/campaigns/{id}/factions.svg")
def get_faction_web(context: RequestContext, query: _WhichCopy) -> Drawing:
    """Who opposes whom, and how the characters are tied to them."""
    table = _table_for(context, query.copy_for)
    ties = [tie.view(table) for tie in table.visible(Tie)]
    drawn = {member.id for member in party(table)} | {tie.character for tie in ties}
    return draw_web(
        _campaign(table),
        [faction.view(table) for faction in table.visible(Faction)],
        ties,
        {id: name for id, name in _names(table).items() if id in drawn},
    )


@operations.get("/power-plays/{id}/sheet.html")
def get_power_play_page(context: RequestContext, id: str, query: _WhichCopy) -> Page:
    """A power play, to print. Only the Guide's copy has the parts that are not revealed."""
    play, table = context.table.get(PowerPlay, id), _table_for(context, query.copy_for)
    if not play.seen_by(table):
        raise AgainstTheRules("None of this power play is revealed, so it has no handout yet.")
    return power_play_sheet(play.view(table), _campaign(table), _names(table))


@operations.get("/odds.svg", needs_token=False)
def get_odds_chart(context: RequestContext, query: OddsRequest) -> Drawing:
    """The exact odds of an exchange, as a bar chart."""
    sides = query.sides()
    return draw_odds(*sides, context.odds_budget.report(*sides))


@operations.get("/odds-table.svg", needs_token=False)
def get_odds_heat_map(context: RequestContext, query: _Hands) -> Drawing:
    """The actor's chance of winning for each pairing of two lists of hands, as a heat map."""
    rows, columns = numbers(query.dice), numbers(query.against)
    if max(len(rows), len(columns)) > MAX_HEADINGS:
        raise TooLarge(f"A heat map has at most {MAX_HEADINGS} rows and {MAX_HEADINGS} columns.")
    sides = [Side(hand) for hand in rows], [Side(hand) for hand in columns]
    context.odds_budget.spend(estimated_table_seconds(*sides))
    return draw_odds_table(rows, columns, odds_table(*sides))


def _table_for(context: RequestContext, copy: Copy | None, reader: Viewer = SPECTATOR) -> Table:
    """The Guide's handout is drawn as `reader` sees things. Anyone else gets their own view."""
    if copy is Copy.GUIDE:
        context.table.require_guide("have the Guide's copy")
    if copy is Copy.HANDOUT and context.caller.is_guide:
        return context.table_at(context.campaign, reader)
    return context.table


def _campaign(table: Table) -> CampaignView:
    return campaign_of(table).view(table)


def _player_name(table: Table, id: Id | None) -> str | None:
    player = table.seen(Player, id)
    return player.view(table).name if player else None


def _names(table: Table) -> dict[Id, str]:
    """The name of every character and draft that the viewer can see."""
    characters = {c.id: c.view(table).name for c in table.visible(Character)}
    return characters | {d.id: d.view(table).name or "Unnamed" for d in table.visible(Draft)}
