"""Reading the drafts of a power play."""

from awen_api.features.jobs.results import JobResult
from awen_api.graph.loading import in_reply
from awen_api.graph.types import Fields, Info
from awen_api.storage.jobs import JobStatus, JobView
from awen_core.jobs.power_play import drafts_in
from awen_core.power_plays.plays import PowerPlayView
from awen_core.power_plays.sheet.markdown import as_markdown
from awen_core.power_plays.sheet.reading import PowerPlayDraft


def drafts(root: JobView, info: Info) -> tuple[PowerPlayDraft, ...] | None:
    """A power play job's drafts, best first, once it is done."""
    if root.kind != "power_play" or root.status is not JobStatus.DONE:
        return None
    return in_reply(info, drafts_in(JobResult.open(info.context, root).outputs()))


def markdown(root: PowerPlayDraft) -> str:
    """As much of it as the viewer may see, written out for their notes."""
    return as_markdown(root)


FIELDS: Fields = {
    JobView: (drafts,),
    PowerPlayDraft: (markdown,),
    PowerPlayView: (markdown,),
}
