"""Finding the webhooks that have something to send. Every API process does this."""

import time
from typing import TYPE_CHECKING

from awen_api.features.background import Background
from awen_api.features.webhooks.encryption import key_of
from awen_api.service import Service
from awen_api.storage import webhooks
from awen_api.storage.webhooks import Due

if TYPE_CHECKING:
    from awen_api.features.webhooks.senders import Senders

_POLL_SECONDS = 1


class Deliverer(Background):
    """A commit wakes it at once. Polling finds the rest: retries, and others' lapsed leases."""

    def __init__(self, service: Service) -> None:
        super().__init__({"Delivering webhooks": self._look})
        self._service, self._wakeups = service, service.webhook_wakeups
        self._senders: Senders | None = None
        self._next_poll = 0.0
        service.notifier.watcher = self._wakeups.note_change

    def __exit__(self, *_: object) -> None:
        super().__exit__()
        if self._senders:
            self._senders.close()

    def stop(self) -> None:
        super().stop()
        self._wakeups.wake("")

    def _look(self) -> None:
        database = self._service.database
        changed = self._wakeups.wait(self._next_poll - time.monotonic())
        is_poll = time.monotonic() >= self._next_poll
        if is_poll:
            self._next_poll = time.monotonic() + _POLL_SECONDS
        if is_poll or not self._wakeups.wants_changes:
            self._wakeups.wants_changes = webhooks.any_exist(database)
        if self._wakeups.wants_changes and not self.stopping.is_set():
            self._hand_out(webhooks.due(database, time.time(), None if is_poll else changed))

    def _hand_out(self, due: list[Due]) -> None:
        """A webhook that was encrypted with another key is left for a process that has that key."""
        if ours := [each for each in due if each.key_id == key_of(self._service).id]:
            self._senders = self._senders or _start_senders(self._service)
            self._senders.wake([each.id for each in ours])
            if free := [each.id for each in ours if each.leased_until <= time.time()]:
                self._senders.claim(free)


def _start_senders(service: Service) -> "Senders":
    """A server that sends nothing is spared the HTTP client's memory."""
    from awen_api.features.webhooks.senders import Senders

    return Senders(service)
