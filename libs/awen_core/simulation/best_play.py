"""A fight in which someone places best: solved if it is a duel, and otherwise played each way."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import TYPE_CHECKING

from awen_core.names import listed
from awen_core.simulation.allowance import Allowance, TooMuchWork
from awen_core.simulation.estimates import Method, Tally
from awen_core.simulation.fight_plan import FightPlan
from awen_core.simulation.placings import FightPlacing
from awen_core.simulation.policies import BestPlay
from awen_core.simulation.specs import PreparedSimulation

if TYPE_CHECKING:
    from awen_core.simulation.duel import Duel
    from awen_core.simulation.trials import Trials

WAYS = (FightPlacing.FINISHING, FightPlacing.LOW, FightPlacing.HIGH)
"""Those that are compared. Of two that do equally well, the earlier is kept."""
DUEL_SECONDS = 15

_SOLVED = BestPlay(exact=True, account="Every placement was weighed in every state of the duel.")


def play_rounds(plan: FightPlan, duel: "Duel | None", trials: "Trials") -> None:
    from awen_core.simulation.rounds import Rounds

    Rounds(plan, trials, duel).play()


@dataclass(frozen=True, kw_only=True)
class PreparedFight(PreparedSimulation):
    """Its `play` makes no search, so there BEST is played as FINISHING. Its `run` does search."""

    plan: FightPlan

    def run(self, method: Method | None, trials: int, seed: tuple[int, int]) -> Tally:
        """Every way is played on the same seed, just as if the spec had named it."""

        def played(plan: FightPlan, duel: "Duel | None", best_play: BestPlay | None) -> Tally:
            fight = replace(self, play=partial(play_rounds, plan, duel))
            return PreparedSimulation.run(fight, method, trials, seed).but(best_play=best_play)

        sides = (self.plan.order[side] for side in self.plan.sides)
        choosing = [any(each.placing is FightPlacing.BEST for each in side) for side in sides]
        if not any(choosing):
            return played(self.plan, None, None)
        if duel := self._solved():
            return played(self.plan, duel, _SOLVED)
        first, *others = (
            played(self.plan.best_as(*ways), None, self._as(*ways))
            for ways in product(*(WAYS if chooses else [None] for chooses in choosing))
        )
        return first.but(alternatives=others)

    def _solved(self) -> "Duel | None":
        from awen_core.simulation.duel import Duel

        if self.plan.is_duel:
            with suppress(TooMuchWork):
                duel = Duel(self.roster, self.plan, Allowance(DUEL_SECONDS))
                duel.solve()
                return duel
        return None

    def _as(self, party: FightPlacing | None, foes: FightPlacing | None) -> BestPlay:
        why = (
            "This duel has too many states to solve"
            if self.plan.is_duel
            else "More than two are fighting"
        )
        kept = [f"{way} for the {side}" for side, way in (("party", party), ("foes", foes)) if way]
        account = f"{why}, so {listed(WAYS)} were compared. The best was {listed(kept)}."
        return BestPlay(exact=False, party=party, foes=foes, account=account)


def best_of(tallies: Sequence[Tally]) -> Tally:
    """The party choose their way knowing that the foes will choose the best answer to it."""
    by_party: dict[FightPlacing | None, list[Tally]] = {}
    for tally in tallies:
        by_party.setdefault(tally.best_play.party if tally.best_play else None, []).append(tally)
    answers = (max(each, key=lambda t: t.chance("foes").value) for each in by_party.values())
    return max(answers, key=lambda tally: tally.chance("party").value)
