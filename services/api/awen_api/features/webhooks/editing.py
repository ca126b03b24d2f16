"""The transaction in which each of the Guide's requests about webhooks is carried out."""

import secrets
from collections.abc import Callable
from typing import TypeVar

from awen_api.context import RequestContext
from awen_api.features.webhooks.listing import Webhook, named, require_guide, show
from awen_api.features.webhooks.signing import derive_secret
from awen_api.storage import webhooks
from awen_api.storage.campaigns import StoredCampaign
from awen_api.storage.idempotency import run_once
from awen_api.storage.webhook_records import StoredWebhook
from awen_core.values import Id, Value

V = TypeVar("V", bound=Value)


class NewWebhook(Webhook):
    """A webhook with its new secret, which is never shown again."""

    secret: str
    """What the receiver checks signatures with. It starts with "whsec_"."""


class _SaltedWebhook(Value):
    """Stored to answer a retry. Rebuilding the secret takes the salt and the Guide's token."""

    webhook: Webhook
    salt: str


def managing(
    context: RequestContext,
    request: Value,
    key: str | None,
    reply: type[V],
    work: Callable[[StoredCampaign], V],
) -> V:
    """Do `work` for the Guide, once for each key, while the campaign is locked."""
    id = require_guide(context)
    context.caller.require_writer()
    with context.writing() as connection:
        campaign = StoredCampaign.open(connection, id, lock=True)
        result = run_once(connection, context.caller, key, request, reply, lambda: work(campaign))
    context.service.webhook_wakeups.wake(id)
    return result


def with_new_secret(
    context: RequestContext,
    request: Value,
    key: str | None,
    work: Callable[[StoredCampaign, str], StoredWebhook],
) -> NewWebhook:
    """`work` stores a webhook with the secret that it is given. A retry gets the same secret."""

    def first_time(campaign: StoredCampaign) -> _SaltedWebhook:
        salt = secrets.token_hex(32)
        stored = work(campaign, derive_secret(context.secret, salt))
        return _SaltedWebhook(webhook=show(context.service, stored), salt=salt)

    salted = managing(context, request, key, _SaltedWebhook, first_time)
    return NewWebhook.of(salted.webhook, secret=derive_secret(context.secret, salted.salt))


def locked_webhook(campaign: StoredCampaign, id: Id) -> StoredWebhook:
    return named(webhooks.webhooks_of(campaign.connection, campaign.id, lock=True), id)


def save_edited(campaign: StoredCampaign, webhook: StoredWebhook) -> StoredWebhook:
    edited = webhook.but(version=webhook.version + 1)
    webhooks.save(campaign.connection, edited)
    return edited
