"""Routes for pictures. Only views are handed on to be drawn."""

from enum import auto
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query

from awen_api.base.ranges import numbers
from awen_api.context import RequestContext
from awen_api.features.characters import find_character
from awen_api.features.pictures.charts import draw_odds, draw_odds_table
from awen_api.features.pictures.map.drawing import draw_map
from awen_api.features.pictures.map.layouts import find_layout
from awen_api.features.pictures.rendering import Drawing, Page, Picture
from awen_api.features.pictures.sheets import character_sheet, power_play_sheet
from awen_api.features.pictures.web import draw_web
from awen_api.rest.dependencies import Context, OpenContext
from awen_api.rest.lanes import reads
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

router = APIRouter(tags=["Pictures"])


class Copy(Word):
    """Whom a picture is for. The Guide's copy has the secrets, and a handout has none."""

    HANDOUT = auto()
    GUIDE = auto()


WhichCopy = Annotated[Copy | None, Query(description="By default, whatever the token can see.")]
Hands = Annotated[str, Query(max_length=200, description="Numbers of dice, such as 1-8 or 2,4,6.")]


@router.get("/characters/{id}/sheet.html", response_class=Page)
@reads
def get_sheet_page(id: str, context: Context, copy: Copy = Copy.HANDOUT) -> Picture:
    """A character's sheet, of either game, to read on a phone or print on one page.

    It holds only what its player can see, unless the Guide asks for their own copy.
    """
    game, character = find_character(context.table, id)
    reader = Viewer(Role.PLAYER, character.player) if character.player else SPECTATOR
    table = _table_for(context, copy, reader)
    campaign, player = _campaign(table), _player_name(table, character.player)
    return character_sheet(game.sheet, character.view(table), campaign, player)


@router.get("/campaigns/{id}/map.svg", response_class=Drawing)
async def get_map(id: str, context: Context, copy: WhichCopy = None) -> Picture:
    """The water and the regions. Only a change of regions, borders or coasts moves anything."""
    context.require_campaign(id)

    def read() -> tuple[CampaignView, list[RegionView]]:
        table = _table_for(context, copy)
        return _campaign(table), [region.view(table) for region in table.visible(Region)]

    campaign, regions = await context.run_read(read)
    layout = await find_layout(context.scheduler, campaign.id, regions)
    return await context.run_read(partial(draw_map, campaign, regions, layout))


@router.get("/campaigns/{id}/factions.svg", response_class=Drawing)
@reads
def get_faction_web(id: str, context: Context, copy: WhichCopy = None) -> Picture:
    """Who opposes whom, and how the characters are tied to them."""
    context.require_campaign(id)
    table = _table_for(context, copy)
    ties = [tie.view(table) for tie in table.visible(Tie)]
    drawn = {member.id for member in party(table)} | {tie.character for tie in ties}
    return draw_web(
        _campaign(table),
        [faction.view(table) for faction in table.visible(Faction)],
        ties,
        {id: name for id, name in _names(table).items() if id in drawn},
    )


@router.get("/power-plays/{id}/sheet.html", response_class=Page)
@reads
def get_power_play_page(id: str, context: Context, copy: WhichCopy = None) -> Picture:
    """A power play, to print. Only the Guide's copy has the parts that are not revealed."""
    play, table = context.table.get(PowerPlay, id), _table_for(context, copy)
    if not play.seen_by(table):
        raise AgainstTheRules("None of this power play is revealed, so it has no handout yet.")
    return power_play_sheet(play.view(table), _campaign(table), _names(table))


@router.get("/odds.svg", response_class=Drawing)
@reads
def get_odds_chart(request: Annotated[OddsRequest, Query()], context: OpenContext) -> Picture:
    """The exact odds of an exchange, as a bar chart."""
    sides = request.sides()
    return draw_odds(*sides, context.odds_budget.report(*sides))


@router.get("/odds-table.svg", response_class=Drawing)
@reads
def get_odds_heat_map(context: OpenContext, dice: Hands = "1-8", against: Hands = "1-8") -> Picture:
    """The actor's chance of winning for each pairing of two lists of hands, as a heat map."""
    rows, columns = numbers(dice), numbers(against)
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
