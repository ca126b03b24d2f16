"""Subscribing over a real WebSocket."""

import json
from contextlib import contextmanager

from websockets.sync.client import connect

CHANGES = """subscription ($since: Int) {
  changes(since: $since) { revision changes { kind id removed data } }
}"""


class Line:
    def __init__(self, socket):
        self.socket = socket

    def send(self, **message):
        self.socket.send(json.dumps(message))

    def receive(self, seconds=30):
        return json.loads(self.socket.recv(timeout=seconds))

    def subscribe(self, query=CHANGES, **variables):
        self.send(type="subscribe", id="1", payload={"query": query, "variables": variables})

    def event(self):
        message = self.receive()
        assert message["type"] == "next", message
        assert not message["payload"].get("errors"), message
        return next(iter(message["payload"]["data"].values()))


@contextmanager
def socket_to(server, token, **options):
    address = server.url.replace("http", "ws") + "/graphql"
    with connect(address, subprotocols=["graphql-transport-ws"], proxy=None, **options) as socket:
        line = Line(socket)
        line.send(type="connection_init", payload={"Authorization": f"Bearer {token}"})
        assert line.receive()["type"] == "connection_ack"
        yield line
