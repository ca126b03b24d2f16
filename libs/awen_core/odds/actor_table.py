"""The actor's half of a table of odds, for a large table that is worked out a few rows at a time.

The actor's losses are the rolls that are neither wins nor dead heats, so this needs half the sweeps
of `odds_table`. It also keeps its sweeps for the rows that come next.
"""

from collections.abc import Collection, Sequence
from itertools import product

from awen_core.caching import sized_cache
from awen_core.odds.chances import boosted
from awen_core.odds.cost import sweep_seconds
from awen_core.odds.pools import Pools, group_sides, slot_width
from awen_core.odds.side import Side
from awen_core.odds.sweep import Rolls, count_rolls

KEPT_BYTES = 32_000_000

_MOST_EXTRA_WORK = 8


def actor_table(
    actors: Sequence[Side], oppositions: Sequence[Side], nearby_dice: Collection[int] = ()
) -> list[list[tuple[int, ...]]]:
    """For each pairing, the actor's rolls by successes, with a loss as 0. Empty if all tie.

    `nearby_dice` are the actor's dice in the rows around these. One sweep can serve them all.
    """
    table: list[list[tuple[int, ...]]] = [[()] * len(oppositions) for _ in actors]
    groups = product(group_sides(actors).items(), group_sides(oppositions).items())
    for (ours, rows), (theirs, columns) in groups:
        wider = ours._replace(sizes=tuple(sorted({*ours.sizes, *nearby_dice})))
        is_cheap = sweep_seconds(wider, theirs) <= _MOST_EXTRA_WORK * sweep_seconds(ours, theirs)
        rolls = _kept_rolls(wider, theirs) if is_cheap else _rolls(ours, theirs)
        helpers = sum(ours.extras.helpers + theirs.extras.helpers)
        for i, j in product(rows, columns):
            sizes = actors[i].dice, oppositions[j].dice
            if decided := 6 ** (sum(sizes) + helpers) - rolls.dead_heats.get(sizes, 0):
                won = boosted(rolls.wins[sizes], actors[i].boost)
                table[i][j] = (decided - sum(won), *won[1:])
    return table


def kept_bytes(leader: Pools, trailer: Pools) -> int:
    """The most memory that the counts of one sweep take."""
    counts = sum(dice + leader.extras.most + 1 for dice in leader.sizes)
    count_bytes = 40 + slot_width(leader, trailer) // 7
    return len(trailer.sizes) * (300 * len(leader.sizes) + counts * count_bytes)


def _rolls(leader: Pools, trailer: Pools) -> Rolls:
    return count_rolls(leader, trailer, dead_heats=True)


_kept_rolls = sized_cache(KEPT_BYTES, lambda _, *both: kept_bytes(*both))(_rolls)
