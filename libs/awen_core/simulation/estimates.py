"""From tallies of trials to the figures in a result."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from enum import auto
from itertools import accumulate
from math import sqrt
from statistics import NormalDist
from typing import Self

from awen_core.catalog.costs import Span
from awen_core.simulation.policies import BestPlay, Policies
from awen_core.values import Id, Value, Word

_Z = NormalDist().inv_cdf(0.975)


class Method(Word):
    """How an answer is reached. EXACT follows every state, and SAMPLED plays random trials."""

    EXACT = auto()
    SAMPLED = auto()


class Estimate(Value):
    """A chance from 0 to 1, or a mean, with its 95% confidence interval."""

    value: float
    """The figure."""
    low: float
    """The bottom of the interval. In an exact answer it is the figure itself."""
    high: float
    """The top of the interval. In an exact answer it is the figure itself."""


class Frequency(Value):
    """One value that a count can take."""

    count: int
    """The value."""
    chance: float
    """Its share of the trials that the distribution covers."""


class Distribution(Value):
    """How a count, such as of rounds or days, is spread."""

    mean: Estimate
    """Its mean."""
    median: int
    """Half of the trials are at or below this."""
    nine_in_ten: int
    """Nine trials in ten are at or below this."""
    frequencies: tuple[Frequency, ...]
    """Each value that it takes, lowest first."""


class Entrant(Value):
    """A contender, as a result knows them."""

    name: str
    """Who it is."""
    character: Id | None
    """Their id, if they have a sheet."""


class Risk(Entrant):
    """One contender's chances of being put out of play, by the longest time that they are out."""

    out: Estimate
    """Out for any time at all."""
    scene: Estimate
    """Out for a scene."""
    day: Estimate
    """Out for a day."""
    week: Estimate
    """Out for a week."""
    ever: Estimate
    """Out for ever."""
    leaves: Estimate | None = None
    """For a fighter who may flee or yield: the chance that they leave without being put out."""


class Tally(Value):
    """What some trials came to."""

    members: tuple[Entrant, ...]
    """Who took part."""
    trials: int | None
    """How many there were. None where the weights are exact chances."""
    counts: dict[str, dict[str, float]]
    """For each thing that was counted, the weight of each of its values."""
    policies: tuple[Policies, ...] | None = None
    """What each member chose to do. None in a tally from rules version 2 or earlier."""
    best_play: BestPlay | None = None
    """How the placements were found, if anyone placed best."""
    alternatives: tuple["Tally", ...] = ()
    """The same trials, with the other ways of placing that are to be compared."""

    @classmethod
    def total(cls, tallies: Iterable["Tally"]) -> Self:
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        trials, others = 0, []
        for tally in tallies:
            trials += tally.trials or 0
            others.append(tally.alternatives)
            for name, weights in tally.counts.items():
                counts[name].update(weights)
        alternatives = [*map(cls.total, zip(*others, strict=True))]
        return cls.of(tally, trials=trials or None, counts=counts, alternatives=alternatives)

    def chance(self, *names: str) -> Estimate:
        """That a trial ends in any of these ways."""
        return self.share(sum(self._weights(names).values()))

    def chance_of(self, name: str, value: str) -> Estimate | None:
        """That a trial ends with this value of something, if that was counted."""
        return self.share(self.counts[name].get(value, 0)) if name in self.counts else None

    def risk(self, member: int) -> Risk:
        worst = self.counts[f"worst {member}"]
        spans = {span: worst.get(span, 0) for span in (Span.SCENE, Span.DAY, Span.WEEK, Span.EVER)}
        shares = {str(span): self.share(weight) for span, weight in spans.items()}
        out, leaves = (
            self.share(sum(spans.values())),
            self.chance_of(f"out {member}", Span.CONFLICT),
        )
        return Risk.of(self.members[member], out=out, leaves=leaves, **shares)

    def distribution(self, *names: str) -> Distribution | None:
        """Of the trials that were counted under these names. None if there were none."""
        weights = self._weights(names)
        if not (total := sum(weights.values())):
            return None
        shares = {count: weights[count] / total for count in sorted(weights)}
        reached = dict(zip(shares, accumulate(shares.values()), strict=True))
        mean = sum(count * share for count, share in shares.items())
        variance = sum((count - mean) ** 2 * share for count, share in shares.items())
        error = _Z * sqrt(variance / max(total - 1, 1)) if self.trials else 0
        return Distribution(
            mean=Estimate(value=mean, low=max(mean - error, 0), high=mean + error),
            median=next(count for count in reached if reached[count] >= 0.5),
            nine_in_ten=next(count for count in reached if reached[count] >= 0.9),
            frequencies=tuple(Frequency(count=c, chance=share) for c, share in shares.items()),
        )

    def _weights(self, names: Iterable[str]) -> dict[int, float]:
        weights: dict[int, float] = defaultdict(float)
        for name in names:
            for count, weight in self.counts.get(name, {}).items():
                weights[int(count)] += weight
        return weights

    def share(self, weight: float) -> Estimate:
        """Wilson's interval, which stays honest about what was never or always seen."""
        if not self.trials:
            chance = min(weight, 1)
            return Estimate(value=chance, low=chance, high=chance)
        share, pull = weight / self.trials, _Z**2 / self.trials
        middle = (share + pull / 2) / (1 + pull)
        error = sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
        low, high = min(max(middle - error, 0), share), max(min(middle + error, 1), share)
        return Estimate(value=share, low=low, high=high)
