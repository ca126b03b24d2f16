"""A side's extra dice (its place die, given faces and help), laid out one face at a time.

Helpers can give 64 sets of faces, and to sweep once for each pair of sets would be 4,096 sweeps.
Instead the sets become paths through a small graph, with a step for each face from 6 down, and one
sweep follows every path at once. A side with no helpers is a single path.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from awen_core.dice import FACES, Faces
from awen_core.odds.helpers import help_rolls
from awen_core.odds.side import Side

Futures = dict[tuple[int, ...], int]
"""Counts of extra dice on each of the faces still to come, and how many rolls lead to them."""

_BREADTH_BY_HELPERS = (1, 2, 5, 9, 13, 14, 14)


class Extras(NamedTuple):
    """Where a side's extra dice come from. Sides that agree on this can share a sweep."""

    place: int | None
    helpers: tuple[int, ...]
    given: Faces

    @classmethod
    def of(cls, side: Side) -> "Extras":
        """The extras of `side`, in an order that does not depend on how they were listed."""
        return cls(side.place, tuple(sorted(side.helpers)), tuple(sorted(side.given)))

    @property
    def most(self) -> int:
        """The most dice that these can add to a hand."""
        return (self.place is not None) + min(len(FACES), len(self.helpers) + len(self.given))

    @property
    def breadth(self) -> int:
        """The most stages that the paths can spread over between two faces."""
        return _BREADTH_BY_HELPERS[min(len(self.helpers), len(FACES) - len(self.given))]


@dataclass(eq=False, slots=True)
class SweepStage:
    """A point on the paths, between two faces."""

    shown: int
    """The extra dice on the faces above."""
    futures: Futures
    """What can follow."""
    rolls: int
    """The helpers' rolls that lead to any of those futures."""
    steps: list[tuple["SweepStage", int]] = field(default_factory=list)
    """Each stage one face lower, with the factor by which going there multiplies the rolls."""


@lru_cache(maxsize=64)  # Under 60 kB each.
def first_stage(extras: Extras) -> SweepStage:
    """The start of every path, above the sixes."""
    fixed = (extras.place, *extras.given)
    futures = {
        tuple(map((*fixed, *gives).count, reversed(FACES))): rolls
        for gives, rolls in help_rolls(extras.helpers, extras.given)
    }
    first = SweepStage(0, futures, sum(futures.values()))
    if not extras.helpers:
        return _single_path(first)
    stages = [first]
    for _ in FACES:
        stages = [new for shown, ways in _branches(stages).items() for new in _link(shown, ways)]
    return first


def _single_path(first: SweepStage) -> SweepStage:
    stage, [future] = first, first.futures
    for step, dice in enumerate(future, start=1):
        stage.steps.append((SweepStage(stage.shown + dice, {future[step:]: 1}, 1), 1))
        [(stage, _)] = stage.steps
    return first


def _branches(stages: list[SweepStage]) -> dict[int, dict[SweepStage, Futures]]:
    """The futures of each stage, grouped by the extra dice that are shown after one more face."""
    branches: dict[int, dict[SweepStage, Futures]] = defaultdict(dict)
    for stage in stages:
        for future, rolls in stage.futures.items():
            branches[stage.shown + future[0]].setdefault(stage, {})[future[1:]] = rolls
    return branches


def _link(shown: int, branches: dict[SweepStage, Futures]) -> list[SweepStage]:
    """Lead the branches to as few new stages as will serve, and return those.

    At the high faces there are few branches, so each gets its own stage. At the low faces there
    are few futures, so each future gets a stage and the branches share them.
    """
    endings = set().union(*branches.values())
    if len(branches) <= len(endings):
        for stage, futures in branches.items():
            stage.steps.append((SweepStage(shown, futures, sum(futures.values())), 1))
        return [stage.steps[-1][0] for stage in branches]
    shared = {future: SweepStage(shown, {future: 1}, 1) for future in endings}
    for stage, futures in branches.items():
        stage.steps += [(shared[future], rolls) for future, rolls in futures.items()]
    return list(shared.values())
