"""The tables of the rules sheet, as data for clients."""

from functools import cache
from itertools import product, starmap

from awen_core.edge import bands, effects
from awen_core.edge.bands import EdgeBand
from awen_core.edge.downtime import DOWNTIME
from awen_core.edge.effects import EdgeAction, EdgeEffect, EdgeOutcome, EdgePosition, EdgeVerdict
from awen_core.edge.throws import EdgeDice
from awen_core.edge.wealth import TIERS, EdgeTier
from awen_core.values import Value


class EdgeDowntimeAction(Value):
    """One thing to do between scenes."""

    name: str
    """Its name."""
    ticks: tuple[int, ...]
    """The ticks that it can take."""
    mutation: str
    """The mutation that does it."""
    description: str
    """What it does."""


class EdgeTables(Value):
    """The tables of Edge."""

    success_from: int = effects.SUCCESS_FROM
    """The least total that is a success."""
    perfect_from: int = effects.PERFECT_FROM
    """The least total that is a perfect success."""
    verdicts: tuple[EdgeVerdict, ...]
    """What comes of each action, position and outcome."""
    effects: tuple[EdgeEffect, ...]
    """What each step is worth."""
    resistance_dice: EdgeDice = bands.RESISTANCE_DICE
    """The dice of the resistance roll."""
    bonus_dice: EdgeDice = bands.BONUS_DICE
    """The dice of the bonus roll."""
    wound_edge_per_trauma: int = bands.WOUND_EDGE_A_TRAUMA
    """The edge of wounds that makes a Trauma."""
    harm: tuple[EdgeBand, ...]
    """The bands of unresisted harm."""
    wealth: tuple[EdgeTier, ...]
    """The tiers of Wealth."""
    downtime: tuple[EdgeDowntimeAction, ...]
    """The downtime actions."""


@cache
def edge_tables() -> EdgeTables:
    return EdgeTables(
        verdicts=tuple(starmap(effects.verdict, product(EdgeAction, EdgePosition, EdgeOutcome))),
        effects=tuple(effects.EFFECTS.values()),
        harm=bands.BANDS,
        wealth=TIERS,
        downtime=tuple(
            EdgeDowntimeAction(
                name=d.called, ticks=d.takes, mutation=d.mutation(), description=str(d.__doc__)
            )
            for d in DOWNTIME
        ),
    )
