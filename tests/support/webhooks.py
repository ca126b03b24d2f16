"""A webhook as its Guide and its receiver know it."""

from awen_api.features.events.ids import latest_cursor
from awen_api.storage import webhooks
from harness.processes import eventually
from tests.support.events import events, now


class Hook:
    def __init__(self, guide, receiver, **fields):
        self.guide, self.receiver = guide, receiver
        made = guide.do(
            "createWebhook", "NewWebhook { id secret }", **{"url": receiver.url} | fields
        )
        self.id, self.secret = made["id"], made["secret"]

    def do(self, mutation, **fields):
        return self.guide.do(mutation, "Webhook { status }", id=self.id, **fields)["status"]

    def read(self):
        return self.guide.read(f"webhooks/{self.id}")

    def when(self, check):
        """The webhook, once `check` is true of it."""
        return eventually(lambda: check(seen := self.read()) and seen, "the webhook to change")

    def becomes(self, status):
        return self.when(lambda seen: seen["status"] == status)

    def events(self, count):
        """The events that the receiver has accepted, once there are `count`, each verified."""
        return [each.verified(self.secret)["data"] for each in self.receiver.wait_for(count)]

    def ids(self, count):
        return [event["id"] for event in self.events(count)]


class Feed:
    """What a client's own list of events holds, from now on."""

    def __init__(self, client):
        self.client, self.start = client, now(client)

    def events(self):
        return events(self.client, after=self.start)

    def ids(self):
        return [event["id"] for event in self.events()]


def happen(guide, *names):
    """One event for each name, which every viewer sees."""
    for name in names:
        guide.command("createFaction", name=str(name))


def rewind_webhooks(database, campaign):
    """As if they had been made before anything happened."""
    with database.writing() as connection:
        for each in webhooks.webhooks_of(connection, campaign):
            webhooks.save(connection, each.but(cursor=latest_cursor(0), caught_up=0))
