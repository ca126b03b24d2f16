"""How long exact odds will take, estimated without working them out.

Each term is an amount of work times a rate fitted to timings on one core of a small server, where
the estimate is usually within a factor of two, and too high for the largest hands. It assumes that
nothing is cached.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product
from sys import getsizeof
from typing import NamedTuple, Self

from awen_core.caching import sized_cache
from awen_core.odds.extras import Extras
from awen_core.odds.pools import Pools, group_sides, passes, slot_width
from awen_core.odds.side import Side


def estimated_seconds(actor: Side, opposition: Side) -> float:
    """Roughly the processor time that `exchange_odds` needs."""
    return estimated_table_seconds([actor], [opposition])


def estimated_table_seconds(actors: Sequence[Side], oppositions: Sequence[Side]) -> float:
    """Roughly the processor time that `odds_table` needs, and reading every cell in full."""
    return Workload.of(actors).seconds_against(Workload.of(oppositions))


class Workload(NamedTuple):
    """What the actors, or the oppositions, add to the cost of a table."""

    sides: int
    outcomes: int
    pools: frozenset[Pools]
    typical: Counter[Pools]
    help_work: int

    @classmethod
    def of(cls, sides: Sequence[Side]) -> Self:
        pools = frozenset(group_sides(sides))
        outcomes = sum(side.dice + 1 for side in sides)
        return cls(len(sides), outcomes, pools, Counter(map(_typical, pools)), _help_work(pools))

    def seconds_against(self, other: Self) -> float:
        ours, theirs, shared = self.typical, other.typical, self.pools & other.pools
        both = Counter(map(_typical, shared))
        sweeps = _all_sweeps(ours, theirs) + _all_sweeps(theirs, ours) - _all_sweeps(both, both)
        help_work = self.help_work + other.help_work - _help_work(shared)
        fractions = other.sides * self.outcomes + self.sides * other.outcomes
        # Sets have no fixed order, and rounding keeps that from showing in the last digit.
        return round(sweeps + 6e-5 * help_work + 1.3e-6 * fractions, 6)


def _help_work(groups: Iterable[Pools]) -> int:
    return sum(pools.extras.breadth**2 for pools in groups)


def _all_sweeps(leaders: Counter[Pools], trailers: Counter[Pools]) -> float:
    """The seconds for a sweep of each pair. Pools that cost the same are estimated once."""
    pairs = product(leaders, trailers)
    return sum(leaders[a] * trailers[b] * sweep_seconds(a, b) for a, b in pairs)


def _typical(pools: Pools) -> Pools:
    """Pools as costly as these, with the faces forgotten and the helpers' dice evened out."""
    place, helpers, given = pools.extras
    evened = (round(sum(helpers) / len(helpers)),) * len(helpers) if helpers else ()
    return Pools(Extras(place and 1, evened, tuple(range(1, len(given) + 1))), pools.sizes)


def _pools_bytes(_: float, *both: Pools) -> int:
    return sum(400 + getsizeof(pools.sizes) for pools in both)


@sized_cache(2_000_000, _pools_bytes)
def sweep_seconds(leader: Pools, trailer: Pools) -> float:
    length = leader.largest_hand + 1
    lines = min(length, trailer.largest_hand + 1)
    counts = lines * (length - lines / 2)
    width = slot_width(leader, trailer)
    # The paths of the extra dice are at their full breadth for only some of the faces.
    grids: float = (leader.extras.breadth * trailer.extras.breadth) ** 0.8
    looping = len(passes(leader, trailer)) * grids * (3e-5 * lines + 2.6e-6 * counts)
    adding = grids * counts * lines * width * (3.8e-11 * length + 3e-10)
    scoring = len(trailer.sizes) * width * (8e-11 * grids * lines**3 + 4e-11 * length**3)
    return 2e-4 + looping + adding + scoring
