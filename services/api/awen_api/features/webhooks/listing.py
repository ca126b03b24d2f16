"""Webhooks as the Guide sees them."""

from datetime import UTC, datetime
from enum import auto

from pydantic import AwareDatetime

from awen_api.context import RequestContext
from awen_api.features.webhooks.encryption import key_of
from awen_api.service import Service
from awen_api.storage import webhooks
from awen_api.storage.webhook_records import StoredWebhook, WebhookFields
from awen_core.refusals import Forbidden, NotFound
from awen_core.values import Id, Word

OTHER_KEY = (
    "The server's key has changed, so it cannot read this webhook's address or secret. "
    "Ask the operator to put the old key in AWEN_WEBHOOK_KEY. Or give the address again with "
    "updateWebhook, and get a new secret with rotateWebhookSecret."
)


class WebhookStatus(Word):
    """Whether a webhook is sending, is retrying an event that failed, or is paused."""

    ACTIVE = auto()
    RETRYING = auto()
    PAUSED = auto()


class Webhook(WebhookFields):
    """Somewhere that a campaign's events are sent to, without its address or secret."""

    status: WebhookStatus
    """How it is doing. Events wait for it while it is retrying or paused."""
    problem: str | None
    """Why it is retrying or paused, and what to do."""
    retry_at: AwareDatetime | None
    """While it is retrying: when the next attempt is due."""


def show(service: Service, webhook: StoredWebhook) -> Webhook:
    problem = webhook.paused if webhook.key_id == key_of(service).id else OTHER_KEY
    status, retry_at = WebhookStatus.PAUSED if problem else WebhookStatus.ACTIVE, None
    if webhook.attempts and not problem:
        status, problem = WebhookStatus.RETRYING, webhook.failures[0].message
        retry_at = datetime.fromtimestamp(max(webhook.retry_at, webhook.quiet_until), UTC)
    return Webhook.of(webhook, status=status, problem=problem, retry_at=retry_at)


def list_webhooks(context: RequestContext) -> list[Webhook]:
    campaign = require_guide(context)
    stored = webhooks.webhooks_of(context.connection, campaign)
    return [show(context.service, each) for each in stored]


def find_webhook(context: RequestContext, id: str) -> Webhook:
    campaign = require_guide(context)
    return show(context.service, named(webhooks.webhooks_of(context.connection, campaign), id))


def named(stored: list[StoredWebhook], id: str) -> StoredWebhook:
    if found := next((each for each in stored if each.id == id), None):
        return found
    raise NotFound("This campaign has no webhook with that id.")


def require_guide(context: RequestContext) -> Id:
    """The campaign whose webhooks the caller manages."""
    campaign, viewer = context.caller.require_seat()
    if not viewer.is_guide:
        raise Forbidden("Only the Guide can manage webhooks.")
    return campaign
