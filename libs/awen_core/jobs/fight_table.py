"""The `fight_table` job: one fight, simulated for every combination of the listed values."""

from collections.abc import Callable
from functools import cache
from itertools import product
from math import prod
from typing import Annotated, Any, Literal, Self

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from awen_core.campaign.table import Table
from awen_core.characters.character import Threat
from awen_core.jobs.fight_rows import RANGED, FightRow
from awen_core.jobs.rows import RowsJob
from awen_core.jobs.simulations import FightJob
from awen_core.jobs.spec import RULES_VERSION, Part
from awen_core.names import counted
from awen_core.refusals import InvalidInput, Refusal, TooCostly, TooLarge
from awen_core.simulation.contenders import GearRating
from awen_core.simulation.fight import MAX_A_SIDE, Fighter, FightSpec
from awen_core.simulation.snapshot import Snapshot
from awen_core.values import Value

MAX_ROWS = 1_000
MAX_SECONDS = 3_600

Changes = dict[str, object]
Count = Annotated[int, Field(ge=1, le=MAX_A_SIDE)]
Placing: Any = Fighter.model_fields["placing"].annotation


def _values() -> Any:
    return Field(None, min_length=1, max_length=200)


class FighterRanges(Value):
    """The values that one fighter takes in turn. A field that is left out stays as they have it."""

    fighter: int = Field(1, ge=1, le=MAX_A_SIDE)
    """Which entry of the side's list, counting from 1."""
    dice: tuple[Threat, ...] | None = _values()
    """Plain dice in hand, for a fighter who has `dice`."""
    count: tuple[Count, ...] | None = _values()
    """How many of them there are."""
    place: tuple[GearRating | None, ...] | None = _values()
    """Faces of a place die, with null for no place die."""
    boost: tuple[GearRating | None, ...] | None = _values()
    """The successes of a boost, with null for no boost."""
    placing: tuple[Placing, ...] | None = _values()
    """Ways of placing injuries."""

    @property
    def size(self) -> int:
        return prod(map(len, self._lists().values()))

    def combinations(self) -> list[Changes]:
        lists = self._lists()
        return [dict(zip(lists, values, strict=True)) for values in product(*lists.values())]

    def most(self, placing: object) -> Changes:
        """The highest of each list of numbers, with one of the ways of placing."""
        return {
            name: placing if name == "placing" else max(values, key=lambda value: value or 0)
            for name, values in self._lists().items()
        }

    def applied(self, side: tuple[Fighter, ...], changes: Changes) -> tuple[Fighter, ...]:
        at = self.fighter - 1
        return (*side[:at], side[at].but(**changes), *side[at + 1 :])

    def check(self, side: tuple[Fighter, ...], field: str) -> None:
        if self.fighter > len(side):
            has = counted(len(side), "entry", "entries")
            raise InvalidInput(f"{field}.fighter is {self.fighter}, but that side has only {has}.")
        if self.dice and side[self.fighter - 1].dice is None:
            raise InvalidInput(
                f"{field}.dice needs a fighter with plain dice, not a character or ratings."
            )

    def _lists(self) -> dict[str, tuple[Any, ...]]:
        return {name: values for name in RANGED if (values := getattr(self, name))}


class FightRanges(FightSpec):
    """A fight, and the values that it ranges over. In its rows, later fields vary faster."""

    party_ranges: FighterRanges = FighterRanges()
    """What varies in the party."""
    foe_ranges: FighterRanges = FighterRanges()
    """What varies among the foes."""


class FightTable(FightRanges, RowsJob):
    """Simulate a fight for every combination of the listed values, each with the same seed."""

    yields = FightRow
    qualifiers = ("low", "high")

    kind: Literal["fight_table"] = "fight_table"
    """The kind of job."""
    seen: SkipJsonSchema[Snapshot] = Snapshot()
    """What the submitter could see. Whatever a client sends here is replaced."""

    def snapshot(self, table: Callable[[], Table]) -> Self:
        return self.but(seen=FightJob.of(self, kind="fight").snapshot(table).seen)

    def parts(self) -> list[Part]:
        """Each row is a part. Checking a fight takes time, so only the largest are checked now."""
        self.party_ranges.check(self.party, "party_ranges")
        self.foe_ranges.check(self.foes, "foe_ranges")
        if (rows := self.party_ranges.size * self.foe_ranges.size) > MAX_ROWS:
            raise TooLarge(
                f"A table of fights has at most {MAX_ROWS:,} rows, and this would have {rows:,}. "
                "List fewer values."
            )

        @cache
        def seconds_a_fighter(our_placing: object, their_placing: object) -> float:
            ours, theirs = self.party_ranges.most(our_placing), self.foe_ranges.most(their_placing)
            largest = self._fight(ours, theirs)
            return sum(part.seconds for part in largest.parts()) / _fighters(largest)

        parts = []
        for row, (ours, theirs) in enumerate(self._changes()):
            rate = seconds_a_fighter(ours.get("placing"), theirs.get("placing"))
            parts.append(Part(row, row + 1, rate * _fighters(self._fight(ours, theirs))))
        if (seconds := sum(part.seconds for part in parts)) > MAX_SECONDS:
            raise TooCostly(
                f"This table could take {seconds:,.0f} seconds of work, and the limit is "
                f"{MAX_SECONDS:,}. List fewer values, or ask for fewer trials or rounds."
            )
        return parts

    def work(self, part: Part) -> str:
        fight = self._fight(*self._changes()[part.start])
        try:
            found = fight.result(fight.outputs(), RULES_VERSION)
        except Refusal as refusal:
            raise type(refusal)(f"In row {part.stop}: {refusal.message}", refusal.options) from None
        ours = fight.party[self.party_ranges.fighter - 1]
        theirs = fight.foes[self.foe_ranges.fighter - 1]
        return FightRow.about(fight, ours, theirs, found).model_dump_json()

    def _changes(self) -> list[tuple[Changes, Changes]]:
        return [*product(self.party_ranges.combinations(), self.foe_ranges.combinations())]

    def _fight(self, ours: Changes, theirs: Changes) -> FightJob:
        party = self.party_ranges.applied(self.party, ours)
        foes = self.foe_ranges.applied(self.foes, theirs)
        return FightJob.of(self, kind="fight", party=party, foes=foes)


def _fighters(fight: FightJob) -> int:
    return sum(fighter.count for fighter in (*fight.party, *fight.foes))
