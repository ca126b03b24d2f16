"""Deleting old jobs, deleted campaigns and whatever has expired, a small batch at a time."""

import time

from awen_api.features.background import Background
from awen_api.features.jobs.ending import expire_jobs
from awen_api.storage.database import Database
from awen_api.storage.expiry import delete_expired
from awen_api.storage.idempotency import delete_expired_replies
from awen_api.storage.tables import guessers, invitations
from awen_api.storage.unfinished import sweep_unfinished

_IDLE_SECONDS = 10
_BETWEEN_BATCHES_SECONDS = 0.05


class Housekeeping(Background):
    """Every API process does this. Two that pick the same batch do no harm."""

    def __init__(self, database: Database) -> None:
        super().__init__({"Deleting expired data": self._delete_some})
        self._database = database

    def _delete_some(self) -> None:
        database, now = self._database, time.time()
        expire_jobs(database, now)
        more = delete_expired_replies(database, now) | sweep_unfinished(database, now)
        for table in (invitations, guessers):
            more |= delete_expired(database, table, now)
        self.stopping.wait(_BETWEEN_BATCHES_SECONDS if more else _IDLE_SECONDS)
