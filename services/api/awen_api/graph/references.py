"""The object beside each id. A character's id has its `sheet`, and a seat's id its `seat`."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple, get_origin

from pydantic import BaseModel
from pydantic.alias_generators import to_camel

from awen_api.context import view_type
from awen_api.features.joining.devices import Device
from awen_api.features.joining.invitations import Invitation
from awen_api.features.me import Me
from awen_api.features.tokens import IssuedToken
from awen_api.features.webhooks.editing import NewWebhook
from awen_api.features.webhooks.listing import Webhook
from awen_api.graph.identity import RENAMED
from awen_api.graph.interfaces import Playable
from awen_api.graph.loading import Key, Link, loader
from awen_api.graph.types import Fields, Info, Resolver, by_owner, declare
from awen_api.storage.invitations import PendingInvitation
from awen_api.storage.tokens import Token
from awen_core.advice.roll_warnings import RollWarning
from awen_core.campaign.campaigns import Campaign
from awen_core.campaign.entities import Entity
from awen_core.campaign.factions import Faction, FactionView
from awen_core.campaign.groups import Group
from awen_core.campaign.notes import NoteView
from awen_core.campaign.players import Player
from awen_core.campaign.plugin_data import PluginDataView
from awen_core.campaign.regions import Place, Region, RegionView
from awen_core.campaign.table import Table, remembered
from awen_core.campaign.waiting import WaitingItem
from awen_core.characters.character import Character, CharacterView, SetAside
from awen_core.characters.injury_families import Binding, Lockout
from awen_core.creation.drafts import Draft, DraftView
from awen_core.creation.progress import SharedSite, Waiting
from awen_core.creation.ties import TieView
from awen_core.edge.character import EdgeCharacter, EdgeCharacterView
from awen_core.edge.clocks import EdgeClock, EdgeClockView
from awen_core.edge.harm import EdgeHarm, EdgeHarmView
from awen_core.edge.rolls import EdgeRallying, EdgeRoll, EdgeRollView, EdgeTaken
from awen_core.encounters.forecasts import ForecastFighter
from awen_core.exchange.exchanges import Exchange
from awen_core.exchange.next_steps import Turn
from awen_core.exchange.record.calls import Call
from awen_core.exchange.record.stakes import Stakes
from awen_core.exchange.views import HandView, HelperView
from awen_core.injuries.curses import CurseView
from awen_core.injuries.series import DueSeries
from awen_core.power_plays.sheet.reading import PowerPlayFaction, Visitor
from awen_core.projects.projects import Project, ProjectView
from awen_core.projects.rune_duels import RuneDuel, RuneDuelView
from awen_core.scenes.conditions import Condition, ConditionView
from awen_core.scenes.scene import SceneView
from awen_core.simulation.estimates import Risk

_Kinds = tuple[type[Entity], ...]
_MEMBER = Character, Draft
_TOKENS = Token, IssuedToken, Device


class Reference(NamedTuple):
    """`owner.attribute` holds ids of `target`, and the field `name` has their objects."""

    owner: type[BaseModel]
    attribute: str
    name: str
    target: type[Entity] | _Kinds
    """Several kinds are all `Playable`."""

    @property
    def kinds(self) -> _Kinds:
        return self.target if isinstance(self.target, tuple) else (self.target,)

    def keys(self, source: object) -> Iterator[Key]:
        held = getattr(source, self.attribute)
        ids = held if isinstance(held, tuple) else filter(None, [held])
        return ((kind, id) for id in ids for kind in self.kinds)


REFERENCES = (
    Reference(Me, "campaign", "campaign_details", Campaign),
    Reference(Me, "player", "seat", Player),
    *(Reference(token, "campaign", "campaign_details", Campaign) for token in _TOKENS),
    *(Reference(token, "player", "seat", Player) for token in _TOKENS),
    *(Reference(token, "acts_for", "seats_acted_for", Player) for token in _TOKENS),
    Reference(PendingInvitation, "player", "seat", Player),
    Reference(Invitation, "player", "seat", Player),
    Reference(WaitingItem, "character", "sheet", (*_MEMBER, EdgeCharacter)),
    Reference(WaitingItem, "draft", "draft_sheet", Draft),
    Reference(WaitingItem, "exchange", "open_exchange", Exchange),
    Reference(WaitingItem, "roll", "edge_roll", EdgeRoll),
    Reference(WaitingItem, "harm", "edge_harm", EdgeHarm),
    Reference(Webhook, "player", "seat", Player),
    Reference(NewWebhook, "player", "seat", Player),
    # The world
    Reference(Place, "region", "in_region", Region),
    Reference(RegionView, "neighbours", "neighbouring_regions", Region),
    Reference(FactionView, "opposed_by", "opponents", Faction),
    Reference(FactionView, "groups", "linked_groups", Group),
    Reference(PowerPlayFaction, "faction", "campaign_faction", Faction),
    Reference(Visitor, "character", "sheet", _MEMBER),
    Reference(NoteView, "player", "seat", Player),
    Reference(PluginDataView, "player", "seat", Player),
    # Characters
    Reference(CharacterView, "player", "seat", Player),
    Reference(DraftView, "player", "seat", Player),
    Reference(TieView, "character", "sheet", _MEMBER),
    Reference(TieView, "other_character", "other_sheet", _MEMBER),
    Reference(TieView, "faction", "to_faction", Faction),
    Reference(TieView, "group", "to_group", Group),
    Reference(Waiting, "player", "seat", Player),
    Reference(Waiting, "draft", "draft_sheet", Draft),
    Reference(SharedSite, "characters", "sheets", _MEMBER),
    Reference(SetAside, "allies", "ally_sheets", Character),
    Reference(Binding, "binder", "binder_sheet", Character),
    Reference(Lockout, "healer", "healer_sheet", Character),
    # Play
    Reference(SceneView, "present", "characters", Character),
    Reference(SceneView, "acted", "acted_sheets", Character),
    Reference(HandView, "character", "sheet", Character),
    Reference(HelperView, "character", "sheet", Character),
    Reference(Turn, "character", "sheet", Character),
    Reference(Call, "bearer", "bearer_sheet", Character),
    Reference(Call, "id", "condition", Condition),
    Reference(Stakes, "project", "staked_project", Project),
    Reference(Stakes, "duel", "rune_duel", RuneDuel),
    Reference(DueSeries, "character", "sheet", Character),
    Reference(ConditionView, "bearer", "bearer_sheet", Character),
    Reference(CurseView, "caster", "caster_sheet", Character),
    Reference(CurseView, "target", "target_sheet", Character),
    Reference(ProjectView, "character", "sheet", Character),
    Reference(RuneDuelView, "challenger", "challenger_sheet", Character),
    Reference(RuneDuelView, "rival", "rival_sheet", Character),
    Reference(RuneDuelView, "winner", "winner_sheet", Character),
    Reference(Risk, "character", "sheet", Character),
    Reference(RollWarning, "character", "sheet", Character),
    Reference(ForecastFighter, "character", "sheet", Character),
    # Edge
    Reference(EdgeCharacterView, "player", "seat", Player),
    Reference(EdgeCharacterView, "pending_harm", "harm", EdgeHarm),
    Reference(EdgeClockView, "character", "sheet", EdgeCharacter),
    Reference(EdgeRollView, "character", "sheet", EdgeCharacter),
    Reference(EdgeRallying, "ally", "ally_sheet", EdgeCharacter),
    Reference(EdgeTaken, "clock", "edge_clock", EdgeClock),
    Reference(EdgeTaken, "target", "target_sheet", EdgeCharacter),
    Reference(EdgeTaken, "harm", "edge_harm", EdgeHarm),
    Reference(EdgeHarmView, "character", "sheet", EdgeCharacter),
    Reference(EdgeHarmView, "roll", "edge_roll", EdgeRoll),
)


@remembered()
def every(table: Table, kind: type[Entity]) -> list[Entity]:
    """`table.all`, having read what they mention, which decides who may see them."""
    entities = table.all(kind)
    table.expect(key for each in _checked(kind) for entity in entities for key in each.keys(entity))
    return entities


@cache
def _checked(kind: type[Entity]) -> list[Reference]:
    """Seats are never hidden, so no view looks one up."""
    own = (each for each in REFERENCES if each.owner is view_type(kind))
    return [each for each in own if each.target is not Player]


def _resolver(reference: Reference) -> Resolver:
    owner, attribute, name, target = reference
    link = Link(owner, reference.keys)
    is_list = get_origin(owner.model_fields[attribute].annotation) is tuple

    def resolve(root: Any, info: Info) -> object:
        context = info.context
        can_follow = getattr(root, attribute) and context.caller.viewer
        views = loader(context.table).follow(link, root) if can_follow else []
        return views if is_list else next(iter(views), None)

    returns: Any = Playable if isinstance(target, tuple) else view_type(target)
    what = "sheet" if isinstance(target, tuple) else target.kind
    source = f"`{RENAMED.get((owner, attribute), to_camel(attribute))}`"
    if is_list:
        doc = f"Each {what} whose id is in {source}, leaving out any that is hidden or deleted."
        return declare(resolve, name, doc, list[returns])
    doc = f"The {what} whose id is in {source}, unless that is null, hidden or deleted."
    return declare(resolve, name, doc, returns | None)


FIELDS: Fields = by_owner((each.owner, _resolver(each)) for each in REFERENCES)
