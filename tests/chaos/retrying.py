"""A client that tries one API process after another until it has an answer."""

import time
from random import randrange

import httpx

from harness.clients import Client
from tests.chaos.record import Attempt

_TIMEOUT_SECONDS = 45
_LONGEST_PAUSE = 0.5


def connections():
    """Nothing here uses TLS, and loading its certificates for each client would take seconds."""
    return httpx.Client(timeout=_TIMEOUT_SECONDS, trust_env=False, verify=False)


class Retrying(Client):
    def __init__(self, http, token, urls, record):
        super().__init__(http, token)
        self.urls, self.record = urls, record

    def using(self, token):
        return Retrying(self.http, token, self.urls, self.record)

    def request(self, method, path, **options):
        first, tries = randrange(len(self.urls)), 0
        while True:
            self.record.pause(min(0.05 * tries, _LONGEST_PAUSE))
            reply = self._try(method, self.urls[(first + tries) % len(self.urls)] + path, **options)
            tries += 1
            if reply is None or reply.status_code == 503:
                continue
            if reply.status_code < 500 and b"INTERNAL_SERVER_ERROR" not in reply.content:
                return reply
            self.record.failures.append(f"{method} {path}: {reply.status_code} {reply.text}")

    def _try(self, method, url, **options):
        sent = time.monotonic()
        try:
            reply = super().request(method, url, **options)
        except httpx.TransportError:
            reply = None
        has_key = "headers" in options or "key" in options.get("json", {}).get("variables", ())
        self.record.attempts.append(
            Attempt(sent, time.monotonic(), reply and reply.status_code, has_key)
        )
        return reply
