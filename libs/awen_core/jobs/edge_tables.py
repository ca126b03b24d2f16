"""The `edge_odds_table` and `edge_harm_table` jobs: a row for every combination of values."""

from collections.abc import Callable, Sequence
from itertools import islice, product
from math import prod
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from awen_core.edge import odds
from awen_core.edge.effects import EdgeAction, EdgePosition
from awen_core.edge.odds import ActionTerms, DiceCount, HarmDice, HarmTerms, Sides
from awen_core.edge.throws import Amount, Modifier
from awen_core.jobs.rows import RowsJob
from awen_core.jobs.spec import PART_SECONDS, Part
from awen_core.refusals import TooLarge
from awen_core.values import Value

MAX_ROWS = 100_000

_SECONDS_A_ROW = 100e-6
_Listed = Field(min_length=1, max_length=200)


class EdgeTable(RowsJob):
    """It has a list of values for each field of `terms`. Later fields vary faster in its rows."""

    qualifiers = ("exact",)
    terms: ClassVar[type[Value]]
    row: ClassVar[Callable[[Any], Value]]

    def parts(self) -> list[Part]:
        rows, step = prod(map(len, self._ranges)), round(PART_SECONDS / _SECONDS_A_ROW)
        if rows > MAX_ROWS:
            raise TooLarge(
                f"An Edge table has at most {MAX_ROWS:,} rows, and this would have {rows:,}. "
                "List fewer values."
            )
        spans = ((start, min(start + step, rows)) for start in range(0, rows, step))
        return [Part(start, stop, (stop - start) * _SECONDS_A_ROW) for start, stop in spans]

    def work(self, part: Part) -> str:
        names, row = list(self.terms.model_fields), type(self).row
        return "\n".join(
            row(self.terms(**dict(zip(names, values, strict=True)))).model_dump_json()
            for values in islice(product(*self._ranges), part.start, part.stop)
        )

    @property
    def _ranges(self) -> list[Sequence[object]]:
        return [getattr(self, name) for name in self.terms.model_fields]


class EdgeOddsRanges(Value):
    position: Annotated[tuple[EdgePosition, ...], _Listed] = tuple(EdgePosition)
    """The positions. By default, all four."""
    action: Annotated[tuple[EdgeAction, ...], _Listed] = tuple(EdgeAction)
    """The actions. By default, all four."""
    dice: Annotated[tuple[DiceCount, ...], _Listed] = (2,)
    """Numbers of dice."""
    sides: Annotated[tuple[Sides, ...], _Listed] = (6,)
    """Their sides."""
    modifier: Annotated[tuple[Modifier, ...], _Listed] = (0,)
    """Modifiers."""


class EdgeOddsTable(EdgeOddsRanges, EdgeTable):
    """Exact odds of actions in Edge."""

    yields = odds.EdgeOdds
    terms = ActionTerms
    row = odds.action_odds

    kind: Literal["edge_odds_table"] = "edge_odds_table"
    """The kind of job."""


class EdgeHarmRanges(Value):
    harm: Annotated[tuple[Amount, ...], _Listed] = (0,)
    """Amounts of fixed harm."""
    harm_dice: Annotated[tuple[HarmDice, ...], _Listed] = (0,)
    """Numbers of six-sided dice of harm, added to that."""
    edge: Annotated[tuple[Amount, ...], _Listed] = (0,)
    """Amounts of edge spent."""
    resistance: Annotated[tuple[bool, ...], _Listed] = (False, True)
    """Without the resistance roll, with it, or by default both."""
    bonus: Annotated[tuple[bool, ...], _Listed] = (False,)
    """Without the bonus roll, with it, or both."""


class EdgeHarmTable(EdgeHarmRanges, EdgeTable):
    """The exact chance of each wound in Edge."""

    yields = odds.EdgeHarmOdds
    terms = HarmTerms
    row = odds.harm_odds

    kind: Literal["edge_harm_table"] = "edge_harm_table"
    """The kind of job."""
