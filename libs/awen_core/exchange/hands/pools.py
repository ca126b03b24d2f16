"""Gathering one side's dice, and throwing them (rulings 6, 10 and 11)."""

from awen_core.catalog.costs import GearEffect
from awen_core.catalog.entries import BoonEffect, Sphere
from awen_core.catalog.mechanics import Preparation
from awen_core.characters.gear import Gear
from awen_core.dice import Dice, ScriptedDice
from awen_core.exchange.hands.best_help import best_help
from awen_core.exchange.hands.calling import validate_calls
from awen_core.exchange.hands.helpers import helpers_of
from awen_core.exchange.record.calls import Source
from awen_core.exchange.record.sides import ExchangeSide
from awen_core.exchange.record.stakes import Outcome
from awen_core.exchange.record.state import Bonus, Entry, Helper, Pool
from awen_core.names import listed
from awen_core.odds import Side
from awen_core.refusals import AgainstTheRules, InvalidInput

_USES = {
    Preparation.POISON: (Outcome.INJURE, (Sphere.PHYSICAL,), "wounding"),
    Preparation.COATING: (Outcome.INJURE, (Sphere.PHYSICAL,), "a physical attack"),
    Preparation.SALVE: (Outcome.HEAL, (Sphere.PHYSICAL,), "healing the body"),
    Preparation.POTION: (Outcome.HEAL, (Sphere.MENTAL, Sphere.SPIRITUAL), "healing mind or spirit"),
}


def gather(side: ExchangeSide) -> Pool:
    """All that the side would roll now. Refuses anything in it that is not legal."""
    calls, help = validate_calls(side), helpers_of(side)
    place = _bonus(side, side.hand.place_gear, GearEffect.PLACE_DIE, BoonEffect.PLACE_DIE)
    boost = _bonus(side, side.hand.boost_gear, GearEffect.BOOST, BoonEffect.BOOST)
    return Pool(
        calls=tuple(calls),
        dice=side.threat + len(calls),
        place=place,
        boost=boost,
        help=tuple(help),
        boons=_boons(side, place, help),
    )


def _boons(side: ExchangeSide, place: Bonus | None, help: list[Helper]) -> tuple[str, ...]:
    """Those that shape the hand. Boosts and blocks are named when successes are counted."""
    named = [helper.name for helper in help if side.hand.is_of(helper.who)]
    if place and not place.gear:
        named.append(place.source)
    if any(call.source is Source.OATH for call in side.hand.calls):
        named += [boon.name for boon in side.fired(BoonEffect.OATH)]
    if any(trait.rules.aura for trait in side.called):
        named += [boon.name for boon in side.fired(BoonEffect.AURAS)]
    own = side.character.boons if side.character else ()
    return tuple(boon.name for boon in own if boon.name in named)


def _bonus(
    side: ExchangeSide, chosen: str | None, gear: GearEffect, boon: BoonEffect
) -> Bonus | None:
    """One a roll: the gear that was chosen, or else the best boon that fires."""
    if chosen:
        item = side.gear(chosen, gear)
        _check_use(side, item)
        return Bonus.of(item, source=item.name, amount=item.rating, gear=item.id)
    fired = side.fired(boon)
    return Bonus(source=fired[0].name, amount=fired[0].amount) if fired else None


def _check_use(side: ExchangeSide, item: Gear) -> None:
    if item.preparation in _USES:
        outcome, types, purpose = _USES[item.preparation]
        if side.stakes_on(outcome) not in types:
            raise AgainstTheRules(f"{item.name} is a {item.preparation}, which is for {purpose}.")


def as_side(pool: Pool) -> Side:
    """The pool's dice, as the odds see them. Its boost is a part of its `Scoring`."""
    return Side(
        dice=pool.dice,
        place=pool.place.amount if pool.place else None,
        helpers=[helper.dice for helper in pool.help if helper.dice],
        given=[helper.gives for helper in pool.help if helper.gives and not helper.dice],
    )


def throw(pool: Pool, dice: Dice) -> Pool:
    """Roll the hand, and then each helper who rolls with it."""
    rolled = dice.roll(pool.dice)
    if not pool.help:
        return pool.but(rolled=rolled)
    hands = [dice.roll(helper.dice) for helper in pool.help]
    help = [
        helper.but(rolled=hand, gives=gives) if helper.dice else helper
        for helper, hand, gives in zip(
            pool.help, hands, best_help(hands, as_side(pool).given), strict=True
        )
    ]
    return pool.but(rolled=rolled, help=help)


def entered_dice(pool: Pool, entry: Entry) -> Dice:
    """The table's own faces, once it is clear that they are the right number."""
    if len(entry.faces) != pool.dice:
        raise InvalidInput(f"This side holds {pool.dice} dice, not {len(entry.faces)}.")
    rolling = [helper for helper in pool.help if helper.dice]
    if [len(faces) for faces in entry.helpers] != [helper.dice for helper in rolling]:
        wanted = listed(f"{helper.dice} dice" for helper in rolling) or "no dice"
        raise InvalidInput(
            f"Give a list of faces for each helper who rolls. Here that is {wanted}."
        )
    return ScriptedDice(face for faces in (entry.faces, *entry.helpers) for face in faces)
