"""One row of an odds table, in JSON and in a spreadsheet."""

from itertools import accumulate
from typing import Self

from awen_core.odds import Odds, Side
from awen_core.values import Value


class OddsRow(Value):
    """The odds of one pairing. One that could only ever tie has no figures."""

    dice: int
    """The actor's dice in hand."""
    place: int | None
    """The face of the actor's place die."""
    helpers: tuple[int, ...]
    """The dice of each of the actor's helpers."""
    boost: int
    """Successes added if the actor wins."""
    against: int
    """The opposition's dice in hand."""
    against_place: int | None
    """The face of the opposition's place die."""
    against_helpers: tuple[int, ...]
    """The dice of each of the opposition's helpers."""
    against_boost: int
    """Successes added if the opposition wins."""
    win: float | None = None
    """The chance that the actor wins, from 0 to 1."""
    win_exact: str | None = None
    """The chance that the actor wins, as a fraction."""
    mean: float | None = None
    """The successes that the actor can expect, a loss counting as 0."""
    exactly: tuple[float, ...] = ()
    """At index N, the chance that the actor gets exactly N successes. A loss counts as 0."""
    at_least: tuple[float, ...] = ()
    """At index N, the chance that the actor gets N successes or more."""

    @classmethod
    def between(cls, actor: Side, opposition: Side, odds: Odds | None) -> Self:
        pairing = {"dice": actor.dice, "against": opposition.dice}
        for name in ("place", "helpers", "boost"):
            pairing |= {name: getattr(actor, name), f"against_{name}": getattr(opposition, name)}
        return cls.model_validate(pairing | _figures(odds) if odds else pairing)

    @classmethod
    def headings(cls, most: int) -> list[str]:
        """A spreadsheet's columns, for up to `most` successes."""
        exactly = [f"exactly_{n}" for n in range(most + 1)]
        return [*_PLAIN, *exactly, *(f"at_least_{n}" for n in range(1, most + 1))]

    def cells(self, most: int) -> list[object]:
        """The values under `headings`. Helpers' dice are joined by spaces."""
        values = [getattr(self, name) for name in _PLAIN]
        plain = [" ".join(map(str, v)) if isinstance(v, tuple) else v for v in values]
        padding = [None if self.win is None else 0] * (most + 1)
        exactly, at_least = ([*run, *padding][: most + 1] for run in (self.exactly, self.at_least))
        return [*plain, *exactly, *at_least[1:]]


_PLAIN = [name for name in OddsRow.model_fields if name not in ("exactly", "at_least")]


def _figures(odds: Odds) -> dict[str, object]:
    # Dividing the counts gives the same floats as `odds.at_least`, without reducing fractions.
    rolls = [sum(odds.opposition_rolls), *odds.actor_rolls[1:]]
    decided, win = sum(rolls), odds.win
    return {
        "win": float(win),
        "win_exact": str(win),
        "mean": float(odds.mean),
        "exactly": [count / decided for count in rolls],
        "at_least": [count / decided for count in accumulate(reversed(rolls))][::-1],
    }
