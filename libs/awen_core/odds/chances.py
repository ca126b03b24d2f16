"""The odds of one exchange, as exact fractions."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True, slots=True)
class Odds:
    """How an exchange can end, seen from the actor's side. `reversed` is the other side's view.

    Dead heats are rolled again (ruling 10), so chances are shares of the rolls that have a winner.
    Only the counts are kept: each reading makes its own fractions.
    """

    actor_rolls: tuple[int, ...]
    """At index n, how many of the equally likely rolls the actor wins with n successes."""
    opposition_rolls: tuple[int, ...]
    """The same for the opposition."""

    @property
    def win(self) -> Fraction:
        """The chance that the actor wins."""
        return Fraction(sum(self.actor_rolls), self._decided())

    @property
    def actor_wins(self) -> dict[int, Fraction]:
        """The chance that the actor wins with each possible number of successes, boost included."""
        return self._chances(self.actor_rolls)

    @property
    def opposition_wins(self) -> dict[int, Fraction]:
        """The same for the opposition. The two sum to 1."""
        return self._chances(self.opposition_rolls)

    def at_least(self, successes: int) -> Fraction:
        """The chance that the actor gets this many successes or more. A loss counts as 0."""
        if successes <= 0:
            return Fraction(1)
        return Fraction(sum(self.actor_rolls[successes:]), self._decided())

    @property
    def mean(self) -> Fraction:
        """The successes that the actor can expect. A loss counts as 0."""
        return Fraction(sum(n * rolls for n, rolls in enumerate(self.actor_rolls)), self._decided())

    @property
    def reversed(self) -> "Odds":
        """The same exchange with the sides swapped: `odds.reversed.mean` is the opposition's."""
        return Odds(self.opposition_rolls, self.actor_rolls)

    def scored(self, actor: Callable[[int], int], opposition: Callable[[int], int]) -> "Odds":
        """The odds with each side's successes mapped by its function. A win may be left with 0."""
        return Odds(_scored(self.actor_rolls, actor), _scored(self.opposition_rolls, opposition))

    def _decided(self) -> int:
        return sum(self.actor_rolls) + sum(self.opposition_rolls)

    def _chances(self, counts: tuple[int, ...]) -> dict[int, Fraction]:
        decided = self._decided()
        return {n: Fraction(rolls, decided) for n, rolls in enumerate(counts) if rolls}


def boosted(rolls: tuple[int, ...], boost: int) -> tuple[int, ...]:
    """Winning rolls by successes, with each win worth `boost` more."""
    return (0,) * boost + rolls if rolls else rolls


def _scored(counts: tuple[int, ...], score: Callable[[int], int]) -> tuple[int, ...]:
    scored = Counter[int]()
    for successes, rolls in enumerate(counts):
        if rolls:
            scored[score(successes)] += rolls
    return tuple(scored[successes] for successes in range(max(scored, default=-1) + 1))
