"""Fields for webhooks."""

from awen_api.features.webhooks.listing import Webhook, find_webhook, list_webhooks
from awen_api.graph.loading import in_reply
from awen_api.graph.types import ById, Fields, Info


def webhooks(info: Info) -> list[Webhook] | None:
    """For a Guide, their campaign's webhooks, oldest first."""
    return in_reply(info, list_webhooks(info.context))


def webhook(info: Info, id: ById) -> Webhook | None:
    """For a Guide, one of their campaign's webhooks."""
    return find_webhook(info.context, id)


FIELDS: Fields = {"Query": (webhooks, webhook)}
