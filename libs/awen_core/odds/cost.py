"""How long exact odds will take, judged without working them out.

Each term is an amount of work times a rate fitted to timings on one core of a small server, where
the estimate is usually within a factor of two. It assumes that nothing is cached.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple, Self

from awen_core.odds.extras import Extras
from awen_core.odds.pools import Pools, passes, pooled, slot_width
from awen_core.odds.side import Side


def estimated_seconds(actor: Side, opposition: Side) -> float:
    """Roughly the processor time that `exchange_odds` needs."""
    return estimated_table_seconds([actor], [opposition])


def estimated_table_seconds(actors: Sequence[Side], oppositions: Sequence[Side]) -> float:
    """Roughly the processor time that `odds_table` needs, and reading every cell in full."""
    return Workload.of(actors).seconds_against(Workload.of(oppositions))


class Workload(NamedTuple):
    """What one half of a table adds to its cost. It can be judged against many others."""

    sides: int
    outcomes: int
    pools: frozenset[Pools]
    typical: Counter[Pools]
    choosing_help: int

    @classmethod
    def of(cls, sides: Sequence[Side]) -> Self:
        pools = frozenset(pooled(sides))
        outcomes = sum(side.dice + 1 for side in sides)
        return cls(len(sides), outcomes, pools, Counter(map(_typical, pools)), _choosing(pools))

    def seconds_against(self, other: Self) -> float:
        ours, theirs, shared = self.typical, other.typical, self.pools & other.pools
        both = Counter(map(_typical, shared))
        sweeping = _sweeping(ours, theirs) + _sweeping(theirs, ours) - _sweeping(both, both)
        choosing_help = self.choosing_help + other.choosing_help - _choosing(shared)
        fractions = other.sides * self.outcomes + self.sides * other.outcomes
        # Sets have no fixed order, and rounding keeps that from showing in the last digit.
        return round(sweeping + 6e-5 * choosing_help + 1.3e-6 * fractions, 6)


def _choosing(groups: Iterable[Pools]) -> int:
    return sum(pools.extras.breadth**2 for pools in groups)


def _sweeping(leaders: Counter[Pools], trailers: Counter[Pools]) -> float:
    """The seconds for a sweep of each pair. Pools that cost the same are judged once."""
    return sum(leaders[a] * trailers[b] * _one_sweep(a, b) for a, b in product(leaders, trailers))


def _typical(pools: Pools) -> Pools:
    """Pools as costly as these, with the faces forgotten and the helpers' dice evened out."""
    place, helpers, given = pools.extras
    evened = (round(sum(helpers) / len(helpers)),) * len(helpers) if helpers else ()
    return Pools(Extras(place and 1, evened, tuple(range(1, len(given) + 1))), pools.sizes)


@lru_cache(maxsize=4096)
def _one_sweep(leader: Pools, trailer: Pools) -> float:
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
