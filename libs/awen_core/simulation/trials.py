"""The steps of play, taken in a whole crowd of trials at once."""

from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter, is_
from typing import NamedTuple

import numpy as np

from awen_core.catalog.costs import Span
from awen_core.dice import Faces
from awen_core.odds import Side
from awen_core.scenes.timers import Timer, ends, ticked
from awen_core.simulation.cast import Cast
from awen_core.simulation.crowd import Codes, Crowd, Drawn, Mask, Memory, Rows
from awen_core.simulation.hands import Kit, Stance
from awen_core.simulation.referee import (
    HOLDING_OFF,
    Readied,
    Referee,
    Score,
    injuries_after,
    kit_after,
    margins,
    untimed,
)

_FRONT, _SIDE, _SCORING = attrgetter("front"), attrgetter("side"), attrgetter("scoring")
_WON, _INJURIES, _OUT = attrgetter("won"), attrgetter("injuries"), attrgetter("out")

_FEW_MEMBERS = 4


class Corner(NamedTuple):
    """One side of a roll."""

    who: int | Rows
    """The member. For a bare threat, the one who faces it, and for a family, its bearer."""
    stance: Stance | Codes
    is_family: bool = False


class Trials(Crowd):
    """A state has each member's `injuries`, `kit`, `out` timer and `worst` span out so far."""

    def __init__(
        self, cast: Cast, referee: Referee, memory: Memory, trials: int | None, seed: Sequence[int]
    ) -> None:
        super().__init__(memory, trials, seed)
        self.members, self.referee = cast.members, referee
        self.each, self.where = memory.each, memory.where
        sheets = [member.sheet for member in cast.members]
        self["injuries"] = memory.coded(sheet.injuries for sheet in sheets)[None]
        self["kit"] = memory.coded(sheet.gear for sheet in sheets)[None]
        self["out"] = memory.coded(sheet.out_of_play for sheet in sheets)[None]
        self["worst"] = memory.coded(None for _ in sheets)[None]

    def start(self, **values: object) -> None:
        """Give the state more to keep track of."""
        self.columns |= {name: self.all(value) for name, value in values.items()}

    def all(self, value: object) -> Codes:
        return np.full(len(self.rows), self.memory.code(value), np.int32)

    @property
    def in_play(self) -> Mask:
        """For each row and member."""
        in_play: Mask = self["out"] == self.memory.code(None)
        return in_play

    def have_fallen(self, members: slice = slice(None)) -> Mask:
        """The rows in which none of some members is in play."""
        fallen: Mask = self.in_play[:, members].sum(axis=1) == 0
        return fallen

    def ready(self, rows: Rows, ours: Corner, theirs: Corner, helped: object = False) -> Codes:
        kit = self.each(_carried, ours.stance, self["kit"][rows, ours.who])
        bearer = ours.who if ours.is_family else theirs.who
        injuries = self.each(untimed, self["injuries"][rows, bearer])
        facing = np.asarray(self.each(_FRONT, theirs.stance))
        return self.each(self.referee.ready, ours.stance, kit, facing, injuries, helped)

    def sides(self, hands: Codes) -> Codes:
        return self.each(_SIDE, hands)

    def exchange(
        self, rows: Rows, actor: Corner, opposition: Corner, given: Codes | None = None
    ) -> Drawn:
        """Roll, and wear out gear. The outcome is a `Score`. `given` holds the allies' faces."""
        helped = given is not None and self.each(bool, given)
        hands = self.ready(rows, actor, opposition, helped), self.ready(rows, opposition, actor)
        ours, theirs = map(self.sides, hands)
        ours = ours if given is None else self.each(_with_help, ours, given)
        after, origin, margin = self.draw(rows, margins, ours, theirs)
        scorings = (self.each(_SCORING, hand)[origin] for hand in hands)
        score = self.each(self.referee.score, *scorings, margin)
        for corner, hand, acts in zip((actor, opposition), hands, (True, False), strict=True):
            who = np.broadcast_to(corner.who, rows.shape)[origin]
            self.wear(after, who, hand[origin], self.each(_went_to, score, acts))
        return Drawn(after, origin, score)

    def wear(self, rows: Rows, who: int | Rows, hands: Codes, won: object) -> None:
        self["kit"][rows, who] = self.each(_worn, self["kit"][rows, who], hands, won)

    def won(self, score: Codes) -> Mask:
        return self.where(_WON, score)

    def injure(self, rows: Rows, who: int | Rows, *how: object) -> None:
        """`how` is the family, the way of placing and the score."""
        injuries = self["injuries"]
        injuries[rows, who] = self.each(self.referee.injured, injuries[rows, who], *how)

    def against_injuries(self, rows: Rows, family: Corner, other: Corner, hand: object) -> None:
        """A series turn or a healing. `hand` is the other side's, as its outcome needs it."""
        after, origin, score = self.exchange(rows, family, other)
        stance = family.stance if isinstance(family.stance, Stance) else family.stance[origin]
        at = after, family.who
        settled = self.each(self.referee.settled, self["injuries"][at], stance, hand, score)
        self["injuries"][at] = self.each(_INJURIES, settled)
        out = self.each(_OUT, settled)
        self["out"][at] = self.each(_either, out, self["out"][at])
        self["worst"][at] = self.each(_worse, self["worst"][at], out)

    def series_turns(self, only: int | None = None) -> None:
        """Every series that is due takes its turn, against every member or only one."""
        for number, member in enumerate(self.members):
            while only in (None, number):
                injuries, out = self["injuries"][:, number], self["out"][:, number]
                due = self.each(self.referee.series_due, injuries, out)
                rows = np.flatnonzero(~self.where(is_, due, None))
                if not len(rows):
                    break
                family = Corner(number, due[rows], is_family=True)
                self.against_injuries(rows, family, Corner(number, member.holding), HOLDING_OFF)
                self.gather()

    def gather(self) -> None:
        """Merge between rolls, unless there are so many members that trials rarely meet."""
        if len(self.members) <= _FEW_MEMBERS or not self._trials:
            self.merge()

    def end(self, span: Span) -> None:
        self["injuries"] = self.each(injuries_after, self["injuries"], span)
        self["kit"] = self.each(kit_after, self["kit"], span)
        self["out"] = self.each(ticked, self["out"], span)
        self.gather()

    def finish(self, mask: Mask, ending: str, after: int, *also: str) -> None:
        """Tally the trials that end in one way, with their columns in `also`, and retire them."""
        if mask.any():
            self.count(ending, mask, self.all(after))
            for number in range(len(self.members)):
                self.count(f"worst {number}", mask, self["worst"][:, number])
            for name in also:
                self.count(name, mask, self[name])
            self.retire(mask)

    def finish_all(self, ending: str, after: int, *also: str) -> None:
        self.finish(self.rows >= 0, ending, after, *also)


def _carried(stance: Stance, kit: Kit) -> Kit:
    return kit if stance.uses_gear else ()


def _with_help(side: Side, given: Faces) -> Side:
    return replace(side, given=given) if side.given else side


def _went_to(score: Score, actor: bool) -> bool:
    return score.won is actor


def _worn(kit: Kit, hand: Readied, won: bool) -> Kit:
    return hand.left[won] if hand.left else kit


def _either(new: Timer | None, old: Timer | None) -> Timer | None:
    return new or old


def _worse(worst: Span | None, out: Timer | None) -> Span | None:
    return out.span if out and not (worst and ends(worst, out.span)) else worst
