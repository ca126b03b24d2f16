"""Dice, whether the service throws them or the table does."""

from fractions import Fraction
from math import comb
from typing import Annotated

from pydantic import Field

from awen_core.dice import Dice
from awen_core.refusals import InvalidInput
from awen_core.values import Value

MAX_DICE = 20
MAX_SIDES = 100
MAX_AMOUNT = 1000

Amount = Annotated[int, Field(ge=0, le=MAX_AMOUNT)]
Positive = Annotated[int, Field(ge=1, le=MAX_AMOUNT)]
Modifier = Annotated[int, Field(ge=-MAX_AMOUNT, le=MAX_AMOUNT)]
Total = Annotated[int, Field(ge=-10_000, le=10_000)]


class EdgeThrow(Value):
    """What some dice showed."""

    faces: tuple[int, ...] = ()
    """Each die. Empty for the table's own dice."""
    total: Total
    """What they add up to."""
    entered: bool = False
    """Whether the total came from the table's own dice."""


class EdgeDice(Value):
    """A handful of like dice, added together."""

    count: int = Field(2, ge=1, le=MAX_DICE)
    """How many."""
    sides: int = Field(6, ge=2, le=MAX_SIDES)
    """The sides of each."""

    def thrown(self, supply: Dice, entered: int | None = None) -> EdgeThrow:
        """Throw them, or take a total that they could have shown."""
        if entered is None:
            faces = tuple(_face(supply, self.sides) for _ in range(self.count))
            return EdgeThrow(faces=faces, total=sum(faces))
        if not self.count <= entered <= self.count * self.sides:
            raise InvalidInput(
                f"{self.count}d{self.sides} shows {self.count} to {self.count * self.sides}, "
                f"not {entered}."
            )
        return EdgeThrow(total=entered, entered=True)


def _face(supply: Dice, sides: int) -> int:
    """Any die from six-sided ones, read as digits. A throw that would favour a face is redone."""
    digits = next(n for n in (1, 2, 3) if 6**n >= sides)
    while True:
        number = sum((face - 1) * 6**place for place, face in enumerate(supply.roll(digits)))
        if number < 6**digits // sides * sides:
            return int(number % sides + 1)


def at_most(total: int, count: int, sides: int) -> Fraction:
    """The chance that dice add up to `total` or less, by inclusion and exclusion."""
    overshoots = range(min(count, (total - count) // sides) + 1)
    ways = sum((-1) ** k * comb(count, k) * comb(total - k * sides, count) for k in overshoots)
    return Fraction(ways, sides**count)
