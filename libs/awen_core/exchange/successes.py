"""From the comparison to the successes that count, in the order of ruling 14."""

from collections.abc import Iterator

from awen_core.catalog.entries import Boon, BoonEffect
from awen_core.exchange.footing import Footing
from awen_core.exchange.record import Pool, Result, Step
from awen_core.exchange.stakes import Outcome


def blocked(injuries: int, block: Boon) -> int:
    return max(injuries - block.amount, min(injuries, block.floor))


def blocks_of(loser: Footing) -> list[Boon]:
    """Steel Defence, which leaves at least one injury, comes before Chill Fortitude (ruling 22)."""
    if loser.facing.hand.stakes.outcome is not Outcome.INJURE:
        return []
    return sorted(loser.fired(BoonEffect.BLOCK), key=lambda boon: -boon.floor)


def count_successes(winner: Footing, pool: Pool, margin: int) -> Result:
    spread = any(block.spreads for block in blocks_of(winner.facing))
    steps = tuple(_steps(winner, pool, margin))
    return Result(winner=winner.party, margin=margin, steps=steps, spread=spread)


def _steps(winner: Footing, pool: Pool, successes: int) -> Iterator[Step]:
    loser = winner.facing
    if pool.boost:
        successes += pool.boost.amount
        yield Step.of(pool.boost, party=winner.party, successes=successes, boon=not pool.boost.gear)
    for boon in winner.fired(BoonEffect.MULTIPLIER)[:1]:
        successes *= boon.amount
        yield Step(party=winner.party, source=boon.name, successes=successes)
    for block in blocks_of(loser):
        successes = blocked(successes, block)
        yield Step(party=loser.party, source=block.name, successes=successes)
    shrugged_off = any(loser.is_immune_to(trait.name) for trait in winner.called)
    immunity = loser.character and loser.character.boon(BoonEffect.AURAS)
    if immunity and shrugged_off and winner.hand.stakes.outcome is Outcome.INJURE:
        yield Step(party=loser.party, source=immunity.name, successes=0)
