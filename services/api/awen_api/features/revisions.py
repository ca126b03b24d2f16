"""A viewer's table at an earlier revision: enough to tell what they could see then."""

from functools import cache, partial
from typing import TypeVar

from awen_api.context import RequestContext, new_id
from awen_core.campaign.entities import Entity
from awen_core.campaign.table import Table

E = TypeVar("E", bound=Entity)


class TableAtRevision(Table):
    def __init__(self, context: RequestContext, revision: int) -> None:
        super().__init__(context.campaign, context.table.viewer, context.service.dice, new_id)
        self.at_revision = revision
        self._now = context.table
        self._find_earlier = cache(partial(context.campaign.find_at, revision))

    def find(self, kind: type[E], id: str | None) -> E | None:
        current = self._now.find(kind, id)
        if id is None or (current and current.revision <= self.at_revision):
            return current
        return self._find_earlier(kind, id)
