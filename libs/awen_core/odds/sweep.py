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
the extra dice (`extras.py`). Three things make it quick:

- No count depends on the size of the trailer's pool until a roll is won, and a smaller leader is
  just a larger one with dice left over at the end. So one sweep serves a whole table.
- A streak's counts for all its starts are packed into one integer, a slot of bits for each, and one
  addition moves them all.
- Whatever the trailer has left after its twos must be ones. So where its pool has only one size,
  each grid shrinks at the twos to a single line, in which all of its dice are shown.
"""

from collections import defaultdict
from itertools import accumulate, zip_longest
from math import comb
from operator import add, mul, sub
from typing import NamedTuple

from awen_core.dice import FACES
from awen_core.odds.extras import SweepStage, first_stage
from awen_core.odds.grid import (
    Grid,
    Line,
    added,
    leader_finishes,
    leader_shows,
    scaled,
    trailer_finishes,
    trailer_shows,
    ways_to_reach,
)
from awen_core.odds.pools import Pools, passes, slot_width

Stages = tuple[SweepStage, SweepStage]
Grids = dict[Stages, Grid]
Sizes = tuple[int, int]

_LEADER, _TRAILER = 0, 1
_BITS_WORTH_GMP = 7_000


class Rolls(NamedTuple):
    """What a sweep counts, by the leader's and the trailer's dice in hand."""

    wins: dict[Sizes, tuple[int, ...]]
    """The rolls that the leader wins, indexed by successes."""
    dead_heats: dict[Sizes, int]
    """Empty unless they were asked for."""


def count_rolls(leader: Pools, trailer: Pools, *, dead_heats: bool = False) -> Rolls:
    width = slot_width(leader, trailer)
    won: Grid = []
    for starts in passes(leader, trailer):
        sweep = _Sweep(leader, trailer, width, starts)
        won = added(won, sweep.run())
    wins = {}
    for dice in leader.sizes:
        spare = leader.sizes[-1] - dice
        choices, slots = comb(leader.sizes[-1], spare), dice + leader.extras.most + 1
        for against, line in zip(trailer.sizes, won, strict=True):
            packed = int(line[spare] >> spare * width) // choices
            wins[dice, against] = _unpacked(packed, slots, width)
    return Rolls(wins, sweep.dead_heats() if dead_heats else {})


def _unpacked(packed: int, slots: int, width: int) -> tuple[int, ...]:
    """The count in each slot, from the highest slot down to the last that is not empty."""
    counts = []
    while packed:
        slots -= 1
        counts.append(count := packed >> slots * width)
        packed -= count << slots * width
    return tuple(counts)


def _one(bits: int) -> int:
    """The 1 that every count grows from. GMP's integers are quicker than Python's when long."""
    if bits < _BITS_WORTH_GMP:
        return 1
    from gmpy2 import mpz  # type: ignore[import-untyped]

    one: int = mpz(1)
    return one


class _Sweep:
    """One pass down the faces, following the streaks whose start is in `starts`."""

    def __init__(self, leader: Pools, trailer: Pools, width: int, starts: range) -> None:
        self._dice = leader.sizes[-1]
        self._hand = leader.largest_hand
        self._against = trailer.sizes
        self._is_lone_leader = len(leader.sizes) == 1
        self._shrinks = len(trailer.sizes) == 1
        self._width = width
        self._starts = starts
        one = _one(min(self._hand, trailer.largest_hand) * width)
        self._slot = (one << width) - 1
        # Each row of Pascal's triangle, packed with a slot for each number of dice left.
        self._choices = [
            *accumulate(range(self._dice), lambda row, _: row + (row << width), initial=one)
        ]
        first = first_stage(leader.extras), first_stage(trailer.extras)
        self._ties: dict[Stages, Line] = {first: [1]}
        self._streaks: Grids = {}
        self._won: Grid = [[0] * (self._dice + 1) for _ in self._against]

    def run(self) -> Grid:
        """The packed wins: a line for each size of trailer, indexed by the leader's dice left."""
        for face in reversed(FACES):
            if self._streaks:
                self._continue_streaks(face)
            self._continue_ties(face)
            self._won = [self._show_after_winning(line, face) for line in self._won]
        for stages, grid in self._streaks.items():
            self._score(stages, [grid[size] if size < len(grid) else [] for size in self._against])
        return self._won

    def dead_heats(self) -> dict[Sizes, int]:
        """The rolls that are still tied after the run. Only the last pass follows them all."""
        rolls: dict[Sizes, int] = defaultdict(int)
        for stages, tied in self._ties.items():
            level, extras = self._level(stages), stages[_LEADER].rolls * stages[_TRAILER].rolls
            for against in self._against:
                if against < len(tied) and tied[against]:
                    spare = level - against
                    ways = int(tied[against]) * extras // comb(self._dice, spare)
                    rolls[self._dice - spare, against] += ways
        return rolls

    def _show_after_winning(self, won: Line, face: int) -> Line:
        """A won roll still has the leader's dice to show. With one size, all can be shown now."""
        if not any(won):
            return won
        if self._is_lone_leader:
            return [leader_finishes(won, face)] + [0] * self._dice
        return leader_shows(won)

    def _continue_streaks(self, face: int) -> None:
        """The trailer shows this face first: it stops a streak by passing the higher dice."""
        if face == 2 and self._shrinks:
            grids = self._answer_and_finish()
        else:
            grids = _with_extras(self._streaks, _TRAILER)
            for stages, grid in grids.items():
                grids[stages] = self._answer(stages, grid, face)
        is_last = face == 1 and self._is_lone_leader
        for stages, grid in grids.items():
            grids[stages] = [
                line and ([sum(line)] if is_last else leader_shows(line)) for line in grid
            ]
        self._streaks = _with_extras(grids, _LEADER)

    def _answer(self, stages: Stages, grid: Grid, face: int) -> Grid:
        """Score the streaks that the trailer stops at this face, and give the rest."""
        level = self._level(stages)
        most = self._against[-1]
        if face > 1 or (most > self._hand and not self._shrinks):
            self._score(stages, self._stopped(level, grid, face))
            return trailer_shows(grid, most, self._dice, level)
        # The rest of the trailer's dice are ones, so its size says whether it passes the leader.
        grid = grid if self._shrinks else trailer_shows(grid, most, self._dice, most + self._dice)
        unbroken = [line and line[: max(0, level + 1 - shown)] for shown, line in enumerate(grid)]
        stopped = [[0] * len(unbroken[n]) + grid[n][len(unbroken[n]) :] for n in self._against]
        self._score(stages, stopped)
        return unbroken

    def _answer_and_finish(self) -> Grids:
        """Answer every grid at the twos, and shrink it before the trailer's extra dice move."""
        [against] = self._against
        grids: Grids = {}
        while self._streaks:
            (ours, theirs), grid = self._streaks.popitem()
            finished = trailer_finishes(grid, against, 2)
            levels = {self._level((ours, stage)) for stage, _ in theirs.steps}
            by_level = {level: self._stopped(level, grid, 2) for level in levels}
            for stage, rolls in theirs.steps:
                [stopped] = by_level[self._level((ours, stage))]
                self._score((ours, stage), scaled([stopped], rolls))
                unbroken = self._shrunk([*map(sub, finished, stopped)])
                _gather(grids, (ours, stage), scaled(unbroken, rolls))
        return grids

    def _shrunk(self, line: Line) -> Grid:
        """A grid in which the trailer has shown all its dice."""
        nothing: Line = []
        return [nothing] * self._against[-1] + [line]

    def _stopped(self, level: int, grid: Grid, face: int) -> Grid:
        """For each size of trailer, the rolls in which it passes `level` at this face."""
        by_left = [*zip_longest(*grid, fillvalue=0)]
        lines = []
        for against in self._against:
            ways = ways_to_reach(against, face, min(against, self._hand + 1))
            fewest_left = max(0, level + 1 - against)
            stopped = [
                sum(map(mul, ways[level + 1 - left if left <= level else 0], counts))
                for left, counts in enumerate(by_left[fewest_left:], fewest_left)
            ]
            lines.append([0] * fewest_left + stopped)
        return lines

    def _score(self, stages: Stages, streaks: Grid) -> None:
        """Add finished streaks to the wins, however the rest of the extra dice fall.

        Moving a count up by the dice that the leader has not shown turns its slot from `start`
        into `hand - successes`, so that equal successes meet.
        """
        ours, theirs = stages
        rolls, width = ours.rolls * theirs.rolls, self._width
        slot = self._starts[0] + self._hand - self._dice - ours.shown
        for won, line in zip(self._won, streaks, strict=True):
            for left, ways in enumerate(line):
                if ways:
                    won[left] += ways * rolls << (slot + left) * width

    def _continue_ties(self, face: int) -> None:
        """The leader shows this face first: the trailer then draws level or is left behind.

        Ties have no start, so their slots are used to pack a whole grid into one line.
        """
        grids: Grids = {}
        for stages, tied in self._ties.items():
            level = self._level(stages)
            grids[stages] = [[n and n * self._choices[level - k] for k, n in enumerate(tied)]]
        self._ties = {}
        for stages, [lines] in _with_extras(_with_extras(grids, _LEADER), _TRAILER).items():
            self._start_streaks(stages, lines, face)

    def _start_streaks(self, stages: Stages, packed: Line, face: int) -> None:
        """Let the trailer answer, and sort the rolls into those still tied and new streaks."""
        level, extra = self._level(stages), stages[_TRAILER].shown
        most_shown = min(self._against[-1], self._starts[-1] - extra, level)
        width, slot = self._width, self._slot
        tied: Line = []
        ahead: Grid = []
        sums = (packed + [0] * most_shown)[: most_shown + 1]
        for shown in range(most_shown + 1):
            line, sums = sums[0], [*map(add, sums, sums[1:])]
            tied.append(line >> (level - shown) * width & slot)
            shift = (shown + extra - self._starts[0]) * width
            counts = shift >= 0 and (face > 1 or shown in self._against)
            most_left = 0 if face == 1 and self._is_lone_leader else self._dice
            lefts = range(min(level - shown, most_left + 1) if counts and line else 0)
            ahead.append([(line >> left * width & slot) << shift for left in lefts])
        if any(tied):
            self._ties[stages] = tied
        if any(ahead):
            if face == 2 and self._shrinks:
                ahead = self._shrunk(trailer_finishes(ahead, self._against[-1], 1))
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
