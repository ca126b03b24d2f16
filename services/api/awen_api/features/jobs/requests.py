"""The mutations that submit each kind of job, and the one that keeps a job's draft."""

from typing import ClassVar

from pydantic import Field

from awen_api.context import RequestContext
from awen_api.features.jobs.listing import find_job
from awen_api.features.jobs.results import JobResult
from awen_api.features.jobs.submitting import submit
from awen_api.storage.jobs import JobView
from awen_core.encounters.forecasts import ForecastSpec
from awen_core.encounters.tuning import EncounterSpec
from awen_core.games import JOBS
from awen_core.jobs.edge_tables import EdgeHarmRanges, EdgeOddsRanges
from awen_core.jobs.fight_table import FightRanges
from awen_core.jobs.odds_table import OddsRanges
from awen_core.jobs.power_play import PowerPlayJob, PowerPlayRequest, sheets_in
from awen_core.names import counted
from awen_core.power_plays.commands.adopting import KeepPowerPlay
from awen_core.power_plays.plays import PowerPlayView
from awen_core.refusals import InvalidInput
from awen_core.simulation.fight import FightSpec
from awen_core.simulation.healing import HealingSpec
from awen_core.simulation.project import ProjectSpec
from awen_core.simulation.rune_duel import RuneDuelSpec
from awen_core.values import Id, Value


class _Submit(Value):
    """Its fields are the spec of a job of the kind that it `submits`."""

    submits: ClassVar[str]

    def run(self, context: RequestContext, key: str | None = None) -> JobView:
        spec = JOBS[self.submits].model_validate(self.model_dump() | {"kind": self.submits})
        return submit(context, spec, key)


class SubmitOddsTable(OddsRanges, _Submit):
    """Have the workers draw up exact odds, with a row for every pairing of the listed values."""

    submits = "odds_table"


class SimulateFight(FightSpec, _Submit):
    """Have the workers play out a fight."""

    submits = "fight"


class SubmitFightTable(FightRanges, _Submit):
    """Have the workers play out a fight for every combination of the listed values."""

    submits = "fight_table"


class SimulateProject(ProjectSpec, _Submit):
    """Have the workers play out a project."""

    submits = "project"


class SimulateHealing(HealingSpec, _Submit):
    """Have the workers play out a course of healing."""

    submits = "healing"


class SimulateRuneDuel(RuneDuelSpec, _Submit):
    """Have the workers play out a rune duel."""

    submits = "rune_duel"


class TuneEncounter(EncounterSpec, _Submit):
    """Have the workers find line-ups of foes that a party beats about as often as is wanted."""

    submits = "encounter"


class ForecastScene(ForecastSpec, _Submit):
    """Have the workers play out the scene as it stands, from what the viewer can see."""

    submits = "forecast"


class EdgeSubmitOddsTable(EdgeOddsRanges, _Submit):
    """Have the workers draw up the odds of actions, for every combination of the listed values."""

    submits = "edge_odds_table"


class EdgeSubmitHarmTable(EdgeHarmRanges, _Submit):
    """Have the workers draw up the odds of wounds, for every combination of the listed values."""

    submits = "edge_harm_table"


class SubmitPowerPlay(PowerPlayRequest):
    """Have the workers draft a power play from the party's own history. For the Guide."""

    def run(self, context: RequestContext, key: str | None = None) -> JobView:
        job = PowerPlayJob.of(self, kind="power_play", campaign=context.campaign.id)
        return submit(context, job, key)


class KeepPowerPlayDraft(Value):
    """Store a job's draft as a power play. A regenerated one replaces the sheet it came from."""

    job: Id
    """A power play job that is done."""
    draft: int = Field(1, ge=1)
    """Which of its drafts, counting from 1."""

    def run(self, context: RequestContext, key: str | None = None) -> PowerPlayView:
        context.table.require_guide("keep a power play")
        result = JobResult.open(context, find_job(context, self.job))
        if not isinstance(result.spec, PowerPlayJob):
            raise InvalidInput(f"That job is of the kind {result.job.kind}, not a power play.")
        sheets = sheets_in(result.outputs())
        if self.draft > len(sheets):
            raise InvalidInput(f"That job has only {counted(len(sheets), 'draft', 'drafts')}.")
        keeping = KeepPowerPlay(sheet=sheets[self.draft - 1], replacing=result.spec.regenerate)
        kept: PowerPlayView = context.run(keeping, key)
        return kept
