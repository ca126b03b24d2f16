"""Spending outside a roll, and buying at the standard price."""

from enum import auto
from typing import Annotated

from pydantic import Field

from awen_core.campaign.table import Table
from awen_core.edge.character import EdgeCharacter, require_able, require_played
from awen_core.edge.commands import EdgeMove
from awen_core.edge.lines import MAX_LINES, EdgeAsset, EdgeAttribute, added
from awen_core.edge.throws import Amount, Positive
from awen_core.edge.wealth import TIERS, EdgeStaple, Tier, Vinmarh, is_negligible, staple_named
from awen_core.refusals import AgainstTheRules
from awen_core.values import Id, Name, Value, Word


class EdgeOutlay(Value):
    """Edge spent from an advantage, a disadvantage or a wound."""

    pool: Name
    """The pool."""
    edge: Positive = 1
    """How much."""


Outlays = Annotated[tuple[EdgeOutlay, ...], Field(max_length=MAX_LINES)]


def pay(character: EdgeCharacter, outlays: Outlays) -> EdgeCharacter:
    for outlay in outlays:
        character = character.spending_from(outlay.pool, outlay.edge)
    return character


class EdgeSpend(EdgeMove):
    """Spend from a sheet, for whatever the table has agreed."""

    character: Id
    """Who spends."""
    endurance: Amount = 0
    """Endurance edge."""
    ego: Amount = 0
    """Ego edge."""
    focus: Amount = 0
    """Focus edge."""
    resources: Amount = 0
    """Resources edge."""
    willpower: Amount = 0
    """Willpower, the temporary kind first."""
    vinmarh: Vinmarh = 0
    """Vinmarh."""
    pools: Outlays = ()
    """Edge from pools. Outside a roll, only the GM can spend a disadvantage or a wound."""

    def apply(self, table: Table) -> EdgeCharacter:
        character = require_able(require_played(table, self.character))
        if any(character.pool(outlay.pool).is_negative for outlay in self.pools):
            table.require_guide("spend a disadvantage or a wound outside a roll")
        character = pay(character, self.pools)
        for attribute in EdgeAttribute:
            character = character.spending_edge(attribute, getattr(self, attribute))
        return table.put(
            character.spending_willpower(self.willpower).spending_vinmarh(self.vinmarh)
        )


class EdgePayment(Word):
    """How an asset is paid for. Only the GM can waive a cost that is not negligible already."""

    VINMARH = auto()
    RESOURCES_EDGE = auto()
    NEGLIGIBLE = auto()


class EdgeBuyAsset(EdgeMove):
    """Buy an asset at its tier's standard price, or for nothing if it is negligible to them."""

    character: Id
    """Who buys."""
    name: Name
    """The asset."""
    tier: Tier
    """Its tier."""
    staple: EdgeStaple | None = None
    """Whether it is meagre food or necessities, if its name is not just that. Up to tier 1."""
    payment: EdgePayment | None = None
    """By default Vinmarh, or Resources edge at the tiers with no price in Vinmarh."""

    def apply(self, table: Table) -> EdgeCharacter:
        buyer = require_able(require_played(table, self.character))
        if not is_negligible(buyer.wealth, self.tier, self.staple or staple_named(self.name)):
            buyer = self._paid(table, buyer)
        return table.put(buyer.but(assets=added(buyer.assets, EdgeAsset.of(self))))

    def _paid(self, table: Table, buyer: EdgeCharacter) -> EdgeCharacter:
        vinmarh, edge = TIERS[self.tier].price_vinmarh, TIERS[self.tier].price_edge
        if self.payment is EdgePayment.NEGLIGIBLE:
            table.require_guide("call a cost negligible")
            return buyer
        if vinmarh and self.payment is not EdgePayment.RESOURCES_EDGE:
            return buyer.spending_vinmarh(vinmarh)
        if edge and self.payment is not EdgePayment.VINMARH:
            return buyer.spending_edge(EdgeAttribute.RESOURCES, edge)
        price = f"{vinmarh} Vinmarh" if vinmarh else f"{edge} Resources edge"
        raise AgainstTheRules(f"An asset of tier {self.tier} can only be paid for with {price}.")
