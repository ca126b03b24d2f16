"""Reading what a webhook has yet to send, through its own view."""

import time
from typing import NamedTuple

from awen_api.base.callers import Caller
from awen_api.context import RequestContext
from awen_api.features.events.event import EventPage
from awen_api.features.events.feed import events_after
from awen_api.features.events.filters import EventFilter
from awen_api.service import Service
from awen_api.storage import webhooks
from awen_api.storage.webhook_records import StoredWebhook
from awen_api.storage.webhooks import Lease
from awen_core.campaign.players import Player
from awen_core.campaign.viewers import Viewer

_EVENTS_AT_ONCE = 20


class Backlog(NamedTuple):
    webhook: StoredWebhook
    is_due: bool = True
    page: EventPage | None = None
    """None unless it is due, has no test to send first, and still has its seat."""
    revision: int = 0


def read_backlog(service: Service, lease: Lease, passed: str) -> Backlog | None:
    """None if the lease is lost. `passed` may hold a later cursor than the one that is stored.

    The webhook and its events come from one snapshot, so a view that the Guide has narrowed is
    never used for what happened afterwards.
    """
    with RequestContext(service, None) as context:
        if not (webhook := webhooks.find_leased(context.connection, lease)):
            return None
        if webhook.due_at is None or webhook.due_at > time.time():
            return Backlog(webhook, is_due=False)
        viewer = Viewer(webhook.view, webhook.player)
        context.identity = Caller(webhook.id, webhook.name, webhook.campaign, viewer), 0
        is_seatless = webhook.player and not context.campaign.find(Player, webhook.player)
        if webhook.pending_test or is_seatless:
            return Backlog(webhook)
        after = max(webhook.cursor, passed)
        first = 1 if webhook.attempts else _EVENTS_AT_ONCE
        page = events_after(context, after, EventFilter.of(webhook.types), first)
        return Backlog(webhook, page=page, revision=context.campaign.revision)
