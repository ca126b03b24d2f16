"""Subscriptions to a campaign's changes and to a job.

Each resolver gets the operation as its root, and yields that operation's reply to each event.
"""

import asyncio
from collections.abc import AsyncGenerator
from functools import partial
from typing import Annotated, Any

from awen_api.context import RequestContext
from awen_api.features.following import Selection, follow
from awen_api.features.jobs.listing import find_job
from awen_api.features.sync.changes import Changes, kinds_named
from awen_api.features.sync.subscriptions import ChangeFeed, Place
from awen_api.graph.operations import Operation
from awen_api.graph.types import ById, Fields, Info, OfKinds, described
from awen_api.storage.jobs import JobStatus, JobView

_JOB_POLL_SECONDS = 0.1

Since = Annotated[int | None, described("The last revision seen. By default, now.")]
After = Annotated[str | None, described("The last event's `cursor`, if it had one.")]


def changes(
    root: Operation, info: Info, since: Since = None, after: After = None, kinds: OfKinds = None
) -> AsyncGenerator[Changes, None]:
    """The campaign's changes as they happen. The first event says where it starts."""
    since, after = root.resumes_from() or (since, after)
    place = None if since is None else Place(since, after)
    return follow(info.context, ChangeFeed(kinds_named(kinds)), place, root)


def job(root: Selection, info: Info, id: ById) -> AsyncGenerator[JobView, None]:
    """A job each time that its status or progress changes, until it has ended."""
    return _follow_job(info.context, id, root)


async def _follow_job(
    context: RequestContext, id: str, selection: Selection
) -> AsyncGenerator[Any, None]:
    last = None
    while last is None or last.status in (JobStatus.QUEUED, JobStatus.RUNNING):
        if context.service.notifier.closed:
            return
        await asyncio.sleep(_JOB_POLL_SECONDS if last else 0)
        await context.scheduler.pace()
        await context.revalidate()
        if (job := await context.run_read(partial(find_job, context, id), cheap=True)) != last:
            last = job
            yield await context.run_read(partial(selection.reply_to, job, context))


FIELDS: Fields = {"Subscription": (changes, job)}
