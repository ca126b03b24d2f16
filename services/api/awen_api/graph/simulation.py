"""Submitting a simulation, and reading its typed result from the job."""

from typing import TypeVar

from awen_api.context import RequestContext
from awen_api.features.jobs.job import JobStatus, JobView
from awen_api.features.jobs.results import JobResult
from awen_api.features.jobs.submitting import submit
from awen_api.graph.mutations import service_mutation
from awen_api.graph.types import Info, field_of
from awen_core.jobs.formats import Format
from awen_core.jobs.simulations import FightJob, HealingJob, ProjectJob, RuneDuelJob
from awen_core.simulation.fight import FightFindings, FightSpec
from awen_core.simulation.healing import HealingFindings, HealingSpec
from awen_core.simulation.project import ProjectFindings, ProjectSpec
from awen_core.simulation.rune_duel import RuneDuelFindings, RuneDuelSpec
from awen_core.simulation.specs import Findings

F = TypeVar("F", bound=Findings)


class SimulateFight(FightSpec):
    """Have the workers play out a fight. The job's `fight` has the result."""

    def run(self, context: RequestContext, key: str | None = None) -> JobView:
        return submit(context, FightJob.model_validate(self.model_dump()), key)


class SimulateProject(ProjectSpec):
    """Have the workers play out a project. The job's `project` has the result."""

    def run(self, context: RequestContext, key: str | None = None) -> JobView:
        return submit(context, ProjectJob.model_validate(self.model_dump()), key)


class SimulateHealing(HealingSpec):
    """Have the workers play out a course of healing. The job's `healing` has the result."""

    def run(self, context: RequestContext, key: str | None = None) -> JobView:
        return submit(context, HealingJob.model_validate(self.model_dump()), key)


class SimulateRuneDuel(RuneDuelSpec):
    """Have the workers play out a rune duel. The job's `runeDuel` has the result."""

    def run(self, context: RequestContext, key: str | None = None) -> JobView:
        return submit(context, RuneDuelJob.model_validate(self.model_dump()), key)


SIMULATIONS = (
    service_mutation(SimulateFight),
    service_mutation(SimulateProject),
    service_mutation(SimulateHealing),
    service_mutation(SimulateRuneDuel),
)


def _findings(context: RequestContext, job: JobView, kind: str, findings: type[F]) -> F | None:
    if job.kind != kind or job.status is not JobStatus.DONE:
        return None
    return findings.model_validate_json("".join(JobResult.open(context, job).written(Format.JSON)))


@field_of(JobView)
def fight(root: JobView, info: Info) -> FightFindings | None:
    """A fight's result, once the job is done."""
    return _findings(info.context, root, "fight", FightFindings)


@field_of(JobView)
def project(root: JobView, info: Info) -> ProjectFindings | None:
    """A project's result, once the job is done."""
    return _findings(info.context, root, "project", ProjectFindings)


@field_of(JobView)
def healing(root: JobView, info: Info) -> HealingFindings | None:
    """A course of healing's result, once the job is done."""
    return _findings(info.context, root, "healing", HealingFindings)


@field_of(JobView)
def rune_duel(root: JobView, info: Info) -> RuneDuelFindings | None:
    """A rune duel's result, once the job is done."""
    return _findings(info.context, root, "rune_duel", RuneDuelFindings)
