"""A subscriber that keeps a copy of a campaign, and resumes wherever it was cut off."""

from contextlib import suppress
from itertools import cycle

from websockets.exceptions import WebSocketException

from tests.support.sockets import socket_to


class Subscriber:
    def __init__(self, campaign, token, record):
        self.campaign, self.token, self.record = campaign, token, record
        self.copy, self.revision = {}, 0
        self.repeats, self.connections = [], 0

    def follow(self, apis):
        """Runs until the record is stopped."""
        for api in cycle(apis):
            with suppress(OSError, WebSocketException), socket_to(api, self.token) as line:
                self.connections += 1
                self._listen(line)
            if self.record.stopped.wait(0.2):
                return

    def _listen(self, line):
        line.subscribe(since=self.revision)
        is_first = True
        while (message := line.receive())["type"] == "next" and "errors" not in message["payload"]:
            page = message["payload"]["data"]["changes"]
            only_says_where = is_first and page == {"revision": self.revision, "changes": []}
            if page["revision"] <= self.revision and not only_says_where:
                self.repeats.append(page["revision"])
            keep(self.copy, page)
            self.revision, is_first = page["revision"], False
        if "UNAVAILABLE" not in str(message):
            self.record.failures.append(f"A subscription ended with {message}")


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
