"""The `odds_table` job: exact odds for every pairing of the listed values."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from io import StringIO
from itertools import islice, product
from math import prod
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field

from awen_core.jobs.odds_rows import OddsRow
from awen_core.jobs.rows import RowsJob
from awen_core.jobs.spec import PART_SECONDS, Part
from awen_core.odds import MAX_BOOST, MAX_DICE, MAX_HELPERS, Side, odds_table
from awen_core.odds.cost import Workload
from awen_core.odds.report import Face, HelperDice
from awen_core.refusals import TooCostly, TooLarge
from awen_core.values import Value

MAX_VALUES = 200
MAX_SIDES = 5_000
MAX_CELLS = 250_000
MAX_SECONDS = 3_600
MAX_PART_SECONDS = 120

_PART_CELLS = 2_000
_ENOUGH_PARTS = 128
_SECONDS_A_ROW = 30e-6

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

    def sides(self, start: int = 0, stop: int | None = None) -> list[Side]:
        every = product(self.dice, self.place, self.helpers, self.boost)
        return [Side(d, p, h, boost=b) for d, p, h, b in islice(every, start, stop)]


class OddsTable(OddsRanges, RowsJob):
    """Exact odds, with a row for every pairing of the listed values."""

    kind: Literal["odds_table"]
    """The kind of job."""

    def parts(self) -> list[Part]:
        self._check_size()
        whole = _Block(0, _Sides(self._actors.sides()), _Sides(self._oppositions.sides()))
        _check_cost(whole.seconds, MAX_SECONDS, "This table")
        blocks = list(whole.small_blocks())
        _check_cost(seconds := sum(block.seconds for block in blocks), MAX_SECONDS, "This table")
        aim = max(PART_SECONDS, seconds / _ENOUGH_PARTS)
        parts = [part for block in blocks for part in block.parts(aim)]
        _check_cost(sum(part.seconds for part in parts), MAX_SECONDS, "This table")
        _check_cost(max(part.seconds for part in parts), MAX_PART_SECONDS, "One of its pairings")
        return parts

    def work(self, part: Part) -> str:
        first, left = divmod(part.start, self._oppositions.size)
        last, right = divmod(part.stop - 1, self._oppositions.size)
        actors = self._actors.sides(first, last + 1)
        oppositions = self._oppositions.sides(left, right + 1)
        return "\n".join(
            OddsRow.between(actor, opposition, odds).model_dump_json()
            for actor, row in zip(actors, odds_table(actors, oppositions), strict=True)
            for opposition, odds in zip(oppositions, row, strict=True)
        )

    def as_csv(self, outputs: Iterable[str]) -> Iterator[str]:
        most = self._most_successes
        yield _csv([OddsRow.headings(most)])
        for output in outputs:
            yield _csv(OddsRow.model_validate_json(row).cells(most) for row in output.splitlines())

    @property
    def _actors(self) -> _Axis:
        return _Axis(self.dice, self.place, self.helpers, self.boost)

    @property
    def _oppositions(self) -> _Axis:
        return _Axis(self.against, self.against_place, self.against_helpers, self.against_boost)

    @property
    def _most_successes(self) -> int:
        return max(self.dice) + any(self.place) + max(map(len, self.helpers)) + max(self.boost)

    def _check_size(self) -> None:
        sizes = self._actors.size, self._oppositions.size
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
    """Blocks that share their sides share the judging of them."""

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

    def small_blocks(self) -> Iterator["_Block"]:
        """Halve the block until each piece's rows are few enough to carry."""
        if self.cells <= _PART_CELLS:
            yield self
        else:
            for half in self._halves():
                yield from half.small_blocks()

    def parts(self, aim: float) -> Iterator[Part]:
        """Halve it until it takes `aim` seconds, or until its halves would only repeat its work."""
        halves = self._halves() if self.seconds > aim and self.cells > 1 else ()
        if any(half.seconds < 0.75 * self.seconds for half in halves):
            for half in halves:
                yield from half.parts(aim)
        else:
            yield Part(self.start, self.start + self.cells, self.seconds)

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


def _csv(rows: Iterable[Iterable[object]]) -> str:
    text = StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()
