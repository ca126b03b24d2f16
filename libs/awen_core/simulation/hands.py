"""Making up a hand for a simulated roll. The rules of play do the work; this makes the choices."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from awen_core.campaign.table import Table
from awen_core.catalog.costs import GearEffect
from awen_core.catalog.entries import BoonEffect, Sphere
from awen_core.catalog.triggers import Circumstance, Trigger
from awen_core.characters.character import Character, SetAside
from awen_core.characters.gear import Gear
from awen_core.exchange.calling import Call, Source
from awen_core.exchange.footing import Footing
from awen_core.exchange.offers import best_of, within_reach
from awen_core.exchange.pools import gather
from awen_core.exchange.record import Bonus, Figure, Hand, HelpRequest, Party, Pool, Record
from awen_core.exchange.stakes import Stakes
from awen_core.injuries.families import InjuryFamily
from awen_core.refusals import AgainstTheRules
from awen_core.values import Identifier

Injuries = tuple[InjuryFamily, ...]
Kit = tuple[Gear, ...]

ANYONE = Character(id=Identifier("anyone"), name="Anyone")
"""Stands for whoever is faced, where only their injuries matter, so that foes share the work."""

ALLY = Character(
    id=Identifier("an ally"),
    name="An ally",
    set_aside=SetAside(faces=(1,), allies=(), boons=(), entered=False),
)
"""Stands for those who assist. Their real faces are put in afterwards."""

_DEFENCES = (BoonEffect.BLOCK, BoonEffect.AURAS)
_BONUSES = {
    "place_gear": (GearEffect.PLACE_DIE, BoonEffect.PLACE_DIE),
    "boost_gear": (GearEffect.BOOST, BoonEffect.BOOST),
}


@dataclass(frozen=True, eq=False)
class Stance:
    """One way in which someone rolls, apart from all that changes as a conflict goes on."""

    hand: Hand
    front: Hand
    """As much of the hand as the other side's dice depend on."""
    calls: tuple[Call, ...] = ()
    sphere: Sphere | None = None
    circumstances: tuple[Circumstance, ...] = ()
    uses_gear: bool = False

    def but(self, **changes: object) -> "Stance":
        """The same with changes to the hand, which the other side can see."""
        return replace(self, hand=self.hand.but(**changes), front=self.front.but(**changes))

    def calling(self, calls: tuple[Call, ...]) -> "Stance":
        """The other side sees the calls only of someone for whom `ANYONE` cannot stand."""
        seen = calls if self.front.is_of(self.hand.who) else ()
        return replace(self, calls=calls, front=self.front.but(calls=seen))


@dataclass(frozen=True)
class Scoring:
    """All about a side that bears on counting successes, with nothing to say whose it is."""

    sheet: Character
    hand: Hand
    pool: Pool

    @classmethod
    def of(cls, side: Footing, pool: Pool) -> "Scoring":
        boons = [boon.but(trigger=Trigger()) for boon in side.fired(BoonEffect.MULTIPLIER)]
        character = side.character or ANYONE
        boons += [boon for boon in character.boons if boon.effect in _DEFENCES]
        triggers = [boon.trigger for boon in boons]
        traits = [
            trait
            for trait in character.traits
            if trait.rules.aura
            or trait.rules.backlash_causes
            or any(trait.name in t.traits or trait.affinity == (t.affinity or "") for t in triggers)
        ]
        calls = [call for call in pool.calls if call.name in [trait.name for trait in traits]]
        return cls(
            ANYONE.but(boons=boons, traits=traits),
            Hand(stakes=side.hand.stakes, manner=side.hand.manner, calls=tuple(calls)),
            Pool(boost=pool.boost and Bonus(source="Boost", amount=pool.boost.amount)),
        )


def injuries_stance(family: InjuryFamily, stakes: Stakes, bearer: Character = ANYONE) -> Stance:
    """How a family rolls, against its bearer or a healer."""
    hand = Hand(who=Figure.of(bearer), family=family.name, stakes=stakes)
    return Stance(hand, hand, sphere=family.type)


def placed(
    table: Table, stance: Stance, kit: Kit, facing: Hand, injuries: Injuries, helped: bool
) -> Footing:
    """Where a side stands before it calls. `injuries` are those that it could turn to dice."""
    hand = stance.hand
    if hand.who and not hand.family:
        table.put(table.get(Character, hand.who.id).but(gear=kit))
    if bearer := hand.who if hand.family else facing.who:
        table.put(table.get(Character, bearer.id).but(injuries=injuries))
    help = [HelpRequest(gear=item.id) for item in kit if item.effect is GearEffect.ASSISTANT]
    help += [HelpRequest(ally=ALLY.id)] if helped else []
    record = Record.model_validate(
        {
            "actor": hand.but(help=(*hand.help, *help)),
            "opposition": facing,
            "sphere": stance.sphere,
            "circumstances": stance.circumstances,
        }
    )
    return Footing(table, record, Party.ACTOR)


def best_calls(side: Footing, chosen: Sequence[Call]) -> list[Call]:
    """The most dice from the chosen calls, the other side's injuries and, last, any flasks."""
    free = [call for call in within_reach(side) if call.source in (Source.INJURY, Source.GEAR)]
    return best_of(side, [*chosen, *free])


def equipped(side: Footing, kit: Kit) -> tuple[Footing, Pool]:
    """Take up the first place die and boost that suit the roll, where they beat any boon's."""
    pool = None
    for slot, (effect, boon_effect) in _BONUSES.items():
        to_beat = max((boon.amount for boon in side.fired(boon_effect)), default=0)
        for item in (item for item in kit if item.effect is effect and item.rating > to_beat):
            record = side.record.with_hand(side.party, **{slot: item.id})
            trying = Footing(side.table, record, side.party)
            with suppress(AgainstTheRules):  # A poison is no use in a dodge, nor a salve in a blow.
                side, pool = trying, gather(trying)
                break
    return side, pool or gather(side)
