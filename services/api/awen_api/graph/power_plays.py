"""Asking for drafts of a power play, reading them, and keeping one."""

from pydantic import Field

from awen_api.context import RequestContext
from awen_api.features.jobs.listing import find_job
from awen_api.features.jobs.results import JobResult
from awen_api.features.jobs.submitting import submit
from awen_api.graph.mutations import service_mutation
from awen_api.graph.types import Fields, Info
from awen_api.storage.jobs import JobStatus, JobView
from awen_core.jobs.power_play import PowerPlayJob, PowerPlayRequest, drafts_in, sheets_in
from awen_core.names import counted
from awen_core.power_plays.commands.adopting import KeepPowerPlay
from awen_core.power_plays.plays import PowerPlayView
from awen_core.power_plays.sheet.markdown import as_markdown
from awen_core.power_plays.sheet.reading import PowerPlayDraft
from awen_core.refusals import InvalidInput
from awen_core.values import Id, Value


def drafts(root: JobView, info: Info) -> tuple[PowerPlayDraft, ...] | None:
    """A power play job's drafts, best first, once it is done."""
    if root.kind != "power_play" or root.status is not JobStatus.DONE:
        return None
    return drafts_in(JobResult.open(info.context, root).outputs())


def markdown(root: PowerPlayDraft) -> str:
    """As much of it as the viewer may see, written out for their notes."""
    return as_markdown(root)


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


FIELDS: Fields = {
    "Mutation": (service_mutation(SubmitPowerPlay), service_mutation(KeepPowerPlayDraft)),
    JobView: (drafts,),
    PowerPlayDraft: (markdown,),
    PowerPlayView: (markdown,),
}
