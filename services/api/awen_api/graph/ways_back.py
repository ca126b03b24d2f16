"""The lists that lead from an entity back to those that mention it."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from pydantic import BaseModel

from awen_api.context import view_type
from awen_api.features.listing import facets_of
from awen_api.graph.loading import loader
from awen_api.graph.references import every
from awen_api.graph.types import Fields, Info, Resolver, by_owner, declare, field_name
from awen_core.campaign.entities import Entity, Identified
from awen_core.campaign.factions import Faction, FactionView
from awen_core.campaign.groups import Group, GroupView
from awen_core.campaign.notes import Note
from awen_core.campaign.players import PlayerView
from awen_core.campaign.regions import RegionView
from awen_core.campaign.table import Table, remembered
from awen_core.characters.character import Character, CharacterView
from awen_core.creation.drafts import Draft, DraftView
from awen_core.creation.roots import characters_of_region
from awen_core.creation.ties import Tie, TieView, ties_of
from awen_core.edge.character import EdgeCharacter, EdgeCharacterView
from awen_core.edge.clocks import EdgeClock
from awen_core.exchange.exchanges import Exchange, open_exchanges
from awen_core.injuries.curses import Curse
from awen_core.power_plays.plays import PowerPlay
from awen_core.projects.projects import Project
from awen_core.projects.rune_duels import RuneDuel
from awen_core.scenes.conditions import Condition

_WAYS_BACK: tuple[tuple[type[BaseModel], type[Entity], str, str], ...] = (
    # From what, to what, by which of its filters, and the description.
    (PlayerView, Character, "player", "The characters of this seat."),
    (PlayerView, Draft, "player", "The drafts of this seat."),
    (PlayerView, EdgeCharacter, "player", "In Edge: the characters of this seat."),
    (PlayerView, Note, "player", "The notes that this seat wrote, or that are addressed to it."),
    (RegionView, Group, "region", "The groups and people who are found here."),
    (RegionView, Tie, "region", "The ties to this region, or that were made in it."),
    (RegionView, EdgeCharacter, "region", "In Edge: the characters who are here now."),
    (FactionView, PowerPlay, "faction", "The power plays that it is known to be part of."),
    (FactionView, Tie, "faction", "The characters' ties to it."),
    (GroupView, Faction, "group", "The factions that are one and the same as this group."),
    (GroupView, Tie, "group", "The characters' ties to it."),
    (CharacterView, Project, "character", "Their projects, finished or not."),
    (CharacterView, RuneDuel, "character", "The rune duels that they have played, or are playing."),
    (CharacterView, Curse, "character", "The curses that they have sent, or been sent."),
    (CharacterView, Condition, "character", "The auras that they carry."),
    (CharacterView, PowerPlay, "character", "The power plays in which a visitor comes to them."),
    (EdgeCharacterView, EdgeClock, "character", "Their own clocks."),
)


@cache
def _every(kind: type[Entity]) -> Callable[[Table], Iterable[Entity]]:
    return lambda table: every(table, kind)


def _way_back(kind: type[Entity], filter: str, doc: str) -> Resolver:
    facet = facets_of(kind)[filter]

    def resolve(root: Identified, info: Info) -> object:
        return loader(info.context.table).having(_every(kind), facet, root.id)

    return declare(resolve, f"{field_name(kind)}s", doc, list[view_type(kind)])  # type: ignore[misc]


def ties(root: DraftView | CharacterView, info: Info) -> list[TieView]:
    """Their ties, and those of other characters to them."""
    table = info.context.table
    asked = _asked_for_ties(table)
    asked.add(root.id)
    if len(asked) == 1:  # A campaign has many ties, and one sheet needs views of only a few.
        return loader(table).views(ties_of(table, root.id))
    return loader(table).having(_every(Tie), facets_of(Tie)["character"], root.id)


@remembered()
def _asked_for_ties(_: Table) -> set[str]:
    return set()


def _open_exchanges() -> Resolver:
    def resolve(root: CharacterView, info: Info) -> object:
        sides = facets_of(Exchange)["character"]
        return loader(info.context.table).having(open_exchanges, sides, root.id)

    doc = "The unfinished exchanges in which they, or their injuries, are a side."
    views: Any = list[view_type(Exchange)]  # type: ignore[misc]
    return declare(resolve, "open_exchanges", doc, views)


def characters(root: RegionView, info: Info) -> list[CharacterView]:
    """Those whose home culture lives here, or who have a tie to the region or to a group in it."""
    table = info.context.table
    every(table, Tie)
    return loader(table).views(characters_of_region(table, root.id))


FIELDS: Fields = by_owner(
    [
        *((owner, _way_back(kind, by, doc)) for owner, kind, by, doc in _WAYS_BACK),
        (CharacterView, ties),
        (DraftView, ties),
        (CharacterView, _open_exchanges()),
        (RegionView, characters),
    ]
)
