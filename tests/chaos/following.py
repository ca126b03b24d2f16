"""Subscribers to changes and to events, which resume wherever they were cut off."""

from contextlib import suppress
from itertools import cycle

from websockets.exceptions import WebSocketException

from tests.support.sockets import socket_to

_EVENTS = "subscription ($after: String) { events(after: $after) { id } }"


class Follower:
    def __init__(self, campaign, token, record):
        self.campaign, self.token, self.record = campaign, token, record
        self.connections = 0

    def follow(self, apis):
        """Runs until the record is stopped."""
        for api in cycle(apis):
            with suppress(OSError, WebSocketException), socket_to(api, self.token) as line:
                self.connections += 1
                self.listen(line)
            if self.record.stopped.wait(0.2):
                return

    def replies(self, line):
        """It stays on a quiet line, so that reconnecting cannot cover for a lost notification."""
        while (message := line.receive(None))["type"] == "next":
            if "errors" in message["payload"]:
                break
            yield from message["payload"]["data"].values()
        if "UNAVAILABLE" not in str(message):
            self.record.failures.append(f"A subscription ended with {message}")


class Subscriber(Follower):
    """Keeps a copy of the campaign."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.copy, self.revision, self.repeats = {}, 0, []

    def listen(self, line):
        line.subscribe(since=self.revision)
        for number, page in enumerate(self.replies(line)):
            only_says_where = not number and page == {"revision": self.revision, "changes": []}
            if page["revision"] <= self.revision and not only_says_where:
                self.repeats.append(page["revision"])
            keep(self.copy, page)
            self.revision = page["revision"]


class Listener(Follower):
    """Keeps the id of each event that it is sent."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.heard = []

    def listen(self, line):
        line.subscribe(_EVENTS, after=self.heard[-1] if self.heard else "0")
        for event in self.replies(line):
            self.heard.append(event["id"])


def keep(copy, page):
    for change in page["changes"]:
        key = change["kind"], change["id"].rpartition(":")[2]  # As the manual says, for both APIs.
        copy[key] = change["data"]
        if change["removed"]:
            del copy[key]


def fresh_sync(client, campaign):
    copy, page = {}, {"revision": 0, "more": True}
    while page["more"]:
        page = client.get(f"/v1/campaigns/{campaign.id}/changes?since={page['revision']}").json()
        keep(copy, page)
    return copy
