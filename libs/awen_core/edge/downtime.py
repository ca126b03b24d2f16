"""The ten downtime actions. Each adds its ticks to the tally on the sheet."""

from abc import abstractmethod
from typing import ClassVar

from awen_core.campaign.regions import Place, check_place
from awen_core.campaign.table import Table
from awen_core.edge.character import EdgeCharacter, require_able, require_played
from awen_core.edge.clocks import EdgeClock
from awen_core.edge.commands import EdgeMove
from awen_core.edge.lines import (
    EdgeAsset,
    EdgeAttribute,
    EdgeEntry,
    EdgeEntryKind,
    EdgePoolKind,
    added,
    named,
    without,
    written,
)
from awen_core.edge.throws import Positive
from awen_core.edge.wealth import TIERS, TOP_TIER, Tier, Vinmarh
from awen_core.refusals import AgainstTheRules, InvalidInput
from awen_core.values import Id, Name, Text


class Downtime(EdgeMove):
    called: ClassVar[str]
    takes: ClassVar[tuple[int, ...]]

    character: Id
    """Whose downtime it is."""

    def apply(self, table: Table) -> EdgeCharacter:
        character = require_able(require_played(table, self.character))
        if character.pending_harm:
            raise AgainstTheRules(
                f"{character.name} has harm waiting. The GM must settle it first."
            )
        ticks = character.downtime_ticks + self.takes[self.takes_longer()]
        return table.put(self.done(table, character).but(downtime_ticks=ticks))

    def takes_longer(self) -> bool:
        return False

    @abstractmethod
    def done(self, table: Table, character: EdgeCharacter) -> EdgeCharacter: ...


def _refreshed(character: EdgeCharacter) -> EdgeCharacter:
    tracks = {str(attribute): character.track(attribute).restored() for attribute in EdgeAttribute}
    return character.but(pools=[pool.restored() for pool in character.pools], **tracks)


class EdgeRest(Downtime):
    """Rest, for 1 tick. Every attribute and pool refills, wounds too, and 1 willpower returns."""

    called = "Rest"
    takes = (1,)

    def done(self, table: Table, character: EdgeCharacter) -> EdgeCharacter:
        return _refreshed(character).but(willpower=character.willpower.restored(1))


class EdgeHeal(Downtime):
    """Heal, for 2 ticks. Edge and willpower refill, wounds go, and one scar is reduced."""

    called = "Heal"
    takes = (2,)

    scar: Name | None = None
    """The scar to reduce. It may be left out if they have one or none."""

    def done(self, table: Table, character: EdgeCharacter) -> EdgeCharacter:
        character = _refreshed(character)
        return character.but(
            willpower=character.willpower.restored(),
            pools=[pool for pool in character.pools if pool.kind is not EdgePoolKind.WOUND],
            entries=self._scar_reduced(character),
        )

    def _scar_reduced(self, character: EdgeCharacter) -> tuple[EdgeEntry, ...]:
        scars = [entry for entry in character.entries if entry.kind is EdgeEntryKind.SCAR]
        if self.scar:
            scars = [named(self.scar, scars, f"among {character.name}'s scars")]
        if len(scars) > 1:
            raise InvalidInput("Say which scar to reduce.", [scar.name for scar in scars])
        if scars and scars[0].rating > 1:
            return written(character.entries, scars[0].but(rating=scars[0].rating - 1))
        return without(character.entries, *scars)


class EdgeAdvanceProject(Downtime):
    """Advance Project, for 1 tick. A project is a clock that belongs to a character."""

    called = "Advance Project"
    takes = (1,)

    clock: Id
    """The project, which may be someone else's. The GM can name any clock."""
    progress: Positive = 1
    """The ticks to put on it. Only the GM can give more than 1."""

    def done(self, table: Table, character: EdgeCharacter) -> EdgeCharacter:
        clock = table.get(EdgeClock, self.clock)
        if self.progress > 1 or not clock.character:
            table.require_guide("give more than 1 tick, or advance a clock that is no project")
        table.put(clock.ticked(self.progress))
        return character


class EdgeTravel(Downtime):
    """Travel, for 1 tick, or 2 if the journey lasts at least a week."""

    called = "Travel"
    takes = (1, 2)

    to: Place | None = None
    """Where they arrive, if it is on the map."""
    week_or_more: bool = False
    """Whether the journey lasts at least a week."""

    def takes_longer(self) -> bool:
        return self.week_or_more

    def done(self, table: Table, character: EdgeCharacter) -> EdgeCharacter:
        return character.but(place=check_place(table, self.to))


class EdgeMarshalAlly(Downtime):
    """Marshal Ally, for no ticks. The quest stays on the sheet until the GM gives its result."""

    called = "Marshal Ally"
    takes = (0,)

    allies: Name
    """Who is sent."""
    quest: Text
    """What they are to do."""

    def done(self, table: Table, character: EdgeCharacter) -> EdgeCharacter:
        quest = EdgeEntry(name=self.allies, kind=EdgeEntryKind.QUEST, description=self.quest)
        return character.with_entries(quest)


class EdgeGatherAsset(Downtime):
    """Gather Asset, for 1 tick: goods or a service of their own tier or below, at no cost."""

    called = "Gather Asset"
    takes = (1,)

    name: Name
    """The asset."""
    tier: Tier
    """Its tier."""

    def done(self, table: Table, character: EdgeCharacter) -> EdgeCharacter:
        if self.tier > character.wealth:
            raise AgainstTheRules(
                f"{character.name} has Wealth {character.wealth}, so cannot gather an asset of "
                f"tier {self.tier}. They can buy one."
            )
        return character.but(assets=added(character.assets, EdgeAsset.of(self)))


class EdgeLiquidateAsset(Downtime):
    """Liquidate Asset, at once or for 1 tick. The GM sends it, naming the price."""

    called = "Liquidate Asset"
    takes = (0, 1)

    asset: Name
    """What is sold."""
    price: Vinmarh
    """What it fetches."""
    take_time: bool = False
    """Whether they spend a tick to get a better price."""

    def takes_longer(self) -> bool:
        return self.take_time

    def done(self, table: Table, character: EdgeCharacter) -> EdgeCharacter:
        table.require_guide("name the price of a sale")
        kept = without(character.assets, character.asset(self.asset))
        return character.but(assets=kept, vinmarh=character.vinmarh + self.price)


class EdgeEarnVinmarh(Downtime):
    """Earn Vinmarh, for 1 tick: at most their tier's standard price, so none below Wealth 2."""

    called = "Earn Vinmarh"
    takes = (1,)

    vinmarh: Vinmarh | None = None
    """What the work pays, if less than the most."""

    def done(self, table: Table, character: EdgeCharacter) -> EdgeCharacter:
        most = TIERS[character.wealth].price_vinmarh or 0
        earned = most if self.vinmarh is None else self.vinmarh
        if earned > most:
            raise AgainstTheRules(f"At Wealth {character.wealth}, work pays up to {most} Vinmarh.")
        return character.but(vinmarh=character.vinmarh + earned)


class EdgeConsolidateWealth(Downtime):
    """Consolidate Wealth, for 1 tick: go up a tier. The GM sends it, naming the price."""

    called = "Consolidate Wealth"
    takes = (1,)

    price: Vinmarh
    """The Vinmarh invested."""

    def done(self, table: Table, character: EdgeCharacter) -> EdgeCharacter:
        table.require_guide("name the price of a tier of Wealth")
        if character.wealth == TOP_TIER:
            raise AgainstTheRules(f"{character.name} is already at the highest tier of Wealth.")
        return character.spending_vinmarh(self.price).but(wealth=character.wealth + 1)


class EdgeTrain(Downtime):
    """Train, for 3 ticks: learn an advancement or a somnus."""

    called = "Train"
    takes = (3,)

    name: Name
    """What is learnt."""
    description: Text = ""
    """What it does."""
    somnus: bool = False
    """Whether it is a somnus, rather than an advancement of their archetype."""

    def done(self, table: Table, character: EdgeCharacter) -> EdgeCharacter:
        kind = EdgeEntryKind.SOMNUS if self.somnus else EdgeEntryKind.ADVANCEMENT
        return character.with_entries(EdgeEntry.of(self, kind=kind))


DOWNTIME: tuple[type[Downtime], ...] = tuple(Downtime.__subclasses__())
