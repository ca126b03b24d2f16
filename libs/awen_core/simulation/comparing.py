"""One side's chance of winning a fight, from each of several states of one enemy's injuries."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from awen_core.simulation.allowance import Allowance, TooMuchWork
from awen_core.simulation.batches import Mask
from awen_core.simulation.duel import Duel
from awen_core.simulation.estimates import Estimate, Tally
from awen_core.simulation.fight_plan import FightPlan
from awen_core.simulation.hands import Injuries
from awen_core.simulation.roster import Roster
from awen_core.simulation.rounds import Rounds
from awen_core.simulation.trials import Trials

TRIALS = 10_000
"""Shared among the states, unless the fight is a duel that can be solved."""


class Compared(NamedTuple):
    chances: list[Estimate]
    trials: int | None
    """For each state. None if the chances are exact."""


class _TrialsByStart(Trials):
    """Endings are tallied by the state in which a trial began."""

    def finish(self, mask: Mask, ending: str, after: int, *also: str) -> None:
        if mask.any():
            self.count(ending, mask, self["start"])
            self.retire(mask)


def chances_of_winning(
    roster: Roster, plan: FightPlan, victim: int, starts: Sequence[Injuries], allowance: Allowance
) -> Compared:
    """The chances of the side that the `victim` is not on."""
    if plan.is_duel:
        both = [[member.sheet.injuries] for member in roster.members]
        both[victim] = [*starts]
        with suppress(TooMuchWork):
            exact = Duel(roster, plan, allowance, both).chances(1 - victim)
            return Compared([Estimate(value=each, low=each, high=each) for each in exact], None)
    count = TRIALS // len(starts)
    trials = _TrialsByStart(roster, count, (0, 0), allowance)
    trials.repeat(len(starts))
    trials["start"] = trials.interner.coded(range(len(starts)))
    trials["injuries"][:, victim] = trials.interner.coded(starts)
    Rounds(plan.best_as(), trials).play()
    wins = trials.counts.get("foes" if victim < plan.party_size else "party", {})
    tally = Tally(members=(), trials=count, counts=trials.counts)
    return Compared([tally.share(wins.get(str(n), 0)) for n in range(len(starts))], count)
