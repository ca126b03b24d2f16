"""What it costs to take a condition from one rating to another (section 7; ruling 51)."""

from itertools import product

from pydantic import Field

from awen_core.catalog.catalog import book
from awen_core.catalog.costs import Difficulty
from awen_core.catalog.entries import Sphere
from awen_core.values import Name, Value

HIGHEST_PRICED = 5


class ConditionGoal(Value):
    """The state that a project will leave a condition in."""

    name: Name
    """The condition."""
    rating: int = Field(ge=0, le=HIGHEST_PRICED)
    """Its rating when the work is done. 0 removes it."""
    hostile: bool = False
    """For a new condition: whether it counts toward a series of injuries."""
    type: Sphere = Sphere.PHYSICAL
    """If hostile: the type of injuries that it joins."""


class Pricing(Value):
    """How a project on a condition was last priced."""

    difficulty: Difficulty
    """The row of the chart."""
    rating: int
    """The rating that the condition had, or 0 if it was not in play."""
    lowers: bool
    """Whether the work is to lower it. Such work never raises it, nor the other way about."""

    def has_work(self, goal: ConditionGoal) -> bool:
        return self.rating > goal.rating if self.lowers else self.rating < goal.rating

    def price(self, goal: ConditionGoal) -> int:
        """The difference between the prices of the two ratings."""
        ratings = min(self.rating, HIGHEST_PRICED), goal.rating
        before, after = (book().condition_cost(self.difficulty, rating) for rating in ratings)
        return abs(after - before) if self.has_work(goal) else 0


def pricing_from(rating: int, goal: ConditionGoal, difficulty: Difficulty) -> Pricing:
    return Pricing(difficulty=difficulty, rating=rating, lowers=rating > goal.rating)


def inferred_pricing(goal: ConditionGoal, target: int, rating_now: int) -> Pricing:
    """Rules version 1 stored only the target, so find the start and the row that give it."""
    starts = sorted(range(HIGHEST_PRICED + 1), key=lambda start: abs(start - rating_now))
    possible = [pricing_from(start, goal, row) for start, row in product(starts, Difficulty)]
    return next((each for each in possible if each.price(goal) == target), possible[0])
