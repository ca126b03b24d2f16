"""The face sweep: counting the rolls that one side wins, without going through them.

Picture both sides laying out their sixes, then their fives, and so on down. That is the order of
the comparison, so after each face all that matters is how many dice each side has shown. Call the
side whose wins are being counted the leader, and the other the trailer. A roll is then

- *tied* while both have shown the same number. If the trailer shows more first, the roll is lost.
- in a *streak* once the leader has shown more. Its *start* is the number of dice that the trailer
  had shown by then, all of which tied. Each die that the leader shows beyond those is a success.
- *won* once the trailer, with the dice of some face, passes the number that the leader had shown
  on higher faces: one of those dice has tied or won its pair, which stops the count.

With 6 5 5 2 against 6 4 2 2, the sixes leave a tie and the fives begin a streak with start 1. The
four does not pass the leader's three dice, but the twos do, so the roll is won with 3 - 1 = 2.

The sweep keeps the number of rolls in each such state (`grid.py`), once for each pair of stages of
the extra dice (`extras.py`). Two things make it quick:

- No count depends on the size of the trailer's pool until a roll is won, and a smaller leader is
  just a larger one with dice left over at the end. So one sweep serves a whole table.
- A streak's counts for all its starts are packed into one integer, a slot of bits for each, and one
  addition moves them all.
"""

from functools import reduce
from itertools import zip_longest
from math import comb
from operator import mul

from awen_core.dice import FACES
from awen_core.odds.extras import SweepStage, first_stage
from awen_core.odds.grid import (
    Grid,
    Line,
    added,
    binomials,
    leader_shows,
    scaled,
    trailer_shows,
    ways_to_reach,
)
from awen_core.odds.pools import Pools, passes, slot_width

Stages = tuple[SweepStage, SweepStage]
Grids = dict[Stages, Grid]
Wins = dict[tuple[int, int], tuple[int, ...]]

_LEADER, _TRAILER = 0, 1


def winning_rolls(leader: Pools, trailer: Pools) -> Wins:
    """For each pair of sizes, the rolls that the leader wins, indexed by successes."""
    width = slot_width(leader, trailer)
    sweeps = (_Sweep(leader, trailer, width, starts).run() for starts in passes(leader, trailer))
    won = reduce(added, sweeps)
    rolls = {}
    for dice in leader.sizes:
        spare = leader.sizes[-1] - dice
        choices, slots = comb(leader.sizes[-1], spare), dice + leader.extras.most + 1
        for against, line in zip(trailer.sizes, won, strict=True):
            packed = (line[spare] >> spare * width) // choices
            rolls[dice, against] = _unpacked(packed, slots, width)
    return rolls


def _unpacked(packed: int, slots: int, width: int) -> tuple[int, ...]:
    """The count in each slot, from the highest slot down to the last that is not empty."""
    counts = []
    while packed:
        slots -= 1
        counts.append(count := packed >> slots * width)
        packed -= count << slots * width
    return tuple(counts)


class _Sweep:
    """One pass down the faces, following the streaks whose start is in `starts`."""

    def __init__(self, leader: Pools, trailer: Pools, width: int, starts: range) -> None:
        self._dice = leader.sizes[-1]
        self._hand = leader.largest_hand
        self._against = trailer.sizes
        self._width = width
        self._starts = starts
        first = first_stage(leader.extras), first_stage(trailer.extras)
        self._ties: dict[Stages, Line] = {first: [1]}
        self._streaks: Grids = {}
        self._won: Grid = [[0] * (self._dice + 1) for _ in self._against]

    def run(self) -> Grid:
        """The packed wins: a line for each size of trailer, indexed by the leader's dice left."""
        for face in reversed(FACES):
            self._continue_streaks(face)
            self._continue_ties()
            # A roll that is already won still has the rest of the leader's dice to show.
            self._won = [leader_shows(line) or line for line in self._won]
        for stages, grid in self._streaks.items():
            for against, won in zip(self._against, self._won, strict=True):
                if against < len(grid):
                    self._score(won, stages, grid[against])
        return self._won

    def _continue_streaks(self, face: int) -> None:
        """The trailer shows this face first: it stops a streak by passing the higher dice."""
        grids = _with_extras(self._streaks, _TRAILER)
        for stages, grid in grids.items():
            level = self._level(stages)
            self._stop_streaks(stages, grid, level, face)
            unbroken = trailer_shows(grid, self._against[-1], self._dice, level)
            grids[stages] = [*map(leader_shows, unbroken)]
        self._streaks = _with_extras(grids, _LEADER)

    def _stop_streaks(self, stages: Stages, grid: Grid, level: int, face: int) -> None:
        """Score the rolls in which the trailer passes `level` at this face."""
        by_left = [*zip_longest(*grid, fillvalue=0)]
        for against, won in zip(self._against, self._won, strict=True):
            ways = ways_to_reach(against, face, min(against, self._hand + 1))
            fewest_left = max(0, level + 1 - against)
            stopped = [
                sum(map(mul, ways[level + 1 - left if left <= level else 0], counts))
                for left, counts in enumerate(by_left[fewest_left:], fewest_left)
            ]
            self._score(won, stages, stopped, fewest_left)

    def _score(self, won: Line, stages: Stages, streaks: Line, fewest_left: int = 0) -> None:
        """Add finished streaks to a line of wins, however the rest of the extra dice fall.

        Moving a count up by the dice that the leader has not shown turns its slot from `start`
        into `hand - successes`, so that equal successes meet.
        """
        ours, theirs = stages
        rolls = ours.rolls * theirs.rolls
        slot = self._starts[0] + self._hand - self._dice - ours.shown
        for left, ways in enumerate(streaks, fewest_left):
            won[left] += ways * rolls << (slot + left) * self._width

    def _continue_ties(self) -> None:
        """The leader shows this face first: the trailer then draws level or is left behind."""
        grids: Grids = {}
        for stages, tied in self._ties.items():
            level = self._level(stages)
            grids[stages] = [
                [ways * choices for choices in binomials(level - shown)] if ways else []
                for shown, ways in enumerate(tied)
            ]
        grids = _with_extras(_with_extras(grids, _LEADER), _TRAILER)
        self._ties = {}
        while grids:
            self._start_streaks(*grids.popitem())

    def _start_streaks(self, stages: Stages, grid: Grid) -> None:
        """Let the trailer answer, and sort the rolls into those still tied and new streaks."""
        level, extra = self._level(stages), stages[_TRAILER].shown
        most_shown = min(self._against[-1], self._starts[-1] - extra)
        tied: Line = []
        ahead: Grid = []
        for shown, line in enumerate(trailer_shows(grid, most_shown, self._dice, level)):
            tied.append(line.pop() if level - shown <= self._dice else 0)
            shift = (shown + extra - self._starts[0]) * self._width
            ahead.append([ways << shift for ways in line] if shift >= 0 else [])
        if any(tied):
            self._ties[stages] = tied
        if any(ahead):
            _gather(self._streaks, stages, ahead)

    def _level(self, stages: Stages) -> int:
        """What `shown + left` comes to where both have shown the same number, extras included."""
        return self._dice + stages[_LEADER].shown - stages[_TRAILER].shown


def _with_extras(grids: Grids, side: int) -> Grids:
    """Move one side's extra dice down a face. This empties `grids` as it goes, to save memory."""
    moved: Grids = {}
    while grids:
        stages, grid = grids.popitem()
        for stage, rolls in stages[side].steps:
            after = (stage, stages[_TRAILER]) if side == _LEADER else (stages[_LEADER], stage)
            _gather(moved, after, scaled(grid, rolls))
    return moved


def _gather(grids: Grids, stages: Stages, grid: Grid) -> None:
    grids[stages] = added(grids[stages], grid) if stages in grids else grid
