"""The body that is sent for an event, in each format."""

from pydantic_core import to_json

from awen_api.features.events.event import Event
from awen_api.features.webhooks import discord
from awen_api.storage.webhook_records import StoredWebhook, WebhookFormat, WebhookTest
from awen_core.campaign.viewers import Role

TEST_TYPE = "webhook.test"


def body_for(webhook: StoredWebhook, event: Event) -> bytes:
    if webhook.format is WebhookFormat.DISCORD:
        return discord.message(event.text, event.details)
    data = {"campaign": webhook.campaign, **event.model_dump(mode="json")}
    return to_json({"type": event.type, "timestamp": event.at, "data": data})


def event_for_test(test: WebhookTest) -> Event:
    """It has every field of a real event, so that it tries out the receiver's parsing too."""
    return Event(
        id=test.event,
        type=TEST_TYPE,
        at=test.at,
        revision=0,
        author="Guide",
        role=Role.GUIDE,
        text="This is a test from Awen. The campaign's events will arrive here.",
    )
