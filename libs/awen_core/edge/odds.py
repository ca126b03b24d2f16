"""Exact odds of an action and of a wound. Each is a short sum, whatever the dice."""

from fractions import Fraction
from itertools import pairwise
from typing import Annotated

from pydantic import Field

from awen_core.edge.bands import BANDS, BONUS_DICE, RESISTANCE_DICE
from awen_core.edge.effects import (
    EFFECTS,
    PERFECT_FROM,
    SUCCESS_FROM,
    EdgeAction,
    EdgeOutcome,
    EdgePosition,
    verdict,
)
from awen_core.edge.throws import MAX_DICE, MAX_SIDES, Amount, Modifier, at_most
from awen_core.values import Value

DiceCount = Annotated[int, Field(ge=1, le=MAX_DICE)]
Sides = Annotated[int, Field(ge=2, le=MAX_SIDES)]
HarmDice = Annotated[int, Field(ge=0, le=MAX_DICE)]


class ActionTerms(Value):
    position: EdgePosition
    """How things stand."""
    action: EdgeAction = EdgeAction.TAKE_A_RISK
    """What is attempted."""
    dice: DiceCount = 2
    """How many dice are thrown."""
    sides: Sides = 6
    """The sides of each."""
    modifier: Modifier = 0
    """What is added to them."""


class EdgeOdds(ActionTerms):
    """The exact odds of an action. Chances run from 0 to 1."""

    bad: float
    """The chance of a bad outcome."""
    bad_exact: str
    """That chance, as a fraction such as 5/12."""
    success: float
    """The chance of a success that is not perfect."""
    success_exact: str
    """That chance, as a fraction such as 5/12."""
    perfect: float
    """The chance of a perfect success."""
    perfect_exact: str
    """That chance, as a fraction such as 5/12."""
    minor_bonus: float
    """The chance of a minor bonus."""
    moderate_bonus: float
    """The chance of a moderate bonus."""
    major_bonus: float
    """The chance of a major bonus."""
    minor_consequence: float
    """The chance of a minor consequence."""
    moderate_consequence: float
    """The chance of a moderate consequence."""
    major_consequence: float
    """The chance of a major consequence."""


class HarmTerms(Value):
    harm: Amount = 0
    """Fixed harm."""
    harm_dice: HarmDice = 0
    """Six-sided dice of harm, added to that."""
    edge: Amount = 0
    """The edge spent against it."""
    resistance: bool = False
    """Whether willpower is spent on the resistance roll."""
    bonus: bool = False
    """Whether the bonus roll is made."""


class EdgeHarmOdds(HarmTerms):
    """The exact chance of each band of unresisted harm, from 0 to 1."""

    unharmed: float
    """The chance that none is left."""
    unharmed_exact: str
    """That chance, as a fraction such as 5/12."""
    light: float
    """The chance of 1 to 3."""
    light_exact: str
    """That chance, as a fraction such as 5/12."""
    moderate: float
    """The chance of 4 to 6."""
    moderate_exact: str
    """That chance, as a fraction such as 5/12."""
    severe: float
    """The chance of 7 to 9."""
    severe_exact: str
    """That chance, as a fraction such as 5/12."""
    critical: float
    """The chance of 10 to 12."""
    critical_exact: str
    """That chance, as a fraction such as 5/12."""
    fatal: float
    """The chance of 13 or more."""
    fatal_exact: str
    """That chance, as a fraction such as 5/12."""
    mean_wound_edge: float
    """The edge of the wound to expect. Fatal harm leaves no wound, so it counts as 0."""


def action_odds(terms: ActionTerms) -> EdgeOdds:
    tops = [least - 1 - terms.modifier for least in (SUCCESS_FROM, PERFECT_FROM)]
    chances = dict(zip(EdgeOutcome, _bands(tops, terms.dice, terms.sides), strict=True))
    results = [(verdict(terms.action, terms.position, o), chance) for o, chance in chances.items()]
    effects = {
        f"{step}_{effect}": float(sum(c for v, c in results if getattr(v, effect) is step))
        for step in EFFECTS
        for effect in ("bonus", "consequence")
    }
    return EdgeOdds.of(terms, **_figures({str(o): c for o, c in chances.items()}), **effects)


def harm_odds(terms: HarmTerms) -> EdgeHarmOdds:
    """Taking a die away is the same as adding one and taking 7 away, so all the dice add up."""
    resisting = terms.resistance * RESISTANCE_DICE.count + terms.bonus * BONUS_DICE.count
    fixed = terms.harm - terms.edge - 7 * resisting
    tops = [band.most - fixed for band in BANDS if band.most is not None]
    chances = list(zip(BANDS, _bands(tops, terms.harm_dice + resisting, 6), strict=True))
    mean = sum(band.wound_edge * chance for band, chance in chances)
    figures = _figures({str(band.severity): chance for band, chance in chances})
    return EdgeHarmOdds.of(terms, mean_wound_edge=float(mean), **figures)


def _bands(tops: list[int], count: int, sides: int) -> list[Fraction]:
    """The chance that the dice fall up to the first top, up to each next, and above the last."""
    below = [Fraction(0), *(at_most(top, count, sides) for top in tops), Fraction(1)]
    return [upper - lower for lower, upper in pairwise(below)]


def _figures(chances: dict[str, Fraction]) -> dict[str, object]:
    exact = {f"{name}_exact": str(chance) for name, chance in chances.items()}
    return {**{name: float(chance) for name, chance in chances.items()}, **exact}
