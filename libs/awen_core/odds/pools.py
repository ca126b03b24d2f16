"""The sides that one sweep serves, and the memory that the sweep needs."""

from collections.abc import Sequence
from typing import NamedTuple

from awen_core.odds.extras import Extras
from awen_core.odds.side import Side

BYTES_IN_A_PASS = 100_000_000


class Pools(NamedTuple):
    """Sides that differ only in their dice in hand and their boosts."""

    extras: Extras
    sizes: tuple[int, ...]
    """Each number of dice in hand, smallest first."""

    @property
    def largest_hand(self) -> int:
        """The most dice that any of these sides can bring to the comparison."""
        return self.sizes[-1] + self.extras.most


def group_sides(sides: Sequence[Side]) -> dict[Pools, list[int]]:
    """The sides in as few groups as can be, each with the positions of its members."""
    members: dict[Extras, list[int]] = {}
    for position, side in enumerate(sides):
        members.setdefault(Extras.of(side), []).append(position)
    return {
        Pools(extras, tuple(sorted({sides[position].dice for position in positions}))): positions
        for extras, positions in members.items()
    }


def slot_width(leader: Pools, trailer: Pools) -> int:
    """Enough bits to count every roll of both sides."""
    helpers = sum(leader.extras.helpers + trailer.extras.helpers)
    rolls: int = 6 ** (leader.sizes[-1] + trailer.sizes[-1] + helpers)
    return rolls.bit_length()


def passes(leader: Pools, trailer: Pools) -> list[range]:
    """The starts that a streak can have, in runs that each fit in memory.

    It takes dozens of dice and several helpers on both sides to need more than one run.
    """
    ours = leader.largest_hand + 1
    starts = min(ours, trailer.largest_hand + 1)
    slot_bytes = leader.extras.breadth * trailer.extras.breadth * slot_width(leader, trailer) // 8
    if (starts * ours) ** 2 * slot_bytes <= BYTES_IN_A_PASS:
        return [range(starts)]
    runs, first, used = [], 0, 0
    for start in range(starts):
        needed = (starts - start) * (2 * ours - starts - start) // 2 * slot_bytes
        if used and used + needed > BYTES_IN_A_PASS:
            runs.append(range(first, start))
            first, used = start, 0
        used += needed
    return [*runs, range(first, starts)]
