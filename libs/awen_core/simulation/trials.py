"""The steps of play, taken in a whole batch of trials at once."""

from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter, is_
from typing import NamedTuple

import numpy as np

from awen_core.catalog.costs import Span
from awen_core.characters.timers import Timer, ends, ticked
from awen_core.dice import Faces
from awen_core.exchange.record.state import Party
from awen_core.odds import Side
from awen_core.scenes.conditions import Condition
from awen_core.simulation.allowance import Allowance
from awen_core.simulation.batches import Codes, Drawn, Interner, Mask, Rows, StateBatch
from awen_core.simulation.hands import GearList, Stance
from awen_core.simulation.roster import Roster
from awen_core.simulation.rule_queries import (
    HOLDING_OFF,
    ReadyPool,
    RuleQueries,
    Score,
    injuries_after,
    kit_after,
    scored,
    untimed,
)
from awen_core.values import Id

_SIDE, _BROUGHT = attrgetter("side"), attrgetter("brought")
_WON, _INJURIES, _OUT = attrgetter("won"), attrgetter("injuries"), attrgetter("out")

_FEW_MEMBERS = 4
_SECONDS_A_ROLL = 2.5e-3
_SECONDS_A_ROW = 3e-6


class TrialSide(NamedTuple):
    """One side of a roll."""

    who: int | Rows
    """The member. For a bare threat, the one who faces it, and for a family, its bearer."""
    stance: Stance | Codes
    is_family: bool = False


class Trials(StateBatch):
    """A state has each member's `injuries`, `kit`, `out` timer and `worst` span out so far."""

    def __init__(
        self,
        roster: Roster,
        trials: int | None,
        seed: Sequence[int],
        allowance: Allowance | None = None,
    ) -> None:
        interner = Interner()  # Codes decide the order of draws, so each sample starts with none.
        super().__init__(interner, trials, seed)
        self.members = roster.members
        self.party: slice | None = None
        """In a fight: the members of whom it is counted whether any is lost for ever."""
        self.tallied: list[str] = []
        """The columns that are counted however a trial ends."""
        self.leavers: list[int] = []
        """The members whose `out` timers are counted too, since they may choose to leave."""
        self.rules = RuleQueries(roster.game.fork(roster.game.dice), roster.at_stake, allowance)
        self._margins = self.rules.margins  # Its answers outlast any change of conditions.
        self.each, self.where = interner.each, interner.where
        bearers = {condition.bearer for condition in roster.game.all(Condition)}
        self._bearers = {
            n: m.sheet.id for n, m in enumerate(roster.members) if m.sheet.id in bearers
        }
        sheets = [member.sheet for member in roster.members]
        self["injuries"] = interner.coded(sheet.injuries for sheet in sheets)[None]
        self["kit"] = interner.coded(sheet.gear for sheet in sheets)[None]
        self["out"] = interner.coded(sheet.out_of_play for sheet in sheets)[None]
        self["worst"] = interner.coded(None for _ in sheets)[None]

    def start(self, **values: object) -> None:
        """Give the state more to keep track of."""
        self.columns |= {name: self.all(value) for name, value in values.items()}

    def all(self, value: object) -> Codes:
        return np.full(len(self.rows), self.interner.code(value), np.int32)

    @property
    def in_play(self) -> Mask:
        """For each row and member."""
        in_play: Mask = self["out"] == self.interner.code(None)
        return in_play

    def have_fallen(self, members: slice = slice(None)) -> Mask:
        """The rows in which none of some members is in play."""
        fallen: Mask = self.in_play[:, members].sum(axis=1) == 0
        return fallen

    def days_work(self, rows: Rows, number: int) -> TrialSide:
        """A member's side in their one roll of the day.

        A spirit that is bound for one task is gone the day after it has served (ruling 36).
        """
        member = self.members[number]
        if not member.spirits:
            return TrialSide(number, member.acting)
        if (stance := f"stance {number}") not in self.columns:
            self[stance] = self.all(member.acting)
        today = self[stance][rows]
        served = frozenset(id for id, binding in member.spirits.items() if binding.served)
        self[stance] = self.each(Stance.without, self[stance], served)
        self[stance][rows] = self.each(Stance.without, today, frozenset(member.spirits))
        return TrialSide(number, today)

    def ready(
        self,
        rows: Rows,
        actor: TrialSide,
        opposition: TrialSide,
        party: Party,
        helped: object = False,
    ) -> Codes:
        ours, theirs = (actor, opposition) if party is Party.ACTOR else (opposition, actor)
        matchup = np.asarray(self.each(self.rules.matchup, actor.stance, opposition.stance, party))
        kit = self.each(_carried, ours.stance, self["kit"][rows, ours.who])
        bearer = ours.who if ours.is_family else theirs.who
        injuries = self.each(untimed, self["injuries"][rows, bearer])
        out: object = ()
        for number, id in self._bearers.items():
            out = self.each(_with_anyone_out, out, id, self["out"][rows, number])
        return self.each(self.rules.ready, matchup, kit, injuries, helped, out)

    def sides(self, hands: Codes) -> Codes:
        return self.each(_SIDE, hands)

    def exchange(
        self, rows: Rows, actor: TrialSide, opposition: TrialSide, given: Codes | None = None
    ) -> Drawn:
        """Roll, and wear out gear. The outcome is a `Score`. `given` holds the allies' faces."""
        self.rules.spend(_SECONDS_A_ROLL + len(rows) * _SECONDS_A_ROW)
        helped = given is not None and self.each(bool, given)
        hands = (
            self.ready(rows, actor, opposition, Party.ACTOR, helped),
            self.ready(rows, actor, opposition, Party.OPPOSITION),
        )
        ours, theirs = map(self.sides, hands)
        ours = ours if given is None else self.each(_with_help, ours, given)
        after, origin, margin = self.draw(rows, self._margins, ours, theirs)
        brought = (self.each(_BROUGHT, hand) for hand in hands)
        scorings = self.each(self.rules.scorings, actor.stance, opposition.stance, *brought)
        score = self.each(scored, scorings[origin], margin)
        for side, hand, acts in zip((actor, opposition), hands, (True, False), strict=True):
            who = np.broadcast_to(side.who, rows.shape)[origin]
            self.wear(after, who, hand[origin], self.each(_went_to, score, acts))
        return Drawn(after, origin, score)

    def wear(self, rows: Rows, who: int | Rows, hands: Codes, won: object) -> None:
        self["kit"][rows, who] = self.each(_worn, self["kit"][rows, who], hands, won)

    def won(self, score: Codes) -> Mask:
        return self.where(_WON, score)

    def injure(self, rows: Rows, who: int | Rows, *how: object) -> None:
        """`how` is the family, the way of placing and the score."""
        injuries = self["injuries"]
        injuries[rows, who] = self.each(self.rules.injured, injuries[rows, who], *how)

    def against_injuries(self, rows: Rows, actor: TrialSide, opposition: TrialSide) -> None:
        """A series turn or a healing."""
        after, origin, score = self.exchange(rows, actor, opposition)
        at = after, (actor if actor.is_family else opposition).who
        stance = actor.stance if isinstance(actor.stance, Stance) else actor.stance[origin]
        against = HOLDING_OFF if actor.is_family else opposition.stance
        settled = self.each(self.rules.settled, self["injuries"][at], stance, against, score)
        self["injuries"][at] = self.each(_INJURIES, settled)
        out = self.each(_OUT, settled)
        self["out"][at] = self.each(_either, out, self["out"][at])
        self["worst"][at] = self.each(_worse, self["worst"][at], out)

    def series_turns(self, only: int | None = None) -> None:
        """Every series that is due takes its turn, against every member or only one."""
        for number, member in enumerate(self.members):
            while only in (None, number):
                injuries, out = self["injuries"][:, number], self["out"][:, number]
                due = self.each(self.rules.series_due, injuries, out)
                rows = np.flatnonzero(~self.where(is_, due, None))
                if not len(rows):
                    break
                family = TrialSide(number, due[rows], is_family=True)
                self.against_injuries(rows, family, TrialSide(number, member.holding))
                self.merge_if_useful()

    def merge_if_useful(self) -> None:
        """Merge between rolls, unless there are so many members that trials rarely meet."""
        if len(self.members) <= _FEW_MEMBERS or not self._trials:
            self.merge()

    def end(self, span: Span) -> None:
        self["injuries"] = self.each(injuries_after, self["injuries"], span)
        self["kit"] = self.each(kit_after, self["kit"], span)
        self["out"] = self.each(ticked, self["out"], span)
        self.rules = self.rules.after(span)
        self.merge_if_useful()

    def finish(self, mask: Mask, ending: str, after: int, *also: str) -> None:
        """Tally the trials that end in one way, with their columns in `also`, and retire them."""
        if mask.any():
            self.count(ending, mask, self.all(after))
            for number in range(len(self.members)):
                self.count(f"worst {number}", mask, self["worst"][:, number])
            for number in self.leavers:
                self.count(f"out {number}", mask, self.each(_span_of, self["out"][:, number]))
            if self.party:
                lost = self.where(is_, self["worst"][:, self.party], Span.EVER).any(axis=1)
                self.count("lost", mask, self.interner.coded((False, True))[lost.astype(np.intp)])
            for name in (*self.tallied, *also):
                self.count(name, mask, self[name])
            self.retire(mask)

    def finish_all(self, ending: str, after: int) -> None:
        self.finish(self.rows >= 0, ending, after)


def _carried(stance: Stance, kit: GearList) -> GearList:
    return kit if stance.uses_gear else ()


def _with_anyone_out(ids: tuple[Id, ...], id: Id, out: Timer | None) -> tuple[Id, ...]:
    return (*ids, id) if out else ids


def _with_help(side: Side, given: Faces) -> Side:
    return replace(side, given=given) if side.given else side


def _went_to(score: Score, actor: bool) -> bool:
    return score.won is actor


def _worn(kit: GearList, hand: ReadyPool, won: bool) -> GearList:
    return hand.left[won] if hand.left else kit


def _either(new: Timer | None, old: Timer | None) -> Timer | None:
    return new or old


def _span_of(out: Timer | None) -> Span | None:
    return out.span if out else None


def _worse(worst: Span | None, out: Timer | None) -> Span | None:
    return out.span if out and not (worst and ends(worst, out.span)) else worst
