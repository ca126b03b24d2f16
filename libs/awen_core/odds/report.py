"""Sides and odds as the APIs carry them. The rest of the package does without pydantic."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from awen_core.odds.chances import Odds
from awen_core.odds.side import MAX_BOOST, MAX_DICE, MAX_HELPER_DICE, MAX_HELPERS, Side
from awen_core.values import Value

Face = Annotated[int, Field(ge=1, le=6)]
HelperDice = Annotated[int, Field(ge=0, le=MAX_HELPER_DICE)]


class SideSpec(Value):
    """What one side brings to a roll."""

    dice: int = Field(default=0, ge=0, le=MAX_DICE)
    """The dice in hand."""
    place: Face | None = None
    """The face of the place die, if there is one."""
    helpers: tuple[HelperDice, ...] = Field(default=(), max_length=MAX_HELPERS)
    """The number of dice of each helper who rolls with the hand, and again on a dead heat."""
    given: tuple[Face, ...] = Field(default=(), max_length=6)
    """Faces, all different, that allies have set aside. Each counts as a helper."""
    boost: int = Field(default=0, ge=0, le=MAX_BOOST)
    """Successes added to a win."""

    @model_validator(mode="after")
    def _check_side(self) -> Self:
        self.side()
        return self

    def side(self) -> Side:
        """The side that `exchange_odds` and `odds_table` take."""
        return Side(self.dice, self.place, self.helpers, self.given, self.boost)


class SuccessOdds(Value):
    """The odds that a side wins with a certain number of successes."""

    successes: int
    """The successes, after any boost, doubling and blocks. A block can leave a winner with 0."""
    chance: float
    """The chance of exactly this many, from 0 to 1."""
    chance_exact: str
    """The chance of exactly this many, as a fraction."""
    at_least: float
    """The chance of winning with this many or more, from 0 to 1."""
    at_least_exact: str
    """The chance of winning with this many or more, as a fraction."""


class OddsReport(Value):
    """The exact odds of an exchange, with dead heats rolled again."""

    win: float
    """The chance that the actor wins, from 0 to 1."""
    win_exact: str
    """The chance that the actor wins, as a fraction such as 173483/279936, or 0 or 1."""
    mean: float
    """The successes that the actor can expect, a loss counting as 0."""
    mean_exact: str
    """The successes that the actor can expect, as a fraction."""
    actor_wins: tuple[SuccessOdds, ...]
    """Each number of successes that the actor can win with, fewest first."""
    opposition_wins: tuple[SuccessOdds, ...]
    """Each number of successes that the opposition can win with, fewest first."""

    @classmethod
    def from_odds(cls, odds: Odds) -> Self:
        """Every figure of `odds`, as a float beside its fraction."""
        return cls(
            win=float(odds.win),
            win_exact=str(odds.win),
            mean=float(odds.mean),
            mean_exact=str(odds.mean),
            actor_wins=_wins(odds),
            opposition_wins=_wins(odds.reversed),
        )


def _wins(odds: Odds) -> tuple[SuccessOdds, ...]:
    return tuple(
        SuccessOdds(
            successes=successes,
            chance=float(chance),
            chance_exact=str(chance),
            at_least=float(at_least := odds.at_least(successes) if successes else odds.win),
            at_least_exact=str(at_least),
        )
        for successes, chance in odds.actor_wins.items()
    )
