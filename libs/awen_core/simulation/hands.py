"""Making up a hand for a simulated roll. The rules of play do the work; this makes the choices."""

from contextlib import suppress
from dataclasses import dataclass, replace

from awen_core.campaign.table import Table
from awen_core.catalog.costs import GearEffect
from awen_core.catalog.entries import BoonEffect, Sphere
from awen_core.catalog.triggers import Circumstance
from awen_core.characters.character import Character, SetAside
from awen_core.characters.gear import Gear
from awen_core.characters.injury_families import InjuryFamily
from awen_core.exchange.hands.calling import best_calls_among, possible_calls
from awen_core.exchange.hands.pools import gather
from awen_core.exchange.record.calls import Call, Source
from awen_core.exchange.record.sides import ExchangeSide
from awen_core.exchange.record.stakes import Stakes
from awen_core.exchange.record.state import (
    CharacterRef,
    ExchangeState,
    Hand,
    HelpRequest,
    Pool,
    Stage,
)
from awen_core.refusals import AgainstTheRules
from awen_core.values import Id, Identifier

Injuries = tuple[InjuryFamily, ...]
GearList = tuple[Gear, ...]

ANYONE = Character(id=Identifier("anyone"), name="Anyone")
"""Bears injuries for questions about the injuries alone, so that everyone shares the answers."""
ALLY = Character(
    id=Identifier("an ally"),
    name="An ally",
    set_aside=SetAside(faces=(1,), allies=(), boons=(), entered=False),
)
"""Stands for those who assist. Their real faces are put in afterwards."""

_BONUSES = {
    "place_gear": (GearEffect.PLACE_DIE, BoonEffect.PLACE_DIE),
    "boost_gear": (GearEffect.BOOST, BoonEffect.BOOST),
}


@dataclass(frozen=True)
class Stance:
    """One way in which someone rolls, apart from all that changes as a conflict goes on."""

    hand: Hand
    """Its calls are all that the table says apply, whether or not the rules will allow them."""
    sphere: Sphere | None = None
    assisting: bool = False
    uses_gear: bool = False

    def but(self, **changes: object) -> "Stance":
        return replace(self, hand=self.hand.but(**changes))

    def without(self, creatures: frozenset[Id]) -> "Stance":
        return self.but(help=[each for each in self.hand.help if each.creature not in creatures])


def injuries_stance(family: InjuryFamily, stakes: Stakes, bearer: Character = ANYONE) -> Stance:
    """How a family rolls, against its bearer or a healer."""
    return Stance(Hand(who=CharacterRef.of(bearer), family=family.name, stakes=stakes), family.type)


def exchange_between(actor: Stance, opposition: Stance) -> ExchangeState:
    """The exchange between two stances, as play would have it declared."""
    return ExchangeState(
        stage=Stage.RESPONDING if actor.assisting else Stage.CALLING,
        sphere=actor.sphere,
        circumstances=(Circumstance.ASSISTING,) if actor.assisting else (),
        actor=actor.hand,
        opposition=opposition.hand,
    )


def side_in_trial(
    table: Table, side: ExchangeSide, kit: GearList, injuries: Injuries, helped: bool
) -> ExchangeSide:
    """A side at one moment of a trial. `injuries` are those that it could turn to dice."""
    hand = side.hand
    if hand.who and hand.is_character:
        table.put(table.get(Character, hand.who.id).but(gear=kit))
    if bearer := hand.who if hand.family else side.facing.hand.who:
        table.put(table.get(Character, bearer.id).but(injuries=injuries))
    help = [HelpRequest(gear=item.id) for item in kit if item.effect is GearEffect.ASSISTANT]
    help += [HelpRequest(ally=ALLY.id)] if helped else []
    return ExchangeSide(
        table, side.record.with_hand(side.party, help=(*hand.help, *help)), side.party
    )


def candidates(side: ExchangeSide) -> list[Call]:
    """What a side would like to call: what applies, the other side's injuries and any flasks.

    A bare threat, or a family of injuries, calls nothing more by itself (ruling 32).
    """
    free = (Source.INJURY, Source.GEAR) if side.character else ()
    return [*side.hand.calls, *(call for call in possible_calls(side) if call.source in free)]


def best_calls(side: ExchangeSide) -> list[Call]:
    return best_calls_among(side, candidates(side))


def choose_bonuses(side: ExchangeSide, kit: GearList) -> tuple[ExchangeSide, Pool]:
    """Take up the first place die and boost that suit the roll, where they beat any boon's."""
    pool = None
    for slot, (effect, boon_effect) in _BONUSES.items():
        to_beat = max((boon.amount for boon in side.fired(boon_effect)), default=0)
        for item in (item for item in kit if item.effect is effect and item.rating > to_beat):
            record = side.record.with_hand(side.party, **{slot: item.id})
            trying = ExchangeSide(side.table, record, side.party)
            with suppress(AgainstTheRules):  # A poison is no use in a dodge, nor a salve in a blow.
                side, pool = trying, gather(trying)
                break
    return side, pool or gather(side)
