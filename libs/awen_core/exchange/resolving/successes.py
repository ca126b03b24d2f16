"""How a comparison becomes successes, in the order of ruling 14.

This is the only description of it. The roll, live odds, advice and the simulator all read it.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from awen_core.catalog.entries import BoonEffect
from awen_core.exchange.hands.pools import as_side
from awen_core.exchange.record.sides import ExchangeSide
from awen_core.exchange.record.state import Bonus, Party, Pool, RollResult, ScoringStep
from awen_core.odds import Odds, Side

OddsFunction = Callable[[Side, Side], Odds]
"""Works out the odds of a comparison. A service passes one that keeps count of the cost."""


class Modifier(NamedTuple):
    """One thing that changes a winner's successes."""

    party: Party
    source: str
    effect: BoonEffect
    amount: int = 0
    floor: int = 0
    is_boon: bool = True

    def apply(self, successes: int) -> int:
        match self.effect:
            case BoonEffect.BOOST:
                return successes + self.amount
            case BoonEffect.MULTIPLIER:
                return successes * self.amount
            case BoonEffect.BLOCK:
                return max(successes - self.amount, min(successes, self.floor))
        return 0  # A Sigilite's immunity.


@dataclass(frozen=True)
class Scoring:
    """What one side's margin comes to, should it win."""

    winner: Party
    modifiers: tuple[Modifier, ...]
    spread: bool

    def result(self, margin: int) -> RollResult:
        steps, successes = [], margin
        for each in self.modifiers:
            successes = each.apply(successes)
            steps.append(
                ScoringStep(
                    party=each.party, source=each.source, successes=successes, boon=each.is_boon
                )
            )
        return RollResult(winner=self.winner, margin=margin, steps=tuple(steps), spread=self.spread)

    def successes(self, margin: int) -> int:
        return self.result(margin).successes


def scoring_of(winner: ExchangeSide, boost: Bonus | None) -> Scoring:
    """`boost` is the one in the winner's pool."""
    blocks = winner.facing.fired(BoonEffect.BLOCK) if winner.hand.stakes.harm else []
    spread = any(block.spreads for block in blocks)
    return Scoring(winner.party, (*_gains(winner, boost), *_losses(winner)), spread)


def _gains(winner: ExchangeSide, boost: Bonus | None) -> Iterator[Modifier]:
    if boost:
        is_boon = not boost.gear
        yield Modifier(winner.party, boost.source, BoonEffect.BOOST, boost.amount, is_boon=is_boon)
    for boon in winner.fired(BoonEffect.MULTIPLIER)[:1]:
        yield Modifier(winner.party, boon.name, boon.effect, boon.amount)


def _losses(winner: ExchangeSide) -> Iterator[Modifier]:
    """Steel Defence, which leaves at least one injury, comes before Chill Fortitude (ruling 22)."""
    loser = winner.facing
    if not (winner.hand.stakes.harm and loser.character):
        return
    for block in sorted(loser.fired(BoonEffect.BLOCK), key=lambda boon: -boon.floor):
        yield Modifier(loser.party, block.name, block.effect, block.amount, block.floor)
    immunity = loser.character.boon(BoonEffect.AURAS)
    if immunity and any(loser.is_immune_to(trait.name) for trait in winner.called):
        yield Modifier(loser.party, immunity.name, immunity.effect)


def odds_of(side: ExchangeSide, ours: Pool, theirs: Pool, odds_for: OddsFunction) -> Odds:
    """The exact odds of rolling two pools, seen from `side`, in the successes that would count."""
    won, lost = scoring_of(side, ours.boost), scoring_of(side.facing, theirs.boost)
    return odds_for(as_side(ours), as_side(theirs)).scored(won.successes, lost.successes)
