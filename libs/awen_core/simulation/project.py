"""A project, worked on with one roll a day (ruling 26)."""

from functools import partial
from typing import TYPE_CHECKING, Self

from pydantic import Field, model_validator

from awen_core.catalog.costs import Span
from awen_core.characters.character import Threat
from awen_core.characters.gear import GearSpec
from awen_core.characters.injury_families import InjurySpec, family_for
from awen_core.characters.outfitting import paying
from awen_core.exchange.hands.declaring import Intent, character_hand, declare
from awen_core.exchange.hands.preparing import CallNames
from awen_core.exchange.hands.readiness import final_pools
from awen_core.exchange.record.stakes import Outcome, Stakes
from awen_core.exchange.resolving.allocating import Buying
from awen_core.injuries.placing import Placing
from awen_core.projects.projects import NO_BUYING, Project, Target
from awen_core.projects.starting import StartGearProject, StartProject
from awen_core.refusals import AgainstTheRules
from awen_core.simulation.contenders import Contender
from awen_core.simulation.estimates import Distribution, Estimate, Risk, Tally
from awen_core.simulation.hands import ANYONE, Stance
from awen_core.simulation.policies import Policies
from awen_core.simulation.recovery import Mishap, Recovery, treatment_of
from awen_core.simulation.roster import Roster
from awen_core.simulation.rule_queries import Score
from awen_core.simulation.snapshot import Snapshot, add
from awen_core.simulation.specs import MAX_DAYS, Findings, PreparedSimulation, SimulationSpec
from awen_core.values import Id

if TYPE_CHECKING:
    from awen_core.simulation.trials import Trials


class ProjectFindings(Findings):
    """How a project is likely to go."""

    asides = frozenset({"given_up"})

    finished: Estimate
    """The chance that it is finished in the days allowed."""
    abandoned: Estimate = Field(title="Worker out for ever")
    """The chance that injuries put the worker out for ever first."""
    unfinished: Estimate = Field(title="Days run out, or given up")
    """The chance that the days run out, or that the worker gives up."""
    given_up: Estimate | None = Field(None, title="Worker gives up")
    """The part of `unfinished` in which the worker gives up. None in a result from rules version 2
    or earlier."""
    days: Distribution | None
    """How many days it takes, where it is finished."""
    mishaps: Distribution
    """How many rolls are lost. Each injures the worker, if the project has a mishap."""
    spent: Distribution | None
    """The wealth spent on successes, where it is finished."""
    worker: Risk
    """The risk to the worker."""


class ProjectSpec(SimulationSpec[ProjectFindings]):
    """Work on a project: one in the campaign, or a `threat` with a `target` or `gear` to build."""

    worker: Contender
    """Who works on it."""
    project: Id | None = None
    """A project in the campaign, taken up where it stands."""
    threat: Threat | None = None
    """For a new project: the dice that oppose each roll."""
    target: Target | None = None
    """For a new project: the successes needed."""
    gear: GearSpec | None = None
    """For a new project, in place of `target`: what it builds, at the chart's cost."""
    mishap: InjurySpec | None = None
    """For a new project: what a lost roll inflicts."""
    placing: Placing = Placing.LOW
    """How those injuries are placed."""
    spend: Buying = 0
    """The most wealth to spend on successes. It is spent on the first win that it can finish. A
    player can spend it on a project in the campaign only if that `allowsWealth`."""
    max_days: int = Field(365, ge=1, le=MAX_DAYS)
    """Work that outlasts this is unfinished."""
    heals: bool = True
    """Whether the worker's injuries are treated while they are in danger: while they bear a series,
    or one more lost roll could make one, or could leave them four of the mishap's injuries."""
    rests: bool = True
    """Whether a worker who is in danger does no work for as long as healing is still possible."""
    gives_up: bool = True
    """Whether they drop the project once they have been put out of play, or once they are in danger
    and healing is not possible."""
    healer: Contender | None = None
    """Who treats the worker. By default they treat themselves, which takes their day."""
    heals_with: CallNames | None = None
    """What the worker calls to treat themselves. By default, those of `calls` that can be."""

    @model_validator(mode="after")
    def _is_one_project(self) -> Self:
        if [self.project, self.target, self.gear].count(None) != 2:
            raise ValueError("give exactly one of project, target and gear")
        if self.project and (self.threat is not None or self.mishap):
            raise ValueError("a project in the campaign brings its own threat and mishap")
        if not self.project and self.threat is None:
            raise ValueError("a new project needs its threat")
        if self.healer and self.heals_with is not None:
            raise ValueError("heals_with is for a worker with no healer. Give the healer's calls")
        if not self.heals and (self.healer or self.heals_with is not None):
            raise ValueError("with heals set to false, nobody uses healer or heals_with")
        return self

    def contenders(self) -> list[Contender]:
        return [self.worker, self.healer] if self.healer else [self.worker]

    def under_way(self) -> tuple[Id | None, None]:
        return self.project, None

    def length(self) -> int:
        return self.max_days

    def prepare(self, snapshot: Snapshot) -> PreparedSimulation:
        project = self._project(snapshot)
        roster = Roster(snapshot, project.mishap)
        add(roster.game, project)
        stakes = Stakes(outcome=Outcome.PROGRESS, project=project.id)
        worker = roster.join(self.worker, "Worker", stakes)
        if self.spend and snapshot.project and not project.takes_wealth:
            raise AgainstTheRules(NO_BUYING)
        if self.worker.character:
            paying(worker.sheet, self.spend, "Buying that many successes")
        hand, intent = character_hand(worker.sheet), Intent(stakes=stakes)
        threat = Stance(declare(roster.game.table(), hand, intent, None, turn=False).opposition)
        final_pools(roster.check_first_roll(worker, worker.acting, threat))
        play = partial(self._play, project.id, threat, self._recovery(roster, threat))
        placing = self.placing if project.mishap else None
        policies = Policies.of(self, name=worker.sheet.name, placing=placing)
        return PreparedSimulation(roster, play, (policies,))

    def _recovery(self, roster: Roster, threat: Stance) -> Recovery:
        [worker], harm = roster.members, threat.hand.stakes.harm
        healer = roster.join(self.healer, "Healer", Stakes()) if self.healer else worker
        names = self.worker.call_names(worker.sheet) if self.heals_with is None else self.heals_with
        stance = healer.acting if self.healer else roster.stance(worker.sheet, names, Stakes())
        number, borne = roster.members.index(healer), worker.sheet.injuries
        families = [*borne, family_for(harm, borne)] if harm else [*borne]
        treatments = {
            f.name: treatment_of(f, worker.sheet, stance)
            for f in families
            if self.heals and f.healable
        }
        mishap = Mishap(harm, self.placing, threat.hand.threat or 0) if harm else None
        return Recovery(number, healer.sheet.id, treatments, mishap, self.rests, self.gives_up)

    def _project(self, snapshot: Snapshot) -> Project:
        if snapshot.project:
            return snapshot.project
        start = StartGearProject if self.gear else StartProject
        named = {} if self.gear else {"name": "The project"}
        project: Project = Roster(snapshot).game.run(start.of(self, character=ANYONE.id, **named))
        return project

    def _play(self, project: Id, threat: Stance, recovery: Recovery, trials: "Trials") -> None:
        from awen_core.simulation.trials import TrialSide

        harm = threat.hand.stakes.harm
        trials.start(gained=0, mishaps=0, spent=None, given_up=0)
        trials.tallied.append("mishaps")
        for day in range(1, self.max_days + 1):
            # The price of a condition follows that condition, which may have run out overnight.
            needed = trials.rules.game.table().get(Project, project).needed
            [working] = recovery.morning(trials).nonzero()
            worker = trials.days_work(working, 0)
            rows, _, score = trials.exchange(working, worker, TrialSide(0, threat))
            lost = ~trials.won(score)
            trials["gained"][rows] = gained = trials.each(_gaining, trials["gained"][rows], score)
            trials["spent"][rows] = trials.each(_price, needed, gained, score, self.spend)
            trials["mishaps"][rows[lost]] = trials.each(_one_more, trials["mishaps"][rows[lost]])
            if harm:
                trials.injure(rows[lost], 0, harm, self.placing, score[lost])
            trials.finish(trials["spent"] != trials.all(None), "finished", day, "spent")
            trials.merge_if_useful()
            trials.series_turns(only=0)
            trials.finish(trials["worst"][:, 0] == trials.all(Span.EVER), "lost", day)
            trials.end(Span.DAY)
            if self.gives_up:
                trials.finish(recovery.evening(trials), "given up", day)
            if trials.is_gone:
                break
        trials.finish(trials.where(bool, trials["given_up"]), "given up", self.max_days)
        trials.finish_all("capped", self.max_days)

    def findings(self, heading: Findings, tally: Tally) -> ProjectFindings:
        return ProjectFindings.of(
            heading,
            finished=tally.chance("finished"),
            abandoned=tally.chance("lost"),
            unfinished=tally.chance("capped", "given up"),
            given_up=tally.chance("given up") if tally.policies else None,
            days=tally.distribution("finished"),
            mishaps=tally.distribution("mishaps"),
            spent=tally.distribution("spent"),
            worker=tally.risk(0),
        )


def _gaining(gained: int, score: Score) -> int:
    return gained + score.successes * score.won


def _price(needed: int, gained: int, score: Score, budget: int) -> int | None:
    """What it costs to finish with this roll, if that can be done."""
    return max(needed - gained, 0) if score.won and needed - gained <= budget else None


def _one_more(count: int) -> int:
    return count + 1
