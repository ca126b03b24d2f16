"""Catching up, and subscriptions."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import reduce
from operator import or_
from typing import Annotated

import strawberry

from awen_api.context import view_type
from awen_api.features.jobs.job import JobStatus, JobView, find_job
from awen_api.features.sync.changes import Changed, Changes, changes_since
from awen_api.features.sync.subscriptions import follow
from awen_api.graph.types import Info, add_field, described, field_of, output
from awen_core.campaign.campaigns import CampaignView
from awen_core.campaign.entities import Entity
from awen_core.games import COMMANDS  # noqa: F401  Importing them defines every entity.

_JOB_POLL_SECONDS = 0.1


@field_of(CampaignView)
def changes(
    info: Info, since: Annotated[int, described("The last revision seen, or 0 for everything.")]
) -> Changes:
    """What has changed for this viewer, including what has been deleted, hidden or revealed."""
    return changes_since(info.context, since)


def entity(root: Changed) -> object:
    """How it stands now. None if it is removed."""
    return root.view


_views = reduce(or_, (output(view_type(kind)) for _, kind in sorted(Entity.kinds.items())))
_union = strawberry.union("Entity", description="Anything that a campaign stores.")
entity.__annotations__["return"] = Annotated[_views, _union] | None
add_field(Changed, entity)


@strawberry.type(description="Live events, over graphql-transport-ws or SSE.")
class Subscription:
    @strawberry.subscription(  # type: ignore[untyped-decorator]
        description="The campaign's changes as they happen. The first event says where it starts."
    )
    async def changes(
        self,
        info: Info,
        since: Annotated[int | None, described("The last revision seen. By default, now.")] = None,
    ) -> AsyncGenerator[Changes, None]:
        async with aclosing(follow(info.context, since)) as pages:
            async for page in pages:
                yield page

    @strawberry.subscription(  # type: ignore[untyped-decorator]
        description="A job each time that it moves on, until it has ended."
    )
    async def job(
        self, info: Info, id: Annotated[strawberry.ID, described("Its id.")]
    ) -> AsyncGenerator[JobView, None]:
        context, last = info.context, None
        while last is None or last.status in (JobStatus.QUEUED, JobStatus.RUNNING):
            if context.service.notifier.closed:
                return
            await asyncio.sleep(_JOB_POLL_SECONDS if last else 0)
            await context.revalidate()
            if (job := await context.reading(lambda: find_job(context, id), brief=True)) != last:
                yield (last := job)
