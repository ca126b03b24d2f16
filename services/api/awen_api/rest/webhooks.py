"""Routes for webhooks."""

from awen_api.context import RequestContext
from awen_api.features.webhooks import listing
from awen_api.features.webhooks.listing import Webhook
from awen_api.rest.operations import Operations

operations = Operations("Webhooks")


@operations.get("/webhooks")
def list_webhooks(context: RequestContext) -> list[Webhook]:
    """For a Guide, their campaign's webhooks, oldest first."""
    return listing.list_webhooks(context)


@operations.get("/webhooks/{id}")
def get_webhook(context: RequestContext, id: str) -> Webhook:
    """For a Guide, one of their campaign's webhooks."""
    return listing.find_webhook(context, id)
