"""A course of healing: one try a day, against injuries that take their own turns meanwhile."""

from functools import partial
from typing import TYPE_CHECKING

from pydantic import Field

from awen_core.catalog.costs import Span
from awen_core.characters.character import check_in_play
from awen_core.characters.injury_families import InjurySpec, family_for
from awen_core.characters.timers import Timer
from awen_core.exchange.record.stakes import Outcome, Stakes
from awen_core.injuries.healing import check_healable
from awen_core.simulation.contenders import WOUNDED, Contender
from awen_core.simulation.estimates import Distribution, Estimate, Risk, Tally
from awen_core.simulation.hands import Injuries, Stance, injuries_stance
from awen_core.simulation.policies import Policies
from awen_core.simulation.roster import Member, Roster
from awen_core.simulation.rule_queries import lockout_of
from awen_core.simulation.snapshot import Snapshot
from awen_core.simulation.specs import MAX_DAYS, Findings, PreparedSimulation, SimulationSpec

if TYPE_CHECKING:
    from awen_core.simulation.trials import Trials


class HealingFindings(Findings):
    """How a course of healing is likely to go."""

    asides = frozenset({"set_back"})

    healed: Estimate
    """The chance that the whole family is removed in the days allowed."""
    locked_out: Estimate = Field(title="Healer locked out for ever")
    """The chance that the healer is locked out for ever first."""
    lost: Estimate = Field(title="Patient out for ever")
    """The chance that the patient is put out for ever first."""
    unfinished: Estimate = Field(title="Days run out")
    """The chance that the days run out."""
    set_back: Estimate | None = Field(title="Healer locked out at least once")
    """The chance that the healer loses a try, and is locked out for any time at all. None in a
    result from rules version 1."""
    days: Distribution | None
    """How many days it takes, where it succeeds."""
    patient: Risk
    """The risk to the patient."""


class HealingSpec(SimulationSpec[HealingFindings]):
    """A course of healing for one family of injuries."""

    patient: Contender
    """Who bears the injuries, on their sheet or in `injuries`."""
    healer: Contender | None = None
    """Who heals. By default the patient does, with their own `calls`."""
    injury: InjurySpec | None = None
    """The family to heal. By default, Wounded."""
    series_turns: bool = True
    """Whether each series that is due takes a turn at the end of each day."""
    max_days: int = Field(90, ge=1, le=MAX_DAYS)
    """A course that outlasts this is unfinished."""

    def contenders(self) -> list[Contender]:
        return [self.patient, self.healer] if self.healer else [self.patient]

    def length(self) -> int:
        return self.max_days

    def prepare(self, snapshot: Snapshot) -> PreparedSimulation:
        injury = self.injury or WOUNDED
        roster = Roster(snapshot, injury)
        sheet = self.patient.sheet(roster.game.table(), "Patient", injury)
        family = sheet.family(family_for(injury, sheet.injuries).name)
        stakes = Stakes(outcome=Outcome.HEAL, injury=InjurySpec.of(family))
        patient = roster.join(self.patient, "Patient", stakes, family.type)
        healer = roster.join(self.healer, "Healer", stakes, family.type) if self.healer else patient
        check_in_play(healer.sheet)
        check_healable(healer.sheet, sheet, family.but(lockouts=()))
        resisting = injuries_stance(family, Stakes(outcome=Outcome.LOCK_OUT), sheet)
        roster.check_first_roll(healer, healer.acting, resisting)
        policies = (Policies(name=sheet.name, heals=True, rests=True, gives_up=False),)
        return PreparedSimulation(roster, partial(self._play, healer, resisting), policies)

    def _play(self, healer: Member, resisting: Stance, trials: "Trials") -> None:
        from awen_core.simulation.trials import TrialSide

        number, name, id = trials.members.index(healer), resisting.hand.family, healer.sheet.id
        family = TrialSide(0, resisting, is_family=True)
        trials.start(set_back=0)
        trials.tallied.append("set_back")
        for day in range(1, self.max_days + 1):
            waiting = trials.where(lockout_of, trials["injuries"][:, 0], name, id)
            trying = trials.rows[trials.in_play[:, number] & ~waiting]
            trials.against_injuries(trying, trials.days_work(trying, number), family)
            trials.finish(trials.where(_is_rid_of, trials["injuries"][:, 0], name), "healed", day)
            lockout = trials.each(lockout_of, trials["injuries"][:, 0], name, id)
            trials["set_back"][trials.where(bool, lockout)] = trials.interner.code(1)
            trials.finish(trials.where(_is_for_ever, lockout), "locked out", day)
            if self.series_turns:
                trials.series_turns(only=0)
            trials.finish(trials.where(_is_for_ever, trials["out"][:, 0]), "lost", day)
            trials.end(Span.DAY)
            if trials.is_gone:
                break
        trials.finish_all("capped", self.max_days)

    def findings(self, heading: Findings, tally: Tally) -> HealingFindings:
        return HealingFindings.of(
            heading,
            healed=tally.chance("healed"),
            locked_out=tally.chance("locked out"),
            lost=tally.chance("lost"),
            unfinished=tally.chance("capped"),
            set_back=tally.chance_of("set_back", "1"),
            days=tally.distribution("healed"),
            patient=tally.risk(0),
        )


def _is_rid_of(injuries: Injuries, name: str) -> bool:
    return all(family.name != name for family in injuries)


def _is_for_ever(timer: Timer | None) -> bool:
    return timer is not None and timer.span is Span.EVER
