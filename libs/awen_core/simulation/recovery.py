"""How a project's worker looks after themselves: healing, resting and giving up."""

from dataclasses import dataclass, replace
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from awen_core.catalog.costs import Span
from awen_core.characters.character import Character
from awen_core.characters.injury_families import InjuryFamily, InjurySpec, family_for
from awen_core.characters.timers import Timer
from awen_core.exchange.record.stakes import Outcome, Stakes
from awen_core.exchange.record.state import HelpRequest, Party
from awen_core.injuries.placing import Placing
from awen_core.injuries.series import SERIES
from awen_core.simulation.hands import (
    GearList,
    Injuries,
    Stance,
    injuries_stance,
)
from awen_core.simulation.rule_queries import RuleQueries, Score, lockout_of
from awen_core.values import Id

if TYPE_CHECKING:
    from awen_core.simulation.batches import Codes, Mask
    from awen_core.simulation.trials import Trials

_HELP = attrgetter("hand.help")
_TOO_MANY = len(SERIES)
"""A family with this many injuries has the dice to lock a healer out for ever."""


class Mishap(NamedTuple):
    """The worst that one lost roll is expected to do."""

    harm: InjurySpec
    placing: Placing
    dice: int


class Treatment(NamedTuple):
    """The two sides of an attempt to heal one family."""

    healing: Stance
    resisting: Stance
    family: InjuryFamily


class Need(NamedTuple):
    """What a worker's injuries call for on one day."""

    in_danger: bool
    has_hope: bool
    """Whether a family that endangers them can still be healed, today or later."""
    today: str | None
    """The family that the healer can try now."""


@dataclass(frozen=True, eq=False)
class Recovery:
    """The worker is member 0. The state also has whether they have `given_up`."""

    healer: int
    healer_id: Id
    treatments: dict[str, Treatment]
    """By family. It is empty if nobody heals."""
    mishap: Mishap | None
    rests: bool
    gives_up: bool

    def morning(self, trials: "Trials") -> "Mask":
        """Decide the day, and make any attempt at healing. Gives the rows in which they work."""
        if not (self.treatments or self.gives_up):
            return trials.in_play[:, 0]
        treatable = trials.each(self._treatable, trials["kit"][:, self.healer], trials.rules)
        need = trials.each(self._need, trials["injuries"][:, 0], treatable, trials.rules)
        if self.gives_up:
            trials["given_up"][trials.where(_is_hopeless, need)] = trials.interner.code(1)
        trials["works"] = trials.each(self._works, trials["given_up"], need, trials["out"][:, 0])
        if self.treatments:
            self._treat(trials, trials.each(_treating, need, trials["out"][:, self.healer]))
        return trials.where(bool, trials.columns.pop("works"))

    def _treat(self, trials: "Trials", families: "Codes") -> None:
        from awen_core.simulation.trials import TrialSide

        trials.start(helpers=())
        trials["treating"] = families
        if self.healer:
            rows = trials.rows[trials.where(bool, families)]
            trials["helpers"][rows] = trials.each(_HELP, trials.days_work(rows, self.healer).stance)
        for name, (healing, resisting, _) in self.treatments.items():
            rows = trials.rows[trials["treating"] == trials.all(name)]
            if len(rows):
                stance = trials.each(_helped, healing, trials["helpers"][rows])
                family = TrialSide(0, resisting, is_family=True)
                trials.against_injuries(rows, TrialSide(self.healer, stance), family)
        del trials.columns["treating"], trials.columns["helpers"]

    def evening(self, trials: "Trials") -> "Mask":
        """Gives the rows in which the worker has given up, and bears no series."""
        trials["given_up"][trials.where(bool, trials["worst"][:, 0])] = trials.interner.code(1)
        unsafe = trials.where(_bears_a_series, trials["injuries"][:, 0], trials.rules)
        return trials.where(bool, trials["given_up"]) & ~unsafe

    def _treatable(self, kit: GearList, rules: RuleQueries) -> frozenset[str]:
        """The families against which the healer has a die to roll."""

        def has_a_die(treatment: Treatment) -> bool:
            healing, resisting, family = treatment
            matchup = rules.matchup(healing, resisting, Party.ACTOR)
            carried = kit if healing.uses_gear else ()
            side = rules.ready(matchup, carried, (family.holding([1]),), False, ()).side
            return bool(side.dice or side.place or side.helpers)

        return frozenset(name for name, each in self.treatments.items() if has_a_die(each))

    def _need(self, injuries: Injuries, treatable: frozenset[str], rules: RuleQueries) -> Need:
        """A series is seen to first."""
        dangers = [family for family in injuries if rules.takes_turns(family)]
        dangers += [family for family in injuries if self._is_at_risk(family, rules)]
        waits = {
            f.name: lockout_of(injuries, f.name, self.healer_id)
            for f in dangers
            if f.name in treatable
        }
        has_hope = any(wait != Timer.lasting(Span.EVER) for wait in waits.values())
        return Need(bool(dangers), has_hope, next((n for n in waits if not waits[n]), None))

    def _is_at_risk(self, family: InjuryFamily, rules: RuleQueries) -> bool:
        if not self.mishap or not family.takes_turns:
            return False
        harm, placing, dice = self.mishap
        if family_for(harm, [family]) != family:
            return False
        [worst] = rules.injured((family,), harm, placing, Score(False, dice, spread=False))
        return rules.takes_turns(worst) or len(worst.ratings) >= _TOO_MANY

    def _works(self, given_up: int, need: Need, out: Timer | None) -> bool:
        heals_themselves = need.today and not self.healer
        return not (given_up or out or heals_themselves or (self.rests and need.has_hope))


def treatment_of(family: InjuryFamily, patient: Character, healer: Stance) -> Treatment:
    stakes = Stakes(outcome=Outcome.HEAL, injury=InjurySpec.of(family))
    healing = replace(healer.but(stakes=stakes), sphere=family.type)
    resisting = injuries_stance(family, Stakes(outcome=Outcome.LOCK_OUT), patient)
    return Treatment(healing, resisting, family)


def _is_hopeless(need: Need) -> bool:
    return need.in_danger and not need.has_hope


def _treating(need: Need, healer_out: Timer | None) -> str | None:
    return None if healer_out else need.today


def _helped(healing: Stance, help: tuple[HelpRequest, ...]) -> Stance:
    """A healer's help changes from day to day, as spirits finish their one task."""
    return healing.but(help=help)


def _bears_a_series(injuries: Injuries, rules: RuleQueries) -> bool:
    return any(map(rules.takes_turns, injuries))
