"""The `odds_table` job: exact odds for every pairing of the listed values."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, product
from math import prod
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field

from awen_core.jobs.odds_rows import OddsRow, figures_json, long_csv, side_json, wide_csv
from awen_core.jobs.rows import RowsJob
from awen_core.jobs.spec import PART_SECONDS, Part
from awen_core.odds import MAX_BOOST, MAX_DICE, MAX_HELPERS, Side
from awen_core.odds.actor_table import KEPT_BYTES, actor_table, kept_bytes
from awen_core.odds.cost import Workload
from awen_core.odds.pools import Pools, group_sides
from awen_core.odds.report import Face, HelperDice
from awen_core.refusals import TooCostly, TooLarge
from awen_core.values import Value

MAX_VALUES = 200
MAX_SIDES = 5_000
MAX_CELLS = 250_000
MAX_SECONDS = 3_600
MAX_PART_SECONDS = 120

_PART_CELLS = 4_000
_ENOUGH_PARTS = 128
_SECONDS_A_ROW = 15e-6
# Estimates assume that no sweep is kept, so a part usually takes far less than this.
_PART_SECONDS = 3 * PART_SECONDS

Pool = Annotated[int, Field(ge=0, le=MAX_DICE)]
Helpers = Annotated[tuple[HelperDice, ...], Field(max_length=MAX_HELPERS)]
Boost = Annotated[int, Field(ge=0, le=MAX_BOOST)]


def _values(*default: object) -> Any:
    return Field(default or ..., min_length=1, max_length=MAX_VALUES)


class OddsRanges(Value):
    """The values that an odds table ranges over. In its rows, later fields vary faster."""

    dice: tuple[Pool, ...] = _values()
    """The actor's dice in hand."""
    place: tuple[Face | None, ...] = _values(None)
    """Faces of the actor's place die, with null for no place die."""
    helpers: tuple[Helpers, ...] = _values(())
    """Groups of helpers for the actor, each a list of their dice: [[], [2], [2, 1]]."""
    boost: tuple[Boost, ...] = _values(0)
    """Successes added if the actor wins."""
    against: tuple[Pool, ...] = _values()
    """The opposition's dice in hand."""
    against_place: tuple[Face | None, ...] = _values(None)
    """Faces of the opposition's place die, with null for no place die."""
    against_helpers: tuple[Helpers, ...] = _values(())
    """Groups of helpers for the opposition, each a list of their dice."""
    against_boost: tuple[Boost, ...] = _values(0)
    """Successes added if the opposition wins."""


class _Axis(NamedTuple):
    """Every side that one half of the table ranges over."""

    dice: Sequence[int]
    place: Sequence[int | None]
    helpers: Sequence[tuple[int, ...]]
    boost: Sequence[int]

    @property
    def size(self) -> int:
        return prod(map(len, self))

    @property
    def groups(self) -> int:
        """How many sweeps it needs against one side."""
        return len(self.place) * len(self.helpers)

    def largest_pools(self) -> Pools:
        place, helpers = max(self.place, key=bool), max(self.helpers, key=sum)
        [pools] = group_sides([Side(dice, place, helpers) for dice in self.dice])
        return pools

    def sides(self, start: int = 0, stop: int | None = None) -> list[Side]:
        every = product(self.dice, self.place, self.helpers, self.boost)
        return [Side(d, p, h, boost=b) for d, p, h, b in islice(every, start, stop)]


class OddsTable(OddsRanges, RowsJob):
    """Exact odds, with a row for every pairing of the listed values."""

    yields = OddsRow

    kind: Literal["odds_table"] = "odds_table"
    """The kind of job."""

    def parts(self) -> list[Part]:
        self._check_size()
        whole = _Block(0, *(_Sides(axis.sides()) for axis in self._axes))
        _check_cost(whole.seconds, MAX_SECONDS, "This table")
        blocks = whole.split(lambda block: block.cells > _PART_CELLS)
        _check_cost(seconds := sum(block.seconds for block in blocks), MAX_SECONDS, "This table")
        target = max(_PART_SECONDS, seconds / _ENOUGH_PARTS)
        pieces = [p for block in blocks for p in block.split(lambda b: b.is_worth_halving(target))]
        parts = [Part(piece.start, piece.start + piece.cells, piece.seconds) for piece in pieces]
        _check_cost(sum(part.seconds for part in parts), MAX_SECONDS, "This table")
        _check_cost(max(part.seconds for part in parts), MAX_PART_SECONDS, "One of its pairings")
        return parts

    def work(self, part: Part) -> str:
        ours, theirs = self._axes
        first, left = divmod(part.start, theirs.size)
        last, right = divmod(part.stop - 1, theirs.size)
        actors, oppositions = ours.sides(first, last + 1), theirs.sides(left, right + 1)
        # The opposition's boost changes none of the actor's figures.
        unboosted = [replace(side, boost=0) for side in oppositions]
        distinct = {side: number for number, side in enumerate(dict.fromkeys(unboosted))}
        columns = [
            (side_json(side, "against", "against_"), distinct[plain])
            for side, plain in zip(oppositions, unboosted, strict=True)
        ]
        table = actor_table(actors, [*distinct], self._dice_near(actors[-1].dice))
        lines = []
        for actor, row in zip(actors, table, strict=True):
            own, figures = side_json(actor, "dice", ""), [*map(figures_json, row)]
            lines += [f"{{{own},{against},{figures[number]}}}" for against, number in columns]
        return "\n".join(lines)

    def as_csv(self, outputs: Iterable[str], rules_version: str) -> Iterator[str]:
        most = max(self.dice) + any(self.place) + max(map(len, self.helpers)) + max(self.boost)
        return wide_csv(outputs, most, rules_version)

    def as_long_csv(self, outputs: Iterable[str], rules_version: str) -> Iterator[str]:
        return long_csv(outputs, rules_version)

    def _dice_near(self, dice: int) -> Sequence[int]:
        """A run of the actor's dice that has `dice` in it, and whose sweeps can all be kept."""
        ours, theirs = self._axes
        room, trailer = KEPT_BYTES // (ours.groups * theirs.groups), theirs.largest_pools()
        while len(ours.dice) > 1 and kept_bytes(ours.largest_pools(), trailer) > room:
            first, second = ours.dice[: len(ours.dice) // 2], ours.dice[len(ours.dice) // 2 :]
            ours = ours._replace(dice=first if dice in first else second)
        return ours.dice

    @property
    def _axes(self) -> tuple[_Axis, _Axis]:
        against = _Axis(self.against, self.against_place, self.against_helpers, self.against_boost)
        return _Axis(self.dice, self.place, self.helpers, self.boost), against

    def _check_size(self) -> None:
        sizes = [axis.size for axis in self._axes]
        if prod(sizes) > MAX_CELLS:
            raise TooLarge(
                f"A table has at most {MAX_CELLS:,} rows, and this would have {prod(sizes):,}. "
                "List fewer values."
            )
        if max(sizes) > MAX_SIDES:
            raise TooLarge(
                f"One side of a table ranges over at most {MAX_SIDES:,} combinations, "
                f"and this has {max(sizes):,}. List fewer values."
            )


class _Sides(list[Side]):
    """A list whose workload is estimated once, however many blocks share it."""

    @cached_property
    def workload(self) -> Workload:
        return Workload.of(self)

    def halves(self) -> tuple["_Sides", "_Sides"]:
        return _Sides(self[: len(self) // 2]), _Sides(self[len(self) // 2 :])


@dataclass
class _Block:
    """Consecutive rows from `start`: some actors against every opposition, or one against some."""

    start: int
    actors: _Sides
    oppositions: _Sides

    @property
    def cells(self) -> int:
        return len(self.actors) * len(self.oppositions)

    @cached_property
    def seconds(self) -> float:
        counting = self.actors.workload.seconds_against(self.oppositions.workload)
        return counting + self.cells * _SECONDS_A_ROW

    def split(self, should_halve: Callable[["_Block"], bool]) -> list["_Block"]:
        if not should_halve(self):
            return [self]
        return [piece for half in self._halves() for piece in half.split(should_halve)]

    def is_worth_halving(self, target: float) -> bool:
        """Whether it takes more than `target` seconds, and a half of it would take much less."""
        slow = self.seconds > target and self.cells > 1
        return slow and any(half.seconds < 0.75 * self.seconds for half in self._halves())

    def _halves(self) -> tuple["_Block", "_Block"]:
        if len(self.actors) > 1:
            first, second = ((half, self.oppositions) for half in self.actors.halves())
        else:
            first, second = ((self.actors, half) for half in self.oppositions.halves())
        earlier = _Block(self.start, *first)
        return earlier, _Block(self.start + earlier.cells, *second)


def _check_cost(seconds: float, most: int, what: str) -> None:
    if seconds > most:
        raise TooCostly(
            f"{what} would take about {seconds:,.0f} seconds of work, and the limit is {most:,}. "
            "List fewer values, or fewer dice or helpers."
        )
