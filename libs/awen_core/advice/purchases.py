"""Which purchase within a budget adds most to a roll."""

from collections.abc import Iterator
from contextlib import suppress
from enum import auto
from functools import cache
from itertools import product

from awen_core.advice.rolls import (
    PlannedRoll,
    Prospect,
    RollQuestion,
    plan_roll,
    prospect_of,
)
from awen_core.advice.visible_state import visible_copy
from awen_core.campaign.table import Table
from awen_core.catalog.catalog import book
from awen_core.catalog.costs import Durability, GearEffect
from awen_core.catalog.mechanics import Preparation
from awen_core.characters.character import Character
from awen_core.characters.gear import GearSpec
from awen_core.characters.outfitting import with_gear
from awen_core.characters.wealth import Wealth
from awen_core.exchange.record.state import HelpRequest
from awen_core.exchange.resolving.successes import OddsFunction
from awen_core.odds import exchange_odds
from awen_core.refusals import AgainstTheRules
from awen_core.values import Value, Word

_RATINGS = range(1, 6)
_NAME = "The purchase in mind"


class Aim(Word):
    """What a purchase is to raise: the chance of winning, or the mean successes."""

    CHANCE = auto()
    SUCCESSES = auto()


class Purchase(Value):
    """Something to buy, and how the roll would go with it."""

    effect: GearEffect
    """What it does."""
    durability: Durability
    """What use does to it."""
    rating: int
    """Its rating."""
    preparation: Preparation | None
    """FLASK, for gear that is called as a trait."""
    price: int
    """What it costs."""
    after: Prospect
    """The roll with it."""


class PurchaseAdvice(Value):
    """What is worth buying for a roll."""

    budget: int
    """The wealth that was allowed."""
    before: Prospect
    """The roll as it stands."""
    purchases: tuple[Purchase, ...]
    """Each single purchase that would improve it, best first, and cheapest first among equals."""


class PurchaseQuestion(RollQuestion):
    """What should a character buy for a roll?"""

    budget: Wealth | None = None
    """The most to spend. By default, all of the character's wealth."""
    durability: Durability = Durability.ONE_USE
    """How long the purchase is to last. For a single roll, one use is never dearer."""
    aim: Aim = Aim.CHANCE
    """What to rank by. The other breaks ties."""


def best_purchases(
    table: Table, question: PurchaseQuestion, odds_for: OddsFunction = exchange_odds
) -> PurchaseAdvice:
    roll, against, odds_for = question.roll, question.against, cache(odds_for)
    question.check_known(table)
    before = prospect_of(plan_roll(visible_copy(table), roll, against), odds_for)
    buyer = table.get(Character, roll.character)
    budget = buyer.wealth if question.budget is None else question.budget
    purchases = []
    for gear in _on_sale(question.durability):
        price = book().price(gear.effect, gear.durability, gear.rating)
        if price <= budget:
            with suppress(AgainstTheRules):  # A Duellist takes no help, for one.
                supposed = visible_copy(table)
                supposed.put(with_gear(supposed, buyer, gear))
                after = prospect_of(plan_roll(supposed, _using(roll, gear), against), odds_for)
                purchases.append(Purchase.of(gear, price=price, after=after))

    def merit(prospect: Prospect) -> tuple[float, ...]:
        return (prospect.chance, prospect.mean)[:: 1 if question.aim is Aim.CHANCE else -1]

    gains = [purchase for purchase in purchases if merit(purchase.after) > merit(before)]
    gains.sort(key=lambda purchase: (merit(purchase.after), -purchase.price), reverse=True)
    return PurchaseAdvice(budget=budget, before=before, purchases=tuple(gains))


def _on_sale(durability: Durability) -> Iterator[GearSpec]:
    for effect, rating in product(GearEffect, _RATINGS):
        flask = Preparation.FLASK if effect is GearEffect.TRAIT else None
        if durability is Durability.ONE_USE or not flask:
            yield GearSpec(
                name=_NAME, effect=effect, durability=durability, rating=rating, preparation=flask
            )


def _using(roll: PlannedRoll, gear: GearSpec) -> PlannedRoll:
    """A place die or a boost takes the place of the one that the roll had (ruling 11)."""
    uses: dict[GearEffect, dict[str, object]] = {
        GearEffect.PLACE_DIE: {"place": gear.name},
        GearEffect.BOOST: {"boost": gear.name},
        GearEffect.ASSISTANT: {"help": (*roll.help, HelpRequest(gear=gear.name))},
        GearEffect.TRAIT: {"calls": (*roll.calls, gear.name)},
    }
    return roll.model_copy(update=uses[gear.effect])
