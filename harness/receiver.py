"""A webhook's receiver on loopback, which records what it is sent and answers as it is told.

with Receiver() as receiver, Server(folder, webhook_allow=LOOPBACK) as server:
    made = guide.command("createWebhook", url=receiver.url)
    receiver.script(Reply(503, {"Retry-After": "2"}), HANG_UP)
    ...
    events = [each.verified(made["secret"])["data"] for each in receiver.wait_for(3)]
"""

import json
import socket
import time
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Lock, Thread

from standardwebhooks import Webhook

from harness.processes import eventually

LOOPBACK = "127.0.0.1/32"
"""What AWEN_WEBHOOK_ALLOW has to hold."""


@dataclass(frozen=True)
class Reply:
    """With no status, the receiver sends `raw` in place of a reply, and hangs up."""

    status: int | None = 200
    headers: Mapping[str, str] = field(default_factory=dict)
    body: bytes = b""
    after: Event | None = None
    """The reply is held back until this is set."""
    raw: bytes = b""
    forever: bytes = b""
    """Sent again and again after `raw`, with `pause` seconds between."""
    pause: float = 0


HANG_UP = Reply(None)
SILENCE = Reply(None, after=Event())
DRIP = Reply(None, raw=b"HTTP/1.1 200 OK\r\nX-Slow: ", forever=b"z", pause=0.1)


@dataclass(frozen=True)
class Delivery:
    path: str
    headers: dict[str, str]
    """Their names are in lower case."""
    body: bytes
    at: float
    """When it arrived, by `time.time`."""
    status: int | None
    """What it was to be answered with."""

    @property
    def id(self):
        return self.headers["webhook-id"]

    @property
    def json(self):
        return json.loads(self.body)

    def verified(self, secret):
        """Its JSON, if the Standard Webhooks project's own verifier accepts it."""
        return Webhook(secret).verify(self.body, self.headers)


class Receiver(ThreadingHTTPServer):
    """`default` answers once the script has run out: a `Reply`, or a function that gives one."""

    request_queue_size = 1024

    def __init__(self, default=None, *, port=0, tls=None):
        super().__init__(("127.0.0.1", port), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.port = self.server_address[1]
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}/hook"
        self.default = default or Reply()
        self.attempts: list[Delivery] = []
        self.connections = []
        self.closed = Event()
        self._script, self._lock = deque(), Lock()
        Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.closed.set()
        self.shutdown()
        self.server_close()
        for connection in self.connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def script(self, *replies):
        self._script.extend(replies)

    @property
    def accepted(self):
        return [each for each in self.attempts if each.status and 200 <= each.status < 300]

    def wait_for(self, count):
        """All that it has accepted, once that is at least `count`."""
        eventually(lambda: len(self.accepted) >= count, f"{count} deliveries")
        return self.accepted

    def wait_for_attempts(self, count):
        eventually(lambda: len(self.attempts) >= count, f"{count} attempts")
        return [*self.attempts]

    def record(self, path, headers, body):
        with self._lock:
            reply = self._script.popleft() if self._script else self.default
            reply = reply() if callable(reply) else reply
            self.attempts.append(Delivery(path, headers, body, time.time(), reply.status))
        return reply


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.server.connections.append(self.connection)
        with suppress(OSError):
            super().handle()

    def do_POST(self):
        size = int(self.headers["Content-Length"])
        if len(body := self.rfile.read(size)) < size:  # The sender was killed part way.
            self.close_connection = True
            return
        headers = {name.lower(): value for name, value in self.headers.items()}
        reply, closed = self.server.record(self.path, headers, body), self.server.closed
        while reply.after and not (reply.after.wait(0.2) or closed.is_set()):
            pass
        if reply.status is None:
            self.close_connection = True
            self.wfile.write(reply.raw)
            while reply.forever and not closed.wait(reply.pause):
                self.wfile.write(reply.forever)
            return
        self.send_response(reply.status)
        for name, value in {"Content-Length": len(reply.body), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(reply.body)

    def log_message(self, *_):
        pass
