"""Submitting a simulation, and reading its typed result from the job."""

from awen_api.features.jobs.results import JobResult
from awen_api.graph.mutations import job_mutation
from awen_api.graph.types import Fields, Info, Resolver, declare
from awen_api.storage.jobs import JobStatus, JobView
from awen_core.jobs.formats import Format
from awen_core.simulation.fight import FightFindings, FightSpec
from awen_core.simulation.healing import HealingFindings, HealingSpec
from awen_core.simulation.project import ProjectFindings, ProjectSpec
from awen_core.simulation.rune_duel import RuneDuelFindings, RuneDuelSpec
from awen_core.simulation.specs import Findings


class SimulateFight(FightSpec):
    """Have the workers play out a fight. The job's `fight` has the result."""


class SimulateProject(ProjectSpec):
    """Have the workers play out a project. The job's `project` has the result."""


class SimulateHealing(HealingSpec):
    """Have the workers play out a course of healing. The job's `healing` has the result."""


class SimulateRuneDuel(RuneDuelSpec):
    """Have the workers play out a rune duel. The job's `runeDuel` has the result."""


def _result(kind: str, findings: type[Findings], what: str) -> Resolver:
    def resolve(root: JobView, info: Info) -> object:
        if root.kind != kind or root.status is not JobStatus.DONE:
            return None
        result = JobResult.open(info.context, root)
        return findings.model_validate_json("".join(result.written(Format.JSON)))

    return declare(resolve, kind, f"{what}'s result, once the job is done.", findings | None)


FIELDS: Fields = {
    "Mutation": (
        job_mutation(SimulateFight, "fight"),
        job_mutation(SimulateProject, "project"),
        job_mutation(SimulateHealing, "healing"),
        job_mutation(SimulateRuneDuel, "rune_duel"),
    ),
    JobView: (
        _result("fight", FightFindings, "A fight"),
        _result("project", ProjectFindings, "A project"),
        _result("healing", HealingFindings, "A course of healing"),
        _result("rune_duel", RuneDuelFindings, "A rune duel"),
    ),
}
