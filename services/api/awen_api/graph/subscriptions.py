"""Subscriptions to a campaign's changes and to a job."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Annotated

from awen_api.features.jobs.listing import find_job
from awen_api.features.sync.changes import Changes
from awen_api.features.sync.subscriptions import follow
from awen_api.graph.types import ById, Fields, Info, described
from awen_api.storage.jobs import JobStatus, JobView

_JOB_POLL_SECONDS = 0.1

Since = Annotated[int | None, described("The last revision seen. By default, now.")]


async def changes(info: Info, since: Since = None) -> AsyncGenerator[Changes, None]:
    """The campaign's changes as they happen. The first event says where it starts."""
    async with aclosing(follow(info.context, since)) as pages:
        async for page in pages:
            yield page


async def job(info: Info, id: ById) -> AsyncGenerator[JobView, None]:
    """A job each time that its status or progress changes, until it has ended."""
    context, last = info.context, None
    while last is None or last.status in (JobStatus.QUEUED, JobStatus.RUNNING):
        if context.service.notifier.closed:
            return
        await asyncio.sleep(_JOB_POLL_SECONDS if last else 0)
        await context.revalidate()
        if (job := await context.run_read(lambda: find_job(context, id), cheap=True)) != last:
            yield (last := job)


FIELDS: Fields = {"Subscription": (changes, job)}
